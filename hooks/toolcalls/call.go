package toolcalls

import "time"

// Effect is what a call may do to the world.
type Effect uint8

// The effects.
const (
	Acts      Effect = iota // may do anything, as is assumed of a command or a tool that we do not know
	Rewrites                // a command that edits files, and may do more
	Edits                   // changes files if it succeeds, and nothing if it fails
	Reads                   // changes nothing
	Prepares                // changes only what later calls will see, as a change of folder or stopping a job does
	Bookkeeps               // reads or writes the agent's own lists
	Idles                   // can neither change nor show anything, as when it prints a literal
	AsksUser                // waits for a person
)

// Call is what can be known of a tool call before it runs.
type Call struct {
	Tool string
	// Text is its command line or its arguments, which its result may quote. It is never stored or shown.
	Text string
	// Digest is the same for calls that do the same thing.
	Digest uint64
	// Subject is the same for calls on one file, thing or agent, whatever the range, the query or the content.
	Subject uint64
	// Remarks are digests of the lines that the call prints from its own text.
	Remarks []uint64

	Effect Effect
	// Guessed: it is taken for a read only by its name or its look, so it may act after all.
	Guessed  bool
	Searches bool
	// Tests: exit code 1 is its way to say no.
	Tests bool
	// NumbersMatter: with another number it is about another host or job, or does other work before the part that fails.
	NumbersMatter bool
	// Overwrites: it writes a whole file anew.
	Overwrites bool
	// Delegates: it starts, messages or collects a subagent. Messages: it sends a message to another agent.
	Delegates, Messages bool

	// Waits: it asks whether something has happened yet.
	Waits bool
	// Sleep is how long its own text says that it pauses, and Timeout how long it lets itself block.
	Sleep, Timeout time.Duration
}

// mayAct reports whether running the call again may do something, whatever it answers.
func (c *Call) mayAct() bool {
	return c.Guessed || c.Effect == Acts || c.edits() || c.Effect == Prepares
}

func (c *Call) edits() bool { return c.Effect == Edits || c.Effect == Rewrites }

// Result is what came of a call.
type Result struct {
	// Digest is the same only for results that the model may be told are the same.
	Digest uint64
	// Gist is also the same if lines were reordered, or only timings and ids differ.
	Gist uint64
	// Of a failure: Error leaves out what it quotes of its call. Try is the same for one Error from calls that
	// differ only in their numbers. Wording also leaves out its figures, and Figures is their sum. Words is its length,
	// and HasID says that a word was left out as an id.
	Error, Try, Wording, Words uint64
	Figures                    int64
	HasID                      bool
	// Lines are digests of what a read showed.
	Lines []uint64

	// Failed is not set by an exit code that answers a test.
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
	Stale    Progress = iota // the result was seen before, and nothing changed
	Repeated                 // nothing new to see, but it may have acted or ruled something out
	Waited                   // neutral: slow waiting, a repeat that the user asked for, an exempt tool, or a rule that is off
	Advanced                 // a change made, or a result not seen before
)
