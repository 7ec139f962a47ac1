package replay

import (
	"cmp"
	"time"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/replay/sessionlog"
	"dsh-repeat-guard/hooks/rule"
)

const (
	titleLength = 80
	nameLength  = 64
	// leastReopenings makes a block a long deliberation. One second thought is only thinking.
	leastReopenings = 3
)

// counts are the figures of one session.
type counts struct {
	scanner       *scanner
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

func newCounts(s *scanner, session report.Session) counts {
	return counts{scanner: s, totals: newTotals(), session: session, step: countedStep{place: report.Place{Session: session.ID}}}
}

func (c *counts) placeOf(e sessionlog.Event) report.Place {
	return report.Place{Session: c.session.ID, Time: e.Time.UTC(), Turn: e.Request.Turn, Step: e.Request.Step}
}

func (c *counts) beginStep(e sessionlog.Event) {
	t, model := &c.totals, e.Request.Model.ID
	if t.Steps++; e.Stored {
		t.Messages++
	}
	// A step that was cut or stopped has no usage, and those are the very steps that looped.
	c.contextTokens = cmp.Or(e.ContextTokens, c.contextTokens)
	c.step = countedStep{c.placeOf(e), e.Started, model, []*report.Rate{
		rateOf(t.byModel, cmp.Or(model, report.Unknown)), rateOf(t.byContext, contextBand(c.contextTokens)),
	}}
	for _, rate := range c.step.rates {
		rate.Steps++
	}
	if c.thought.Chars == 0 {
		c.thought = report.Thought{Place: c.step.place}
	}
	c.thought.Ms += max(0, e.Time.Sub(e.Started).Milliseconds())
}

func (c *counts) countBlock(r *sessionlog.Response, block sessionlog.Block, looped bool) {
	length := utf8.RuneCountInString(block.Text)
	c.totals.OutputChars += length
	c.thought.Loop = c.thought.Loop || looped
	if block.Where != rule.Reasoning {
		return
	}
	c.totals.ReasoningChars += length
	if c.thought.Chars += length; !looped && !r.Shortened {
		c.scanner.healthy.addLines(block.Text)
		reopened, after := reasoning.Deliberation(block.Text)
		if c.thought.Reopened += reopened; reopened >= leastReopenings {
			c.totals.Deliberation.Add(report.Deliberation{Blocks: 1, Reopened: reopened, Chars: after})
		}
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

func (c *counts) countLooped() {
	for _, rate := range c.step.rates {
		rate.LoopSteps++
	}
	c.step.rates = nil
}

// close returns what the session adds to the report.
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
	}
	if t.Waste = s.Waste; len(s.Findings) > 0 {
		t.sessions = []report.Session{*s}
	}
	if t.Messages > 0 || !s.Time.Before(c.scanner.Since) {
		if t.Sessions = 1; s.Subagent {
			t.SubagentSessions = 1
		}
	}
	return t
}
