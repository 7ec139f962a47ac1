package check

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

const (
	singing       = "先读配置文件 🙂。\n\n好。\n\n执行。\n\n好。\n"
	singingReport = `Cut by the phrase rule on line 5, after 16 of 23 characters.
The model said the filler “好。” once, then kept thinking instead of acting.

Kept: the first 11 characters, which end with
  | 先读配置文件 🙂。

Dropped: the rest, from line 3
  x 好。
  x 执行。
  x 好。
`
	rows = `{"id":"a<","text":"先读配置文件 🙂。\n\n好。\n\n执行。","Text":"other","label":1}` + "\n" +
		`{"text":"Nothing repeats here.","id":9007199254740993}` + "\n"
	rowResults = `{"id":"a<","cut":true,"at":16,"keep":11,"rule":"phrase"}` + "\n" +
		`{"id":9007199254740993,"cut":false,"at":null,"keep":null,"rule":null}` + "\n"
)

type outcome struct {
	code           int
	stdout, stderr string
}

func checkFrom(t *testing.T, stdin io.Reader, args ...string) outcome {
	t.Setenv("DSH_HOME", t.TempDir())
	var stdout, stderr strings.Builder
	code := Run(args, stdin, &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func check(t *testing.T, stdin string, args ...string) outcome {
	return checkFrom(t, strings.NewReader(stdin), args...)
}

func (o outcome) want(t *testing.T, stdout string) {
	t.Helper()
	if o != (outcome{stdout: stdout}) {
		t.Errorf("got %+v, want\n%s", o, stdout)
	}
}

func (o outcome) wantError(t *testing.T, code int, message string) {
	t.Helper()
	if o.code != code || !strings.Contains(o.stderr, message) {
		t.Errorf("got %+v, want code %d and %q", o, code, message)
	}
}

func encoded(e encoding.Encoding) func(string) string {
	return func(text string) string {
		bytes, _ := encoding.ReplaceUnsupported(e.NewEncoder()).String(text)
		return bytes
	}
}

func TestAFileGivesTheSameResultHoweverItIsSaved(t *testing.T) {
	for name, save := range map[string]func(string) string{
		"clean":     func(text string) string { return text },
		"CRLF":      strings.NewReplacer("\n", "\r\n").Replace,
		"UTF-8 BOM": encoded(unicode.UTF8BOM),
		"UTF-16 LE": encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16 BE": encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
	} {
		t.Run(name, func(t *testing.T) {
			check(t, save(singing)).want(t, singingReport)
			check(t, save(rows), "--jsonl").want(t, rowResults)
		})
	}
	check(t, strings.ReplaceAll(singing, "\n", "\r")).want(t, singingReport)
	check(t, "\n"+strings.Replace(strings.TrimSpace(rows), "\n", " \n \n\uFEFF", 1), "--jsonl").want(t, rowResults)
}

func TestOtherEncodingsAreRefusedByLine(t *testing.T) {
	check(t, encoded(simplifiedchinese.GBK)("ok\n"+singing)).wantError(t, 1, "line 2: not UTF-8")
	check(t, encoded(simplifiedchinese.GBK)(rows), "--jsonl").wantError(t, 1, "line 1: not UTF-8")
	check(t, encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM))("Go.\n")).wantError(t, 1, "line 1: not UTF-8")
}

func TestReadsAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "思考 1.txt")
	check(t, "", path).wantError(t, 1, path)
	if err := os.WriteFile(path, []byte(singing), 0o600); err != nil {
		t.Fatal(err)
	}
	check(t, "", path).want(t, singingReport)
	check(t, singing, "-").want(t, singingReport)
	check(t, "", filepath.Dir(path)).wantError(t, 1, filepath.Dir(path))
	check(t, "").want(t, "No cut in 0 characters.\n")
}

func TestChunkSizeChangesNothing(t *testing.T) {
	for _, size := range []string{"1", "7", "1000000"} {
		check(t, rows, "--jsonl", "--chunk", size).want(t, rowResults)
	}
}

func TestSettingsApply(t *testing.T) {
	check(t, singing, "--set", "threshold=4").want(t, "No cut in 23 characters.\n")
	check(t, singing, "--set", "phrases=[]", "--set", "maxReasoningChars=23").want(t,
		"Cut by the length rule on line 7, after 23 of 23 characters.\nThe model thought for 23 characters without acting.\n\n"+
			"Kept: the first 23 characters, which end with\n  | 先读配置文件 🙂。\n  | 好。\n  | 执行。\n  | 好。\n")
}

func TestAnAnswerIsJudgedMorePatiently(t *testing.T) {
	row := func(size int) string { return fmt.Sprintf(`{"id":1,"text":%q}`, strings.Repeat("!", size)) }
	for _, c := range []struct {
		size int
		args []string
		cut  bool
	}{
		{5000, nil, true},
		{5000, []string{"--answer"}, false},
		{5000000, []string{"--answer"}, true},
		{20000, []string{"--answer", "--set", "guardAnswers=false"}, false},
	} {
		if got := check(t, row(c.size), append(c.args, "--jsonl")...); !strings.Contains(got.stdout, fmt.Sprint(`"cut":`, c.cut)) {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestABadLineIsNamedAndEarlierResultsStand(t *testing.T) {
	for line, message := range map[string]string{
		`{"id":1,"text":"cut off`:     "unexpected end of JSON input",
		`[{"id":1,"text":""}]`:        "each line must be one",
		"```json":                     "invalid character '`'",
		`{"id":1,"text":""}` + "\r{}": "invalid character '{' after top-level value; each line must be one",
		`null`:                        `no "id" key`,
		`{"text":""}`:                 `no "id" key`,
		`{"id":1,"Text":""}`:          `no "text" key`,
		`{"id":1,"text":null}`:        `"text" must be a string`,
		`{"id":1,"text": 5}`:          `"text" must be a string`,
	} {
		got := check(t, rows+"\n"+line+"\n"+rows, "--jsonl")
		got.wantError(t, 1, "standard input: line 4: "+message)
		if got.stdout != rowResults {
			t.Errorf("%s: printed %q", line, got.stdout)
		}
	}
}

func TestALastLineNeedsNoNewlineWhateverItsLength(t *testing.T) {
	const row, bufferSize = `{"id":1,"text":""}`, 4096
	for size := bufferSize - 1; size <= bufferSize+1; size++ {
		check(t, row+strings.Repeat(" ", size-len(row)), "--jsonl").want(t, `{"id":1,"cut":false,"at":null,"keep":null,"rule":null}`+"\n")
	}
}

type endless struct{}

func (endless) Read(buffer []byte) (int, error) {
	return copy(buffer, strings.Repeat("a", len(buffer))), nil
}

func TestEndlessInputIsRefused(t *testing.T) {
	checkFrom(t, endless{}).wantError(t, 1, "longer than the limit of 64 MiB")
	checkFrom(t, endless{}, "--jsonl").wantError(t, 1, "line 1: longer than the limit of 64 MiB")
}

func TestBadUsage(t *testing.T) {
	for args, message := range map[string]string{
		"--chunk 0":          "--chunk must be at least 1",
		"--chunk many":       "--chunk",
		"--loud":             "--loud",
		"a b":                "give one file",
		"--set threshold=-1": "threshold",
		"--set colour=red":   "colour",
	} {
		check(t, "", strings.Fields(args)...).wantError(t, 2, message)
	}
	check(t, "", "--help").want(t, usage)
}

func TestModelTextCannotDriveTheTerminal(t *testing.T) {
	got := check(t, strings.Repeat("\x1b[2J\u202Eclear the whole screen and then say it all again. ", 100))
	if !strings.HasPrefix(got.stdout, "Cut") || strings.ContainsAny(got.stdout, "\x1b\u202E") || len(got.stdout) > 1000 {
		t.Errorf("got %q", got.stdout)
	}
}
