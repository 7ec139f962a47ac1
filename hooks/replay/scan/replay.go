package scan

import (
	"cmp"
	"strings"
	"time"

	"dsh-repeat-guard/hooks"

	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/replay/internal/codepoints"
	"dsh-repeat-guard/hooks/replay/internal/dshlog"
	"dsh-repeat-guard/hooks/replay/internal/report"
	"dsh-repeat-guard/hooks/toolcalls"
)

const (
	titleLength = 80
	nameLength  = 64
)

// rules is what every session is replayed through. It is shared between workers.
type rules struct {
	settings *hooks.Settings
	text     *reasoning.Rules
	tools    toolcalls.Config
	since    time.Time
	healthy  *lineSet
}

func newRules(settings *hooks.Settings, since time.Time) *rules {
	return &rules{settings, reasoning.Compile(settings.ReasoningConfig()), settings.ToolConfig(), since, new(lineSet)}
}

// replay takes one session's events through the rules, as the live hooks would have.
type replay struct {
	*rules
	tally   tally
	session report.Session

	place         report.Place
	model         string
	contextTokens int
	stepStarted   time.Time
	// step is the latest step, still open to findings about its calls or how it ended.
	step    *step
	stretch report.Stretch
	calls   callReplay
	guard   liveGuard
}

type step struct {
	place  report.Place
	rates  [2]*report.Rate
	looped bool
}

func newReplay(rules *rules, file string, header dshlog.Header) *replay {
	return &replay{
		rules:   rules,
		tally:   newTally(),
		session: report.Session{ID: header.ID, File: file, Time: header.Created.UTC(), Subagent: header.Subagent},
	}
}

func (r *replay) visit(e *dshlog.Event) {
	switch e.Kind {
	case dshlog.Title:
		r.session.Title = excerpt(e.Text, titleLength)
		return
	case dshlog.Route:
		r.model = cmp.Or(excerpt(e.Model, nameLength), r.model)
		return
	case dshlog.Fork:
		s := r.session
		s.Steps, s.FindingCount, s.Findings, s.Timeline = 0, 0, nil, report.Timeline{}
		*r = replay{rules: r.rules, tally: newTally(), session: s, model: r.model}
		return
	}
	if e.Time.Before(r.since) {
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
	r.tally.Messages++
	switch e.Source {
	case "user", "user-question-reply":
		r.tally.UserMessages++
		if r.session.Title == "" {
			r.session.Title = excerpt(e.Content(), titleLength)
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
	r.endStretch()
	r.calls = callReplay{}
}

func (r *replay) endTurn(reason string) {
	if reason == "completed" || reason == "max-tokens" {
		r.stoppedForGood()
	}
	r.startAfresh()
}

// found records a finding about the latest step.
func (r *replay) found(f *report.Finding, kind string, mark report.Mark) *report.Finding {
	f.Kind, f.Confidence = kind, report.KindNamed(kind).Confidence
	f.Place, f.Model = r.place, r.model
	if r.step != nil {
		f.Place = r.step.place
	}
	if f.Confidence == report.Low {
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

func (r *replay) endStretch() {
	r.tally.addStretches(r.stretch)
	r.stretch = report.Stretch{}
}

// finish returns what the session adds to the report.
func (r *replay) finish() *tally {
	r.endStretch()
	t, s := &r.tally, &r.session
	if r.since.IsZero() || t.Messages > 0 || !s.Time.Before(r.since) {
		t.Sessions = 1
		if s.Subagent {
			t.SubagentSessions = 1
		}
	}
	for i := range t.stretches {
		t.stretches[i].Title = s.Title
	}
	s.Steps, s.FindingCount = t.Steps, len(s.Findings)
	for _, f := range s.Findings {
		f.Title = s.Title
		s.Add(f.Waste)
		t.addKind(report.Kind{Kind: f.Kind, Findings: 1, Waste: f.Waste})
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

// excerpt returns the start of text as one line. It is a copy, so it keeps no long text alive.
func excerpt(text string, length int) string {
	var line strings.Builder
	for word := range strings.FieldsSeq(text) {
		if line.Len() > 0 {
			word = " " + word[:codepoints.ByteOffset(word, length+1)]
		}
		for _, r := range word {
			if length--; length < 0 {
				return line.String() + "…"
			}
			line.WriteRune(r)
		}
	}
	return line.String()
}
