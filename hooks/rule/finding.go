package rule

import "dsh-repeat-guard/hooks/text"

// Where is the part of a reply that a text stands in.
type Where string

// The parts.
const (
	Reasoning Where = "reasoning"
	Answer    Where = "answer"
	Arguments Where = "arguments"
)

// Finding is what is wrong, by which rule, and how sure.
type Finding struct {
	Rule *Rule
	// Certain findings may drop text from the history, refuse a call or end a turn. Others earn a nudge.
	Certain bool
	// Times is how often it happened.
	Times int

	Where Where
	// At is where a loop was recognised and Keep where it began, in code points from the start of its block.
	At, Keep int
	// Sample is a little of what repeated, as it was written. For a phrase it is the phrase as configured.
	Sample string
	// Fingerprint is the same when the model writes such a text again.
	Fingerprint uint32

	// Tool names the tool of a call. Its arguments are never kept, since they may hold secrets.
	Tool string
}

// Reason tells a person what was found, with credentials masked.
func (f Finding) Reason() text.Text {
	f.Sample = text.Mask(f.Sample)
	return f.Rule.Explain(f)
}
