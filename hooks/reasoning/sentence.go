package reasoning

// firstPictograph is where arrows and operators end and emoji begin. A filler may wear one of those.
const firstPictograph = 0x2600

// sentence is the sentence or line being read, in any script.
type sentence struct {
	start    int // offset in the block
	position int // in the history
	hash     uint64
	width    int // in the units of latinWidth and denseWidth

	worded    bool // it has a letter
	figures   bool // it has a digit, a symbol or a quotation
	checklist bool // it asks, labels or is bulleted, as the items of a checklist do
	closed    bool // it ends in a stop, or is an aside in brackets
	tight     bool // that stop needs no space after it
	over      bool
}

func (s *sentence) isShort() bool { return s.worded && s.width <= shortSentence }

// endsBefore reports whether the sentence is over, given the next character.
func (s *sentence) endsBefore(r rune, k kind) bool {
	if k == kindSpace {
		s.checklist = s.checklist || s.width == latinWidth && !s.worded // a bullet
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

// readWord takes the start of a word or a number. All of it comes through add.
func (s *sentence) readWord(k kind) {
	s.closed = false
	if k == kindDigit {
		s.figures = true
	} else {
		s.worded = true
	}
}

func (s *sentence) readSign(r rune, k kind) {
	switch k {
	case kindStop:
		// The dot of "1." numbers a sentence and does not end one.
		s.closed = s.worded || r != '.'
		s.tight = r >= '。'
		s.checklist = s.checklist || r == '?' || r == '？'
	case kindPunctuation:
		s.closed = s.closed && isCloser(r) || r == '）'
		s.checklist = s.checklist || r == ':' || r == '：'
		s.figures = s.figures || r == '"' || r == '“'
	default:
		s.closed = s.closed && isCloser(r)
		s.figures = s.figures || r != '(' && r != ')' && r < firstPictograph
		s.add(uint64(r))
	}
	s.width += latinWidth
}

// add takes a word or a symbol: what tells sentences apart. Case and punctuation do not.
func (s *sentence) add(word uint64) {
	s.hash = (s.hash ^ word) * hashPrime
}
