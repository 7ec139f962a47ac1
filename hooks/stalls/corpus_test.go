package stalls

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"dsh-repeat-guard/hooks/text"
)

// TestCorpus prints the recorded answers that would be continued. The words before a real call show what
// announcements look like, so it also prints how many of those would be known as one.
func TestCorpus(t *testing.T) {
	folder := os.Getenv("REPEAT_GUARD_CORPUS")
	if folder == "" {
		t.Skip("set REPEAT_GUARD_CORPUS to a folder that holds turns.jsonl.gz")
	}
	file, err := os.Open(filepath.Join(folder, "turns.jsonl.gz"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	lines, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	answers, continued, wrong, leadIns, recognised := 0, 0, 0, 0, 0
	for decoder := json.NewDecoder(lines); decoder.More(); {
		var turn struct {
			ID, User string
			Merged   bool // the source does not tell reasoning from the answer
			Labels   []struct{}
			Steps    []struct {
				Reasoning, Text string
				Calls           []struct{}
			}
		}
		if err := decoder.Decode(&turn); err != nil {
			t.Fatal(err)
		}
		for i, step := range turn.Steps {
			if turn.Merged && step.Text == "" {
				step.Text = step.Reasoning
			}
			if step.Text == "" {
				continue
			}
			finding := replyTo(turn.User, "", step.Text).Judge(nil)
			if len(step.Calls) > 0 {
				if leadIns++; finding != nil {
					recognised++
				}
			} else if answers++; finding != nil {
				fmt.Printf("%s, step %d, %s, %d labels: %q\n", turn.ID, i+1, finding.Rule.ID, len(turn.Labels), text.ClipStart(step.Text, 80))
				if continued++; len(turn.Labels) == 0 {
					wrong++
				}
			}
		}
	}
	fmt.Printf("Stalls: %d of %d answers continued, %d in turns labelled healthy; %d of %d lead-ins to a call recognised\n",
		continued, answers, wrong, recognised, leadIns)
	if wrong > 0 || continued < 2 {
		t.Error("the two real stalls, and no other answer, should be questioned")
	}
}
