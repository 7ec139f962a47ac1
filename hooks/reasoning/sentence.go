package reasoning

// firstPictograph is where arrows and operators end and emoji begin. A filler may wear one of those.
const firstPictograph = 0x2600

// sentence is the sentence or line being read, in any script.
type sentence struct {
	start    int // offset in the block
	position int // in the history
	hash     uint64
	width    int // in the units of latinWidth and denseWidth

	worded  bool // it has a letter
	figures bool // it has a digit, a symbol or a quotation
	itemish bool // it asks, labels or is bulleted, as the items of a checklist do
	closed  bool // it ends in a stop, or is an aside in brackets
	tight   bool // that stop needs no space after it
}

func (s *sentence) isShort() bool { return s.worded && s.width <= shortSentence }

// endsBefore reports whether the sentence is over, given the next character.
func (s *sentence) endsBefore(r rune, k kind) bool {
	if k == kindSpace {
		s.itemish = s.itemish || s.width == latinWidth && !s.worded // a bullet
		return s.closed || isLineEnd(r) && s.width > 0
	}
	return s.tight && k != kindStop && !isCloser(r)
}

func isCloser(r rune) bool {
	switch r {
	case '"', '\'', ')', '*', '_', '”', '’', '）', '」', '』', '»':
		return true
	}
	return false
}

func (s *sentence) read(r rune, k kind) {
	switch k {
	case kindLetter, kindIdeograph:
		s.worded, s.closed = true, false
		s.add(r, k)
		return
	case kindStop:
		// The dot of "1." numbers a sentence and does not end one.
		s.closed = s.worded || r != '.'
		s.tight = r >= '。'
		s.itemish = s.itemish || r == '?' || r == '？'
	case kindPunctuation:
		s.closed = s.closed && isCloser(r) || r == '）'
		s.itemish = s.itemish || r == ':' || r == '：'
		s.figures = s.figures || r == '"' || r == '“'
	default:
		s.closed = s.closed && isCloser(r)
		s.figures = s.figures || r != '(' && r != ')' && r < firstPictograph
		s.add(r, k)
		return
	}
	s.width += latinWidth
}

// add takes a character that tells sentences apart. Case and punctuation do not.
func (s *sentence) add(r rune, k kind) {
	if uint32(r-'A') < 26 {
		r += 'a' - 'A'
	}
	s.hash = (s.hash ^ uint64(r)) * 0x100000001B3
	s.width += k.width()
}
