// Package stalls judges a step that ended with no tool call: is it an answer, or did it stop short?
package stalls

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/intent"
	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// Reply is a finished step that made no call, with what is known around it.
type Reply struct {
	// Reasoning may be only the end of it.
	Reasoning, Answer string
	AtOutputLimit     bool
	Request           intent.Request
	// Tools names those that the model was offered.
	Tools []string
	// Song is what the text rules found if the answer is little but a song.
	Song *rule.Finding

	// MayWait: something that the agent has started is still running, and will wake it.
	MayWait bool
	// Reported: the agent has sent its answer to its parent as a message.
	Reported bool
	// Unasked: a notice woke the agent, and it has done nothing since.
	Unasked bool
}

// Judge returns how the step stopped short, or nil for a real answer. The finding is certain if the reply
// cannot stand as an answer even when the model gives it again. Its Keep is what must not be lost if the model writes another.
func (r Reply) Judge(off rule.Off) *rule.Finding {
	found := &rule.Finding{Certain: IsBlank(r.Answer)}
	prose := reasoning.Prose(r.Answer)
	switch call := r.writtenCall(prose); {
	case call != "" && !off.Has(rule.TextCall):
		if !found.Certain && (holdsIrreversible(call) || asksAfterCall(prose)) {
			return nil
		}
		found.Rule = rule.TextCall
		found.Certain = found.Certain || isMarkupFor(call, r.Tools) && !r.Request.AboutCallMarkup
		before, _, _ := strings.Cut(r.Answer, call[:text.Offset(call, 10)])
		if !found.Certain {
			before = r.Answer
		}
		found.Keep = utf8.RuneCountInString(before)
	case IsPlaceholder(r.Answer):
		found.Rule = r.whyUnanswered()
	case r.AtOutputLimit:
	case r.Song != nil:
		*found = *r.Song
		found.Certain = false
	case !r.MayWait && Announces(r.Answer, r.Request):
		found.Rule, found.Keep = rule.Announced, utf8.RuneCountInString(r.Answer)
	}
	if found.Rule == nil || off.Has(found.Rule) {
		return nil
	}
	return found
}

func (r Reply) whyUnanswered() *rule.Rule {
	thought := !IsBlank(r.Reasoning)
	switch {
	case r.AtOutputLimit && thought:
		return rule.OutputLimit
	case r.MayWait || r.Reported || r.Unasked && !thought:
		return nil
	case thought && IsBlank(r.Answer):
		return rule.Unfinished
	}
	return rule.NoAnswer
}

// IsBlank reports a text in which nothing can be seen.
func IsBlank(s string) bool {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }) == ""
}

// "None", "null" and "OK" can be answers, so words count only in brackets.
var placeholder = text.Regexp(`(?i)^(?:[\s\p{Cf}\p{Zs}.…。·⋯"“”—-]|</?think(?:ing)?>|<[|｜][^<>]{1,30}[|｜]>|` +
	`[(\[<（【](?:no (?:content|response|reply|output|answer|text|message)|(?:empty|blank)(?: \w+)?|placeholder|[.…]+|空|空白|无内容|无回复|无输出|占位符?)[)\]>）】])*$`)

// IsPlaceholder reports an answer that is blank or only stands in for one. That is also how the model declines a question.
func IsPlaceholder(answer string) bool { return placeholder().MatchString(answer) }
