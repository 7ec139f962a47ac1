package scan

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mattn/go-runewidth"
)

func TestExitCodesAndMessages(t *testing.T) {
	folder := save(t)
	log := writeFile(t, filepath.Join(t.TempDir(), "renamed"), sample(4, "s").zstd())
	junk := writeFile(t, filepath.Join(t.TempDir(), "junk.jsonl"), []byte("junk"))
	for _, c := range []struct {
		args []string
		code int
		says string
	}{
		{nil, 0, "No dsh session logs were found in " + folder},
		{[]string{"--json"}, 0, `"findings": []`},
		{[]string{"--help"}, 0, "--since WHEN"},
		{[]string{log, junk}, 0, junk + ": not a dsh log"},
		{[]string{junk}, 1, junk + ": not a dsh log"},
		{[]string{log, folder}, 1, "Worst sessions"},
		{[]string{log, "--html", filepath.Join(folder, "page.html")}, 1, "could not write the page"},
		{[]string{"--html", log}, 1, "is a session log"},
		{[]string{"--html", junk}, 2, "would overwrite a log"},
		{[]string{"--html", "--json"}, 2, "--html needs"},
		{[]string{"--since", "01/02/2026"}, 2, "write a date as 2026-01-31"},
		{[]string{"--set", "threshold=0"}, 2, "threshold"},
		{[]string{"--nope"}, 2, "unknown flag"},
	} {
		if stdout, stderr, code := run(c.args...); code != c.code || !strings.Contains(stdout+stderr, c.says) {
			t.Errorf("%q: exit %d\n%s%s", c.args, code, stdout, stderr)
		}
	}
}

func TestUsesTheUsersSettingsAndWritesNothing(t *testing.T) {
	home := filepath.Dir(save(t, newLog(4, "s").ask("Go").steps(reading, reading, reading)))
	writeFile(t, filepath.Join(home, "repeat-guard", "settings.json"), []byte(`{"toolRepeat": false}`))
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
	if own, set := findings(scanJSON(t)), findings(scanJSON(t, "--set", "toolRepeat=true")); own != "" || set != "1.3 repeat note" {
		t.Errorf("with the file: %q; with --set: %q", own, set)
	}
	if !maps.Equal(before, snapshot()) {
		t.Error("the scan changed dsh's home")
	}
}

func TestSince(t *testing.T) {
	reopened := sample(4, "reopened")
	reopened.now += (48 * time.Hour).Milliseconds()
	save(t, sample(4, "old"), reopened.ask("Again").steps(said{think: thought}).end("completed"))
	if r := scanJSON(t, "--since", "2026-03-02T18:00:00Z"); r.Sessions != 1 || r.Messages != 2 || findings(r) != "2.1 unfinished continuation" {
		t.Errorf("%+v, findings: %s", r.Totals, findings(r))
	}

	now := time.Date(2026, 3, 8, 0, 0, 0, 0, time.FixedZone("Beijing", 8*3600))
	for _, text := range []string{"2026-03-01", "2026/3/1", "2026年3月1日", "20260301", "2026-03-01 00:00", "2026-02-28T16:00:00Z", "7d", " 1W ", "168h"} {
		if since, err := parseSince(text, now); err != nil || !since.Equal(now.AddDate(0, 0, -7)) {
			t.Errorf("%q: %v, %v", text, since, err)
		}
	}
}

func TestTextFromALogStaysText(t *testing.T) {
	const hostile = "\x1b[2J\u009b31m\u202e<script>x()</script>\"'>"
	call := said{tool: hostile, args: hostile, result: "no", isError: true}
	w := newLog(4, "s")
	w.model = hostile
	save(t, w.ask(hostile).steps(call, call, said{think: thought + strings.Repeat(hostile+" "+passage, 30)}).end("completed"))
	pagePath := filepath.Join(t.TempDir(), "report.html")
	text, _, _ := run("--html", pagePath)
	asJSON, _, _ := run("--json")
	page, err := os.ReadFile(pagePath)
	if err != nil {
		t.Fatal(err)
	}
	for name, output := range map[string]string{"terminal": text, "JSON": asJSON, "page": string(page)} {
		if strings.ContainsAny(output, "\x1b\u009b\u202e") || !strings.Contains(output, "x()") {
			t.Errorf("%s: %q", name, output)
		}
	}
	if regexp.MustCompile(`<script|src=|href=|url\(|%!`).Match(page) || !bytes.Contains(page, []byte("<svg")) {
		t.Errorf("page: %s", page)
	}
}

func TestColourAndChineseKeepColumnsAligned(t *testing.T) {
	const width = 80
	w := newLog(4, "s").ask(strings.Repeat("修复构建", 30)).steps(singing)
	w.model = "通义千问"
	w.steps(said{think: thought + strings.Repeat("缓存可能已经过期了，所以第二次请求返回的仍然是旧的值，但是响应头说它刚刚重建过。", 60)})
	session, _ := replayBytes(defaultRules(), w.plain())
	r := session.report(defaultRules())
	plain, coloured := r.Text(width, false), r.Text(width, true)
	if stripped := regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(coloured, ""); stripped != plain || coloured == plain {
		t.Errorf("colour changes the layout:\n%s", coloured)
	}
	for line := range strings.SplitSeq(plain, "\n") {
		if runewidth.StringWidth(line) > width {
			t.Errorf("too wide: %s", line)
		}
	}
	if want := "  Model     Steps  Looped    Rate\n  flash         1       1  100.0%  ####################\n  通义千问      1       1  100.0%"; !strings.Contains(plain, want) {
		t.Errorf("no aligned table in:\n%s", plain)
	}
}

func TestEveryJSONKeyIsDocumented(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/scan.md")
	if err != nil {
		t.Fatal(err)
	}
	song := said{think: thought + strings.Repeat("马上动手。\n", 200), kept: thought}
	folder := save(t, newLog(4, "s").ask("Go").steps(song).guard(resume).steps(reading, reading, reading))
	writeFile(t, filepath.Join(folder, "empty.jsonl"), nil)
	stdout, _, _ := run("--json", "--since", "2026-01-01")
	if !json.Valid([]byte(stdout)) {
		t.Fatal(stdout)
	}
	for _, key := range regexp.MustCompile(`(?m)^ *"([\w-]+)":`).FindAllStringSubmatch(stdout, -1) {
		if !bytes.Contains(manual, []byte("`"+key[1]+"`")) {
			t.Errorf("docs/scan.md lacks %s", key[1])
		}
	}
}
