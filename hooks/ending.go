package hooks

import (
	"regexp"
	"strings"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// What the user is told when the guard ends a turn.
var (
	turnEnded   = text.New("This turn was ended.", "本回合已结束。")
	keptLooping = text.New("The model kept looping and made no progress (resumes tried: %d).",
		"模型反复陷入循环，毫无进展（已尝试续跑 %d 次）。")
	keptStopping = text.New("The model kept stopping with no answer and no tool call (resumes tried: %d).",
		"模型反复半途停下，既不回答也不调用工具（已尝试续跑 %d 次）。")
	keptFilling  = text.New("The model kept writing up to its output limit.", "模型一再写满输出上限。")
	keptThinking = text.New("The model kept thinking past maxReasoningChars without acting (resumes tried: %d).",
		"模型的思考一再超过 maxReasoningChars，始终没有行动（已尝试续跑 %d 次）。")
	keptCalling = text.New("The model kept making the same `%s` call after it was refused %d times.",
		"同一个 `%s` 调用已被拒绝 %d 次，模型仍在重复。")
	loopedInCall = text.New("The arguments of a tool call kept repeating themselves.", "工具调用的参数出现了重复。")

	triedRungs   = text.New("Tried: %s.", "已尝试：%s。")
	afterLoops   = text.New("Try %s, a new session, or another model.", "可以试试用 %s 压缩上下文、新建会话，或者换一个模型。")
	afterFilled  = text.New("Try a smaller task, a lower reasoning effort, or another model.", "可以试试把任务拆小、调低思考强度，或者换一个模型。")
	afterSpin    = text.New("Clear what blocks it, or say how to go on.", "请排除阻碍，或者告诉模型接下来怎么做。")
	afterLimit   = text.New("Send a message to go on, or change the limit in %s.", "发送一条消息即可继续，也可以在%s中调整上限。")
	settingsPage = text.New("Settings → Repeat Guard", "“设置 → 复读打断”")
	settingsFile = text.New("repeat-guard/settings.json", " repeat-guard/settings.json ")
	offInChat    = text.New("If the work was healthy, /repeat-guard off lets this session run unguarded.", "如果这是正常的工作，输入 /repeat-guard off 可在本会话关闭守护。")
	offHeadless  = text.New("If the work was healthy, run it with REPEAT_GUARD_MODE=off (in a chat, /repeat-guard off).",
		"如果这是正常的工作，可设置 REPEAT_GUARD_MODE=off 再运行（对话中则输入 /repeat-guard off）。")
	goalPaused   = text.New("The goal is paused; %s continues it.", "目标已暂停，输入 %s 可继续。")
	foundHeading = text.New("What the model had found so far:", "模型此前得出的内容：")

	// An ending and a refusal have no id, so their words name the rule.
	byRule    = text.New("(rule: %s)", "（规则：%s）")
	namedRule = regexp.MustCompile(`(?:\(rule: |（规则：)([a-z-]+)`)
)

// isEnding reports a text that carries one of the guard's endings, as a subagent's answer reaches its parent.
func isEnding(answer string) bool {
	return strings.Contains(answer, Marker+" "+turnEnded.En) || strings.Contains(answer, Marker+" "+turnEnded.Zh)
}

// RuleNamedIn returns the rule that one of the guard's endings or refusals names, or nil.
func RuleNamedIn(words string) *rule.Rule {
	line, _, _ := strings.Cut(words, "\n")
	if match := namedRule.FindStringSubmatch(line); match != nil {
		return rule.Named(match[1])
	}
	return nil
}

// reasonOf says why the guard acted. It never quotes a call's arguments.
func reasonOf(f *rule.Finding, action rule.Action) text.Text {
	switch {
	case f.Where == rule.Arguments && f.Rule != rule.CallFlood && f.Rule != rule.CallCutOff:
		return loopedInCall
	case action == rule.Limit && f.Rule.Action == rule.Note && f.Tool != "":
		return keptCalling.With(f.Tool, f.Times)
	}
	return f.Reason()
}

// Reason is why a verdict's finding is one, for a person.
func (v Verdict) Reason() text.Text {
	if v.Remedy == nil {
		return reasonOf(v.Finding, "")
	}
	return reasonOf(v.Finding, v.Remedy.Action)
}

// endingWords says what went wrong, what was tried, and the ways out.
func (s *session) endingWords(f *rule.Finding, action rule.Action) string {
	resumes, where := s.SinceProgress.Resumes, settingsFile
	if s.agent.SettingsPage {
		where = settingsPage
	}
	cause, advice := reasonOf(f, action), afterSpin
	switch {
	case f.Rule.Action == rule.Limit:
		advice = afterLimit.With(where)
	case f.Rule == rule.Length:
		cause, advice = keptThinking.With(resumes), afterLimit.With(where)
	case f.Rule == rule.OutputLimit || f.Rule == rule.CallCutOff:
		cause, advice = keptFilling, afterFilled
	case f.Rule.Action == rule.Cut:
		cause, advice = keptLooping.With(resumes), afterLoops.With(s.agent.Compact)
	case f.Rule.Action == rule.Continuation && f.Rule != rule.IdleGoal:
		cause, advice = keptStopping.With(resumes), afterLoops.With(s.agent.Compact)
	}
	words, host := turnEnded.Then(cause), s.request.Host
	switch {
	case f.Rule.Action == rule.Limit:
		words = words.Then(advice)
	case host.Subagent: // its reader is a model, which has none of the user's ways out
		words = words.Then(s.tried())
	case host.Headless:
		words = words.Then(s.tried()).Then(advice).Then(offHeadless)
	default:
		words = words.Then(s.tried()).Then(advice).Then(offInChat)
	}
	if host.GoalActive {
		words = words.Then(goalPaused.With(s.agent.ResumeGoal))
	}
	return Marker + " " + words.Then(byRule.With(f.Rule.ID)).In(s.Lang())
}

func (s *session) tried() text.Text {
	var list text.Text
	for _, rung := range Rungs {
		if s.SinceProgress.Tried.has(rung) && !s.SinceProgress.NoEffect.has(rung) {
			list = text.Join(text.New(", ", "、"), list, rung.Name())
		}
	}
	if list == (text.Text{}) {
		return list
	}
	return triedRungs.With(list)
}
