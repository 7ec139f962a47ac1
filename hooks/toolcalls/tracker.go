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
)

// Config is the part of the settings that these rules use.
type Config struct {
	Off rule.Off
	// RefuseAfter is the ordinal of the useless call that is refused. 0 never refuses.
	RefuseAfter int
	// Exempt holds patterns of tool names that are never judged. * stands for any text.
	Exempt []string
}

func (c Config) exempts(call Call) bool {
	return slices.ContainsFunc(c.Exempt, func(pattern string) bool { return text.Matches(pattern, call.Tool) })
}

// Tracker remembers the calls of one agent since the user last spoke. The zero value is ready.
// Its size is bounded, and it holds digests, never arguments or results.
type Tracker struct {
	calls, advances int // how many have run, and how many of them got somewhere
	runs            memory[run]
	results, lines  set

	// The numbers of the latest calls that surely changed something, that may have, and that edited a file.
	lastChange, lastAction, lastEdit int
	// editWasOld: the latest edit had been made before, so the files are as they once were.
	editWasOld bool

	failures, fruitless, rereads, idles streak
	cycles                              cycles
}

// run is the latest stretch in which one call gave one result with no change in between.
type run struct {
	result uint64
	// times counts its steps, and timesSinceAdvance those since any call last got somewhere.
	times, timesSinceAdvance int
	// failures is how often the call has failed since a change, whatever the error.
	failures int

	// Of its latest call:
	number, step, advances int
	ended                  time.Time
	timeout                time.Duration
	failed, hung           bool
}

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
	Result Result
	step   int
	failed bool // it failed or hung
	slow   bool // it blocked for slowWait, and not by hanging
	// before is the call's earlier run, if it is known, and run the one that it now belongs to.
	before, run run
	known       bool
}

// Observe judges a call that has run: whether it is spinning, and what it did for the task.
func (t *Tracker) Observe(config Config, call Call, result Result, attempt Attempt) (*rule.Finding, Progress) {
	t.calls++
	now := observation{Call: call, Result: result, step: attempt.Step, failed: result.Failed || result.Hung}
	now.slow = !result.Hung && !attempt.Started.IsZero() && attempt.Ended.Sub(attempt.Started) >= slowWait
	now.before, now.known = t.runs.get(call.Digest)

	// Waiting slowly or for the user lets the world move, so nothing before it counts against what follows.
	if call.Waits && now.slow || call.Effect == AsksUser && !now.failed {
		t.lastChange, t.cycles = t.calls, cycles{}
		t.failures, t.fruitless, t.rereads, t.idles = streak{}, streak{}, streak{}, streak{}
	}
	now.run = t.extend(now)
	worth := t.weigh(now)
	finding := t.find(config.Off, now, worth)
	t.remember(now, worth, attempt.Ended)

	if config.exempts(call) {
		return nil, max(worth.progress, Waited)
	}
	if call.Waits && now.slow || worth.by != nil && config.Off.Has(worth.by) {
		return finding, max(worth.progress, Waited)
	}
	return finding, worth.progress
}

// extend returns the run that a call belongs to.
func (t *Tracker) extend(now observation) run {
	next := run{result: now.Result.Digest, times: 1, timesSinceAdvance: 1, failed: now.failed, hung: now.Result.Hung}
	if now.known && t.stillHolds(now.Call, now.before) {
		next.failures = now.before.failures
		if now.before.result == next.result {
			next.times, next.timesSinceAdvance = now.before.times, now.before.timesSinceAdvance
			if now.before.advances != t.advances {
				next.timesSinceAdvance = 0
			}
			if now.before.step != now.step {
				next.times++
				next.timesSinceAdvance++
			}
		}
	}
	if next.failures++; !now.failed {
		next.failures = 0
	}
	return next
}

// stillHolds reports whether nothing has happened since a run that could make its call answer differently.
// Any action may, for a read or a failure. Actions do not excuse each other, or two could alternate for ever.
func (t *Tracker) stillHolds(call Call, r run) bool {
	return t.lastChange <= r.number && t.advances-r.advances < advancesToForget &&
		(t.lastAction <= r.number || call.mayAct() && !r.failed)
}

func (t *Tracker) remember(now observation, worth worth, ended time.Time) {
	if worth.changed {
		t.lastChange = t.calls
	}
	if now.mayAct() && !now.Guessed && !now.failed {
		t.lastAction = t.calls
	}
	if (now.Effect == Edits || now.Effect == Rewrites) && !now.failed {
		t.lastEdit, t.editWasOld = t.calls, worth.progress == Stale
	}
	if worth.progress == Advanced {
		t.advances++
		t.fruitless, t.idles = streak{}, streak{}
		if !worth.mostlyRead {
			t.rereads = streak{}
		}
		if !now.failed {
			t.failures = streak{}
		}
	}
	r := now.run
	r.number, r.step, r.advances = t.calls, now.step, t.advances
	r.ended, r.timeout = ended, now.Timeout
	t.runs.put(now.Digest, r, rememberedCalls)
}
