package toolcalls

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

// randomTurn draws from few calls, so that it spins often.
func randomTurn(seed uint64) []step {
	random := rand.New(rand.NewPCG(seed, 0))
	pool := []step{
		read("a"), read("b"), grep("x", "No matches found"), grep("y", "No matches found"), poll("running"),
		bash("npm test", "1 failing").failing(), bash("make", "done"), edit("a"), edit("b"), edit("c").failing(),
	}
	random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
	pool = pool[:1+random.IntN(4)]
	steps := make([]step, 60)
	for i := range steps {
		steps[i] = pool[random.IntN(len(pool))]
	}
	return steps
}

func TestIncidentalDifferencesChangeNoVerdict(t *testing.T) {
	for seed := range uint64(200) {
		clean, noisy := newAgent(allRules), newAgent(allRules)
		for i, s := range randomTurn(seed) {
			want, wantRefused := clean.call(s)
			s.arguments = fmt.Sprintf(`{ "description": "try %d", %s`, i, s.arguments[1:])
			s.result += fmt.Sprintf("\npid %d, 12:00:%02d, %dms", 990+i, i, i*i)
			if got, refused := noisy.call(s); !reflect.DeepEqual(got, want) || refused != wantRefused {
				t.Fatalf("seed %d, call %d: got %+v, want %+v", seed, i+1, got, want)
			}
		}
	}
}

func TestOnlyACallThatRanNineTimesIsRefusedAndAChangeAllowsIt(t *testing.T) {
	refusals := 0
	for seed := range uint64(300) {
		agent, runs := newAgent(allRules), map[step]int{}
		for i, s := range randomTurn(seed) {
			if _, refused := agent.call(s); !refused {
				runs[s]++
				continue
			}
			refusals++
			if runs[s] < 9 {
				t.Fatalf("seed %d: call %d was refused after %d runs", seed, i+1, runs[s])
			}
			agent.call(edit(fmt.Sprint("new ", i)))
			if _, refused := agent.call(s); refused {
				t.Fatalf("seed %d: call %d was refused after an edit", seed, i+1)
			}
		}
	}
	if refusals == 0 {
		t.Fatal("nothing was refused")
	}
}

func TestStateIsBounded(t *testing.T) {
	agent := newAgent(allRules)
	for i := range 10 * rememberedCalls {
		agent.call(read(fmt.Sprint(i)))
	}
	if size := len(agent.memory.recent) + len(agent.memory.older); size > 2*rememberedCalls {
		t.Errorf("%d calls are remembered", size)
	}
}

func TestHugeCallsAreNotHeld(t *testing.T) {
	heap := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties encoding/json's pools
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heap()
	agent := newAgent(allRules)
	var findings []*Finding
	for _, arguments := range []string{`{"content":"%s"}`, `not JSON %s`} {
		for range 2 {
			huge := strings.Repeat("x", 10<<20)
			finding, _ := agent.call(step{name: "write", arguments: fmt.Sprintf(arguments, huge), result: huge, failed: true})
			findings = append(findings, finding)
		}
	}
	if grown := heap() - before; grown > 1<<20 {
		t.Errorf("the heap grew by %d bytes", grown)
	}
	if findings[1] == nil || findings[3] == nil {
		t.Errorf("findings: %v", findings)
	}
	runtime.KeepAlive(agent)
}

func FuzzObserve(f *testing.F) {
	f.Add("bash", `{"command":"cd a && ls 'b' 2>&1","timeout":1e300}`, "2026-01-01T00:00:00,123 1m2s 3µ pid 4", false)
	f.Add("mcp__x__getStatus", `[[[`, "1:", true)
	f.Add("terminal_send", `null`, "; full output: ", false)
	f.Fuzz(func(t *testing.T, name, arguments, result string, failed bool) {
		agent := newAgent(allRules)
		var finding *Finding
		for range 10 {
			finding, _ = agent.call(step{name: name, arguments: arguments, result: result, failed: failed, takes: time.Millisecond})
		}
		if finding == nil {
			if natureOf(name, nil).effect != asksUser || failed {
				t.Fatal("ten identical calls were not flagged")
			}
			return
		}
		_, chinese := finding.Explain()
		for _, text := range []string{finding.Note(), finding.RefusalReason(), prefix + chinese} {
			if !strings.HasPrefix(text, prefix) || utf8.RuneCountInString(text) > 800 {
				t.Fatalf("unfit to send: %q", text)
			}
		}
	})
}
