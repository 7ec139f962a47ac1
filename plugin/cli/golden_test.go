package cli

import (
	"bytes"
	"encoding/json"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/replay/check"
	"dsh-repeat-guard/hooks/replay/scan"

	"github.com/rogpeppe/go-internal/diff"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// TestGolden holds the output that scripts read. Real dsh wrote testdata/logs, under release 0.1.0;
// its prompts and tool schemas were then taken out, and its paths replaced.
func TestGolden(t *testing.T) {
	t.Setenv("DSH_HOME", t.TempDir())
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
			var stdout, stderr bytes.Buffer
			words := strings.Fields(args)
			run := map[string]func([]string, io.Reader, io.Writer, io.Writer) int{"check": check.Run, "scan": scan.Run}[words[0]]
			if code := run(words[1:], nil, &stdout, &stderr); code != 0 || stderr.Len() > 0 {
				t.Fatalf("exit %d: %s", code, &stderr)
			}
			path, got := filepath.Join("testdata", "golden", golden), []byte(portable.Replace(stdout.String()))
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
