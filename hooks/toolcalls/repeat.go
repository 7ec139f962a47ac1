package toolcalls

const (
	ruleRepeat  = "repeat"
	repeatTimes = 3
)

// isRepeat reports the same call with the same result, consecutive or not, with no change in between.
// Waiting calls are left to the polling rule, which knows about time.
func isRepeat(now observation, run sameRun) bool {
	return !now.waits && run.times >= repeatTimes
}
