package configform

import (
	"maps"
	"unicode/utf8"

	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const maxTrialChars = 500_000

type tryParams struct {
	draft
	Text string `json:"text"`
}

type tryResult struct {
	result
	Errors schema.Faults `json:"errors,omitempty"`
	Cut    *trialCut     `json:"cut,omitempty"`
}

// trialCut carries its own excerpt, since offsets count code points and JavaScript does not.
type trialCut struct {
	Rule   string    `json:"rule"`
	Reason text.Text `json:"reason"`
	At     int       `json:"at"`
	Keep   int       `json:"keep"`
	Before string    `json:"before"`
	After  string    `json:"after"`
}

// Try judges a text as one block of reasoning, under the saved settings with the draft laid over them.
func (p *Page) Try(params tryParams) (tryResult, error) {
	if err := onlySettings(params.Values); err != nil {
		return tryResult{}, err
	}
	if utf8.RuneCountInString(params.Text) > maxTrialChars {
		return tryResult{result: resultOf(text.New(
			"This takes up to %d characters. For more, use `dsh-repeat-guard check`.",
			"这里最多可试 %d 个字符，更长的文本请用 `dsh-repeat-guard check`。", maxTrialChars))}, nil
	}
	merged, _ := p.store.Saved()
	maps.Copy(merged, params.Values)
	if found := merged.Validate(); len(found) > 0 {
		return tryResult{Errors: found}, nil
	}
	verdict := reasoning.Compile(schema.Resolve(merged)("").ReasoningConfig()).Detector(reasoning.Block{Where: rule.Reasoning}).Feed(params.Text)
	if verdict == nil {
		return tryResult{}, nil
	}
	plain := []rune(params.Text)
	before, after := text.ClipStart(string(plain[:verdict.Keep]), 400), text.Clip(string(plain[verdict.Keep:]), 400)

	return tryResult{Cut: &trialCut{
		Rule: verdict.Rule.ID, Reason: verdict.Reason(),
		At: verdict.At, Keep: verdict.Keep, Before: before, After: after,
	}}, nil
}
