package reasoning

import "fmt"

const (
	rulePhrase     = "phrase"
	ruleSinging    = "singing"
	ruleCycle      = "cycle"
	ruleFlood      = "flood"
	ruleNearRepeat = "near-repeat"
	ruleCounter    = "counter"
	ruleLength     = "length"
)

// Verdict says where to cut a block, and why.
type Verdict struct {
	// Rule is "phrase", "singing", "cycle", "flood", "near-repeat", "counter" or "length".
	Rule string
	// At is where the loop was recognised and Keep where it began, in code points from the start
	// of the block. The first Keep code points hold more than white space whenever the first At do.
	At, Keep int
	// Repeated is a short sample of what repeated. For "phrase" it is the phrase as configured.
	Repeated string
	// Times is how often it occurred.
	Times int

	// shuffled marks a flood with no unit to count; Times is then its characters.
	shuffled bool
}

// Explain says in plain words what repeated and how often. It quotes the loop, so it is for
// people only: shown to the model, it would seed the next one.
func (v Verdict) Explain() (english, chinese string) {
	say := func(en, zh string) (string, string) {
		return fmt.Sprintf(en, v.Repeated, v.Times), fmt.Sprintf(zh, v.Repeated, v.Times)
	}
	switch v.Rule {
	case rulePhrase:
		if v.Times == 1 {
			return fmt.Sprintf("The model said the filler “%s” once, then kept thinking instead of acting.", v.Repeated),
				fmt.Sprintf("模型说了一次“%s”，却没有行动，而是继续思考。", v.Repeated)
		}
		return say("Fillers such as “%s” appeared %d times in a row.", "“%s”之类的口头禅连续出现了 %d 次。")
	case ruleSinging:
		return say("A few short sentences kept coming back: “%s” appeared %d times.", "几个短句反复出现，其中“%s”出现了 %d 次。")
	case ruleCycle:
		return say("The passage “%s” appeared %d times, word for word.", "“%s”这段话一字不差地出现了 %d 次。")
	case ruleFlood:
		if v.shuffled {
			return say("The same few characters, as in “%s”, appeared %d times in all.", "“%s”里的几个字符被打乱后反复输出，共 %d 次。")
		}
		if v.Repeated == " " {
			return fmt.Sprintf("White space appeared %d times in a row.", v.Times), fmt.Sprintf("空白字符连续出现了 %d 次。", v.Times)
		}
		return say("“%s” appeared %d times in a row.", "“%s”连续出现了 %d 次。")
	case ruleNearRepeat:
		return say("The same text kept coming back with small changes: “%s” appeared %d times.", "相同的内容稍作改动后反复出现，其中“%s”出现了 %d 次。")
	case ruleCounter:
		return say("“%s” appeared %d times with only its numbers changed.", "“%s”出现了 %d 次，每次只有数字不同。")
	default:
		return fmt.Sprintf("The model thought for %d characters without acting.", v.At),
			fmt.Sprintf("模型已思考 %d 个字符，仍未行动。", v.At)
	}
}
