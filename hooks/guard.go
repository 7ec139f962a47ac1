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

	"dsh-repeat-guard/hooks/agents"
)

const (
	maxSessions  = 4096
	maxStreams   = 1024
	maxNameBytes = 256
	// This many sessions between turns keep what they have read, so that their next turn reads only what is new.
	// Older ones keep only their memo.
	warmSessions = 32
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
	// Log takes one line for the agent's stderr.
	Log(line string)
	// Remember takes what a restarted engine must know of a session. The zero Memo means nothing.
	Remember(session string, memo Memo)
	// GaveUp is told of each turn that the guard ended.
	GaveUp(Ending)
}

// Ending is a turn that the guard ended.
type Ending struct {
	Record
	// UsualModel is the session's own, whose settings apply even if the last step ran on the fallback model.
	UsualModel Model  `json:"usualModel,omitzero"`
	Folder     string `json:"folder,omitempty"`
	GoalPaused bool   `json:"goalPaused,omitempty"`
}

// Guard holds sessions. It is not safe for concurrent use: order is what it judges.
type Guard struct {
	agent       *agents.Profile
	settingsFor func(Model) *Settings
	recorder    Recorder
	bridge      Bridge

	sessions map[string]*session
	idle     []*session // longest idle first
	steps    map[int64]*step
	judges   map[*Settings]*Judge
	remedies int // proposed so far
}

// New returns a guard that asks for the current settings before each decision.
// With no bridge, as in a trial or a replay, nothing is logged or remembered.
func New(agent *agents.Profile, settingsFor func(Model) *Settings, recorder Recorder, bridge Bridge) *Guard {
	return &Guard{
		agent: agent, settingsFor: settingsFor, recorder: recorder, bridge: bridge,
		sessions: map[string]*session{}, steps: map[int64]*step{}, judges: map[*Settings]*Judge{},
	}
}

// Restore takes back the memos that an earlier engine left with the bridge.
func (g *Guard) Restore(memos map[string]Memo) {
	for id, memo := range memos {
		if s, err := g.session(id); err == nil {
			s.Memo, s.remembered = memo, memo
			g.rest(s)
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
	for len(g.sessions) >= maxSessions && len(g.idle) > 0 {
		g.forget(g.idle[0])
	}
	if len(g.sessions) >= maxSessions {
		return nil, fmt.Errorf("%w: at most %d sessions can be in a turn at once", ErrLimit, maxSessions)
	}
	s := &session{id: id, agent: g.agent}
	g.sessions[id] = s
	return s, nil
}

func (g *Guard) wake(s *session) {
	if s.idle {
		s.idle, g.idle = false, slices.DeleteFunc(g.idle, func(other *session) bool { return other == s })
	}
}

func (g *Guard) rest(s *session) {
	g.wake(s)
	if s.idle, g.idle = true, append(g.idle, s); len(g.idle) > warmSessions {
		g.idle[len(g.idle)-warmSessions-1].reading = reading{}
	}
}

// forget keeps only the user's switch.
func (g *Guard) forget(s *session) {
	g.wake(s)
	g.settle(s, OutcomeInterrupted)
	*s = session{id: s.id, agent: s.agent, Memo: Memo{Off: s.Off}, remembered: s.remembered}
	g.remember(s)
	if !s.Off {
		delete(g.sessions, s.id)
	}
}

// Close settles what is still open when the agent quits.
func (g *Guard) Close() {
	for _, s := range g.sessions {
		g.settle(s, OutcomeInterrupted)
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
	if g.bridge != nil && s.Memo != s.remembered {
		s.remembered = s.Memo
		g.bridge.Remember(s.id, s.Memo)
	}
}
