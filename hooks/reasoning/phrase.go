package reasoning

import "dsh-repeat-guard/hooks/rule"

// longLine is the width above which a line is a long paragraph.
const longLine = 80 * latinWidth

// inlineProof is how many phrases an unfinished line needs before they count:
// two may well open a healthy sentence.
const inlineProof = 3

// phraseRule cuts when the model goes on reasoning after enough lines that are listed phrases.
type phraseRule struct {
	root      *phraseNode
	threshold int
	inline    bool

	fence     *fence
	quotation quotation
	begun     bool // an earlier line had text
	line      phraseLine
	matches   []phraseMatch // the ways to read the line so far as phrases; empty if there is none
	spare     []phraseMatch

	hits   int
	keep   int    // where the run of hits began, not counting one that opens the block
	phrase string // the latest hit
	armed  bool   // the next visible character cuts
}

type phraseLine struct {
	start, width, spaces int
	folder               phraseFolder
}

type phraseMatch struct {
	node     *phraseNode
	finished int // whole phrases before this one
	firstEnd int // where the line's first phrase ended
}

func newPhraseRule(root *phraseNode, threshold int, inline bool, fence *fence) *phraseRule {
	return &phraseRule{root: root, threshold: threshold, inline: inline, fence: fence, matches: []phraseMatch{{node: root}}}
}

// read takes the character that ends at offset at.
func (p *phraseRule) read(r rune, k, before kind, at int) *rule.Finding {
	if k.isSign() && !p.fence.open() {
		p.quotation.read(r, before, at)
	}
	switch {
	case isLineEnd(r):
		p.match(r, at)
		p.endLine(at)
		return nil
	case k == kindSpace:
		p.line.spaces = min(p.line.width, latinWidth)
	case p.armed:
		return &rule.Finding{Rule: rule.Phrase, Keep: p.keep, Sample: p.phrase, Times: p.hits}
	default:
		p.line.width += p.line.spaces + latinWidth
		p.line.spaces = 0
		if k == kindIdeograph || r > '\u3000' && k != kindLetter { // full-width punctuation too
			p.line.width += denseWidth - latinWidth
		}
	}
	if !p.matching() {
		return nil
	}
	p.match(r, at)
	return p.judgeUnfinishedLine()
}

// matching reports whether the line may yet be a hit.
func (p *phraseRule) matching() bool { return len(p.matches) > 0 }

func (p *phraseRule) match(r rune, at int) {
	var buffer [4]rune
	for _, folded := range p.line.folder.fold(buffer[:0], r) {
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

// judgeUnfinishedLine cuts phrases that come back to back. The last one is the reasoning that
// follows the others, so it does not count towards the threshold.
func (p *phraseRule) judgeUnfinishedLine() *rule.Finding {
	m, ok := p.wholeMatch()
	if !ok || m.finished+1 < inlineProof || p.hits+m.finished < p.threshold {
		return nil
	}
	p.count(m)
	return &rule.Finding{Rule: rule.Phrase, Keep: p.keep, Sample: p.phrase, Times: p.hits}
}

func (p *phraseRule) count(m phraseMatch) {
	p.hits += m.finished + 1
	p.phrase = m.node.phrase
	switch {
	case p.keep > 0:
	case p.begun:
		p.keep = p.line.start
	default:
		p.keep = m.firstEnd // 0 for a lone phrase that opens the block, which is kept and does not cut
	}
}

func (p *phraseRule) endLine(at int) {
	if m, ok := p.wholeMatch(); ok {
		p.count(m)
		p.armed = p.hits >= p.threshold && p.keep > 0
	} else if p.line.width > longLine {
		p.hits, p.keep = 0, 0
	}
	p.begun = p.begun || p.line.width > 0
	p.line = phraseLine{start: at}
	p.matches = p.matches[:0]
	if !p.fence.open() && !p.quotation.open(at) {
		p.matches = append(p.matches, phraseMatch{node: p.root})
	}
}
