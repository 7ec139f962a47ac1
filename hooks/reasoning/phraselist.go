package reasoning

import (
	"strings"
	"unicode"
)

// DefaultPhrases returns the fillers that singing models use and healthy reasoning does not.
func DefaultPhrases() []string {
	return []string{
		"好。", "做。", "开始。", "嗯。", "执行。", "写。", "输出。", "现在。", "我输出。", "现在输出。",
		"Let me do it.", "Let me run.", "Let me go.", "Let me write.", "Let me output.", "Let me read.",
		"Let me make the call.", "Making the call.",
		"Go.", "Now.", "Output.", "Write.", "Writing.", "Executing.",
	}
}

// NormalizePhrase returns the key under which two phrases are the same, or "" for a phrase that
// could never hit: a blank one, one of several lines, or one that starts a quotation or a fence.
func NormalizePhrase(phrase string) string {
	phrase = strings.TrimSpace(phrase)
	if strings.ContainsFunc(phrase, isLineEnd) {
		return ""
	}
	var folder phraseFolder
	var key []rune
	for _, r := range phrase + "\n" {
		key = folder.fold(key, r)
	}
	for _, opener := range []string{">", "```", "~~~"} {
		if strings.HasPrefix(string(key), opener) {
			return ""
		}
	}
	return string(key)
}

// phraseFolder removes from one line what a match ignores: case, width, bold markers and extra space.
type phraseFolder struct {
	begun, spaced bool
	mark          rune // '*' or '_', held back until it is known to be single
	marks         int
}

// fold appends to out whatever r adds to the folded line.
func (f *phraseFolder) fold(out []rune, r rune) []rune {
	r = narrow(r)
	if r == f.mark && f.marks > 0 {
		f.marks++
		return out
	}
	if f.marks == 1 {
		out = f.emit(out, f.mark)
	}
	f.marks = 0
	switch {
	case r == '*' || r == '_':
		f.mark, f.marks = r, 1
	case isSpace(r):
		f.spaced = f.begun
	case isDense(r): // has no case to look up
		out = f.emit(out, r)
	default:
		out = f.emit(out, unicode.ToLower(unicode.ToUpper(r)))
	}
	return out
}

func (f *phraseFolder) emit(out []rune, r rune) []rune {
	if f.spaced {
		out = append(out, ' ')
	}
	f.begun, f.spaced = true, false
	return append(out, r)
}

// phraseNode is a trie of normalized phrases.
type phraseNode struct {
	next   map[rune]*phraseNode
	phrase string // as configured, if one ends here
}

func compilePhrases(phrases []string) *phraseNode {
	root := &phraseNode{}
	for _, phrase := range phrases {
		node := root
		for _, r := range NormalizePhrase(phrase) {
			if node.next == nil {
				node.next = map[rune]*phraseNode{}
			}
			if node.next[r] == nil {
				node.next[r] = &phraseNode{}
			}
			node = node.next[r]
		}
		if node != root && node.phrase == "" {
			node.phrase = phrase
		}
	}
	if root.next == nil {
		return nil
	}
	return root
}
