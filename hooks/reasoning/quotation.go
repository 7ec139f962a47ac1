package reasoning

// quotationReach is how long an open quotation mark is believed, in characters.
// Without a limit, one stray mark would turn the phrase rule off for the rest of the block.
const quotationReach = 1000

// quotation follows quotation marks across lines.
type quotation struct {
	closer   rune
	left     int
	previous rune
}

func (q *quotation) open() bool { return q.left > 0 }

func (q *quotation) read(r rune) {
	if q.open() {
		if q.left--; r == q.closer {
			q.left = 0
		}
	} else if q.closer = closerOf(r, q.previous); q.closer != 0 {
		q.left = quotationReach
	}
	q.previous = r
}

func closerOf(r, previous rune) rune {
	switch r {
	case '"':
		// After a word it is an inch sign, or closes a quotation that ran out of reach.
		if k := kindOf(previous); k != kindLetter && k != kindDigit && k != kindStop {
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
