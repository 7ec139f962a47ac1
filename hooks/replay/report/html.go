package report

import (
	"bufio"
	"embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strings"

	"dsh-repeat-guard/hooks/text"
)

const (
	sessionsUnfolded = 5
	findingsOnPage   = 20
)

//go:embed page.tmpl page.css
var pageFiles embed.FS

var markNames = [...]text.Text{
	Healthy:  text.New("healthy", "正常"),
	Doubtful: text.New("filler or long", "空话或过长"),
	Stopped:  text.New("stopped early", "提前停下"),
	Spinning: text.New("spinning", "空转"),
	Looping:  text.New("loop", "循环"),
}

type sessionCard struct {
	sessionWords
	Open   bool
	Chart  chart
	Milder text.Text
	File   text.Text
}

// WriteHTML writes the report as one page that runs no script and loads nothing.
// The template may use fields and functions but no methods: see lean_overlay in scripts/env.sh.
func (r *Report) WriteHTML(w io.Writer, lang text.Lang) error {
	page, err := template.New("page.tmpl").Funcs(template.FuncMap{
		"say":        func(words text.Text) string { return text.Plain(words.In(lang)) },
		"largestBar": table.LargestBar,
		"percent":    func(part, whole float64) string { return fmt.Sprintf("%.1f%%", 100*part/whole) },
	}).ParseFS(pageFiles, "page.tmpl", "page.css")
	if err != nil {
		return err
	}
	var sessions []sessionCard
	for i, s := range r.WorstSessions {
		card := sessionCard{sessionWords: s.words(findingsOnPage), Open: i < sessionsUnfolded, Chart: s.Timeline.chart(), File: asIs(s.File)}
		if more := s.FindingCount - len(card.Findings); more > 0 {
			card.Milder = text.New("And %s.", "另有 %s。", counted(more, "milder finding", "处较轻的问题"))
		}
		sessions = append(sessions, card)
	}
	out := bufio.NewWriter(w)
	err = page.Execute(out, map[string]any{
		"Report": r, "Scope": r.Scope(), "Lang": text.New("en", "zh-CN"), "Title": text.New("Repeat Guard scan", "复读打断扫描报告"),
		"Figures": r.figures(), "Guard": r.guardSummary(), "NoFindings": noFindings,
		"Kinds": r.kindsTable(), "Rates": r.ratesTables(), "Tables": []table{r.phrasesTable(), r.thoughtsTable(), r.problemsTable()},
		"WorstSessions": worstSessions, "Sessions": sessions, "HowToResume": howToResume.Then(resumeCommand), "Marks": markNames,
		"Legend":  text.New("Steps run from left to right. A taller bar is a longer thought.", "每一步从左到右排列，柱子越高，思考越长。"),
		"Omitted": text.New("Counted above, but not listed: %s.", "已计入上面的统计但未列出：%s。", counted(r.FindingsOmitted, "finding", "处问题")),
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// chart is a timeline in SVG's units. The healthy bars are one path, which keeps a long report small.
type chart struct {
	Width, Height int
	Label         text.Text
	Healthy       string
	Marked        []markedBar
}

type markedBar struct {
	X, Y, Height int
	Mark         Mark
	Title        text.Text
}

func (t Timeline) chart() chart {
	const height, fewestSlots = 40, 60
	c := chart{Width: max(len(t.bars), fewestSlots), Height: height, Label: text.New("Timeline of %s", "%s的时间线", counted(t.steps, "step", "步"))}
	tallest := 1.0
	for _, bar := range t.bars {
		tallest = max(tallest, float64(bar.chars))
	}
	var healthy strings.Builder
	for x, bar := range t.bars {
		// The square root keeps ordinary steps visible beside a runaway one.
		size := max(2, int(height*math.Sqrt(float64(bar.chars)/tallest)))
		if bar.mark == Healthy {
			fmt.Fprintf(&healthy, "M%d %dv-%dh.8v%[3]d", x, height, size)
			continue
		}
		size = max(size, height/3)
		title := text.New("%s: %s", "%s：%s", place(int(bar.turn), int(bar.step)), markNames[bar.mark])
		c.Marked = append(c.Marked, markedBar{x, height - size, size, bar.mark, title})
	}
	c.Healthy = healthy.String()
	return c
}
