package reasoning

// Detector judges one block of text as it streams. It is not safe for concurrent use.
type Detector struct {
	phrases  *phraseRule
	maxChars int

	at      int // code points read
	verdict *Verdict
}

// Feed reads the next piece of the block, which must hold whole code points. It returns nil until
// the block should be cut, and from then on that same verdict. How the text is split never matters.
func (d *Detector) Feed(text string) *Verdict {
	if d.verdict != nil {
		return d.verdict
	}
	for _, r := range text {
		d.at++
		if v := d.judge(r); v != nil {
			v.At = d.at
			d.verdict = v
			return v
		}
	}
	return nil
}

func (d *Detector) judge(r rune) *Verdict {
	if d.phrases != nil {
		if v := d.phrases.read(r, d.at); v != nil {
			return v
		}
	}
	if d.at == d.maxChars {
		return &Verdict{Rule: ruleLength, Keep: d.at}
	}
	return nil
}
