package reasoning

import (
	"strings"
	"testing"
)

var switches = map[string]func(*Config) *bool{
	ruleSinging:    func(c *Config) *bool { return &c.Singing },
	ruleCycle:      func(c *Config) *bool { return &c.Cycles },
	ruleFlood:      func(c *Config) *bool { return &c.Floods },
	ruleNearRepeat: func(c *Config) *bool { return &c.NearRepeats },
	ruleCounter:    func(c *Config) *bool { return &c.Counters },
}

func TestEachRuleHasItsOwnSwitch(t *testing.T) {
	for _, shape := range loopShapes {
		t.Run(shape.name, func(t *testing.T) {
			text := "A start.\n" + shape.make(newWriter(scripts[0], 1), shape.within+1000)
			alone, without := Config{}, listFree()
			*switches[shape.rule](&alone), *switches[shape.rule](&without) = true, false
			if v := Compile(alone).Reasoning().Feed(text); v == nil || v.Rule != shape.rule {
				t.Errorf("with only %s on: got %+v", shape.rule, v)
			}
			// Between two changed words, a near repeat may really be verbatim.
			if v := Compile(without).Reasoning().Feed(text); v != nil && (shape.rule != ruleNearRepeat || v.Rule != ruleCycle) {
				t.Errorf("with %s off: got %+v", shape.rule, v)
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
			if v := Compile(config).Reasoning().Feed(text); v != nil {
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

func TestMaxCharsKeepsEverything(t *testing.T) {
	rules := Compile(Config{MaxChars: 5, Sensitivity: "phrases"})
	expectCuts(t, rules.Reasoning, "一二三🙂", "一二三🙂五‹›六")
}

func TestExplainSaysWhatRepeatedAndHowOften(t *testing.T) {
	for _, rule := range []string{rulePhrase, ruleSinging, ruleCycle, ruleFlood, ruleNearRepeat, ruleCounter} {
		english, chinese := Verdict{Rule: rule, Repeated: "100%d", Times: 12}.Explain()
		for _, text := range []string{english, chinese} {
			if !strings.Contains(text, "“100%d”") || !strings.Contains(text, " 12 ") || english == chinese {
				t.Errorf("%s: %q", rule, text)
			}
		}
	}
}

func TestAVerdictQuotesOneRound(t *testing.T) {
	const sentence = "The cache is stale, so the second request must be reading the old value."
	for loop, want := range map[string]string{sentence + "\n\n": sentence, "🎉": "🎉", "</a>\n": "</a>"} {
		v := Compile(listFree()).Reasoning().Feed("First things first.\n" + strings.Repeat(loop, 2000))
		if v == nil || v.Repeated != want {
			t.Fatalf("got %+v, want %q", v, want)
		}
		if rounds := (v.At - 20) / length(loop); v.Times != rounds {
			t.Errorf("%q: got %d times, want %d", loop, v.Times, rounds)
		}
	}
}
