// Package stalls judges a step that ended with no tool call: is it an answer, or did it stop short?
package stalls

import (
	"strings"

	"dsh-repeat-guard/hooks/rule"
)

// Request is what matters here of the user's latest message. It never holds the text.
type Request struct {
	WantsPlan bool `json:"wantsPlan,omitempty"`
}

// Hear reads the user's message.
func Hear(message string) Request {
	return Request{WantsPlan: strings.Contains(message, "plan")}
}

// Facts are what is known of a step besides its text.
type Facts struct {
	Request                        Request
	AfterToolResult, AtOutputLimit bool
}

// Reply follows the text of one step. The zero value is ready.
type Reply struct{ reasoned, answered bool }

// Read takes the next piece of the reasoning or the answer.
func (r *Reply) Read(where rule.Where, piece string) {
	if strings.Trim(piece, " \r\n\t…") != "" {
		r.reasoned = r.reasoned || where == rule.Reasoning
		r.answered = r.answered || where == rule.Answer
	}
}

// Placeholder reports whether the answer is blank or a mere placeholder.
func (r *Reply) Placeholder() bool { return !r.answered }

// Judge returns how a step that made no call stopped short, or nil for a real answer.
func (r *Reply) Judge(facts Facts, off rule.Off) *rule.Finding {
	found := rule.NoAnswer
	switch {
	case r.answered:
		return nil
	case r.reasoned && facts.AtOutputLimit:
		found = rule.OutputLimit
	case r.reasoned:
		found = rule.Unfinished
	}
	if off.Has(found) {
		return nil
	}
	return &rule.Finding{Rule: found, Certain: true}
}
