package agents

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/toolcalls"
)

// randomTurn draws from few calls, so that it spins often.
func randomTurn(seed uint64) []step {
	random := rand.New(rand.NewPCG(seed, 0))
	pool := []step{
		look, read("b", 1, 9), grep("x", "No matches found"), grep("y", "a.go"), poll("1", "building"), bash("echo a", "a"),
		test, lint, edit("a", "b"), edit("b", "a"), edit("c", "d").rejected(),
	}
	random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	pool = pool[:1+random.IntN(4)]
	return one(func(int) step { return pool[random.IntN(len(pool))] }).times(60)
}

func TestIncidentalDifferencesChangeNoVerdict(t *testing.T) {
	for seed := range uint64(100) {
		clean, noisy := newAgent(defaults), newAgent(defaults)
		for i, s := range randomTurn(seed) {
			want := clean.call(s)
			s.arguments = f(`{ "description": "try %d", %s`, i, s.arguments[1:])
			if s.isError {
				s.result += f("\npid %d, 12:00:%02d, took %dms", 990+i, i, i*i)
			}
			if got := noisy.call(s); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, call %d: got %+v, want %+v", seed, i+1, got, want)
			}
		}
	}
}

func TestNoCallAdvancesTwiceWithOneResult(t *testing.T) {
	for seed := range uint64(100) {
		agent, ran := newAgent(defaults), map[step]bool{}
		for i, s := range randomTurn(seed) {
			if agent.call(s).progress == toolcalls.Advanced && ran[s] {
				t.Fatalf("seed %d: call %d advanced again", seed, i+1)
			}
			ran[s] = true
		}
	}
}

func TestOnlyACallThatRanNineTimesIsRefusedAndAChangeAllowsIt(t *testing.T) {
	refusals := 0
	for seed := range uint64(150) {
		agent, runs := newAgent(defaults), map[step]int{}
		for i, s := range randomTurn(seed) {
			if !agent.call(s).refused {
				runs[s]++
				continue
			}
			refusals++
			if runs[s] < 9 || s == lint && runs[s] < 49 {
				t.Fatalf("seed %d: call %d was refused after %d runs", seed, i+1, runs[s])
			}
			agent.call(edit("a", f("new %d", i)))
			if agent.call(s).refused {
				t.Fatalf("seed %d: call %d was refused after an edit", seed, i+1)
			}
		}
	}
	if refusals == 0 {
		t.Fatal("nothing was refused")
	}
}

func TestNoArgumentIsEverTold(t *testing.T) {
	const secret = "hunter2"
	garbled := step{name: "bash>\n<parameter>login " + secret, arguments: "{}", result: "unknown tool", isError: true}
	for _, s := range []step{fails("login "+secret, secret), read(secret, 1, 2), bash("sleep 1; ./up "+secret, ""), garbled} {
		for _, v := range play(defaults, times(12, s))[2:] {
			told := v.finding.Reason().Then(v.finding.Rule.Advise(*v.finding)).Then(rule.RefusalAdvice(*v.finding))
			if all := told.En + told.Zh; strings.Contains(all, secret) || strings.Contains(all, "%!") {
				t.Fatal(all)
			}
		}
	}
}

func FuzzObserve(f *testing.F) {
	f.Add("bash", "cd a && printf '%s' b; ls 'b' 2>&1 <<E\n$(a)\nE", "2026-01-01T00:00:00,123 1m2s 3µ pid 4 请求 ID：5", false)
	f.Add("pwsh", "& 'a.exe' | where { $_ }; sleep -m 5", "1:\n[exit code: 1]", true)
	f.Add("mcp__x__search", "[[[", `[{"a":1}]; full output: `, false)
	f.Fuzz(func(t *testing.T, name, command, result string, isError bool) {
		for _, s := range []step{tool(name, result, "command", command), {name: name, arguments: command, result: result}} {
			s.isError = isError
			if v := play(defaults, times(2, s))[1]; v.progress == toolcalls.Advanced {
				t.Fatal("the same call with the same result was progress")
			}
		}
	})
}

func BenchmarkTurn(b *testing.B) {
	steps := round(func(n int) []step {
		return []step{
			read(f("%d.go", n), 1, 200), grep(f("x%d", n), rows(n, 20, "Line %d: func x() {")), edit("a", f("%d", n)),
			bash("cd src && npm test 2>&1 | tail -40", rows(n, 40, "  ✓ handles case %[1]d (%[1]d ms)")+"40 passing"),
		}
	}).times(25)
	for b.Loop() {
		play(defaults, steps)
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*len(steps)), "µs/call")
}
