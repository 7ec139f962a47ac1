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
	// Work writes out a list or the wording of its task again and again, with a thought in between, and a chain
	// with one more link. Those are passages with a name, a number or a quoted word every so many characters.
	charsPerItem, charsPerLink = 25, 12
	shortestThought            = 100
	// These multiply the cost of such a thought, and of a link, which is far shorter.
	thoughtTimes, linkTimes = 8, 32
)

// nearRepeatRule follows text that comes back changed or shuffled. The more is new in it,
// the longer it must go on.
type nearRepeatRule struct {
	tight, loose echo
	news         int // characters since the latest repeat
	template     run // prose in which stock wording outweighs the rest
}

// echo follows a passage made of text that has been seen before. Copying is healthy: models quote,
// and draft twice. So only what the passage repeats of itself counts.
type echo struct {
	passage run
	own     float32
}

// newsCost returns what new text costs a passage, given how many characters of it have come in a row.
func newsCost(p *run, cost float32, news int) float32 {
	switch {
	case p.names*charsPerLink > p.chars:
		return cost * linkTimes
	case news > shortestThought && p.figures*charsPerItem > p.chars:
		return cost * thoughtTimes
	}
	return cost
}

func (e *echo) weighNews(cost float32, news int) {
	cost = newsCost(&e.passage, cost, news)
	e.passage.fall(cost)
	e.own = min(max(e.own-cost, 0), e.passage.score)
}

func (e *echo) weighRepeat(s *stretch, gain float32) {
	amount := s.weighted()
	e.passage.rise(amount, s)
	if s.end-s.exact.gap > e.passage.start {
		e.own += amount * gain
	} else {
		e.own = max(e.own-amount, 0)
	}
}

func (e *echo) reached(limit float32) bool {
	return e.own >= limit && e.passage.reaches(limit)
}

func (n *nearRepeatRule) weigh(s *stretch) {
	if n.news += s.size; s.exact.times > 0 {
		n.news = 0
	}
	var leastCost float32
	if s.renumbered() {
		leastCost = renumberCost
	}
	if s.exact.times > 0 {
		n.tight.weighRepeat(s, tightGap/float32(tightGap+s.exact.gap))
		n.loose.weighRepeat(s, 1)
	} else if n.loose.passage.score > 0 {
		n.tight.weighNews(s.weighted()*max(tightNewsCost, leastCost), n.news)
		n.loose.weighNews(s.weighted()*max(looseNewsCost, leastCost), n.news)
	}
	if s.exact.times >= stockTimes && s.weight == proseWeight {
		n.template.rise(s.weighted(), s)
	} else if n.template.score > 0 {
		n.template.fall(newsCost(&n.template, float32(s.size)*max(templateNewsCost, leastCost), n.news))
	}
}

// reached returns the run that has become a loop, if one has.
func (n *nearRepeatRule) reached(scale float32) *run {
	tight, loose, template := n.tight.reached(tightLimit*scale), n.loose.reached(looseLimit*scale), n.template.reaches(templateLimit*scale)
	switch {
	case loose:
		return &n.loose.passage
	case tight:
		return &n.tight.passage
	case template:
		return &n.template
	}
	return nil
}
