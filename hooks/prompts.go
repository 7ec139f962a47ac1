package hooks

import (
	"cmp"
	"strings"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// Marker opens what the guard writes in a session, so that scripts can tell it from the model's words.
const Marker = "[Repeat Guard]"

// thinkClosing ends reasoning that was left open in an answer. Chat templates strip that, so a little text follows.
const thinkClosing = "\n" + thinkClose + "\n\n…"

// What the model is told. No text quotes or names the loop: that would put it back in the model's mind,
// and would be untrue after a single filler line.
var (
	BuiltInPrompt = text.New(
		"You were interrupted here to keep the work moving. What you worked out above still stands, so do not restate it. "+
			"Take the next step now: call the tool you need, give your answer, or carry the derivation forward.",
		"为了让任务继续推进，你在这里被打断了。前面得出的内容仍然有效，不必重述。"+
			"请直接进行下一步：调用所需的工具、给出回答，或者接着往下推导。")
	// narrowPrompts take turns, so that none follows its own failure. None asks to give up the task.
	narrowPrompts = []text.Text{
		text.New("Stop analysing. Make the one tool call that the task needs next, now. If none is needed, give the answer.",
			"不要再分析了。现在就发出任务接下来需要的那一个工具调用；如果不需要调用，就直接给出回答。"),
		text.New("Do one small thing that you have not tried yet: a single tool call, with nothing before it. If the work is done, state the result.",
			"只做一件还没试过的小事：直接发出一个工具调用，前面什么都不要写。如果工作已经完成，就说出结果。"),
		text.New("Choose the most likely option and act on it in this message. You can correct it later from the result.",
			"选定可能性最大的那个做法，就在这条消息里执行。之后还可以根据结果再修正。"),
	}
	answerOnPrompt = text.New(
		"Your answer began to repeat itself and was stopped. The user has already seen the part above, so do not write it again. Carry on from where it ends, and finish.",
		"你的回答出现了重复，已被打断。上面的部分用户已经看到，不要重写，请从中断处接着写完。")
	answerAgainPrompt = text.New(
		"Your answer began to repeat itself and was stopped. Only your next message will be delivered, so give the whole answer in it, without the repetition.",
		"你的回答出现了重复，已被打断。只有你的下一条消息会被送达，请在其中给出完整的回答，不要再重复。")
	argumentsPrompt = text.New(
		"The arguments of your last call began to repeat themselves, so it did not run. Make the call again with only the content that you intend. If the repetition was intended, send the same call again and it will run.",
		"你上一个调用的参数出现了重复，因此没有执行。请只带上真正需要的内容重新调用。如果重复是有意的，原样再发一次即可执行。")
	callStopped  = text.New("This call was stopped while it was being written, and did not run.", "这个调用在生成途中被打断，没有执行。")
	carryOn      = text.New("Carry on with the task.", "请继续完成任务。")
	recapHeading = text.New("Your reasoning so far:", "你到目前为止的思考：")
)

// The folded rows of the notices.
var (
	BuiltInSummary   = text.New("Repetition cut; back to work", "已打断复读，继续任务")
	continuedSummary = text.New("Repeat Guard continued an unfinished turn", "复读打断：已补完未完成的回合")
	noteSummary      = text.New("Repeat Guard: %s is making no progress", "复读打断：%s没有进展")
	endedSummary     = text.New("Gave up and ended the turn", "已结束本回合")
)

// Prompt is one of the guard's own texts, for the docs. The catalogue has each rule's.
type Prompt struct{ When, Words text.Text }

// Prompts lists them.
func Prompts() []Prompt {
	prompts := []Prompt{{text.New("After a cut (`resumePrompt`)", "打断之后（`resumePrompt`）"), BuiltInPrompt}}
	for i, words := range narrowPrompts {
		prompts = append(prompts, Prompt{text.New("Narrower request %d", "更具体的要求 %d", i+1), words})
	}
	return append(prompts,
		Prompt{text.New("An answer was cut, in the chat", "对话中的回答被打断"), answerOnPrompt},
		Prompt{text.New("An answer was cut, in a headless run or a subagent", "无界面运行或子代理的回答被打断"), answerAgainPrompt},
		Prompt{text.New("Arguments were cut", "参数被打断"), argumentsPrompt},
		Prompt{text.New("The result of a call that was cut", "被打断的调用的结果"), callStopped},
		Prompt{text.New("Before reasoning that the route would drop", "线路会丢弃思考时，置于思考之前"), recapHeading},
		Prompt{text.New("After a step without thinking or on the fallback model, on pi-ai", "pi-ai 线路上，暂停思考或改用备用模型的一步之后"), carryOn},
	)
}

func narrowly(earlier int) text.Text {
	if earlier == 0 {
		return text.Text{}
	}
	return narrowPrompts[(earlier-1)%len(narrowPrompts)]
}

// resumeWords also reports whether they are the resume prompt, which serves once between progress.
func (s *session) resumeWords(settings *Settings, f *rule.Finding) (words string, usesPrompt bool) {
	lang, earlier := s.Lang(), s.Spell.Resumes
	ownPrompt := strings.TrimSpace(settings.ResumePrompt)
	switch {
	case f.Rule.Advise != nil && (f.Rule != rule.Length || ownPrompt == "" || s.Spell.Prompted):
		return s.adviceWords(f, earlier), false
	case f.Where == rule.Arguments:
		return Marker + " " + argumentsPrompt.Then(narrowly(earlier)).In(lang), false
	case f.Where == rule.Answer && s.request.Host.deliversLastMessageOnly():
		return answerAgainPrompt.Then(narrowly(earlier)).In(lang), false
	case f.Where == rule.Answer:
		return answerOnPrompt.Then(narrowly(earlier)).In(lang), false
	case s.Spell.Prompted || earlier > 0 && ownPrompt == "":
		return narrowly(earlier).In(lang), false
	}
	return cmp.Or(ownPrompt, BuiltInPrompt.In(lang)), true
}

func (s *session) adviceWords(f *rule.Finding, earlier int) string {
	advice := f.Rule.Advise(*f)
	if f.Rule != rule.Announced { // that nudge must stay one that a finished model can decline
		advice = advice.Then(narrowly(earlier))
	}
	return Marker + " " + advice.In(s.Lang())
}

func (s *session) refusalWords(f *rule.Finding) string {
	return Marker + " " + rule.RefusalAdvice(*f).In(s.Lang())
}

// summary needs the settings only for a cut.
func (s *session) summary(settings *Settings, f *rule.Finding, action rule.Action) string {
	switch {
	case action == rule.Cut:
		return cmp.Or(strings.TrimSpace(settings.FoldSummary), BuiltInSummary.In(s.Lang()))
	case action == rule.Continuation:
		return continuedSummary.In(s.Lang())
	case f.Tool == "":
		return noteSummary.With(text.New("the turn", "本回合")).In(s.Lang())
	}
	return noteSummary.With(text.New("%s", "%s 的调用", f.Tool)).In(s.Lang())
}
