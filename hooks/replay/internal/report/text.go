package report

import (
	"fmt"
	"strings"

	"dsh-repeat-guard/hooks/text"

	"github.com/mattn/go-runewidth"
)

const (
	sessionsShown = 5
	findingsShown = 3
	widestCell    = 40
	barCells      = 20

	bold, faint, red, yellow = "1", "2", "31", "33"
)

// printer pads and clips text before it colours it, so that escape codes never count as columns.
type printer struct {
	strings.Builder
	width  int
	colour bool
}

// Text returns the report for a terminal that is width columns wide.
func (r *Report) Text(width int, colour bool) string {
	p := &printer{width: width, colour: colour}
	p.WriteString(p.styled(bold, "Repeat Guard scanned "+text.Plain(r.Scope())) + "\n\n")
	totals := table{columns: []string{"", ">", ""}}
	for _, f := range r.figures() {
		totals.rows = append(totals.rows, tableRow{cells: []string{f.label, f.value, f.detail}})
	}
	p.rows(totals)
	if summary := r.guardSummary(); summary != "" {
		p.WriteString("\n")
		p.paragraph(2, summary)
	}

	if len(r.Kinds) == 0 {
		p.heading("No findings: nothing spun under these settings.")
	}
	kinds := r.kindsTable()
	for i := range kinds.rows {
		kinds.rows[i].bar = 0 // its last column leaves no room
	}
	p.table(kinds)
	p.sessions(r.WorstSessions)
	p.table(r.stretchesTable())
	p.table(r.modelsTable())
	p.table(r.contextsTable())
	if p.table(r.phrasesTable()); len(r.SuggestedPhrases) > 0 {
		p.paragraph(2, phrasesAdvice)
	}
	return p.String()
}

func (p *printer) sessions(sessions []Session) {
	if len(sessions) > 0 {
		p.heading("Worst sessions")
	}
	for i, s := range sessions[:min(len(sessions), sessionsShown)] {
		if i > 0 {
			p.WriteString("\n")
		}
		p.line(2, bold, fmt.Sprintf("%d. %s", i+1, s.name()))
		p.paragraph(5, s.summary())
		for _, f := range s.worstFindings(findingsShown) {
			p.line(5, toneStyle(f.Confidence), fmt.Sprintf("%s: %s; %s", f.where(), f.Kind, f.handling()))
			p.paragraph(7, f.Reason)
			if f.Tool == "" { // a call's reason already shows it
				p.line(7, faint, "| "+f.Excerpt)
			}
		}
	}
	if more := len(sessions) - sessionsShown; more > 0 {
		p.WriteString("\n")
		p.line(2, faint, "--html FILE and --json show the other "+plural(more, "session")+".")
	}
}

func (p *printer) table(t table) {
	if len(t.rows) == 0 {
		return
	}
	p.heading(t.title)
	headings := tableRow{tone: Low}
	for _, column := range t.columns {
		headings.cells = append(headings.cells, strings.TrimPrefix(column, ">"))
	}
	t.rows = append([]tableRow{headings}, t.rows...)
	p.rows(t)
}

func (p *printer) rows(t table) {
	widths := make([]int, len(t.columns))
	for _, row := range t.rows {
		for i, cell := range row.cells {
			row.cells[i] = runewidth.Truncate(text.Plain(cell), widestCell, "…")
			widths[i] = max(widths[i], runewidth.StringWidth(row.cells[i]))
		}
	}
	for _, row := range t.rows {
		var cells []string
		for i, cell := range row.cells {
			if strings.HasPrefix(t.columns[i], ">") {
				cells = append(cells, runewidth.FillLeft(cell, widths[i]))
			} else {
				cells = append(cells, runewidth.FillRight(cell, widths[i]))
			}
		}
		if row.bar > 0 {
			cells = append(cells, strings.Repeat("#", max(1, int(barCells*row.bar/t.largestBar()))))
		}
		p.line(2, toneStyle(row.tone), strings.TrimRight(strings.Join(cells, "  "), " "))
	}
}

func (p *printer) heading(words string) {
	p.WriteString("\n")
	p.line(0, bold, words)
}

// paragraph wraps at spaces, and inside a word only if it is wider than a line, as Chinese may be.
func (p *printer) paragraph(indent int, words string) {
	room := p.width - indent
	line := ""
	for word := range strings.FieldsSeq(text.Plain(words)) {
		for part := range strings.SplitSeq(runewidth.Wrap(word, room), "\n") {
			if line != "" && runewidth.StringWidth(line+" "+part) > room {
				p.line(indent, "", line)
				line = ""
			}
			line = strings.TrimPrefix(line+" "+part, " ")
		}
	}
	p.line(indent, "", line)
}

func (p *printer) line(indent int, style, words string) {
	words = runewidth.Truncate(text.Plain(words), p.width-indent, "…")
	p.WriteString(strings.Repeat(" ", indent) + p.styled(style, words) + "\n")
}

func (p *printer) styled(style, words string) string {
	if !p.colour || style == "" {
		return words
	}
	return "\x1b[" + style + "m" + words + "\x1b[0m"
}

func toneStyle(confidence string) string {
	return map[string]string{High: red, Medium: yellow, Low: faint}[confidence]
}
