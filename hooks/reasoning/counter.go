package reasoning

import "dsh-repeat-guard/hooks/rule"

const (
	// A running number is a loop after this many equal steps, and this many characters of its template.
	counterSteps  = 150
	counterLength = 1000
	// Numbers that do not run may be real results, so their template must go on far longer.
	unorderedLength = 10000
	unorderedTimes  = 30

	// dataPatience multiplies the steps for data, and both lengths in a fence.
	dataPatience = 2

	counterNewsCost = 4
	// renumberReach is how long a template may go on with no number changing.
	renumberReach = 1000
)

// counterRule follows one template that comes again and again with other numbers.
type counterRule struct {
	tally
	renumberedAt int // position in the history

	number  int64
	place   uint64 // the masked text before that number
	places  [64]numberPlace
	steps   int // equal steps taken by the running number
	running int // its place
}

// numberPlace remembers the numbers that stood at one place of a template.
type numberPlace struct {
	place      uint32
	steps      int32
	last, step int32
}

func (c *counterRule) readDigit(r rune, first bool, masked uint64) {
	if first {
		c.number, c.place = 0, scatter(masked^masked>>32)
	}
	c.number = c.number*10 + digitValue(r)
}

func (c *counterRule) endNumber() {
	index, place, number := int(c.place>>58), uint32(c.place>>16), int32(c.number)
	p := &c.places[index]
	if step := number - p.last; p.place == place && step == p.step && step != 0 {
		p.steps++
	} else {
		p.place, p.step, p.steps = place, step, 0
	}
	p.last = number
	if int(p.steps) > c.steps || index == c.running {
		c.steps, c.running = int(p.steps), index
	}
}

func (c *counterRule) weigh(s *stretch, weight, floor float32) {
	if s.renumbered() {
		c.renumberedAt = s.end
	}
	if s.masked.times > 0 && c.renumberedAt > 0 && s.end-c.renumberedAt < renumberReach {
		c.rise(s.size*weight, floor, s.keep)
	} else if c.fall(s.size * counterNewsCost); c.score == 0 {
		c.steps = 0
	}
}

func (c *counterRule) reached(s *stretch, l limits, data bool) bool {
	steps := counterSteps * l.scale
	if data {
		steps *= dataPatience
	}
	return s.renumbered() && (float32(c.steps) >= steps && l.met(&c.tally, counterLength) ||
		s.masked.times >= unorderedTimes && l.met(&c.tally, unorderedLength))
}

func (c *counterRule) verdict(s *stretch, past *history) *rule.Finding {
	// The template's latest round, or several if it is very short.
	size := s.masked.gap * max(1, sampleSize/4/s.masked.gap)
	return &rule.Finding{Rule: rule.Counter, Keep: c.keep, Sample: past.quote(size, size), Times: max(s.masked.times+1, c.steps+2)}
}
