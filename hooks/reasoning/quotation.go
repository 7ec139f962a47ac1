package reasoning

// quotationReach is how long an open quotation mark is believed, in characters.
// Without a limit, one stray mark would turn the phrase rule off for the rest of the block.
const quotationReach = 1000

// quotation follows quotation marks across lines.
type quotation struct {
	closer rune
	until  int // offset
}

func (q *quotation) open(at int) bool { return at < q.until }

// read takes a punctuation mark or a symbol, with the kind of the character before it.
func (q *quotation) read(r rune, before kind, at int) {
	if q.open(at) {
		if r == q.closer {
			q.until = 0
		}
	} else if q.closer = closerOf(r, before); q.closer != 0 {
		q.until = at + quotationReach
	}
}

func closerOf(r rune, before kind) rune {
	switch r {
	case '"':
		// After a word it is an inch sign, or closes a quotation that ran out of reach.
		if before != kindLetter && before != kindDigit && before != kindStop {
			return '"'
		}
	case '“':
		return '”'
	case '„':
		return '“'
	case '「':
		return '」'
	case '『':
		return '』'
	case '«':
		return '»'
	}
	return 0
}
