package hooks

import (
	"fmt"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

func TestAServersRepetitionFinishIsACut(t *testing.T) {
	for failure, want := range map[string]string{
		"DeepSeek Messages stream: unsupported stop reason repetition": "steer",
		"prediction aborted, token repeat limit reached":               "steer",
		"model stopped: repetition":                                    "steer",
		"Provider finish_reason: repetition":                           "steer",
		"400: repetition_penalty must be at most 2":                    "-",
	} {
		r := newRig(t)
		r.expect(func() string { return r.reply("error: "+failure, thinking(thought)) }, want)
	}
}

func TestAStreamThatBreaksOffInAFloodIsACut(t *testing.T) {
	for answer, want := range map[string]string{"Name |" + strings.Repeat(" |", 31): "steer", "Name | Age |\n|---|---|": "-"} {
		r := newRig(t)
		r.expect(func() string { return r.reply("error: Stream ended without finish_reason", saying(answer)) }, want)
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
	for !r.ended {
		if r.reply("max-tokens", junk()); r.last.Refusal != "" && r.last.Rewrite.Answer != "" || r.requests > 7 {
			t.Fatalf("request %d: %+v", r.requests, r.last)
		}
	}
}

func TestACallCutOffByTheOutputLimitIsAskedForInPieces(t *testing.T) {
	r := newRig(t)
	tooBig := func() string {
		return r.reply("max-tokens", Part{Where: rule.Arguments, Tool: "write", Text: `{"content": "` + chapter(1)})
	}
	r.expect(tooBig, "steer")
	r.expectIn(r.told(), "output limit", "smaller pieces")
	if RuleNamedIn(r.last.Refusal) != rule.CallCutOff || r.last.Rewrite == nil {
		t.Errorf("%+v", r.last)
	}
	r.expect(tooBig, "thinking-off refuse stop")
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
	plain := Try(&settings, Trial{Text: "\n" + song})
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
		if found := Try(&settings, Trial{Where: rule.Answer, Text: answer}); found != nil {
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
		if !strings.HasSuffix(r.told(), BuiltInPrompt.In(c.want)) {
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
