package reasoning

import (
	"strings"

	"dsh-repeat-guard/hooks/rule"
)

// A word scores if it is not among the latest hundred. Language keeps coming back to its small words,
// and breaks into clauses; so does a list or a table of translations, into items.
const (
	wordScore      = 10
	gibberishLimit = 300 * wordScore
	soundScore     = gibberishLimit / 10 // what sound text may reach
	saladSpan      = 100
	gapSpan        = 200

	longestRealWord = 24

	repeatTimes = 3                  // what a repeated word costs, for each point that a fresh one scores
	commaCost   = wordScore * 7 / 10 // so a list on one line may have a thousand words
	breakCost   = 2 * wordScore
	lineCost    = 7 * wordScore
	stopCost    = 20 * wordScore // a whole sentence, or a Chinese clause, is never gibberish

	gapPrime = 0x9E3779B1
	oneSpace = 0x20 * gapPrime % (1 << 32)
)

// gibberishRule follows the opposite of repetition: words that run on and never come twice.
type gibberishRule struct {
	score int32
	from  int // offset in the block
	start int // position in the history

	gap     uint32 // the hash of what stands between two words
	gapCost int32

	list wordList
}

func (g *gibberishRule) add(score int32) { g.score = max(g.score+score, 0) }

// readWord takes a word that last came age words ago.
func (g *gibberishRule) readWord(age, score int32) {
	isFresh := int32(uint32(saladSpan-age) >> 31) // as a number, since a branch here is a coin toss
	g.add(score * (isFresh*(repeatTimes+1) - repeatTimes))
}

// readBreak takes a sign or white space.
func (g *gibberishRule) readBreak(r rune, k kind) {
	g.gap = (g.gap ^ uint32(r)) * gapPrime
	g.list.readBreak(r, k)
	switch {
	case k == kindStop || r == '，' || r == '、' || r == '；':
		g.gapCost = stopCost
	case isLineEnd(r):
		g.gapCost = max(g.gapCost, lineCost)
	case r == ',':
		g.gapCost = max(g.gapCost, commaCost)
	case r != ' ' || g.gapCost == 0 && g.gap != oneSpace:
		g.gapCost = max(g.gapCost, breakCost)
	}
}

// endGap takes the start of a word. What stood before it costs only if it has stood between words before:
// lists and clauses have their few separators, and in gibberish even those never come twice.
func (g *gibberishRule) endGap(v *vocabulary) {
	if v.lastUses == nil {
		g.add(-g.gapCost)
	} else if g.gapCost > 0 {
		last, now := &v.gaps[g.gap>>(32-gapBits)], uint16(v.clock)
		if now-*last <= gapSpan {
			g.add(-g.gapCost)
		} else {
			g.add(breakCost)
			g.list.newSeparators++
		}
		*last = now
	}
	g.gap, g.gapCost = 0, 0
}

// readGlued takes a letter of a long word, which may be many words run together. Genes are not.
func (d *Detector) readGlued(r rune) {
	const lettersInWord = 5
	if d.at-d.vocabulary.start > longestRealWord && 'a' <= r && r <= 'z' && !strings.ContainsRune("acgtun", r) && d.cycle.period == 0 {
		d.gibberish.add(wordScore / lettersInWord)
	}
}

func (d *Detector) judgeGibberish(s *stretch, at int) {
	g := &d.gibberish
	if g.score < soundScore {
		g.from, g.start = s.from, s.end
		g.list.begin(d.vocabulary.clock, d.fence.open())
		return
	}
	switch limit := int32(gibberishLimit * d.rules.scale); {
	case g.list.holds(d.vocabulary.clock, s.end-g.start):
		g.score = min(g.score, limit/2) // so that what follows a list is not blamed for it
	case g.score >= limit:
		g.score = min(g.score, 2*limit)
		d.reportGibberish(run{chars: s.end - g.start, from: g.from, start: g.start}, at)
	}
}

func (d *Detector) reportGibberish(r run, end int) {
	const word = 10
	d.report(loop{rule: rule.Gibberish, run: r, from: r.from, end: end, unit: word, sampleSize: sampleSize, sampleBack: sampleSize})
}
