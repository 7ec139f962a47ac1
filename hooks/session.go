package hooks

import (
	"cmp"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/intent"
	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/text"
	"dsh-repeat-guard/hooks/toolcalls"
)

// Source is that of the guard's own messages.
const Source = "plugin:dsh-repeat-guard-go"

const titleLength = 80

type session struct {
	Memo
	reading
	id         string
	agent      *agents.Profile
	idle       bool
	remembered Memo
	request    StepStart // the latest
	// writer is the model of the latest step: the session's own, or the fallback model.
	writer Model
	title  string
	// parent and parentTurn place a subagent under the turn that the user sees.
	parent     string
	parentTurn int

	thisStep  callsOfStep
	proposals map[int]*proposal
}

// reading is the large part of a session. The guard can do without it, and builds it up again.
type reading struct {
	context  reasoning.Context
	readUpTo string
	calls    *toolcalls.Tracker
	said     said
}

// userSources are those of a message that a person wrote or scheduled.
var userSources = []string{"user", "user-question-reply", "im", "schedule"}

// IsFromUser reports a message from one of them.
func IsFromUser(source string) bool { return slices.Contains(userSources, source) }

// isRequest reports a sender who is waiting for the answer. Another agent is one only to its subagent,
// or two agents could refill each other's budgets for ever.
func isRequest(source string, toSubagent bool) bool {
	return IsFromUser(source) || toSubagent && (source == "agent-message" || source == "coordinator")
}

// Receive takes a message that has entered a session.
func (g *Guard) Receive(m Message) error {
	s, err := g.session(m.Session)
	if err != nil {
		return err
	}
	defer g.remember(s)
	switch {
	case isRequest(m.Source, m.Subagent || s.request.Host.Subagent):
		g.startAfresh(s)
		s.Task.Request, s.Turn.OwesAnswer = intent.Read(m.Text), true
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
	case m.Source == "subagent-settled" || m.Source == "agent-message":
		s.tracker().Heard()
		// The first line only names the subagent.
		if _, report, _ := strings.Cut(m.Text, "\n"); s.said.add(report) > 0 {
			g.progress(s, ByWork)
		}
	case strings.HasSuffix(m.Source, "tool-jobs"): // a job has ended, and that must not be compacted away
		s.tracker().Heard()
		s.SinceProgress.KnownSteps = 0
	}
	return nil
}

func (g *Guard) startAfresh(s *session) {
	g.settle(s, OutcomeInterrupted)
	s.Task, s.SinceProgress, s.Next = taskMemo{}, progressMemo{}, nextMemo{}
	s.Turn = turnMemo{Step: s.Turn.Step}
	s.calls, s.said, s.proposals = nil, said{}, nil
}

// Read gives the rules the turn's context. They keep fingerprints of it, never the text.
func (g *Guard) Read(h History) error {
	s, err := g.session(h.Session)
	if err != nil {
		return err
	}
	for _, m := range h.Messages {
		switch {
		case isRequest(m.Source, s.request.Host.Subagent):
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
		s.SinceProgress = progressMemo{}
	case s.Turn.InRound && !s.Turn.RoundMoved:
		s.SinceProgress.IdleRounds++
		s.SinceProgress.Idleness += cmp.Or(s.Turn.RoundIdleness, repeatedRound)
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
	r.Held, r.Tools = "", nil
	s.request, s.Model, s.writer = r, r.Model, r.Model
}

// beginStep counts a request, and returns what the ladder had planned for it.
func (g *Guard) beginStep(s *session, r StepStart) (next nextMemo) {
	g.wake(s)
	g.place(s, r)
	if r.Step != s.Turn.Step { // not a retry
		s.Turn.Step = r.Step
		s.Turn.Steps++
		s.Task.Steps++
		s.SinceProgress.Steps++
		s.SinceProgress.KnownSteps++
	}
	next, s.Next, s.proposals = s.Next, nextMemo{}, nil
	s.thisStep = callsOfStep{stalenessBefore: s.SinceProgress.Staleness}
	return next
}
