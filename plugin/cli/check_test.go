package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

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

func checkFrom(t *testing.T, stdin io.Reader, args ...string) outcome {
	freshHome(t)
	return runFrom(stdin, append([]string{"check"}, args...)...)
}

func check(t *testing.T, stdin string, args ...string) outcome {
	return checkFrom(t, strings.NewReader(stdin), args...)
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
	check(t, encoded(unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM))(`{"id":1,"text":""}`), "--jsonl").wantError(t, 1, "line 1: not UTF-8")
	check(t, strings.Repeat("A line.\n", 20_000)+"\x00").wantError(t, 1, "line 20001: not UTF-8")
	late := check(t, rows+"\xff\n", "--jsonl")
	if late.wantError(t, 1, "line 3: not UTF-8"); late.stdout != rowResults {
		t.Errorf("printed %q", late.stdout)
	}
}

func TestReadsAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "思考 1.txt")
	check(t, "", path).wantError(t, 1, path)
	writeFile(t, path, singing)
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

	writeFile(t, filepath.Join(freshHome(t), "repeat-guard", "settings.json"), `{"models": [{"match": "glm-*", "threshold": 4}]}`)
	runFrom(strings.NewReader(singing), "check", "--model", "GLM-5").want(t, "No cut in 23 characters.\n")
	runFrom(strings.NewReader(singing), "check", "--model", "deepseek-flash").want(t, singingReport)
}

func TestAnAnswerIsJudgedMorePatiently(t *testing.T) {
	row := func(size int) string { return fmt.Sprintf(`{"id":1,"text":%q}`, strings.Repeat("!", size)) }
	for _, c := range []struct {
		size int
		args []string
		cut  bool
	}{
		{790, nil, true},
		{790, []string{"--answer"}, false},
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
		`{"id":1,"text":"cut off`:            "unexpected end of JSON input",
		`[{"id":1,"text":""}]`:               "each line must be one",
		"```json":                            "invalid character '`'",
		`{"id":1,"text":""}` + "\r{}":        "invalid character '{' after top-level value; each line must be one",
		`null`:                               "each line must be one",
		`{"text":""}`:                        `no "id" key`,
		`{"id":1,"Text":""}`:                 `no "text" key`,
		`{"id":1,"text":null}`:               `"text" must be a string`,
		`{"id":1,"text": 5}`:                 `"text" must be a string`,
		`{"id":1,"text":"","context":["a"]}`: `"context" must be a string`,
		`{"id":1,"text":"","where":"title"}`: `"where" must be reasoning, answer or arguments, not "title"`,
	} {
		got := check(t, rows+"\n"+line+"\n"+rows, "--jsonl")
		got.wantError(t, 1, "standard input: line 4: "+message)
		if got.stdout != rowResults {
			t.Errorf("%s: printed %q", line, got.stdout)
		}
	}
}

func TestALastLineNeedsNoNewlineWhateverItsLength(t *testing.T) {
	const row, bufferSize = `{"id":1,"text":""}`, 64 << 10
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
	check(t, "", "--help").want(t, checkHelp.En)
}

func TestModelTextCannotDriveTheTerminal(t *testing.T) {
	got := check(t, strings.Repeat("\x1b[2J\u202Eclear the whole screen and then say it all again. ", 100))
	if !strings.HasPrefix(got.stdout, "Cut") || strings.ContainsAny(got.stdout, "\x1b\u202E") || len(got.stdout) > 1000 {
		t.Errorf("got %q", got.stdout)
	}
}

func TestARowSaysWhereItStandsAndWhatWasAsked(t *testing.T) {
	const line = "The quick test line goes here.\n"
	for _, c := range []struct {
		text, more string
		cut        bool
	}{
		{singing, `"where":null,"context":null`, true},
		{singing, `"where":"Answer"`, false},
		{singing, `"where":"arguments"`, false},
		{strings.Repeat(line, 600), `"where":"answer"`, true},
		{strings.Repeat(line, 600), `"where":"answer","context":"Print \"The quick test line goes here.\" 600 times."`, false},
	} {
		if got := check(t, fmt.Sprintf(`{"id":1,"text":%q,%s}`, c.text, c.more), "--jsonl"); !strings.Contains(got.stdout, fmt.Sprint(`"cut":`, c.cut)) {
			t.Errorf("%s: got %+v", c.more, got)
		}
	}
	check(t, strings.ReplaceAll(rows, `"text"`, `"where":"reasoning","text"`), "--jsonl", "--answer").want(t, rowResults)
}

func TestARowsEscapesAreReadAsTheirCharacters(t *testing.T) {
	escaped := strings.NewReplacer("🙂", `\ud83d\ude42`, "好", `\u597d`).Replace(rows)
	check(t, escaped, "--jsonl").want(t, rowResults)
}

func TestAFinishedReplyIsTried(t *testing.T) {
	const stall, stands = "The parser is at fault. Let me open it:", "The reply would stand: no cut and no question.\n"
	if got := check(t, stall, "--finished"); !strings.Contains(got.stdout, "announced rule") || !strings.Contains(got.stdout, "continueAnnounced") {
		t.Errorf("got %+v", got)
	}
	check(t, stall, "--finished", "--set", "continueAnnounced=false").want(t, stands)
	if got := check(t, "I will open the parser now.", "--finished"); got.stdout == stands {
		t.Error("an announcement stands")
	}
	check(t, "I will open the parser now.", "--finished", "--context", "What is your plan?").want(t, stands)
	check(t, "The parser is fixed.", "--finished").want(t, stands)
	if got := check(t, strings.Repeat("The quick test line goes here.\n", 9000), "--finished"); !strings.HasPrefix(got.stdout, "Cut by the cycle rule") {
		t.Errorf("a loop: got %+v", got)
	}

	const noCut = `{"id":1,"cut":false,"at":null,"keep":null,"rule":%s}` + "\n"
	row := func(more string) string { return fmt.Sprintf(`{"id":1,"text":%q%s}`, stall, more) }
	check(t, row(`,"finished":true`), "--jsonl").want(t, fmt.Sprintf(noCut, `"announced"`))
	check(t, row(`,"where":"reasoning"`), "--jsonl", "--finished").want(t, fmt.Sprintf(noCut, `"unfinished"`))
	check(t, row(`,"finished":false`), "--jsonl", "--finished").want(t, fmt.Sprintf(noCut, "null"))
	check(t, row(`,"finished":"yes"`), "--jsonl").wantError(t, 1, `"finished" must be true or false`)
}

func TestACutDeepInALongTextIsPlacedExactly(t *testing.T) {
	// More than is held, with characters and line ends that lie across pieces.
	const line, lines = "先读配置文件，再看看日志里说了些什么。\n", 90_000
	got := check(t, strings.ReplaceAll(strings.Repeat(line, lines)+singing+strings.Repeat(line, lines), "\n", "\r\n"), "--set", "sensitivity=phrases")
	before := lines * utf8.RuneCountInString(line)
	for _, want := range []string{
		fmt.Sprintf("on line %d, after %d of %d characters", lines+5, before+16, 2*before+23),
		fmt.Sprintf("  | 先读配置文件 🙂。\n\nDropped: the rest, from line %d\n  x 好。\n", lines+3),
	} {
		if !strings.Contains(got.stdout, want) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
}

func TestCheckSpeaksChineseAndMasksCredentials(t *testing.T) {
	got := check(t, "先用 password=hunter2abc 登录。\n\n好。\n\n执行。\n", "--lang", "zh")
	if !strings.HasPrefix(got.stdout, "会被“空话”规则（phrase）打断：第 5 行") || strings.Contains(got.stdout, "hunter") {
		t.Errorf("got %+v", got)
	}
}
