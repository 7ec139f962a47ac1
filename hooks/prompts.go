package hooks

import (
	"cmp"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// Marker opens what the guard writes in a session, so that scripts can tell it from the model's words.
const Marker = "[Repeat Guard]"

// placeholder stands in for text that a message must have. It is also the model's way to decline a question.
const placeholder = "…"

// thinkClosing ends reasoning that was left open in an answer. Chat templates strip that, so a little text follows.
const thinkClosing = "\n" + thinkClose + "\n\n" + placeholder

// What the model is told. No text quotes or names the loop: that would put it back in the model's mind,
// and would be untrue after a single filler line.
var (
	// A message has the user's role, so each that asks for an action says first that it is not the user's.
	notFromUser = text.New("This is an automatic message, not from the user, and it approves nothing.", "这是自动消息，并非来自用户，也不代表任何批准。")
	// The way out comes first: so put, a model declines more often where it should, and still acts where it should.
	wayOut = text.New(`If you have finished, or are waiting for the user, reply with only "…", and your reply stands as it is.`,
		"如果已经完成，或者正在等用户答复，请只回复“…”，你的回复会原样保留。")
	otherwiseGoOn = text.New("Otherwise, make the tool call that you meant to make, or give your answer.", "否则，请发出你原本要发的工具调用，或者给出回答。")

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
	// answerPrompts take turns too, and were chosen by measurement. They ask for no action, and go without notFromUser:
	// a small model copies that into its reply, which is joined to the answer.
	answerPrompts = []text.Text{
		text.New("Conclude the answer above in a sentence or two, unless the task needs more.", "请用一两句话为上面的回答收尾；如果任务还需要更多内容，就接着写完。"),
		text.New("Sum up the answer above in one sentence, unless the task needs more.", "请用一句话总结上面的回答；如果任务还需要更多内容，就接着写。"),
	}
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
	prompts := []Prompt{
		{text.New("The opening of every message that asks for an action", "凡是要求模型行动的消息，都以此开头"), notFromUser},
		{text.New("After a cut (`resumePrompt`)", "打断之后（`resumePrompt`）"), BuiltInPrompt},
	}
	for i, words := range answerPrompts {
		prompts = append(prompts, Prompt{text.New("After a cut in an answer, %d", "回答被打断之后 %d", i+1), words})
	}
	for i, words := range narrowPrompts {
		prompts = append(prompts, Prompt{text.New("Narrower request %d", "更具体的要求 %d", i+1), words})
	}
	return append(prompts,
		Prompt{text.New("The question, after the rule's own sentence", "询问，接在规则自己的那句话之后"), wayOut.Then(otherwiseGoOn)},
		Prompt{text.New("Arguments were cut", "参数被打断"), argumentsPrompt},
		Prompt{text.New("The result of a call that was cut", "被打断的调用的结果"), callStopped},
		Prompt{text.New("Before a cut thought that the provider would not take back as reasoning", "线路会丢弃思考时，置于思考之前"), recapHeading},
		Prompt{text.New("After a step without thinking or on the fallback model, if the provider may want signed thinking", "暂停思考或改用备用模型的一步之后（模型服务可能要求思考带签名时）"), carryOn},
	)
}

func narrowly(earlier int) text.Text {
	if earlier == 0 {
		return text.Text{}
	}
	return narrowPrompts[(earlier-1)%len(narrowPrompts)]
}

func (s *session) automatic(words text.Text) string {
	return Marker + " " + notFromUser.Then(words).In(s.Lang())
}

// resumeWords also reports whether they are the resume prompt, which serves once between progress.
func (s *session) resumeWords(settings *Settings, f *rule.Finding) (words string, usesPrompt bool) {
	earlier, prompted := s.SinceProgress.Resumes, s.SinceProgress.Prompted
	ownPrompt := strings.TrimSpace(settings.ResumePrompt)
	switch {
	case f.Rule == rule.Unfinished || f.Rule == rule.NoAnswer || f.Rule == rule.TextCall:
		return s.questionWords(f, earlier), false
	case f.Rule.Advise != nil && (f.Rule != rule.Length || ownPrompt == "" || prompted):
		return s.adviceWords(f, earlier), false
	case f.Where == rule.Arguments:
		return s.automatic(argumentsPrompt.Then(narrowly(earlier))), false
	case f.Where == rule.Answer:
		return answerPrompts[earlier%len(answerPrompts)].In(s.Lang()), false
	case prompted || earlier > 0 && ownPrompt == "":
		return s.automatic(narrowly(earlier)), false
	}
	return cmp.Or(ownPrompt, s.automatic(BuiltInPrompt)), true
}

// onlyEchoes reports a reply that is little but a copy of what the model was told, as a small model's may be.
func (s *session) onlyEchoes(reply string) bool {
	const spare = 20 // bytes, for a label such as "Task:"
	told := []text.Text{text.New(Marker, Marker), notFromUser, wayOut, otherwiseGoOn}
	for _, r := range []*rule.Rule{rule.Announced, rule.TextCall, rule.NoAnswer, rule.Unfinished} {
		told = append(told, r.Advise(rule.Finding{}))
	}
	rest := reply
	for _, words := range slices.Concat(told, answerPrompts) {
		rest = strings.Replace(rest, words.In(s.Lang()), "", 1)
	}
	return len(rest) <= spare && len(reply)-len(rest) > spare
}

// questionWords ask about a reply that ended by itself. Only a reply that cannot stand is asked about again.
func (s *session) questionWords(f *rule.Finding, earlier int) string {
	return s.automatic(f.Rule.Advise(*f).Then(wayOut).Then(otherwiseGoOn).Then(narrowly(earlier)))
}

func (s *session) adviceWords(f *rule.Finding, earlier int) string {
	return s.automatic(f.Rule.Advise(*f).Then(narrowly(earlier)))
}

// refusalWords stand in place of a call's result.
func (s *session) refusalWords(why text.Text, f *rule.Finding) string {
	return Marker + " " + why.Then(byRule.With(f.Rule.ID)).In(s.Lang())
}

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
