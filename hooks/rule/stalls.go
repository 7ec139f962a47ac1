package rule

import "dsh-repeat-guard/hooks/text"

// The rules about a step that ends with no tool call, short of the work.
var (
	Unfinished = add(Rule{
		ID: "unfinished", Switch: "continueUnfinished", Action: Continuation, Confidence: High,
		Name:    text.New("Continue unfinished turns", "补完只有思考的回合"),
		Meaning: text.New("stopped with reasoning only", "只有思考就停下了"),
		Help: text.New("When the model stops after reasoning alone, ask it to go on. This counts as a resume.",
			"模型只思考、没作答就停下时，提醒它继续。这也计入续跑次数。"),
		Explain: always("The step ended with reasoning only.", "这一步只有思考，没有回答，也没有调用工具。"),
		Advise: always("Your last step ended with reasoning only, so the user has received nothing. Call the tool you need, or give your answer.",
			"你上一步只有思考，用户还没有收到任何内容。请调用需要的工具，或者给出回答。"),
	})
	OutputLimit = add(Rule{
		ID: "output-limit", Switch: "continueUnfinished", Action: Continuation, Confidence: High,
		Name:    text.New("Output limit", "输出上限"),
		Meaning: text.New("reasoned up to the output limit", "思考达到了输出上限"),
		Explain: always("The reasoning reached the output limit.", "思考达到了输出上限。"),
		Advise: always("Your reasoning reached the output limit. Do not start over: use what you have worked out, and call the tool you need or give your answer.",
			"你的思考达到了输出上限。不要从头再来，请根据已有的结论调用需要的工具，或者给出回答。"),
	})
	Announced = add(Rule{
		ID: "announced", Switch: "continueAnnounced", Action: Continuation, Confidence: Medium,
		Name:    text.New("Announced and not done", "说了却没做"),
		Meaning: text.New("announced an action, then stopped", "说要动手，随即停下"),
		Help: text.New("When a reply ends on “Let me open it.” or the like and makes no call, ask once for the call.",
			"回复以“接下来我来修改配置文件：”之类的话结尾却没有调用工具时，提醒一次。"),
		Explain: always("The reply announced an action and made no tool call.", "回复说要动手，却没有调用工具。"),
		Advise: always("Your reply ended by announcing an action, but it made no tool call. If you meant to act, make that call now. If you have finished, or are waiting for the user, reply with only \"…\".",
			"你的回复在结尾说要动手，却没有调用工具。如果确实要做，请现在就发出调用；如果已经完成，或者在等用户答复，请只回复“…”。"),
	})
	TextCall = add(Rule{
		ID: "text-call", Switch: "continueTextCalls", Action: Continuation, Confidence: High,
		Name:    text.New("Calls written as text", "写成文本的调用"),
		Meaning: text.New("a tool call written as text", "工具调用被写成了文本"),
		Help: text.New("When the model writes a tool call's markup as text, tell it that nothing ran. The guard never runs such a call.",
			"模型把工具调用的标记写成了文本时，告诉它什么都没有执行。复读打断不会代为执行。"),
		Explain: always("A tool call was written as text, so nothing ran.", "工具调用被写成了文本，因此没有执行。"),
		Advise: always("Your last step wrote a tool call as text, so nothing ran. Make it as a real tool call, outside your reasoning and your answer. If no call is needed, give your whole answer without the markup.",
			"你上一步把工具调用写成了文本，所以什么都没有执行。请在思考和回答之外，发出真正的工具调用；如果不需要调用，请给出不带这些标记的完整回答。"),
	})
	NoAnswer = add(Rule{
		ID: "no-answer", Switch: "continueNoAnswer", Action: Continuation, Confidence: High,
		Name:    text.New("No answer", "没有回答"),
		Meaning: text.New("a blank, a placeholder or filler for an answer", "回答是空白、占位符或空话"),
		Help: text.New("When the reply is blank, a placeholder or a few lines of filler over and over, ask for the answer.",
			"回复是空白、占位符或反复的几句空话时，提醒模型作答。"),
		Explain: always("The reply held no answer and no tool call.", "回复里既没有回答，也没有工具调用。"),
		Advise: always("Your last reply told the user nothing. If work remains, call the tool you need. Otherwise, give your answer in full.",
			"你上一条回复没有告诉用户任何内容。如果还有工作要做，请调用需要的工具；否则请给出完整的回答。"),
	})
)
