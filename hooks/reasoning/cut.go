package reasoning

import (
	"math"
	"slices"

	"dsh-repeat-guard/hooks/rule"
)

// toleratedLoop is what is remembered of one rule's loop while its allowance lasts.
type toleratedLoop struct {
	rule       *rule.Rule
	from       int  // where its run began
	quietUntil int  // offset
	isOldLoop  bool // Loops has found it, and only follows it to its end
}

func (d *Detector) toleratedOf(l *loop) *toleratedLoop {
	i := slices.IndexFunc(d.tolerated, func(w toleratedLoop) bool { return w.rule == l.rule })
	if i < 0 {
		i, d.tolerated = len(d.tolerated), append(d.tolerated, toleratedLoop{rule: l.rule})
	}
	w := &d.tolerated[i]
	if w.from != l.run.from {
		w.from, w.quietUntil, w.isOldLoop = l.run.from, 0, false
	}
	return w
}

// report takes a loop from a rule, and cuts it, unless some of its allowance is left.
func (d *Detector) report(l loop) {
	w := d.toleratedOf(&l)
	switch {
	case d.finding != nil || d.at < w.quietUntil:
	case w.isOldLoop:
		d.noteOldLoop(&l)
	case d.rules.isOff(l.rule):
		d.resetLooserRules(l.rule)
	default:
		if left := d.cutIfTooLong(&l, w); l.rule != rule.Phrase { // each hit is judged
			w.quietUntil = d.at + min(left, recheckAfter)
		}
	}
}

// cutIfTooLong returns how much of its allowance a loop has left, and acts on one that has none.
func (d *Detector) cutIfTooLong(l *loop, w *toleratedLoop) (left int) {
	s := d.shapeOf(l)
	first := d.allowance(s, 0)
	size := d.measure(l)
	if size < first {
		return first - size
	}
	if quoted := d.quotedAllowance(l); size < quoted {
		return quoted - size
	}
	if d.oldLoops != nil {
		return d.judgeOldLoop(l, s, size, w)
	}
	fingerprint := d.fingerprint(l, s)
	earlierCuts := count(d.block.EarlierCuts, fingerprint)
	if s != shapeFiller {
		// Other rules will find the same text, and give it other fingerprints.
		earlierCuts = max(earlierCuts, d.earlierCuts)
		d.earlierCuts = earlierCuts
	}
	switch left = max(d.allowance(s, earlierCuts), d.askedAllowance(l)) - size; {
	case left > 0:
	case s.isRepeat() || d.block.Where != rule.Answer:
		d.finding = d.findingFor(l, s, fingerprint)
	case d.at < d.cutAfter:
		d.pending, d.cutAfter = *d.findingFor(l, s, fingerprint), d.at-1
	}
	return left
}

// measure returns how far a loop has run.
func (d *Detector) measure(l *loop) (size int) {
	if size = l.run.chars; d.block.Where == rule.Reasoning {
		return size
	} else if d.block.Where == rule.Arguments {
		size = d.at - l.run.from
	}
	// Rows that still bring new words are a table, however much of each is the same.
	// And one chant that follows another is measured from its own start.
	if (l.rule == rule.NearRepeat || l.rule == rule.Rewording || l.rule == rule.Singing && d.cycle.length > shapeSample) && size < tableAllowance {
		size = min(size, d.at-d.newsEnd.word)
	}
	return size
}

// findingFor drops only what is proven to be a repeat, or a listed phrase. Any other finding keeps all that was read.
func (d *Detector) findingFor(l *loop, s shape, fingerprint uint32) *rule.Finding {
	f := &rule.Finding{Rule: l.rule, Certain: s.isRepeat(), Times: l.times, Where: d.block.Where, From: l.from, At: d.at, Keep: l.end, Fingerprint: fingerprint}
	if f.Certain || s == shapeFiller {
		f.Keep = l.from
	}
	switch {
	case l.rule == rule.Phrase:
		f.Sample = d.phrases.phrase
	case l.blank:
		f.Sample = " "
	default:
		f.Sample = d.history.safeQuote(l.sampleBack, l.sampleSize)
	}
	return f
}

// cutPending makes a cut that has waited for a place where the text can be continued: between sentences or lines,
// or failing that between words.
func (d *Detector) cutPending() {
	if d.finding != nil {
		return
	}
	d.finding = &d.pending
	d.pending.At, d.pending.Keep = d.at, d.at
	switch wordStart := d.blanksFrom + d.blanks; {
	case d.sentence.start == d.at-1 && d.line.first == 0:
		d.pending.Keep = d.line.start
	case d.sentence.start == d.at-1:
		d.pending.Keep = d.sentence.start
	case d.at-wordStart < longestRealWord:
		d.pending.Keep = wordStart
	}
}

// The fingerprints of doubtful findings name only their sort: a model seldom writes a trace the same way twice.
const fillerFingerprint, doubtfulFingerprint = 1, 2

// fingerprint names a repeat, or a call, by its least gram, which is the same wherever a round is cut.
func (d *Detector) fingerprint(l *loop, s shape) uint32 {
	switch {
	case s == shapeFiller:
		return fillerFingerprint
	case !s.isRepeat() && d.block.Where != rule.Arguments:
		return doubtfulFingerprint
	}
	var reader gramReader
	least := uint32(math.MaxUint32)
	for i, r := range d.history.latest(min(l.run.chars, horizon/2)) {
		if gram, ok := reader.read(r); ok && i > 2*gramStride {
			least = min(least, gram)
		}
	}
	return least | 1<<31
}

func count(values []uint32, value uint32) (times int) {
	for _, v := range values {
		if v == value {
			times++
		}
	}
	return times
}
