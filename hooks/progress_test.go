package hooks

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

const endedAnswer = Marker + " This turn was ended. The model kept looping."

func TestAnIdleGoalIsNudgedThenPaused(t *testing.T) {
	r := newRig(t)
	r.start.Host.CanCompact, r.restarts = false, true
	for n := 0; !r.ended && n < 100; n++ {
		r.round("Nothing to report yet.")
	}
	r.expectHistory("continuation idle-goal looped-again", "continuation idle-goal looped-again", "limit idle-goal gave-up")
	if r.requests != 1+idleRoundsToPause+2 || !r.last.PauseGoal {
		t.Errorf("%d requests, then %+v", r.requests, r.last)
	}

	r.ended = false
	r.round("Resumed by the user.")
	if r.ended {
		t.Error("a resumed goal got no fresh budget")
	}
}

func TestAGoalGetsMoreRoundsIfItsRepliesAreNewOrItWaitsForAJob(t *testing.T) {
	for name, c := range map[string]struct {
		waiting       bool
		reply         func(n int) string
		untouched, by int
	}{
		"new replies":           {false, func(n int) string { return fmt.Sprintf("%d squared is %d.", n, n*n) }, 28, 71},
		"a job that never ends": {true, func(int) string { return "Let me check on the build." }, 88, 211},
	} {
		r := newRig(t)
		r.start.Host.Waiting = c.waiting
		for n := 0; !r.ended; n++ {
			if r.round(c.reply(n)); n <= c.untouched && len(r.records) > 0 || n > c.by {
				t.Fatalf("%s, round %d: %+v", name, n, r.records)
			}
		}
	}
}

func TestCallsThatTellSomethingNewAreNeverEndedWhateverTheirExitCode(t *testing.T) {
	for name, make := range map[string]func(n int) call{
		"diffs": func(n int) call { return shell(fmt.Sprint("diff a b", n), "> "+chapter(n)[:40]+"\n[exit code: 1]") },
		"falling errors": func(n int) call {
			return shell(fmt.Sprint("./fix ", n, " && make"), fmt.Sprint(900-n, " errors\n[exit code: 2]"))
		},
		"one verdict on each of many files": func(n int) call {
			return shell(fmt.Sprintf("./lint part%d.js", n), fmt.Sprintf("part%d.js: no licence header\n[exit code: 1]", n))
		},
		"checksums": func(n int) call {
			return shell(fmt.Sprintf("sha256sum -c part%d.sum", n), fmt.Sprintf("part%d.bin: FAILED\n[exit code: 1]", n))
		},
		"empty searches": func(n int) call { return shell(fmt.Sprint("grep -r old_", n, "_ ."), "(no output)\n[exit code: 1]") },
	} {
		r := newRig(t)
		r.start.Host.Headless = true
		for n := range 100 {
			if rung := r.act(make(n)); rung != "-" && rung != "steer" && rung != "narrow" {
				t.Fatalf("%s, call %d: %s", name, n, rung)
			}
		}
	}
}

func TestCountingUpEndsSoonIfNothingRuns(t *testing.T) {
	for result, by := range map[string]int{"[stderr]\npython3: cannot open 'job%d.py'": 35, "job%d.py: invalid": 160} {
		r := newRig(t)
		for !r.ended && r.requests < by {
			r.act(shell(fmt.Sprintf("python3 job%d.py", r.requests), fmt.Sprintf(result+"\n[exit code: 2]", r.requests)))
		}
		if !r.ended {
			t.Errorf("%q: still going after %d requests", result, r.requests)
		}
	}
}

func TestOneFailingCallWhoseErrorChangesOnlyInAFigureEndsLate(t *testing.T) {
	for _, format := range []string{"worker 4%03d crashed", "refused (attempt %d)", "bad gateway, trace 3f %02x 07", "%d of 900 done"} {
		r := newRig(t)
		for !r.ended && r.requests < 200 {
			r.act(shell("./deploy", fmt.Sprintf(format+"\n[exit code: 1]", r.requests)))
		}
		if !r.ended || r.requests < 140 {
			t.Errorf("%s: ended %v after %d requests", format, r.ended, r.requests)
		}
	}
}

func TestACountAppliesToCalls(t *testing.T) {
	r := newRig(t)
	r.receive("user", "Tap the down key 80 times.")
	r.expect(func() string { return r.act(shell("./tap", "(no output)")) }, strings.Repeat("- ", 80))
}

func chapter(n int) string {
	var words strings.Builder
	random := rand.New(rand.NewPCG(1, uint64(n)))
	for range 400 {
		words.WriteString([]string{"the ", "a ", "and ", "of "}[random.IntN(4)])
		for range 2 + random.IntN(3) {
			words.WriteString([]string{"ba", "ke", "lo", "mi", "nu", "ra", "so", "ti"}[random.IntN(8)])
		}
		words.WriteString([]string{" ", " ", " ", " ", " ", ". "}[random.IntN(6)])
	}
	return words.String() + "The end."
}

func TestAGoalThatWaitsOrWritesGoesOn(t *testing.T) {
	for name, round := range map[string]func(r *rig, n int){
		"waits": func(r *rig, _ int) {
			r.round("Not yet.", func() { r.act(slowWait) }, func() { r.act(read("status")) })
		},
		"writes": func(r *rig, n int) { r.round(chapter(n)) },
		"edits":  func(r *rig, n int) { r.round("Going on.", func() { r.act(edit(n)) }) },
	} {
		r := newRig(t)
		for n := range 60 {
			round(r, n)
		}
		if len(r.records) > 0 {
			t.Errorf("%s: %+v", name, r.records[0])
		}
	}
}

func TestAGoalThatWritesTheSameChapterIsPaused(t *testing.T) {
	r := newRig(t)
	for range idleRoundsToPause + 2 {
		r.round(chapter(1))
	}
	if !r.ended {
		t.Error("it goes on")
	}
}

func TestAParentOfFailingSubagentsIsToldThenEnded(t *testing.T) {
	delegate := func(r *rig, result string) string {
		return r.act(call{Part: calling("subagent", map[string]any{"prompt": fmt.Sprint("Try ", r.requests)}), result: result})
	}
	t.Run("in the foreground", func(t *testing.T) {
		r := newRig(t)
		r.expect(func() string { return delegate(r, endedAnswer) }, "- steer narrow narrow stop")
	})
	t.Run("in the background", func(t *testing.T) {
		r := newRig(t)
		for n := 0; n < 10 && !r.ended; n++ {
			if delegate(r, fmt.Sprintf("started subagent %08x-1111-4111-8111-111111111111", n)) != "stop" {
				r.answer("Waiting for it.")
			}
			r.endTurn("completed")
			r.receive("subagent-settled", "Its closing message:\n"+endedAnswer)
		}
		r.expectHistory("note failing-subagents recovered", "note failing-subagents recovered", "limit failing-subagents gave-up")
	})
	t.Run("with the same report each time", func(t *testing.T) {
		r := newRig(t)
		for n := 0; n < 200 && !r.ended; n++ {
			if delegate(r, fmt.Sprintf("started subagent %08x-1111-4111-8111-111111111111", n)) != "stop" {
				r.answer("Waiting for it.")
			}
			r.endTurn("completed")
			r.receive("subagent-settled", fmt.Sprintf("Subagent %x finished.\nI could not do it.", n))
		}
		if !r.ended {
			t.Error("it goes on")
		}
	})
	t.Run("a file that quotes an ending", func(t *testing.T) {
		r := newRig(t)
		r.expect(func() string {
			quoting := read(fmt.Sprint("log", r.requests))
			quoting.result += endedAnswer
			return r.act(quoting)
		}, "- - - - - -")
	})
}

func TestAnActionThatKeepsSucceedingIsGivenFiveTimesTheRoom(t *testing.T) {
	r := newRig(t)
	press := call{Part: calling("mcp__desktop__press_key", map[string]any{"key": "Down"}), result: "ok"}
	for r.act(press) != "refuse" && !r.ended && r.requests < 100 {
	}
	if want := 5 * r.settings.RefuseAfter; r.requests != want {
		t.Errorf("refused at call %d, not %d", r.requests, want)
	}
}
