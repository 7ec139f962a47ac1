package reasoning

import "dsh-repeat-guard/hooks/rule"

const (
	// A number that runs one way is a loop after this many steps, past the hundred that people often ask for,
	// and this many characters of its template.
	counterSteps  = 120
	counterLength = 1800
	// A longer template needs fewer steps, if it is written in sentences.
	longCounterSteps  = 30
	longCounterLength = 4600
	// tableSteps is for a table, and for formulas whose results go up and down: those are more often work.
	tableSteps = 300
	// With no running number they may all be results, so the template must go on far longer.
	unorderedLength = 10000

	counterNewsCost = 4
	// renumberReach is how long a template may go on with no number changing.
	renumberReach = 1000
)

// counterRule follows one template that comes again and again with other numbers.
type counterRule struct {
	run
	renumberedAt int // position in the history

	numbers int // read so far
	number  int64
	place   uint64 // the masked text before that number
	steps   int    // taken one way by the running number
	running int    // its place
	// In the run: the numbers that changed, and those of them that changed direction.
	changes, turns int
	places         *[128]numberPlace // nil until there is a number
}

// numberPlace remembers the numbers that stood at one place of a template.
type numberPlace struct {
	place  uint32
	steps  int32
	last   int64
	used   int // the count of numbers when it last was
	rising bool
}

func (c *counterRule) readDigit(r rune, first bool, before *wording) {
	if first {
		_, masked := before.hashes()
		c.number, c.place = 0, scatter(masked^masked>>32)
	}
	c.number = c.number*10 + digitValue(r)
}

func (c *counterRule) endNumber() {
	if c.places == nil {
		c.places = new([128]numberPlace)
	}
	index, place := int(c.place>>57), uint32(c.place>>16)
	// A place has two slots, and takes the staler if neither is its own, so that two of one template seldom collide.
	if own, other := &c.places[index], &c.places[index^1]; other.place == place || own.place != place && other.used < own.used {
		index ^= 1
	}
	c.numbers++
	p := &c.places[index]
	switch rising := c.number > p.last; {
	case p.place != place:
		p.place, p.steps = place, 0
	case c.number == p.last:
	case rising == p.rising:
		p.steps++
		c.changes++
	default:
		p.rising, p.steps = rising, 0
		c.changes++
		c.turns++
	}
	p.last, p.used = c.number, c.numbers
	if int(p.steps) > c.steps || index == c.running {
		c.steps, c.running = int(p.steps), index
	}
}

func (c *counterRule) weigh(s *stretch, fenced bool) {
	if s.renumbered() {
		c.renumberedAt = s.end
	}
	switch {
	case s.masked.times == 0 || c.renumberedAt == 0 || s.end-c.renumberedAt >= renumberReach:
		if c.fall(float32(s.size) * counterNewsCost); c.chars == 0 {
			c.steps, c.changes, c.turns = 0, 0, 0
		}
	case fenced:
		c.rise(float32(s.size)/2, s)
	default:
		c.rise(float32(s.size), s)
	}
}

func (c *counterRule) reached(s *stretch, scale float32, t *texture, fenced bool) bool {
	if c.score < counterLength*scale {
		return false
	}
	steps := float32(c.steps) / scale
	switch {
	case c.reaches(unorderedLength*scale) && s.masked.times >= longCounterSteps || steps >= tableSteps:
		return true
	case fenced || t.endsAsCode() || !t.isProse() && c.turns*4 > c.steps:
		return false
	}
	return steps >= counterSteps || steps >= longCounterSteps && c.score >= longCounterLength*scale && (t.isProse() || kindOf(t.lineEnd) == kindStop)
}

func (c *counterRule) loop(s *stretch, at int) loop {
	// The sample is the template's latest round, or several if it is very short.
	size := s.masked.gap * max(1, sampleSize/4/s.masked.gap)
	return loop{
		rule: rule.Counter, run: c.run, keep: c.keep, end: at, times: max(s.masked.times+1, c.steps+2),
		unit: max(s.masked.gap, c.chars/max(c.steps, s.masked.times)), sampleSize: size, sampleBack: size,
		results: c.steps == 0 || c.changes > c.steps*3/2,
	}
}
