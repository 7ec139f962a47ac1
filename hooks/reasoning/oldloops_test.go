package reasoning

import (
	"slices"
	"strings"
	"testing"
)

func withoutSpans(text string, spans []Span) string {
	runes := []rune(text)
	for _, span := range slices.Backward(spans) {
		runes = slices.Delete(runes, span.From, span.To)
	}
	return string(runes)
}

func TestThoughtAroundLoopsSurvivesInAnOldBlock(t *testing.T) {
	rules := Compile(defaults())
	eachScript(t, "loops", func(t *testing.T, w *writer) {
		sentence := w.sentence()
		loops := []string{
			walk(w, 600, "Let me go.\n\n", "Let me run.\n\n"),
			walk(w, 600, "好。", "我来写。", "马上调用。"),
			walk(w, 3000, w.fillers[0]+"\n", w.fillers[1]+"\n", w.fillers[2]+"\n"),
			strings.Repeat(sentence, 100),
			strings.Repeat("!", 5000),
			strings.Repeat("</think>\n", 900),
			strings.Repeat(w.prose(300), 20),
		}
		var text string
		var thoughts []string
		for i, loop := range loops {
			thought := w.join(w.words(3+i*3)) + "\n"
			if i == 4 { // it leaves the loop in mid-sentence
				thought = string([]rune(sentence)[:length(sentence)*2/3]) + thought
			}
			text, thoughts = text+thought+loop+"\n", append(thoughts, strings.TrimSpace(thought))
		}
		left := withoutSpans(text, rules.Loops(Block{}, text))
		for _, thought := range thoughts {
			if !strings.Contains(left, thought) {
				t.Errorf("lost %q", thought)
			}
		}
		if length(left) > 2500 {
			t.Errorf("%d of %d characters are left: %q", length(left), length(text), left)
		}
	})
}

func TestHealthyTextHoldsNoOldLoop(t *testing.T) {
	for name, shape := range healthyShapes {
		w := newWriter(scripts[0], 1)
		if spans := Compile(defaults()).Loops(Block{}, w.prose(1)+"Go.\n"+shape(w)); spans != nil {
			t.Errorf("%s: got %v", name, spans)
		}
	}
}

func TestDeliberation(t *testing.T) {
	for _, c := range []struct {
		text            string
		reopened, after int
	}{
		{"Let me write it. Actually, no.", 1, 13},
		{"I’ll go with a map.\n\n**Wait**, a list. Let me write it. Hmm, or a set.", 2, 47},
		{"就这样写。等等，还有缓存。", 1, 8},
		{"Let me write it. Wait. Actually, no.", 1, 19},
		{"It may be the cache. Wait, it is the clock. Let me write it.", 0, 0},
		{"Let me write it. It actually works.", 0, 0},
	} {
		if reopened, after := Deliberation(c.text); reopened != c.reopened || after != c.after {
			t.Errorf("%q: got %d and %d", c.text, reopened, after)
		}
	}
}
