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

// Band is a range of context sizes, in tokens.
type Band struct {
	Name  text.Text
	Below int
}

// Bands are in order. A Rate is named by the English.
var Bands = []Band{
	{text.New("under 16k", "16k 以下"), 16_000},
	{text.New("16k to 32k", "16k 到 32k"), 32_000},
	{text.New("32k to 64k", "32k 到 64k"), 64_000},
	{text.New("64k to 128k", "64k 到 128k"), 128_000},
	{text.New("128k to 256k", "128k 到 256k"), 256_000},
	{text.New("256k to 512k", "256k 到 512k"), 512_000},
	{text.New("512k and over", "512k 及以上"), 1 << 62},
	{text.New(Unknown, "未知"), 0},
}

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

func (r *Report) ratesTables() []table {
	names := map[string]text.Text{Others: text.New(Others, "其他")}
	for _, band := range Bands {
		names[band.Name.En] = band.Name
	}
	of := func(title text.Text, group column, rates []Rate) table {
		t := table{Title: title, Columns: []column{group, right("Steps", "步数"), right("Looped", "循环"), right("Rate", "比例")}}
		for _, rate := range rates {
			t.add(rate.Rate, "", cmp.Or(names[rate.Name], asIs(rate.Name)), count(rate.Steps), count(rate.LoopSteps), percent(rate.Rate))
		}
		return t
	}
	return []table{
		of(text.New("Loop rate by model", "各模型的循环比例"), left("Model", "模型"), r.ByModel),
		of(text.New("Loop rate by context size", "各上下文长度的循环比例"), left("Tokens", "Token 数"), r.ByContext),
	}
}

func (r *Report) phrasesTable() table {
	t := table{
		Title: text.New("Suggested phrases", "建议添加的短句"),
		Remark: text.New("Frequent in your loops and absent from your healthy reasoning. Add them in Settings → Repeat Guard.",
			"它们在循环里经常出现，却从未出现在正常的思考里。可以在“设置 → 复读打断”中添加。"),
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
