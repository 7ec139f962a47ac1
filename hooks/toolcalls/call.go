package toolcalls

import "time"

// Effect is what a call may do to the world.
type Effect uint8

// The effects.
const (
	// Acts is the assumption for a command or a tool that we do not know: it may do anything.
	Acts Effect = iota
	// Rewrites is a command that edits files, and may do more.
	Rewrites
	// Edits changes files if it succeeds, and nothing if it fails.
	Edits
	// Reads changes nothing.
	Reads
	// Prepares changes only what later calls will see, as a change of folder or stopping a job does.
	Prepares
	// Bookkeeps reads or writes the agent's own lists.
	Bookkeeps
	// Idles can neither change nor show anything, as when it prints a literal.
	Idles
	// AsksUser waits for a person.
	AsksUser
)

// Call is what can be known of a tool call before it runs. It holds digests, never arguments.
type Call struct {
	Tool string
	// Digest is the same for calls that do the same thing.
	Digest uint64
	// Subject is the same for reads of one thing, whatever the range, the query or the options.
	Subject uint64
	// Echoes are digests of the lines that the call prints from its own text.
	Echoes []uint64

	Effect Effect
	// Guessed: it is taken for a read only by its name or its look, so it may act after all.
	Guessed  bool
	Searches bool
	// Delegates: it starts, messages or collects a subagent.
	Delegates bool

	// Waits: it asks whether something has happened yet.
	Waits bool
	// Sleep is how long its own text says that it pauses, and Timeout how long it lets itself block.
	Sleep, Timeout time.Duration
}

// mayAct reports whether running the call again may do something, whatever it answers.
func (c Call) mayAct() bool {
	return c.Guessed || c.Effect == Acts || c.Effect == Rewrites || c.Effect == Edits || c.Effect == Prepares
}

// Result is what came of a call.
type Result struct {
	// Digest is the same only for results that the model may be told are the same.
	Digest uint64
	// Gist is also the same if lines were reordered, or only timings and ids differ.
	Gist uint64
	// Lines are digests of what a read showed.
	Lines []uint64

	Failed bool
	// Hung: it ran out of time, and was killed or left running.
	Hung bool
	// Launched: it only says that a job or a subagent was set going.
	Launched bool
	// Empty: it holds nothing, or says that nothing was found.
	Empty bool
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
	Repeated                 // nothing new to see, but it may have acted or ruled something out
	Waited                   // neutral: slow waiting, an exempt tool, or stale only by a rule that is off
	Advanced                 // a change made, or a result not seen before
)
