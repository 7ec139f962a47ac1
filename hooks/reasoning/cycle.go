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
	period    int // 0 if there is no such text
	length    int // characters that have matched
	missed    int // and those before them that would have, once it is located
	isLocated bool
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

// weighCycle takes a stretch that ends at this offset.
func (d *Detector) weighCycle(s *stretch, at int) {
	c := &d.cycle
	if c.period == 0 {
		if s.exact.times == 0 {
			return
		}
		c.period, c.length = s.exact.gap, s.size
	}
	if c.rise(s.weighted(), s); c.length > sentenceReach { // before its start is forgotten
		c.locate(&d.history, at)
	}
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

// locate finds where the second round begins, since the rule joins a cycle only a few words in. It then moves on
// to where a reply could be continued: the first start of a sentence or a line, or failing that of a word.
// The history ends at the offset end.
func (c *cycleRule) locate(past *history, end int) {
	if c.isLocated {
		return
	}
	n := min(c.length, horizon)
	for n+c.period < min(past.size, horizon) && past.back(n+1) == past.back(n+1+c.period) {
		n++
	}
	c.isLocated, c.missed, c.from = true, n-c.length, end
	for i := 1; i <= n; i++ {
		length, _ := past.space(i)
		c.from -= length
	}
	if n >= min(past.size, horizon) {
		return
	}
	at, inWord, stopped := c.from, past.back(n+1) != ' ', kindOf(past.back(n+1)) == kindStop
	for i := n; i > max(n-c.period, 0); i-- {
		before, r := past.back(i+1), past.back(i)
		if _, indent := past.space(i + 1); indent != noIndent {
			c.from = at - indent
			return
		}
		if stopped && (before == ' ' || before >= '。' && r != ' ' && kindOf(r) != kindStop && !isCloser(r)) {
			c.from = at
			return
		}
		if inWord && (before == ' ' || before == '，') {
			c.from, inWord = at, false
		}
		length, _ := past.space(i)
		at, stopped = at+length, kindOf(r) == kindStop || stopped && (r == ' ' || isCloser(r))
	}
}

func (d *Detector) reportCycle(at int) {
	c := &d.cycle
	c.locate(&d.history, at)
	l := loop{rule: rule.Cycle, run: c.run, from: c.from, end: at, unit: c.period, times: (c.length+c.missed)/c.period + 1}
	if c.isFlood(&d.history) {
		l.rule = rule.Flood
	}
	l.sampleSize, l.sampleBack = c.period, c.period+c.length%c.period // from the start of a pass
	d.report(l)
}
