package reasoning

import "dsh-repeat-guard/hooks/rule"

const (
	// answerFloor is how many characters a visible answer may always repeat.
	answerFloor = 8000
	// longestAnswerRow leaves room for a hundred cells.
	longestAnswerRow = 1000
	// sentenceReach is how far a cut goes back to fall between sentences.
	sentenceReach = 400
	// longWord is where a word is judged letter by letter: a flood, or a script with no spaces.
	longWord = 12
)

// limits adapts the rules' thresholds to one stream.
type limits struct {
	scale float32 // multiplies every threshold
	floor float32 // repeated characters below which nothing cuts
}

func (l limits) met(t *tally, threshold float32) bool {
	return t.score >= threshold*l.scale && t.floor >= l.floor
}

// loopRules splits text into stretches and sentences, and gives them to the rules that need no list.
type loopRules struct {
	config *Config
	limits limits
	answer bool
	fence  *fence

	history   history
	sightings sightings
	texture   texture
	context   gram
	sentence  sentence

	blanks      int  // length of the current run of white space
	word        int  // length of the current word
	unweighed   bool // there is visible text since the last stretch
	stretchFrom struct{ offset, position int }
	sentenceEnd int // position in the history
	// newsEnd is where the latest new text ended, in each rule's sense of new.
	newsEnd struct{ exact, masked, sentence int }

	singing singingRule
	cycle   cycleRule
	near    nearRepeatRule
	counter counterRule
	babble  babbleRule
}

// read takes the character that ends at offset at.
func (l *loopRules) read(r rune, k, before kind, at int) *rule.Finding {
	if before == kindDigit && k != kindDigit {
		l.counter.endNumber()
	}
	if l.sentence.endsBefore(r, k) {
		if v := l.endSentence(at - 1); v != nil {
			return v
		}
	}
	if k == kindSpace {
		return l.readSpace(r, before, at)
	}

	if l.sentence.width == 0 {
		l.sentence.start, l.sentence.position = at-1, l.history.size
	}
	if k == kindDigit {
		_, masked := l.context.hashes()
		l.counter.readDigit(r, before != kindDigit, masked)
	}
	l.texture.readVisible(r, k, before)
	l.sentence.read(r, k)
	return l.extendStretch(r, k, at)
}

// readInWord is read for a letter after a letter, or an ideograph after an ideograph.
func (l *loopRules) readInWord(r rune, k kind, at int) *rule.Finding {
	l.texture.readInWord(r, k)
	l.sentence.add(r, k)
	return l.extendStretch(r, k, at)
}

func (l *loopRules) extendStretch(r rune, k kind, at int) *rule.Finding {
	if k == kindDigit || k == kindIdeograph && isChineseNumeral(r) {
		l.context.readNumeral(r, k)
	} else {
		l.context.read(r, k)
	}
	l.cycle.read(r, &l.history)
	l.history.add(r)
	l.unweighed = true
	l.word++
	// Chinese shows no word ends, so one ideograph in four stands for one: always the same ones.
	if k.isSign() || k == kindIdeograph && r%4 == 0 {
		l.word = 0
	} else if l.word <= longWord {
		return nil
	}
	if !l.context.full() {
		return nil
	}
	return l.endStretch(at)
}

func (l *loopRules) readSpace(r rune, before kind, at int) (v *rule.Finding) {
	l.texture.readSpace(r)
	if before == kindSpace {
		l.blanks++
		if !l.config.Off.Has(rule.Flood) && float32(l.blanks) >= max(blankFlood*l.limits.scale, l.limits.floor) {
			return &rule.Finding{Rule: rule.Flood, Keep: at - l.blanks, Sample: " ", Times: l.blanks}
		}
		return nil
	}
	if l.unweighed && l.context.full() {
		v = l.endStretch(at - 1)
	}
	l.blanks, l.word = 1, 0
	l.cycle.read(' ', &l.history)
	l.history.add(' ')
	return v
}

func (l *loopRules) endSentence(at int) (v *rule.Finding) {
	if l.unweighed {
		v = l.endStretch(at)
	}
	size := l.history.size - l.sentence.position
	song, times := l.singing.read(&l.sentence, float32(l.history.size-l.sentenceEnd), l.fence.open(), l.limits)
	l.sentence, l.sentenceEnd, l.context.inSentence = sentence{}, l.history.size, 0
	if times == 1 {
		l.newsEnd.sentence = at
	}
	if song == nil {
		return v
	}
	if l.config.Off.Has(rule.Singing) {
		l.near = nearRepeatRule{}
		return v
	}
	return l.cut(&rule.Finding{Rule: rule.Singing, Keep: song.keep, Sample: l.history.quote(size, size), Times: times}, l.newsEnd.sentence)
}

func (l *loopRules) endStretch(at int) *rule.Finding {
	s := stretch{end: l.history.size, size: float32(l.history.size - l.stretchFrom.position), keep: l.sentence.start}
	if l.stretchFrom.offset-s.keep > sentenceReach {
		s.keep = l.stretchFrom.offset
	}
	l.stretchFrom.offset, l.stretchFrom.position, l.unweighed = at, s.end, false

	exact, masked := l.context.hashes()
	l.context.opening = 0
	s.exact = l.sightings.note(exact, s.end)
	if s.masked = s.exact; masked != exact {
		s.masked = l.sightings.note(masked, s.end)
	}
	if s.exact.times == 0 {
		l.newsEnd.exact = at
	}
	if s.masked.times == 0 {
		l.newsEnd.masked = at
	}

	l.weigh(&s)
	// A flood with a period is the cycle rule's, which knows where it began.
	if l.babble.weigh(&s, &l.history) && !l.config.Off.Has(rule.Flood) && l.cycle.length < babbleSample && l.limits.met(&l.babble.tally, babbleLength) {
		sample := l.history.quote(babbleAlphabet, babbleAlphabet)
		return &rule.Finding{Rule: rule.Flood, Keep: l.babble.keep, Sample: sample, Certain: true}
	}
	if s.masked.times == 0 {
		return nil
	}
	return l.judge(&s)
}

func (l *loopRules) weigh(s *stretch) {
	s.weight, s.floor = l.texture.weight(), s.size
	counterWeight, counterFloor := float32(1), s.size
	if l.fence.open() {
		s.weight, counterWeight = dataWeight, 1.0/dataPatience
	}
	if !l.texture.isProse() {
		counterFloor *= dataWeight
		if l.texture.column <= longestAnswerRow {
			s.floor *= dataWeight
		}
	}
	l.cycle.weigh(s)
	l.near.weigh(s, l.cycle.period)
	l.counter.weigh(s, counterWeight, counterFloor)
}

// judge asks the rules in turn. Every loop is a near repeat of a sort, so that rule comes last,
// and stands back for a loop whose own rule is switched off.
func (l *loopRules) judge(s *stretch) *rule.Finding {
	if l.cycle.reached(l.limits) {
		by, on := rule.Cycle, !l.config.Off.Has(rule.Cycle)
		if l.cycle.isFlood(&l.history) {
			by, on = rule.Flood, !l.config.Off.Has(rule.Flood)
		}
		if on {
			v := l.cycle.verdict(by, &l.history)
			if leadIn := &l.near.tight.passage; leadIn.score > 0 { // loops often wobble before they settle
				v.Keep = min(v.Keep, leadIn.keep)
			}
			return l.cut(v, l.newsEnd.exact)
		}
		l.near = nearRepeatRule{}
	}
	if !l.config.Off.Has(rule.Counter) && l.counter.reached(s, l.limits, l.fence.open() || !l.texture.isProse()) {
		return l.cut(l.counter.verdict(s, &l.history), l.newsEnd.masked)
	}
	if keep, ok := l.near.reached(l.limits); ok && !l.config.Off.Has(rule.NearRepeat) && s.exact.times > 0 {
		// The sighting is of the latest words, so a long sentence is quoted by its end.
		size := min(l.history.size-l.sentence.position, sampleSize)
		v := &rule.Finding{Rule: rule.NearRepeat, Keep: keep, Sample: l.history.quote(size, size), Times: s.exact.times + 1}
		return l.cut(v, l.newsEnd.exact)
	}
	return nil
}

// cut makes sure that an answer loses only what it has already said.
func (l *loopRules) cut(v *rule.Finding, newsEnd int) *rule.Finding {
	if l.answer {
		v.Keep = max(v.Keep, newsEnd)
	}
	return v
}
