package hooks

import (
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/stalls"
	"dsh-repeat-guard/hooks/text"
	"dsh-repeat-guard/hooks/toolcalls"
)

// Source is that of the guard's own messages.
const Source = "plugin:dsh-repeat-guard-go"

const titleLength = 80

type session struct {
	Memo
	id         string
	remembered Memo
	request    StepStart // the latest
	title      string
	// parent and parentTurn place a subagent under the turn that the user sees.
	parent     string
	parentTurn int

	context  reasoning.Context
	readUpTo string
	calls    toolcalls.Tracker
	said     sentenceSet
	// requests counts the session's steps. The calls of one step are one attempt, and thisStep is what they have drawn.
	requests  int
	thisStep  callsOfStep
	proposals map[int]*proposal
}

// isRequest reports a sender who is waiting for the answer. Another agent is one only to its subagent,
// or two agents could refill each other's budgets for ever.
func (s *session) isRequest(source string) bool {
	return IsFromUser(source) || s.request.Host.Subagent && (source == "agent-message" || source == "coordinator")
}

// IsFromUser reports a message that a person wrote or scheduled.
func IsFromUser(source string) bool {
	return slices.Contains([]string{"user", "user-question-reply", "im", "schedule"}, source)
}

// Receive takes a message that has entered a session.
func (g *Guard) Receive(m Message) error {
	s, err := g.session(m.Session)
	if err != nil {
		return err
	}
	defer g.remember(s)
	switch {
	case s.isRequest(m.Source):
		g.startAfresh(s)
		s.Task.Request = stalls.Hear(m.Text)
		if lang := languageOf(m.Text); lang != "" {
			s.UserLang, s.ModelLang = lang, ""
		}
		if s.title == "" {
			s.title = text.Excerpt(m.Text, titleLength)
		}
	case m.Source == "goal":
		if s.Task.GaveUp { // someone has resumed it
			g.startAfresh(s)
		}
		s.Turn.InRound = true
	case m.Source == "subagent-settled" && isEnding(m.Text):
		s.Task.SubagentsEnded++
	case m.Source == "subagent-settled":
		// The first line only names the subagent.
		if _, report, _ := strings.Cut(m.Text, "\n"); s.said.add(report) > 0 {
			g.progress(s)
		}
	}
	return nil
}

func (g *Guard) startAfresh(s *session) {
	g.settle(s, OutcomeInterrupted)
	s.Task, s.Spell, s.Next = taskMemo{}, spellMemo{}, nextMemo{}
	s.Turn = turnMemo{Step: s.Turn.Step}
	s.calls, s.said, s.proposals = toolcalls.Tracker{}, nil, nil
}

// Read gives the rules the turn's context. They keep fingerprints of it, never the text.
func (g *Guard) Read(h History) error {
	s, err := g.session(h.Session)
	if err != nil {
		return err
	}
	for _, m := range h.Messages {
		switch {
		case s.isRequest(m.Source):
			s.context.AddRequest(m.Text)
		case m.Source != Source: // a recap would excuse the loop that it quotes
			s.context.AddSource(m.Text)
		}
	}
	s.readUpTo = text.Clip(h.UpTo, maxNameBytes)
	return nil
}

// EndTurn forgets what belongs to the turn alone. A goal opens its next round unasked, so the rest carries over.
func (g *Guard) EndTurn(end TurnEnd) {
	s := g.sessions[end.Session]
	if s == nil {
		return
	}
	for id, st := range g.steps {
		if st.session == s {
			delete(g.steps, id)
		}
	}
	if end.Reason == "disposed" {
		g.forget(s)
		return
	}
	completed := end.Reason == "completed"
	if !completed || !s.request.Host.GoalActive {
		g.settle(s, OutcomeInterrupted)
	}
	switch {
	case s.Task.GaveUp || !completed:
		s.Spell = spellMemo{}
	case s.Turn.InRound && !s.Turn.RoundMoved:
		s.Spell.IdleRounds++
	}
	s.Turn, s.Next, s.proposals = turnMemo{}, nextMemo{}, nil
	g.remember(s)
	g.rest(s)
}

// place notes where a request stands among sessions.
func (g *Guard) place(s *session, r StepStart) {
	if r.Title != s.request.Title && r.Title != "" {
		s.title = text.Excerpt(r.Title, titleLength)
	}
	if r.Parent != "" && r.Turn != s.request.Turn {
		s.parent = text.Clip(r.Parent, maxNameBytes)
		if above := g.sessions[r.Parent]; above != nil && above.parent != "" {
			s.parent, s.parentTurn = above.parent, above.parentTurn
		} else if above != nil {
			s.parentTurn = above.request.Turn
		}
	}
	s.request, s.Model = r, r.Model
}
