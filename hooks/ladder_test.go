package hooks

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
)

func TestTheLadderSkipsWhatIsNotOffered(t *testing.T) {
	for name, c := range map[string]struct {
		setUp func(*rig)
		want  string
	}{
		"chat":           {func(*rig) {}, "steer narrow clean thinking-off stop"},
		"headless":       {func(r *rig) { r.start.Host.Headless = true }, "steer narrow clean thinking-off compact stop"},
		"goal":           {func(r *rig) { r.start.Host.GoalActive = true }, "steer narrow clean thinking-off compact stop"},
		"subagent":       {func(r *rig) { r.start.Host.Headless, r.start.Host.Subagent = true, true }, "steer narrow clean thinking-off stop"},
		"fallback model": {func(r *rig) { r.settings.FallbackModel = "other" }, "steer narrow clean fallback stop"},
		"bare host":      {func(r *rig) { r.start.Host = Host{Headless: true} }, "steer narrow narrow narrow stop"},
		"no resumes":     {func(r *rig) { r.settings.MaxResumes, r.start.Host.Headless = 0, true }, "stop"},
		"switched off": {func(r *rig) {
			r.start.Host.Headless = true
			r.settings.CleanContext, r.settings.StepWithoutThinking, r.settings.CompactBeforeGivingUp = false, false, false
		}, "steer narrow narrow narrow stop"},
	} {
		for _, restarts := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", restarts ", restarts), func(t *testing.T) {
				r := newRig(t)
				r.restarts = restarts
				c.setUp(r)
				r.expect(r.sing, c.want)
				if len(r.gaveUp) != 1 || r.last.FailRun != (r.start.Host.Headless && !r.start.Host.Subagent) {
					t.Errorf("gave up %d times, with %+v", len(r.gaveUp), r.last)
				}
			})
		}
	}
}

func TestWordsThatHaveJustFailedAreNotRepeated(t *testing.T) {
	r := newRig(t)
	r.settings.MaxResumes, r.settings.ResumePrompt = 12, "My own words."
	r.reply("stop", thinking(thought))
	var told []string
	for range 11 {
		r.sing()
		if told = append(told, r.told()); len(told) > 1 && told[len(told)-1] == told[len(told)-2] {
			t.Errorf("told twice: %s", r.told())
		}
	}
	if told[0] != "My own words." {
		t.Errorf("the first cut was followed by %q", told[0])
	}
}

func TestEachRungShapesTheNextRequestOnly(t *testing.T) {
	r := newRig(t)
	var got []string
	for range 5 {
		r.sing()
		got = append(got, fmt.Sprint(r.opened.CleanLoops, r.opened.CleanNotices, r.opened.ThinkingOff))
	}
	r.endTurn("completed")
	r.open()
	got = append(got, fmt.Sprint(r.opened.CleanLoops, r.opened.CleanNotices, r.opened.ThinkingOff))
	const none = "false false false"
	if want := []string{none, none, "true false false", "true true false", "false false true", none}; fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got %q", got)
	}
}

func TestTheEndingSaysWhatWasTriedAndTheWaysOut(t *testing.T) {
	r := newRig(t)
	r.start.Host.GoalActive = true
	r.expect(r.sing, "steer narrow clean thinking-off")
	r.reply("stop", thinking(placeholder), saying(ownMarkup))
	r.expect(r.sing, "stop")
	r.expectIn(r.last.Rewrite.Answer, Marker+" This turn was ended.", "cleaning the context, a step without thinking, compacting", "/repeat-guard off", "/goal resume")
	if !r.last.PauseGoal {
		t.Error("the goal was not paused")
	}
}

func TestALoneFillerNeverEndsTheTurn(t *testing.T) {
	for resumes, want := range []string{"- -", "steer -", "steer -", "steer -"} {
		r := newRig(t)
		r.settings.MaxResumes = resumes
		r.expect(func() string { return r.reply("stop", thinking(filler), saying("Done.")) }, want)
	}
}

func TestRelapsesWithRealWorkAreCleanedAndNeverEnded(t *testing.T) {
	r := newRig(t)
	n := 0
	var cleaned []int
	r.expect(func() string {
		n++
		rung := r.sing()
		if r.act(edit(n)); r.opened.CleanNotices {
			cleaned = append(cleaned, n)
		}
		return rung
	}, strings.Repeat("steer ", 9))
	if fmt.Sprint(cleaned) != "[5 9]" {
		t.Errorf("cleaned after relapses %v", cleaned)
	}
}

func TestWhatRefillsTheBudget(t *testing.T) {
	for name, c := range map[string]struct {
		between func(*rig)
		want    string
	}{
		"an edit":                   {func(r *rig) { r.act(edit(1)) }, "steer"},
		"a new result":              {func(r *rig) { r.act(read("b")) }, "steer"},
		"an answer":                 {func(r *rig) { r.answer("It is fixed.") }, "steer"},
		"the user":                  {func(r *rig) { r.receive("user", "Go on.") }, "steer"},
		"a known result":            {func(r *rig) { r.act(read("a")) }, "narrow"},
		"an idle call":              {func(r *rig) { r.act(shell("echo step", "step")) }, "narrow"},
		"a slow wait":               {func(r *rig) { r.act(slowWait) }, "narrow"},
		"a plugin":                  {func(r *rig) { r.receive("plugin:other", "Hello.") }, "narrow"},
		"another agent":             {func(r *rig) { r.receive("agent-message", "Hello.") }, "narrow"},
		"the next round of a goal":  {func(r *rig) { r.round("Still at it.") }, "narrow"},
		"a subagent that succeeded": {func(r *rig) { r.receive("subagent-settled", "Subagent 1 finished.\nIt is in the lexer.") }, "steer"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.act(read("a"))
			r.sing()
			c.between(r)
			r.expect(r.sing, c.want)
			if recovered := r.records[0].Outcome == OutcomeRecovered; recovered != (c.want == "steer" && name != "the user") {
				t.Errorf("the outcome is %s", r.records[0].Outcome)
			}
		})
	}
}

func TestStopDropsWhatWasPlanned(t *testing.T) {
	r := newRig(t)
	r.expect(r.sing, "steer narrow clean thinking-off")
	r.endTurn("aborted")
	r.expect(r.sing, "steer")
	if r.opened.ThinkingOff || r.records[3].Outcome != OutcomeInterrupted {
		t.Errorf("%+v, after %+v", r.opened, r.records[3])
	}
}

func TestAnUnconfirmedRemedyCostsNothing(t *testing.T) {
	r := newRig(t)
	for range 10 {
		r.open()
		if r.guard.Feed(Part{Stream: r.start.Stream, Where: rule.Reasoning, Text: song}).Remedy == nil {
			t.Fatal("no remedy")
		}
		r.guard.EndStep(StepEnd{Stream: r.start.Stream})
	}
	r.expectHistory()
	r.expect(r.sing, "steer")
}

func TestTheSecondOutputLimitGetsAStepWithoutThinking(t *testing.T) {
	for want, offered := range map[string]bool{"steer thinking-off stop": true, "steer stop": false} {
		r := newRig(t)
		r.start.Host.CanTurnThinkingOff = offered
		r.expect(func() string { return r.reply("max-tokens", thinking(thought)) }, want)
		r.expectIn(r.last.Rewrite.Answer, "output limit")
	}
}

func TestAnEndingIsNoContinuation(t *testing.T) {
	r := newRig(t)
	r.settings.MaxResumes = 1
	r.expect(func() string { return r.reply("stop", thinking(thought)) }, "steer stop")
	r.expectHistory("continuation unfinished looped-again", "limit unfinished gave-up")
}

func TestTheUsersLimitSaysNothingOfARemedy(t *testing.T) {
	r := newRig(t)
	r.settings.MaxSteps = 2
	r.act(edit(1))
	r.receive("user", "And another thing.")
	r.act(edit(2))
	r.expect(r.sing, "steer stop")
	r.expectHistory("cut phrase interrupted", "limit max-steps gave-up")
}

func TestMaxFailuresSurvivesARestart(t *testing.T) {
	r := newRig(t)
	r.settings.MaxFailures, r.restarts = 3, true
	r.expect(func() string { return r.act(failing(fmt.Sprint("make ", r.requests))) }, "- - - stop")
}

func TestHammeringIsRemindedRefusedAndEnded(t *testing.T) {
	for want, headless := range map[string]bool{
		"- - steer narrow narrow - - - - refuse refuse refuse stop":                false,
		"- - steer narrow narrow - - - - refuse refuse compact refuse refuse stop": true,
	} {
		r := newRig(t)
		r.start.Host.Headless = headless
		r.expect(func() string { return r.act(read("secret-path")) }, want)
		if strings.Contains(fmt.Sprint(r.records, r.last), "secret-path") {
			t.Errorf("arguments were kept: %v", r.records)
		}
	}
}

func TestTheCallsOfOneStepCountOnce(t *testing.T) {
	r := newRig(t)
	for range 9 {
		r.act(read("a"))
	}
	before := len(r.records)
	r.expect(func() string { return r.act(read("a"), read("a"), read("a")) }, "refuse refuse refuse stop")
	if added := len(r.records) - before; added != 4 {
		t.Errorf("%d records", added)
	}
}

func TestObserveModeChangesNothing(t *testing.T) {
	r := newRig(t)
	r.settings.Mode, r.settings.MaxSteps = ModeObserve, 3
	r.expect(func() string { return r.reply("stop", thinking(song), saying("Done.")) }, "-")
	r.expect(func() string { return r.reply("stop", thinking(thought)) }, "- - - -")
	const stall = "continuation unfinished observed"
	r.expectHistory("cut phrase observed", stall, stall, "limit max-steps observed", stall, stall)
	if r.opened != (Opened{Verdict: r.opened.Verdict, Watch: true}) {
		t.Errorf("the request was changed: %+v", r.opened)
	}
}

func TestOffCoversSubagents(t *testing.T) {
	r := newRig(t)
	r.open()
	r.must(r.guard.Switch(Switch{"s", true}))
	r.start = StepStart{Stream: 10, Session: "child", Parent: "s", Turn: 1}
	r.expect(r.sing, "-")
	r.must(r.guard.Switch(Switch{"s", false}))
	r.expect(r.sing, "steer")
	if record := r.records[0]; record.Parent != "s" || record.ParentTurn != 1 {
		t.Errorf("%+v", record)
	}
}

func TestIdleSessionsKeepOnlyTheirMemo(t *testing.T) {
	r := newRig(t)
	for range 9 {
		r.act(read("a"))
	}
	r.round("Still at it.")
	before := r.guard.Memo("s")
	other := *r
	for n := range 3 * warmSessions {
		other.start.Session, other.start.Stream = fmt.Sprint("other", n), int64(1000*n+1000)
		other.act(read("a"))
		other.endTurn("completed")
	}
	if s := r.guard.sessions["s"]; s.calls != nil || s.Memo != before || before.SinceProgress.IdleRounds+before.SinceProgress.Staleness == 0 {
		t.Errorf("%+v, against %+v", s.Memo, before)
	}
	r.expect(func() string { return r.act(read("a")) }, "refuse")
}

func TestTheOldestIdleSessionGivesWayButNotItsSwitch(t *testing.T) {
	r := newRig(t)
	r.must(r.guard.Switch(Switch{"s", true}))
	r.endTurn("completed")
	for n := range maxSessions + 10 {
		r.start.Session = fmt.Sprint("other", n)
		r.receive("goal", "")
		r.endTurn("completed")
	}
	if len(r.guard.sessions) > maxSessions || !r.guard.Memo("s").Off {
		t.Errorf("%d sessions are kept, and the memo is %+v", len(r.guard.sessions), r.guard.Memo("s"))
	}
}

func TestARestartRefillsNoToolCounter(t *testing.T) {
	r := newRig(t)
	r.restarts = true
	r.expect(func() string { return r.act(read("a")) }, "- - steer narrow narrow - - - - refuse refuse refuse stop")
}

func TestCompactionTakesOnlyStepsThatHoldNothingNew(t *testing.T) {
	r := newRig(t)
	r.start.Host.Headless = true
	r.act(read("a"))
	r.sing()
	r.act(shell("grep -r absent .", "(no output)\n[exit code: 1]"))
	r.act(read("a"))
	r.expect(r.sing, "narrow clean thinking-off compact")
	if r.last.CompactSteps != 5 || !slices.Contains(r.last.YieldsTo, "user") {
		t.Errorf("%+v", r.last)
	}
}

func TestARungWithNoEffectIsNotClaimed(t *testing.T) {
	r := newRig(t)
	r.expect(r.sing, "steer narrow clean")
	r.guard.NoEffect(NoEffect{"s"})
	r.expect(r.sing, "thinking-off stop") // it thinks all the same
	if r.records[2].Rung != RungNarrow || r.records[3].Rung != RungNarrow || strings.Contains(r.message, "cleaning") || strings.Contains(r.message, "without thinking") {
		t.Errorf("%s, after %+v", r.message, r.records)
	}
}

func TestAStepOnTheFallbackModelIsRecordedUnderIt(t *testing.T) {
	r := newRig(t)
	r.settings.FallbackModel = "other"
	r.expect(r.sing, "steer narrow clean fallback stop")
	if r.records[3].Model != "m" || r.records[4].Model != "other" || r.gaveUp[0].UsualModel.ID != "m" {
		t.Errorf("%+v", r.records)
	}
}

func TestALaterEngineRecordsAnEndingThatWasNotConfirmed(t *testing.T) {
	r := newRig(t)
	r.settings.MaxResumes, r.start.Folder = 1, "/work"
	r.sing()
	r.open()
	ending := r.guard.Feed(Part{Stream: r.start.Stream, Where: rule.Reasoning, Text: song}).Remedy
	r.memo = *ending.Memo
	r.restart()
	r.guard.Confirm(Confirmation{Session: "s", Remedy: ending.ID, Receipt: ending.Receipt, Before: "before"})
	if len(r.gaveUp) != 1 || r.gaveUp[0].Folder != "/work" || r.records[0].Outcome != OutcomeLoopedAgain || r.records[1].Before != "before" {
		t.Errorf("%+v, %+v", r.gaveUp, r.records)
	}
}

func TestOutcomesSettleWhenTheAgentQuits(t *testing.T) {
	r := newRig(t)
	r.sing()
	r.guard.Close()
	r.expectHistory("cut phrase interrupted")
}

func TestWorkIsToldFromAnAnswer(t *testing.T) {
	r := newRig(t)
	r.sing()
	r.act(edit(1))
	r.sing()
	r.answer("I am stuck.")
	if r.records[0].RecoveredBy != ByWork || r.records[1].RecoveredBy != ByAnswer {
		t.Errorf("%+v", r.records)
	}
}

func TestAnEndingGivesItsRuleAndWhatWasFound(t *testing.T) {
	r := newRig(t)
	for !r.ended {
		r.sing()
	}
	if !strings.HasSuffix(r.message, strings.TrimSpace(thought)) || RuleNamedIn(r.message) == nil {
		t.Errorf("after songs: %s", r.message)
	}

	r = newRig(t)
	r.reply("tool-calls", saying("The leak is in the pool."), read("a").Part)
	for !r.ended {
		r.act(read("a"))
	}
	if !strings.HasSuffix(r.message, "The leak is in the pool.") || RuleNamedIn(r.message) != rule.Repeat {
		t.Errorf("after calls: %s", r.message)
	}
}

func TestAnEndingForLongThoughtsSpeaksOfNoLoop(t *testing.T) {
	r := newRig(t)
	r.settings.MaxReasoningChars = 500
	for !r.ended {
		r.reply("stop", thinking(chapter(r.requests)))
	}
	if r.expectIn(r.message, "maxReasoningChars"); strings.Contains(r.message, "looping") {
		t.Error(r.message)
	}
}

func TestEachJobHasOneSwitch(t *testing.T) {
	r := newRig(t)
	r.settings.GuardToolCalls, r.settings.ContinueStalls = false, false
	for range 200 {
		r.act(read("a"))
	}
	r.act(slices.Repeat([]call{read("a")}, 100)...)
	r.reply("stop", thinking(thought))
	r.reply("max-tokens", read("b").Part)
	for range 20 {
		r.round(announcement)
	}
	r.expectHistory()
	r.expect(r.sing, "steer")
}
