package replay

import (
	"cmp"
	"time"

	"dsh-repeat-guard/hooks"

	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/replay/dshlog"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
	"dsh-repeat-guard/hooks/toolcalls"
)

const (
	titleLength = 80
	nameLength  = 64
)

// replay takes one session's events through the rules, as the live hooks would have.
type replay struct {
	*scanner
	settings *hooks.Settings
	text     *reasoning.Rules
	tools    toolcalls.Config
	totals   totals
	session  report.Session

	place         report.Place
	model         string
	contextTokens int
	stepStarted   time.Time
	// step is the latest step, still open to findings about its calls or how it ended.
	step    *step
	thought report.Thought
	calls   callReplay
	guard   liveGuard
}

type step struct {
	place  report.Place
	rates  [2]*report.Rate
	looped bool
}

func newReplay(s *scanner, file string, header dshlog.Header) *replay {
	return &replay{
		scanner: s, settings: s.Settings(""), text: reasoning.Compile(s.Settings("").ReasoningConfig()), tools: s.Settings("").ToolConfig(),
		totals:  newTotals(),
		session: report.Session{ID: header.ID, File: file, Time: header.Created.UTC(), Subagent: header.Subagent, Parent: header.Parent},
	}
}

func (r *replay) visit(e *dshlog.Event) {
	switch e.Kind {
	case dshlog.Title:
		r.session.Title = text.Excerpt(e.Text, titleLength)
		return
	case dshlog.Route:
		r.model = cmp.Or(text.Excerpt(e.Model, nameLength), r.model)
		return
	case dshlog.Fork:
		s := r.session
		s.Steps, s.FindingCount, s.Findings, s.Timeline = 0, 0, nil, report.Timeline{}
		*r = replay{scanner: r.scanner, settings: r.settings, text: r.text, tools: r.tools, totals: newTotals(), session: s, model: r.model}
		return
	}
	if e.Time.Before(r.Since) {
		return
	}
	r.place = report.Place{Session: r.session.ID, Time: e.Time.UTC(), Turn: e.Turn, Step: e.Step}
	switch e.Kind {
	case dshlog.TurnStart:
		r.startAfresh()
	case dshlog.TurnEnd:
		r.endTurn(e.Text)
	case dshlog.StepStart:
		r.stepStarted = e.Time
	case dshlog.Input:
		r.input(e)
	case dshlog.Reply, dshlog.Attempt:
		r.reply(e)
	case dshlog.Call:
		r.call(e)
	case dshlog.Result:
		r.result(e)
	}
}

func (r *replay) input(e *dshlog.Event) {
	r.totals.Messages++
	switch e.Source {
	case "user", "user-question-reply":
		r.totals.UserMessages++
		if r.session.Title == "" {
			r.session.Title = text.Excerpt(e.Content(), titleLength)
		}
		r.startAfresh()
	case guardSource:
		if last := len(e.Blocks) - 1; last >= 0 { // a recap of the reasoning may come first
			r.guardSpoke(e.Blocks[last].Text)
		}
	}
}

// startAfresh does what a new turn or a message from the user does live.
func (r *replay) startAfresh() {
	r.interrupted()
	r.endThought()
	r.calls = callReplay{}
}

func (r *replay) endTurn(reason string) {
	if reason == "completed" || reason == "max-tokens" {
		r.stoppedForGood()
	}
	r.startAfresh()
}

// found records a finding about the latest step.
func (r *replay) found(f *report.Finding, kind *rule.Rule, mark report.Mark) *report.Finding {
	f.Entry, f.Kind, f.Confidence = kind, kind.ID, kind.Confidence
	f.Place, f.Model = r.place, r.model
	if r.step != nil {
		f.Place = r.step.place
	}
	if f.Confidence == rule.Low {
		mark = report.Doubtful
	}
	r.session.Findings = append(r.session.Findings, f)
	r.mark(mark)
	return f
}

func (r *replay) mark(mark report.Mark) {
	if r.step == nil {
		return
	}
	r.session.Timeline.Mark(r.step.place.Turn, r.step.place.Step, mark)
	if mark >= report.Spinning && !r.step.looped {
		r.step.looped = true
		for _, rate := range r.step.rates {
			rate.LoopSteps++
		}
	}
}

func (r *replay) endThought() {
	r.totals.addThoughts(r.thought)
	r.thought = report.Thought{}
}

// finish returns what the session adds to the report.
func (r *replay) finish() *totals {
	r.endThought()
	t, s := &r.totals, &r.session
	if r.Since.IsZero() || t.Messages > 0 || !s.Time.Before(r.Since) {
		t.Sessions = 1
		if s.Subagent {
			t.SubagentSessions = 1
		}
	}
	for i := range t.thoughts {
		t.thoughts[i].Title = s.Title
	}
	s.Steps, s.FindingCount = t.Steps, len(s.Findings)
	for _, f := range s.Findings {
		f.Title = s.Title
		s.Add(f.Waste)
		t.addKind(report.Kind{Kind: f.Kind, Name: f.Entry.Name, Confidence: f.Confidence, Meaning: report.Words{Text: f.Entry.Meaning}, Findings: 1, Waste: f.Waste})
		if f.Outcome != "" {
			t.guard.Outcomes[f.Outcome]++
		}
	}
	t.Waste = s.Waste
	if len(s.Findings) > 0 {
		t.sessions = []report.Session{*s}
	}
	return t
}
