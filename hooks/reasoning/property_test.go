package reasoning

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/rule"
)

// checkProperties asserts what must hold of any text under any settings, and reports whether it was cut.
func checkProperties(t *testing.T, text string, seed uint64) bool {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 2))
	config := defaults()
	config.Phrases = append(config.Phrases, "a", "aa", "a a.")
	config.Threshold, config.InlineRepeat = 1+random.IntN(3), random.IntN(2) == 0
	config.Sensitivity = []string{"phrases", "cautious", "normal", "eager"}[random.IntN(4)]
	config.MaxChars = random.IntN(2) * random.IntN(50000)
	config.Off = rule.Off{switched[random.IntN(len(switched))].Switch: random.IntN(2) == 0}
	rules := Compile(config)
	block := Block{Where: []rule.Where{rule.Reasoning, rule.Reasoning, rule.Answer, rule.Arguments}[random.IntN(4)], SustainedOnly: random.IntN(2) == 0}
	if random.IntN(4) == 0 {
		block.Context, block.EarlierCuts = &Context{}, []uint32{fillerFingerprint, doubtfulFingerprint}
		block.Context.AddRequest(text[:random.IntN(len(text)+1)/8])
	}
	newDetector := func() *Detector { return rules.Detector(block) }

	end := 0
	for _, span := range rules.Loops(block, text) {
		if span.From < end || span.To <= span.From || span.To > length(text) {
			t.Fatalf("seed %d: span %v after %d, in %d characters", seed, span, end, length(text))
		}
		end = span.To
	}

	whole := newDetector().Feed(text)
	for _, largest := range []int{1, 8, 500} {
		d := newDetector()
		for _, piece := range inPieces(text, func() int { return 1 + random.IntN(largest) }) {
			d.Feed(piece)
		}
		if got := d.Feed(""); !reflect.DeepEqual(got, whole) {
			t.Fatalf("seed %d: %+v in pieces of up to %d, but %+v whole", seed, got, largest, whole)
		}
	}
	if whole == nil {
		return false
	}
	runes := []rune(text)
	if whole.Keep < 0 || whole.Keep > whole.At || whole.At > len(runes) {
		t.Fatalf("seed %d: offsets out of order: %+v", seed, whole)
	}
	read := string(runes[:whole.At])
	if strings.TrimSpace(string(runes[:whole.Keep])) == "" && strings.TrimSpace(read) != "" {
		t.Fatalf("seed %d: keeps nothing: %+v", seed, whole)
	}
	if !utf8.ValidString(whole.Sample) || length(whole.Sample) > sampleSize || whole.Rule != rule.Length && whole.Sample == "" {
		t.Fatalf("seed %d: bad sample: %+v", seed, whole)
	}
	kept, dropped := visible(runes[:whole.Keep]), visible(runes[whole.Keep:max(whole.Keep, whole.At-1)])
	switch {
	case whole.Rule == rule.Phrase || whole.Where == rule.Arguments:
	case !whole.Certain && len(dropped) > longestRealWord:
		t.Fatalf("seed %d: %+v is doubtful, and drops %q", seed, whole, string(dropped))
	case whole.Certain && whole.Rule != rule.Singing && !goesRoundAgain(kept, dropped):
		t.Fatalf("seed %d: %+v drops %.100q, which is no repeat", seed, whole, string(dropped))
	}
	if again := newDetector().Feed(read); !reflect.DeepEqual(again, whole) {
		t.Fatalf("seed %d: %+v depends on text after it", seed, whole)
	}
	return true
}

func visible(text []rune) []rune { return slices.DeleteFunc(slices.Clone(text), isSpace) }

// goesRoundAgain reports whether what is dropped only repeats the end of what is kept.
func goesRoundAgain(kept, dropped []rune) bool {
	all := slices.Concat(kept, dropped)
	for from := range kept {
		if slices.Equal(all[from:from+len(dropped)], dropped) {
			return true
		}
	}
	return len(dropped) == 0
}

func TestPropertiesOfMixedText(t *testing.T) {
	healthy := slices.Sorted(maps.Keys(healthyShapes))
	scraps := []string{"\n", "\r\n", " ", "```", "\"", "“", "**", "好。", "Go.", "a", "1", "\u3000", "\xff", "\x00", "🙂"}
	cuts := 0
	for seed := range uint64(150) {
		w := newWriter(scripts[seed%uint64(len(scripts))], seed)
		text := times(1+w.IntN(4), func(int) string {
			switch w.IntN(4) {
			case 0:
				return healthyShapes[pick(w, healthy)](w)
			case 1:
				return pick(w, loopShapes).make(w, w.IntN(12000))
			}
			return strings.Repeat(times(w.IntN(12), func(int) string { return pick(w, scraps) }), 1+w.IntN(2)*w.IntN(2000))
		})
		if checkProperties(t, text, seed) {
			cuts++
		}
	}
	if cuts < 40 {
		t.Errorf("only %d texts were cut, too few to show much", cuts)
	}
}

// FuzzRules repeats part of its input, since mutation alone seldom builds a loop.
func FuzzRules(f *testing.F) {
	f.Add("Plan.\n", "好。\n", uint16(40), uint64(1))
	f.Add("", "!", uint16(9000), uint64(2))
	f.Add(" \n", " ", uint16(3000), uint64(3))
	f.Add("```\n", "Step # done. ", uint16(900), uint64(4))
	f.Add("“", "a a.\r", uint16(700), uint64(5))
	f.Fuzz(func(t *testing.T, start, unit string, rounds uint16, seed uint64) {
		loop := times(min(int(rounds), 20000/(len(unit)+1)), func(i int) string {
			return strings.ReplaceAll(unit, "#", strconv.Itoa(i))
		})
		checkProperties(t, start+loop, seed)
	})
}
