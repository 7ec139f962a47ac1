package reasoning

import (
	"math"

	"dsh-repeat-guard/hooks/rule"
)

// Span is a part of a block, in code points.
type Span struct{ From, To int }

// Loops returns every loop in a finished block, in order. What lies before, between and after them is not loop,
// and neither is a lone filler, a table, or a doubtful text that a model would get through by insisting.
func (r *Rules) Loops(b Block, text string) []Span {
	var spans []Span
	b.SustainedOnly = true
	d := r.Detector(b)
	d.oldLoops, d.cutAfter = &spans, never
	if !r.isOff(rule.Singing) { // it finds the same songs, in half the time
		d.phrases = phraseRule{}
	}
	d.readAll(text)
	end, cycle := d.at, d.cycle
	d.readAll("\n\n.") // the last line is over too
	if last := len(spans) - 1; last >= 0 && (spans[last].To > end || cycle.reached(d.scale) && spans[last].To > cycle.from) {
		spans[last].To = end
	}
	return spans
}

// judgeOldLoop is cutIfTooLong for a finished block, where a loop is noted and the reading goes on.
func (d *Detector) judgeOldLoop(l *loop, s shape, size int, w *toleratedLoop) (left int) {
	allowed := d.askedAllowance(l)
	switch s {
	case shapeTable, shapeNumbers:
		return recheckAfter
	case shapeSong, shapePassage:
	default:
		allowed = max(allowed, d.allowance(s, math.MaxInt))
	}
	if size >= allowed {
		w.isOldLoop = true
		d.noteOldLoop(l)
	}
	return allowed - size
}

// noteOldLoop adds a loop, as far as it has come, to the spans.
func (d *Detector) noteOldLoop(l *loop) {
	span := Span{l.from, l.end}
	if l.rule == rule.NearRepeat { // its run outlasts a short thought between two loops
		if d.repeatsFrom < d.newsEnd.sentence {
			return
		}
		span.From = max(l.run.from, d.repeatsFrom)
	}
	// The sentence that leaves a loop may begin as the loop's own do.
	if inSentence := !d.sentence.over && d.sentence.width > 0 && l.rule != rule.Phrase; inSentence && l.end-d.sentence.start < sentenceReach {
		span.To = d.sentence.start
	}
	if span.From = max(span.From, d.opening); span.To <= span.From {
		return
	}
	spans := *d.oldLoops
	for len(spans) > 0 && spans[len(spans)-1].To >= span.From {
		last := spans[len(spans)-1]
		span, spans = Span{min(last.From, span.From), max(last.To, span.To)}, spans[:len(spans)-1]
	}
	spans = append(spans, span)
	*d.oldLoops = spans
}
