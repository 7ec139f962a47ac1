package reasoning

import (
	"strings"
	"testing"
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

func TestAnAnswerIsCutOnlyAfterEightThousandRepeatedCharacters(t *testing.T) {
	rules := Compile(defaults())
	for _, shape := range loopShapes {
		eachScript(t, shape.name, func(t *testing.T, w *writer) {
			start := w.prose(1000)
			v := rules.answerBlock().Feed(start + shape.make(w, 90000))
			if v == nil || v.At < length(start)+answerFloor-len("\n\n") || v.Keep < length(start)-len("\n\n") {
				t.Errorf("got %+v for a loop that starts at %d", v, length(start))
			}
		})
	}
}

func TestACutAnswerKeepsAllThatItSaidOnce(t *testing.T) {
	rules := Compile(defaults())
	for _, shape := range loopShapes {
		w := newWriter(scripts[0], 1)
		healthy := w.prose(300) + zeroGrids["spaces"] + strings.Repeat(w.sentence(), 30) + w.prose(1)
		if v := rules.answerBlock().Feed(healthy + shape.make(w, 90000)); v == nil || v.Keep < length(healthy)-len("\n\n") {
			t.Errorf("%s: got %+v, want to keep %d", shape.name, v, length(healthy))
		}
	}
}

func TestAnAnswerHasNoPhraseRuleAndNoLengthLimit(t *testing.T) {
	config := defaults()
	config.MaxChars = 5
	expectCuts(t, Compile(config).answerBlock, "Plan.\n"+strings.Repeat("好。\n", 1000)+"more")
}
