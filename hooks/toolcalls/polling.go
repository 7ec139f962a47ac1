package toolcalls

import "time"

const (
	rulePolling  = "polling"
	pollingTimes = 3
	// slowWait is the pace at which asking again is patience.
	slowWait = 10 * time.Second
)

// isPolling reports a waiting call that keeps getting one reply. Each slow wait starts the run again.
func isPolling(now observation, run sameRun) bool {
	return now.waits && run.times >= pollingTimes
}

// waitedLong counts the time that a call blocked as well as the pause before it.
func waitedLong(call Call, previousEnded time.Time) bool {
	return !call.Started.IsZero() && call.Ended.Sub(call.Started) >= slowWait ||
		!previousEnded.IsZero() && call.Ended.Sub(previousEnded) >= slowWait
}
