package rule

import "dsh-repeat-guard/hooks/text"

// The rules about a step or a session as a whole.
var (
	ServerRepetition = add(Rule{
		ID: "server-repetition", Switch: "resumeServerCuts", Action: Cut, Confidence: High,
		Name:    text.New("Cuts by the server", "服务端打断"),
		Meaning: text.New("the server stopped a repetition", "服务端中止了复读"),
		Help: text.New("Resume a reply that the model's server stopped for repetition, in place of failing the turn.",
			"模型服务端因复读而中止回复时，让模型续跑，而不是让回合报错。"),
		Explain: always("The model's server stopped the reply for repetition.", "模型服务端因复读中止了这次回复。"),
	})
	Stuck = add(Rule{
		ID: "stuck", Switch: "endStuckTurns", Action: Note, Confidence: Medium,
		Name:    text.New("Stuck turns", "停滞的回合"),
		Meaning: text.New("step after step with nothing new", "接连多步没有新进展"),
		Help: text.New("Remind an agent whose calls change nothing and show nothing new, and end the turn if it keeps on. Slow waiting does not count.",
			"工具调用既没有改动也没有新结果时提醒模型，屡劝不改则结束回合。耐心的等待不计在内。"),
		Explain: func(f Finding) text.Text {
			return text.New("%d steps in a row changed nothing and showed nothing new.", "连续 %d 步既没有改动，也没有得到新结果。", f.Times)
		},
		Advise: always("Your recent steps changed nothing and showed nothing new. Take a different approach, use what you already have, or tell the user what blocks you.",
			"你最近几步既没有改动，也没有得到新结果。请换一种做法、利用已有的结果，或者告诉用户卡在哪里。"),
	})
	IdleGoal = add(Rule{
		ID: "idle-goal", Switch: "pauseIdleGoals", Action: Continuation, Confidence: High,
		Name:    text.New("Idle goals", "空转的目标"),
		Meaning: text.New("goal rounds that add nothing", "目标接连多轮没有进展"),
		Help: text.New("Pause a goal whose rounds add nothing. One that waits slowly for something goes on.",
			"目标接连多轮没有进展时将其暂停。在耐心等待的目标不受影响。"),
		Explain: func(f Finding) text.Text {
			return text.New("%d rounds of the goal in a row added nothing.", "目标已连续 %d 轮没有任何进展。", f.Times)
		},
		Advise: always("The last few rounds added nothing to the goal. Make the call that moves it forward. If you are waiting, wait in one long call. If the goal is complete or blocked, record that.",
			"最近几轮没有推进目标。请发出能推进它的调用；如果在等待，请用一次长时间的调用来等；如果目标已完成或受阻，请如实更新它的状态。"),
	})
	FailingSubagents = add(Rule{
		ID: "failing-subagents", Switch: "endStuckTurns", Action: Note, Confidence: High,
		Name:    text.New("Failing subagents", "屡次失败的子代理"),
		Meaning: text.New("subagent after subagent was ended", "子代理接连被结束"),
		Explain: func(f Finding) text.Text {
			return text.New("%d subagents in a row were ended for making no progress.", "已有 %d 个子代理接连因毫无进展而被结束。", f.Times)
		},
		Advise: always("Your subagents keep being ended for making no progress, so another with the same task will fail too. Do the next step yourself, hand over a smaller task, or tell the user what blocks you.",
			"你的子代理接连因毫无进展而被结束，再派同样的任务也会失败。请自己做下一步、把任务拆小，或者告诉用户卡在哪里。"),
	})
	MaxSteps = add(Rule{
		ID: "max-steps", Action: Limit, Confidence: Low,
		Name:    text.New("Step limit", "步数上限"),
		Meaning: text.New("past maxSteps", "超过 maxSteps"),
		Explain: func(f Finding) text.Text {
			return text.New("The turn reached the step limit of %d (maxSteps).", "已执行 %d 步，达到上限（maxSteps）。", f.Times)
		},
	})
	MaxFailures = add(Rule{
		ID: "max-failures", Action: Limit, Confidence: Low,
		Name:    text.New("Failure limit", "失败次数上限"),
		Meaning: text.New("past maxFailures", "超过 maxFailures"),
		Explain: func(f Finding) text.Text {
			return text.New("Failed tool calls in a row reached the limit of %d (maxFailures).", "工具调用连续失败 %d 次，达到上限（maxFailures）。", f.Times)
		},
	})
)
