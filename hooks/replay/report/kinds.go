package report

import (
	"slices"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// Each rule of the catalogue is a kind of finding. These kinds add what hindsight or the place of a loop tells.
var (
	Filler = &rule.Rule{
		ID: "filler", Confidence: rule.Low,
		Name: text.New("Lone fillers", "单句空话"), Meaning: text.New("a lone filler; no loop followed", "只有一句空话，之后没有循环"),
	}
	LiveCut = &rule.Rule{
		ID: "cut", Confidence: rule.Medium,
		Name: text.New("Live cuts", "当场打断"), Meaning: text.New("cut live; may have become a loop", "当时已被打断，可能会发展成循环"),
	}
	SteppedIn = &rule.Rule{
		ID: "stepped-in", Confidence: rule.Low,
		Name: text.New("Other actions", "其他介入"), Meaning: text.New("the guard acted under other settings", "复读打断按当时的设置介入过"),
	}
	AnswerLoop = &rule.Rule{
		ID: "answer-loop", Confidence: rule.Medium,
		Name: text.New("Loops in answers", "回答循环"), Meaning: text.New("a repeating answer; may be wanted", "回答在重复，也可能是有意的"),
	}
	ArgumentLoop = &rule.Rule{
		ID: "argument-loop", Confidence: rule.Medium,
		Name: text.New("Loops in arguments", "参数循环"), Meaning: text.New("a loop inside a call's arguments", "工具调用的参数里出现了循环"),
	}
)

// Kinds lists every kind of finding. A listed phrase is a filler, or singing, by what follows it.
func Kinds() []*rule.Rule {
	ruled := slices.DeleteFunc(slices.Clone(rule.All()), func(r *rule.Rule) bool { return r == rule.Phrase })
	return append(ruled, Filler, LiveCut, SteppedIn, AnswerLoop, ArgumentLoop)
}

// Kind sums up the findings of one kind.
type Kind struct {
	Kind       string          `json:"kind"`
	Name       text.Text       `json:"-"`
	Confidence rule.Confidence `json:"confidence"`
	Meaning    Words           `json:"meaning"`
	Findings   int             `json:"findings"`
	Waste
}

// SetKind says what kind of finding f is.
func (f *Finding) SetKind(kind *rule.Rule) {
	f.Entry, f.Kind, f.Confidence = kind, kind.ID, kind.Confidence
}

// AsKind sums up f alone.
func (f *Finding) AsKind() Kind {
	return Kind{f.Kind, f.Entry.Name, f.Confidence, Words{f.Entry.Meaning}, 1, f.Waste}
}
