package toolcalls

import "time"

// refusalLapse is how long a refusal lasts if nothing else ends it: a server may have come up meanwhile.
const refusalLapse = 5 * time.Minute

// Refusal judges a call that is about to run, and returns a finding if it should not. It changes no
// state, so a refused call must not be passed to Observe.
func (t *Tracker) Refusal(config Config, name, arguments string, now time.Time) *Finding {
	if config.RefuseAfter <= 0 || t.longestRun < config.RefuseAfter-1 || exempt(config.Exempt, name) {
		return nil
	}
	call := identify(name, arguments)
	run, known := t.memory.get(call.call)
	if !known || run.times < config.RefuseAfter-1 || max(t.lastChange, t.lastReport) > run.last {
		return nil
	}

	finding := &Finding{Times: run.times, answer: run.last, answerAgo: t.calls + 1 - run.last}
	idle := now.Sub(run.ended)
	switch {
	case idle >= refusalLapse, call.effect == asksUser && !run.failed:
		return nil
	case call.waits && (call.shell || !run.failed):
		// Timeouts do not tell calls apart, but a much longer one is the very change that the note asks for.
		waitsLonger := call.timeout >= slowWait && call.timeout >= 2*run.timeout
		if !config.Polling || idle >= slowWait || waitsLonger {
			return nil
		}
		finding.Rule = rulePolling
	case run.failed && config.FutileRetry:
		finding.Rule = ruleFutileRetry
	case config.Repeat, run.flagged && config.Oscillation:
		finding.Rule = ruleRepeat
	default:
		return nil
	}
	return finding.about(name, arguments)
}
