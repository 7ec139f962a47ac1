package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The terminal and the page say the same things, in the words and tables made here.

const phrasesAdvice = "Frequent in your loops and absent from your healthy reasoning. Add them in Settings → Repeat Guard."

type table struct {
	title string
	// columns are headings. A leading ">" aligns one to the right.
	columns []string
	rows    []tableRow
}

type tableRow struct {
	cells []string
	bar   float64 // the row's value in the table's chart
	tone  string  // a confidence, which colours the row
}

// largestBar is 0 for a table with nothing to chart.
func (t table) largestBar() (largest float64) {
	for _, row := range t.rows {
		largest = max(largest, row.bar)
	}
	return largest
}

type figure struct{ label, value, detail string }

func (r *Report) figures() []figure {
	return []figure{
		{"Sessions", count(r.Sessions), "including " + plural(r.SubagentSessions, "subagent")},
		{"Messages", count(r.Messages), percent(r.ToolMessageShare) + " are tool messages"},
		{"Steps per user message", fmt.Sprintf("%.1f", r.StepsPerUserMessage), plural(r.Steps, "step") + ", " + plural(r.UserMessages, "user message")},
		{"Tool failure rate", percent(r.ToolFailureRate), count(r.ToolFailures) + " of " + plural(r.ToolMessages, "call")},
		{"Characters in loops", count(r.LoopChars), "all reasoning comes to " + count(r.ReasoningChars)},
		{"Time in loops", duration(r.LoopMs), "including " + plural(r.LoopCalls, "spinning call")},
	}
}

// guardSummary is empty if the guard never acted.
func (r *Report) guardSummary() string {
	g := r.Guard
	var deeds []string
	for i, n := range []int{g.Cuts, g.Notes, g.Refusals, g.Continuations, g.GaveUp} {
		if n > 0 {
			deeds = append(deeds, plural(n, []string{"cut", "note", "refusal", "continuation", "ended turn"}[i]))
		}
	}
	if len(deeds) == 0 {
		return ""
	}
	summary := "The live guard was at work: " + strings.Join(deeds, ", ") + "."
	var outcomes []string
	for _, outcome := range slices.Sorted(maps.Keys(g.Outcomes)) {
		outcomes = append(outcomes, count(g.Outcomes[outcome])+" "+strings.ReplaceAll(outcome, "-", " "))
	}
	if len(outcomes) > 0 {
		summary += " Outcomes: " + strings.Join(outcomes, ", ") + "."
	}
	return summary
}

func (r *Report) kindsTable() table {
	t := table{title: "Findings by kind", columns: []string{"Kind", "How sure", ">Found", ">Characters", ">Time", "Meaning"}}
	for _, k := range r.Kinds {
		cells := []string{k.Kind, k.Confidence, count(k.Findings), orDash(k.LoopChars), duration(k.LoopMs), k.Meaning}
		t.rows = append(t.rows, tableRow{cells, float64(k.Findings), k.Confidence})
	}
	return t
}

func (r *Report) stretchesTable() table {
	t := table{title: "Longest stretches with no action", columns: []string{">Characters", ">Time", "Loop", "Date", ">Turn", ">Step", "Session"}}
	for _, s := range r.LongestStretches {
		loop := "no"
		if s.Loop {
			loop = "yes"
		}
		cells := []string{count(s.Chars), duration(s.Ms), loop, date(s.Time), count(s.Turn), count(s.Step), cmp.Or(s.Title, s.Session)}
		t.rows = append(t.rows, tableRow{cells: cells})
	}
	return t
}

func ratesTable(title, group string, rates []Rate) table {
	t := table{title: title, columns: []string{group, ">Steps", ">Looped", ">Rate"}}
	for _, rate := range rates {
		t.rows = append(t.rows, tableRow{cells: []string{rate.Name, count(rate.Steps), count(rate.LoopSteps), percent(rate.Rate)}, bar: rate.Rate})
	}
	return t
}

func (r *Report) modelsTable() table { return ratesTable("Loop rate by model", "Model", r.ByModel) }

func (r *Report) contextsTable() table {
	return ratesTable("Loop rate by context size", "Tokens", r.ByContext)
}

func (r *Report) phrasesTable() table {
	t := table{title: "Suggested phrases", columns: []string{"Phrase", ">Times", ">Loops"}}
	for _, p := range r.SuggestedPhrases {
		t.rows = append(t.rows, tableRow{cells: []string{p.Phrase, count(p.Times), count(p.Loops)}})
	}
	return t
}

// Scope says where the scan looked.
func (r *Report) Scope() string {
	scope := strings.Join(r.Paths[:min(len(r.Paths), 3)], ", ")
	if more := len(r.Paths) - 3; more > 0 {
		scope += " and " + count(more) + " more"
	}
	if !r.Since.IsZero() {
		scope += ", since " + date(r.Since)
	}
	return scope
}

func (s Session) name() string {
	name := cmp.Or(s.Title, s.ID, "Untitled")
	if s.Subagent {
		name += " (subagent)"
	}
	return name
}

func (s Session) summary() string {
	parts := []string{date(s.Time), plural(s.FindingCount, "finding") + " in " + plural(s.Steps, "step")}
	if s.LoopChars > 0 {
		parts = append(parts, plural(s.LoopChars, "character")+" in loops")
	}
	if s.LoopCalls > 0 {
		parts = append(parts, plural(s.LoopCalls, "spinning call"))
	}
	if s.LoopMs > 0 {
		parts = append(parts, duration(s.LoopMs)+" lost")
	}
	return strings.Join(parts, ", ")
}

// worstFindings returns at most n, in the order in which they happened.
func (s Session) worstFindings(n int) []*Finding {
	ranked := slices.Clone(s.Findings)
	slices.SortStableFunc(ranked, func(a, b *Finding) int { return b.Cost() - a.Cost() })
	ranked = ranked[:min(n, len(ranked))]
	return slices.DeleteFunc(slices.Clone(s.Findings), func(f *Finding) bool { return !slices.Contains(ranked, f) })
}

func (f *Finding) where() string { return fmt.Sprintf("turn %d, step %d", f.Turn, f.Step) }

// handling says what the guard did, or would have done.
func (f *Finding) handling() string {
	did, would := "cut it", "cut it"
	switch f.Action {
	case "note":
		did, would = "reminded the model", "remind the model"
	case "refusal":
		did, would = "refused the call", "refuse the call"
	case "continuation":
		did, would = "stepped in", "continue the turn"
	}
	if f.Outcome == "" {
		return "the guard would " + would
	}
	return "the guard " + did + ": " + strings.ReplaceAll(f.Outcome, "-", " ")
}

func count(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

func orDash(n int) string {
	if n == 0 {
		return "-"
	}
	return count(n)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return count(n) + " " + noun
}

func percent(ratio float64) string { return fmt.Sprintf("%.1f%%", 100*ratio) }

func date(t time.Time) string {
	if t.IsZero() {
		return "no date"
	}
	return t.Local().Format("2006-01-02 15:04")
}

func duration(milliseconds int64) string {
	switch seconds := milliseconds / 1000; {
	case milliseconds == 0:
		return "-"
	case seconds == 0:
		return "<1s"
	case seconds < 60:
		return fmt.Sprintf("%ds", seconds)
	case seconds < 3600:
		return fmt.Sprintf("%dm %02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%dh %02dm", seconds/3600, seconds/60%60)
	}
}
