package toolcalls

const (
	ruleFutileRetry  = "futile-retry"
	sameFailureTimes = 2
	toolFailureTimes = 5
)

// failureRun counts the failures that end with the latest call.
type failureRun struct {
	identical int // of this call, with this result
	ofTool    int // of this tool, whatever the arguments
}

func (r *failureRun) add(now, previous observation) {
	switch {
	case !now.failed || now.waits:
		*r = failureRun{}
	case now.tool != previous.tool:
		*r = failureRun{identical: 1, ofTool: 1}
	case now.call != previous.call || now.result != previous.result:
		*r = failureRun{identical: 1, ofTool: r.ofTool + 1}
	default:
		*r = failureRun{identical: r.identical + 1, ofTool: r.ofTool + 1}
	}
}

func (r *failureRun) futile() bool {
	return r.identical >= sameFailureTimes || r.ofTool >= toolFailureTimes
}

func (r *failureRun) finding() *Finding {
	if r.identical >= sameFailureTimes {
		return &Finding{Rule: ruleFutileRetry, Times: r.identical}
	}
	return &Finding{Rule: ruleFutileRetry, Times: r.ofTool, varied: true}
}
