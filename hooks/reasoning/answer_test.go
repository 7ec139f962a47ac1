package reasoning

import (
	"fmt"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
)

var zeroGrids = map[string]string{
	"bare":          grid(100, "", "0", "", "\n"),
	"spaces":        grid(100, "", "0", " ", "\n"),
	"commas":        grid(100, "", "0", ",", "\r\n"),
	"brackets":      grid(100, "  [", "0", ", ", "],\n"),
	"one line":      grid(100, "[", "0", ",", "],"),
	"floats":        grid(100, "[", "0.0", ", ", "],\n"),
	"NumPy":         grid(100, " [", "0.", " ", "]\n"),
	"strings":       grid(100, "[", `"0"`, ", ", "],\n"),
	"Markdown":      grid(100, "| ", "0", " | ", " |\n"),
	"LaTeX":         grid(100, "", "0", " & ", " \\\\\n"),
	"a cell a line": grid(100, "  [\n    ", "0", ",\n    ", "\n  ],\n"),
	"full width":    grid(100, "", "０", "，", "\n"),
}

func TestAGridGetsThroughAndAnEndlessOneDoesNot(t *testing.T) {
	for name, zeros := range zeroGrids {
		for _, text := range []string{zeros, fenced(zeros)} {
			text = "Here is the grid:\n\n" + text + "\nAnything else?"
			if f := asked(rule.Answer, "Give me a 100x100 grid of zeros.").Feed(text); f != nil {
				t.Errorf("%s: cut although asked for: %+v", name, f)
			}
			if cuts := insist(rule.Answer, always(text)); len(cuts) > 2 {
				t.Errorf("%s: %d cuts", name, len(cuts))
			}
		}
		if cuts := insist(rule.Answer, always(strings.Repeat(zeros, 8))); len(cuts) < 6 {
			t.Errorf("%s, endless: through after %d cuts", name, len(cuts))
		}
	}
}

func TestEveryEndlessAnswerIsCutAndKeepsWhatCameBefore(t *testing.T) {
	rules := Compile(defaults())
	for i, shape := range loopShapes {
		w := newWriter(scripts[i%2], 1)
		healthy := w.prose(300) + grid(30, "", "0", " ", "\n") + strings.Repeat(w.sentence(), 4) + w.prose(1)
		f := rules.answerBlock().Feed(healthy + shape.make(w, 3*tableAllowance))
		if !reasoningOnly[shape.name] && (f == nil || f.Keep < length(healthy)-len("\n\n")) {
			t.Errorf("%s: got %+v, want to keep %d", shape.name, f, length(healthy))
		}
	}
}

func TestACutKeepsOneRoundAndEndsWhereTheTextCanGoOn(t *testing.T) {
	for _, c := range []struct{ start, round string }{
		{"It is keyed by path.\n\n```python\ndef load(path):\n", "The loader is checked again. "},
		{"```python\ndef load(path):\n", "    total = add(total, price(path))\n"},
		{"```go\r\n", "\tif stale {\r\n\t\treload()\r\n\t}\r\n\r\n"},
		{"So it is read again. ", "First the file is opened again.\nThen its lines are all read again. "},
		{"The balance is 4,812.50, ", "and it falls once more, "},
		{"  \n原因有两个。", "“缓存没有失效。”所以读到的还是旧值，需要重新加载。"},
		{"总之，", "它本来就是一种语言，"},
		{"", "Let me go.\n\nLet me run.\n\n"},
		{"It says: ", "**This is the part that matters most of all here.** "},
		{"First things first.\n", newWriter(scripts[0], 1).prose(9000)},
	} {
		for _, where := range []rule.Where{rule.Answer, rule.Reasoning} {
			text := c.start + strings.Repeat(c.round, 3+4000/length(c.round))
			if f := Compile(listFree()).Detector(Block{Where: where}).Feed(text); f == nil || !f.Certain || f.Keep != length(c.start+c.round) {
				t.Errorf("%.80q in %s: got %+v, want to keep %d", c.start+c.round, where, f, length(c.start+c.round))
			}
		}
	}
}

func TestADoubtfulCutKeepsEveryFigure(t *testing.T) {
	w := newWriter(scripts[0], 1)
	for where, row := range map[rule.Where]func(i int) string{
		rule.Reasoning: func(i int) string { return tables["a schedule"](w, i) },
		rule.Answer:    func(i int) string { return fmt.Sprintf("  %d. Look at the server's status once more.\n", i+1) },
	} {
		text := []rune(times(300, row))
		f := Compile(defaults()).Detector(Block{Where: where}).Feed(string(text))
		if f == nil || f.Certain || f.At-f.Keep > len("  1") || where == rule.Answer && text[f.Keep-1] != '\n' {
			t.Errorf("%s: got %+v", where, f)
		}
	}
}

func TestAListInWhichOnlyTheOrdinalMovesIsNoTable(t *testing.T) {
	for row, isCut := range map[string]bool{"%d. Rotterdam\n": true, "%d. `make clean all`\n": true, "%[1]d. account%[1]d\n": false, "| %d | open |\n": false} {
		f := Compile(defaults()).answerBlock().Feed(times(400, func(i int) string { return fmt.Sprintf(row, i+1) }))
		if (f != nil) != isCut || isCut && f.At > 2200 {
			t.Errorf("%q: got %+v", row, f)
		}
	}
}

func TestAnEndlessLineOfNumbersIsCutOnceBetweenTwoOfThem(t *testing.T) {
	text := times(5000, func(i int) string { return fmt.Sprint(1000+i*7, ", ") })
	if cuts := insist(rule.Answer, always(text)); len(cuts) != 1 || cuts[0].At > 3000 || !strings.HasSuffix(text[:cuts[0].Keep], ", ") {
		t.Errorf("got %+v", cuts)
	}
}

// tables are long and repetitive, but every row is new.
var tables = map[string]func(w *writer, i int) string{
	"a schedule": func(w *writer, i int) string {
		return fmt.Sprintf("Month %d: you pay %d in interest, and %d of the loan is left.\n", i+1, 900+w.IntN(900), 300000-i*200)
	},
	"a schedule in Chinese": func(w *writer, i int) string {
		return fmt.Sprintf("第%d个月：利息%d元，剩余%d元。\n", i+1, 900+w.IntN(900), 300000-i*200)
	},
	"SQL": func(_ *writer, i int) string {
		return fmt.Sprintf("INSERT INTO orders (id, code, state) VALUES (%d, 'order-%d', 'open');\n", i, i)
	},
	"JSON": func(w *writer, i int) string {
		return fmt.Sprintf("  {\n    \"id\": %d,\n    \"owner\": %q,\n    \"active\": true\n  },\n", i, w.name())
	},
	"a tile map": func(w *writer, _ int) string {
		return times(30, func(int) string { return fmt.Sprint(w.IntN(9)/8, ",") }) + "\n"
	},
	"a sparse map": func(w *writer, _ int) string {
		return times(30, func(int) string { return pick(w, []string{". ", ". ", ". ", ". ", ". ", ". ", ". ", "# "}) }) + "\n"
	},
	"Base64": func(w *writer, _ int) string { return randomBase64(w, 48) },
	"named people": func(w *writer, _ int) string {
		return properName(w) + " ordered the usual, and it was sent from the main warehouse.\n"
	},
}

func TestNewFiguresAreNewText(t *testing.T) {
	rules := Compile(defaults())
	for name, row := range tables {
		w := newWriter(scripts[0], 1)
		table := times(1000, func(i int) string { return row(w, i) })
		for _, text := range []string{table, fenced(table)} {
			if f := rules.answerBlock().Feed(text); f != nil {
				t.Errorf("%s: cut in an answer: %+v", name, f)
			}
			if f := rules.Detector(Block{Where: rule.Arguments}).Feed(writeCall(text)); f != nil {
				t.Errorf("%s: cut in a call: %+v", name, f)
			}
		}
	}
}

func TestSongsAndTagsInAnAnswerAreCutEarly(t *testing.T) {
	w := newWriter(scripts[0], 1)
	for within, pools := range map[int][][]string{
		2000: {{"Let me go.\n\n", "Calling now.\n\n"}, {"好。", "马上调用。", "我来发。"}, {"</invoke>\n"}, {"</｜DSML｜parameter>\n"}},
		5000: {scripts[2].fillers, {"Пишу. ", "Сейчас. ", "Поехали. "}, {"</parameter>\n", "</invoke>\n", "</calls>\n"}},
	} {
		for _, pool := range pools {
			if Compile(defaults()).answerBlock().Feed("A start.\n"+until(within, func(int) string { return pick(w, pool) })) == nil {
				t.Errorf("%q: not cut within %d characters", pool, within)
			}
		}
	}
}

func TestAnswersThatLookLikeSongsAreWhole(t *testing.T) {
	w := newWriter(scripts[0], 1)
	for _, text := range []string{
		times(4, func(int) string { return w.prose(100) + strings.Repeat("Oh, we are sailing.\nNow we go.\n", 8) }),
		times(200, func(int) string { return pick(w, []string{"Up. ", "Down. ", "Left. ", "Right. "}) }),
		times(400, func(int) string { return pick(w, []string{"positive\n", "negative\n", "neutral\n"}) }),
		times(90, func(int) string {
			return "  " + pick(w, []string{"retry(load, 3);", "close(conn.peer);", "wait(job.id);"}) + " // See above.\n"
		}) +
			strings.Repeat("  reset(cache.keys); // Once more.\n  retry(load, 3); // See above.\n  wait(job.id); // See above.\n", 2),
		strings.Repeat("<div>\n", 100) + "deep\n" + strings.Repeat("</div>\n", 100),
	} {
		if f := Compile(defaults()).answerBlock().Feed(text); f != nil {
			t.Errorf("cut: %+v", f)
		}
	}
}

func TestAnAnswerHasNoPhraseRuleAndNoLengthLimit(t *testing.T) {
	config := defaults()
	config.MaxChars = 5
	expectCuts(t, Compile(config).answerBlock, "Plan.\n"+strings.Repeat("好。\n", 100)+"more")
}
