package reasoning

// A stretch counts as seen if the text that ends with it has been seen: the last 24 Latin or
// 10 Chinese characters, white space aside. Each character shifts older ones out of a rolling hash.
const (
	contextBits = 48
	latinBits   = 2
	denseBits   = 5
)

// stretch is a word or so of text, and what the loop rules need to know of it.
type stretch struct {
	end    int     // position in the history
	size   float32 // characters
	weight float32 // what each of them counts for, by texture
	floor  float32 // what they count for, all together, towards the least that an answer may repeat
	keep   int     // where to cut if a loop starts here

	exact  sighting
	masked sighting // with every number taken as the same
}

// renumbered reports whether the text has been seen, but only with other numbers.
func (s *stretch) renumbered() bool { return s.exact.times == 0 && s.masked.times > 0 }

// context hashes the latest characters, as they are and with numbers masked.
type gram struct {
	exact, masked uint64
	inSentence    int    // bits shifted in since the sentence began
	opening       uint64 // the numbers that open the sentence, which may shift out before its first stretch ends
	number        uint64 // the latest digits, inside a number
}

func contextShift(k kind) uint8 {
	if k == kindIdeograph {
		return denseBits
	}
	return latinBits
}

func (c *gram) read(r rune, k kind) {
	shift, value := contextShift(k), scatter(uint64(r))
	c.exact = c.exact<<shift + value
	c.masked = c.masked<<shift + value
	c.number = 0
	c.inSentence += int(shift)
}

func (c *gram) readNumeral(r rune, k kind) {
	if c.number == 0 {
		c.masked = c.masked<<latinBits + scatter('0')
	}
	// Each digit stands for the number so far, or 63 would pass for 53 once the 6 has shifted out.
	c.number = c.number<<8 + uint64(r)
	shift, value := contextShift(k), scatter(c.number)
	if !c.full() {
		c.opening = c.opening*31 + value
	}
	c.exact = c.exact<<shift + value
	c.inSentence += int(shift)
}

// full reports whether the hashes cover only the current sentence. Waiting for that lets a known
// sentence count as seen from its first word, whatever came before it.
func (c *gram) full() bool { return c.inSentence >= contextBits }

func (c *gram) hashes() (exact, masked uint64) {
	return (c.exact + c.opening) << (64 - contextBits), c.masked << (64 - contextBits)
}

// tally is a score that rises on repetition and falls on news. A loop began where it last left zero.
type tally struct {
	score float32
	floor float32 // the floors of all that raised it
	keep  int
}

func (t *tally) rise(by, floor float32, keep int) {
	if t.score == 0 {
		t.keep = keep
	}
	t.score += by
	t.floor += floor
}

func (t *tally) fall(by float32) {
	if t.score -= by; t.score <= 0 {
		*t = tally{}
	}
}
