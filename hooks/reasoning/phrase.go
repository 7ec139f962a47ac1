package reasoning

import "dsh-repeat-guard/hooks/rule"

const (
	// longLine is the width above which a line is a long paragraph, which ends a run of hits.
	longLine = 80 * latinWidth
	// inlineProof is how many phrases an unfinished line needs before they count: two may well open a healthy sentence.
	inlineProof = 3
	// sustainedHits is how many consecutive hits make a loop rather than a tic.
	sustainedHits = 8
)

// phraseRule cuts when the model goes on reasoning after enough lines that are listed phrases.
type phraseRule struct {
	root      *phraseNode // nil if the rule is off
	threshold int
	inline    bool

	leadIn  leadIn
	begun   bool // an earlier line had text
	folder  phraseFolder
	matches []phraseMatch // the ways to read the line so far as phrases; empty if there is none
	spare   []phraseMatch

	hits   int
	keep   int    // where the hits since the latest new text began, not counting one that opens the block
	end    int    // where the latest hit ended
	phrase string // the latest hit
	armed  bool   // the next line's text cuts
}

type phraseMatch struct {
	node     *phraseNode
	finished int // whole phrases before this one
	firstEnd int // where the line's first phrase ended
}

func (d *Detector) readPhrase(r rune, k kind) {
	p := &d.phrases
	if p.armed && k != kindSpace {
		d.judgeNextLine(r)
	}
	p.match(r, d.at)
	// Phrases may come back to back. The last one is the reasoning that follows the others, so it is not counted yet.
	if m, ok := p.wholeMatch(); ok && k != kindSpace && m.finished+1 >= inlineProof && p.hits+m.finished >= p.threshold {
		hits := p.hits
		p.count(m, d.line.start, d.at)
		d.reportPhrase()
		p.hits = hits // if that was let pass, the line's end counts them
	}
}

// judgeNextLine takes the text after a hit, which cuts unless it is a quotation that the phrase announced.
func (d *Detector) judgeNextLine(r rune) {
	p := &d.phrases
	mayAnnounce := p.hits < sustainedHits && !isInterjection(p.phrase)
	if mayAnnounce && d.line.first == 0 && (r == '`' || r == '~') {
		return // a fence, if another follows
	}
	p.armed = false
	if mayAnnounce && (d.line.first == 0 || d.line.first == r) && (closerOf(r, kindSpace) != 0 || r == '>' || r == '`' || r == '~') {
		p.hits, p.keep = 0, 0
	} else {
		d.reportPhrase()
	}
}

func (d *Detector) reportPhrase() {
	p := &d.phrases
	d.report(loop{rule: rule.Phrase, run: run{chars: p.end - p.keep, from: p.keep}, from: p.keep, end: p.end, unit: len(p.phrase), times: p.hits})
}

// matching reports whether the line may yet be a hit.
func (p *phraseRule) matching() bool { return len(p.matches) > 0 }

func (p *phraseRule) match(r rune, at int) {
	var buffer [4]rune
	for _, folded := range p.folder.fold(buffer[:0], r) {
		next := p.spare[:0]
		restarted := false
		for _, m := range p.matches {
			if node := m.node.next[folded]; node != nil {
				next = append(next, phraseMatch{node, m.finished, m.firstEnd})
			}
			if !p.inline || m.node.phrase == "" || restarted {
				continue
			}
			// Another phrase may start here. One such reading is enough, and keeps the list short.
			restarted = true
			if m.finished++; m.finished == 1 {
				m.firstEnd = at - 1
			}
			if m.node = p.root; folded != ' ' {
				m.node = p.root.next[folded]
			}
			if m.node != nil {
				next = append(next, m)
			}
		}
		p.matches, p.spare = next, p.matches
	}
}

// wholeMatch returns a reading of the line so far as nothing but whole phrases.
func (p *phraseRule) wholeMatch() (phraseMatch, bool) {
	for _, m := range p.matches {
		if m.node.phrase != "" {
			return m, true
		}
	}
	return phraseMatch{}, false
}

func (p *phraseRule) count(m phraseMatch, start, end int) {
	p.hits += m.finished + 1
	p.phrase, p.end = m.node.phrase, end
	switch {
	case p.keep > 0:
	case p.begun:
		p.keep = start
	default:
		p.keep = m.firstEnd // 0 for a lone phrase that opens the block, which is kept and does not cut
	}
}

func (d *Detector) lineWidth() int {
	if d.line.first == 0 {
		return 0
	}
	size := d.history.size - d.line.position
	if d.history.back(1) == ' ' {
		size--
	}
	return size*latinWidth + d.line.wide*(denseWidth-latinWidth)
}

func (d *Detector) endPhraseLine() {
	p := &d.phrases
	switch m, ok := p.wholeMatch(); {
	case ok && !p.leadIn.isFinishedBy(m.node.phrase, d.line.first, &d.history):
		p.count(m, d.line.start, d.at-1)
		p.armed = p.hits >= p.threshold && p.keep > 0
	case d.lineWidth() > longLine:
		p.hits, p.keep = 0, 0
	case d.newsEnd.sentence > d.line.start: // only filler and repeats are dropped
		p.keep = 0
	}
	if d.line.first != 0 {
		p.begun = true
		p.leadIn.readLine(d.line.first, d.texture.previous, d.fence.open(), d.history.size)
	}
	p.folder = phraseFolder{}
	p.matches = p.matches[:0]
	if !d.fence.open() && !d.quotation.open(d.at) {
		p.matches = append(p.matches, phraseMatch{node: p.root})
	}
}
