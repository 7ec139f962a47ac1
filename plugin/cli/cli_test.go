package cli

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/agents"
)

type outcome struct {
	code           int
	stdout, stderr string
}

// freshHome keeps the settings and the locale of whoever runs the tests out of them.
func freshHome(t *testing.T) string {
	home := t.TempDir()
	t.Setenv("DSH_HOME", home)
	t.Setenv("LC_ALL", "C")
	return home
}

func runFrom(stdin io.Reader, args ...string) outcome {
	var stdout, stderr strings.Builder
	code := Run("1.2.3", agents.Dsh, args, stdin, &stdout, &stderr)
	return outcome{code, stdout.String(), stderr.String()}
}

func run(args ...string) outcome { return runFrom(strings.NewReader(""), args...) }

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

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestUnknownCommandShowsTheUsage(t *testing.T) {
	freshHome(t)
	run("sing\x1b").wantError(t, 2, `unknown command "sing\x1b"`+"\n\n"+"Repeat Guard cuts")
}

func TestTheLanguageIsTheFlagsElseTheLocales(t *testing.T) {
	freshHome(t)
	for _, c := range []struct{ all, messages, lang, args, want string }{
		{"", "", "zh_CN.UTF-8", "--help", "复读打断（Repeat Guard）为 dsh"},
		{"", "zh_TW", "en_US.UTF-8", "scan -h", "用法：dsh-repeat-guard scan"},
		{"C", "", "zh_CN.UTF-8", "check --help", "Usage: dsh-repeat-guard check"},
		{"", "", "de_DE.UTF-8", "help", "Repeat Guard cuts"},
		{"zh_CN.GBK", "", "", "check --help --lang=EN", "Usage: dsh-repeat-guard check"},
		{"C", "", "", "--lang zh-CN scan --help", "用法：dsh-repeat-guard scan"},
	} {
		t.Setenv("LC_ALL", c.all)
		t.Setenv("LC_MESSAGES", c.messages)
		t.Setenv("LANG", c.lang)
		if got := run(strings.Fields(c.args)...); got.code != 0 || !strings.HasPrefix(got.stdout, c.want) || strings.Contains(got.stdout, "%") {
			t.Errorf("%s: %+v", c.args, got)
		}
	}
	run("scan", "--lang", "fr").wantError(t, 2, "write en or zh")
	run("scan", "--lang").wantError(t, 2, "write en or zh")
}

func TestErrorsSpeakChinese(t *testing.T) {
	freshHome(t)
	for args, message := range map[string]string{
		"check --loud":       "没有名为 loud 的选项",
		"check --chunk":      "--chunk 后面需要一个值",
		"check --chunk many": "不能用作 --chunk 的值",
		"check gone.txt":     "gone.txt：文件或文件夹不存在",
		"scan --since soon":  "日期请写成",
		"scan cli_test.go":   "未知类型的文件",
	} {
		if got := run(append(strings.Fields(args), "--lang", "zh")...); got.code == 0 || !strings.Contains(got.stderr, message) {
			t.Errorf("%s: %+v", args, got)
		}
	}
}
