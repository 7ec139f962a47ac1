package reasoning

import (
	"fmt"
	"strings"
	"testing"
)

func walk(w *writer, steps int, moves ...string) string {
	return times(steps, func(int) string { return pick(w, moves) })
}

// traces are finite texts that a model may need, and that look like loops. Each takes a number of steps.
var traces = map[string]func(w *writer, steps int) string{
	"a maze": func(w *writer, n int) string { return walk(w, n, "North. ", "South. ", "East. ", "West. ") },
	"a maze in lines": func(w *writer, n int) string {
		return walk(w, n, "Go up.\n", "Go down.\n", "Turn left.\n", "Turn right.\n")
	},
	"a maze in Chinese": func(w *writer, n int) string { return walk(w, n, "向上。", "向下。", "向左。", "向右。") },
	"a maze told": func(w *writer, n int) string {
		return walk(w, n, "我向北走。", "我向南走。", "我向东走。")
	},
	"a zigzag":          func(_ *writer, n int) string { return strings.Repeat("Moving right. Moving down. ", n/2) },
	"a zigzag in lines": func(_ *writer, n int) string { return strings.Repeat("east\nsouth\n", n) },
	"a machine's moves": func(w *writer, n int) string { return walk(w, n, "Read. ", "Write. ", "Shift. ", "Erase. ") },
	"an automaton": func(_ *writer, n int) string {
		return strings.Repeat("In state A it reads a zero and goes to B.\nIn state B it reads a one and goes to A.\n", n/2)
	},
	"a numbered run": func(_ *writer, n int) string {
		return times(n, func(i int) string {
			return fmt.Sprintf("Tick %d: the light is %s and the gate stays shut.\n", i, []string{"red", "green"}[i%2])
		})
	},
	"a grid":  func(_ *writer, n int) string { return strings.Repeat(strings.Repeat("0 ", 30)+"\n", n) },
	"a board": func(_ *writer, n int) string { return strings.Repeat(strings.Repeat(". ", 30)+"\n", n) },
	"a tape":  func(_ *writer, n int) string { return strings.Repeat("0", n*20) },
	"a table": func(_ *writer, n int) string {
		return times(n*3, func(i int) string { return fmt.Sprintf("After %d days the pond holds %d lilies.\n", i, i*i) })
	},
}

func TestARebuiltTraceGetsThroughAndAnEndlessOneDoesNot(t *testing.T) {
	rules := Compile(defaults())
	for name, trace := range traces {
		w := newWriter(scripts[0], 1)
		first := rules.reasoningBlock().Feed(w.prose(1) + trace(w, 100))
		if first == nil || first.Certain {
			t.Errorf("%s: got %+v, want an uncertain cut", name, first)
			continue
		}
		again := Block{Rebuilt: []uint32{first.Fingerprint}}
		for other, rebuild := range traces {
			if d := rules.Detector(again); d.Feed(w.prose(1)+rebuild(w, 100)+"\n"+w.prose(2000)) != nil || d.Spared() == nil {
				t.Errorf("%s, rebuilt as %s: got %+v, spared %+v", name, other, d.Feed(""), d.Spared())
			}
		}
		if f := rules.Detector(again).Feed(trace(w, 3000)); f == nil || !f.Certain {
			t.Errorf("%s, endless: got %+v", name, f)
		}
		if spans := rules.Loops(Block{}, trace(w, 100)); spans != nil {
			t.Errorf("%s: a loop in hindsight: %v", name, spans)
		}
	}
}

func TestACertainLoopGetsNoRoomWhenItIsRebuilt(t *testing.T) {
	rules, w := Compile(listFree()), newWriter(scripts[0], 1)
	for _, text := range []string{
		walk(w, 300, "Let me emit.\n\n", "OK.\n\n", "Doing it now.\n\n"),
		walk(w, 300, scripts[0].fillers[0]+" ", "I'll do it. ", "Okay. "),
		walk(w, 300, "好。", "我来写。", "马上发送。", "现在调用。"),
		strings.Repeat("The cache is stale, so the second request must be reading the old value. ", 50),
		strings.Repeat("!", 3000), strings.Repeat("</think>\n", 500), strings.Repeat("\n", 3000),
	} {
		first := rules.reasoningBlock().Feed("A start.\n" + text)
		if first == nil || !first.Certain {
			t.Errorf("%.40q: got %+v", text, first)
			continue
		}
		rebuilt := []uint32{first.Fingerprint, uint32(shapeMoves)}
		if again := rules.Detector(Block{Rebuilt: rebuilt}).Feed("A start.\n" + text); again == nil || *again != *first {
			t.Errorf("%.40q: got %+v, then %+v", text, first, again)
		}
	}
}

func TestASongInUnknownWordsIsCertainAfterSomeHundredsOfLines(t *testing.T) {
	rules := Compile(defaults())
	for _, round := range []string{"发。\n\n行。\n\n", "Vamos.\n\nAhora mismo.\n\n", "Пишу. Сейчас. "} {
		song := "A start.\n" + strings.Repeat(round, 300)
		first := rules.reasoningBlock().Feed(song)
		if f := rules.Detector(Block{Rebuilt: []uint32{first.Fingerprint}}).Feed(song); f == nil || !f.Certain {
			t.Errorf("%q: got %+v", round, f)
		}
		if left := withoutSpans(song, rules.Loops(Block{}, song)); length(left) > 50 {
			t.Errorf("%q: hindsight leaves %q", round, left)
		}
	}
}

func TestAFillerThatIsRebuiltCutsOnlyAsASong(t *testing.T) {
	rules := Compile(defaults())
	first := rules.reasoningBlock().Feed("Plan.\nGo.\nmore")
	if first == nil || first.Certain {
		t.Fatalf("got %+v", first)
	}
	again := Block{Rebuilt: []uint32{first.Fingerprint}}
	expectCuts(t, func() *Detector { return rules.Detector(again) }, "Plan.\nNow.\nmore", "Plan.\n‹"+strings.Repeat("Go.\n", 8)+"m›ore")
}

func TestARebuiltRoundOfSentencesMayBeAnAutomaton(t *testing.T) {
	rules := Compile(Config{})
	const round = "The light is red, so it turns green.\nThe light is green, so it turns amber.\nThe light is amber, so it turns red.\n"
	first := rules.Detector(Block{}).Feed(strings.Repeat(round, 50))
	if first == nil {
		t.Fatal("it was not cut the first time")
	}
	again := Block{Rebuilt: []uint32{first.Fingerprint}}
	if f := rules.Detector(again).Feed("Once more.\n" + strings.Repeat(round, 50)); f != nil {
		t.Errorf("a finite run was cut again: %+v", f)
	}
	if f := rules.Detector(again).Feed(strings.Repeat(round, 500)); f == nil || !f.Certain {
		t.Errorf("an endless run: %+v", f)
	}
}
