package reasoning

import (
	"strings"
	"unicode/utf16"

	"dsh-repeat-guard/hooks/rule"
)

// A path is endless past the longest that Linux takes, with a segment at least this often. Base64 has far fewer slashes.
const longestPath, longestSegment = 4096, 48

// argumentReader undoes the escapes of JSON that is still streaming, and may never be finished.
type argumentReader struct {
	unread []byte

	escaped bool
	digits  int  // of \u still to come
	code    rune // read from them
	high    rune // the first half of a surrogate pair

	pathStart, segments int
}

// unescape returns the character that r completes, or -1.
func (a *argumentReader) unescape(r rune) rune {
	switch {
	case a.digits > 0:
		a.code = a.code<<4 | (r&0xF+r>>6*9)&0xF
		if a.digits--; a.digits > 0 {
			return -1
		}
		if !utf16.IsSurrogate(a.code) {
			return a.code
		}
		if a.code < 0xDC00 {
			a.high = a.code
			return -1
		}
		return utf16.DecodeRune(a.high, a.code)
	case a.escaped:
		if a.escaped = false; r == 'u' {
			a.digits, a.code = 4, 0
			return -1
		}
		if i := strings.IndexRune("nrtbf", r); i >= 0 {
			return rune("\n\r\t\b\f"[i])
		}
	case r == '\\':
		a.escaped = true
		return -1
	}
	return r
}

// readArgument is unescape, and also follows a path that grows without end, in which no segment need come twice.
func (d *Detector) readArgument(r rune) rune {
	a := &d.arguments
	switch r = a.unescape(r); {
	case r == '/' || r == '\\':
		a.segments++
		if size := d.at - a.pathStart; size > longestPath && size < a.segments*longestSegment {
			d.report(loop{
				rule: rule.Flood, run: run{chars: size, from: a.pathStart}, from: a.pathStart, end: d.at,
				unit: size / a.segments, sampleSize: sampleSize, sampleBack: sampleSize,
			})
		}
	case r >= 0 && r != '_' && r != '-' && r != '.' && (kindOf(r) == kindSpace || kindOf(r).isSign()):
		a.pathStart, a.segments = d.at, 0
	}
	return r
}
