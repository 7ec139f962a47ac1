package agents

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dsh-repeat-guard/hooks/toolcalls"
)

type recordedCall struct {
	Name          string
	Args          json.RawMessage
	Error, Failed bool
	Result        string
	ResultSHA     *string `json:"result_sha"`
}

// recordedTurn has steps, or only calls with a hash of each result.
type recordedTurn struct {
	ID    string
	Calls []recordedCall
	Steps []recordedStep
}

type recordedStep struct{ Calls []recordedCall }

func readTurns(t testing.TB, name string) (turns []recordedTurn) {
	folder := os.Getenv("REPEAT_GUARD_CORPUS")
	if folder == "" {
		t.Skip("set REPEAT_GUARD_CORPUS to a folder that holds tools.jsonl.gz and turns.jsonl.gz")
	}
	file, err := os.Open(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	lines, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var turn recordedTurn
		if err := decoder.Decode(&turn); err != nil {
			t.Fatal(err)
		}
		turns = append(turns, turn)
	}
	return turns
}

// TestCorpus prints what the rules make of recorded turns, which are nearly all healthy.
func TestCorpus(t *testing.T) {
	for _, name := range []string{"tools.jsonl.gz", "turns.jsonl.gz"} {
		turns, flagged, staleRuns := readTurns(t, name), 0, map[int]int{}
		for _, turn := range turns {
			rules, longest := replayTurn(turn)
			staleRuns[longest]++
			if len(rules) > 0 {
				flagged++
				fmt.Printf("%s: longest run without progress %d; steps flagged, by rule: %v\n", turn.ID, longest, rules)
			}
		}
		fmt.Printf("Tool calls in %s: %d of %d turns flagged. Turns by their longest run of steps without progress: %v\n", name, flagged, len(turns), staleRuns)
		if target := map[string]int{"tools.jsonl.gz": 4}[name]; flagged > target {
			t.Errorf("more than %d turns were flagged", target)
		}
	}
}

// replayTurn returns the steps that each rule flagged, and the longest run of steps that got nowhere.
func replayTurn(turn recordedTurn) (rules map[string][]int, longest int) {
	// The rules must see an empty result as one, so the usual ones are restored from their hashes.
	texts := map[string]string{}
	for _, text := range []string{"", "(no output)", "No matches found", "No files found", "No results found."} {
		texts[fmt.Sprintf("%.8x", sha256.Sum256([]byte(text)))] = text
	}
	for _, call := range turn.Calls {
		if call.ResultSHA == nil || *call.ResultSHA == "" {
			continue // it never ran
		}
		var known bool
		if call.Result, known = texts[*call.ResultSHA]; !known {
			// In letters, or it would pass for an id.
			call.Result = "1: " + strings.Map(func(r rune) rune { return 'g' + r%20 }, *call.ResultSHA)
		}
		turn.Steps = append(turn.Steps, recordedStep{[]recordedCall{call}})
	}

	var tracker toolcalls.Tracker
	config, run := toolcalls.Config{RefuseAfter: 10}, 0
	rules = map[string][]int{}
	for i, step := range turn.Steps {
		// No times were recorded, so every wait counts as a fast one.
		at, best := time.Unix(int64(i), 0), toolcalls.Stale
		for _, recorded := range step.Calls {
			call := Dsh.Call(recorded.Name, string(recorded.Args))
			if tracker.Refusal(config, call, at) != nil {
				rules["refused"] = append(rules["refused"], i+1)
			}
			result := Dsh.Result(call, recorded.Result, recorded.Error || recorded.Failed)
			finding, progress := tracker.Observe(config, call, result, toolcalls.Attempt{Step: i, Started: at, Ended: at})
			if best = max(best, progress); finding != nil {
				rules[finding.Rule.ID] = append(rules[finding.Rule.ID], i+1)
			}
		}
		if run++; best == toolcalls.Advanced || len(step.Calls) == 0 {
			run = 0
		}
		longest = max(longest, run)
	}
	return rules, longest
}

// BenchmarkRecordedCalls describes and judges every call of the recorded turns.
func BenchmarkRecordedCalls(b *testing.B) {
	turns, calls := readTurns(b, "turns.jsonl.gz"), 0
	for b.Loop() {
		for _, turn := range turns {
			replayTurn(turn)
			for _, step := range turn.Steps {
				calls += len(step.Calls)
			}
		}
	}
	b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(calls), "µs/call")
}
