package toolcalls

import "dsh-repeat-guard/hooks/rule"

// In how many steps something must happen before it earns a note. On real calls, notes about identical
// calls were right and notes about varied ones were not, so those wait until exploring is no explanation.
const (
	sameFailureTimes = 2
	repeatTimes      = 3
	idleTimes        = 4
	rereadTimes      = 6
	fruitlessTimes   = 8
	failureTimes     = 10
	cycleRounds      = 3
	longestCycle     = 16
	// Each rewrite and each message is progress, so these get a note at two moments only.
	firstSubjectNote, lastSubjectNote = 10, 30
)

// find tries the rules from the most specific to the least. One that is off leaves the call to the next.
func (t *Tracker) find(config Config, now *observation, judged assessment) *rule.Finding {
	if now.known && now.before.step == now.Step {
		return nil
	}
	var found *rule.Finding
	try := func(r *rule.Rule, times, needed int, certain bool) {
		if found == nil && times >= needed && !config.Off.Has(r) {
			found = &rule.Finding{Rule: r, Certain: certain, Times: times, Tool: now.Tool}
		}
	}
	polls, useless := isPoll(&now.Call, now.run), now.failed || !now.mayAct()
	if polls {
		try(rule.Polling, now.run.times, repeatTimes, useless)
	} else if now.failed && now.before.number == t.calls-1 {
		try(rule.FutileRetry, now.run.times, sameFailureTimes, true)
	}
	try(rule.Oscillation, t.cycles.add(keyOf(now.Digest, now.Result.Digest)), cycleRounds, judged.progress == Stale)
	if !polls {
		try(rule.Repeat, now.run.times, repeatTimes, useless)
	}
	switch {
	case now.failed:
		try(rule.FutileRetry, t.failures.steps, failureTimes, false)
	case judged.rule == rule.IdleCall:
		try(rule.IdleCall, t.idles.add(now.Step), idleTimes, true)
	case judged.rule == rule.NoProgress:
		try(rule.NoProgress, t.fruitless.add(now.Step), fruitlessTimes, false)
	case judged.mostlyRead:
		try(rule.Reread, t.rereads.add(now.Step), rereadTimes, judged.progress == Stale)
	}
	if steps := t.stepsOnSubject(now); steps == config.AskedTimes+firstSubjectNote || steps == config.AskedTimes+lastSubjectNote {
		if now.Messages {
			try(rule.Chatter, steps, 0, false)
		}
		try(rule.Rewriting, steps, 0, false)
	}
	return found
}

// stepsOnSubject returns the length of a run that only overwrites one file or messages one agent, as it grows.
func (t *Tracker) stepsOnSubject(now *observation) int {
	if now.Waits || now.Effect == Bookkeeps {
		return 0
	}
	counts := (now.Overwrites || now.Messages) && !now.failed
	if !counts || t.subject != key(now.Subject) {
		t.subject, t.onSubject = key(now.Subject), streak{}
	}
	if before := t.onSubject.steps; !counts || t.onSubject.add(now.Step) == before {
		return 0
	}
	return t.onSubject.steps
}

// isPoll tells asking whether something has happened from a hang, or a waiting tool that was misused.
// A probe that follows a sleep fails until its server is up, and is a poll all the same.
func isPoll(call *Call, r run) bool {
	return call.Waits && (r.ending == succeeded || r.ending == failed && call.Sleep > 0)
}

// cycles finds a sequence of calls and results that comes round again and again.
type cycles struct {
	recent [longestCycle]key // the latest first
	// matches[i] counts the latest calls that each equal the call i+1 before them.
	matches [longestCycle]int
}

// add returns how often a cycle of two or more different calls has now gone round, at most.
func (c *cycles) add(callAndResult key) (rounds int) {
	for i, earlier := range c.recent {
		if c.matches[i]++; earlier != callAndResult {
			c.matches[i] = 0
		}
		if oneCallOnly := c.matches[0] >= i; !oneCallOnly {
			rounds = max(rounds, 1+c.matches[i]/(i+1))
		}
	}
	copy(c.recent[1:], c.recent[:])
	c.recent[0] = callAndResult
	return rounds
}
