package replay

import (
	"cmp"
	"time"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/replay/dshlog"
	"dsh-repeat-guard/hooks/replay/report"
)

// leastReopenings makes a block a long deliberation. One second thought is only thinking.
const leastReopenings = 3

// counts are the figures of one session.
type counts struct {
	totals        totals
	session       report.Session
	contextTokens int
	step          countedStep // the latest
	thought       report.Thought
}

type countedStep struct {
	place   report.Place
	started time.Time
	model   string
	// rates is emptied once the step is counted as looped.
	rates []*report.Rate
}

func (c *counts) placeOf(e *dshlog.Event) report.Place {
	return report.Place{Session: c.session.ID, Time: e.Time.UTC(), Turn: e.Turn, Step: e.Step}
}

func (c *counts) beginStep(s *step, blocks []dshlog.Block) {
	t, e, reasoned := &c.totals, &s.reply, 0
	for _, block := range blocks {
		length := utf8.RuneCountInString(block.Text)
		if t.OutputChars += length; block.Type == dshlog.ReasoningBlock {
			reasoned += length
		}
	}
	if e.Kind == dshlog.Reply {
		t.Messages++
	}
	t.Steps++
	t.ReasoningChars += reasoned
	// A step that was cut or stopped has no usage, and those are the very steps that looped.
	c.contextTokens = cmp.Or(e.ContextTokens, c.contextTokens)
	c.step = countedStep{c.placeOf(e), s.started, s.request.Model, []*report.Rate{
		rateOf(t.byModel, cmp.Or(s.request.Model, report.Unknown)), rateOf(t.byContext, contextBand(c.contextTokens)),
	}}
	for _, rate := range c.step.rates {
		rate.Steps++
	}
	c.session.Timeline.Add(e.Turn, e.Step, reasoned)
	if c.thought.Chars == 0 {
		c.thought = report.Thought{Place: c.step.place}
	}
	c.thought.Chars += reasoned
	c.thought.Ms += max(0, e.Time.Sub(s.started).Milliseconds())
}

// weighThought takes the latest reply, and which of its blocks looped.
func (c *counts) weighThought(r *reply, looped []bool, healthy *lineSet) {
	acts := false
	for i, block := range r.blocks {
		c.thought.Loop = c.thought.Loop || looped[i]
		switch {
		case block.Type != dshlog.ReasoningBlock:
			acts = acts || !r.shortened && r.finish != "error"
		case !looped[i] && !r.shortened:
			healthy.addLines(block.Text)
			reopened, after := reasoning.Deliberation(block.Text)
			if c.thought.Reopened += reopened; reopened >= leastReopenings {
				c.totals.Deliberation.Add(report.Deliberation{Blocks: 1, Reopened: reopened, Chars: after})
			}
		}
	}
	if acts {
		c.endThought()
	}
}

func (c *counts) endThought() {
	c.totals.addThoughts(c.thought)
	c.thought = report.Thought{}
}

func (c *counts) countResult(failed bool) {
	c.totals.Messages++
	c.totals.ToolMessages++
	if failed {
		c.totals.ToolFailures++
	}
}

func (c *counts) mark(mark report.Mark) {
	c.session.Timeline.Mark(c.step.place.Turn, c.step.place.Step, mark)
	if mark >= report.Spinning {
		for _, rate := range c.step.rates {
			rate.LoopSteps++
		}
		c.step.rates = nil
	}
}

// close adds up the session's findings.
func (c *counts) close() *totals {
	c.endThought()
	t, s := &c.totals, &c.session
	for i := range t.thoughts {
		t.thoughts[i].Title = s.Title
	}
	s.Steps, s.FindingCount = t.Steps, len(s.Findings)
	for _, f := range s.Findings {
		f.Title = s.Title
		s.Add(f.Waste)
		t.addKind(f.AsKind())
		if f.Outcome != "" {
			t.guard.Outcomes[f.Outcome]++
		}
	}
	if t.Waste = s.Waste; len(s.Findings) > 0 {
		t.sessions = []report.Session{*s}
	}
	return t
}
