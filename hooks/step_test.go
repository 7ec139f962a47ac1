package hooks

import (
	"fmt"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const announcement = "The listing shows the manifest. Let me open it."

func TestAWrongNudgeCostsNoAnswer(t *testing.T) {
	report := chapter(1) + "\n\n" + announcement
	for name, c := range map[string]struct {
		first string
		then  func(*rig)
		want  *Rewrite
	}{
		"the model declines":    {announcement, func(r *rig) { r.answer("…") }, &Rewrite{RestoreAnswer: true, DropAnswer: true}},
		"it adds a word":        {announcement, func(r *rig) { r.answer("That is all.") }, &Rewrite{RestoreAnswer: true}},
		"it announces again":    {announcement, func(r *rig) { r.answer(announcement) }, &Rewrite{RestoreAnswer: true}},
		"it does the work":      {announcement, func(r *rig) { r.act(read("m")); r.answer("Version 2.") }, nil},
		"work follows a report": {report, func(r *rig) { r.act(read("m")); r.answer("Version 2.") }, &Rewrite{RestoreAnswer: true}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.act(read("list"))
			if r.answer(c.first) != "steer" || r.last.Rewrite != nil || !r.last.Notice.HoldAnswer {
				t.Fatalf("%+v", r.last)
			}
			c.then(r)
			var got *Rewrite
			if r.last != nil {
				got = r.last.Rewrite
			}
			if fmt.Sprint(got) != fmt.Sprint(c.want) || len(r.records) != 1 {
				t.Errorf("got %+v after %d records", got, len(r.records))
			}
		})
	}
}

func TestADeclinedNudgeWasNotNeeded(t *testing.T) {
	r := newRig(t)
	r.act(read("list"))
	r.answer(announcement)
	r.expect(func() string { return r.answer("…") }, "-")
	r.expectHistory("continuation announced not-needed")
}

func TestOnlyTheStepAfterANudgeCanDeclineIt(t *testing.T) {
	r := newRig(t)
	r.act(read("list"))
	r.answer(announcement)
	r.sing()
	r.expect(func() string { return r.answer("…") }, "clean")
}

func TestAServersRepetitionFinishIsACut(t *testing.T) {
	for failure, want := range map[string]string{
		"DeepSeek Messages stream: unsupported stop reason repetition": "steer",
		"model stopped: repetition":                                    "steer",
		"Provider finish_reason: repetition":                           "steer",
		"400: repetition_penalty must be at most 2":                    "-",
	} {
		r := newRig(t)
		r.expect(func() string { return r.reply("error: "+failure, thinking(thought)) }, want)
	}
}

func junk() Part {
	return calling("write", map[string]any{"file_path": "a.md", "content": thought + strings.Repeat("The loader is checked once more. ", 2000)})
}

func TestALoopInArgumentsIsStoppedUnlessSentAgain(t *testing.T) {
	r := newRig(t)
	r.expect(func() string { return r.reply("tool-calls", junk()) }, "steer")
	if r.last.Refusal == "" || r.records[0].Before != "" || strings.Contains(r.records[0].Reason.En, "loader") {
		t.Errorf("%+v, %+v", r.last, r.records)
	}
	r.expect(func() string { return r.reply("tool-calls", junk()) }, "-")

	r.settings.GuardArguments = false
	r.receive("user", "Again.")
	r.expect(func() string { return r.reply("tool-calls", junk()) }, "-")
}

func TestEndlessArgumentsEndTheTurnAfterTheirResult(t *testing.T) {
	r := newRig(t)
	r.expect(func() string { return r.reply("max-tokens", junk()) }, "steer narrow clean thinking-off")
	for !r.ended {
		if r.reply("max-tokens", junk()); r.last.Refusal != "" && r.last.Rewrite.Opening != "" || r.requests > 7 {
			t.Fatalf("request %d: %+v", r.requests, r.last)
		}
	}
}

func TestAFloodOfCallsIsStoppedAndThirtyDifferentOnesAreNot(t *testing.T) {
	for different, want := range map[int]string{3: "steer", 300: "-"} {
		var parts []Part
		for n := range 300 {
			parts = append(parts, read(fmt.Sprint("file", n%different)).Part)
		}
		r := newRig(t)
		r.expect(func() string { return r.reply("tool-calls", parts...) }, want)
	}
}

func TestThinkTagsAreJudgedAsReasoningInAnyChunking(t *testing.T) {
	settings := Defaults()
	settings.GuardAnswers = false
	const opening = "\n<think>\n"
	plain := Try(&settings, rule.Reasoning, "", "\n"+song)
	for size := 1; size < 20; size++ {
		judge := NewJudge(&settings).FirstBlock(rule.Answer, "")
		var found *rule.Finding
		for rest := opening + song; rest != "" && found == nil; rest = rest[min(size, len(rest)):] {
			found = judge.Feed(rest[:min(size, len(rest))])
		}
		if shift := len(opening) - 1; found == nil || found.At != plain.At+shift || found.Keep != plain.Keep+shift {
			t.Errorf("in pieces of %d: %+v, against %+v", size, found, plain)
		}
	}
	for _, answer := range []string{"<think>Short.</think>" + filler, "A <think> tag looks so.\n" + filler} {
		if found := Try(&settings, rule.Answer, "", answer); found != nil {
			t.Errorf("%q: %+v", answer, found)
		}
	}
}

func TestAThinkTagIsClosedAndItsStepContinued(t *testing.T) {
	for content, closes := range map[string]bool{"<think>" + song: true, "<think>" + thought: true, "<think>" + thought + "</think>\n": false} {
		r := newRig(t)
		if r.reply("stop", saying(content)) != "steer" || (r.last.Rewrite.Closing != "") != closes {
			t.Errorf("%.40q: %+v", content, r.last)
		}
	}
	r := newRig(t)
	r.expect(func() string { return r.reply("stop", saying("<think>"+thought+"</think>\nIt is 42.")) }, "-")
}

func TestInterleavedBlocksAreJudgedApart(t *testing.T) {
	r := newRig(t)
	r.open()
	feed := func(block int, text string) *Remedy {
		return r.guard.Feed(Part{Stream: r.start.Stream, Block: block, Where: rule.Reasoning, Text: text}).Remedy
	}
	feed(0, thought+"Let me ")
	feed(1, "Something else.\n")
	if remedy := feed(0, strings.TrimPrefix(filler, thought+"Let me ")); remedy == nil || remedy.Cut.Keep != len(thought) {
		t.Errorf("%+v", remedy)
	}
	feed(2, thought)
	feed(3, thought)
	if remedy := feed(1, song); remedy != nil {
		t.Errorf("a block that was let go was judged from its middle: %+v", remedy)
	}
}

func TestTheSessionsLanguage(t *testing.T) {
	const chinese = "构建在 parser.go 的 parseHeader 这一步失败了，所以先把标记打印出来。\n"
	for _, c := range []struct {
		user, reasoning string
		want            text.Lang
	}{
		{"Fix the build, please.", thought, text.English},
		{"Fix the build, please.", chinese, text.Chinese},
		{"请修好 build。", thought, text.Chinese},
		{"ok", "ビルドが失敗したので、まず印を出力して確認します。\n", text.English},
	} {
		r := newRig(t)
		r.receive("user", c.user)
		// What streams after the verdict depends on timing, and so must not count.
		r.reply("stop", thinking(c.reasoning+strings.Repeat("Go.\n", 8)+strings.Repeat("好。\n", 400)))
		if r.told() != BuiltInPrompt.In(c.want) {
			t.Errorf("%q: told %s", c.user, r.told())
		}
	}

	r := newRig(t)
	r.receive("user", "请读一下这个文件。")
	for r.act(read("a")) != "refuse" && !r.ended && r.requests < 100 {
		if r.last != nil && languageOf(r.told()) != text.Chinese {
			t.Errorf("the note is %s", r.told())
		}
	}
	r.expectIn(r.last.Refusal, "拒绝")
}

func TestCleaningKeepsTheThoughtAroundALoop(t *testing.T) {
	r := newRig(t)
	const after = "So the fix is to close the file only after the flush, in the exporter's last line.\n"
	cleaned, err := r.guard.Clean(OldBlocks{"s", []OldBlock{{rule.Reasoning, filler}, {rule.Reasoning, song + after}, {rule.Answer, "<think>" + song + "</think>Done."}}})
	r.must(err)
	r.expectIn(cleaned.Texts[1], thought, after)
	r.expectIn(cleaned.Texts[2], "<think>"+thought, "</think>Done.")
	if len(cleaned.Texts) != 2 || strings.Count(cleaned.Texts[1]+cleaned.Texts[2], "Let me go") > 2 {
		t.Errorf("%v", cleaned.Texts)
	}
}

func TestANoticeNamesItsRuleInAUUID(t *testing.T) {
	for _, r := range rule.All() {
		if id := noticeID(r.ID, RungNarrow); RuleOfNotice(id) != r || RungOfNotice(id) != RungNarrow || len(id) != 36 || id[14] != '4' {
			t.Errorf("%s: %s", r.ID, id)
		}
	}
}

func TestHugeResultsCompareWhole(t *testing.T) {
	half := strings.Repeat("x", maxCallBytes)
	one, other := bounded(half+"a"+half+"\n[exit code: 1]\n"), bounded(half+"b"+half+"\n[exit code: 1]\n")
	if one == other || bounded(one) != one || !strings.HasSuffix(one, "\n[exit code: 1]") {
		t.Errorf("%s and %s", one, other)
	}
}
