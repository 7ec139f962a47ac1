package reasoning

import "dsh-repeat-guard/hooks/rule"

// run is a passage that a rule follows. Its score rises on repetition and falls on news,
// and it began where the score last left zero.
type run struct {
	score float32
	// Of the text that raised the score: all its characters, those in rows of data, and its names and numbers.
	chars, inRows, figures, names int
	keep                          int // offset in the block
	start                         int // position in the history
}

func (r *run) rise(by float32, s *stretch) {
	if r.chars == 0 {
		r.keep, r.start = s.keep, s.end-s.size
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

// loop is what a rule proposes to cut.
type loop struct {
	rule      *rule.Rule
	run       run
	keep, end int // offsets in the block
	unit      int // characters in a round
	times     int
	// The sample is this many characters of the history, from this far back.
	sampleSize, sampleBack int

	sentence int // characters in an average one, once its shape is known

	verbatim bool // it repeats character for character
	blank    bool // it is white space
	results  bool // its numbers say more than which round it is
}

// describeStretch fills in what is known of the text from a position in the history up to here.
func (d *Detector) describeStretch(s *stretch, position int) {
	s.end, s.size, s.weight, s.keep = d.history.size, d.history.size-position, d.texture.weight(), d.sentence.start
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
	if d.stretchFrom.offset-s.keep > sentenceReach {
		s.keep = d.stretchFrom.offset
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
	if s.exact.times == 0 {
		d.newsEnd.stretch = at
	}

	d.cycle.weigh(&s, d.closedEnd)
	d.near.weigh(&s, d.cycle.period)
	d.counter.weigh(&s, d.fence.open())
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
		l := d.cycle.loop(&d.history, at)
		if leadIn := &d.near.tight.passage; leadIn.score > 0 { // loops often wobble before they settle
			l.keep = min(l.keep, leadIn.keep)
		}
		d.propose(l)
	}
	if s.renumbered() && d.counter.reached(s, d.scale, &d.texture, d.fence.open()) {
		d.propose(d.counter.loop(s, at))
	}
	if passage, keep := d.near.reached(d.scale); passage != nil && s.exact.times > 0 {
		// The sighting is of the latest words, so a long sentence is quoted by its end.
		size := min(d.history.size-d.sentence.position, sampleSize)
		d.propose(loop{rule: rule.NearRepeat, run: *passage, keep: keep, end: at, unit: s.exact.gap, times: s.exact.times + 1, sampleSize: size, sampleBack: size})
	}
}

// endSentence is called on the character after the sentence.
func (d *Detector) endSentence() {
	at := d.at - 1
	d.sentence.over = true
	d.endStretch(at)
	var s stretch
	d.describeStretch(&s, d.sentenceEnd)
	if d.sentence.closed && d.sentence.worded && !d.fence.open() { // whatever it holds, it is said in earnest
		s.weight, d.closedEnd = proseWeight, s.end
	}
	size := d.history.size - d.sentence.position
	l := loop{end: at, unit: s.size, sampleSize: size, sampleBack: size}

	song, times := d.singing.read(&d.sentence, &s, d.fence.open(), d.scale)
	isNew := times == 1
	if isNew {
		d.newsEnd.sentence = at
	} else if d.repeatsFrom < d.newsEnd.sentence {
		d.repeatsFrom = d.sentence.start
	}
	if song != nil {
		// Only repeats are dropped: a new sentence between fillers may be real thought.
		l.rule, l.run, l.keep, l.times = rule.Singing, *song, max(song.keep, d.repeatsFrom), times
		d.propose(l)
	}
	if d.numbered.read(&d.sentence, &s, isNew, at, d.scale) {
		l.rule, l.run, l.keep, l.times = rule.Counter, d.numbered.run, max(d.numbered.keep, d.numbered.newsEnd), d.numbered.times
		d.propose(l)
	}
	if d.rewording.read(&d.sentence, &s, &d.vocabulary, at, d.scale) {
		l.rule, l.run, l.keep, l.times = rule.Rewording, d.rewording.run, max(d.rewording.keep, d.rewording.newsEnd), 0
		d.propose(l)
	}
	if d.maxChars > 0 && at >= d.maxChars {
		d.cutForLength(at)
	}
	d.sentence, d.sentenceEnd, d.wording.inSentence = sentence{}, d.history.size, 0
}

// standBack keeps the looser rules from cutting a loop whose own rule is switched off.
func (d *Detector) standBack(off *rule.Rule) {
	d.rewording = rewordingRule{}
	if off == rule.Singing || off == rule.Cycle || off == rule.Flood {
		d.near, d.babble.run = nearRepeatRule{}, run{}
	}
}
