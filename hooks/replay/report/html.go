package report

import (
	"bufio"
	"embed"
	"fmt"
	"html/template"
	"io"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const (
	sessionsUnfolded = 5
	findingsOnPage   = 20
)

//go:embed page.tmpl page.css
var pageFiles embed.FS

type sessionCard struct {
	sessionWords
	Open   bool
	Steps  int
	Marks  []mark
	Milder text.Text
	File   text.Text
}

// mark is a finding on the timeline of its session, in steps.
type mark struct {
	From, Length int
	Tone         rule.Confidence
	Title        text.Text
}

// WriteHTML writes the report as one page that runs no script and loads nothing.
func (r *Report) WriteHTML(w io.Writer, lang text.Lang) error {
	page, err := template.New("page.tmpl").Funcs(template.FuncMap{
		"say":     func(words text.Text) string { return text.Plain(words.In(lang)) },
		"percent": func(part, whole float64) string { return fmt.Sprintf("%.1f%%", 100*part/whole) },
	}).ParseFS(pageFiles, "page.tmpl", "page.css")
	if err != nil {
		return err
	}
	var sessions []sessionCard
	for i, s := range r.WorstSessions {
		card := sessionCard{sessionWords: s.words(findingsOnPage), Open: i < sessionsUnfolded, Steps: max(s.Steps, 1), File: asIs(s.File)}
		for _, f := range s.Findings {
			w := f.words()
			card.Marks = append(card.Marks, mark{max(f.FirstStep-1, 0), f.LastStep - f.FirstStep + 1, w.Tone, text.New("%s: %s", "%s：%s", w.Place, w.Kind)})
		}
		if more := s.FindingCount - len(card.Findings); more > 0 {
			card.Milder = text.New("And %s.", "另有 %s。", counted(more, "milder finding", "处较轻的问题"))
		}
		sessions = append(sessions, card)
	}
	out := bufio.NewWriter(w)
	err = page.Execute(out, map[string]any{
		"Report": r, "Scope": r.Scope(), "Lang": text.New("en", "zh-CN"), "Title": text.New("Repeat Guard scan", "复读打断扫描报告"),
		"Figures": r.figures(), "Guard": r.guardSummary(), "NoFindings": noFindings,
		"Kinds": r.kindsTable(), "Tables": []table{r.modelsTable(), r.phrasesTable(), r.thoughtsTable(), r.problemsTable()},
		"WorstSessions": worstSessions, "Sessions": sessions, "HowToResume": howToResume, "Commands": resumeCommands(r.WorstSessions),
		"Legend": text.New("Each strip is a session, from its first step to its last. Findings are coloured by how sure they are, as in the first table.",
			"每个色带是一个会话，从第一步排到最后一步。问题按把握大小着色，颜色与第一张表相同。"),
		"Omitted": text.New("Counted above, but not listed: %s.", "已计入上面的统计但未列出：%s。", counted(r.FindingsOmitted, "finding", "处问题")),
	})
	if err != nil {
		return err
	}
	return out.Flush()
}
