package text

import (
	"strings"
	"unicode"
)

// Plain returns text as one line that a terminal only displays. Line breaks and tabs become spaces.
// Other control characters, bidirectional overrides and invalid bytes become U+FFFD, so that
// the reader sees that something was there.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n', r == '\r', r == '\t', r == '\u2028', r == '\u2029':
			return ' '
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
