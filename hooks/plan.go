package hooks

import (
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// Plan is what follows a stopped step. It travels with the proposal, so that a turn is
// resumed even if the engine dies right after the cut.
type Plan struct {
	// Exactly one of Resume and Ending is set.
	Resume *Resume `json:"resume,omitempty"`
	// Ending is a visible answer that ends the turn. An active goal is paused with it.
	Ending string `json:"ending,omitempty"`
	// Log is the line for stderr once the plan is applied.
	Log string `json:"log"`
	// Memo is the session's memo once the plan is applied.
	Memo Memo `json:"memo"`

	record Record
}

// Notice is a message to the model, shown to the user as a folded row.
type Notice struct {
	Text    string `json:"text"`
	Summary string `json:"summary"`
}

// Resume is the steer that puts the agent back to work.
type Resume struct {
	Notice
	// Recap introduces the kept reasoning, on a route that would not send it back by itself.
	Recap string `json:"recap"`
	// Compact asks for a compaction before the next step.
	Compact bool `json:"compact,omitempty"`
}

// resumeOrEnd spends one strike on notice, or gives up if there is none left.
func (s *session) resumeOrEnd(settings *Settings, r Record, notice Notice, cause wording) *Plan {
	compact := false
	if s.Strikes >= settings.MaxResumes {
		if compact = s.mayCompact(settings); !compact {
			return s.end(r, cause, adviceAfterLoops)
		}
	}
	r.Summary = notice.Summary
	plan := &Plan{
		Resume: &Resume{Notice: notice, Recap: recap.in(s.chinese), Compact: compact},
		Log:    logLine(s.id, r, "resuming"),
		Memo:   s.Memo,
		record: r,
	}
	plan.Memo.Strikes++
	if compact {
		plan.Memo.Compacted = true
		plan.Log = logLine(s.id, r, "compacting, then resuming")
	}
	return plan
}

// mayCompact reports whether a compaction should come before giving up. With no goal
// someone is there to ask, and it is for them to decide what the session may forget.
func (s *session) mayCompact(settings *Settings) bool {
	return settings.CompactBeforeGivingUp && s.request.GoalActive && s.request.CanCompact && !s.Compacted
}

func (s *session) end(r Record, cause, advice wording) *Plan {
	r.Summary = gaveUpSummary.in(s.chinese)
	return &Plan{
		Ending: ending(s.chinese, cause, advice, s.request.GoalActive),
		Log:    logLine(s.id, r, "ending the turn"),
		Memo:   s.Memo,
		record: r,
	}
}

// confirm counts a plan that the bridge has applied.
func (g *Guard) confirm(s *session, plan *Plan) {
	s.Strikes, s.Compacted, s.PastOutputLimit = plan.Memo.Strikes, plan.Memo.Compacted, plan.Memo.PastOutputLimit
	// The bridge now holds plan.Memo, so it must hear of any later change, even one back to the old value.
	s.remembered = plan.Memo
	outcome := OutcomePending
	if plan.Ending != "" {
		outcome, s.gaveUp = OutcomeGaveUp, true
	}
	g.record(s, plan.record, outcome)
}

// limitPlan returns the ending that replaces the next request, if the turn must not go on.
func (s *session) limitPlan(settings *Settings) *Plan {
	limit := func(id string, cause, advice wording) *Plan {
		return s.end(Record{Kind: rule.Limit, Rule: id, Reason: text.Text(cause)}, cause, advice)
	}
	switch {
	case s.refusedSteps >= refusalsBeforeGivingUp:
		return limit(s.refusal.Rule.ID, hammered.with(s.refusal.Tool, s.refusedSteps), adviceAfterLoops)
	case settings.MaxFailures > 0 && s.failures >= settings.MaxFailures:
		return limit("max-failures", reachedMaxFailures.with(s.failures), adviceAfterLimit)
	case settings.MaxSteps > 0 && s.request.Step-s.stepsBefore > settings.MaxSteps:
		return limit("max-steps", reachedMaxSteps.with(settings.MaxSteps), adviceAfterLimit)
	}
	return nil
}

// continuationPlan returns what follows a step that ended with reasoning only, if anything does.
func (s *session) continuationPlan(settings *Settings, atOutputLimit bool) *Plan {
	if !settings.ContinueUnfinished || atOutputLimit && s.PastOutputLimit {
		return nil
	}
	id, reason, prompt := "unfinished", unfinishedReason, unfinishedPrompt
	if atOutputLimit {
		id, reason, prompt = "output-limit", outputLimitReason, outputLimitPrompt
	}
	r := Record{Kind: rule.Continuation, Rule: id, Reason: text.Text(reason)}
	notice := Notice{Text: marker + " " + prompt.in(s.chinese), Summary: continuedSummary.in(s.chinese)}
	plan := s.resumeOrEnd(settings, r, notice, keptStopping.with(s.Strikes))
	plan.Memo.PastOutputLimit = s.PastOutputLimit || atOutputLimit
	return plan
}
