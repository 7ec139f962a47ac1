package reasoning

import (
	"fmt"
	"slices"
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

func TestARequestedGridSurvivesAndAnEndlessOneDoesNot(t *testing.T) {
	for _, sensitivity := range []string{"normal", "eager"} {
		config := defaults()
		config.Sensitivity = sensitivity
		rules := Compile(config)
		for name, zeros := range zeroGrids {
			for _, text := range []string{zeros, fenced(zeros)} {
				if v := rules.answerBlock().Feed("Here is the grid:\n\n" + text + "\nAnything else?"); v != nil {
					t.Errorf("%s: cut: %+v", name, v)
				}
			}
			if v := rules.answerBlock().Feed("Here is the grid:\n\n" + strings.Repeat(zeros, 8)); v == nil || v.Keep < 17 {
				t.Errorf("%s, endless: got %+v", name, v)
			}
		}
	}
}

func TestEveryEndlessAnswerIsCutAndKeepsAllThatItSaidOnce(t *testing.T) {
	rules := Compile(defaults())
	for i, shape := range loopShapes {
		w := newWriter(scripts[i%2], 1)
		healthy := w.prose(300) + zeroGrids["spaces"] + strings.Repeat(w.sentence(), 30) + w.prose(1)
		text := []rune(healthy + shape.make(w, 4*tableRoom))
		f := rules.answerBlock().Feed(string(text))
		if f == nil || f.Keep < length(healthy)-slack(shape) || f.At < length(healthy)+rooms[shapeSong].answer/2 {
			t.Errorf("%s: got %+v, want to keep %d", shape.name, f, length(healthy))
			continue
		}
		kept := strings.ToLower(string(text[:f.Keep]))
		for _, word := range slices.Collect(wordsOf(string(text[f.Keep:max(f.Keep, f.At-1)]))) {
			if !strings.Contains(kept, word) && f.Rule != rule.Flood {
				t.Errorf("%s: loses %q", shape.name, word)
				break
			}
		}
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
		4500: {scripts[2].fillers, {"Пишу. ", "Сейчас. ", "Поехали. "}, {"</parameter>\n", "</invoke>\n", "</calls>\n"}},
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
		times(400, func(int) string { return pick(w, []string{"Up. ", "Down. ", "Left. ", "Right. "}) }),
		times(900, func(int) string { return pick(w, []string{"positive\n", "negative\n", "neutral\n"}) }),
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
