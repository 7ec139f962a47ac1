package configform

import (
	"errors"
	"fmt"
	"sync"
)

// Text is a message for people, in both of the page's languages.
type Text struct {
	En string `json:"en"`
	Zh string `json:"zh"`
}

// textf formats both languages from the same arguments. An argument that is a Text or an error speaks each language.
func textf(english, chinese string, args ...any) Text {
	en, zh := make([]any, len(args)), make([]any, len(args))
	for i, arg := range args {
		if err, ok := arg.(error); ok {
			arg = explain(err)
		}
		en[i], zh[i] = arg, arg
		if text, ok := arg.(Text); ok {
			en[i], zh[i] = text.En, text.Zh
		}
	}
	return Text{fmt.Sprintf(english, en...), fmt.Sprintf(chinese, zh...)}
}

// problem is an error that the page can show in either language.
type problem struct{ Text }

func (p problem) Error() string { return p.En }

func problemf(english, chinese string, args ...any) error {
	return problem{textf(english, chinese, args...)}
}

// explain words any error. The operating system's own messages stay as they are.
func explain(err error) Text {
	var p problem
	if errors.As(err, &p) {
		return p.Text
	}
	return Text{err.Error() + ".", err.Error() + "。"}
}

// onceEach wraps warn so that a lasting fault is reported once, not at every model call.
func onceEach(warn func(string)) func(Text) {
	const remembered = 256
	var mu sync.Mutex
	seen := map[string]bool{}
	return func(message Text) {
		mu.Lock()
		defer mu.Unlock()
		if warn == nil || seen[message.En] {
			return
		}
		if len(seen) == remembered {
			clear(seen)
		}
		seen[message.En] = true
		warn(message.En)
	}
}
