package reasoning

import "dsh-repeat-guard/hooks/rule"

const (
	// cycleWeight is what the repeated text must weigh: a short stutter often passes by itself.
	cycleWeight = 200
	// A text may be written twice. It is a cycle once a third pass is this far in.
	thirdPassShare  = 0.1
	thirdPassLength = 200

	longestFloodUnit = 32
	// blankFlood is how much white space in a row is a flood.
	blankFlood = 2000
)

// cycleRule follows text that equals, character for character, the text one period earlier.
// It reports floods too: they are cycles of one symbol or word.
type cycleRule struct {
	period int // 0 if there is no such text
	length int // characters that have matched
	missed int // and those before them that would have
	run
}

// read takes the next character of the history, before it is added.
func (c *cycleRule) read(r rune, past *history) {
	if c.period == 0 {
		return
	}
	if past.back(c.period) == r {
		c.length++
	} else {
		*c = cycleRule{}
	}
}

// weigh takes a stretch, and where the latest sentence with a stop ended.
func (c *cycleRule) weigh(s *stretch, closedEnd int) {
	if c.period == 0 {
		if s.exact.times == 0 {
			return
		}
		c.period, c.length = s.exact.gap, s.size
	}
	weight := s.weight
	if c.chars > 0 && closedEnd > c.start { // a sentence full of formulas is no row of data
		weight = max(weight, mixedWeight)
	}
	c.rise(float32(s.size)*weight, s)
}

func (c *cycleRule) reached(scale float32) bool {
	return c.score >= cycleWeight*scale &&
		float32(c.length-c.period) >= scale*(thirdPassShare*float32(c.period)+thirdPassLength)
}

// isFlood reports whether what repeats is one symbol, word or tag.
func (c *cycleRule) isFlood(past *history) bool {
	if c.period > longestFloodUnit {
		return false
	}
	spaces, ideographs := 0, 0
	for n := 1; n <= c.period; n++ {
		switch kindOf(past.back(n)) {
		case kindSpace:
			spaces++
		case kindIdeograph:
			ideographs++
		}
	}
	return spaces <= 1 && ideographs <= 2
}

func (c *cycleRule) loop(past *history, at int) loop {
	l := loop{rule: rule.Cycle, run: c.run, keep: c.keep, end: at, unit: c.period, verbatim: true}
	if c.isFlood(past) {
		l.rule = rule.Flood
	}
	l.sampleSize, l.sampleBack = c.period, c.period+c.length%c.period // from the start of a pass
	// The rule joins a cycle a few words in, once they are recognised.
	for c.length+c.period+c.missed < min(past.size, horizon) && past.back(c.length+c.missed+1) == past.back(c.length+c.missed+1+c.period) {
		c.missed++
	}
	l.times = (c.length+c.missed)/c.period + 1
	return l
}
