package schema

import (
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"
)

// hints is what the page needs to draw a setting, beyond its type and bounds. It is the schema's "x-form".
type hints struct {
	Label text.Text `json:"label"`
	Help  text.Text `json:"help"`
	Group string    `json:"group,omitempty"` // none: shown first, unfolded
	// Widget refines the control that the type implies.
	Widget      string               `json:"widget,omitempty"`
	Placeholder text.Text            `json:"placeholder,omitzero"`
	Options     map[string]text.Text `json:"options,omitempty"`
}

type group struct {
	ID    string    `json:"id"`
	Label text.Text `json:"label"`
}

const (
	widgetPhrases   = "phrases"
	widgetMultiline = "multiline"
	widgetModels    = "models"
	// A command is a list that is kept as typed: order, repeats, blanks and spaces all matter.
	widgetCommand = "command"
)

var exampleCommand = text.New(`["notify-send", "Repeat Guard ended a turn"]`, `["notify-send", "复读打断结束了一个回合"]`)

// firstChoices open the form: the mode, then one choice for each of the guard's three jobs.
var firstChoices = []string{"mode", "sensitivity", "guardToolCalls", "continueStalls"}

// preset is a common choice of several values.
type preset struct {
	Label  text.Text `json:"label"`
	Values Values    `json:"values"`
}

func presets() []preset {
	return []preset{
		{text.New("Everything", "全部守护"), Values{"guardToolCalls": true, "continueStalls": true}},
		{text.New("Only loops", "只管循环"), Values{"guardToolCalls": false, "continueStalls": false}},
	}
}

func groups() []group {
	return []group{
		{"models", text.New("For each model", "按模型设置")},
		{"loops", text.New("More on loops", "循环的更多设置")},
		{"tools", text.New("More on tool calls", "工具调用的更多设置")},
		{"resuming", text.New("Resuming and ending a turn", "续跑与结束回合")},
		{"unattended", text.New("Unattended runs", "无人值守")},
		{"rules", text.New("Each rule", "逐条规则")},
	}
}

func labels() map[string]hints {
	return map[string]hints{
		"phrases": {
			Label: text.New("Phrases", "拦截短句"),
			Help: text.New(
				"Reasoning is cut when a whole line is one of these and the model goes on thinking. Punctuation counts; letter case does not.",
				"思考中某一整行恰好是其中一句，且模型还在继续想时，就会被打断。标点须一致，不区分大小写。"),
			Widget:      widgetPhrases,
			Placeholder: text.New("Type a phrase, or paste one per line", "输入短句，或粘贴多行（每行一句）"),
		},
		"threshold": {
			Label: text.New("Consecutive hits", "连续命中次数"),
			Help: text.New(
				"How many listed phrases it takes to cut. Only a long line of thought starts the count again, so they need not be adjacent.",
				"命中多少次短句才打断。只有较长的一行思考才会让计数清零，所以这些短句不必紧挨着。"),
		},
		"inlineRepeat": {
			Label: text.New("Inline repeats", "行内重复"),
			Help: text.New(
				"Count listed phrases that run together on one line, as in “Go. Go. Go.”",
				"同一行里连写的短句（如“好。好。好。”）也逐个计数。"),
		},
		"resumePrompt": {
			Label: text.New("Resume prompt", "续跑提示词"),
			Help: text.New(
				"What the model is told after a cut. Leave it empty for the built-in text, in the language of the session.",
				"打断之后发给模型的话。留空则使用内置文本，语言跟随会话。"),
			Widget:      widgetMultiline,
			Placeholder: hooks.BuiltInPrompt,
		},
		"foldSummary": {
			Label: text.New("Fold summary", "折叠摘要"),
			Help: text.New(
				"The one line that stands for the resume prompt in the conversation. Leave it empty for the built-in text.",
				"续跑提示词在对话中折叠后显示的一行字。留空则使用内置文本。"),
			Placeholder: hooks.BuiltInSummary,
		},
		"mode": {
			Label: text.New("Mode", "模式"),
			Help: text.New(
				"Observe only records what the guard would have done.",
				"“仅观察”只记录本会采取的动作，不做任何干预。"),
			Options: map[string]text.Text{
				hooks.ModeGuard: text.New("Guard", "守护"), hooks.ModeObserve: text.New("Observe", "仅观察"), hooks.ModeOff: text.New("Off", "关闭"),
			},
		},

		"sensitivity": {
			Label: text.New("Sensitivity to loops", "循环灵敏度"),
			Help: text.New(
				"How soon text that repeats is cut. “Phrases only” cuts just for the list below.",
				"文字重复到什么程度就打断。“仅短句”只按下面的短句打断。"),
			Options: map[string]text.Text{
				"phrases": text.New("Phrases only", "仅短句"), "cautious": text.New("Cautious", "谨慎"),
				"normal": text.New("Normal", "标准"), "eager": text.New("Eager", "积极"),
			},
		},
		"guardToolCalls": {
			Label: text.New("Guard tool calls", "守护工具调用"),
			Help: text.New(
				"When calls get nowhere, send the model a note, then refuse them, and at last end the turn.",
				"调用毫无进展时先提醒模型，再拒绝调用，仍无改观则结束回合。"),
		},
		"continueStalls": {
			Label: text.New("Continue stalls", "半途停下时续跑"),
			Help: text.New(
				"When a reply stops short, ask whether the model meant to go on. It may decline.",
				"回复在工作做完前停下时，询问模型是否还要继续。模型可以不继续。"),
		},

		"guardAnswers": {
			Group: "loops", Label: text.New("Guard answers too", "同时守护回答"),
			Help: text.New(
				"Also cut a loop in the visible answer. Repetition that you asked for with a count is left alone.",
				"可见的回答陷入循环时也会被打断。你要求的重复内容不受影响。"),
		},
		"guardArguments": {
			Group: "loops", Label: text.New("Guard arguments too", "同时守护工具参数"),
			Help: text.New(
				"Stop a tool call whose arguments loop, and do not run it. Data that you asked for is written whole.",
				"工具调用的参数陷入循环时将其打断，且不执行。你要求生成的数据会完整写出。"),
		},
		"maxReasoningChars": {
			Group: "loops", Label: text.New("Longest thought", "单次思考上限"),
			Help: text.New(
				"Once a thought runs this many characters, stop it at a sentence's end, keep all of it, and ask for a decision. 0 means no limit.",
				"一次思考达到这么多字符后，在句末打断，保留全部内容，并请模型做出决定。0 表示不限。"),
		},

		"maxResumes": {
			Group: "resuming", Label: text.New("Resumes without progress", "无进展续跑次数"),
			Help: text.New(
				"After this many resumes with no progress, the next cut ends the turn and says why.",
				"续跑这么多次仍没有进展时，下一次打断将结束回合并说明原因。"),
		},
		"cleanContext": {
			Group: "resuming", Label: text.New("Clean the context", "清理上下文"),
			Help: text.New(
				"Once a session keeps looping, send the model its history without the loops. The session's log is untouched.",
				"会话反复陷入循环后，发给模型的上下文中不再包含这些循环。会话日志不受影响。"),
		},
		"stepWithoutThinking": {
			Group: "resuming", Label: text.New("A step without thinking", "暂停思考一步"),
			Help: text.New(
				"When resumes fail, run one step with thinking off, then go back to normal.",
				"续跑无效时，关闭思考执行一步，随后恢复正常。"),
		},
		"fallbackModel": {
			Group: "resuming", Label: text.New("Fallback model", "备用模型"),
			Help: text.New(
				"When resumes fail, run one step on this model, then go back to the session's own. Leave it empty for none.",
				"续跑无效时，改用这个模型执行一步，随后换回会话原来的模型。留空则不使用。"),
			Placeholder: text.New("A model id, or provider/model", "模型 ID，或 提供方/模型"),
		},
		"compactBeforeGivingUp": {
			Group: "resuming", Label: text.New("Compact before giving up", "结束回合前先压缩"),
			Help: text.New(
				"In goals and headless runs, have dsh compact the looped steps and try again before the turn is ended.",
				"在目标和无界面（headless）运行中，先让 dsh 压缩循环的步骤再试，仍不行才结束回合。"),
		},

		"refuseAfter": {
			Group: "tools", Label: text.New("Refuse at", "第几次拒绝"),
			Help: text.New(
				"Refuse a read or a failing call when it comes this many times with the same result. A call that may act gets five times as many. 0 means only ever remind.",
				"读取或失败的调用结果不变、重复到这一次时拒绝执行；可能产生效果的调用放宽到五倍。0 表示只提醒，不拒绝。"),
		},
		"exemptTools": {
			Group: "tools", Label: text.New("Exempt tools", "豁免的工具"),
			Help:        text.New("Tools that are never flagged or refused. * stands for any text.", "这些工具不会被提醒或拒绝。* 可匹配任意文本。"),
			Placeholder: text.New("A tool name, or a pattern such as mcp_*", "工具名，或 mcp_* 这样的通配模式"),
		},

		"maxSteps": {
			Group: "unattended", Label: text.New("Steps per turn", "每回合步数上限"),
			Help: text.New(
				"End a turn after this many model calls, and say why. 0 means no limit.",
				"一个回合中调用模型达到这么多次后结束回合并说明原因。0 表示不限。"),
		},
		"maxFailures": {
			Group: "unattended", Label: text.New("Failures in a row", "连续失败上限"),
			Help: text.New(
				"End a turn after this many failed tool calls in a row, and say why. 0 means no limit.",
				"工具调用连续失败这么多次后结束回合并说明原因。0 表示不限。"),
		},
		"onGiveUp": {
			Group: "unattended", Label: text.New("Run when giving up", "结束回合时运行"),
			Help: text.New(
				"A program and its arguments, run with no shell when a turn is ended or a goal is paused. It gets one JSON event on stdin.",
				"结束回合或暂停目标时运行的程序及其参数，不经过 shell。程序会从标准输入收到一个 JSON 事件。"),
			Widget:      widgetCommand,
			Placeholder: exampleCommand,
		},

		ModelsKey: {
			Group: "models", Label: text.New("Models", "模型"),
			Help: text.New(
				"Values that replace those above for particular models. The first entry that matches is used.",
				"为特定模型改用另外的设置值。只采用第一个匹配的条目。"),
			Widget: widgetModels,
		},
		MatchKey: {
			Label:       text.New("Model", "模型名"),
			Help:        text.New("The name in dsh's picker, the id, or provider/id. * stands for any text.", "dsh 中显示的名称、模型 ID，或“提供方/ID”。* 可匹配任意文本。"),
			Placeholder: text.New("A model's name, or a pattern such as glm-*", "模型名，或 glm-* 这样的通配模式"),
		},
	}
}
