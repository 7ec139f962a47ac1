// Package toolcalls judges an agent's tool calls, together with their results, for progress.
// It does no I/O, reads no clock and knows no tool by name.
package toolcalls

import (
	"slices"
	"time"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const (
	// slowWait is how long a call must block for asking again to be patience.
	slowWait = 10 * time.Second
	// After this many calls that got somewhere, to look at something again is to refresh one's memory.
	advancesToForget = 10
	// A count that the user asked for covers a few calls each time, such as a key press and a screenshot.
	callsEachTime, mostAskedTimes = 4, 1000
)

// Config is the part of the settings and of the request that these rules use.
type Config struct {
	Off rule.Off
	// RefuseAfter is the ordinal of the useless call that is refused. 0 never refuses.
	RefuseAfter int
	// Exempt holds patterns of tool names that are never judged. * stands for any text.
	Exempt []string
	// AskedTimes is how often the user asked for something to be done, or 0.
	AskedTimes int
}

func (c Config) exempts(tool string) bool {
	return slices.ContainsFunc(c.Exempt, func(pattern string) bool { return text.Matches(pattern, tool) })
}

// covers reports whether the user's count has room for a call, given how often it has spared this one and any.
func (c Config) covers(this, all int) bool {
	asked := min(c.AskedTimes, mostAskedTimes)
	return this < asked && all < callsEachTime*asked
}

// Tracker remembers the calls of one agent since the user last spoke. The zero value is ready.
// Its size is bounded, and it holds digests, never arguments or results.
type Tracker struct {
	// How many calls have run, how many got somewhere, and how many were let pass for the user's count.
	calls, advances, spared int
	runs                    memory[run]
	results, lines          set
	// The part of those that is saved.
	latestCalls, latestResults, latestLines []key

	// The numbers of the latest calls that surely changed something, that may have, and that edited a file.
	lastChange, lastAction, lastEdit int

	failures, fruitless, rereads, idles streak
	cycles                              cycles
	// onSubject counts the steps that did nothing but overwrite one file, or message one agent.
	onSubject streak
	subject   key
}

// run is the latest stretch in which one call gave one result with no change in between.
type run struct {
	// leastFigures is the lowest that the figures in its error have been.
	leastFigures int64
	result       key
	ending       ending
	// times counts its steps, and timesSinceAdvance those since any call last got somewhere.
	times, timesSinceAdvance int
	spared                   int

	// Of its latest call:
	number, step, advances int
	ended                  int64 // in Unix milliseconds
	timeout                time.Duration
}

type ending uint8

const (
	succeeded ending = iota
	failed
	hung
)

// streak counts steps, so that a parallel batch is one attempt.
type streak struct{ steps, latest int }

func (s *streak) add(step int) int {
	if s.steps == 0 || step != s.latest {
		s.steps, s.latest = s.steps+1, step
	}
	return s.steps
}

// observation is a call that has run, beside what came before it.
type observation struct {
	Call
	Attempt
	Result Result
	failed bool // it failed or hung
	slow   bool // it blocked for slowWait, and not by hanging
	// before is the call's earlier run, if it is known, and run the one that it now belongs to.
	before, run run
	known       bool
}

// Observe judges a call that has run: whether it is spinning, and what it did for the task.
func (t *Tracker) Observe(config Config, call Call, result Result, attempt Attempt) (finding *rule.Finding, progress Progress) {
	now := &observation{Call: call, Attempt: attempt, Result: result, failed: result.Failed || result.Hung}
	now.slow = !result.Hung && attempt.Ended.Sub(attempt.Started) >= slowWait
	now.before, now.known = t.runs.get(key(call.Digest))
	waited := call.Waits && now.slow
	if waited || call.Effect == AsksUser && !now.failed {
		t.Heard()
	}
	t.calls++
	now.run = t.extend(now)
	judged := t.assess(now)

	spared := judged.progress != Advanced && config.covers(now.run.spared, t.spared)
	if spared { // the usual counts start when the user's is used up
		t.spared++
		now.run.spared, now.run.times, now.run.timesSinceAdvance = now.run.spared+1, 0, 0
	} else if !config.exempts(call.Tool) {
		finding = t.find(config, now, judged)
	}
	t.remember(now, judged)
	if spared || waited || config.exempts(call.Tool) || judged.rule != nil && config.Off.Has(judged.rule) {
		return finding, max(judged.progress, Waited)
	}
	return finding, judged.progress
}

// Heard says that the world has moved, as when a subagent or a job reports. No call before counts against one after.
func (t *Tracker) Heard() {
	t.calls++
	t.lastChange, t.cycles = t.calls, cycles{}
	t.failures, t.fruitless, t.rereads, t.idles = streak{}, streak{}, streak{}, streak{}
}

// extend returns the run that a call belongs to.
func (t *Tracker) extend(now *observation) run {
	next := run{result: key(now.Result.Digest), times: 1, timesSinceAdvance: 1, spared: now.before.spared}
	if now.Result.Hung {
		next.ending = hung
	} else if now.failed {
		next.ending = failed
	}
	if now.known && now.before.result == next.result && t.stillHolds(&now.Call, now.before) {
		next.times, next.timesSinceAdvance = now.before.times, now.before.timesSinceAdvance
		if now.before.advances != t.advances {
			next.timesSinceAdvance = 0
		}
		if now.before.step != now.Step {
			next.times++
			next.timesSinceAdvance++
		}
	}
	return next
}

// stillHolds reports whether nothing has happened since a run that could make its call answer differently.
// Any action may, for a read or a failure. Actions do not excuse each other, or two could alternate for ever.
func (t *Tracker) stillHolds(call *Call, r run) bool {
	return t.lastChange <= r.number && t.advances-r.advances < advancesToForget &&
		(t.lastAction <= r.number || call.mayAct() && r.ending == succeeded)
}

func (t *Tracker) remember(now *observation, judged assessment) {
	if judged.changed {
		t.lastChange = t.calls
	}
	if now.mayAct() && !now.failed {
		t.lastAction = t.calls
	}
	if now.edits() {
		t.lastEdit = t.calls
	}
	if judged.progress == Advanced {
		t.advances++
		t.failures, t.fruitless, t.idles = streak{}, streak{}, streak{}
		if !judged.mostlyRead {
			t.rereads = streak{}
		}
	}
	r := now.run
	r.number, r.step, r.advances = t.calls, now.Step, t.advances
	r.ended, r.timeout = now.Ended.UnixMilli(), now.Timeout
	t.runs.put(key(now.Digest), r, rememberedCalls)
	t.latestCalls = withLatest(t.latestCalls, key(now.Digest), savedCalls)
}
