package reasoning

import "dsh-repeat-guard/hooks/rule"

const (
	// cycleLength is how much text must repeat verbatim: a short stutter often passes by itself.
	cycleLength = 200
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
	tally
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

func (c *cycleRule) weigh(s *stretch) {
	if c.period == 0 {
		if s.exact.times == 0 {
			return
		}
		c.period, c.length = s.exact.gap, int(s.size)
	}
	c.rise(s.size*s.weight, s.floor, s.keep)
}

func (c *cycleRule) reached(l limits) bool {
	return l.met(&c.tally, cycleLength) &&
		float32(c.length-c.period) >= l.scale*(thirdPassShare*float32(c.period)+thirdPassLength)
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

func (c *cycleRule) verdict(by *rule.Rule, past *history) *rule.Finding {
	// The rule joins a cycle a few words in, once they are recognised.
	length := c.length
	for length+c.period < min(past.size, horizon) && past.back(length+1) == past.back(length+1+c.period) {
		length++
	}
	return &rule.Finding{
		Rule:   by,
		Keep:   c.keep,
		Sample: past.quote(c.length-(c.length/c.period-1)*c.period, c.period), // from the start of a pass
		Times:  length/c.period + 1,
	}
}
