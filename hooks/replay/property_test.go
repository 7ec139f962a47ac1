package replay

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/rule"
)

var sessions = flag.Int("sessions", 100, "how many random sessions to play")

// randomModel has habits: it mostly does again what it did last.
func randomModel(random *rand.Rand) func() response {
	calling := func(calls ...said) response { return response{think: thought, calls: calls} }
	bash := func(command, result string) said {
		return said{tool: "bash", args: fmt.Sprintf(`{"command":%q}`, command), result: result}
	}
	huge := func(size, n int) said { // only its middle may change
		padding := strings.Repeat("a line of output\n", size/34)
		return said{tool: "read", args: `{"file_path":"big.log"}`, result: fmt.Sprint(padding, n, padding)}
	}
	habits := []func(n int) response{
		func(int) response { return response{think: singing.think} },
		func(int) response { return response{think: thought + "Let me go.\n\n" + passage, say: "Done."} },
		func(int) response { return response{think: thought + strings.Repeat(passage, 20)} },
		func(int) response { return response{say: strings.Repeat(passage, 80)} },
		func(int) response { return response{say: "<think>" + singing.think} },
		func(int) response { return response{think: thought} },
		func(int) response { return response{think: thought, finish: "max-tokens"} },
		func(int) response {
			return response{think: thought, finish: "error", failure: "finish_reason: repetition"}
		},
		func(int) response { return response{think: thought, say: "The parser is at fault. Let me open it:"} },
		func(int) response { return response{think: thought, say: placeholder} },
		func(int) response {
			return response{say: `<tool_call>{"name": "bash", "arguments": {"command": "ls"}}</tool_call>`}
		},
		func(int) response { return response{think: thought, say: "Nothing has changed."} },
		func(int) response { return response{say: hooks.Marker + " is the name of a plugin."} },
		func(int) response { return calling(reading) },
		func(int) response { return calling(reading, reading) },
		func(int) response { return calling(slices.Repeat([]said{reading, bash("ls", "a.go")}, 12)...) },
		func(int) response { return calling(bash("make", "no rule\n[exit code: 2]")) },
		func(n int) response { return calling(bash(fmt.Sprint("echo step", n), fmt.Sprint("step", n))) },
		func(n int) response {
			return calling(reading, said{tool: "edit", args: fmt.Sprintf(`{"file_path":"%d.go"}`, n), result: "ok"})
		},
		func(n int) response {
			return calling(said{tool: "job_output", args: `{"job_id":"1"}`, result: "(no new output)", toolMilliseconds: int64(n % 7 / 6 * 30_000)})
		},
		func(n int) response {
			return calling(said{tool: "subagent", args: fmt.Sprintf(`{"prompt":"Try %d"}`, n), result: gaveUp})
		},
		func(int) response {
			return calling(said{tool: "write", args: string(marshal(object{"file_path": "a.md", "content": strings.Repeat(passage, 90)})), result: "ok"})
		},
		func(n int) response { return calling(huge([]int{70_000, 300_000}[n/16%2], n/4)) },
	}
	habit, left, n := habits[0], 0, 0
	return func() response {
		if n, left = n+1, left-1; left < 0 {
			habit, left = habits[random.IntN(len(habits))], []int{0, 0, 1, 3, 7, 40}[random.IntN(6)]
		}
		return habit(n)
	}
}

func playRandomSession(seed uint64) (*liveSession, *hooks.Settings) {
	random := rand.New(rand.NewPCG(seed, 0))
	maybe := func() bool { return random.IntN(2) == 0 }
	settings := hooks.Defaults()
	settings.MaxResumes, settings.RefuseAfter = []int{0, 1, 4, 4}[random.IntN(4)], []int{0, 3, 10}[random.IntN(3)]
	settings.MaxSteps, settings.MaxFailures = []int{0, 0, 5}[random.IntN(3)], []int{0, 0, 3}[random.IntN(3)]
	settings.FallbackModel = []string{"", "", "pro"}[random.IntN(3)]
	live := &liveSession{
		log:  newLog(allFormats[random.IntN(len(allFormats))], "s"),
		host: hooks.Host{Headless: maybe(), CanCompact: maybe(), CanEditHistory: maybe(), CanTurnThinkingOff: maybe()},
	}
	live.guard = hooks.New(agents.Dsh, func(hooks.Model) *hooks.Settings { return &settings }, live, nil)
	model := randomModel(random)
	for range 2 {
		if live.host.GoalActive = maybe(); live.host.GoalActive {
			live.log.goal("active")
		} else {
			live.log.goal("complete")
		}
		reason := live.turn("user", 1+random.IntN(45), model)
		for round := 0; round < 10 && reason == "completed" && live.host.GoalActive; round++ {
			reason = live.turn("goal", 10, model)
		}
	}
	return live, &settings
}

// pastIn gives a line for each past action that a scan finds in a log, with and without its outcome.
func pastIn(t *testing.T, log []byte, change func(*hooks.Settings)) (actions, withOutcomes string) {
	one, err := replayBytes(&scanner{Options: options(change)}, log)
	if err != nil {
		t.Fatal(err)
	}
	for _, session := range one.sessions {
		for _, f := range session.Findings {
			if f.Outcome != "" {
				actions += fmt.Sprintln(f.Turn, f.Action, f.Rule, f.Rung)
				withOutcomes += fmt.Sprintln(f.Turn, f.Action, f.Rule, f.Rung, f.Outcome, f.RecoveredBy)
			}
		}
	}
	return actions, withOutcomes
}

func TestASessionReadsTheSameLiveAndAsALog(t *testing.T) {
	everyRuleOff := func(s *hooks.Settings) {
		s.Threshold, s.MaxResumes, s.RefuseAfter, s.Off = 50, 0, 0, rule.Off{}
		for _, r := range rule.All() {
			s.Off[r.Switch] = r.Switch != ""
		}
	}
	seen := map[string]bool{}
	seeds := []uint64{141, 172, 304, 402} // in these the guard lets an earlier answer stand, which is rare
	for seed := range uint64(*sessions) {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		live, settings := playRandomSession(seed)
		var want string
		for _, r := range live.records {
			want += fmt.Sprintln(r.Turn, r.Kind, r.Rule, r.Rung, r.Outcome, r.RecoveredBy)
			seen[r.Rule], seen[string(r.Kind)], seen[string(r.Rung)], seen[string(r.Outcome)] = true, true, true, true
		}
		actions, got := pastIn(t, live.log.plain(), func(s *hooks.Settings) { *s = *settings })
		if changes := diff.Diff("live", []byte(want), "log", []byte(got)); changes != nil {
			t.Errorf("seed %d:\n%s", seed, changes)
		}
		if seed%3 > 0 {
			continue
		}
		later, _ := pastIn(t, live.log.plain(), everyRuleOff)
		if changes := diff.Diff("same settings", []byte(actions), "other settings", []byte(later)); changes != nil {
			t.Errorf("seed %d:\n%s", seed, changes)
		}
	}
	for name := range strings.FieldsSeq(`cut note refusal continuation limit recovered looped-again gave-up interrupted not-needed
		steer narrow clean thinking-off fallback refuse compact stop max-steps stuck failing-subagents call-flood announced`) {
		if !seen[name] {
			t.Errorf("no session had %s", name)
		}
	}
}
