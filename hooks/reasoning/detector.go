package reasoning

import "unicode/utf8"

// Detector judges one block of text as it streams. It is not safe for concurrent use.
type Detector struct {
	phrases  *phraseRule
	loops    *loopRules
	maxChars int

	fence   fence
	at      int // code points read
	opening int // offset just after the first visible one
	verdict *Verdict
}

// Feed reads the next piece of the block, which must hold whole code points. It returns nil until
// the block should be cut, and from then on that same verdict. How the text is split never matters.
func (d *Detector) Feed(text string) *Verdict {
	if d.verdict != nil {
		return d.verdict
	}
	for _, r := range text {
		if v := d.read(r); v != nil {
			v.At = d.at
			if v.Keep < d.opening {
				// It looped from its first word. Providers reject an empty block, so keep one round.
				v.Keep = min(d.opening-1+max(utf8.RuneCountInString(v.Repeated), 1), v.At)
			}
			d.verdict = v
			return v
		}
	}
	return nil
}

func (d *Detector) read(r rune) *Verdict {
	d.at++
	k := kindOf(r)
	if d.opening == 0 && k != kindSpace {
		d.opening = d.at
	}
	d.fence.read(r, k)
	if d.phrases != nil {
		if v := d.phrases.read(r, k, d.at); v != nil {
			return v
		}
	}
	if d.loops != nil {
		if v := d.loops.read(r, k, d.at); v != nil {
			return v
		}
	}
	if d.at == d.maxChars {
		return &Verdict{Rule: ruleLength, Keep: d.at}
	}
	return nil
}
