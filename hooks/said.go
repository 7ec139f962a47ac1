package hooks

import (
	"iter"
	"strings"
	"unicode"

	"dsh-repeat-guard/hooks/text"

	"github.com/cespare/xxhash/v2"
)

const (
	maxDigests = 4096
	// How many characters an ending gives of what the model had said, or else of what it had thought.
	foundChars, thoughtChars = 2000, 600
)

// said is what has been said since the request, by the model and to it.
type said struct {
	digests map[uint64]bool
	// words and thought are the model's latest that were new.
	words, thought string
}

func sentencesOf(s string) iter.Seq[string] {
	return strings.FieldsFuncSeq(s, func(r rune) bool { return strings.ContainsRune(".!?\n。！？", r) })
}

// add returns how many bytes of a text are in sentences that are new, figures aside.
func (s *said) add(words string) (fresh int) {
	if s.digests == nil || len(s.digests) > maxDigests {
		s.digests = map[uint64]bool{}
	}
	for sentence := range sentencesOf(words) {
		letters := strings.Join(strings.FieldsFunc(sentence, func(r rune) bool { return !unicode.IsLetter(r) }), " ")
		if digest := xxhash.Sum64String(letters); letters != "" && !s.digests[digest] {
			s.digests[digest] = true
			fresh += len(sentence)
		}
	}
	return fresh
}

// addWords takes what the model has told the user.
func (s *said) addWords(words string) (fresh int) {
	if fresh = s.add(words); fresh > 0 {
		s.words = text.ClipStart(strings.TrimSpace(s.words+"\n\n"+words), foundChars)
	}
	return fresh
}

// addThought takes what a step had thought before it failed. The longest is likeliest to hold a result.
func (s *said) addThought(thought string) {
	if thought = text.ClipStart(strings.TrimSpace(thought), 2*thoughtChars); len(thought) >= len(s.thought) {
		s.thought = thought
	}
}

// found is what the model had found. A thought was not meant for the user, so it is masked.
func (s *said) found() string {
	if s.words != "" {
		return s.words
	}
	return text.ClipStart(text.Mask(s.thought), thoughtChars)
}
