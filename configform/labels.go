package configform

// hints is what the page needs to draw a setting, beyond its type and bounds. It is the schema's "x-form".
type hints struct {
	Label Text   `json:"label"`
	Help  Text   `json:"help"`
	Group string `json:"group,omitempty"` // none: shown first, unfolded
	// Widget refines the control that the type implies: "phrases" for a list, "multiline" for a string.
	Widget      string          `json:"widget,omitempty"`
	Placeholder Text            `json:"placeholder,omitzero"`
	Options     map[string]Text `json:"options,omitempty"`
}

type group struct {
	ID    string `json:"id"`
	Label Text   `json:"label"`
}

const widgetPhrases, widgetMultiline = "phrases", "multiline"

func groups() []group {
	return []group{
		{"loops", Text{"Loop detection", "循环检测"}},
		{"resuming", Text{"Resuming and giving up", "续跑与放弃"}},
		{"tools", Text{"Tool calls", "工具调用"}},
		{"unattended", Text{"Unattended runs", "无人值守"}},
	}
}

func labels() map[string]hints {
	return map[string]hints{
		"phrases": {
			Label: Text{"Phrases", "拦截短句"},
			Help: Text{
				"Reasoning is cut when a whole line is one of these and the model goes on thinking. Punctuation counts; letter case does not.",
				"思考中某一整行恰好是其中一句，且模型还在继续想时，就会被打断。标点须一致，不区分大小写。"},
			Widget:      widgetPhrases,
			Placeholder: Text{"Type a phrase, or paste one per line", "输入短句，或粘贴多行（每行一句）"},
		},
		"threshold": {
			Label: Text{"Consecutive hits", "连续命中次数"},
			Help: Text{
				"How many listed phrases in a row it takes to cut. At 1 a single filler line is enough; from 2, only loops are cut.",
				"连续命中多少次短句才打断。设为 1 时一句空话就会打断；设为 2 及以上则只打断循环。"},
		},
		"inlineRepeat": {
			Label: Text{"Inline repeats", "行内重复"},
			Help: Text{
				"Count listed phrases that run together on one line, as in “Go. Go. Go.” Without this, loop detection still cuts such a line once it grows long, unless Sensitivity is “Phrases only”.",
				"同一行里连写的短句（如“好。好。好。”）也逐个计数。即使关闭，这样的行重复得够长时仍会被循环检测打断，除非灵敏度为“仅短句”。"},
		},
		"resumePrompt": {
			Label: Text{"Resume prompt", "续跑提示词"},
			Help: Text{
				"What the model is told after a cut. Leave it empty for the built-in text, in the language of the reasoning.",
				"打断之后发给模型的话。留空则使用内置文本，语言跟随被打断的思考。"},
			Widget:      widgetMultiline,
			Placeholder: builtInPrompt,
		},
		"foldSummary": {
			Label: Text{"Fold summary", "折叠摘要"},
			Help: Text{
				"The one line that stands for the resume prompt in the conversation. Leave it empty for the built-in text.",
				"续跑提示词在对话中折叠后显示的一行字。留空则使用内置文本。"},
			Placeholder: builtInSummary,
		},
		"mode": {
			Label: Text{"Mode", "模式"},
			Help: Text{
				"Guard cuts and resumes. Observe records what it would have done and touches nothing.",
				"“守护”会打断并续跑；“仅观察”只记录本会采取的动作，不做任何干预。"},
			Options: map[string]Text{ModeGuard: {"Guard", "守护"}, ModeObserve: {"Observe", "仅观察"}, ModeOff: {"Off", "关闭"}},
		},

		"sensitivity": {
			Group: "loops", Label: Text{"Sensitivity", "灵敏度"},
			Help: Text{
				"How soon a loop is cut when no listed phrase is in it. “Phrases only” turns these rules off.",
				"循环中没有列表里的短句时，多快打断。“仅短句”会关闭这些规则。"},
			Options: map[string]Text{
				"phrases": {"Phrases only", "仅短句"}, "cautious": {"Cautious", "谨慎"},
				"normal": {"Normal", "标准"}, "eager": {"Eager", "积极"},
			},
		},
		"detectSinging": {
			Group: "loops", Label: Text{"Singing", "碎句复读"},
			Help: Text{"A few short lines, reshuffled over and over.", "少数几个短句颠来倒去地反复出现。"},
		},
		"detectCycles": {
			Group: "loops", Label: Text{"Verbatim cycles", "逐字循环"},
			Help: Text{"The same passage again and again, word for word.", "同一段话一字不差地反复出现。"},
		},
		"detectFloods": {
			Group: "loops", Label: Text{"Floods", "字符刷屏"},
			Help: Text{"One symbol, digit, tag or emoji without end.", "同一个符号、数字、标签或表情不停地输出。"},
		},
		"detectNearRepeats": {
			Group: "loops", Label: Text{"Near repeats", "近似重复"},
			Help: Text{"The same passage with a word changed or the order shuffled.", "同一段话只换个别词或调换顺序后反复出现。"},
		},
		"detectCounters": {
			Group: "loops", Label: Text{"Counters", "计数循环"},
			Help: Text{"One template with a running number, hundreds of times over.", "同一个句式只有数字在变，重复成百上千次。"},
		},
		"guardAnswers": {
			Group: "loops", Label: Text{"Guard answers too", "同时守护回答"},
			Help: Text{
				"Also cut the visible answer, but only after 8,000 repeated characters, since you may have asked for repetition.",
				"可见的回答也会被打断，但要重复满 8,000 个字符之后，因为重复可能正是你要求的。"},
		},
		"maxReasoningChars": {
			Group: "loops", Label: Text{"Longest thought", "单次思考上限"},
			Help: Text{
				"Cut a thought that runs this many characters without acting, and keep all of it. 0 means no limit.",
				"一次思考达到这么多字符仍未行动就打断，已有内容全部保留。0 表示不限。"},
		},

		"maxResumes": {
			Group: "resuming", Label: Text{"Resumes without progress", "无进展续跑次数"},
			Help: Text{
				"After this many resumes with no tool call or answer, the next cut ends the turn and says why.",
				"续跑这么多次仍没有工具调用或回答时，下一次打断将结束本轮并说明原因。"},
		},
		"continueUnfinished": {
			Group: "resuming", Label: Text{"Continue unfinished turns", "继续未完成的回合"},
			Help: Text{
				"When the model stops after reasoning alone, ask it to go on. This counts as a resume.",
				"模型只思考、没作答就停下时，提醒它继续。这也计入续跑次数。"},
		},
		"compactBeforeGivingUp": {
			Group: "resuming", Label: Text{"Compact before giving up", "放弃前先压缩上下文"},
			Help: Text{
				"While a goal is active, have dsh compact the session once and try again before the turn is ended.",
				"有进行中的目标时，先让 dsh 压缩一次会话再试，仍不行才结束本轮。"},
		},

		"toolRepeat": {
			Group: "tools", Label: Text{"Repeated calls", "重复调用"},
			Help: Text{
				"Remind the model when the same call gives the same result a third time, with nothing changed in between.",
				"同一调用第三次得到相同结果，且其间没有任何改动时，提醒模型。"},
		},
		"toolFutileRetry": {
			Group: "tools", Label: Text{"Futile retries", "无效重试"},
			Help: Text{
				"Remind it when a call fails the same way twice in a row, or one tool fails five times in a row.",
				"同一调用连续两次以相同方式失败，或同一工具连续失败五次时提醒。"},
		},
		"toolNoProgress": {
			Group: "tools", Label: Text{"No progress", "毫无进展"},
			Help: Text{
				"Remind it when one tool keeps giving the same unhelpful result, whatever the arguments.",
				"同一工具换了参数却总是返回同样无用的结果时提醒。"},
		},
		"toolOscillation": {
			Group: "tools", Label: Text{"Oscillation", "来回打转"},
			Help: Text{"Remind it when a few calls go round in a cycle with no new result.", "几个调用循环往复、没有新结果时提醒。"},
		},
		"toolPolling": {
			Group: "tools", Label: Text{"Polling", "频繁轮询"},
			Help: Text{
				"Remind it when a waiting tool is asked again and again, under 10 seconds apart, with the same reply.",
				"等待类工具被反复调用、间隔不足 10 秒且回复不变时提醒。"},
		},
		"refuseAfter": {
			Group: "tools", Label: Text{"Refuse at", "第几次拒绝"},
			Help: Text{
				"Refuse a call when it comes this many times with unchanged results. 0 means only ever remind.",
				"同一调用结果不变、重复到这一次时拒绝执行。0 表示只提醒，不拒绝。"},
		},
		"exemptTools": {
			Group: "tools", Label: Text{"Exempt tools", "豁免的工具"},
			Help:        Text{"Tools that are never flagged or refused. * stands for any text.", "这些工具不会被提醒或拒绝。* 可匹配任意文本。"},
			Placeholder: Text{"A tool name, or a pattern such as mcp_*", "工具名，或 mcp_* 这样的通配模式"},
		},

		"maxSteps": {
			Group: "unattended", Label: Text{"Steps per turn", "每轮步数上限"},
			Help: Text{
				"End a turn after this many model calls, and say why. 0 means no limit.",
				"一轮中调用模型达到这么多次后结束本轮并说明原因。0 表示不限。"},
		},
		"maxFailures": {
			Group: "unattended", Label: Text{"Failures in a row", "连续失败上限"},
			Help: Text{
				"End a turn after this many failed tool calls in a row, and say why. 0 means no limit.",
				"工具调用连续失败这么多次后结束本轮并说明原因。0 表示不限。"},
		},
	}
}
