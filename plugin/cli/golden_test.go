package cli

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestGolden holds the output that scripts read. Real dsh and pi wrote testdata/logs, the guarded ones under
// release 0.1.0 unless their name says otherwise. Prompts and tool schemas were then taken out, and paths replaced.
func TestGolden(t *testing.T) {
	freshHome(t)
	logs, _ := filepath.Abs("testdata/logs")
	quoted, _ := json.Marshal(logs)
	folder := strings.Trim(string(quoted), `"`)
	portable := strings.NewReplacer(folder+`\\`, "logs/", folder, "logs")

	for golden, args := range map[string]string{
		"check.jsonl":        "check --jsonl testdata/texts.jsonl",
		"check-answer.jsonl": "check --jsonl --answer testdata/texts.jsonl",
		"check-length.jsonl": "check --jsonl --set maxReasoningChars=150 --set sensitivity=phrases --set threshold=2 testdata/texts.jsonl",
		"scan.json":          "scan --json testdata/logs",
	} {
		t.Run(golden, func(t *testing.T) {
			ran := run(strings.Fields(args)...)
			if ran.code != 0 || ran.stderr != "" {
				t.Fatalf("exit %d: %s", ran.code, ran.stderr)
			}
			path, got := filepath.Join("testdata", "golden", golden), []byte(portable.Replace(ran.stdout))
			if *update {
				if err := os.WriteFile(path, got, 0o600); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if changes := diff.Diff(path, want, "now", got); changes != nil {
				t.Errorf("%s\nIf this is meant, run: go test ./plugin/cli -run Golden -update", changes)
			}
		})
	}
}
