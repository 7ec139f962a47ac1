package reasoning

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
)

var switched = slices.DeleteFunc(slices.Clone(rule.All()), func(r *rule.Rule) bool { return !strings.HasPrefix(r.Switch, "detect") })

func TestEachRuleHasItsOwnSwitch(t *testing.T) {
	for _, shape := range loopShapes {
		t.Run(shape.name, func(t *testing.T) {
			text := "A start.\n" + shape.make(newWriter(scripts[0], 1), shape.within+1000)
			alone, without := Config{}, listFree()
			alone.Off, without.Off = rule.Off{}, rule.Off{shape.rule.Switch: true}
			for _, r := range switched {
				alone.Off[r.Switch] = r != shape.rule
			}
			if v := Compile(alone).reasoningBlock().Feed(text); v == nil || v.Rule != shape.rule {
				t.Errorf("with only %s on: got %+v", shape.rule.ID, v)
			}
			// Between two changed words, a near repeat may really be verbatim.
			if v := Compile(without).reasoningBlock().Feed(text); v != nil && (shape.rule != rule.NearRepeat || v.Rule != rule.Cycle) {
				t.Errorf("with %s off: got %+v", shape.rule.ID, v)
			}
		})
	}
}

func TestSensitivityOrdersTheCuts(t *testing.T) {
	for _, shape := range loopShapes {
		text := shape.make(newWriter(scripts[1], 1), 3*shape.within)
		cutAt := func(sensitivity string) int {
			config := listFree()
			config.Sensitivity = sensitivity
			if v := Compile(config).reasoningBlock().Feed(text); v != nil {
				return v.At
			}
			return 0
		}
		eager, normal, cautious := cutAt("eager"), cutAt("normal"), cutAt("cautious")
		if eager == 0 || eager > normal || normal >= cautious || cutAt("phrases") != 0 {
			t.Errorf("%s: cut at %d, %d and %d, and %d with phrases only", shape.name, eager, normal, cautious, cutAt("phrases"))
		}
	}
}

func TestMaxCharsStopsAtTheEndOfASentenceAndKeepsEverything(t *testing.T) {
	rules := Compile(Config{MaxChars: 8, Sensitivity: "phrases"})
	expectCuts(t, rules.reasoningBlock, "Yes. No", "Yes. Pi is 3.14 or so. ‹M›ore.", "好。一二三🙂五六七。‹八›九", "A line with no stop\r\n‹  m›ore",
		strings.Repeat("x", 8+sentenceReach)+"‹›x")
}

func TestExplainSaysWhatSampleAndHowOften(t *testing.T) {
	for _, by := range []*rule.Rule{rule.Phrase, rule.Singing, rule.Cycle, rule.Flood, rule.NearRepeat, rule.Counter} {
		reason := rule.Finding{Rule: by, Sample: "100%d", Times: 12}.Reason()
		english, chinese := reason.En, reason.Zh
		for _, text := range []string{english, chinese} {
			if !strings.Contains(text, "“100%d”") || !strings.Contains(text, " 12 ") || english == chinese {
				t.Errorf("%s: %q", by.ID, text)
			}
		}
	}
}

func TestAFindingQuotesOneRound(t *testing.T) {
	const sentence = "The cache is stale, so the second request must be reading the old value."
	for loop, want := range map[string]string{sentence + "\n\n": sentence, "🎉": "🎉", "</a>\n": "</a>"} {
		v := Compile(listFree()).reasoningBlock().Feed("First things first.\n" + strings.Repeat(loop, 2000))
		if v == nil || v.Sample != want {
			t.Fatalf("got %+v, want %q", v, want)
		}
		if rounds := (v.At - 20) / length(loop); v.Times != rounds {
			t.Errorf("%q: got %d times, want %d", loop, v.Times, rounds)
		}
	}
}

func TestASampleHoldsNoPartOfACredential(t *testing.T) {
	const secret = "Zq8Xv2Lm9Tr4Wk7Yp3Hd6Bn1"
	for padding := range 90 {
		round := "The file has DB_PASSWORD=" + secret + " and " + strings.Repeat("o", padding%10) + strings.Repeat(" so", padding/4)
		for _, text := range []string{strings.Repeat(round+" ", 60), times(200, func(i int) string { return fmt.Sprint(round, " ", i, " ") })} {
			f := Compile(listFree()).reasoningBlock().Feed(text)
			if reason := f.Reason().En; strings.Contains(reason, secret[:6]) || strings.Contains(reason, secret[len(secret)-6:]) {
				t.Fatal(reason)
			}
		}
	}
}
