package reasoning

import (
	"fmt"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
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

// insist feeds a text until it gets through, as a model would that writes it again after each cut. It returns the cuts.
func insist(where rule.Where, text func() string) (cuts []*rule.Finding) {
	rules, block := Compile(defaults()), Block{Where: where}
	for len(cuts) < 6 {
		f := rules.Detector(block).Feed(text())
		if f == nil {
			break
		}
		cuts, block.EarlierCuts = append(cuts, f), append([]uint32{f.Fingerprint}, block.EarlierCuts...)
	}
	return cuts
}

func always(text string) func() string { return func() string { return text } }

func TestAFiniteTraceGetsThroughInTwoCutsAndAnEndlessOneDoesNot(t *testing.T) {
	for name, trace := range traces {
		w := newWriter(scripts[0], 1)
		for steps, most := range map[int]int{30: 1, 100: 2} {
			if cuts := insist(rule.Reasoning, func() string { return w.prose(1) + trace(w, steps) + "\n" + w.prose(2000) }); len(cuts) > most {
				t.Errorf("%s, %d steps: %d cuts, the last %+v", name, steps, len(cuts), cuts[len(cuts)-1])
			}
		}
		if cuts := insist(rule.Reasoning, always(trace(w, 6000))); len(cuts) < 6 {
			t.Errorf("%s, endless: through after %d cuts", name, len(cuts))
		}
	}
}

func TestASongEarnsNothingByComingAgain(t *testing.T) {
	w := newWriter(scripts[0], 1)
	for _, text := range []string{
		walk(w, 300, "Let me emit.\n\n", "OK.\n\n", "Doing it now.\n\n"),
		walk(w, 300, scripts[0].fillers[0]+" ", "I'll do it. ", "Okay. "),
		walk(w, 300, "好。", "我来写。", "马上发送。", "现在调用。"),
		strings.Repeat("!", 3000), strings.Repeat("\n", 3000),
	} {
		if cuts := insist(rule.Reasoning, always("A start. "+text)); len(cuts) < 6 || !cuts[0].Certain || *cuts[5] != *cuts[0] {
			t.Errorf("%.40q: %d cuts, the first %+v", text, len(cuts), cuts[0])
		}
	}
}

func TestARelapseEarnsAnExactLoopLittle(t *testing.T) {
	for _, round := range []string{
		"The cache is stale, so the old value is read. But the key has changed, so it cannot be the cache. ",
		"</think>\n", "发。\n\n行。\n\n", "Vamos.\n\nAhora mismo.\n\n",
	} {
		cuts := insist(rule.Reasoning, always("A start.\n"+strings.Repeat(round, 3000)))
		if len(cuts) < 6 || cuts[1].At > 3000 || cuts[5].At > 8500 || !cuts[5].Certain || cuts[5].Keep != length("A start.\n"+round) {
			t.Errorf("%q: got %+v, and in the end %+v", round, cuts[1], cuts[len(cuts)-1])
		}
		other := Block{EarlierCuts: []uint32{cuts[0].Fingerprint, doubtfulFingerprint}}
		if Compile(defaults()).Detector(other).Feed(strings.Repeat("Something else goes round and round here, and then round again. ", 10)) == nil {
			t.Errorf("%q earns another loop an allowance", round)
		}
	}
}

func TestAFillerThatComesAgainCutsOnlyAsASong(t *testing.T) {
	rules := Compile(defaults())
	first := rules.reasoningBlock().Feed("Plan.\nGo.\nmore")
	if first == nil || first.Certain {
		t.Fatalf("got %+v", first)
	}
	again := Block{EarlierCuts: []uint32{first.Fingerprint}}
	expectCuts(t, func() *Detector { return rules.Detector(again) }, "Plan.\nNow.\nmore", "Plan.\n‹"+strings.Repeat("Go.\n", 8)+"m›ore")
	if rules.Detector(again).Feed("Plan.\nGo.\n"+strings.Repeat("And this sentence goes round and round and round again. ", 12)) == nil {
		t.Error("a filler earns a loop an allowance")
	}
}

func TestAChantGetsThroughSoonerTheShorterItIs(t *testing.T) {
	const line = "We shall not be moved from this place.\n"
	for lines, want := range map[int]int{20: 0, 70: 1, 150: 2, 400: 3, 800: 4, 2000: 6} {
		for _, text := range []string{strings.Repeat(line, lines), fenced(strings.Repeat(line, lines))} {
			if cuts := insist(rule.Answer, always("Here it is:\n"+text)); len(cuts) != want {
				t.Errorf("%d lines: %d cuts, want %d", lines, len(cuts), want)
			}
		}
	}
}

func TestAnAnswerWithSeveralChantsCostsOneCut(t *testing.T) {
	text := strings.Repeat("We shall not be moved from this place.\n", 50) + strings.Repeat("The river rises and the night is long.\n", 50)
	if cuts := insist(rule.Answer, always(text)); len(cuts) != 1 {
		t.Errorf("%d cuts", len(cuts))
	}
}

func TestTheFirstCutsOfAnAnswerComeEarly(t *testing.T) {
	for round, within := range map[string]int{
		"The loader is checked once more. ": 1000, "    total = add(total, price(item))\n": 1300, "首先，你需要在服务器上清理内存。": 500,
	} {
		for _, start := range []string{"So:\n", "So:\n```python\n"} {
			if cuts := insist(rule.Answer, always(start+strings.Repeat(round, 2000))); cuts[0].At > max(within, 900) || cuts[1].At > 4*within {
				t.Errorf("%q: cut at %d, then at %d", start+round, cuts[0].At, cuts[1].At)
			}
		}
	}
}
