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
	// Certain is the one measure of how sure a finding is. Only a certain one may refuse a call, overrule a
	// finished reply, or drop more than a line of filler.
	Certain bool
	// Times is how often it happened.
	Times int

	Where Where
	// From is where a loop began, At where it was recognised, and Keep how much a cut keeps, in code points of its block.
	From, At, Keep int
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
