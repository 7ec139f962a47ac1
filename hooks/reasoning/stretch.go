package reasoning

// A stretch counts as seen if the text that ends with it has been seen: the last 24 Latin or
// 10 Chinese characters, white space aside. Each character shifts older ones out of a rolling hash.
const (
	wordingBits = 48
	latinBits   = 2
	denseBits   = 5
)

// stretch is a word or so of text, and what the rules need to know of it.
type stretch struct {
	end     int     // position in the history
	size    int     // characters
	weight  float32 // what each of them counts for, by texture
	inRows  bool    // it is data, laid out in rows
	figures int     // its names, numbers and quoted words
	names   int
	from    int // the offset of a loop that starts here

	exact  sighting
	masked sighting // with every number taken as the same
}

func (s *stretch) weighted() float32 { return float32(s.size) * s.weight }

// renumbered reports whether the text has been seen, but only with other numbers.
func (s *stretch) renumbered() bool { return s.exact.times == 0 && s.masked.times > 0 }

// wording hashes the latest characters, as they are and with numbers masked.
type wording struct {
	exact, masked uint64
	inSentence    int    // bits shifted in since the sentence began
	opening       uint64 // the numbers that open the sentence, which may shift out before its first stretch ends
	number        uint64 // the latest digits, inside a number
}

func (w *wording) read(r rune, shift int) {
	value := scatter(uint64(r))
	w.exact = w.exact<<shift + value
	w.masked = w.masked<<shift + value
	w.number = 0
	w.inSentence += shift
}

func (w *wording) readNumeral(r rune, shift int) {
	if w.number == 0 {
		w.masked = w.masked<<latinBits + scatter('0')
	}
	// Each digit stands for the number so far, or 63 would pass for 53 once the 6 has shifted out.
	w.number = w.number<<8 + uint64(r)
	value := scatter(w.number)
	if !w.full() {
		w.opening = w.opening*31 + value
	}
	w.exact = w.exact<<shift + value
	w.inSentence += shift
}

// full reports whether the hashes cover only the current sentence. Waiting for that lets a known
// sentence count as seen from its first word, whatever came before it.
func (w *wording) full() bool { return w.inSentence >= wordingBits }

func (w *wording) hashes() (exact, masked uint64) {
	return (w.exact + w.opening) << (64 - wordingBits), w.masked << (64 - wordingBits)
}
