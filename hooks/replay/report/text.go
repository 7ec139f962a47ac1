package report

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const (
	sessionsShown = 5
	findingsShown = 3
	widestCell    = 56

	bold, faint, red, yellow = "1", "2", "31", "33"
)

var toneStyles = map[rule.Confidence]string{rule.High: red, rule.Medium: yellow, rule.Low: faint}

// Terminal is what a report is printed on.
type Terminal struct {
	Lang   text.Lang
	Width  int // in columns
	Colour bool
}

// printer pads and clips text before it colours it, so that escape codes never count as columns.
type printer struct {
	strings.Builder
	Terminal
}

// Text returns the report as the terminal shows it.
func (r *Report) Text(terminal Terminal) string {
	p := &printer{Terminal: terminal}
	p.whole(0, bold, p.say(text.New("Repeat Guard scanned %s", "复读打断扫描了 %s", r.Scope())))
	p.WriteString("\n")
	totals := table{Columns: []column{{}, {Numeric: true}, {}}}
	for _, f := range r.figures() {
		totals.add(0, "", f.Label, f.Value, f.Detail)
	}
	p.rows(totals)
	if summary := r.guardSummary(); summary.En != "" {
		p.WriteString("\n")
		p.paragraph(2, summary)
	}
	if len(r.Kinds) == 0 {
		p.heading(noFindings)
	}
	p.tables(r.kindsTable())
	p.sessions(r.WorstSessions)
	p.tables(r.thoughtsTable(), r.modelsTable(), r.phrasesTable())
	return p.String()
}

func (p *printer) sessions(sessions []Session) {
	if len(sessions) == 0 {
		return
	}
	p.heading(worstSessions)
	for i, session := range sessions[:min(len(sessions), sessionsShown)] {
		s := session.words(findingsShown)
		p.line(2, bold, p.say(text.New("%d. %s", "%d. %s", i+1, s.Name)))
		p.whole(5, faint, p.say(s.Resume))
		p.paragraph(5, s.Summary)
		for _, f := range s.Findings {
			p.line(5, toneStyles[f.Tone], p.say(text.New("%s: %s; %s", "%s：%s；%s", f.Place, f.Kind, f.Handling)))
			p.paragraph(7, f.Reason)
			if f.Excerpt.En != "" {
				p.line(7, faint, "| "+p.say(f.Excerpt))
			}
		}
		p.WriteString("\n")
	}
	if more := len(sessions) - sessionsShown; more > 0 {
		p.paragraph(2, text.New("--html FILE and --json show the other %s.", "用 --html FILE 或 --json 可以查看其余 %s。", counted(more, "session", "个会话")))
	}
	p.paragraph(2, howToResume)
	for _, command := range resumeCommands(sessions) {
		p.whole(4, "", p.say(command))
	}
}

func (p *printer) tables(tables ...table) {
	for _, t := range tables {
		if len(t.Rows) == 0 {
			continue
		}
		p.heading(t.Title)
		headings := row{Tone: rule.Low}
		for _, column := range t.Columns {
			headings.Cells = append(headings.Cells, column.Heading)
		}
		t.Rows = append([]row{headings}, t.Rows...)
		if p.rows(t); t.Remark.En != "" {
			p.paragraph(2, t.Remark)
		}
	}
}

func (p *printer) rows(t table) {
	clipped := func(cell text.Text) string { return runewidth.Truncate(p.say(cell), widestCell, "…") }
	widths := make([]int, len(t.Columns))
	for _, row := range t.Rows {
		for i, cell := range row.Cells {
			widths[i] = max(widths[i], runewidth.StringWidth(clipped(cell)))
		}
	}
	for _, row := range t.Rows {
		var cells []string
		for i, cell := range row.Cells {
			fill := runewidth.FillRight
			if t.Columns[i].Numeric {
				fill = runewidth.FillLeft
			}
			cells = append(cells, fill(clipped(cell), widths[i]))
		}
		p.line(2, toneStyles[row.Tone], strings.TrimRight(strings.Join(cells, "  "), " "))
	}
}

func (p *printer) say(words text.Text) string { return text.Plain(words.In(p.Lang)) }

func (p *printer) heading(words text.Text) {
	p.WriteString("\n")
	p.line(0, bold, p.say(words))
}

// paragraph wraps at spaces, and inside a word only if it is wider than a line, as Chinese may be.
func (p *printer) paragraph(indent int, words text.Text) {
	width := p.Width - indent
	line := ""
	for word := range strings.FieldsSeq(p.say(words)) {
		for part := range strings.SplitSeq(runewidth.Wrap(word, width), "\n") {
			if line != "" && runewidth.StringWidth(line+" "+part) > width {
				p.line(indent, "", line)
				line = ""
			}
			line = strings.TrimPrefix(line+" "+part, " ")
		}
	}
	p.line(indent, "", line)
}

func (p *printer) line(indent int, style, words string) {
	p.whole(indent, style, runewidth.Truncate(words, p.Width-indent, "…"))
}

// whole is for a path, an id or a command, which is of no use clipped.
func (p *printer) whole(indent int, style, words string) {
	if p.Colour && style != "" {
		words = "\x1b[" + style + "m" + words + "\x1b[0m"
	}
	p.WriteString(strings.Repeat(" ", indent) + words + "\n")
}
