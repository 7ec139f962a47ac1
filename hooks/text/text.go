// Package text holds what every part does with text: say it in two languages, clip it, mask it and read it.
package text

import (
	"errors"
	"fmt"
)

// Lang is a language that the product speaks. The zero value reads as English.
type Lang string

// The languages.
const (
	English Lang = "en"
	Chinese Lang = "zh"
)

// Text is one message in both languages. It is also an error, so that a fault can be shown in either.
type Text struct {
	En string `json:"en"`
	Zh string `json:"zh"`
}

// New is the one way to write a bilingual text. With args, both are formats.
func New(english, chinese string, args ...any) Text {
	if len(args) == 0 {
		return Text{english, chinese}
	}
	return Text{english, chinese}.With(args...)
}

// In returns the text in one language.
func (t Text) In(lang Lang) string {
	if lang == Chinese {
		return t.Zh
	}
	return t.En
}

// With fills in both formats. An argument that is a Text, or an error that wraps one, speaks each language.
func (t Text) With(args ...any) Text {
	english, chinese := make([]any, len(args)), make([]any, len(args))
	for i, arg := range args {
		english[i], chinese[i] = arg, arg
		if err, ok := arg.(error); ok {
			said := Of(err)
			english[i], chinese[i] = said.En, said.Zh
		}
	}
	return Text{fmt.Sprintf(t.En, english...), fmt.Sprintf(t.Zh, chinese...)}
}

// Then adds a sentence, spaced as each language spaces them.
func (t Text) Then(next Text) Text {
	if t == (Text{}) || next == (Text{}) {
		return Text{t.En + next.En, t.Zh + next.Zh}
	}
	return Text{t.En + " " + next.En, t.Zh + next.Zh}
}

// Join puts a separator between texts, and leaves out the empty ones.
func Join(separator Text, parts ...Text) (all Text) {
	for _, part := range parts {
		if all == (Text{}) {
			all = part
		} else if part != (Text{}) {
			all = Text{all.En + separator.En + part.En, all.Zh + separator.Zh + part.Zh}
		}
	}
	return all
}

func (t Text) Error() string { return t.En }

// Of words any error as a sentence. The operating system's own messages stay as they are.
func Of(err error) Text {
	if said, ok := errors.AsType[Text](err); ok {
		return said
	}
	return Text{err.Error() + ".", err.Error() + "。"}
}
