// Package toolcalls judges an agent's tool calls, together with their results, for progress.
// It does no I/O, reads no clock and knows no tool by name.
package toolcalls

import "dsh-repeat-guard/hooks/rule"

// Config is the part of the settings that these rules use.
type Config struct {
	Off rule.Off
	// RefuseAfter is the ordinal of the identical call that is refused. 0 never refuses.
	RefuseAfter int
	// Exempt holds patterns of tool names that are never judged. * stands for any text.
	Exempt []string
}

// Tracker remembers the calls of one agent since the user last spoke. The zero value is ready.
type Tracker struct {
	runs memory[sameRun]
}

type sameRun struct {
	result Result
	times  int
}

// Observe judges a call that has run.
func (t *Tracker) Observe(config Config, call Call, result Result, _ Attempt) (*rule.Finding, Progress) {
	run, known := t.runs.get(call.Digest)
	if !known || run.result != result {
		t.runs.put(call.Digest, sameRun{result, 1})
		return nil, Advanced
	}
	run.times++
	t.runs.put(call.Digest, run)
	if run.times < 3 || config.Off.Has(rule.Repeat) {
		return nil, Stale
	}
	return &rule.Finding{Rule: rule.Repeat, Certain: true, Times: run.times, Tool: call.Tool}, Stale
}

// Batch follows the calls of one response. The zero value is ready.
type Batch struct{ times memory[int] }

// Add takes the next complete call, and reports a response that keeps making the same ones.
func (b *Batch) Add(config Config, call Call) *rule.Finding {
	times, _ := b.times.get(call.Digest)
	times++
	b.times.put(call.Digest, times)
	if times < 5 || config.Off.Has(rule.CallFlood) {
		return nil
	}
	return &rule.Finding{Rule: rule.CallFlood, Certain: true, Times: times, Tool: call.Tool}
}
