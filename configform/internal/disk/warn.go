package disk

import (
	"sync"

	"dsh-repeat-guard/hooks/text"
)

// OnceEach wraps warn so that a lasting fault is reported once, not at every model call.
func OnceEach(warn func(string)) func(text.Text) {
	const remembered = 256
	var mu sync.Mutex
	seen := map[string]bool{}
	return func(message text.Text) {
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
