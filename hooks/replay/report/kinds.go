package report

import (
	"slices"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// Each rule of the catalogue is a kind of finding. These kinds add what followed a loop, or where it was.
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
		Name: text.New("Other actions", "其他介入"), Meaning: text.New("the guard acted; the log names no rule", "复读打断介入过，日志未记下规则"),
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

// KindOfLoop returns the kind of a loop that a rule found in one part of a reply.
func KindOfLoop(by *rule.Rule, where rule.Where) *rule.Rule {
	switch {
	case by == rule.CallFlood:
	case where == rule.Answer:
		return AnswerLoop
	case where == rule.Arguments:
		return ArgumentLoop
	case by == rule.Phrase:
		return rule.Singing
	}
	return by
}

// Kind sums up the findings of one kind.
type Kind struct {
	Kind       string          `json:"kind"`
	Name       text.Text       `json:"-"`
	Confidence rule.Confidence `json:"confidence"`
	Meaning    Words           `json:"meaning"`
	Findings   int             `json:"findings"`
	Waste
	// NotNeeded counts the findings on which the guard acted, and which the model then showed to be wrong.
	NotNeeded int `json:"-"`
}

// SetKind says what kind of finding f is.
func (f *Finding) SetKind(kind *rule.Rule) {
	f.Entry, f.Kind, f.Confidence = kind, kind.ID, kind.Confidence
}

// Count adds a finding of this kind.
func (k *Kind) Count(f *Finding) {
	k.Kind, k.Name, k.Confidence, k.Meaning = f.Kind, f.Entry.Name, f.Confidence, Words{f.Entry.Meaning}
	k.Add(f.Waste)
	if k.Findings++; f.Outcome == hooks.OutcomeNotNeeded {
		k.NotNeeded++
	}
}
