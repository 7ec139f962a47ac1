package reasoning

import "unicode"

const (
	hashPrime = 0x100000001B3
	// memorySpan is how many words back a word is remembered. An ideograph counts as a word.
	memorySpan = 2000
	slotBits   = 13
)

// vocabulary knows how long ago each word was used. Words that share a slot pass for one, which is rare
// in the text that matters here, since that has few.
type vocabulary struct {
	word      uint64 // the hash of the word being read, in lower case
	start     int    // its offset
	isName    bool   // it has a capital, inside a sentence
	afterWord bool   // it is joined to what came before

	clock          int32
	figures, names int // since the latest stretch
	news           int // what the sentence has added, for the rewording rule
	// distinct counts the different words since each of two moments: the rewording rule's and the babble rule's.
	distinct [2]struct{ since, words int32 }

	lastUse [1 << slotBits]int32
}

func (v *vocabulary) startWord(r rune, before kind, inSentence bool, at int) {
	v.word, v.start, v.afterWord = 0, at, before != kindSpace
	v.isName = inSentence && r != 'I' && (uint32(r-'A') < 26 || r > unicode.MaxASCII && r < 0x2000 && unicode.IsUpper(r))
}

func (v *vocabulary) add(r rune) { v.word = (v.word ^ uint64(r|0x20)) * hashPrime }

func (v *vocabulary) addFigure() {
	v.figures++
	v.news += newWordCost
}

// use returns how many words ago this one last came.
func (v *vocabulary) use(word uint64) int32 {
	slot := &v.lastUse[word*0x9E3779B97F4A7C15>>(64-slotBits)]
	last := *slot
	v.clock++
	*slot = v.clock
	for i := range v.distinct {
		v.distinct[i].words += int32(uint32(last-v.distinct[i].since-1) >> 31) // last <= since, with no branch to mispredict
	}
	return v.clock - last
}

// endWord takes a word or a number, and the kind of the character after it.
func (d *Detector) endWord(k, next kind) {
	v := &d.vocabulary
	d.sentence.add(v.word)
	age := v.use(v.word)
	if k == kindDigit || v.isName {
		v.addFigure()
	}
	if v.isName {
		v.names++
	}
	if age > memorySpan {
		d.newsEnd.word = d.at
		v.news += newWordCost
	}
	if k == kindDigit {
		d.counter.endNumber()
	} else if !v.afterWord && next != kindDigit { // the letters inside a hash or Base64 are no words
		d.readForGibberish(age > saladSpan, 1)
	}
}

func (d *Detector) readIdeograph(r rune) {
	v := &d.vocabulary
	d.sentence.add(uint64(r))
	word, cost := uint64(r), newWordCost*denseWidth/latinWidth
	isSyllable := r < '㐀' || '가' <= r && r <= '힣'
	if isSyllable { // kana and Hangul are few, so it takes two to stand for a word
		word, cost = v.word<<32|word, newWordCost
		v.word = uint64(r)
	}
	age := v.use(word)
	if age > memorySpan {
		d.newsEnd.word = d.at
		v.news += cost
	}
	if !isSyllable {
		d.readForGibberish(age > denseSaladSpan, 0.5)
	}
}
