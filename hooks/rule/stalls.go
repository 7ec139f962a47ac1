package rule

import "dsh-repeat-guard/hooks/text"

// The rules about a step that ends short of the work. Where the model is then asked the guard's one question,
// the advice is only that question's first sentence.
var (
	Unfinished = add(Rule{
		ID: "unfinished", Switch: "continueUnfinished", Action: Continuation, Confidence: High,
		Name:    text.New("Unfinished steps", "没有写完的步骤"),
		Meaning: text.New("stopped with reasoning only", "只有思考就停下了"),
		Help: text.New("Ask the model to go on when it stops after reasoning alone, or meets its output limit in reasoning or in a call.",
			"模型只思考、没作答就停下，或者在思考、调用途中达到输出上限时，请它继续。"),
		Explain: always("The step ended with reasoning only.", "这一步只有思考，没有回答，也没有调用工具。"),
		Advise:  always("Your last step ended with reasoning only, so the user has received nothing.", "你上一步只有思考，用户还没有收到任何内容。"),
	})
	OutputLimit = add(Rule{
		ID: "output-limit", Switch: "continueUnfinished", Action: Continuation, Confidence: High,
		Name:    text.New("Output limit", "输出上限"),
		Meaning: text.New("reasoned up to the output limit", "思考达到了输出上限"),
		Explain: always("The reasoning reached the output limit.", "思考达到了输出上限。"),
		Advise: always("Your reasoning reached the output limit. Do not start over: use what you have worked out, and call the tool you need or give your answer.",
			"你的思考达到了输出上限。不要从头再来，请根据已有的结论调用需要的工具，或者给出回答。"),
	})
	CallCutOff = add(Rule{
		ID: "call-cut-off", Switch: "continueUnfinished", Action: Continuation, Confidence: High,
		Name:    text.New("Calls that were cut off", "被截断的调用"),
		Meaning: text.New("a call met the output limit", "调用写到一半达到输出上限"),
		Explain: always("The output limit cut off a tool call, so it did not run.", "工具调用写到一半就达到了输出上限，因此没有执行。"),
		Advise: always("Your last call was cut off by the output limit, and did not run. Do the same work in smaller pieces, one call for each, such as a file in several parts.",
			"你上一个调用被输出上限截断，没有执行。请把同样的工作拆成几小份，每份一次调用，比如把文件分几段写入。"),
	})
	Announced = add(Rule{
		ID: "announced", Switch: "continueAnnounced", Action: Continuation, Confidence: Medium,
		Name:    text.New("Announced and not done", "说了却没做"),
		Meaning: text.New("announced an action, then stopped", "说要动手，随即停下"),
		Help: text.New("Question a reply that ends on “Let me open it.” or the like and makes no call. One that waits for you, or announces something that cannot be undone, is left alone.",
			"回复以“接下来我来修改配置文件：”之类的话结尾却没有调用工具时，询问一次。在等你答复，或者要做的事无法撤销时，不会询问。"),
		Explain: always("The reply announced an action and made no tool call.", "回复说要动手，却没有调用工具。"),
		Advise:  always("Your reply ended by announcing an action, but it made no tool call.", "你的回复在结尾说要动手，却没有调用工具。"),
	})
	TextCall = add(Rule{
		ID: "text-call", Switch: "continueTextCalls", Action: Continuation, Confidence: High,
		Name:    text.New("Calls written as text", "写成文本的调用"),
		Meaning: text.New("a tool call written as text", "工具调用被写成了文本"),
		Help: text.New("Question a reply that writes a tool call as markup or as bare JSON. The guard never runs such a call.",
			"回复把工具调用写成了标记或 JSON 文本时，询问一次。复读打断不会代为执行。"),
		Explain: always("A tool call was written as text, so nothing ran.", "工具调用被写成了文本，因此没有执行。"),
		Advise: always("Your last step wrote a tool call as text, so nothing ran. Only a real tool call runs, outside your reasoning and your answer.",
			"你上一步把工具调用写成了文本，所以什么都没有执行。只有在思考和回答之外发出的真正的工具调用才会执行。"),
	})
	NoAnswer = add(Rule{
		ID: "no-answer", Switch: "continueNoAnswer", Action: Continuation, Confidence: High,
		Name:    text.New("No answer", "没有回答"),
		Meaning: text.New("a blank, a placeholder or filler for an answer", "回答是空白、占位符或空话"),
		Help: text.New("Question a reply that is blank, a placeholder, or a few lines of filler over and over.",
			"回复是空白、占位符或反复的几句空话时，询问一次。"),
		Explain: always("The reply held no answer and no tool call.", "回复里既没有回答，也没有工具调用。"),
		Advise:  always("Your last reply seems to hold no answer, and it made no tool call.", "你上一条回复似乎没有给出回答，也没有调用工具。"),
	})
)
