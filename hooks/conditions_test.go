package hooks

import (
	"fmt"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
)

// Each test here fails without one condition of the ladder or of the progress count.

func (r *rig) reread(times int) {
	for range times {
		r.act(read("a"))
	}
}

func TestTheFallbackModelIsALastResortForCallsWithTwoStepsToWork(t *testing.T) {
	r := newRig(t)
	r.settings.FallbackModel, r.start.Host.Headless = "other", true
	r.reread(1)
	r.expect(func() string { return r.act(read("a")) }, "- steer narrow narrow - - - - refuse refuse fallback refuse compact refuse refuse stop")
}

func TestAModelIsNotItsOwnFallback(t *testing.T) {
	r := newRig(t)
	r.settings.FallbackModel, r.start.Model.Provider = "local/m", "local"
	r.expect(r.sing, "steer narrow clean thinking-off stop")
}

func TestNothingIsCompactedThatIsNewOrWithNoResumes(t *testing.T) {
	r := newRig(t)
	r.start.Host = Host{Headless: true, CanCompact: true}
	r.expect(func() string { return r.reply("max-tokens", thinking(thought)) }, "steer stop")

	r = newRig(t)
	r.start.Host.Headless, r.settings.MaxResumes = true, 0
	r.reread(3)
	r.expect(r.sing, "stop")

	r = newRig(t)
	r.start.Host.Headless = true
	r.expect(r.sing, "steer narrow clean thinking-off")
	r.receive("plugin:tool-jobs", "The build has finished.")
	r.expect(r.sing, "stop")
}

func TestADoubtfulFindingGetsOneMoreResume(t *testing.T) {
	r := newRig(t)
	r.settings.MaxReasoningChars, r.start.Host = 500, Host{}
	r.expect(func() string { return r.reply("stop", thinking(chapter(r.requests))) }, "steer narrow narrow narrow narrow stop")
}

func TestNoticesAreNotCleanedInTheMiddleOfAClimb(t *testing.T) {
	r := newRig(t)
	for n := range resumesBeforeCleaning - 1 {
		r.sing()
		r.act(edit(n))
	}
	r.expect(r.sing, "steer narrow clean")
	if r.opened.CleanNotices {
		t.Error("the cache was spent one rung early")
	}
}

func TestNoNoteFollowsTheAgentsOwnReminder(t *testing.T) {
	r := newRig(t)
	r.reread(2)
	r.open()
	again := read("a")
	verdict, err := r.guard.AfterCall(Result{Call: Call{Session: "s", Name: again.Tool, Arguments: again.Text}, Content: again.result, Reminded: true})
	if r.must(err); verdict.Finding == nil || verdict.Remedy != nil {
		t.Errorf("%+v", verdict)
	}
}

func TestOnlyAStepsFirstRefusalBringsALastResort(t *testing.T) {
	r := newRig(t)
	r.start.Host.Headless = true
	r.reread(10)
	r.expect(func() string { return r.act(read("a"), read("a")) }, "refuse")
}

func TestRefusalsDoNotEndASessionThatHasJustMovedOrWaits(t *testing.T) {
	r := newRig(t)
	r.reread(9)
	r.act(read("b"))
	r.expect(func() string { return r.act(read("a")) }, "refuse refuse refuse refuse")

	r = newRig(t)
	for range 4 {
		r.reread(11)
		r.act(slowWait)
	}
	if r.ended {
		t.Error("refusals were counted across slow waits")
	}
}

func TestRefuseAfterStretchesOrRemovesTheEnding(t *testing.T) {
	for refuseAfter, want := range map[int]int{10: 30, 20: 60, 0: 100} {
		r := newRig(t)
		r.settings.RefuseAfter = refuseAfter
		for !r.ended && r.requests < 100 {
			r.act(shell(fmt.Sprint("echo step", r.requests), fmt.Sprint("step", r.requests)))
		}
		if r.requests != want {
			t.Errorf("at %d, it took %d requests", refuseAfter, r.requests)
		}
	}
}

func TestAGoalIsFirstOnlyNudgedAndNotInARoundThatWaited(t *testing.T) {
	r := newRig(t)
	for range 3 {
		r.round("Not yet.")
	}
	r.round("Not yet.", func() { r.act(slowWait) })
	r.expectHistory()
	for range 3 {
		r.round("Not yet.")
	}
	if len(r.records) != 2 || r.records[0].Rung != RungSteer || r.records[1].Rung != RungCompact {
		t.Errorf("%+v", r.records)
	}
}

func TestACallThatRanToTheLimitIsStoppedEarlyFromThenOn(t *testing.T) {
	r := newRig(t)
	for range 3 {
		r.reply("max-tokens", junk())
	}
	if r.records[1].Rule != rule.CallCutOff.ID || r.records[2].Kind != rule.Cut || strings.Contains(r.records[2].Reason.En, "limit") {
		t.Errorf("%+v", r.records)
	}
}

func TestNewWordsToAFailingSubagentAreNoProgress(t *testing.T) {
	r := newRig(t)
	for !r.ended && r.requests < 10 {
		r.act(call{Part: calling("send_message", map[string]any{"message": chapter(r.requests)[:50]}), result: "message delivered"})
		r.receive("subagent-settled", "Its closing message:\n"+endedAnswer)
	}
	if !r.ended {
		t.Error("it goes on")
	}
}
