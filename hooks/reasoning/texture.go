package reasoning

import (
	"strings"
	"unicode/utf8"
)

// Code, tables and grids repeat for good reasons, so the loop rules weigh their characters less.
const (
	proseWeight = 1.0
	mixedWeight = 1.0 / 2 // prose with formulas or code in it
	runWeight   = 1.0 / 3 // data that is not laid out in rows
	dataWeight  = 1.0 / 8 // data in rows, and anything in a fence
)

const (
	// Marks per visible character above which text is mixed, and data.
	mixedShare, dataShare = oneMark * 20 / 100, oneMark * 30 / 100
	oneMark               = 1 << 20
	textureSpanBits       = 6 // marks are averaged over about 64 characters

	// A symbol or a number is one mark. These count for more.
	listMarks   = 2 // a comma after a single word
	nameMarks   = 3 // a joint in an identifier or a path
	layoutMarks = 4 // an indent, or a line that ends as code does

	longestWord = 24
	longestRow  = 300
	// longestAnswerRow leaves room for a hundred cells.
	longestAnswerRow = 1000
)

// texture tells prose from data by its share of marks: things that prose has few of.
type texture struct {
	share int // in units of oneMark

	column    int // visible characters since a line or a bracketed row ended
	word      int // characters since white space
	lastWord  int
	listItem  int // words since a comma
	previous  rune
	lineEnd   rune // the last character of the latest whole line
	lineStart bool
	indented  bool
}

func (t *texture) readSpace(r rune) {
	if t.word > 0 {
		t.lastWord, t.word = t.word, 0
		t.listItem++
	}
	if !isLineEnd(r) {
		t.indented = true
		return
	}
	if t.lineEnd = t.previous; !t.lineStart && t.endsAsCode() {
		t.share += layoutMarks * oneMark >> textureSpanBits
	}
	t.lineStart, t.indented, t.column = true, false, 0
}

// readVisible takes a character, with the kind of the one before it.
func (t *texture) readVisible(r rune, k, before kind) {
	marks := 0
	t.word++
	switch k {
	case kindLetter:
		if t.word > 1 && (t.previous == '.' || t.previous == '/' || t.previous == '_') {
			marks = nameMarks
		}
	case kindIdeograph:
		t.word = 2 // never the cell of a board
	case kindDigit:
		if before != kindDigit {
			marks = 1
		}
	case kindSymbol:
		marks = 1
		if r == ']' {
			t.column = 0
		}
	case kindPunctuation:
		if r == ',' {
			if t.listItem <= 1 && before != kindIdeograph {
				marks = listMarks
			}
			t.listItem = 0
		}
	}
	// Paths, hashes and borders are very long words; the cells of a board are very short ones.
	if t.word > longestWord && r < utf8.RuneSelf || t.word == 1 && t.lastWord == 1 && r != '—' {
		marks = max(marks, 1)
	}
	if t.lineStart {
		t.lineStart = false
		if t.indented {
			marks += layoutMarks
		}
	}
	t.add(r, marks)
}

// readInWord is readVisible for a letter after a letter, or an ideograph after an ideograph.
func (t *texture) readInWord(r rune, k kind) {
	marks := 0
	if k == kindLetter {
		if t.word++; t.word > longestWord && r < utf8.RuneSelf {
			marks = 1
		}
	}
	t.add(r, marks)
}

func (t *texture) add(r rune, marks int) {
	t.column++
	t.previous = r
	t.share += (marks*oneMark - t.share) >> textureSpanBits
}

func (t *texture) endsAsCode() bool { return strings.ContainsRune("{};,|", t.lineEnd) }

func (t *texture) isProse() bool { return t.share <= mixedShare }

// weight is what a repeated character counts for here.
func (t *texture) weight() float32 {
	switch {
	case t.isProse():
		return proseWeight
	case t.share < dataShare:
		return mixedWeight
	case t.column > longestRow:
		return runWeight
	}
	return dataWeight
}
