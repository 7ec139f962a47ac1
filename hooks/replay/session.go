package replay

import (
	"cmp"
	"slices"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/replay/dshlog"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/text"
)

const (
	titleLength = 80
	nameLength  = 64
	// A step with more events or text than this is played in parts.
	maxHeldEvents = 4096
	maxHeldBytes  = 32 << 20
)

// session gathers one log's events into steps, and has its bridge play them.
type session struct {
	*scanner
	bridge *bridge
	found  *findingList
	header dshlog.Header

	model       string
	goalActive  bool
	stepStarted time.Time
	// held waits for the next reply, because only what follows a reply shows what the guard did to it.
	held      step
	heldBytes int
}

// step is a reply, and all that follows it up to the next one.
type step struct {
	reply   dshlog.Event // zero for what comes before a turn's first
	request hooks.StepStart
	started time.Time
	after   []dshlog.Event
	// lastOfTurn: the turn then ended by itself, and not because it was stopped.
	lastOfTurn bool
}

func newSession(s *scanner, file string, header dshlog.Header) *session {
	found := newFindingList(report.Session{ID: header.ID, File: file, Time: header.Created.UTC(), Subagent: header.Subagent, Parent: header.Parent})
	return &session{scanner: s, bridge: newBridge(s, found), found: found, header: header}
}

func (s *session) visit(e *dshlog.Event) {
	switch e.Kind {
	case dshlog.Title:
		s.found.session.Title = text.Excerpt(e.Text, titleLength)
	case dshlog.Route:
		s.model = cmp.Or(text.Excerpt(e.Model, nameLength), s.model)
	case dshlog.Goal:
		s.goalActive = e.Text == "active"
	case dshlog.StepStart:
		s.stepStarted = e.Time
	case dshlog.Fork:
		title, model := s.found.session.Title, s.model
		*s = *newSession(s.scanner, s.found.session.File, s.header)
		s.found.session.Title, s.model = title, model
	default:
		if !e.Time.Before(s.Since) {
			s.hold(e)
		}
	}
}

func (s *session) hold(e *dshlog.Event) {
	switch e.Kind {
	case dshlog.TurnStart:
		s.play()
	case dshlog.TurnEnd:
		s.held.lastOfTurn = e.Text != "aborted" && e.Text != "interrupted"
		s.play()
		s.bridge.endTurn(e.Text)
	case dshlog.Reply, dshlog.Attempt:
		s.play()
		s.model = cmp.Or(text.Excerpt(e.Model, nameLength), s.model)
		s.held.reply, s.held.started = *e, cmp.Or(s.stepStarted, e.Time)
		s.held.reply.Stream = slices.Clone(e.Stream)
		s.held.request = hooks.StepStart{
			Stream: streamID, Session: sessionID, Model: s.model, Turn: e.Turn, Step: e.Step,
			Host: hooks.Host{Subagent: s.header.Subagent, GoalActive: s.goalActive},
		}
		s.stepStarted = e.Time // a retry starts here
	default:
		s.held.after = append(s.held.after, *e)
		s.heldBytes += len(e.Arguments)
		for _, block := range e.Blocks {
			s.heldBytes += len(block.Text)
		}
		if len(s.held.after) == maxHeldEvents || s.heldBytes > maxHeldBytes {
			s.play()
		}
	}
}

func (s *session) play() {
	s.bridge.play(&s.held)
	clear(s.held.after)
	s.held, s.heldBytes = step{after: s.held.after[:0]}, 0
}

// finish returns what the session adds to the report.
func (s *session) finish() *totals {
	s.play()
	if s.header.Subagent && s.bridge.wouldEndWith != "" {
		s.endings.Store(s.header.ID, s.bridge.wouldEndWith)
	}
	t := s.found.close()
	if s.Since.IsZero() || t.Messages > 0 || !s.header.Created.Before(s.Since) {
		t.Sessions = 1
		if s.header.Subagent {
			t.SubagentSessions = 1
		}
	}
	return t
}
