package reasoning

import (
	"strings"

	"dsh-repeat-guard/hooks/rule"
)

// A word scores 1 if it is not among the latest few hundred. Language keeps coming back to its small words,
// and breaks into clauses; so does a list or a table of translations, into items.
const (
	gibberishLimit = 300
	saladSpan      = 200
	denseSaladSpan = 64 // there are fewer ideographs than words

	repeatCost    = 3
	commaCost     = 2
	stopCost      = 5
	lineCost      = 6
	wideBreakCost = 15 // a Chinese clause has more ideographs than a Latin one has words
)

// gibberishRule follows the opposite of repetition: words that run on and never come twice.
type gibberishRule struct {
	score float32
	keep  int // offset in the block
	start int // position in the history
}

func (g *gibberishRule) fall(by float32) { g.score = max(g.score-by, 0) }

func (g *gibberishRule) readSign(r rune, k kind) {
	switch {
	case r == '，' || r == '。' || r == '、' || r == '；':
		g.fall(wideBreakCost)
	case k == kindStop:
		g.fall(stopCost)
	case r == ',' || r == ';' || r == '|' || r == '"' || r == '،':
		g.fall(commaCost)
	}
}

func (d *Detector) readForGibberish(isFresh bool, weight float32) {
	g := &d.gibberish
	if !isFresh {
		g.fall(repeatCost * weight)
		return
	}
	if g.score < gibberishLimit/10 { // sound text scores a little too
		g.keep, g.start = d.stretchFrom.offset, d.history.size
		if g.keep-d.sentence.start < sentenceReach {
			g.keep = d.sentence.start
		}
	}
	if g.score += weight; g.score >= gibberishLimit*d.scale {
		g.score = min(g.score, 2*gibberishLimit*d.scale)
		d.proposeGibberish(run{chars: d.history.size - g.start, keep: g.keep, start: g.start}, d.at)
	}
}

// readGlued takes a letter of a long word, which may be many words run together. Genes are not.
func (d *Detector) readGlued(r rune) {
	const longestRealWord, lettersInWord = 40, 5
	if d.at-d.vocabulary.start > longestRealWord && 'a' <= r && r <= 'z' && !strings.ContainsRune("acgtun", r) && d.cycle.period == 0 {
		d.readForGibberish(true, 1.0/lettersInWord)
	}
}

func (d *Detector) proposeGibberish(r run, end int) {
	d.propose(loop{rule: rule.Gibberish, run: r, keep: r.keep, end: end, unit: sampleSize / 8, sampleSize: sampleSize, sampleBack: sampleSize})
}
