package agents

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/toolcalls"
)

var press = bash("./press", silence)

func TestACountAppliesToCalls(t *testing.T) {
	asked := toolcalls.Config{RefuseAfter: 10, AskedTimes: 60}
	for name, steps := range map[string][]step{
		"an action": times(60, press), "a read": times(60, look), "a failing test": times(60, test), "in one reply": times(60, press.inParallel()),
		"with a look after each": times(60, press, look), "literals": one(func(n int) step { return bash(f("echo %d", n), f("%d", n)) }).times(60),
		"rewrites": one(func(n int) step { return tool("write", "ok", "file_path", "a", "content", n) }).times(60),
	} {
		var batch toolcalls.Batch
		for i, v := range play(asked, steps) {
			if flood := batch.Add(asked, callOf(steps[i])); v.finding != nil || v.progress < toolcalls.Waited || flood != nil {
				t.Fatalf("%s: call %d drew %+v, %+v", name, i+1, v, flood)
			}
		}
	}
}

func TestACountIsUsedUp(t *testing.T) {
	literals := one(func(n int) step { return bash(f("echo %d", n), "") })
	for _, c := range []struct {
		asked         int
		steps         []step
		noted, halted int
	}{
		{60, times(200, press), 64, 110}, {60, times(200, look), 64, 69}, {60, literals.times(400), 244, 290},
		{1_000_000, times(1100, look), 1004, 1009},
	} {
		config := toolcalls.Config{RefuseAfter: 10, AskedTimes: c.asked}
		var batch toolcalls.Batch
		noted := 1 + slices.IndexFunc(play(config, c.steps), func(v verdict) bool { return v.finding != nil })
		halted := 1 + slices.IndexFunc(c.steps, func(s step) bool { return batch.Add(config, callOf(s)) != nil })
		if noted != c.noted || halted < c.halted-1 || halted > c.halted {
			t.Errorf("%s, asked %d times: noted at %d, and one reply stopped at %d", c.steps[0].arguments, c.asked, noted, halted)
		}
	}
}

func onOneSubject() map[string]round {
	thanks := func(n int) step {
		return tool("send_message", f("message delivered as %x", n*7919), "agent_id", "a", "message", name(n))
	}
	return map[string]round{
		"rewriting":          one(func(n int) step { return tool("write", "Updated file", "file_path", "a.md", "content", name(n)) }),
		"rewriting in pi":    one(func(n int) step { return tool("write", "Wrote", "path", "a.md", "content", name(n)).inPi() }),
		"rewriting by shell": one(func(n int) step { return bash(f("cat > a.md <<E\n%s\nE", name(n)), silence) }),
		"chatter":            one(thanks),
		"chatter and waiting": func(n int) []step {
			return []step{thanks(n), tool("wait_agent", `{"timedOut":false}`), tool("todo_write", "ok", "todos", n)}
		},
	}
}

func TestRewritesAndThanksDrawTwoNotesAndNoMore(t *testing.T) {
	for name, round := range onOneSubject() {
		agent, notes := newAgent(defaults), []string{}
		for n := range 200 {
			for i, s := range round(n) {
				v := agent.call(s)
				if v.refused || i == 0 && v.progress != toolcalls.Advanced {
					t.Fatalf("%s: round %d drew %+v", name, n, v)
				}
				if v.finding != nil {
					notes = append(notes, f("%s at %d, certain: %v", v.finding.Rule.ID, n+1, v.finding.Certain))
				}
			}
		}
		id := strings.Fields(name)[0]
		if want := []string{id + " at 10, certain: false", id + " at 30, certain: false"}; !slices.Equal(notes, want) {
			t.Errorf("%s: got %q", name, notes)
		}
	}
}

func TestHearingFromSubagentsIsNoSpinning(t *testing.T) {
	agent := newAgent(defaults)
	for n := range 80 {
		for _, s := range []step{tool("send_message", "delivered", "agent_id", n%2, "message", "Next."), tool("wait_agent", `{"timedOut":false}`)} {
			if v := agent.call(s); v.finding != nil || v.progress == toolcalls.Stale {
				t.Fatalf("round %d drew %+v", n, v)
			}
		}
		agent.Heard()
	}
}

func TestARestartChangesNoVerdict(t *testing.T) {
	turns := map[string][]step{"presses": times(200, press), "a long cycle": one(func(n int) step { return read(name(n%16), 1, 9) }).times(200)}
	for name, c := range spins() {
		turns[name] = c.round.times(40)
	}
	for name, round := range onOneSubject() {
		turns[name] = round.times(35)
	}
	for name, steps := range turns {
		for _, config := range []toolcalls.Config{defaults, {RefuseAfter: 10, AskedTimes: 12}} {
			steady, restarted := newAgent(config), newAgent(config)
			restarted.restarts = true
			for i, s := range steps {
				if want, got := steady.call(s), restarted.call(s); !reflect.DeepEqual(got, want) {
					t.Errorf("%s, call %d: got %+v, want %+v", name, i+1, got, want)
					break
				}
			}
		}
	}
}

func busyAgent() *agent {
	agent := newAgent(defaults)
	for n := range 100 {
		agent.call(read(name(n), 1, 900))
	}
	return agent
}

func TestWhatIsSavedIsSmallAndDamageStartsAnew(t *testing.T) {
	saved := busyAgent().Saved()
	if len(saved) > 5<<10 {
		t.Errorf("%d bytes are saved", len(saved))
	}
	for _, damaged := range []string{"", "not base64!", saved[:len(saved)/8*4], strings.Repeat("/", 4000)} {
		if tracker := toolcalls.Restore(damaged); tracker.Saved() != "" {
			t.Errorf("%.20q was restored", damaged)
		}
	}
}

func BenchmarkSaved(b *testing.B) {
	agent := busyAgent()
	for b.Loop() {
		agent.Saved()
	}
}
