package configform

import (
	"cmp"
	"errors"
	"slices"
	"unicode/utf8"

	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const maxTrialChars, trialExcerptChars = 500_000, 400

type tryParams struct {
	draft
	Text string `json:"text"`
	// Model is any name of one. Without it, the default model serves.
	Model string     `json:"model,omitempty"`
	Where rule.Where `json:"where,omitempty"`
	// Finished: the reply ended here, with no call.
	Finished bool `json:"finished,omitempty"`
	// Context is what the user asked.
	Context string `json:"context,omitempty"`
}

type tryResult struct {
	result
	Verdict text.Text `json:"verdict,omitzero"`
	// Reason says what was found, or why a listed phrase was not.
	Reason text.Text `json:"reason,omitzero"`
	// Before and After are the text on either side of a cut. Offsets count code points, and JavaScript does not.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Using says whose settings were used.
	Using text.Text `json:"using,omitzero"`
	Offer *offer    `json:"offer,omitempty"`
}

// Try judges a text as a turn's first step, on the model's route and under the settings that it would get with the draft.
func (p *Page) Try(params tryParams) (tryResult, error) {
	model := params.find(params.Model)
	trial := hooks.Trial{Host: model.Host, Request: params.Context, Where: cmp.Or(params.Where, rule.Reasoning), Text: params.Text, Finished: params.Finished}
	if !slices.Contains([]rule.Where{rule.Reasoning, rule.Answer, rule.Arguments}, trial.Where) {
		return tryResult{}, errors.New("where must be reasoning, answer or arguments")
	}
	if faults, err := params.validate(); err != nil || len(faults) > 0 {
		return tryResult{result: resultOf(text.New("Correct the marked settings first.", "请先更正标出的设置。"))}, err
	}
	if utf8.RuneCountInString(params.Text)+utf8.RuneCountInString(params.Context) > maxTrialChars {
		return tryResult{result: resultOf(text.New(
			"This takes up to %d characters. For more, use `dsh-repeat-guard check`.",
			"这里最多可试 %d 个字符，更长的文本请用 `dsh-repeat-guard check`。", maxTrialChars))}, nil
	}

	settings := p.store.Preview(params.Values)(model.Model)
	reply := tryResult{Using: p.using(model.Model, params.Values)}
	found := hooks.Try(settings, trial)
	reply.Verdict = verdictOn(found, settings.Mode)
	if found == nil {
		reply.Reason = whyNoPhraseCut(settings, trial)
		return reply, nil
	}
	if reply.Reason = text.Join(dot, found.Rule.Name, found.Reason()); found.Rule.Action == rule.Cut {
		keep := text.Offset(params.Text, found.Keep)
		reply.Before, reply.After = text.ClipStart(params.Text[:keep], trialExcerptChars), text.Clip(params.Text[keep:], trialExcerptChars)
	}
	if len(params.Values) == 0 { // an offer changes the file, which knows nothing of the draft
		try := func(changed *hooks.Settings) *rule.Finding { return hooks.Try(changed, trial) }
		reply.Offer = p.lettingPass(model.Model, try, text.New("To let it pass:", "要放过这段内容："))
	}
	return reply, nil
}

func verdictOn(found *rule.Finding, mode string) text.Text {
	switch {
	case found == nil:
		return text.New("This would be left alone.", "这段内容不会受到干预。")
	case mode == hooks.ModeObserve:
		return text.New("Left alone, since the mode is Observe. This would be recorded:", "不会干预，因为模式是“仅观察”，只会记录如下：")
	case mode == hooks.ModeOff:
		return text.New("Left alone, since the mode is Off. When guarding, this would be found:", "不会干预，因为模式是“关闭”。若处于守护模式，则会发现：")
	case found.Rule.Action != rule.Cut:
		return text.New("The model would be asked whether it meant to go on.", "会询问模型是否还要继续。")
	}
	return text.New("Cut at character %d, keeping the first %d.", "会在第 %d 个字符处打断，保留前 %d 个字符。", found.At, found.Keep)
}

// whyNoPhraseCut asks the judge again with one thing changed, so it gives no reason that the judge does not have.
func whyNoPhraseCut(settings *hooks.Settings, trial hooks.Trial) text.Text {
	const thought = "\nThere is one more thing to weigh here.\n"
	isCut := func(host hooks.Host, written string) bool {
		found := hooks.Try(settings, hooks.Trial{Host: host, Request: trial.Request, Where: trial.Where, Text: written})
		return found != nil && found.Rule == rule.Phrase
	}
	switch {
	case isCut(trial.Host, thought+trial.Text):
		return text.New("A phrase on a thought's first line is not cut: models often open so, and there is no thought to keep yet.",
			"思考第一行的短句不会被打断：模型常这样开头，而且此时还没有可保留的思考。")
	case isCut(trial.Host, trial.Text+thought):
		return text.New("A phrase on a thought's last line is not cut: the model did stop thinking.", "思考最后一行的短句不会被打断：模型确实停止了思考。")
	case isCut(hooks.Host{}, trial.Text):
		return text.New("With this model's provider a cut loses the thought before it, so only a long run of phrases is cut.",
			"在这个模型的提供方上，打断会丢掉之前的思考，因此只有短句大量接连出现时才会打断。")
	}
	return text.Text{}
}

func (p *Page) using(model hooks.Model, edits schema.Values) text.Text {
	using, values := text.New("Tried with the main settings.", "按通用设置判断。"), p.store.LastGood().With(edits)
	if index := values.ModelEntry(model); index >= 0 && p.store.Overridden()[schema.ModelsKey] == "" {
		using = text.New("Tried as %s, with the entry “%s”.", "按 %s 判断，采用条目“%s”的设置。", shownName(model), values.Patterns()[index])
	} else if model.ID != "" {
		using = text.New("Tried with the settings that %s gets.", "按 %s 适用的设置判断。", shownName(model))
	}
	if _, broken := p.store.Saved(); broken != nil {
		return using.Then(text.New("The file is broken, so these are the settings in force, not those in it.", "设置文件已损坏，因此用的是当前生效的设置，而不是文件里的。"))
	}
	return using
}
