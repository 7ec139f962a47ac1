package replay

import (
	"strings"
	"time"

	"dsh-repeat-guard/hooks"

	"dsh-repeat-guard/hooks/dshtools"
	"dsh-repeat-guard/hooks/replay/dshlog"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
	"dsh-repeat-guard/hooks/toolcalls"
)

const (
	// Calls that never get a result are forgotten past these.
	maxOpenCalls = 1000
	maxOpenBytes = 32 << 20
	// A spell of spinning is over after this many healthy calls.
	spellGap = 10
)

// callReplay follows the tool calls of one turn.
type callReplay struct {
	tracker   toolcalls.Tracker
	open      map[string]openCall
	openBytes int
	// latest is the spell of spinning in progress. All its calls make one finding.
	latest       *report.Finding
	healthySince int
	charged      time.Time // time up to here is already counted as spent
}

type openCall struct {
	toolcalls.Call
	toolcalls.Attempt
	size        int
	wouldRefuse *rule.Finding
}

func (r *replay) call(e *dshlog.Event) {
	c := &r.calls
	if c.open == nil || len(c.open) >= maxOpenCalls || c.openBytes > maxOpenBytes {
		c.open, c.openBytes = map[string]openCall{}, 0
	}
	c.openBytes += len(e.Arguments)
	call := dshtools.Call(e.Tool, e.Arguments)
	c.open[e.CallID] = openCall{
		call, toolcalls.Attempt{Step: r.totals.Messages, Started: e.Time}, len(e.Arguments),
		c.tracker.Refusal(r.tools, call, e.Time),
	}
}

func (r *replay) result(e *dshlog.Event) {
	c := &r.calls
	call, known := c.open[e.CallID]
	delete(c.open, e.CallID)
	c.openBytes -= call.size
	call.Ended = e.Time
	result := dshtools.Result(call.Call, e.Content(), e.Failed)
	r.totals.Messages++
	r.totals.ToolMessages++
	if result.Failed && !e.Abandoned {
		r.totals.ToolFailures++
	}
	if !known || e.Abandoned {
		return
	}

	if e.Failed && startsWithMarker(strings.TrimPrefix(e.Content(), "Error:")) {
		r.totals.guard.Refusals++
		if call.wouldRefuse != nil {
			r.spun(call, call.wouldRefuse)
		}
		r.acted(c.latest)
	} else if finding, _ := c.tracker.Observe(r.tools, call.Call, result, call.Attempt); finding != nil {
		r.spun(call, finding)
		// The guard may be silent for want of notes, and still have the last word on this spell.
		if r.guard.awaited != c.latest {
			r.settle(hooks.OutcomeLoopedAgain)
		}
	} else {
		r.settle(hooks.OutcomeRecovered)
		if c.healthySince++; c.healthySince >= spellGap {
			c.latest = nil
		}
	}
}

func (r *replay) spun(call openCall, finding *rule.Finding) {
	c := &r.calls
	// In a spell that keeps going, the rules take turns to name it.
	if c.latest == nil || c.healthySince > 0 && (c.latest.Rule != finding.Rule.ID || c.latest.Tool != finding.Tool) {
		c.latest = r.found(&report.Finding{Rule: finding.Rule.ID, Action: "note", Tool: finding.Tool}, finding.Rule, report.Spinning)
	}
	f := c.latest
	if f.Rule == finding.Rule.ID && f.Tool == finding.Tool {
		f.Reason.Text = finding.Reason()
		f.Excerpt = text.Excerpt(finding.Tool, excerptLength)
	}
	if call.wouldRefuse != nil {
		f.Action = "refusal"
	}
	if f.Outcome == hooks.OutcomeRecovered {
		f.Outcome = hooks.OutcomeLoopedAgain
	}

	// A wasted call costs the request that made it too, once for all the calls of a step.
	from := call.Started
	if !r.stepStarted.IsZero() && c.charged.Before(r.stepStarted) {
		from = r.stepStarted
	} else if from.Before(c.charged) {
		from = c.charged
	}
	f.Add(report.Waste{LoopCalls: 1, LoopMs: max(0, call.Ended.Sub(from).Milliseconds())})
	c.charged, c.healthySince = call.Ended, 0
	r.mark(report.Spinning)
}
