// Package hooks is the guard. Everything goes one way through it:
//
//	Event ──judge──▶ Finding ──ladder──▶ Remedy ──confirmed──▶ Outcome
//
// A remedy is counted only when it is confirmed, since the model may have moved on, or the user
// pressed Stop, while the proposal was under way.
package hooks

import (
	"errors"
	"fmt"
	"slices"
)

const (
	maxSessions  = 4096
	maxStreams   = 1024
	maxNameBytes = 256
	// Sessions between turns keep what they have read, so that the next turn reads only what is new.
	maxIdleSessions = 32
	// Each entry of `models` has its own settings; more than this many means that they have been edited.
	maxJudges = 32
)

// ErrLimit and ErrInvalid mark an event that was refused whole.
var (
	ErrLimit   = errors.New("over a limit")
	ErrInvalid = errors.New("invalid params")
)

// Bridge receives what the guard says unasked.
type Bridge interface {
	// Log takes one line for dsh's stderr.
	Log(line string)
	// Remember takes what a restarted engine must know of a session. The zero Memo means nothing.
	Remember(session string, memo Memo)
	// GaveUp is told of each turn that the guard ended.
	GaveUp(record Record, goalPaused bool)
}

// Guard holds sessions. It is not safe for concurrent use: order is what it judges.
type Guard struct {
	settingsFor func(model string) *Settings
	recorder    Recorder
	bridge      Bridge

	sessions map[string]*session
	idle     []*session // longest idle first
	steps    map[int64]*step
	judges   map[*Settings]*Judge
	remedies int // proposed so far
}

// New returns a guard that asks for the current settings before each decision.
func New(settingsFor func(model string) *Settings, recorder Recorder, bridge Bridge) *Guard {
	return &Guard{
		settingsFor: settingsFor, recorder: recorder, bridge: bridge,
		sessions: map[string]*session{}, steps: map[int64]*step{}, judges: map[*Settings]*Judge{},
	}
}

// Restore takes back the memos that an earlier engine left with the bridge.
func (g *Guard) Restore(memos map[string]Memo) {
	for id, memo := range memos {
		if s, err := g.session(id); err == nil {
			s.Memo, s.remembered = memo, memo
		}
	}
}

// Switch applies it.
func (g *Guard) Switch(to Switch) error {
	s, err := g.session(to.Session)
	if err != nil {
		return err
	}
	s.Off = to.Off
	g.remember(s)
	return nil
}

// Memo returns what the guard holds of a session.
func (g *Guard) Memo(session string) Memo {
	if s := g.sessions[session]; s != nil {
		return s.Memo
	}
	return Memo{}
}

func (g *Guard) session(id string) (*session, error) {
	if s := g.sessions[id]; s != nil {
		return s, nil
	}
	if id == "" || len(id) > maxNameBytes {
		return nil, fmt.Errorf("%w: session must have 1 to %d bytes", ErrInvalid, maxNameBytes)
	}
	if len(g.sessions) >= maxSessions {
		return nil, fmt.Errorf("%w: at most %d sessions can be in a turn at once", ErrLimit, maxSessions)
	}
	s := &session{id: id}
	g.sessions[id] = s
	return s, nil
}

func (g *Guard) wake(s *session) {
	g.idle = slices.DeleteFunc(g.idle, func(other *session) bool { return other == s })
}

func (g *Guard) rest(s *session) {
	g.wake(s)
	if g.idle = append(g.idle, s); len(g.idle) > maxIdleSessions {
		g.forget(g.idle[0])
	}
}

// forget keeps only the user's switch.
func (g *Guard) forget(s *session) {
	g.wake(s)
	g.settle(s, OutcomeInterrupted)
	*s = session{id: s.id, Memo: Memo{Off: s.Off}, remembered: s.remembered}
	g.remember(s)
	if !s.Off {
		delete(g.sessions, s.id)
	}
}

// settings returns those in force for a session, and the mode that they give it.
func (g *Guard) settings(s *session) (*Settings, string) {
	settings := g.settingsFor(s.Model)
	if parent := g.sessions[s.parent]; s.Off || parent != nil && parent.Off {
		return settings, ModeOff
	}
	return settings, settings.Mode
}

func (g *Guard) judge(settings *Settings) *Judge {
	if g.judges[settings] == nil {
		if len(g.judges) == maxJudges {
			clear(g.judges)
		}
		g.judges[settings] = NewJudge(settings)
	}
	return g.judges[settings]
}

// remember hands the bridge the session's memo if it has changed.
func (g *Guard) remember(s *session) {
	if s.Memo != s.remembered {
		s.remembered = s.Memo
		g.bridge.Remember(s.id, s.Memo)
	}
}
