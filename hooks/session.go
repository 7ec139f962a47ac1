package hooks

import (
	"fmt"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/toolcalls"
)

// Memo is the part of a session that outlives an engine, so that a crash refills no budget.
// To the bridge it is opaque.
type Memo struct {
	// Strikes counts cuts and continuations since the last progress.
	Strikes int `json:"strikes,omitempty"`
	// Compacted is set once a compaction has been tried since the last progress.
	Compacted bool `json:"compacted,omitempty"`
	// PastOutputLimit is set once this turn has been continued past the output limit.
	PastOutputLimit bool `json:"pastOutputLimit,omitempty"`
	// Unsettled is the history record whose outcome is not known yet.
	Unsettled string `json:"unsettled,omitempty"`
	Off       bool   `json:"off,omitempty"`
}

type session struct {
	Memo
	turn
	id         string
	remembered Memo
	// request is how the latest model request was described.
	request Open
	chinese bool
}

// turn is forgotten at the end of a turn, and on a message from the user.
type turn struct {
	calls            toolcalls.Tracker
	notes            int
	healthySinceNote int
	failures         int
	// refusal is the latest one proposed; refusedSteps counts steps with one since the last progress.
	refusal         *rule.Finding
	refusedSteps    int
	lastRefusedStep int
	// stepsBefore is the step at which the user last spoke in this turn.
	stepsBefore   int
	observedLimit bool
	gaveUp        bool
}

// Boundary is a point at which a session forgets something.
type Boundary struct {
	Session string `json:"session"`
	// Event is "user-message", "turn-end" or "disposed".
	Event string `json:"event"`
}

// Reach forgets what the boundary ends.
func (g *Guard) Reach(b Boundary) error {
	userSpoke, turnEnded := b.Event == "user-message", b.Event == "turn-end"
	if !userSpoke && !turnEnded && b.Event != "disposed" {
		return fmt.Errorf("%w: event must be user-message, turn-end or disposed", ErrInvalid)
	}
	s := g.sessions[b.Session]
	if s == nil {
		return nil
	}
	g.settle(s, OutcomeInterrupted)
	// A goal opens its next turn unasked, so strikes carry over until someone has been told.
	if turnEnded && !s.gaveUp {
		s.PastOutputLimit = false
	} else {
		s.Memo = Memo{Off: s.Off}
	}
	s.turn = turn{}
	g.remember(s)
	if userSpoke {
		s.stepsBefore = s.request.Step
		return nil
	}
	s.request = Open{}
	for id, st := range g.streams {
		if st.session == s {
			delete(g.streams, id)
		}
	}
	if s.Memo == (Memo{}) {
		delete(g.sessions, s.id)
	}
	return nil
}

// Switch turns the guard off, or on again, for one session.
type Switch struct {
	Session string `json:"session"`
	Off     bool   `json:"off"`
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

// progress refills the budget.
func (g *Guard) progress(s *session) {
	g.settle(s, OutcomeRecovered)
	s.Strikes, s.Compacted, s.refusedSteps = 0, false, 0
}

func (g *Guard) settle(s *session, outcome Outcome) {
	if s.Unsettled != "" {
		g.recorder.Settle(s.Unsettled, outcome)
		s.Unsettled = ""
	}
}

// record adds an interception to the history. It also tells how the one before it went.
func (g *Guard) record(s *session, r Record, outcome Outcome) {
	g.settle(s, OutcomeLoopedAgain)
	r.Session, r.Model, r.Outcome = s.id, s.request.Model, outcome
	id := g.recorder.Add(r)
	if outcome == OutcomePending {
		s.Unsettled = id
	}
}

// observe records what guard mode would have acted on.
func (g *Guard) observe(s *session, r Record) {
	g.record(s, r, OutcomeObserved)
	g.bridge.Log(logLine(s.id, r, "observed only"))
}
