// Package rule is the catalogue of what the guard can find. Settings, the page, scan and the docs are
// drawn from it, so a new rule needs its detector, one entry here and its tests.
package rule

import "dsh-repeat-guard/hooks/text"

// Action is what the guard does about a finding.
type Action string

// The actions.
const (
	Cut          Action = "cut"
	Note         Action = "note"
	Refusal      Action = "refusal"
	Continuation Action = "continuation"
	// Limit ends a turn in place of its next request.
	Limit Action = "limit"
)

// Confidence is the grade that scan gives a rule's findings, for --fail-on. No remedy depends on it.
type Confidence string

// The confidences.
const (
	High   Confidence = "high"
	Medium Confidence = "medium"
	Low    Confidence = "low"
)

// Rule is one entry of the catalogue.
type Rule struct {
	ID string
	// Name labels the rule and its switch. Meaning says in a few words what it finds.
	Name, Meaning text.Text
	// Switch is the key of the setting that turns the rule off, if it has one. Of rules that share a key,
	// the first labels it, and Help is that label's longer text.
	Switch string
	Help   text.Text
	// Action is the first thing that the guard does about it.
	Action     Action
	Confidence Confidence
	// Explain tells a person what was found. It may quote the loop, so the model never sees it.
	Explain func(Finding) text.Text
	// Advise tells the model what to do, and quotes nothing. Without it, the resume prompt serves.
	Advise func(Finding) text.Text
}

var catalogue []*Rule

func add(r Rule) *Rule {
	catalogue = append(catalogue, &r)
	return &r
}

// All returns the catalogue, which callers must not change.
func All() []*Rule { return catalogue }

// Named returns the rule with this id, or nil.
func Named(id string) *Rule {
	for _, r := range catalogue {
		if r.ID == id {
			return r
		}
	}
	return nil
}

// Off holds the keys of the switches that are off. The zero value leaves every rule on.
type Off map[string]bool

// Has reports whether r is switched off.
func (off Off) Has(r *Rule) bool { return off[r.Switch] }

// always is for an entry whose words do not depend on the finding.
func always(english, chinese string) func(Finding) text.Text {
	return func(Finding) text.Text { return text.New(english, chinese) }
}
