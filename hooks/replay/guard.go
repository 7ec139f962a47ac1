package replay

import (
	"strings"

	"dsh-repeat-guard/hooks"

	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// What the live guard leaves in a log.
const (
	guardSource = "plugin:dsh-repeat-guard-go"
	marker      = "[Repeat Guard]"
)

func startsWithMarker(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), marker) }

// liveGuard works out what the guard did at the time, and what came of it.
type liveGuard struct {
	// stop is the latest reply if it made no call. Only what follows it tells why it ended.
	stop *stop
	// awaited is the finding on which the guard last acted, until the model shows whether that helped.
	awaited *report.Finding
}

type stop struct {
	loop                   *report.Finding
	trimmed, reasoningOnly bool
	finish, lastWords      string
}

func (r *replay) afterReply(reply reply, loop *report.Finding) {
	if reply.calls {
		if loop != nil && loop.Confidence != rule.Low {
			r.settle(hooks.OutcomeLoopedAgain)
		}
		return // its results will tell
	}
	s := &stop{loop: loop, trimmed: reply.trimmed}
	if last := len(reply.blocks) - 1; last >= 0 && !reply.answers {
		s.lastWords, s.finish = ending(reply.blocks[last].Text), reply.streamed().Finish
		s.reasoningOnly = s.lastWords != "" || last > 0
	}
	r.guard.stop = s
	switch {
	case reply.givesUp:
		if reply.trimmed || loop != nil && loop.Kind == "length" {
			r.cut()
		}
		r.gaveUp()
	case reply.answers:
		r.settle(hooks.OutcomeRecovered)
	}
}

// stepFollows: the turn went on with no word from the guard, so something else ended the last reply.
func (r *replay) stepFollows() { r.guard.stop = nil }

func (r *replay) guardSpoke(text string) {
	switch {
	case !startsWithMarker(text) || r.guard.stop != nil && r.guard.stop.trimmed:
		r.cut()
	case r.guard.stop != nil:
		// The guard rewrites the finish of a step that it continues, so only its words tell.
		if strings.Contains(text, "output limit") || strings.Contains(text, "输出上限") {
			r.guard.stop.finish = "max-tokens"
		}
		r.totals.guard.Continuations++
		r.acted(r.unfinished())
	default:
		r.totals.guard.Notes++
		r.acted(r.calls.latest)
	}
}

// cut records that the guard cut the latest reply.
func (r *replay) cut() {
	r.totals.guard.Cuts++
	s := r.guard.stop
	if s == nil {
		return
	}
	if s.loop == nil {
		s.loop = r.found(&report.Finding{
			Action: "cut", Reason: report.Words{Text: text.New("The guard cut this step. The present settings would not.", "这一步当时被打断了，按现在的设置则不会。")}, Excerpt: s.lastWords,
		}, report.LiveCut, report.Looping)
	} else if s.loop.Kind == "filler" { // hindsight cannot clear it, as nothing came after
		s.loop.Entry, s.loop.Kind, s.loop.Confidence = report.LiveCut, "cut", rule.Medium
		r.mark(report.Looping)
	}
	r.acted(s.loop)
}

// unfinished returns the finding for a reply that gave the user nothing. A loop says more, if it has one.
func (r *replay) unfinished() *report.Finding {
	s := r.guard.stop
	if s.loop != nil && s.loop.Confidence != rule.Low {
		return s.loop
	}
	kind := rule.Unfinished
	if s.finish == "max-tokens" {
		kind = rule.OutputLimit
	}
	return r.found(&report.Finding{Rule: kind.ID, Action: "continuation", Reason: report.Words{Text: kind.Explain(rule.Finding{})}, Excerpt: s.lastWords}, kind, report.Stopped)
}

// stoppedForGood: the turn ended by itself after the latest reply.
func (r *replay) stoppedForGood() {
	if s := r.guard.stop; s != nil && s.reasoningOnly && !s.trimmed {
		r.settle(hooks.OutcomeLoopedAgain)
		if !r.settings.Off["continueUnfinished"] {
			r.unfinished()
		}
	}
}

// interrupted: the user, an error or the end of the turn came before anything else could.
func (r *replay) interrupted() {
	if s := r.guard.stop; s != nil && s.trimmed && s.loop != nil {
		r.cut()
	}
	r.guard.stop = nil
	r.settle(hooks.OutcomeInterrupted)
}

func (r *replay) gaveUp() {
	if s := r.guard.stop; s != nil && s.reasoningOnly {
		r.acted(r.unfinished())
	}
	r.totals.guard.GaveUp++
	r.guard.stop = nil
	r.settle(hooks.OutcomeGaveUp)
}

// acted notes that the guard acted on f, which is nil if the present settings do not find what it did.
func (r *replay) acted(f *report.Finding) {
	r.settle(hooks.OutcomeLoopedAgain)
	r.guard = liveGuard{awaited: f}
	if f != nil {
		f.Outcome = hooks.OutcomePending
	}
}

func (r *replay) settle(outcome hooks.Outcome) {
	if r.guard.awaited != nil {
		r.guard.awaited.Outcome, r.guard.awaited = outcome, nil
	}
}
