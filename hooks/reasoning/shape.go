package reasoning

import (
	"strings"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// shape is what a loop is made of, whichever rule found it. It decides the loop's allowance.
type shape uint8

const (
	shapeFiller shape = iota // a listed phrase, once or a few times

	shapeSong    // fillers, white space or one symbol, over and over
	shapePassage // the same words or code, character for character
	shapeGrid    // the same figures or signs, character for character

	shapeSimilar   // sentences that come back shuffled, changed or renumbered
	shapeGibberish // or a list of words
	shapeRows      // similar rows of data, code or labels
	shapeNumbers   // one endless line of them
	shapeTable     // rows that new figures keep filling
)

// isRepeat reports whether the loop is proven to hold nothing new, not even in its order.
func (s shape) isRepeat() bool { return shapeSong <= s && s <= shapeGrid }

// shapeSample is how much of a loop's end tells its shape.
const shapeSample = 256

var (
	// intention matches a short sentence that only says that something is about to be done.
	intention = text.Regexp(`(?i)\b(let me|let[’']s|i[’']ll|i will|i[’']m|okay|ok|now|wait|alright|here goes|go|write|output|\w{3,}ing)\b|[我好嗯做写]|现在|马上|立即|执行|调用|输出|开始`)
	movement  = text.Regexp(`(?i)\w,? (up|down|left|right|north|south|east|west|forward|back)\b|[向往朝]|[左右上下]移`)
)

// shapeOf also moves the start of an exact loop to where its second round begins.
func (d *Detector) shapeOf(l *loop) shape {
	switch {
	case l.rule == rule.Gibberish:
		return shapeGibberish
	case l.rule == rule.Phrase && l.times < sustainedHits:
		return shapeFiller
	case l.rule == rule.Phrase || l.blank:
		return shapeSong
	}
	sample := string(d.history.latest(min(l.run.chars, shapeSample)))
	if l.rule == rule.Singing {
		sentences := strings.FieldsFunc(sample, func(r rune) bool { return kindOf(r) == kindStop })
		if areFillers(sentences[min(1, len(sentences)/2):]) { // the first may be a fragment
			return shapeSong
		}
	}
	letters, digits, visible := countKinds(sample)
	isWorded := letters*3 >= visible
	inRows := l.run.inRows*2 > l.run.chars
	if d.isExact(l) {
		switch l.from = d.cycle.from; {
		case isWorded:
			return shapePassage
		case letters+digits == 0 && d.texture.column > longestRow:
			return shapeSong
		}
		return shapeGrid
	}
	switch {
	case l.onlyCounts && isWorded && !d.fence.open():
		return shapeSimilar
	case l.rule == rule.Counter && letters == 0 && d.lastLine.position <= l.run.start && !d.fence.open():
		return shapeNumbers
	case l.rule == rule.Counter && !l.onlyCounts || inRows && !isWorded:
		return shapeTable
	case inRows || d.fence.open() || d.closedEnd <= l.run.start && d.lastLine.position > l.run.start:
		return shapeRows
	}
	return shapeSimilar
}

// isExact reports whether most of a loop is a cycle, which another rule may have noticed first.
func (d *Detector) isExact(l *loop) bool {
	if d.cycle.period == 0 {
		return false
	}
	d.cycle.locate(&d.history, l.end)
	repeated := d.cycle.length + d.cycle.missed
	return repeated >= d.cycle.period && 2*repeated >= l.run.chars
}

func countKinds(sample string) (letters, digits, visible int) {
	for _, r := range sample {
		k := kindOf(r)
		if k != kindSpace {
			visible++
		}
		if k == kindDigit {
			digits++
		} else if k.isWord() {
			letters++
		}
	}
	return letters, digits, visible
}

// areFillers reports whether at least half of the different sentences are.
func areFillers(sentences []string) bool {
	seen, fillers := map[string]bool{}, 0
	for _, s := range sentences {
		if s = strings.Trim(s, " *.。"); s != "" && !seen[s] {
			if seen[s] = true; intention().MatchString(s) && !movement().MatchString(s) {
				fillers++
			}
		}
	}
	return fillers > 0 && fillers*2 >= len(seen)
}
