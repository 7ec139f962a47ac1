package reasoning

import "math"

const (
	// longestList is in words or ideographs. It holds a national character set, and even a list must end.
	longestList = 8000

	wordsPerDescent      = 8 // in no order, every other word starts with an earlier letter
	wordsPerNewSeparator = 40
)

// wordList tells a list of words from word salad, which is prose that has lost its way.
// A list is announced or in order, and keeps to its few separators.
type wordList struct {
	isAwaited bool  // a colon has come, and no sentence or paragraph has ended since
	lineFeeds int32 // since the latest word
	initial   rune  // of the latest word

	// Of the current run of fresh words:
	isAnnounced   bool
	since         int32 // the vocabulary's clock
	descents      int32
	newSeparators int32
}

func (l *wordList) begin(clock int32, inFence bool) {
	l.isAnnounced, l.since, l.descents, l.newSeparators = l.isAwaited || inFence, clock, 0, 0
}

func (l *wordList) readBreak(r rune, k kind) {
	if r == '\n' {
		l.lineFeeds++
	}
	if r == ':' || r == '：' {
		l.await()
	} else if k == kindStop || l.lineFeeds > 1 {
		l.isAwaited = false
	}
}

// await lets any number of blank lines come before the first word.
func (l *wordList) await() { l.isAwaited, l.lineFeeds = true, math.MinInt32 }

func (l *wordList) readInitial(r rune) {
	if r < 'a' {
		r |= 0x20
	}
	l.descents += int32(uint32(r-l.initial) >> 31)
	l.initial, l.lineFeeds = r, 0
}

// holds reports whether the run, of so many characters, still reads as a list.
func (l *wordList) holds(clock int32, chars int) bool {
	words := clock - l.since
	return words < longestList && chars <= int(words+1)*longestRealWord && l.newSeparators*wordsPerNewSeparator <= words &&
		(l.isAnnounced || l.descents*wordsPerDescent <= words)
}
