package reasoning

import (
	"unicode"
	"unicode/utf8"
)

// narrow returns the ASCII form of a full-width character, and any other unchanged.
func narrow(r rune) rune {
	switch {
	case r < '‘':
		return r
	case '！' <= r && r <= '～':
		return r - '！' + '!'
	case r == '。' || r == '｡':
		return '.'
	case r == '‘' || r == '’':
		return '\''
	}
	return r
}

func isSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return r == ' ' || '\t' <= r && r <= '\r'
	}
	return r <= '\u3000' && unicode.IsSpace(r)
}

// isLineEnd also accepts a lone CR. CRLF thus reads as a line and a blank one, which no rule minds.
func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

// isDense reports whether r is Chinese, Japanese or Korean, where one character says as much as
// about three Latin letters.
func isDense(r rune) bool {
	return 0x2E80 <= r && r <= 0xD7FF || 0xF900 <= r && r <= 0xFAFF || 0x20000 <= r && r <= 0x3FFFF
}
