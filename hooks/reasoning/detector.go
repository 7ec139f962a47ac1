package reasoning

import (
	"math"

	"dsh-repeat-guard/hooks/rule"
)

const (
	// sentenceReach is how far a cut moves to fall between sentences.
	sentenceReach = 400
	// longWord is where a word is judged letter by letter: a flood, or a script with no spaces.
	longWord = 12
	// never is an offset that no block reaches.
	never = math.MaxInt / 2
)

// Detector judges one block of text as it streams. It is not safe for concurrent use.
// It splits the text into words, stretches and sentences in one pass, which is where the time goes.
type Detector struct {
	rules   *Rules
	block   Block
	scale   float32 // multiplies every rule's limit
	finding *rule.Finding
	// pending is a cut that keeps everything, to be made at the first sentence that starts after an offset.
	pending  rule.Finding
	cutAfter int

	tolerated   []toleratedLoop
	earlierCuts int     // of any loop in this block
	oldLoops    *[]Span // set by Loops

	at         int // code points read
	opening    int // offset just after the first visible one
	previous   kind
	blanks     int // length of the current run of white space
	blanksFrom int // and its offset
	unbroken   int // characters since a place where a stretch may end

	stretchFrom struct{ offset, position int }
	sentenceEnd int // position in the history
	closedEnd   int // that of the latest sentence with words and a stop
	// newsEnd is where the latest new text ended, in each sense of new.
	newsEnd struct{ sentence, word int }
	// repeatsFrom is where the first sentence after the latest new one began.
	repeatsFrom int
	line        line
	lastLine    struct{ position, size int } // the latest whole one with text, in the history

	arguments argumentReader
	history   history
	sightings sightings
	fence     fence
	quotation quotation
	texture   texture
	wording   wording
	sentence  sentence

	phrases   phraseRule
	singing   singingRule
	cycle     cycleRule
	near      nearRepeatRule
	babble    babbleRule
	rewording rewordingRule
	gibberish gibberishRule
	counter   counterRule
	angles    anglesRule

	vocabulary vocabulary
}

// line is the line being read.
type line struct {
	start    int  // offset in the block
	first    rune // its first visible character; 0 until there is one
	position int  // of that, in the history
	wide     int  // ideographs and full-width signs
}

// Feed reads the next piece of the block, which must hold whole code points. It returns nil until
// the block should be cut, and from then on that same finding. How the text is split never matters.
func (d *Detector) Feed(text string) *rule.Finding {
	// Nearly all calls end before they could be cut, and need never be read.
	if a := &d.arguments; d.block.Where == rule.Arguments && d.at == 0 {
		if a.unread = append(a.unread, text...); len(a.unread) < callAllowance {
			return nil
		}
		text, a.unread = string(a.unread), nil
	}
	d.readAll(text)
	return d.finding
}

func (d *Detector) readAll(text string) {
	for _, r := range text {
		if d.finding != nil {
			break
		}
		d.at++
		if d.block.Where == rule.Arguments {
			if r = d.readArgument(r); r < 0 {
				continue
			}
		}
		k, before := kindOf(r), d.previous
		d.previous = k
		switch {
		case k != before || !k.isWord() || d.phrases.matching():
			d.read(r, k, before)
		case k == kindLetter && d.unbroken < longWord:
			// Most characters only lengthen a word. This is extend for them, with no call.
			d.texture.readInWord(r, k)
			d.vocabulary.add(r)
			d.sentence.width += latinWidth
			d.wording.read(r, latinBits)
			d.cycle.read(r, &d.history)
			d.history.add(r)
			d.unbroken++
		default:
			d.texture.readInWord(r, k)
			d.extend(r, k)
		}
		if d.at >= d.cutAfter+sentenceReach {
			d.cutPending()
		}
	}
}

func (d *Detector) read(r rune, k, before kind) {
	if k != before && (before == kindLetter || before == kindDigit) {
		d.endWord(before, r)
	}
	if d.sentence.endsBefore(r, k) {
		d.endSentence()
	}
	if d.phrases.matching() || d.phrases.armed {
		d.readPhrase(r, k)
	}
	if k == kindSpace {
		d.readSpace(r, before)
		return
	}

	if d.sentence.width == 0 {
		d.startSentence(r)
	}
	d.fence.read(r)
	switch {
	case k.isSign():
		d.readSign(r, k, before)
	case k == kindDigit:
		d.counter.readDigit(r, before != kindDigit, &d.wording)
		fallthrough
	default:
		if k != before {
			d.gibberish.endGap(&d.vocabulary)
			d.gibberish.list.readInitial(r)
			d.vocabulary.startWord(r, before, d.sentence.worded, d.at)
		}
		d.sentence.readWord(k)
	}
	if k == before && k.isWord() {
		d.texture.readInWord(r, k)
	} else {
		d.texture.readVisible(r, k, before)
	}
	d.extend(r, k)
}

func (d *Detector) startSentence(first rune) {
	d.sentence.start, d.sentence.position = d.at-1, d.history.size
	if d.at > d.cutAfter {
		d.cutPending()
	}
	if d.opening == 0 {
		d.opening = d.at
	}
	if d.line.first == 0 {
		d.line.first, d.line.position = max(first, 1), d.history.size
	}
}

func (d *Detector) readSign(r rune, k, before kind) {
	if !d.fence.open() {
		d.quotation.read(r, before, d.at)
	}
	if r > '\u3000' {
		d.line.wide++
	}
	d.gibberish.readBreak(r, k)
	d.sentence.readSign(r, k)
}

// extend adds a visible character to the word and the stretch.
func (d *Detector) extend(r rune, k kind) {
	switch {
	case k == kindLetter:
		d.vocabulary.add(r)
		d.sentence.width += latinWidth
		d.wording.read(r, latinBits)
	case k.isSign():
		d.wording.read(r, latinBits)
	case k == kindDigit:
		d.vocabulary.add(r)
		d.sentence.width += latinWidth
		d.wording.readNumeral(r, latinBits)
	case isChineseNumeral(r):
		if d.wording.number != 0 { // one alone is mostly part of a word
			d.vocabulary.addFigure()
		}
		if d.history.size > 0 && d.history.back(1) == '第' {
			d.counter.counts++
		}
		d.sentence.width += denseWidth
		d.wording.readNumeral(r, denseBits)
		d.readIdeograph(r)
	default:
		d.sentence.width += denseWidth
		d.wording.read(r, denseBits)
		d.readIdeograph(r)
	}
	d.cycle.read(r, &d.history)
	d.history.add(r)
	d.unbroken++
	// Chinese shows no word ends, so one ideograph in four stands for one: always the same ones.
	switch {
	case k.isSign() || k == kindIdeograph && r%4 == 0:
		d.unbroken = 0
	case d.unbroken <= longWord:
		return
	case k == kindLetter:
		d.readGlued(r)
	}
	if d.wording.full() {
		d.endStretch(d.at)
	}
}

func (d *Detector) readSpace(r rune, before kind) {
	if d.fence.line.previous = ' '; isLineEnd(r) {
		d.endLine()
	}
	d.texture.readSpace(r)
	d.gibberish.readBreak(r, kindSpace)
	if before == kindSpace {
		if d.history.size > 0 {
			d.history.widenSpace(r)
		}
		if d.blanks++; float32(d.blanks) >= blankFlood*d.scale {
			from := d.blanksFrom
			d.report(loop{rule: rule.Flood, run: run{chars: d.blanks, from: from}, from: from + 1, end: d.at, unit: 1, times: d.blanks, blank: true})
		}
		return
	}
	if d.wording.full() {
		d.endStretch(d.at - 1)
	}
	d.blanks, d.blanksFrom, d.unbroken = 1, d.at-1, 0
	d.cycle.read(' ', &d.history)
	d.history.addSpace(r)
}

func (d *Detector) endLine() {
	d.fence.endLine()
	if d.phrases.root != nil {
		d.endPhraseLine()
	}
	if d.line.first != 0 {
		d.judgeAngles()
		d.lastLine.position, d.lastLine.size = d.line.position, d.history.size-d.line.position+1
	}
	d.line = line{start: d.at}
}
