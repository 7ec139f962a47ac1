package toolcalls

import (
	"time"

	"dsh-repeat-guard/hooks/rule"
)

// Refusal judges a call that is about to run, and returns a finding if it should not. It changes no
// state, so a refused call must not be passed to Observe.
func (t *Tracker) Refusal(config Config, call Call, _ time.Time) *rule.Finding {
	run, _ := t.runs.get(call.Digest)
	if config.RefuseAfter <= 0 || run.times < config.RefuseAfter-1 || call.Effect != Reads && !run.result.Failed {
		return nil
	}
	return &rule.Finding{Rule: rule.Repeat, Certain: true, Times: run.times, Tool: call.Tool}
}
