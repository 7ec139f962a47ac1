package replay

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/text"

	"github.com/cespare/xxhash/v2"
)

const (
	// A phrase is about as long as "Let me make the change now." or “现在开始执行修改。”.
	phraseBytes    = 40
	timesInOneLoop = 3
	timesInAll     = 5
	maxCandidates  = 10_000
	maxSuggestions = 10
)

type candidate struct {
	report.Phrase
	// prominent: it made up a tenth of some loop. One line of one long passage is unlikely to come again.
	prominent bool
}

// lineSet remembers short lines in a fixed 2 MB. It may wrongly claim one, which costs only a suggestion.
type lineSet [1 << 18]atomic.Uint64

func (s *lineSet) slot(key string) (*atomic.Uint64, uint64) {
	hash := xxhash.Sum64String(key)
	return &s[hash%uint64(len(s))], 1<<(hash>>58) | 1<<(hash>>52&63)
}

func (s *lineSet) addLines(thought string) {
	for key := range shortLines(thought) {
		word, bits := s.slot(key)
		word.Or(bits)
	}
}

func (s *lineSet) has(key string) bool {
	word, bits := s.slot(key)
	return word.Load()&bits == bits
}

// shortLines yields each line that could be a filler, after the key under which the phrase rule knows it.
func shortLines(thought string) iter.Seq2[string, string] {
	return func(yield func(key, line string) bool) {
		for line := range strings.Lines(thought) {
			line = strings.Trim(strings.TrimSpace(line), "*")
			first, _ := utf8.DecodeRuneInString(line)
			// Lines with numbers or code in them belong to one task, and will not come again.
			if len(line) > phraseBytes || !unicode.IsLetter(first) || strings.ContainsAny(line, "0123456789`=(){}[]<>_/\\;\"") {
				continue
			}
			if key := reasoning.NormalizePhrase(line); key != "" && !yield(key, line) {
				return
			}
		}
	}
}

func (t *totals) addLoopLines(loop string) {
	lines := map[string]report.Phrase{}
	for key, line := range shortLines(loop) {
		if seen, ok := lines[key]; ok || len(lines) < maxCandidates {
			lines[key] = report.Phrase{Phrase: cmp.Or(seen.Phrase, line), Times: seen.Times + 1, Loops: 1}
		}
	}
	for key, phrase := range lines {
		if phrase.Times >= timesInOneLoop {
			t.addCandidate(key, candidate{phrase, 10*phrase.Times*len(phrase.Phrase) >= len(loop)})
		}
	}
}

func (t *totals) addCandidate(key string, more candidate) {
	known, ok := t.candidates[key]
	if !ok && len(t.candidates) >= maxCandidates {
		return
	}
	// The least spelling wins, so that the order in which sessions finish does not matter.
	if !ok || more.Phrase.Phrase < known.Phrase.Phrase {
		known.Phrase.Phrase = strings.Clone(more.Phrase.Phrase)
	}
	known.Times += more.Times
	known.Loops += more.Loops
	known.prominent = known.prominent || more.prominent
	t.candidates[strings.Clone(key)] = known
}

// suggestions are lines frequent in loops, absent from healthy reasoning, not yet listed, and no credential.
func (t *totals) suggestions(s *scanner) []report.Phrase {
	listed := map[string]bool{}
	for _, phrase := range s.Settings(hooks.Model{}).Phrases {
		listed[reasoning.NormalizePhrase(phrase)] = true
	}
	phrases := []report.Phrase{}
	for key, c := range t.candidates {
		if c.Times >= timesInAll && (c.prominent || c.Loops > 1) && text.Mask(c.Phrase.Phrase) == c.Phrase.Phrase && !listed[key] && !s.healthy.has(key) {
			phrases = append(phrases, c.Phrase)
		}
	}
	slices.SortFunc(phrases, func(a, b report.Phrase) int {
		return cmp.Or(b.Loops-a.Loops, b.Times-a.Times, strings.Compare(a.Phrase, b.Phrase))
	})
	return phrases[:min(len(phrases), maxSuggestions)]
}
