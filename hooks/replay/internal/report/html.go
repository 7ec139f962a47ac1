package report

import (
	"bufio"
	_ "embed"
	"fmt"
	"html"
	"io"
	"math"
	"strings"

	"dsh-repeat-guard/hooks/text"
)

const (
	sessionsUnfolded = 5
	findingsOnPage   = 20
)

//go:embed page.css
var pageCSS string

var markNames = [...]string{Healthy: "healthy", Doubtful: "filler or long", Stopped: "stopped early", Spinning: "spinning call", Looping: "loop"}

type page struct{ *bufio.Writer }

// printf escapes every string that it is given, so nothing from a log can become markup.
func (p page) printf(format string, values ...any) {
	for i, value := range values {
		if words, ok := value.(string); ok {
			values[i] = html.EscapeString(text.Plain(words))
		}
	}
	fmt.Fprintf(p, format+"\n", values...)
}

// WriteHTML writes the report as one page that runs no script and loads nothing.
func (r *Report) WriteHTML(w io.Writer) error {
	p := page{bufio.NewWriter(w)}
	p.printf(`<!doctype html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>Repeat Guard scan</title>`)
	fmt.Fprintf(p, "<style>%s</style></head>\n", pageCSS)
	p.printf(`<body><main><h1>Repeat Guard scan</h1><p class="quiet">%s</p><dl class="figures">`, r.Scope())
	for _, f := range r.figures() {
		p.printf(`<div><dt>%s</dt><dd><b>%s</b>%s</dd></div>`, f.label, f.value, f.detail)
	}
	p.printf(`</dl>`)
	if summary := r.guardSummary(); summary != "" {
		p.printf(`<p>%s</p>`, summary)
	}
	problems := table{title: "Could not be read in full", columns: []string{"File", "Cause"}}
	for _, problem := range r.Problems {
		problems.rows = append(problems.rows, tableRow{cells: []string{problem.File, problem.Cause}})
	}
	if len(r.Kinds) == 0 {
		p.printf(`<h2>No findings</h2><p>Nothing spun in %s under these settings.</p>`, plural(r.Sessions, "session"))
	}
	p.table(r.kindsTable(), "")
	p.printf(`<div class="pair">`)
	p.table(r.modelsTable(), "")
	p.table(r.contextsTable(), "")
	p.printf(`</div>`)
	p.table(r.phrasesTable(), phrasesAdvice)
	p.table(r.stretchesTable(), "A long thought is not a finding unless it loops.")
	p.table(problems, "")
	p.sessions(r)
	p.printf(`</main></body></html>`)
	return p.Flush()
}

func (p page) table(t table, remark string) {
	if len(t.rows) == 0 {
		return
	}
	p.printf(`<section><h2>%s</h2>`, t.title)
	if remark != "" {
		p.printf(`<p class="quiet">%s</p>`, remark)
	}
	p.printf(`<div class="card"><table><tr>`)
	classes := make([]string, len(t.columns))
	for i, column := range t.columns {
		heading, numeric := strings.CutPrefix(column, ">")
		if numeric {
			classes[i] = "number"
		}
		p.printf(`<th class="%s">%s</th>`, classes[i], heading)
	}
	largest := t.largestBar()
	for _, row := range t.rows {
		p.printf(`<tr class="%s">`, row.tone)
		for i, cell := range row.cells {
			p.printf(`<td class="%s">%s</td>`, classes[i], cell)
		}
		if largest > 0 {
			p.printf(`<td class="chart" aria-hidden="true"><i style="width:%.1f%%"></i></td>`, 100*row.bar/largest)
		}
	}
	p.printf(`</table></div></section>`)
}

func (p page) sessions(r *Report) {
	if len(r.WorstSessions) == 0 {
		return
	}
	p.printf(`<h2>Worst sessions</h2><p class="quiet legend">Steps run from left to right. A taller bar is a longer thought.`)
	for mark, name := range markNames {
		p.printf(`<span><i class="mark%d"></i>%s</span>`, mark, name)
	}
	p.printf(`</p>`)
	for i, s := range r.WorstSessions {
		open := ""
		if i < sessionsUnfolded {
			open = " open"
		}
		p.printf(`<details class="card"%s><summary><h3>%s</h3><span class="quiet">%s</span>`, open, s.name(), s.summary())
		p.timeline(s.Timeline)
		p.printf(`</summary>`)
		shown := s.worstFindings(findingsOnPage)
		for _, f := range shown {
			p.printf(`<div class="finding"><p><b>%s</b> <span class="quiet">%s · %s · %s</span></p><p>%s</p>`,
				f.Kind, f.where(), date(f.Time), f.handling(), f.Reason)
			if f.Tool == "" {
				p.printf(`<blockquote>%s</blockquote>`, f.Excerpt)
			}
			p.printf(`</div>`)
		}
		if more := s.FindingCount - len(shown); more > 0 {
			p.printf(`<p class="quiet">And %s.</p>`, plural(more, "milder finding"))
		}
		p.printf(`<p class="quiet">%s</p></details>`, s.File)
	}
	if r.FindingsOmitted > 0 {
		p.printf(`<p class="quiet">Counted above, but not listed: %s.</p>`, plural(r.FindingsOmitted, "finding"))
	}
}

func (p page) timeline(t Timeline) {
	const height, fewestSlots = 40.0, 60
	tallest := 1.0
	for _, bar := range t.bars {
		tallest = max(tallest, float64(bar.chars))
	}
	p.printf(`<svg viewBox="0 0 %d %.0f" preserveAspectRatio="none" role="img" aria-label="Timeline of %s">`,
		max(len(t.bars), fewestSlots), height, plural(t.steps, "step"))
	var healthy strings.Builder
	for x, bar := range t.bars {
		// The square root keeps ordinary steps visible beside a runaway one.
		size := height * math.Sqrt(float64(bar.chars)/tallest)
		if bar.mark == Healthy {
			size = max(size, 2)
			fmt.Fprintf(&healthy, "M%d %.0fv-%.0fh.8v%.0f", x, height, size, size)
			continue
		}
		size = max(size, height/3)
		p.printf(`<rect class="mark%d" x="%d" y="%.1f" width=".8" height="%.1f"><title>turn %d, step %d: %s</title></rect>`,
			bar.mark, x, height-size, size, bar.turn, bar.step, markNames[bar.mark])
	}
	p.printf(`<path class="mark0" d="%s"/></svg>`, healthy.String())
}
