package reasoning

import "dsh-repeat-guard/hooks/rule"

// run is a passage that a rule follows. Its score rises on repetition and falls on news,
// and it began where the score last left zero.
type run struct {
	score float32
	// Of the text that raised the score: all its characters, those in rows of data, and its names and numbers.
	chars, inRows, figures, names int
	from                          int // offset in the block
	start                         int // position in the history
}

func (r *run) rise(by float32, s *stretch) {
	if r.chars == 0 {
		r.from, r.start = s.from, s.end-s.size
	}
	r.score += by
	r.chars += s.size
	r.figures += s.figures
	r.names += s.names
	if s.inRows {
		r.inRows += s.size
	}
}

func (r *run) fall(by float32) {
	if r.score -= by; r.score <= 0 {
		*r = run{}
	}
}

// reaches also holds the score down, so that a long loop that was let pass is soon forgotten once it ends.
func (r *run) reaches(limit float32) bool {
	if r.score < limit {
		return false
	}
	r.score = min(r.score, 2*limit)
	return true
}

// loop is what a rule reports.
type loop struct {
	rule      *rule.Rule
	run       run
	from, end int // offsets in the block: where its repeats begin, and how far they have come
	unit      int // characters in a round
	times     int
	// The sample is this many characters of the history, from this far back.
	sampleSize, sampleBack int

	blank      bool // it is white space
	onlyCounts bool // its numbers say no more than which round it is
}

// describeStretch fills in what is known of the text from a position in the history up to here.
func (d *Detector) describeStretch(s *stretch, position int) {
	s.end, s.size, s.weight, s.from = d.history.size, d.history.size-position, d.texture.weight(), d.sentence.start
	s.inRows = !d.texture.isProse() && d.texture.column <= longestAnswerRow
	if d.fence.open() {
		s.weight = dataWeight
	}
}

func (d *Detector) endStretch(at int) {
	if d.history.size == d.stretchFrom.position || d.history.size == d.stretchFrom.position+1 && d.history.back(1) == ' ' {
		return
	}
	var s stretch
	d.describeStretch(&s, d.stretchFrom.position)
	if d.stretchFrom.offset-s.from > sentenceReach {
		s.from = d.stretchFrom.offset
	}
	d.stretchFrom.offset, d.stretchFrom.position = at, s.end
	s.figures, s.names = d.vocabulary.figures, d.vocabulary.names
	d.vocabulary.figures, d.vocabulary.names = 0, 0
	if d.quotation.open(at) && d.block.Where == rule.Reasoning {
		s.figures++
	}

	exact, masked := d.wording.hashes()
	d.wording.opening = 0
	s.exact = d.sightings.note(exact, s.end)
	if s.masked = s.exact; masked != exact {
		s.masked = d.sightings.note(masked, s.end)
	}

	d.weighCycle(&s, at)
	d.angles.weigh(&s)
	d.near.weigh(&s)
	d.counter.weigh(&s)
	d.judgeGibberish(&s, at)
	if s.end-d.babble.sampleStart >= babbleSample {
		d.judgeBabble(&s, at)
	}
	if d.vocabulary.clock >= max(d.vocabulary.tidyAt, firstWords) {
		d.vocabulary.tidy()
	}
	if s.masked.times > 0 {
		d.judgeRepeat(&s, at)
	}
}

// judgeRepeat asks the rules in turn, the most exact first.
func (d *Detector) judgeRepeat(s *stretch, at int) {
	if d.cycle.reached(d.scale) {
		// A call is measured as written, from the start of its longest run.
		if d.reportCycle(at); d.block.Where != rule.Arguments {
			return
		}
	}
	if s.renumbered() {
		d.judgeCounter(s, at)
	}
	if passage := d.near.reached(d.scale); passage != nil && s.exact.times > 0 {
		// The sighting is of the latest words, so a long sentence is quoted by its end.
		size := min(d.history.size-d.sentence.position, sampleSize)
		d.report(loop{rule: rule.NearRepeat, run: *passage, from: passage.from, end: at, unit: s.exact.gap, times: s.exact.times + 1, sampleSize: size, sampleBack: size})
	}
}

// endSentence is called on the character after the sentence.
func (d *Detector) endSentence() {
	at := d.at - 1
	d.sentence.over = true
	d.endStretch(at)
	var s stretch
	d.describeStretch(&s, d.sentenceEnd)
	if d.sentence.closed && d.sentence.worded {
		if d.closedEnd = s.end; !d.fence.open() { // whatever it holds, it is said in earnest
			s.weight = proseWeight
		}
	}
	size := d.history.size - d.sentence.position
	l := loop{end: at, unit: s.size, sampleSize: size, sampleBack: size}

	song, times := d.singing.read(&d.sentence, &s, d.fence.open(), d.scale)
	if times == 1 {
		d.newsEnd.sentence = at
	} else if d.repeatsFrom < d.newsEnd.sentence {
		d.repeatsFrom = d.sentence.start
	}
	if song != nil {
		// Only repeats are dropped: a new sentence between fillers may be real thought.
		l.rule, l.run, l.from, l.times = rule.Singing, *song, max(song.from, d.repeatsFrom), times
		d.report(l)
	}
	if d.rewording.read(&d.sentence, &s, &d.vocabulary, at, d.scale) {
		l.rule, l.run, l.from, l.times = rule.Rewording, d.rewording.run, max(d.rewording.from, d.rewording.newsEnd), 0
		d.report(l)
	}
	d.sentence, d.sentenceEnd, d.wording.inSentence = sentence{}, d.history.size, 0
}

// resetLooserRules keeps the looser rules from cutting a loop whose own rule is switched off.
func (d *Detector) resetLooserRules(off *rule.Rule) {
	d.rewording, d.angles = rewordingRule{}, anglesRule{}
	if off == rule.Singing || off == rule.Cycle || off == rule.Flood {
		d.near, d.babble.run = nearRepeatRule{}, run{}
	}
}
