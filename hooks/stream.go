package hooks

import (
	"fmt"

	"dsh-repeat-guard/hooks/reasoning"
)

const (
	// After this many strikes only a sustained loop cuts: a harmless tic must not cost the turn.
	strikesForFiller = 2
	maxModelBytes    = 256
)

// Open describes a model request that is about to be made.
type Open struct {
	Stream  int64  `json:"stream"`
	Session string `json:"session"`
	Model   string `json:"model"`
	// Step is dsh's number for this step of the turn, from 1.
	Step int `json:"step"`
	// DropsReasoning: the route does not send cut reasoning back to the model.
	DropsReasoning bool `json:"dropsReasoning"`
	// LastMessageOnly: the reader sees only the turn's last message, as in headless runs and subagents.
	LastMessageOnly bool `json:"lastMessageOnly"`
	GoalActive      bool `json:"goalActive"`
	CanCompact      bool `json:"canCompact"`
	// Rejoined: the stream began under an earlier engine, and is sent again from its start.
	Rejoined bool `json:"rejoined"`
}

// Opened says whether the stream's text is wanted. A Plan ends the turn in place of the request.
type Opened struct {
	Watch bool  `json:"watch"`
	Plan  *Plan `json:"plan,omitempty"`
}

type stream struct {
	session *session
	rules   *reasoning.Rules
	// sustainedOnly spares a lone filler; skipAnswers leaves visible text alone.
	sustainedOnly, skipAnswers bool
	blocks                     []*block
	script                     scriptCount
	// plan is the proposal that is about the whole step, not about one block.
	plan *Plan
}

// Open starts watching a stream.
func (g *Guard) Open(o Open) (Opened, error) {
	switch {
	case len(o.Model) > maxModelBytes:
		return Opened{}, fmt.Errorf("%w: model must have at most %d bytes", ErrInvalid, maxModelBytes)
	case g.streams[o.Stream] != nil:
		return Opened{}, fmt.Errorf("%w: stream %d is already open", ErrInvalid, o.Stream)
	case len(g.streams) >= maxStreams:
		return Opened{}, fmt.Errorf("%w: at most %d streams can be open at once", ErrLimit, maxStreams)
	}
	s, err := g.session(o.Session)
	if err != nil {
		return Opened{}, err
	}
	s.request = o
	settings, mode := g.modeOf(s)
	if mode == ModeOff {
		return Opened{}, nil
	}
	st := &stream{
		session:     s,
		rules:       g.rules(settings),
		skipAnswers: !settings.GuardAnswers,
		// After an outage, a filler may lie far behind healthy thought that a cut would discard.
		sustainedOnly: s.Strikes >= min(strikesForFiller, settings.MaxResumes) || o.DropsReasoning || o.Rejoined,
	}
	g.streams[o.Stream] = st
	if plan := s.limitPlan(settings); mode == ModeGuard {
		st.plan = plan
	} else if plan != nil && !s.observedLimit {
		s.observedLimit = true
		g.observe(s, plan.record)
	}
	return Opened{Watch: true, Plan: st.plan}, nil
}

// Stalled describes a step that is ending with reasoning only.
type Stalled struct {
	Stream        int64 `json:"stream"`
	AtOutputLimit bool  `json:"atOutputLimit"`
}

// Stall proposes what follows such a step; nil lets the turn end as it would.
func (g *Guard) Stall(stalled Stalled) *Plan {
	st := g.streams[stalled.Stream]
	if st == nil {
		return nil
	}
	s := st.session
	s.chinese = st.script.chinese()
	settings, mode := g.modeOf(s)
	plan := s.continuationPlan(settings, stalled.AtOutputLimit)
	switch {
	case plan == nil || mode == ModeOff:
		return nil
	case mode == ModeObserve:
		g.observe(s, plan.record)
		return nil
	}
	st.plan = plan
	return plan
}

// Close says how a stream ended.
type Close struct {
	Stream int64 `json:"stream"`
	// Answered: it ran to its end with a visible answer and no tool call.
	Answered bool `json:"answered"`
	// Applied confirms the plan from Open or Stall.
	Applied bool `json:"applied"`
}

// Close forgets a stream, and counts what the bridge did to it.
func (g *Guard) Close(c Close) {
	st := g.streams[c.Stream]
	if st == nil {
		return
	}
	delete(g.streams, c.Stream)
	s := st.session
	if st.script.any() {
		s.chinese = st.script.chinese()
	}
	switch {
	case c.Applied && st.plan != nil:
		g.confirm(s, st.plan)
	case c.Answered:
		g.progress(s)
	}
	g.remember(s)
}
