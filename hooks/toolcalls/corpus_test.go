package toolcalls

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

type corpusTurn struct {
	ID    string
	Calls []struct {
		Name      string
		Args      json.RawMessage
		Error     bool
		ResultSHA string `json:"result_sha"`
	}
}

// TestCorpus prints how many recorded turns the rules flag. The corpus has only a hash of each result.
func TestCorpus(t *testing.T) {
	folder := os.Getenv("REPEAT_GUARD_CORPUS")
	if folder == "" {
		t.Skip("set REPEAT_GUARD_CORPUS to a folder that holds tools.jsonl.gz")
	}
	file, err := os.Open(filepath.Join(folder, "tools.jsonl.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	lines, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}

	turns, calls, flagged := 0, 0, 0
	for decoder := json.NewDecoder(lines); decoder.More(); turns++ {
		var turn corpusTurn
		if err := decoder.Decode(&turn); err != nil {
			t.Fatal(err)
		}
		calls += len(turn.Calls)
		if rules := replayTurn(turn); len(rules) > 0 {
			flagged++
			fmt.Printf("%s, %d calls. Flagged, by rule: %v\n", turn.ID, len(turn.Calls), rules)
		}
	}
	fmt.Printf("Tool calls: %d of %d turns flagged (%d calls)\n", flagged, turns, calls)
	if target := 8; flagged > target {
		t.Errorf("more than %d turns were flagged", target)
	}
}

// replayTurn returns the numbers of the calls that each rule flagged.
func replayTurn(turn corpusTurn) map[string][]int {
	// The rules must see an empty result as one, so the usual ones are restored from their hashes.
	texts := map[string]string{}
	for _, text := range []string{"", "(no output)", "No matches found", "No files found", "No results found."} {
		texts[fmt.Sprintf("%.8x", sha256.Sum256([]byte(text)))] = text
	}
	var tracker Tracker
	rules := map[string][]int{}
	for i, call := range turn.Calls {
		if call.ResultSHA == "" {
			continue // it never ran
		}
		result, known := texts[call.ResultSHA]
		if !known {
			result = fmt.Sprintf("#x%x", call.ResultSHA)
		}
		// No times were recorded. A second a call makes every wait count as a fast one.
		at := time.Unix(int64(i), 0)
		if finding := tracker.Observe(allRules, Call{call.Name, string(call.Args), result, call.Error, at, at}); finding != nil {
			rules[finding.Rule] = append(rules[finding.Rule], i+1)
		}
	}
	return rules
}
