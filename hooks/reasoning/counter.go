package reasoning

import "dsh-repeat-guard/hooks/rule"

const (
	// Sentences in which nothing moves but a count are a loop after this many rounds, unless they are terse rows ("Test 7: passed").
	countedRounds, terseRound = 30, 25
	// Longer rounds are one sooner: once what they hold beyond a short sentence adds up to this.
	countedLength, shortRound = 350, 45
	// A label such as "Step 7:" ends within this width. It says nothing, so the round that it opens may be shorter.
	longestLabel, shortLabelledRound = 14 * latinWidth, 15
	// shortestCount is how many numbers in a row make a count. Any arithmetic has a 1, a 2 and a 3.
	shortestCount = 4

	// Any other number that runs one way is a loop after this many steps, past the hundred that people often ask for,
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

	number  int64
	place   uint64 // the masked text before that number
	steps   int    // taken one way by the running number
	running int    // its place
	// In the run: the numbers that went on a count, the others that changed, and those that changed direction.
	counts, results, turns int
	labels                 int // counts that only number a round, which does not use them

	changed [4]changedNumber  // the latest that were new to their place
	places  *[256]numberPlace // nil until there is a number
}

type changedNumber struct {
	value   int64
	counted int // numbers in a row that end with it
}

// numberPlace remembers the numbers that stood at one place of a template.
type numberPlace struct {
	place            uint32
	steps            int32
	last, beforeLast int64
	rising           bool
}

func (c *counterRule) readDigit(r rune, first bool, before *wording) {
	if first {
		_, masked := before.hashes()
		c.number, c.place = 0, scatter(masked^masked>>32)
	}
	c.number = c.number*10 + digitValue(r)
}

func (c *counterRule) endNumber(isLabel bool) {
	if c.places == nil {
		c.places = new([256]numberPlace)
	}
	index, place := int(c.place>>56), uint32(c.place>>16)
	p := &c.places[index]
	if p.place != place || c.number != p.last && c.number != p.beforeLast {
		c.readChange(p.place == place, isLabel)
	}
	switch rising := c.number > p.last; {
	case p.place != place:
		p.place, p.steps = place, 0
	case c.number == p.last:
	case rising == p.rising:
		p.steps++
	default:
		p.rising, p.steps = rising, 0
		c.turns++
	}
	if c.number != p.last {
		p.beforeLast = p.last
	}
	p.last = c.number
	if int(p.steps) > c.steps || index == c.running {
		c.steps, c.running = int(p.steps), index
	}
}

// readChange tells whether a number goes on a count, or is a result. A round may name its own number again.
func (c *counterRule) readChange(inTemplate, isLabel bool) {
	if c.number == c.changed[0].value {
		c.labels = max(c.labels-1, 0)
		return
	}
	counted := 1
	for _, earlier := range c.changed {
		if c.number == earlier.value+1 {
			counted = max(counted, earlier.counted+1)
		}
	}
	if counted >= shortestCount {
		if c.counts++; isLabel {
			c.labels++
		}
	} else if inTemplate && counted == 1 {
		c.results++
	}
	copy(c.changed[1:], c.changed[:])
	c.changed[0] = changedNumber{c.number, counted}
}

func (c *counterRule) weigh(s *stretch) {
	if s.renumbered() {
		c.renumberedAt = s.end
	}
	if s.masked.times > 0 && c.renumberedAt > 0 && s.end-c.renumberedAt < renumberReach {
		c.rise(float32(s.size), s)
	} else if c.fall(float32(s.size) * counterNewsCost); c.chars == 0 {
		c.steps, c.counts, c.results, c.turns, c.labels = 0, 0, 0, 0, 0
	}
}

func (c *counterRule) hasCountedEnough(isChinese bool, scale float32) bool {
	said, rounds := c.score, float32(c.counts)
	if isChinese { // it says more in a character
		said *= 2
	}
	short := float32(c.labels*shortLabelledRound + (c.counts-c.labels)*shortRound)
	return rounds >= countedRounds*scale && said >= rounds*terseRound || c.counts >= shortestCount && said-short >= countedLength*scale
}

// judgeCounter takes a stretch that has come before with other numbers.
func (d *Detector) judgeCounter(s *stretch, at int) {
	c, t := &d.counter, &d.texture
	inSentences := !t.endsAsCode() && (s.end-d.closedEnd <= s.masked.gap || t.isProse() && !d.fence.open() && s.masked.gap >= terseRound)
	onlyCounts := (inSentences || c.labels*2 > c.counts && !t.endsAsCode()) && c.results*4 < c.counts
	steps, score := float32(c.steps)/d.scale, c.score/d.scale
	switch {
	case onlyCounts && c.hasCountedEnough(d.line.wide > 0, d.scale):
	case score < counterLength:
		return
	case c.reaches(unorderedLength*d.scale) && s.masked.times >= longCounterSteps || steps >= tableSteps:
	case d.fence.open() || t.endsAsCode() || !t.isProse() && c.turns*4 > c.steps:
		return
	case steps < counterSteps && (steps < longCounterSteps || score < longCounterLength || !inSentences):
		return
	}
	// The sample is the template's latest round, or several if it is very short.
	size := s.masked.gap * max(1, sampleSize/4/s.masked.gap)
	d.report(loop{
		rule: rule.Counter, run: c.run, from: c.from, end: at, times: max(s.masked.times+1, c.steps+2),
		unit: max(s.masked.gap, c.chars/max(c.steps, s.masked.times)), sampleSize: size, sampleBack: size, onlyCounts: onlyCounts,
	})
}
