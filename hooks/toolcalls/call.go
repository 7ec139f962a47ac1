package toolcalls

import "time"

// Effect is what a call may do to the world.
type Effect uint8

// The effects.
const (
	Acts     Effect = iota // anything: the assumption for a command or a tool that we do not know
	Reads                  // nothing
	Edits                  // a change if it succeeds, and none if it fails
	AsksUser               // waits for a person
)

// Call is what can be known of a tool call before it runs. It holds digests, never arguments.
type Call struct {
	Tool string
	// Digest is the same for calls that do the same thing.
	Digest uint64
	Effect Effect
	// Waits: it asks whether something has happened yet.
	Waits bool
	// Delegates: it starts, messages or collects a subagent.
	Delegates bool
}

// Result is what came of a call.
type Result struct {
	// Digest is the same for results that differ only in noise.
	Digest uint64
	Failed bool
}

// Attempt says when a call ran.
type Attempt struct {
	// Step rises with each model request of the session. The calls of one parallel batch share it.
	Step           int
	Started, Ended time.Time
}

// Progress is what a call did for the task. A step is worth the best of its calls.
type Progress int

// The kinds of progress, least first.
const (
	Stale    Progress = iota // provably nothing new
	Repeated                 // it succeeded and may have acted, with a result seen before
	Waited                   // neutral: slow waiting, an exempt tool, or stale only by a rule that is off
	Advanced                 // a change made, or a result not seen before
)
