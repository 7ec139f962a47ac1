package report

import (
	"cmp"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// The groups of steps that no log names.
const (
	Unknown = "unknown"
	Others  = "others"
)

type table struct {
	Title, Remark text.Text
	Columns       []column
	Rows          []row
}

type column struct {
	Heading text.Text
	Numeric bool
}

type row struct {
	Cells []text.Text
	Bar   float64         // the row's value in the table's chart
	Tone  rule.Confidence // colours the row
}

func left(english, chinese string) column  { return column{text.New(english, chinese), false} }
func right(english, chinese string) column { return column{text.New(english, chinese), true} }

func (t *table) add(bar float64, tone rule.Confidence, cells ...text.Text) {
	t.Rows = append(t.Rows, row{cells, bar, tone})
}

// LargestBar is 0 for a table with nothing to chart.
func (t table) LargestBar() (largest float64) {
	for _, row := range t.Rows {
		largest = max(largest, row.Bar)
	}
	return largest
}

func (r *Report) kindsTable() table {
	sureness := map[rule.Confidence]string{rule.High: "高", rule.Medium: "中", rule.Low: "低"}
	t := table{Title: text.New("Findings by kind", "按类别统计"), Columns: []column{
		left("Kind", "类别"), left("How sure", "把握"), right("Found", "次数"), right("Characters", "字符"), right("Time", "耗时"), left("Meaning", "含义"),
	}}
	for _, k := range r.Kinds {
		t.add(float64(k.Findings), k.Confidence, text.New(k.Kind, k.Name.Zh), text.New(string(k.Confidence), sureness[k.Confidence]),
			count(k.Findings), countOrDash(k.LoopChars), duration(k.LoopMs), k.Meaning.Text)
	}
	return t
}

func (r *Report) thoughtsTable() table {
	t := table{
		Title:  text.New("Longest stretches with no action", "最长的只想不做"),
		Remark: text.New("A long thought is not a finding unless it loops.", "思考再长，只要没有循环就不算问题。"),
		Columns: []column{
			right("Characters", "字符"), right("Time", "耗时"), left("Loop", "循环"), right("Reopened", "推翻决定"),
			left("Date", "日期"), right("Turn", "回合"), right("Step", "步"), left("Session", "会话"),
		},
	}
	if r.Deliberation.Blocks > 0 {
		t.Remark = t.Remark.Then(text.New("To have the model decide sooner, set maxReasoningChars.", "想让模型早些拿定主意，可以设置 maxReasoningChars。"))
	}
	for _, s := range r.LongestThoughts {
		loop := text.New("no", "否")
		if s.Loop {
			loop = text.New("yes", "是")
		}
		t.add(0, "", count(s.Chars), duration(s.Ms), loop, countOrDash(s.Reopened), date(s.Time), count(s.Turn), count(s.Step), asIs(cmp.Or(s.Title, s.Session)))
	}
	return t
}

func (r *Report) modelsTable() table {
	names := map[string]text.Text{Others: text.New(Others, "其他"), Unknown: text.New(Unknown, "未知")}
	t := table{Title: text.New("Loop rate by model", "各模型的循环比例"), Columns: []column{
		left("Model", "模型"), right("Steps", "步数"), right("Looped", "循环"), right("Rate", "比例"),
	}}
	for _, rate := range r.ByModel {
		t.add(rate.Rate, "", cmp.Or(names[rate.Name], asIs(rate.Name)), count(rate.Steps), count(rate.LoopSteps), percent(rate.Rate))
	}
	return t
}

func (r *Report) phrasesTable() table {
	howToAdd := text.New("Add them to the phrases setting.", "可以把它们加入 phrases 设置。")
	if r.Agent.SettingsPage {
		howToAdd = text.New("Add them in Settings → Repeat Guard.", "可以在“设置 → 复读打断”中添加。")
	}
	t := table{
		Title:   text.New("Suggested phrases", "建议添加的短句"),
		Remark:  text.New("Frequent in your loops and absent from your healthy reasoning.", "它们在循环里经常出现，却从未出现在正常的思考里。").Then(howToAdd),
		Columns: []column{left("Phrase", "短句"), right("Times", "次数"), right("Loops", "循环数")},
	}
	for _, p := range r.SuggestedPhrases {
		t.add(0, "", asIs(p.Phrase), count(p.Times), count(p.Loops))
	}
	return t
}

func (r *Report) problemsTable() table {
	t := table{Title: text.New("Could not be read in full", "未能完整读取"), Columns: []column{left("File", "文件"), left("Cause", "原因")}}
	for _, problem := range r.Problems {
		t.add(0, "", asIs(problem.File), problem.Cause.Text)
	}
	return t
}
