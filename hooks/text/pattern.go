package text

import (
	"regexp"
	"strings"
	"sync"
)

// Regexp matches any of the alternatives. It is compiled on first use, so that it costs the engine nothing at start-up.
func Regexp(alternatives ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(strings.Join(alternatives, "|")) })
}

// Matches reports whether name fits a pattern, in any letter case. As in dsh's own tool patterns,
// * stands for any text and every other character for itself.
func Matches(pattern, name string) bool {
	parts := strings.Split(strings.ToLower(strings.TrimSpace(pattern)), "*")
	rest, ok := strings.CutPrefix(strings.ToLower(name), parts[0])
	if len(parts) == 1 {
		return ok && rest == ""
	}
	for _, part := range parts[1 : len(parts)-1] {
		if !ok {
			break
		}
		_, rest, ok = strings.Cut(rest, part)
	}
	return ok && strings.HasSuffix(rest, parts[len(parts)-1])
}
