package reasoning

import (
	"unicode/utf8"

	"dsh-repeat-guard/hooks/rule"
)

const (
	// sentenceReach is how far a cut moves to fall between sentences.
	sentenceReach = 400
	// longWord is where a word is judged letter by letter: a flood, or a script with no spaces.
	longWord = 12
)

// Detector judges one block of text as it streams. It is not safe for concurrent use.
// It splits the text into words, stretches and sentences in one pass, which is where the time goes.
type Detector struct {
	rules    *Rules
	block    Block
	scale    float32
	maxChars int
	finding  *rule.Finding
	room     room

	at         int // code points read
	opening    int // offset just after the first visible one
	previous   kind
	blanks     int // length of the current run of white space
	blanksFrom int // and its offset
	unbroken   int // characters since a place where a stretch may end

	stretchFrom struct{ offset, position int }
	sentenceEnd int // position in the history
	// newsEnd is where the latest new text ended, in each sense of new.
	newsEnd struct{ stretch, sentence, word int }
	// repeatsFrom is where the first sentence after the latest new one began.
	repeatsFrom int
	line        struct{ start, latestSize int } // in the history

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
	numbered  numberedRule
	rewording rewordingRule
	gibberish gibberishRule
	counter   counterRule

	vocabulary vocabulary
}

// Feed reads the next piece of the block, which must hold whole code points. It returns nil until
// the block should be cut, and from then on that same finding. How the text is split never matters.
func (d *Detector) Feed(text string) *rule.Finding {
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
		// Most characters only lengthen a word, which changes little.
		if k == before && k.isWord() && !d.phrases.matching() {
			d.phrases.line.width += k.width()
			d.texture.readInWord(r, k)
			d.extend(r, k)
		} else {
			d.read(r, k, before)
		}
		if d.maxChars > 0 && d.at >= d.maxChars+2*sentenceReach {
			d.cutForLength(d.at)
		}
	}
	return d.finding
}

// Spared returns the first finding that was let pass because the model rebuilt it or the user asked for it.
func (d *Detector) Spared() *rule.Finding { return d.room.spared }

func (d *Detector) read(r rune, k, before kind) {
	if k != before && (before == kindLetter || before == kindDigit) {
		d.endWord(before, k)
	}
	if d.sentence.endsBefore(r, k) {
		d.endSentence()
	}
	d.fence.read(r, k)
	if k.isSign() && !d.fence.open() {
		d.quotation.read(r, before, d.at)
	}
	if d.phrases.root != nil {
		d.readPhrase(r, k)
	}
	if k == kindSpace {
		d.readSpace(r, before)
		return
	}

	if d.sentence.width == 0 {
		d.sentence.start, d.sentence.position = d.at-1, d.history.size
		if d.opening == 0 {
			d.opening = d.at
		}
	}
	if k != before {
		d.vocabulary.startWord(r, before, d.sentence.worded, d.at)
	}
	switch {
	case k == kindDigit:
		d.counter.readDigit(r, before != kindDigit, &d.wording)
	case k.isSign():
		d.gibberish.readSign(r, k)
		d.numbered.readSign(r, &d.sentence, d.counter.number)
	}
	if k == before && k.isWord() {
		d.texture.readInWord(r, k)
	} else {
		d.texture.readVisible(r, k, before)
	}
	d.sentence.read(r, k)
	d.extend(r, k)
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
		d.sentence.addNumeral(k)
		d.wording.readNumeral(r, latinBits)
	case isChineseNumeral(r):
		if d.wording.number != 0 { // one alone is mostly part of a word
			d.vocabulary.addFigure()
		}
		d.sentence.addNumeral(k)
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
	if k.isSign() || k == kindIdeograph && r%4 == 0 {
		d.unbroken = 0
	} else if d.unbroken <= longWord {
		return
	} else if k == kindLetter {
		d.readGlued(r)
	}
	if d.wording.full() {
		d.endStretch(d.at)
	}
}

func (d *Detector) readSpace(r rune, before kind) {
	if isLineEnd(r) && !d.texture.lineStart {
		d.line.start, d.line.latestSize = d.history.size, d.history.size-d.line.start
		d.gibberish.fall(lineCost)
	}
	d.texture.readSpace(r)
	if before == kindSpace {
		if d.blanks++; float32(d.blanks) >= blankFlood*d.scale {
			from := d.blanksFrom
			d.propose(loop{rule: rule.Flood, run: run{chars: d.blanks, keep: from}, keep: from, end: d.at, unit: 1, times: d.blanks, blank: true})
		}
		return
	}
	if d.wording.full() {
		d.endStretch(d.at - 1)
	}
	d.blanks, d.blanksFrom, d.unbroken = 1, d.at-1, 0
	d.cycle.read(' ', &d.history)
	d.history.add(' ')
}

// cutForLength ends a thought that has run past MaxChars, and keeps all of it.
func (d *Detector) cutForLength(keep int) {
	d.cut(&rule.Finding{Rule: rule.Length, Where: d.block.Where, At: d.at, Keep: keep})
}

func (d *Detector) cut(f *rule.Finding) {
	if d.finding != nil {
		return
	}
	if f.Keep < d.opening {
		// It looped from its first word. Providers reject an empty block, so keep one round.
		f.Keep = min(d.opening-1+max(utf8.RuneCountInString(f.Sample), 1), f.At)
	}
	d.finding = f
}
