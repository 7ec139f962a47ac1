// Package hooks decides what happens in a live session: when to cut, resume, remind and give up.
//
// Whatever changes a turn is first a proposal. It is counted only when the bridge confirms it,
// since the model may have moved on, or the user pressed Stop, while the proposal was under way.
package hooks

import (
	"errors"
	"fmt"

	"dsh-repeat-guard/hooks/reasoning"
)

const (
	maxSessions = 4096
	maxStreams  = 1024
	maxIDBytes  = 256
)

// ErrLimit and ErrInvalid mark a request that was refused whole.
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
}

// Guard holds every live session. It is not safe for concurrent use: order is what it judges.
type Guard struct {
	settings func() *Settings
	recorder Recorder
	bridge   Bridge

	sessions map[string]*session
	streams  map[int64]*stream

	compiledFrom *Settings
	compiled     *reasoning.Rules
}

// New returns a guard that asks settings for the current values before each decision.
func New(settings func() *Settings, recorder Recorder, bridge Bridge) *Guard {
	return &Guard{
		settings: settings, recorder: recorder, bridge: bridge,
		sessions: map[string]*session{}, streams: map[int64]*stream{},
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

// SwitchedOff reports whether the user has turned the guard off for this session.
func (g *Guard) SwitchedOff(id string) bool {
	s := g.sessions[id]
	return s != nil && s.Off
}

func (g *Guard) session(id string) (*session, error) {
	if s := g.sessions[id]; s != nil {
		return s, nil
	}
	if id == "" || len(id) > maxIDBytes {
		return nil, fmt.Errorf("%w: session must have 1 to %d bytes", ErrInvalid, maxIDBytes)
	}
	if len(g.sessions) >= maxSessions {
		return nil, fmt.Errorf("%w: at most %d sessions can be in a turn at once", ErrLimit, maxSessions)
	}
	s := &session{id: id}
	g.sessions[id] = s
	return s, nil
}

// modeOf returns the current settings, and the mode that they give this session.
func (g *Guard) modeOf(s *session) (*Settings, string) {
	settings := g.settings()
	if s.Off {
		return settings, ModeOff
	}
	return settings, settings.Mode
}

func (g *Guard) rules(settings *Settings) *reasoning.Rules {
	if settings != g.compiledFrom {
		g.compiledFrom, g.compiled = settings, reasoning.Compile(settings.ReasoningConfig())
	}
	return g.compiled
}

// remember hands the bridge the session's memo if it has changed.
func (g *Guard) remember(s *session) {
	if s.Memo != s.remembered {
		s.remembered = s.Memo
		g.bridge.Remember(s.id, s.Memo)
	}
}
