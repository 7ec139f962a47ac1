package cli

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"dsh-repeat-guard/hooks/agents"
)

const (
	loopingLog = "testdata/logs/unguarded-text.jsonl.zstd"
	endedLog   = "testdata/logs/guarded-stalls.jsonl.zstd"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestScanExitCodesAndMessages(t *testing.T) {
	folder := filepath.Join(freshHome(t), "sessions")
	log := writeFile(t, filepath.Join(t.TempDir(), "renamed"), readFile(t, loopingLog))
	junk := writeFile(t, filepath.Join(t.TempDir(), "junk.jsonl"), "junk")
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{nil, 0, "No dsh session logs were found in " + folder},
		{[]string{"--json"}, 0, `"findings": []`},
		{[]string{log}, 0, "ID: session-c12443f3-6563-46a7-af85-2924f00d5eb3\n"},
		{[]string{log, junk}, 0, junk + ": a file of an unknown kind"},
		{[]string{junk}, 1, junk + ": a file of an unknown kind"},
		{[]string{log, folder}, 1, "Worst sessions"},
		{[]string{log, "--html", filepath.Join(folder, "page.html")}, 1, "could not write the page"},
		{[]string{"--html", log}, 1, "is a session log"},
		{[]string{"--html", junk}, 2, "would overwrite a log"},
		{[]string{"--html", "--json"}, 2, "--html needs"},
		{[]string{"--since", "01/02/2026"}, 2, "write a date as 2026-01-31"},
		{[]string{"--set", "threshold=0"}, 2, "threshold"},
		{[]string{"--nope"}, 2, "unknown flag"},

		{[]string{"--fail-on", "any"}, 1, "no logs to judge"},
		{[]string{log, "--fail-on", "HIGH"}, 3, "singing (1)"},
		{[]string{log, "--fail-on", "any"}, 3, "filler (1)"},
		{[]string{log, "--fail-on", "polling, flood", "--json"}, 3, "found flood (1)\n"},
		{[]string{log, "--fail-on", "polling", "--fail-on", "gave-up"}, 0, "Worst sessions"},
		{[]string{endedLog, "--fail-on", "gave-up"}, 3, "found gave-up (1)\n"},
		{[]string{log, junk, "--fail-on", "polling"}, 1, "not every log could be read"},
		{[]string{log, junk, "--fail-on", "high"}, 3, "singing (1)"},
		{[]string{log, junk, "--fail-on", "high", "--since", "2199-01-01"}, 0, "unknown kind"},
		{[]string{"testdata/logs/guarded-0.2.0-not-needed.jsonl.zstd", "--fail-on", "any"}, 0, "not needed"},
		{[]string{"testdata/logs/guarded-0.2.0-refusals.jsonl.zstd"}, 0, "went on to work (2)"},
		{[]string{"session-0000"}, 1, "no readable session in " + folder + " has that id"},
		{[]string{log, "--fail-on", "loops"}, 2, "write high, medium, any, or one of "},
		{[]string{log, "--fail-on", ""}, 2, "write high, medium, any, or one of "},
	} {
		if got := run(append([]string{"scan"}, c.args...)...); got.code != c.code || !strings.Contains(got.stdout+got.stderr, c.says) {
			t.Errorf("%q: %+v", c.args, got)
		}
	}
	if got := run("scan", log, "--fail-on", "medium"); !strings.Contains(got.stderr, "answer-loop") || strings.Contains(got.stderr, "filler") {
		t.Errorf("medium: %s", got.stderr)
	}
}

func TestScanUsesTheUsersSettingsAndWritesNothing(t *testing.T) {
	home := freshHome(t)
	writeFile(t, filepath.Join(home, "sessions", "project", "s", "session.jsonl.zstd"), readFile(t, loopingLog))
	writeFile(t, filepath.Join(home, "repeat-guard", "settings.json"), `{"guardAnswers": false, "mode": "off"}`)
	snapshot := func() map[string]int64 {
		files := map[string]int64{}
		_ = filepath.Walk(home, func(path string, info fs.FileInfo, _ error) error {
			if files[path] = 0; !info.IsDir() {
				files[path] = info.ModTime().UnixNano()
			}
			return nil
		})
		return files
	}
	before := snapshot()
	if own, set := run("scan", "--fail-on=answer-loop"), run("scan", "--fail-on=answer-loop", "--set", "guardAnswers=true"); own.code != 0 || set.code != 3 {
		t.Errorf("with the file: %+v\nwith --set: %+v", own, set)
	}
	if !maps.Equal(before, snapshot()) {
		t.Error("the scan changed dsh's home")
	}
}

func TestScanSpeaksChineseExceptInJSON(t *testing.T) {
	freshHome(t)
	page := filepath.Join(t.TempDir(), "report.html")
	terminal := run("scan", "testdata/logs", "--lang", "zh", "--html", page).stdout
	for _, output := range []string{terminal, readFile(t, page)} {
		if !strings.Contains(output, "最严重的会话") || regexp.MustCompile(`the guard|Sessions|appeared|%!`).MatchString(output) {
			t.Errorf("got %s", output)
		}
	}
	if run("scan", "testdata/logs", "cli.go", "--json", "--lang", "zh").stdout != run("scan", "testdata/logs", "cli.go", "--json").stdout {
		t.Error("the language changes the JSON")
	}
}

func TestAPiUserIsNeverToldOfDsh(t *testing.T) {
	freshHome(t)
	home, page := t.TempDir(), filepath.Join(t.TempDir(), "report.html")
	t.Setenv(agents.Pi.HomeVariable, home)
	var said strings.Builder
	runAll := func(commands ...string) {
		for _, command := range commands {
			for _, lang := range []string{"en", "zh"} {
				Run("1.2.3", agents.Pi, append(strings.Fields(command), "--lang", lang), strings.NewReader(singing), &said, &said)
			}
		}
	}
	runAll("help", "scan -h", "check -h", "check", "scan", "scan some-id", "scan "+writeFile(t, filepath.Join(t.TempDir(), "junk.jsonl"), "junk"))
	writeFile(t, filepath.Join(home, "sessions", "project", "s.jsonl.zstd"), readFile(t, "testdata/logs/pi-branches.jsonl.zstd"))
	runAll("scan --html " + page)
	all := strings.ReplaceAll(said.String()+readFile(t, page), "dsh-repeat-guard", "")
	if found := regexp.MustCompile(`(?i).*(\bdsh|harness|→).*`).FindAllString(all, -1); found != nil || !strings.Contains(all, "pi --session ID") {
		t.Errorf("%q in %s", found, all)
	}
}

func TestSinceAsPeopleWriteIt(t *testing.T) {
	now := time.Date(2026, 3, 8, 0, 0, 0, 0, time.FixedZone("Beijing", 8*3600))
	for _, given := range []string{"2026-03-01", "2026/3/1", "2026年3月1日", "20260301", "2026-03-01 00:00", "2026-02-28T16:00:00Z", "7d", " 1W ", "168h"} {
		if since, err := parseSince(given, now); err != nil || !since.Equal(now.AddDate(0, 0, -7)) {
			t.Errorf("%q: %v, %v", given, since, err)
		}
	}
}

func TestEveryJSONKeyIsDocumented(t *testing.T) {
	freshHome(t)
	pages, _ := filepath.Glob("../../docs/*.md")
	var manual string
	for _, page := range pages {
		manual += readFile(t, page)
	}
	printed := run("scan", "--json", "--since", "2026-01-01", "testdata/logs", "cli.go").stdout
	keys := slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`"[\w-]+": `).FindAllString(printed, -1))))
	if len(keys) == 0 {
		t.Fatal(printed)
	}
	for _, key := range keys {
		if key = strings.Trim(key, ` ":`); !strings.Contains(manual, "`"+key+"`") {
			t.Errorf("the docs lack %s", key)
		}
	}
}
