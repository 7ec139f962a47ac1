package hooks

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/stalls"
)

// The two promises, over random sessions: one that gets somewhere loses nothing, and one that does not is ended.

// fragments make up replies. Many look like a stall, alone or together.
var fragments = []string{
	".", "…", "...", "*", "* * * * *", "-", ":", "：", "C:", "(empty)", "（空）", "OK", "\n", "\n\n", " ", "\r\n", "\u200b", "```", "```sh\n", "`", "> ", "1. ", "</think>",
	announcement, "I'll fix it now.", "接下来我来修改配置：", "让我看看。", "Say yes and I'll go on.", "Let me delete it.", "Done.", "👍", "</parameter>", bareCall,
	`<invoke name="forecast">`, "</invoke>", strings.ReplaceAll(ownMarkup, "read", "forecast"), shortSong, strings.Repeat("好。", 12),
}

func anyReply(random *rand.Rand) string {
	var reply strings.Builder
	for range 1 + random.IntN(4) {
		if random.IntN(5) == 0 {
			reply.WriteRune(rune(1 + random.IntN(1<<(7+random.IntN(9)))))
		} else {
			reply.WriteString(fragments[random.IntN(len(fragments))])
		}
	}
	return reply.String()
}

// anyNewCall gives output that was not seen before, with any exit code.
func anyNewCall(random *rand.Rand) call {
	command := []string{"make", "./check", "diff a b", "grep -r x .", "cat log", fmt.Sprint("./job ", random.IntN(5))}[random.IntN(6)]
	output := strings.Map(func(r rune) rune { return r - '0' + 'k' }, fmt.Sprint(random.Uint64()))
	if code := []int{0, 0, 1, 2, 127}[random.IntN(5)]; code > 0 {
		output += fmt.Sprintf("\n[exit code: %d]", code)
	}
	return shell(command, output)
}

func anyRig(t *testing.T, random *rand.Rand) *rig {
	r := newRig(t)
	coin := func() bool { return random.IntN(2) == 0 }
	r.start.Host = Host{Headless: coin(), Subagent: random.IntN(5) == 0, CanCompact: coin(), CanEditHistory: coin(), CanTurnThinkingOff: coin(), DropsReasoning: coin()}
	if r.restarts = random.IntN(8) == 0; coin() {
		r.settings.FallbackModel = "other"
	}
	r.receive("user", "Please make the build pass.")
	return r
}

func TestAModelThatInsistsIsNeverEndedAndLosesNothing(t *testing.T) {
	questions := 0
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 3))
		r := anyRig(t, random)
		for range 1 + random.IntN(3) {
			before, calls := r.requests, random.IntN(1<<random.IntN(1+random.IntN(8)))
			for range calls {
				if rung := r.act(anyNewCall(random)); rung != "-" {
					t.Fatalf("seed %d: a call with new output drew %s", seed, rung)
				}
			}
			reply, asked := anyReply(random), 0
			again := reply
			if stalls.IsBlank(reply) || random.IntN(2) == 0 {
				again = placeholder
			}
			if r.answer(reply) != "-" {
				if asked++; !stalls.IsPlaceholder(reply) && random.IntN(10) == 0 { // it insists in other words
					if r.answer("Let me read it again.") != "-" {
						t.Fatalf("seed %d: %q was questioned twice", seed, reply)
					}
					break
				}
				r.answer(again)
			}
			delivered := r.message == reply || stalls.IsBlank(reply) && r.message == placeholder
			if r.ended || !delivered || r.last != nil && r.last.Notice != nil || r.requests != before+calls+1+asked || r.opened.CleanLoops || r.opened.ThinkingOff {
				t.Fatalf("seed %d: %q, then %q, gave %q and %+v", seed, reply, again, r.message, r.last)
			}
			questions += asked
			r.endTurn("completed")
			r.receive("user", "And the next one, please.")
		}
	}
	if questions < 500 {
		t.Errorf("only %d replies were questioned, which proves little", questions)
	}
}

func TestARepetitiveAnswerThatTheModelInsistsOnArrivesWhole(t *testing.T) {
	rounds := []string{loopWords, loopLine, "Row, row, row your boat.\n", "0 0 0 0 0 0 0 0\n", "na ", "一二三，齐步走。", "- [ ] check the valve\n- [ ] close the valve\n\n"}
	cuts := 0
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 4))
		r := anyRig(t, random)
		round, fence := rounds[random.IntN(len(rounds))], []string{"", "\n```\n"}[random.IntN(2)]
		whole := []string{"", intro}[random.IntN(2)] + fence + strings.Repeat(round, 1+random.IntN(9000/len(round))) + fence + "That is the whole of it."
		// Where nothing comes before the repetition, going on and starting over look the same.
		startsOver := random.IntN(2) == 0 || strings.HasPrefix(whole, round)
		for rest := whole; r.answer(rest) != "-" && !r.ended; cuts++ {
			if !startsOver {
				rest = rest[len(strings.TrimSuffix(r.message, "\t")):]
			}
		}
		if r.ended || r.message != whole {
			t.Fatalf("seed %d, starting over %v: %d bytes of %d arrived after %d requests: %.200q", seed, startsOver, len(r.message), len(whole), r.requests, r.message)
		}
	}
	if cuts < 200 {
		t.Errorf("only %d cuts, which proves little", cuts)
	}
}

// wasted are steps that get nowhere, however they vary.
var wasted = []func(r *rig, n int){
	func(r *rig, _ int) { r.sing() },
	func(r *rig, _ int) { r.reply("stop", thinking(thought)) },
	func(r *rig, _ int) { r.answer(ownMarkup) },
	func(r *rig, n int) { r.act(shell(fmt.Sprint("echo step", n), fmt.Sprint("step", n))) },
	func(r *rig, n int) { r.act(shell(fmt.Sprint("cat a # try ", n), "the text of a")) },
	func(r *rig, _ int) { r.act(read("a")) },
	func(r *rig, _ int) { r.act(read("a"), read("b")) },
	func(r *rig, n int) { r.act(failing(fmt.Sprint("cat missing", n))) },
	func(r *rig, n int) {
		r.act(shell("./deploy", fmt.Sprintf("503, request id %016x\n[exit code: 1]", uint64(n+1)*0x9e3779b97f4a7c15)))
	},
}

// seenItAll has had the results that the wasted steps will get again.
func seenItAll(t *testing.T, random *rand.Rand) *rig {
	r := anyRig(t, random)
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

func TestEveryEndlessSessionEnds(t *testing.T) {
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 1))
		r := seenItAll(t, random)
		habits := random.Perm(len(wasted))[:1+random.IntN(4)]
		// The stale steps and their two last resorts, the resumes, and a goal's answers and nudges.
		bound, searches := 50, random.IntN(10) == 0
		if searches { // each may rule something out, and a restart recalls only the latest results
			bound, r.restarts = 200, false
		}
		r.play(random, random.IntN(2)*8, bound+1, func(n int) {
			if searches && random.IntN(1+int(seed%20)) > 0 {
				r.act(shell(fmt.Sprint("grep -r absent", n, " ."), "(no output)\n[exit code: 1]"))
			} else {
				wasted[habits[random.IntN(len(habits))]](r, n)
			}
		})
		if r.requests > bound {
			t.Fatalf("seed %d: habits %v are still going after %d requests", seed, habits, r.requests)
		}
	}
}

func TestNoSessionWithSteadyProgressIsEnded(t *testing.T) {
	for seed := range uint64(100) {
		random := rand.New(rand.NewPCG(seed, 2))
		r := seenItAll(t, random)
		gap := 2 + random.IntN(4)
		r.play(random, random.IntN(2)*8, 150, func(n int) {
			switch {
			case n%gap != 0:
				wasted[random.IntN(len(wasted))](r, n)
			case random.IntN(2) == 0:
				r.act(edit(n))
			default:
				r.act(anyNewCall(random))
			}
		})
		if r.ended {
			t.Fatalf("seed %d: ended with progress every %d steps: %+v", seed, gap, r.gaveUp)
		}
	}
}
