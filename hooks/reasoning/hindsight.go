package reasoning

import "dsh-repeat-guard/hooks/rule"

// Span is a part of a block, in code points.
type Span struct{ From, To int }

// Loops returns every certain loop in a finished block, in order. What lies before, between and after them is
// not loop, and neither is a lone filler, a table, or a trace that would get through if the model rebuilt it.
func (r *Rules) Loops(b Block, text string) []Span {
	var spans []Span
	b.SustainedOnly = true
	d := r.Detector(b)
	d.room.spans, d.maxChars = &spans, 0
	d.Feed(text)
	end, cycle := d.at, d.cycle
	d.Feed("\n\n.") // the last line is over too
	if last := len(spans) - 1; last >= 0 && (spans[last].To > end || cycle.reached(d.scale) && spans[last].To > cycle.keep) {
		spans[last].To = end
	}
	return spans
}

// note adds a loop, as far as it has come, to the spans.
func (d *Detector) note(l *loop) {
	span := Span{max(l.keep, d.opening), l.end}
	switch { // a run outlasts a short thought between two loops
	case l.verbatim:
		span.From = max(span.From, d.newsEnd.stretch)
	case l.rule == rule.NearRepeat && d.repeatsFrom < d.newsEnd.sentence:
		return
	case l.rule == rule.NearRepeat:
		span.From = max(span.From, d.repeatsFrom)
	}
	// The sentence that leaves a loop may begin as the loop's own do.
	if inSentence := !d.sentence.over && d.sentence.width > 0 && l.rule != rule.Phrase; inSentence && l.end-d.sentence.start < sentenceReach {
		span.To = d.sentence.start
	}
	if span.To <= span.From {
		return
	}
	spans := *d.room.spans
	for len(spans) > 0 && spans[len(spans)-1].To >= span.From {
		last := spans[len(spans)-1]
		span, spans = Span{min(last.From, span.From), max(last.To, span.To)}, spans[:len(spans)-1]
	}
	spans = append(spans, span)
	*d.room.spans = spans
}
