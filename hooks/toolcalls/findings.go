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
	failureTimes     = exploringFailures + 2
	cycleRounds      = 3
	longestCycle     = 16
)

// find tries the rules from the most specific to the least. One that is off leaves the call to the next.
func (t *Tracker) find(off rule.Off, now observation, worth worth) *rule.Finding {
	if now.known && now.before.step == now.step {
		return nil
	}
	var found *rule.Finding
	try := func(r *rule.Rule, times, needed int, certain bool) {
		if found == nil && times >= needed && !off.Has(r) {
			found = &rule.Finding{Rule: r, Certain: certain, Times: times, Tool: now.Tool}
		}
	}
	polls, useless := isPoll(now.Call, now.run), now.failed || !now.mayAct()
	if polls {
		try(rule.Polling, now.run.times, repeatTimes, useless)
	} else if now.failed && now.before.number == t.calls-1 {
		try(rule.FutileRetry, now.run.times, sameFailureTimes, true)
	}
	try(rule.Oscillation, t.cycles.add(pair(now.Digest, now.Result.Digest)), cycleRounds, worth.progress == Stale)
	if !polls {
		try(rule.Repeat, now.run.times, repeatTimes, useless)
	}
	switch {
	case now.failed:
		try(rule.FutileRetry, t.failures.steps, failureTimes, false)
	case worth.by == rule.IdleCall:
		try(rule.IdleCall, t.idles.add(now.step), idleTimes, true)
	case worth.by == rule.NoProgress:
		try(rule.NoProgress, t.fruitless.add(now.step), fruitlessTimes, false)
	case worth.mostlyRead:
		try(rule.Reread, t.rereads.add(now.step), rereadTimes, worth.progress == Stale)
	}
	return found
}

// isPoll tells asking whether something has happened from a hang, or a waiting tool that was misused.
// A probe that follows a sleep fails until its server is up, and is a poll all the same.
func isPoll(call Call, r run) bool {
	return call.Waits && !r.hung && (!r.failed || call.Sleep > 0)
}

// cycles finds a sequence of calls and results that comes round again and again.
type cycles struct {
	recent [longestCycle]uint64 // the latest first
	// matches[i] counts the latest calls that each equal the call i+1 before them.
	matches [longestCycle]int
}

// add returns how often a cycle of two or more different calls has now gone round, at most.
func (c *cycles) add(callAndResult uint64) (rounds int) {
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
