package configform

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const maxTrialChars, trialExcerptChars = 500_000, 400

type tryParams struct {
	draft
	Text  string     `json:"text"`
	Model string     `json:"model,omitempty"`
	Where rule.Where `json:"where,omitempty"`
	// Context is what the user asked.
	Context string `json:"context,omitempty"`
}

type tryResult struct {
	result
	Errors schema.Faults `json:"errors,omitempty"`
	Cut    *trialCut     `json:"cut,omitempty"`
	// Spared says why a live turn would go on all the same.
	Spared text.Text `json:"spared,omitzero"`
}

// trialCut carries its own excerpt, since offsets count code points and JavaScript does not.
type trialCut struct {
	Reason text.Text `json:"reason"`
	At     int       `json:"at"`
	Keep   int       `json:"keep"`
	Before string    `json:"before"`
	After  string    `json:"after"`
}

// Try judges a text as a turn's first step, under the settings that the draft would give the model.
func (p *Page) Try(params tryParams) (tryResult, error) {
	where := cmp.Or(params.Where, rule.Reasoning)
	if !slices.Contains([]rule.Where{rule.Reasoning, rule.Answer, rule.Arguments}, where) {
		return tryResult{}, errors.New("where must be reasoning, answer or arguments")
	}
	if faults, err := params.validate(); err != nil || len(faults) > 0 {
		return tryResult{Errors: faults}, err
	}
	if utf8.RuneCountInString(params.Text)+utf8.RuneCountInString(params.Context) > maxTrialChars {
		return tryResult{result: resultOf(text.New(
			"This takes up to %d characters. For more, use `dsh-repeat-guard check`.",
			"这里最多可试 %d 个字符，更长的文本请用 `dsh-repeat-guard check`。", maxTrialChars))}, nil
	}
	settings := p.store.Preview(params.Values, strings.TrimSpace(params.Model))
	spared := map[string]text.Text{
		hooks.ModeObserve: text.New("Not cut, since the mode is Observe. It would only be recorded:", "不会打断，因为模式是“仅观察”，只会记录如下："),
		hooks.ModeOff:     text.New("Not cut, since the mode is Off. When guarding, this would be found:", "不会打断，因为模式是“关闭”。若处于守护模式，则会发现："),
	}[settings.Mode]
	found := hooks.Try(settings, where, params.Context, params.Text)
	if found == nil {
		return tryResult{}, nil
	}
	keep := text.Offset(params.Text, found.Keep)
	return tryResult{Spared: spared, Cut: &trialCut{
		Reason: found.Reason(), At: found.At, Keep: found.Keep,
		Before: text.ClipStart(params.Text[:keep], trialExcerptChars), After: text.Clip(params.Text[keep:], trialExcerptChars),
	}}, nil
}
