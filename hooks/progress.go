package hooks

import (
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/toolcalls"
)

const (
	// staleStep is the staleness of a step whose results were all seen before.
	staleStep = 5
	// stuckAfter is how many such steps end a turn. Notes come at two, three and four fifths of the way.
	stuckAfter, stuckNotes = 30, 3

	// The idleness of a goal's round that made no progress: its reply was given before, or is new, or it waits for a job.
	repeatedRound, newRound, waitingRound = 30, 3, 1
	// A goal is paused after this many repeated rounds. It is nudged after the third and the fifth.
	idleRoundsToPause = 7

	refusedStepsToEnd   = 3
	endedSubagentsToEnd = 4
)

// stalenessOf is what a step adds, by the best of its calls. One that may have acted or ruled something out adds
// little, and a slow wait makes up for a few checks that find no change.
var stalenessOf = map[toolcalls.Progress]int{toolcalls.Stale: staleStep, toolcalls.Repeated: 1, toolcalls.Waited: -3 * staleStep}

// progress refills every budget.
func (g *Guard) progress(s *session, by Recovery) {
	g.amend(s, Amendment{Outcome: OutcomeRecovered, RecoveredBy: by})
	s.SinceProgress, s.Next.Detour = progressMemo{}, ""
	s.Task.SubagentsEnded, s.Task.SubagentsNoted, s.Task.GaveUp = 0, 0, false
	s.Turn.RoundMoved = true
}

// answered refills the budgets too. But a job or a subagent may wake the agent again unasked,
// and "still waiting" excuses neither its calls nor its subagents.
func (g *Guard) answered(s *session) {
	task, since := s.Task, s.SinceProgress
	g.progress(s, ByAnswer)
	s.Task, s.SinceProgress.Staleness, s.SinceProgress.StuckNotes = task, since.Staleness, since.StuckNotes
}

// countCall counts a call towards its step.
func (g *Guard) countCall(s *session, progress toolcalls.Progress) {
	step := &s.thisStep
	if progress == toolcalls.Advanced {
		g.progress(s, ByWork)
	}
	if step.best = max(step.best, progress); step.best == toolcalls.Advanced {
		return
	}
	since := &s.SinceProgress
	since.Staleness = max(0, step.stalenessBefore+stalenessOf[step.best])
	if progress != toolcalls.Stale {
		since.KnownSteps = 0
	}
	if progress == toolcalls.Waited {
		since.RefusedSteps, s.Turn.RoundMoved = 0, true
	}
}

// stuckAt is the staleness that ends a turn, or 0 for none. A user who lets a call repeat longer gets longer here too.
func stuckAt(settings *Settings) int {
	if settings.RulesOff().Has(rule.Stuck) {
		return 0
	}
	return staleStep * max(stuckAfter, 3*settings.RefuseAfter)
}

func (since progressMemo) stuckNoteIsDue(settings *Settings) bool {
	limit := stuckAt(settings)
	return limit > 0 && since.StuckNotes < stuckNotes && since.Staleness >= limit*(since.StuckNotes+2)/(stuckNotes+2)
}

func (since progressMemo) goalNudgeIsDue(thisRound int) bool {
	due := 3 + 2*since.GoalNudges
	return due < idleRoundsToPause && since.Idleness+thisRound >= due*repeatedRound
}

// ignoresRefusals reports enough refusals to end the turn. A refusal outlasts progress, so a session that got somewhere
// a moment ago may draw several at once.
func (since progressMemo) ignoresRefusals(settings *Settings) bool {
	const recentSteps = 8
	return since.RefusedSteps >= refusedStepsToEnd && since.Steps > min(recentSteps, settings.RefuseAfter)
}

// spinning returns what is proven against the session's calls, if that is enough to end the turn.
func (s *session) spinning(settings *Settings) *rule.Finding {
	since, limit := s.SinceProgress, stuckAt(settings)
	switch {
	case since.ignoresRefusals(settings) && rule.Named(since.RefusedRule) != nil:
		return &rule.Finding{Rule: rule.Named(since.RefusedRule), Certain: true, Times: since.RefusedSteps, Tool: since.RefusedTool}
	case limit > 0 && since.Staleness >= limit && settings.RefuseAfter > 0: // 0 is documented as "only remind"
		return &rule.Finding{Rule: rule.Stuck, Certain: true, Times: max(since.Steps-1, since.Staleness/staleStep)}
	case s.Task.SubagentsEnded >= endedSubagentsToEnd && !settings.RulesOff().Has(rule.FailingSubagents):
		return &rule.Finding{Rule: rule.FailingSubagents, Certain: true, Times: s.Task.SubagentsEnded}
	}
	return nil
}

// limit returns why the turn must not make another request, or nil.
func (s *session) limit(settings *Settings) *rule.Finding {
	since := s.SinceProgress
	switch pending := rule.Named(since.EndsFor); {
	case pending != nil:
		return &rule.Finding{Rule: pending, Certain: true, Where: rule.Arguments}
	case settings.MaxFailures > 0 && s.Turn.Failures >= settings.MaxFailures:
		return &rule.Finding{Rule: rule.MaxFailures, Certain: true, Times: s.Turn.Failures}
	case settings.MaxSteps > 0 && s.Turn.Steps > settings.MaxSteps:
		return &rule.Finding{Rule: rule.MaxSteps, Certain: true, Times: settings.MaxSteps}
	case s.Turn.InRound && since.Idleness >= idleRoundsToPause*repeatedRound && !settings.RulesOff().Has(rule.IdleGoal):
		return &rule.Finding{Rule: rule.IdleGoal, Certain: true, Times: since.IdleRounds}
	case since.Steps > since.NoEndingUntil:
		return s.spinning(settings)
	}
	return nil
}
