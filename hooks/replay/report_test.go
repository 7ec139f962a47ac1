package replay

import (
	"bytes"
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mattn/go-runewidth"

	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/text"
)

// shown returns the report in every form.
func shown(t *testing.T, r *report.Report, lang text.Lang) map[string]string {
	var asJSON, page bytes.Buffer
	if err := errors.Join(r.WriteJSON(&asJSON), r.WriteHTML(&page, lang)); err != nil {
		t.Fatal(err)
	}
	return map[string]string{"terminal": r.Text(report.Terminal{Lang: lang, Width: 400}), "JSON": asJSON.String(), "page": page.String()}
}

func TestSinceLeavesOutEarlierEvents(t *testing.T) {
	reopened := sample(4, "reopened")
	reopened.now += (48 * time.Hour).Milliseconds()
	o := options(nil, save(t, sample(4, "old"), reopened.ask("Again").steps(said{think: thought}).end("completed")))
	o.Since = logStart.Add(30 * time.Hour)
	if r := scanWith(t, o); r.Sessions != 1 || r.Messages != 2 || findings(r) != "2.1 unfinished continuation" {
		t.Errorf("%+v, findings: %s", r.Totals, findings(r))
	}
}

func TestTextFromALogStaysText(t *testing.T) {
	const hostile = "\x1b[2J\u009b31m\u202e<script>x()</script>\"'>"
	call := said{tool: hostile, args: hostile, result: "no", isError: true}
	w := newLog(4, "s")
	w.model = hostile
	folder := save(t, w.ask(hostile).steps(call, call, said{think: thought + strings.Repeat(hostile+" "+passage, 30)}).end("completed"))
	for _, lang := range []text.Lang{text.English, text.Chinese} {
		forms := shown(t, scan(t, folder), lang)
		for name, output := range forms {
			if strings.ContainsAny(output, "\x1b\u009b\u202e") || strings.Contains(output, "%!") || !strings.Contains(output, "x()") {
				t.Errorf("%s: %q", name, output)
			}
		}
		if page := forms["page"]; regexp.MustCompile(`<script|src=|href=|url\(|ZgotmplZ`).MatchString(page) || !strings.Contains(page, "<svg") {
			t.Errorf("page: %s", page)
		}
	}
}

func TestCredentialsAreMaskedEverywhere(t *testing.T) {
	const secret = "hunterTwoSwordfish"
	failing := said{tool: "bash", args: `{"command":"deploy --now ` + secret + `"}`, result: "denied\n[exit code: 1]"}
	w := newLog(4, "s").ask("Log in with password: "+secret).steps(failing, failing, failing,
		said{think: thought + strings.Repeat("Password: "+secret+"\n", 200), tool: "edit", args: "{}"},
		said{think: thought + "The password: " + secret})
	r := scan(t, save(t, w.end("completed")))
	if len(r.Findings) != 3 {
		t.Errorf("findings: %s", findings(r))
	}
	for name, output := range shown(t, r, text.English) {
		if strings.Contains(strings.ToLower(output), "hunter") || strings.Contains(output, "wordfish") || !strings.Contains(output, "bash") {
			t.Errorf("%s: %s", name, output)
		}
	}
}

func TestColourAndChineseKeepColumnsAligned(t *testing.T) {
	const width = 80
	w := newLog(4, "s").ask(strings.Repeat("修复构建", 30)).steps(singing)
	w.model = "通义千问"
	w.steps(said{think: thought + strings.Repeat("缓存可能已经过期了，所以第二次请求返回的仍然是旧的值，但是响应头说它刚刚重建过。", 60)})
	r := scan(t, save(t, w))
	r.Paths = []string{"logs"}
	for lang, want := range map[text.Lang]string{
		text.English: "  Model     Steps  Looped    Rate\n  flash         1       1  100.0%\n  通义千问      1       1  100.0%",
		text.Chinese: "  模型      步数  循环    比例\n  flash        1     1  100.0%\n  通义千问     1     1  100.0%",
	} {
		plain, coloured := r.Text(report.Terminal{Lang: lang, Width: width}), r.Text(report.Terminal{Lang: lang, Width: width, Colour: true})
		if stripped := regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(coloured, ""); stripped != plain || coloured == plain {
			t.Errorf("colour changes the layout:\n%s", coloured)
		}
		for line := range strings.SplitSeq(plain, "\n") {
			if runewidth.StringWidth(line) > width {
				t.Errorf("too wide: %s", line)
			}
		}
		if !strings.Contains(plain, want) {
			t.Errorf("no aligned table in:\n%s", plain)
		}
	}
}
