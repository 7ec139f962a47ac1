package reasoning

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// decisionReach is how many bytes may lie between a decision and the sentence that takes it back.
const decisionReach = 160

var (
	decisions = []string{
		"let me write", "let me now write", "let me just", "let me implement", "let me code", "let me do ", "let me go with", "let me finalize",
		"let's write", "let's go with", "let's implement", "let's do ", "i'll write", "i'll go with", "i'll just", "i'll use", "i'll implement",
		"time to write", "writing it", "going with", "decision:", "decided", "final answer", "final plan", "final decision",
		"开始写", "开始实现", "开始修改", "动手", "我来写", "现在写", "直接写", "就这样", "就这么", "就用", "决定", "最终方案", "最终答案",
	}
	secondThoughts = []string{
		"Actually", "Wait", "But wait", "But actually", "But first", "Hmm", "Hold on", "Alternatively", "On second thought", "Oh wait", "No wait", "No,", "One more",
		"等等", "等一下", "其实", "不过", "不对", "但是", "实际上", "慢着", "再想", "或者",
	}
)

// Deliberation returns how often a finished block of reasoning reopens a decision ("Let me write it. Actually…"),
// and how many code points follow the first decision that it reopens. That is no loop, and often productive.
func Deliberation(text string) (reopened, after int) {
	from, opens := 0, false
	for i, r := range text {
		k := kindOf(r)
		if opens && k.isWord() && slices.ContainsFunc(secondThoughts, func(s string) bool { return strings.HasPrefix(text[i:], s) }) {
			before := strings.ReplaceAll(strings.ToLower(text[max(from, i-decisionReach):i]), "’", "'")
			if slices.ContainsFunc(decisions, func(s string) bool { return strings.Contains(before, s) }) {
				if reopened++; reopened == 1 {
					after = utf8.RuneCountInString(text[i:])
				}
				from = i
			}
		}
		opens = k == kindStop || isLineEnd(r) || opens && !k.isWord()
	}
	return reopened, after
}
