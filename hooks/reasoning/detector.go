package reasoning

import (
	"unicode/utf8"

	"dsh-repeat-guard/hooks/rule"
)

// Detector judges one block of text as it streams. It is not safe for concurrent use.
type Detector struct {
	phrases  *phraseRule
	loops    *loopRules
	maxChars int
	where    rule.Where

	fence    fence
	previous kind
	at       int // code points read
	opening  int // offset just after the first visible one
	verdict  *rule.Finding
}

// Feed reads the next piece of the block, which must hold whole code points. It returns nil until
// the block should be cut, and from then on that same verdict. How the text is split never matters.
func (d *Detector) Feed(text string) *rule.Finding {
	if d.verdict != nil {
		return d.verdict
	}
	for _, r := range text {
		d.at++
		k, before := kindOf(r), d.previous
		d.previous = k
		var v *rule.Finding
		// Most characters only lengthen a word, which changes little: this path is where the time goes.
		if k != before || !k.isWord() || d.phrases != nil && d.phrases.matching() {
			v = d.read(r, k, before)
		} else {
			if d.phrases != nil {
				d.phrases.line.width += k.width()
			}
			if d.loops != nil {
				v = d.loops.readInWord(r, k, d.at)
			}
		}
		if v == nil && d.at == d.maxChars {
			v = &rule.Finding{Rule: rule.Length, Keep: d.at}
		}
		if v != nil {
			return d.cut(v)
		}
	}
	return nil
}

func (d *Detector) read(r rune, k, before kind) *rule.Finding {
	if d.opening == 0 && k != kindSpace {
		d.opening = d.at
	}
	d.fence.read(r, k)
	if d.phrases != nil {
		if v := d.phrases.read(r, k, before, d.at); v != nil {
			return v
		}
	}
	switch {
	case d.loops == nil:
		return nil
	case k == before && k.isWord():
		return d.loops.readInWord(r, k, d.at)
	}
	return d.loops.read(r, k, before, d.at)
}

func (d *Detector) cut(v *rule.Finding) *rule.Finding {
	v.At, v.Where = d.at, d.where
	v.Certain = v.Rule.Confidence == rule.High || v.Rule == rule.Phrase && v.Times >= sustainedHits
	if v.Keep < d.opening {
		// It looped from its first word. Providers reject an empty block, so keep one round.
		v.Keep = min(d.opening-1+max(utf8.RuneCountInString(v.Sample), 1), v.At)
	}
	d.verdict = v
	return v
}
