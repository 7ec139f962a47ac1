package text

import (
	"strings"
	"unicode/utf8"
)

// Offset returns where the first n code points of s end, in bytes.
func Offset(s string, n int) int {
	for offset := range s {
		if n <= 0 {
			return offset
		}
		n--
	}
	return len(s)
}

// Clip returns the first n code points, and an ellipsis if there were more. It is a copy, so it keeps no long text alive.
func Clip(s string, n int) string {
	if end := Offset(s, n); end < len(s) {
		return s[:end] + "…"
	}
	return strings.Clone(s)
}

// ClipStart is Clip for the last n code points.
func ClipStart(s string, n int) string {
	start := len(s)
	for ; n > 0 && start > 0; n-- {
		_, size := utf8.DecodeLastRuneInString(s[:start])
		start -= size
	}
	if start > 0 {
		return "…" + s[start:]
	}
	return strings.Clone(s)
}

// Excerpt returns the start of s as one line that is fit to store or show. It masks before it clips,
// since half a credential no longer looks like one.
func Excerpt(s string, n int) string {
	const spare = 1024 // room for white space, and for a credential that straddles the end
	return Clip(strings.Join(strings.Fields(Mask(Clip(s, n+spare))), " "), n)
}
