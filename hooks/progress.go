package hooks

import (
	"strings"
	"unicode"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/toolcalls"

	"github.com/cespare/xxhash/v2"
)

const (
	// staleStep is what a step with nothing new adds. One whose calls may have acted adds 1, as it is refused five times later too.
	staleStep = 5
	// stuckAfter is how many stale steps end a turn, with a note at each third of the way.
	// In 22,000 real calls the longest run of failures was 7.
	stuckAfter = 30
	stuckNotes = 3
	// excusedByWait lets a slow wait be followed by a few checks that find no change.
	excusedByWait       = 3
	refusedStepsToEnd   = 3
	idleRoundsToPause   = 7
	endedSubagentsToEnd = 4
)

// progress refills every budget.
func (g *Guard) progress(s *session) {
	g.settle(s, OutcomeRecovered)
	s.Spell, s.Next.Detour = spellMemo{}, ""
	s.Task.SubagentsEnded, s.Task.SubagentsNoted, s.Task.GaveUp = 0, 0, false
	s.Turn.RoundMoved, s.thisStep.moved = true, true
}

// answered refills the budgets too. But a job or a subagent may wake the agent again unasked,
// and "still waiting" excuses neither its calls nor its subagents.
func (g *Guard) answered(s *session) {
	task, spell := s.Task, s.Spell
	g.progress(s)
	s.Task, s.Spell.Staleness, s.Spell.StuckNotes = task, spell.Staleness, spell.StuckNotes
}

// account counts a call towards its step. The best call of a step decides.
func (g *Guard) account(s *session, progress toolcalls.Progress) {
	step, staleness := &s.thisStep, staleStep
	switch progress {
	case toolcalls.Advanced:
		g.progress(s)
		step.staleness = 0
		return
	case toolcalls.Waited:
		s.Spell.Excused, s.Spell.RefusedSteps, s.Turn.RoundMoved = excusedByWait, 0, true
		step.moved = true
	case toolcalls.Repeated:
		staleness = 1
	}
	if !step.moved && step.staleness == 0 && s.Spell.Excused > 0 {
		s.Spell.Excused--
		step.moved = true
	}
	if step.moved {
		staleness = 0
	} else if step.staleness > 0 {
		staleness = min(staleness, step.staleness)
	}
	s.Spell.Staleness = max(0, s.Spell.Staleness+staleness-step.staleness)
	step.staleness = staleness
}

// stuckLimit is 0 where turns are not ended for it. A user who lets a call repeat longer gets longer here too.
func stuckLimit(settings *Settings) int {
	if settings.Off.Has(rule.Stuck) {
		return 0
	}
	return max(stuckAfter, 3*settings.RefuseAfter)
}

func (s *session) staleSteps() int { return s.Spell.Staleness / staleStep }

// hammers reports enough refusals to end the turn. A refusal outlasts progress, so a session that got somewhere
// a moment ago may draw several at once.
func (s *session) hammers(settings *Settings, refusedSteps int) bool {
	const recentSteps = 8
	return refusedSteps >= refusedStepsToEnd && s.Spell.Steps > min(recentSteps, settings.RefuseAfter)
}

// spinning returns what is proven against the session's calls, if that is enough to end the turn.
func (s *session) spinning(settings *Settings) *rule.Finding {
	spell, limit := s.Spell, stuckLimit(settings)
	switch refused := rule.Named(spell.RefusedRule); {
	case s.hammers(settings, spell.RefusedSteps) && refused != nil:
		return &rule.Finding{Rule: refused, Certain: true, Times: spell.RefusedSteps, Tool: spell.RefusedTool}
	case limit > 0 && s.staleSteps() >= limit && settings.RefuseAfter > 0: // 0 is documented as "only remind"
		return &rule.Finding{Rule: rule.Stuck, Certain: true, Times: s.staleSteps()}
	case s.Task.SubagentsEnded >= endedSubagentsToEnd && !settings.Off.Has(rule.FailingSubagents):
		return &rule.Finding{Rule: rule.FailingSubagents, Certain: true, Times: s.Task.SubagentsEnded}
	}
	return nil
}

// limit returns why the turn must not make another request, or nil.
func (s *session) limit(settings *Settings) *rule.Finding {
	spell := s.Spell
	switch pending := rule.Named(spell.EndsFor); {
	case pending != nil:
		return &rule.Finding{Rule: pending, Certain: true, Where: rule.Arguments}
	case settings.MaxFailures > 0 && s.Turn.Failures >= settings.MaxFailures:
		return &rule.Finding{Rule: rule.MaxFailures, Certain: true, Times: s.Turn.Failures}
	case settings.MaxSteps > 0 && s.Turn.Steps > settings.MaxSteps:
		return &rule.Finding{Rule: rule.MaxSteps, Certain: true, Times: settings.MaxSteps}
	case s.Turn.InRound && spell.IdleRounds >= idleRoundsToPause && !settings.Off.Has(rule.IdleGoal):
		return &rule.Finding{Rule: rule.IdleGoal, Certain: true, Times: spell.IdleRounds}
	case spell.Steps > spell.ReprievedUntil:
		return s.spinning(settings)
	}
	return nil
}

const (
	// A status line is shorter than this many bytes; a chapter or a translation is longer.
	leastNewWork = 1000
	maxSentences = 4096
)

// sentenceSet holds digests of the sentences that a goal's answers and subagents' reports have had, numbers aside.
type sentenceSet map[uint64]struct{}

// addsWork takes an answer, and reports whether it is long and mostly new: a goal's work may be the text itself.
func (set *sentenceSet) addsWork(answer string) bool {
	return set.add(answer) >= max(leastNewWork, len(answer)/2)
}

// add returns how many bytes of an answer are in new sentences.
func (set *sentenceSet) add(answer string) (fresh int) {
	if len(*set) == 0 || len(*set) > maxSentences {
		*set = sentenceSet{}
	}
	for sentence := range strings.FieldsFuncSeq(answer, func(r rune) bool { return strings.ContainsRune(".!?\n。！？", r) }) {
		words := strings.Join(strings.FieldsFunc(sentence, func(r rune) bool { return !unicode.IsLetter(r) }), " ")
		key := xxhash.Sum64String(words)
		if _, seen := (*set)[key]; !seen {
			(*set)[key] = struct{}{}
			fresh += len(sentence)
		}
	}
	return fresh
}
