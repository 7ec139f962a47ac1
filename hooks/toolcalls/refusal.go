package toolcalls

import (
	"time"

	"dsh-repeat-guard/hooks/rule"
)

const (
	// actingFactor is how much more room a succeeding call gets if it may act: a key press, a POST, or a
	// test that is rerun to find a flake.
	actingFactor = 5
	// refusalLapse is how long a refusal lasts if nothing else ends it: a server may have come up meanwhile.
	refusalLapse = 5 * time.Minute
)

// Refusal judges a call that is about to run, and returns a finding if it should not. It counts
// nothing, and a refused call must not be passed to Observe.
func (t *Tracker) Refusal(config Config, call Call, now time.Time) *rule.Finding {
	r, known := t.runs.get(key(call.Digest))
	if !known || config.RefuseAfter <= 0 || !t.stillHolds(&call, r) || config.exempts(call.Tool) || config.covers(r.spared, t.spared) {
		return nil
	}
	times, limit := r.times, config.RefuseAfter
	if call.mayAct() && r.ending == succeeded {
		times, limit = r.timesSinceAdvance, actingFactor*limit
	}

	idle := now.Sub(time.UnixMilli(r.ended))
	// Timeouts do not tell calls apart, but a much longer one is a real change to a wait or a hang.
	waitsLonger := call.Timeout >= slowWait && call.Timeout >= 2*r.timeout
	by := rule.Repeat
	switch {
	case times < limit-1, idle >= refusalLapse, call.Effect == AsksUser && r.ending == succeeded, r.ending == hung && waitsLonger:
		return nil
	case isPoll(&call, r):
		if idle >= slowWait || call.Sleep >= slowWait || waitsLonger {
			return nil
		}
		by = rule.Polling
	case r.ending != succeeded:
		by = rule.FutileRetry
	}
	if config.Off.Has(by) {
		return nil
	}
	t.latestCalls = withLatest(t.latestCalls, key(call.Digest), savedCalls)
	return &rule.Finding{Rule: by, Certain: true, Times: r.times, Tool: call.Tool}
}
