package reasoning

import (
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
)

// marked splits a case written with ‹ at Keep and › at At. Without marks it expects no cut.
func marked(text string) (plain string, keep, at int) {
	plain = strings.NewReplacer("‹", "", "›", "").Replace(text)
	if before, _, ok := strings.Cut(text, "‹"); ok {
		through, _, _ := strings.Cut(text, "›")
		return plain, length(before), length(through) - 1
	}
	return plain, 0, 0
}

func expectCuts(t *testing.T, newDetector func() *Detector, cases ...string) {
	t.Helper()
	for _, c := range cases {
		text, keep, at := marked(c)
		var got rule.Finding
		if v := newDetector().Feed(text); v != nil {
			got = *v
		}
		if got.Keep != keep || got.At != at {
			t.Errorf("%q: got %+v, want keep %d and at %d", c, got, keep, at)
		}
	}
}

func phraseRules(threshold int, inline bool) *Rules {
	return Compile(Config{
		Phrases: []string{"好。", "嗯。", "执行。", "OK.", "Go.", "Go. Now!", "Let me go.", "Пишу."}, Threshold: threshold,
		InlineRepeat: inline, Sensitivity: "phrases",
	})
}

func TestAHitIsAWholeLine(t *testing.T) {
	expectCuts(t, phraseRules(1, false).reasoningBlock,
		"Plan.\n\n‹好。\n\nm›ore",
		"Plan.\r\n‹ \tgo. \r\n\r\nm›ore",
		"Plan.\n‹**ＯＫ。**\nm›ore",
		"Plan.\n‹__好__.\nm›ore",
		"Plan.\n‹\u3000LET  ME GO．\nm›ore",
		"Plan.\n‹ПИШУ.\nm›ore",
		"Plan.\n好？\nmore",
		"Plan.\n好\nmore",
		"Plan.\nOK. The log shows it.\nmore",
		"Plan. OK.\nmore",
		"Plan.\n* OK.\nmore",
		"Plan.\nOK.*\nmore",
		"Plan.\n好。好。好。\nmore",
	)
}

func TestCodeAndQuotationsDoNotHit(t *testing.T) {
	expectCuts(t, phraseRules(1, false).reasoningBlock,
		"Plan.\n```\nOK.\nx\n```\n‹OK.\nm›ore",
		"Plan.\n  ~~~ text\nOK.\n```\nOK.\nx",
		"Plan.\n````md\n```\nOK.\n```\nOK.\n````\n‹OK.\nm›ore",
		"It printed: ```text\nOK.\nx```\n‹OK.\nm›ore",
		"Use ```x``` or ``` to quote.\n‹OK.\nm›ore",
		"Plan.\n> OK.\n\"OK.\"\n“好。”\nmore",
		"It said: \"first\nOK.\n\nOK.\nlast\"\n‹OK.\nm›ore",
		"它说：“\n好。\n”和「\n好。\n」\n‹好。\n再›想",
		"A docstring:\n\"\"\"\nOK.\n\"\"\"\n‹OK.\nm›ore",
		"A 5\" disk.\n‹OK.\nm›ore",
		"A stray “ "+strings.Repeat("x", quotationReach)+"\n‹OK.\nm›ore",
	)
}

func TestAPhraseMayOpenOrEndAThought(t *testing.T) {
	expectCuts(t, phraseRules(1, false).reasoningBlock,
		"Plan.\n好。",
		"Plan.\n好。\n\n \u3000\n",
		"\n嗯。\n\nA thought.\nAnother.",
		"嗯。\n‹好。\nm›ore",
		"嗯。\nA thought.\n‹好。\nm›ore",
	)
}

func TestOnlyALongParagraphBreaksARun(t *testing.T) {
	expectCuts(t, phraseRules(2, false).reasoningBlock,
		"Plan.\n执行。\nA detour.",
		"Plan.\n好。\n\nshort\n\n‹执行。\nm›ore",
		"好。\n‹好。\nm›ore",
		"Plan.\n好。\n"+strings.Repeat("a", 80)+"\n‹好。\nm›ore",
		"Plan.\n好。\n"+strings.Repeat("a", 81)+"\n好。\nmore",
		"Plan.\n好。\n"+strings.Repeat("字", 30)+"\n‹好。\nm›ore",
		"Plan.\n好。\n"+strings.Repeat("字", 30)+"。\n‹好。\nGo.\nm›ore",
	)
}

func TestOnlyFillerAndRepeatsAreDropped(t *testing.T) {
	expectCuts(t, phraseRules(2, false).reasoningBlock,
		"看日志。\n\n嗯。\n\n先备份。\n\n‹好。\n\n再›改。",
		"Plan.\nGo.\nBack up first.\n‹OK.\nm›ore",
		"Plan.\nSure.\n‹Go.\nSure.\nOK.\nm›ore",
	)
	expectCuts(t, phraseRules(1, false).sustainedBlock, "Plan.\n"+strings.Repeat("好。\n", 6)+"Back up first.\n‹好。\nGo.\nm›ore")
}

func TestAPhraseMayFinishAnInterruptedSentence(t *testing.T) {
	expectCuts(t, Compile(defaults()).reasoningBlock,
		"有两处可疑。可以先从：\n\n- 路由\n- 缓存\n\n开始。\n\n路由更可疑。",
		"迁移要按下面的顺序：\r\n1. 备份。\r\n2. 改表。\r\n执行。\r\n然后核对。",
		"结果会以\n```json\n{}\n```\n输出。\n这样好解析。",
		"The service is written in:\n\nGo.\n\nSo generics are there.",
		"Once these hold,\n- it builds\n- tests pass\ngo.\nOtherwise wait.",
		"可以先从：\n- 路由\n‹好。\n再›想",
		"步骤如下：\n- 备份\n- 改表\n‹执行。\n再›想",
		"先从路由查起。\n- 路由\n‹开始。\n再›想",
		"The plan:\n- build\n- test\n‹Go.\nm›ore",
		"I will start with:\n- build\n‹Let me run.\nm›ore",
	)
}

func TestAPhraseMayAnnounceAQuotation(t *testing.T) {
	expectCuts(t, Compile(defaults()).reasoningBlock,
		"Plan.\nLet me read.\n\n\"It fails on Mondays.\"\n\nSo it is the date.",
		"Plan.\nLet me read.\n> It fails on Mondays.\nSo it is the date.",
		"Plan.\nLet me write.\n```go\nreturn nil\n```\nThat will do.",
		"想好了。\n输出。\n「已完成」\n这样就行。",
		"Plan.\n‹Let me read.\n`m›ain` is next.",
		"想好了。\n‹好。\n“›缓存”是关键。",
		"Plan.\nLet me read.\n“It fails.”\n‹Let me go.\nm›ore",
	)
}

func TestInlineRepeats(t *testing.T) {
	expectCuts(t, phraseRules(1, true).reasoningBlock,
		"Plan.\n‹好。好。好。›好。",
		"Plan.\n‹Go. Go. Go.› Go.",
		"Plan.\n‹Go. Now! Go. OK.›",
		"Plan.\n‹好。 执行。\nm›ore",
		"好。‹好。好。›",
		"Plan.\n好。执行。然后看日志。\nmore",
		"Plan. Go. Go. Go. Go.",
		"```\nGo. Go. Go. Go.",
	)
	expectCuts(t, phraseRules(4, true).reasoningBlock,
		"Plan.\n好。好。好。\nmore",
		"Plan.\n好。好。好。好。",
		"Plan.\n‹好。好。好。好。好。›",
		"Plan.\n‹好。\n好。好。好。\nm›ore",
	)
}

func TestSustainedReasoningNeedsARun(t *testing.T) {
	run := func(hits int) string { return strings.Repeat("好。\n", hits) }
	expectCuts(t, phraseRules(1, false).sustainedBlock, "Plan.\n"+run(7)+"more", "Plan.\n‹"+run(8)+"m›ore")
	expectCuts(t, phraseRules(9, false).sustainedBlock, "Plan.\n"+run(8)+"more")
}

func TestAPhraseFindingNamesThePhraseAsConfigured(t *testing.T) {
	v := phraseRules(2, false).reasoningBlock().Feed("Plan.\n好。\n**let me GO。**\nmore")
	if v == nil || v.Rule != rule.Phrase || v.Sample != "Let me go." || v.Times != 2 {
		t.Errorf("got %+v", v)
	}
}

func TestNormalizePhrase(t *testing.T) {
	for phrase, want := range map[string]string{
		" **ＯＫ。** \r\n": "ok.", "Let  me\tgo.": "let me go.", "好？": "好?", "I’ll go*": "i'll go*",
		"": "", " ** ": "", "a\nb": "", "> Go.": "", "```": "",
	} {
		if got := NormalizePhrase(phrase); got != want {
			t.Errorf("%q: got %q, want %q", phrase, got, want)
		}
	}
}

func TestEveryDefaultPhraseHitsAsItself(t *testing.T) {
	rules := Compile(defaults())
	for _, phrase := range DefaultPhrases() {
		if v := rules.reasoningBlock().Feed("Plan.\n" + phrase + "\nmore"); v == nil || v.Sample != phrase {
			t.Errorf("%q: got %+v", phrase, v)
		}
	}
	expectCuts(t, rules.reasoningBlock, "Plan.\nYes.\nOK.\nDone.\nHmm.\nmore")
}
