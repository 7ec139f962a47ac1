package reasoning

import "slices"

const (
	// Text is looked at in samples of about this many characters.
	babbleSample = 256
	// babbleAlphabet is the most different characters in a sample. Prose in any script has more.
	babbleAlphabet = 12
	babbleLength   = 2000
)

// babbleRule follows a flood of a few emoji or ideographs in random order, in which no passage ever comes twice.
// Text with digits or Latin letters is left alone: bits, genes and boards have small alphabets too.
type babbleRule struct {
	tally
	sampleStart int // position in the history
}

// weigh returns true if the stretch ends a sample of babble.
func (b *babbleRule) weigh(s *stretch, past *history) bool {
	size := s.end - b.sampleStart
	if size < babbleSample {
		return false
	}
	babbles := isBabble(past, babbleSample)
	if babbles {
		b.rise(float32(size)*s.weight, float32(size)*s.floor/max(s.size, 1), s.keep)
	} else {
		b.tally = tally{}
	}
	b.sampleStart = s.end
	return babbles
}

func isBabble(past *history, size int) bool {
	alphabet := make([]rune, 0, babbleAlphabet)
	for n := 1; n <= size; n++ {
		r := past.back(n)
		if slices.Contains(alphabet, r) {
			continue
		}
		if k := kindOf(r); len(alphabet) == babbleAlphabet || k == kindDigit || k == kindLetter && r < 0x80 {
			return false
		}
		alphabet = append(alphabet, r)
	}
	return true
}
