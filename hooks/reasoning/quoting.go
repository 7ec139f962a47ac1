package reasoning

// quoteReach is how long an open quotation mark is believed, in visible characters.
// Without a limit, one stray mark would turn the phrase rule off for the rest of the block.
const quoteReach = 1000

// quoting follows code fences and quotations that span lines.
type quoting struct {
	fenceMark rune // '`' or '~' while a fence is open
	fenceSize int

	closer    rune // the mark that ends the open quotation
	quoteLeft int

	previous rune
	line     fenceLine
}

// fenceLine is what a line has shown of fence marks so far.
type fenceLine struct {
	visible     int
	run         int  // length of the current run of one mark
	fences      int  // runs of three or more
	mark        rune // of the last such run
	size        int
	leads       bool // that run began the line
	after       int  // visible characters after it
	spacedAfter bool // those are more than a language name
}

// inside reports whether the next character would be code or a quotation.
func (q *quoting) inside() bool { return q.fenceMark != 0 || q.quoteLeft > 0 }

func (q *quoting) readVisible(r rune) {
	line := &q.line
	line.visible++
	line.after++
	line.spacedAfter = line.spacedAfter || q.previous == ' '
	if r == '`' || r == '~' {
		q.readFenceMark(r)
	}
	if q.fenceMark == 0 {
		q.readQuoted(r)
	}
	q.previous = r
}

func (q *quoting) readFenceMark(r rune) {
	line := &q.line
	if r != q.previous {
		line.run = 0
	}
	if line.run++; line.run == 3 {
		line.fences++
	}
	if line.run >= 3 {
		line.mark, line.size, line.leads = r, line.run, line.run == line.visible
		line.after, line.spacedAfter = 0, false
	}
}

func (q *quoting) readQuoted(r rune) {
	if q.quoteLeft > 0 {
		if q.quoteLeft--; r == q.closer {
			q.quoteLeft = 0
		}
		return
	}
	switch r {
	case '"':
		// After a letter or a digit it is an inch sign, or closes a quotation that ran out of reach.
		if p := q.previous | ' '; 'a' <= p && p <= 'z' || '0' <= p && p <= '9' || p == '.' {
			return
		}
		q.closer = '"'
	case '“':
		q.closer = '”'
	case '「':
		q.closer = '」'
	case '『':
		q.closer = '』'
	case '«':
		q.closer = '»'
	default:
		return
	}
	q.quoteLeft = quoteReach
}

func (q *quoting) readSpace() { q.previous = ' ' }

// endLine is laxer than Markdown: models also open a fence after prose, and close one after code.
func (q *quoting) endLine() {
	line := q.line
	q.line, q.previous = fenceLine{}, ' '
	switch {
	case line.fences != 1:
	case q.fenceMark != 0:
		if line.mark == q.fenceMark && line.size >= q.fenceSize && line.after == 0 {
			q.fenceMark = 0
		}
	case line.leads || line.mark == '`' && !line.spacedAfter:
		q.fenceMark, q.fenceSize, q.quoteLeft = line.mark, line.size, 0
	}
}
