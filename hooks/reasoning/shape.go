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
	sample := string(d.history.latest(min(l.run.chars, shapeSample)))
	all, letters, digits := 0, 0, 0
	for _, r := range sample {
		switch k := kindOf(r); {
		case k.isWord():
			letters++
		case k == kindDigit:
			digits++
		case k == kindSpace:
			continue
		}
		all++
	}
	if strings.Contains(sample, "</") && len(closingTag().ReplaceAllString(sample, "")) < len(sample)/3 {
		return shapeSong, true
	}
	worded, inRows := letters*2 >= all, l.run.inRows*2 > l.run.chars
	sentences := strings.FieldsFunc(sample, func(r rune) bool { return kindOf(r) == kindStop })
	short := digits == 0 && letters*3 >= all && len(sentences) > 2 && all < len(sentences)*shortSentence/latinWidth*2/3 && !d.fence.open()
	switch {
	case (short || l.rule == rule.Singing) && d.areFillers(sentences):
		return shapeSong, true
	case short && (l.rule == rule.Singing || d.singing.songs[0].chars > 0):
		return shapeMoves, false
	case l.results || !l.verbatim && l.rule == rule.Counter && (inRows || !worded) || l.rule == rule.NearRepeat && letters*3 < all:
		return shapeTable, false
	case l.rule == rule.Flood && l.verbatim && digits == 0 && !strings.Contains(sample, ",") && d.latestLine(l) <= l.unit && !d.fence.open():
		return shapeProse, true // not a long number, the items of a list or the cells of a grid
	case inRows || d.fence.open() || l.rule == rule.Singing:
		return shapeRows, false
	case l.rule == rule.Flood:
		return shapeProse, false
	}
	return shapeProse, l.verbatim && worded && l.run.figures*charsPerFigure < l.run.chars
}

func (d *Detector) areFillers(sentences []string) bool {
	fillers := 0
	for _, s := range sentences {
		if s = strings.Trim(s, " *"); intention().MatchString(s) && !movement().MatchString(s) || d.rules.phrases.has(s+".") {
			fillers++
		}
	}
	return fillers*2 > len(sentences)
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
