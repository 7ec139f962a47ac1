package reasoning

const (
	hashPrime = 0x100000001B3
	// memorySpan is how many words back a word is remembered. An ideograph counts as a word.
	memorySpan = 2000
	longAgo    = 1 << 14
	firstWords = 64 // are not remembered

	slotBits, gapBits = 13, 11
)

// vocabulary knows how long ago each word was used. Words that share a slot pass for one, which is rare
// in the text that matters here, since that has few.
type vocabulary struct {
	word       uint64 // the hash of the word being read, in lower case
	start      int    // its offset
	isName     bool   // it has a capital, inside a sentence
	afterDigit bool

	clock          int32
	figures, names int // since the latest stretch
	news           int // what the sentence has added, for the rewording rule
	tidyAt         int32

	*lastUses // nil in the first few words, which are all that most blocks have
}

// lastUses holds the clock by hash.
type lastUses struct {
	words [1 << slotBits]uint16 // plus longAgo, so that zero is long ago
	gaps  [1 << gapBits]uint16  // of what stands between words
}

func (v *vocabulary) startWord(r rune, before kind, inSentence bool, at int) {
	v.word, v.start, v.afterDigit = 0, at, before == kindDigit
	v.isName = inSentence && r != 'I' && (uint32(r-'A') < 26 || 'Ѐ' <= r && r <= 'Я')
}

func (v *vocabulary) add(r rune) { v.word = (v.word ^ uint64(r|0x20)) * hashPrime }

func (v *vocabulary) addFigure() {
	v.figures++
	v.news += newWordCost
}

// use returns how many words ago this one last came.
func (v *vocabulary) use(word uint64) int32 {
	if v.clock++; v.lastUses == nil {
		return longAgo
	}
	slot, now := &v.words[word*0x9E3779B97F4A7C15>>(64-slotBits)], uint16(v.clock)+longAgo
	age := now - *slot
	*slot = now
	return int32(age)
}

// distinctSince counts the different words since a moment. It reads the whole table, so the rules ask last.
func (v *vocabulary) distinctSince(clock int32) (count int32) {
	if v.lastUses == nil {
		return v.clock - clock
	}
	now, span := uint16(v.clock)+longAgo, uint16(min(v.clock-clock, longAgo))
	for _, last := range &v.words {
		if now-last < span {
			count++
		}
	}
	return count
}

// tidy makes the tables, or keeps the clock, which wraps around, from coming up behind a word of long ago.
func (v *vocabulary) tidy() {
	if v.tidyAt = v.clock + longAgo; v.lastUses == nil {
		v.lastUses = new(lastUses)
		return
	}
	for i, last := range &v.words {
		if uint16(v.clock)+longAgo-last > longAgo {
			v.words[i] = uint16(v.clock)
		}
	}
}

// endWord takes a word or a number, and the character after it.
func (d *Detector) endWord(k kind, next rune) {
	v := &d.vocabulary
	d.sentence.add(v.word)
	age := v.use(v.word)
	if k == kindDigit || v.isName {
		v.addFigure()
	}
	if v.isName {
		v.names++
	}
	d.noteAge(age, newWordCost)
	if k == kindDigit {
		d.counter.endNumber(d.sentence.width <= longestLabel && (kindOf(next).isSign() || isLineEnd(next) || next == '步'))
	}
	if k != kindDigit && !v.afterDigit && kindOf(next) != kindDigit { // the letters of a hash are no words
		d.gibberish.readWord(age, wordScore)
	}
}

func (d *Detector) readIdeograph(r rune) {
	v := &d.vocabulary
	d.sentence.add(uint64(r))
	d.line.wide++
	word, cost, score := uint64(r), newWordCost*denseWidth/latinWidth, int32(wordScore/2)
	if r < '㐀' || '가' <= r && r <= '힣' { // kana and Hangul are few, so it takes two to stand for a word
		word, cost, score = v.word<<32|word, newWordCost, 0
		v.word = uint64(r)
	}
	age := v.use(word)
	d.noteAge(age, cost)
	d.gibberish.readWord(age, score)
	if d.gibberish.score >= soundScore {
		d.gibberish.list.readInitial(r)
	}
}

// noteAge takes a word that last came age words ago, and what it adds if that makes it new.
func (d *Detector) noteAge(age int32, news int) {
	isNew := int(uint32(memorySpan-age) >> 31)
	d.vocabulary.news += isNew * news
	d.newsEnd.word = max(d.newsEnd.word, isNew*d.at)
}
