package reasoning

import (
	"math"
	"strings"

	"dsh-repeat-guard/hooks/rule"
)

// shape is what a loop is made of, whichever rule found it.
type shape uint8

const (
	shapeFiller shape = iota + 1 // a listed phrase, once or a few times
	shapeSong                    // fillers or closing tags, over and over
	shapeMoves                   // other short sentences: a song, or the way through a maze
	shapeProse                   // longer ones, or anything on one endless line
	shapeRows                    // the same rows of data or code
	shapeTable                   // a template that new figures or words keep filling
	shapeSalad                   // gibberish, or a list of words
)

const (
	// shapeSample is how much of a loop's end tells its shape.
	shapeSample = 256
	// A text with a name or a number this often may be a trace of something.
	charsPerFigure = 40
	// shortMove is the width of the longest sentence, or round, that may be one move of a trace.
	shortMove = 26 * latinWidth
)

var (
	closingTag = pattern(`</[^<> ]*>`)
	// intention matches a short sentence that only says that something is about to be done.
	intention = pattern(`(?i)\b(let me|let[’']s|i[’']ll|i will|i[’']m|okay|ok|now|wait|alright|here goes|\w{3,}ing)\b|[我好嗯]|现在|马上|立即|执行|调用|输出|开始`)
	movement  = pattern(`(?i)\w,? (up|down|left|right|north|south|east|west|forward|back)\b|[向往朝]|[左右上下]移`)
)

// describe returns a loop's shape, and whether it is certain: no healthy text looks like it.
func (d *Detector) describe(l *loop) (_ shape, certain bool) {
	switch {
	case l.blank:
		return shapeProse, true
	case l.rule == rule.Gibberish:
		return shapeSalad, false
	case l.rule == rule.Phrase && l.times < sustainedHits:
		return shapeFiller, false
	case l.rule == rule.Phrase:
		return shapeSong, true
	}
	s := readSample(d.history.latest(min(l.run.chars, shapeSample)))
	l.sentence = s.size/max(len(s.sentences), 1) + 1
	fenced, inRows := d.fence.open(), l.run.inRows*2 > l.run.chars
	switch {
	case s.isClosingTags() || (s.isShortSentences() && !fenced || l.rule == rule.Singing) && d.areFillers(s.sentences):
		return shapeSong, true
	case s.isShortSentences() && !fenced && (l.rule == rule.Singing || d.singing.songs[0].chars > 0):
		return shapeMoves, false
	case l.results || l.rule == rule.Counter && (inRows || !s.isWorded()) || l.rule == rule.NearRepeat && s.letters*3 < s.visible:
		return shapeTable, false
	case l.rule == rule.Flood && l.verbatim && s.digits == 0 && !strings.Contains(s.text, ",") && d.latestLine(l) <= l.unit && !fenced:
		return shapeProse, true // not a long number, the items of a list or the cells of a grid
	case inRows || fenced || l.rule == rule.Singing:
		return shapeRows, false
	case l.rule != rule.Cycle || !s.isWorded() || l.run.figures*charsPerFigure >= l.run.chars:
		return shapeProse, false
	}
	return shapeProse, l.unit*s.width/s.size > shortMove || isIntention(s.text)
}

// sample is the end of a loop.
type sample struct {
	text                           string
	sentences                      []string
	size, visible, letters, digits int
	width                          int // of its letters
}

func readSample(text []rune) sample {
	s := sample{text: string(text), size: max(len(text), 1)}
	s.sentences = strings.FieldsFunc(s.text, func(r rune) bool { return kindOf(r) == kindStop })
	for _, r := range text {
		k := kindOf(r)
		if k != kindSpace {
			s.visible++
		}
		if k == kindDigit {
			s.digits++
		} else if k.isWord() {
			s.letters++
			s.width += k.width()
		}
	}
	return s
}

func (s *sample) isWorded() bool { return s.letters*2 >= s.visible }

func (s *sample) isShortSentences() bool {
	return s.digits == 0 && s.letters*3 >= s.visible && len(s.sentences) > 2 && s.width < len(s.sentences)*shortMove
}

func (s *sample) isClosingTags() bool {
	return strings.Contains(s.text, "</") && len(closingTag().ReplaceAllString(s.text, "")) < len(s.text)/3
}

func isIntention(text string) bool {
	return intention().MatchString(text) && !movement().MatchString(text)
}

// areFillers reports whether at least half of the different sentences are. The first may be a fragment.
func (d *Detector) areFillers(sentences []string) bool {
	seen, fillers := map[string]bool{}, 0
	for _, s := range sentences[min(1, len(sentences)/2):] {
		if s = strings.Trim(s, " *"); s != "" && !seen[s] {
			if seen[s] = true; isIntention(s) || d.rules.phrases.has(s+".") {
				fillers++
			}
		}
	}
	return fillers > 0 && fillers*2 >= len(seen)
}

// latestLine returns the size of the latest whole line, if that was part of the loop.
func (d *Detector) latestLine(l *loop) int {
	if d.lastLine.position < l.run.start {
		return 0
	}
	return d.lastLine.size
}

// fingerprint names a certain loop, or a call, by its least gram, which is the same wherever a round is cut.
// Of other text it names only the sort: a model that rebuilds a trace seldom writes it the same way twice.
func (d *Detector) fingerprint(l *loop, s shape, certain bool) uint32 {
	switch {
	case certain || d.block.Where == rule.Arguments:
		var reader gramReader
		least := uint32(math.MaxUint32)
		for i, r := range d.history.latest(min(l.run.chars, horizon/2)) {
			if gram, ok := reader.read(r); ok && i > 2*gramStride {
				least = min(least, gram)
			}
		}
		return least | 1<<31
	case s == shapeFiller || s == shapeSalad:
		return uint32(s)
	}
	return uint32(shapeMoves)
}
