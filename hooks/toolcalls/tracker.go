// Package toolcalls judges an agent's tool calls, together with their results, for progress.
// It does no I/O and reads no clock.
package toolcalls

import "time"

// Config chooses the fingerprints.
type Config struct {
	Repeat, FutileRetry, NoProgress, Oscillation, Polling bool
	// RefuseAfter is the ordinal of the identical call that is refused. 0 never refuses.
	RefuseAfter int
	// Exempt holds patterns of tool names that are never judged. * stands for any text.
	Exempt []string
}

// Call is a tool call that has run.
type Call struct {
	Name           string
	Arguments      string // JSON, or any text
	Result         string
	Failed         bool // an error, or a non-zero exit code
	Started, Ended time.Time
}

// Tracker remembers the calls of one agent in one turn. The zero value is ready.
// Its size is bounded, and it holds digests, never arguments or results.
type Tracker struct {
	calls    int // how many have run, and so the number of the latest
	memory   memory
	previous observation

	// Call numbers. A change is anything that may make an old call answer differently. News is a
	// change that the turn has not seen before, which a familiar command may then carry further,
	// as a rebuild carries an edit.
	lastChange, lastNews int
	// lastReport is the latest first reply of a waiting call: a job may have finished unseen.
	lastReport int
	longestRun int

	failures  failureRun
	fruitless fruitlessRun
	cycles    cycles
}

// observation is what the rules know of one call.
type observation struct {
	identity
	result  uint64
	failed  bool
	blank   bool // the result is empty
	nothing bool // the result says that nothing was found
}

// Observe judges a call that has run. It returns a finding for every call that is spinning.
func (t *Tracker) Observe(config Config, call Call) *Finding {
	t.calls++
	now := observe(call)
	before, known := t.memory.get(now.call)
	sameResult := known && before.result == now.result
	slow := now.waits && waitedLong(call, before.ended)

	// Waiting slowly or for the user lets the world move, so nothing before it counts against what follows.
	if slow || now.effect == asksUser && !now.failed {
		t.startAfresh()
	}

	run := sameRun{result: now.result, first: t.calls, times: 1}
	if sameResult && t.lastChange <= before.last {
		run.first, run.times = before.first, before.times+1
	}
	t.failures.add(now, t.previous)
	t.fruitless.add(now, t.previous)
	t.cycles.add(now)

	var finding *Finding
	if !exempt(config.Exempt, call.Name) {
		finding = t.judge(config, now, &run)
	}
	if finding == nil || !sameResult {
		t.noteChange(now, before, sameResult)
	}

	run.last, run.ended, run.timeout = t.calls, call.Ended, now.timeout
	run.failed, run.flagged = now.failed, finding != nil
	t.memory.put(now.call, run)
	t.previous, t.longestRun = now, max(t.longestRun, run.times)
	return finding.about(call.Name, call.Arguments)
}

func observe(call Call) observation {
	now := observation{identity: identify(call.Name, call.Arguments), failed: call.Failed}
	now.result = digestResult(call.Result, call.Failed)
	now.blank, now.nothing = emptiness(call.Result)
	// A waiting tool that fails was misused, whereas a shell probe fails until its server is up.
	now.waits = now.waits && (now.shell || !call.Failed)
	return now
}

// judge tries the fingerprints from the most specific to the least.
func (t *Tracker) judge(config Config, now observation, run *sameRun) *Finding {
	period, rounds := t.cycles.current()
	if config.Oscillation && period > 0 {
		// Calls that undo each other are each a change, yet every round counts towards a refusal.
		run.times = max(run.times, t.cycles.roundsBegun(period))
	}
	switch {
	case config.Polling && isPolling(now, *run):
		return &Finding{Rule: rulePolling, Times: run.times}
	case config.FutileRetry && t.failures.futile():
		return t.failures.finding()
	case config.Oscillation && period > 0:
		return &Finding{Rule: ruleOscillation, Times: rounds, period: period}
	case config.Repeat && isRepeat(now, *run):
		return &Finding{Rule: ruleRepeat, Times: run.times, answer: run.first, answerAgo: t.calls - run.first}
	case config.NoProgress && t.fruitless.stuck():
		return &Finding{Rule: ruleNoProgress, Times: t.fruitless.calls}
	}
	return nil
}

// noteChange records whether a call changed anything, or showed that something had.
func (t *Tracker) noteChange(now observation, before sameRun, sameResult bool) {
	switch {
	case now.effect == reads:
		if before.times > 0 && !sameResult { // a new answer to an old question
			t.lastChange, t.lastNews = t.calls, t.calls
		} else if before.times == 0 && now.waits {
			t.lastReport = t.calls
		}
	case now.failed && now.effect != runs:
		// A rejected edit or question did nothing. A failed command may have done half its work.
	case !sameResult:
		t.lastChange, t.lastNews = t.calls, t.calls
	case now.effect == edits || t.lastNews > before.last:
		t.lastChange = t.calls
	}
}

func (t *Tracker) startAfresh() {
	*t = Tracker{calls: t.calls, memory: t.memory, lastChange: t.calls, lastNews: t.calls}
}
