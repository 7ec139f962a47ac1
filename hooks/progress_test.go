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
		r.round(fmt.Sprintf("Round %d: nothing to report yet.", n))
	}
	r.expectHistory("continuation idle-goal looped-again", "continuation idle-goal looped-again", "limit idle-goal gave-up")
	if r.requests != idleRoundsToPause+2 || !r.last.PauseGoal {
		t.Errorf("%d requests, then %+v", r.requests, r.last)
	}

	r.ended = false
	r.round("Resumed by the user.")
	if r.ended {
		t.Error("a resumed goal got no fresh budget")
	}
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

// wasted are steps that get nowhere, however they vary.
var wasted = []func(r *rig, n int){
	func(r *rig, _ int) { r.sing() },
	func(r *rig, _ int) { r.reply("stop", thinking(thought)) },
	func(r *rig, n int) { r.act(shell(fmt.Sprint("echo step", n), fmt.Sprint("step", n))) },
	func(r *rig, n int) { r.act(shell(fmt.Sprint("cat a # try ", n), "the text of a")) },
	func(r *rig, _ int) { r.act(read("a")) },
	func(r *rig, _ int) { r.act(read("a"), read("b")) },
	func(r *rig, n int) { r.act(failing(fmt.Sprint("cat missing", n))) },
	func(r *rig, n int) {
		r.act(shell("./deploy", fmt.Sprintf("503, request id %016x\n[exit code: 1]", uint64(n+1)*0x9e3779b97f4a7c15)))
	},
}

func randomRig(t *testing.T, random *rand.Rand) *rig {
	r := newRig(t)
	coin := func() bool { return random.IntN(2) == 0 }
	r.start.Host = Host{Headless: coin(), CanCompact: coin(), CanEditHistory: coin(), CanTurnThinkingOff: coin(), DropsReasoning: coin()}
	if coin() {
		r.settings.FallbackModel = "other"
	}
	// What the wasted steps will see again.
	r.act(read("a"), read("b"), shell("cat a", "the text of a"), failing("cat missing"), shell("./deploy", "503, request id 9e3779b97f4a7c15\n[exit code: 1]"))
	r.act(read("c"))
	r.requests = 0
	return r
}

// play runs steps until the guard ends the turn, in a goal whose rounds have up to roundLength of them, or with 0 in one turn.
func (r *rig) play(random *rand.Rand, roundLength, most int, step func(n int)) {
	for n := 0; !r.ended && r.requests < most; {
		next := func() { n++; step(n) }
		if roundLength == 0 {
			next()
			continue
		}
		steps := make([]func(), 1+random.IntN(roundLength))
		for i := range steps {
			steps[i] = next
		}
		r.round("Still working on it.", steps...)
	}
}

func TestEverySessionWithoutProgressEnds(t *testing.T) {
	// The stale steps and their two reprieves, the resumes, and a goal's answers and nudges.
	const bound = 50
	for seed := range uint64(400) {
		random := rand.New(rand.NewPCG(seed, 1))
		r := randomRig(t, random)
		habits := random.Perm(len(wasted))[:1+random.IntN(4)]
		r.play(random, random.IntN(2)*8, bound+1, func(n int) { wasted[habits[random.IntN(len(habits))]](r, n) })
		if r.requests > bound {
			t.Fatalf("seed %d: habits %v are still going after %d requests", seed, habits, r.requests)
		}
	}
}

func TestNoSessionWithSteadyProgressIsEnded(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 2))
		r := randomRig(t, random)
		gap := 2 + random.IntN(4)
		r.play(random, random.IntN(2)*8, 150, func(n int) {
			switch {
			case n%gap != 0:
				wasted[random.IntN(len(wasted))](r, n)
			case random.IntN(2) == 0:
				r.act(edit(n))
			default:
				r.act(read(fmt.Sprint("file", n)))
			}
		})
		if r.ended {
			t.Fatalf("seed %d: ended with progress every %d steps: %+v", seed, gap, r.gaveUp)
		}
	}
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
