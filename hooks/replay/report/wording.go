package report

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// The terminal and the page say the same things, in the words made here and in tables.go.

var (
	noFindings    = text.New("No findings: nothing spun under these settings.", "没有发现问题：按当前设置，没有任何空转。")
	worstSessions = text.New("Worst sessions", "最严重的会话")
	howToResume   = text.New("To resume a session, open it, or run:", "要继续某个会话，可以直接打开它，或者运行：")
)

// resumeCommands has one for each agent that the sessions belong to.
func resumeCommands(sessions []Session) (commands []text.Text) {
	for _, agent := range agents.All {
		if slices.ContainsFunc(sessions, func(s Session) bool { return s.Agent == agent }) {
			commands = append(commands, text.New(`%s "your message"`, `%s "你的消息"`, agent.ResumeSession))
		}
	}
	return commands
}

type figure struct{ Label, Value, Detail text.Text }

func (r *Report) figures() []figure {
	return []figure{
		{text.New("Sessions", "会话"), count(r.Sessions), text.New("including %s", "含 %s", counted(r.SubagentSessions, "subagent", "个子代理"))},
		{text.New("Messages", "消息"), count(r.Messages), text.New("%s are tool messages", "%s 是工具消息", percent(r.ToolMessageShare))},
		{
			text.New("Steps per user message", "每条用户消息的步数"), text.New("%.1f", "%.1f", r.StepsPerUserMessage),
			list([]text.Text{counted(r.Steps, "step", "步"), counted(r.UserMessages, "user message", "条用户消息")}),
		},
		{
			text.New("Tool failure rate", "工具失败率"), percent(r.ToolFailureRate),
			text.New("%s of %s", "%[2]s中有 %[1]s 次失败", count(r.ToolFailures), counted(r.ToolMessages, "call", "次调用")),
		},
		{text.New("Characters in loops", "循环中的字符"), count(r.LoopChars), text.New("of %s that the model wrote", "模型共输出 %s 个", count(r.OutputChars))},
		{text.New("Time in loops", "循环耗时"), duration(r.LoopMs), text.New("including %s", "含 %s", spinningCalls(r.LoopCalls))},
		{
			text.New("Long deliberation", "反复斟酌"), count(r.Deliberation.Chars),
			text.New("characters, in %s that kept reopening a decision", "个字符，出自 %s", counted(r.Deliberation.Blocks, "thought", "段一再推翻决定的思考")),
		},
	}
}

func spinningCalls(n int) text.Text { return counted(n, "spinning call", "次空转的调用") }

// guardSummary is empty if the guard never acted.
func (r *Report) guardSummary() (summary text.Text) {
	var deeds, outcomes []text.Text
	add := func(n int, english, chinese string) {
		if n > 0 {
			deeds = append(deeds, counted(n, english, chinese))
		}
	}
	add(r.Guard.Cuts, "cut", "次打断")
	add(r.Guard.Notes, "note", "次提醒")
	add(r.Guard.Refusals, "refusal", "次拒绝")
	add(r.Guard.Continuations, "continuation", "次补完")
	add(r.Guard.GaveUp, "ended turn", "次结束回合")
	for _, name := range slices.SortedFunc(maps.Keys(r.Guard.Named), func(a, b text.Text) int { return cmp.Compare(a.En, b.En) }) {
		outcomes = append(outcomes, text.New("%s (%s)", "%s %s 次", text.New(strings.ToLower(name.En), name.Zh), count(r.Guard.Named[name])))
	}
	if len(deeds) > 0 {
		summary = text.New("The live guard was at work: %s.", "复读打断当时已在工作：%s。", list(deeds))
	}
	if len(outcomes) > 0 {
		summary = summary.Then(text.New("Outcomes: %s.", "结果：%s。", list(outcomes)))
	}
	return summary
}

// Scope says where the scan looked.
func (r *Report) Scope() text.Text {
	const named = 3
	scope := asIs(strings.Join(r.Paths[:min(len(r.Paths), named)], ", "))
	if len(r.Paths) > named {
		scope = text.New("%s and %s more", "%s 及另外 %s 处", scope, count(len(r.Paths)-named))
	}
	if !r.Since.IsZero() {
		scope = text.New("%s, since %s", "%s（%s 以来）", scope, date(r.Since))
	}
	return scope
}

type sessionWords struct {
	Name, Summary, Resume text.Text
	Findings              []findingWords
}

type findingWords struct {
	Kind, Place, Date, Handling, Reason, Excerpt text.Text
	Tone                                         rule.Confidence
}

// words tells of the session and its worst few findings, in the order in which they happened.
func (s Session) words(findings int) sessionWords {
	w := sessionWords{
		Name:   cmp.Or(asIs(cmp.Or(s.Title, s.ID)), text.New("Untitled", "未命名")),
		Resume: text.New("ID: %s", "ID：%s", s.ID),
	}
	if s.Subagent {
		w.Name = text.New("%s (subagent)", "%s（子代理）", w.Name)
	}
	if s.Parent != "" { // a subagent is resumed through its parent
		w.Resume = text.New("Parent's ID: %s", "父会话 ID：%s", s.Parent)
	}
	parts := []text.Text{date(s.Time), text.New("%s in %s", "%[2]s中有 %[1]s", counted(s.FindingCount, "finding", "处问题"), counted(s.Steps, "step", "步"))}
	if s.LoopChars > 0 {
		parts = append(parts, text.New("%s in loops", "循环了 %s", counted(s.LoopChars, "character", "个字符")))
	}
	if s.LoopCalls > 0 {
		parts = append(parts, spinningCalls(s.LoopCalls))
	}
	if s.IdleSteps > 0 {
		parts = append(parts, text.New("%s after the guard would have stopped it", "本该结束却又多跑了 %s", counted(s.IdleSteps, "step", "步")))
	}
	if s.LoopMs > 0 {
		parts = append(parts, text.New("%s lost", "浪费 %s", duration(s.LoopMs)))
	}
	w.Summary = list(parts)

	worst := slices.SortedStableFunc(slices.Values(s.Findings), func(a, b *Finding) int { return b.Cost() - a.Cost() })
	for _, f := range s.Findings {
		if slices.Contains(worst[:min(findings, len(worst))], f) {
			w.Findings = append(w.Findings, f.words())
		}
	}
	return w
}

func (f *Finding) words() findingWords {
	w := findingWords{
		Kind: text.New(f.Kind, f.Entry.Name.Zh), Place: place(f.Turn, f.Step), Date: date(f.Time),
		Handling: f.handling(), Reason: f.Reason.Text, Tone: f.Confidence,
	}
	if f.Excerpt != f.Tool { // a call's reason names its tool
		w.Excerpt = asIs(f.Excerpt)
	}
	return w
}

func place(turn, step int) text.Text {
	return text.New("turn %d, step %d", "第 %d 回合第 %d 步", turn, step)
}

func (f *Finding) outcomeName() text.Text {
	return hooks.Record{Outcome: f.Outcome, RecoveredBy: f.RecoveredBy}.OutcomeName()
}

// handling says what the guard did, or would have done.
func (f *Finding) handling() text.Text {
	did, would, chinese := "cut it", "cut it", "打断"
	switch f.Action {
	case rule.Note:
		did, would, chinese = "reminded the model", "remind the model", "提醒模型"
	case rule.Refusal:
		did, would, chinese = "refused the call", "refuse the call", "拒绝调用"
	case rule.Continuation:
		did, would, chinese = "continued the turn", "continue the turn", "让模型补完"
	case rule.Limit:
		did, would, chinese = "ended the turn", "end the turn", "结束回合"
	}
	if f.Outcome == "" {
		return text.New("the guard would "+would, "对策："+chinese)
	}
	if f.Action == rule.Limit && f.Outcome == hooks.OutcomeGaveUp {
		return text.New("the guard "+did, "当时的对策："+chinese)
	}
	outcome := f.outcomeName()
	return text.New("the guard "+did+": "+strings.ToLower(outcome.En), "当时的对策："+chinese+"（"+outcome.Zh+"）")
}
