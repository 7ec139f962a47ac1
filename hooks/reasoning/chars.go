package reasoning

import (
	"strings"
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

func isInvisible(r rune) bool { return isSpace(r) || unicode.Is(unicode.Cf, r) }

// isLineEnd also accepts a lone CR. CRLF thus reads as a line and a blank one, which no rule minds.
func isLineEnd(r rune) bool { return r == '\n' || r == '\r' }

// isDense reports whether r is Chinese, Japanese or Korean.
func isDense(r rune) bool {
	return 0x3040 <= r && r <= 0xD7FF || 0xF900 <= r && r <= 0xFAFF || 0x20000 <= r && r <= 0x3FFFF
}

// kind is the part a character plays in a sentence.
type kind uint8

const (
	kindSpace kind = iota
	kindLetter
	kindIdeograph // a word, or most of one, by itself
	kindDigit
	kindStop        // may end a sentence
	kindPunctuation // at home in prose
	kindSymbol      // at home in code, formulas and drawings
)

// Widths compare lengths across scripts: 30 Chinese characters say about as much as 80 Latin ones.
const (
	latinWidth = 3
	denseWidth = 8
)

func (k kind) isWord() bool { return k == kindLetter || k == kindIdeograph }

func (k kind) isSign() bool { return k >= kindStop }

func (k kind) width() int {
	if k == kindIdeograph {
		return denseWidth
	}
	return latinWidth
}

var asciiKinds = func() (kinds [utf8.RuneSelf]kind) {
	for r := range rune(len(kinds)) {
		switch {
		case isSpace(r):
			kinds[r] = kindSpace
		case unicode.IsLetter(r):
			kinds[r] = kindLetter
		case unicode.IsDigit(r):
			kinds[r] = kindDigit
		case strings.ContainsRune(".!?", r):
			kinds[r] = kindStop
		case strings.ContainsRune(`,:'"-*`, r):
			kinds[r] = kindPunctuation
		default:
			kinds[r] = kindSymbol
		}
	}
	return kinds
}()

func kindOf(r rune) kind {
	if r < utf8.RuneSelf {
		return asciiKinds[r]
	}
	return wideKind(r)
}

func wideKind(r rune) kind {
	if isDense(r) {
		return kindIdeograph
	}
	switch r {
	case '。', '｡', '…', '؟', '۔', '।', '։', '።', '။', '។':
		return kindStop
	case '，', '：', '；', '（', '）':
		return kindPunctuation
	}
	switch {
	case '！' <= r && r <= '～':
		return asciiKinds[narrow(r)]
	case isSpace(r):
		return kindSpace
	case r < 0xC0 || 0x2000 <= r && r <= 0x206F || 0x3000 <= r && r <= 0x303F:
		return kindPunctuation
	case r >= 0x2070:
		return kindSymbol
	case r >= '٠' && unicode.IsDigit(r):
		return kindDigit
	}
	return kindLetter
}

// digitValue returns the value of a character of kindDigit.
func digitValue(r rune) int64 {
	value := int64(r & 0xF)
	if 0x0966 <= r && r <= 0x0DEF { // Indic scripts put zero at 6 in their row; all others, at 0
		value -= 6
	}
	return value
}

// chineseNumerals is indexed by a code point's low byte, in which they all differ.
var chineseNumerals = func() (table [256]rune) {
	for _, r := range "零一二三四五六七八九十百千万" {
		table[uint8(r)] = r
	}
	return table
}()

func isChineseNumeral(r rune) bool {
	return chineseNumerals[uint8(r)] == r
}

// scatter spreads a small number over 64 bits.
func scatter(x uint64) uint64 {
	x *= 0x9E3779B97F4A7C15
	return x ^ x>>32
}
