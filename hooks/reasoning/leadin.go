package reasoning

import (
	"strings"
	"unicode"

	"dsh-repeat-guard/hooks/text"
)

var (
	// awaitsVerb matches the end of a sentence that cannot stop there: a Chinese clause with a preposition, or a small English word.
	awaitsVerb   = text.Regexp(`(?i)([从由按照依用在把将对向往给再先就才]|可以|需要|应该|[^可]以[^下上])[^，。！？,.!?]*[，,]?$|以\W*$|\b(from|to|with|in|by|then|and|or|is|are|use|will|can|should|must)[ :*]*$`)
	interjection = text.Regexp(`(?i)^(好|嗯|行|对|现在|ok|okay|now|go|yes|right|hmm+)\PL*$`)
)

// isInterjection reports whether a phrase neither finishes a sentence nor announces anything.
func isInterjection(phrase string) bool { return interjection().MatchString(phrase) }

// leadIn remembers a line that broke off, for as long as only a list, code or a quotation follows it.
type leadIn struct{ end int } // position in the history; 0 if there is none

func (l *leadIn) readLine(first, last rune, fenced bool, position int) {
	switch {
	case fenced || kindOf(first) == kindDigit || strings.ContainsRune("-*+•·|>`~$([（\"“「", first) && (l.end > 0 || narrow(last) != ':'):
	case kindOf(last) == kindStop:
		l.end = 0
	default:
		l.end = position
	}
}

// isFinishedBy reports whether the phrase, which begins with first as written, is the rest of that line's sentence.
func (l *leadIn) isFinishedBy(phrase string, first rune, past *history) bool {
	const clause = 24
	back := past.size - l.end
	switch {
	case l.end == 0 || back+clause > horizon:
		return false
	case unicode.IsLower(first):
		return true
	case isDense(first) && isInterjection(phrase) || strings.HasPrefix(phrase, "我") || strings.Contains(phrase, " "):
		return false
	}
	return awaitsVerb().MatchString(past.quote(min(back+clause, past.size), min(clause, l.end)))
}
