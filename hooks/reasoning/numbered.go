package reasoning

import "slices"

const (
	// A label is a list or step number. It ends within this width, at most a few letters after its number.
	longestLabel = 24 * latinWidth
	labelTail    = 3 * denseWidth
	// labelReach is how many sentences a numbered item may have.
	labelReach = 12

	// The limit is in letters. A label undoes a few, so that terse rows ("Test 7: passed") run on far longer.
	numberedLimit = 400
	labelCost     = 7
	// Items in no fixed order count for this much: the moves of a puzzle come from a small stock too.
	unorderedWeight  = 1.0 / 6
	numberedNewsCost = 4
)

// numberedRule follows the same few sentences under a running number, which is not new text.
type numberedRule struct {
	run
	openers [4]int64 // the latest numbers that stood where a label may
	live    int      // sentences until the numbering counts as over
	recent  recentSentences
	gap     int // the sentences in a round
	inOrder int // sentences in a row that came a round before
	newsEnd int // offset after the latest new one
	times   int // that the latest one has come
}

// readSign marks the sentence so far as a label, if this sign ends one, as a line's end or a capital does too.
// A number that does not count up is a result.
func (n *numberedRule) readSign(r rune, s *sentence, number int64) {
	if s.width > longestLabel {
		return
	}
	s.assigns = s.assigns || narrow(r) == '='
	if s.assigns || s.numberEnd <= s.labelEnd || s.width-s.numberEnd > labelTail {
		return
	}
	switch narrow(r) {
	case ':', '.', ')', ']', ',', '-', '–', '—', '、', '】':
		if s.spelled || slices.Contains(n.openers[:], number-1) {
			s.labelEnd, s.label, s.hash = s.width, scatter(s.label+s.hash), 0
		}
		copy(n.openers[1:], n.openers[:])
		n.openers[0], s.numberEnd = number, 0
	}
}

// read takes a finished sentence, and reports whether that makes a loop.
func (n *numberedRule) read(sentence *sentence, s *stretch, isNew bool, at int, scale float32) bool {
	counts := sentence.labelEnd > 0 && isNew
	if counts {
		n.live = labelReach
	} else if n.live--; n.live < 0 {
		n.run = run{}
		return false
	}
	key := sentenceKey(sentence.hash)
	gap := n.recent.count - n.recent.find(key)
	isRepeat := gap <= n.recent.count
	goesRound := n.gap > 0 && n.recent.keys[(n.recent.count-n.gap)%sentencesBack] == key
	n.recent.add(key)
	letters := float32(sentence.width-sentence.labelEnd) / latinWidth
	if !isRepeat {
		n.inOrder, n.newsEnd = 0, at
		n.fall(letters * numberedNewsCost)
		return false
	}
	if n.inOrder++; !goesRound {
		n.gap, n.inOrder = gap, 1
	}
	if counts {
		letters -= labelCost
	}
	if n.inOrder <= max(n.gap, 2) { // until the third pass
		letters *= unorderedWeight
	}
	n.rise(max(letters*s.weight, -n.score), s)
	n.times = n.recent.timesSince(key, 0)
	return counts && n.reaches(numberedLimit*scale) && n.times >= refrainTimes
}
