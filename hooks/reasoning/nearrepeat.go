package reasoning

// What a new character costs, where a repeated one scores 1, and the scores that cut.
const (
	tightNewsCost, tightLimit       = 8, 500
	looseNewsCost, looseLimit       = 3, 1500
	templateNewsCost, templateLimit = 1, 1500

	// renumberCost applies to known text with new numbers: that may be work, and is the counter rule's to judge.
	renumberCost = 8
	// tightGap is the distance at which a repeat counts half for the tight echo.
	tightGap = 2000
	// stockTimes is how often text must have come to be part of a template.
	stockTimes = 5
)

// nearRepeatRule follows text that comes back changed or shuffled. The more is new in it,
// the longer it must go on.
type nearRepeatRule struct {
	tight, loose echo
	template     tally // prose in which stock wording outweighs the rest
}

// echo follows a passage made of text that has been seen before. Copying is healthy: models quote,
// and draft twice. So only what the passage repeats of itself counts.
type echo struct {
	passage tally
	start   int // of the passage, in the history
	own     float32
}

func (e *echo) weighNews(cost float32) {
	e.passage.fall(cost)
	e.own = min(max(e.own-cost, 0), e.passage.score)
}

func (e *echo) weighRepeat(s *stretch, gap int, gain float32) {
	if e.passage.score == 0 {
		e.start = s.end - int(s.size)
	}
	amount := s.size * s.weight
	e.passage.rise(amount, s.floor, s.keep)
	if s.end-gap > e.start {
		e.own += amount * gain
	} else {
		e.own = max(e.own-amount, 0)
	}
}

func (e *echo) reached(l limits, threshold float32) bool {
	return e.own >= threshold*l.scale && e.passage.floor >= l.floor
}

// weigh takes a stretch, and the distance from which the text is being copied verbatim, if it is.
func (n *nearRepeatRule) weigh(s *stretch, copyGap int) {
	var leastCost float32
	if s.renumbered() {
		leastCost = renumberCost
	}
	if s.exact.times > 0 {
		gap := s.exact.gap
		if s.weight < proseWeight { // a second draft of code repeats its own boilerplate, but comes from the first
			gap = max(gap, copyGap)
		}
		n.tight.weighRepeat(s, gap, tightGap/float32(tightGap+s.exact.gap))
		n.loose.weighRepeat(s, gap, 1)
	} else if n.loose.passage.score > 0 {
		n.tight.weighNews(s.size * s.weight * max(tightNewsCost, leastCost))
		n.loose.weighNews(s.size * s.weight * max(looseNewsCost, leastCost))
	}
	if s.exact.times >= stockTimes && s.weight == proseWeight {
		n.template.rise(s.size, s.floor, s.keep)
	} else if n.template.score > 0 {
		n.template.fall(s.size * max(templateNewsCost, leastCost))
	}
}

// reached reports whether there is a loop, and where to cut it.
func (n *nearRepeatRule) reached(l limits) (keep int, ok bool) {
	switch {
	case n.tight.reached(l, tightLimit) || n.loose.reached(l, looseLimit):
		return n.tight.passage.keep, true // the loose passage may hold real thought
	case l.met(&n.template, templateLimit):
		return n.template.keep, true
	}
	return 0, false
}
