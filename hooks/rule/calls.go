package rule

import "dsh-repeat-guard/hooks/text"

var (
	waysOut = text.New("Change something real, use what you already have, or tell the user what blocks you.",
		"请做出实际的改动、利用已有的结果，或者告诉用户卡在哪里。")
	waysToWait = text.New("Wait in one long call (with the tool's own option to wait, or a sleep of 10 seconds or more), do other useful work, or tell the user what you are waiting for.",
		"请用一次长时间的调用来等待（使用工具自带的等待选项，或者 sleep 10 秒以上）、先做其他有用的事，或者告诉用户你在等什么。")
)

// The rules about tool calls. They name the tool and never its arguments, which may hold secrets.
var (
	Repeat = add(Rule{
		ID: "repeat", Switch: "toolRepeat", Action: Note, Confidence: High,
		Name:    text.New("Repeated calls", "重复调用"),
		Meaning: text.New("same call, same result", "同样的调用，同样的结果"),
		Help: text.New("Remind the model when the same call gives the same result a third time with nothing changed in between, or when it keeps reading lines that it has read.",
			"同一调用第三次得到相同结果且其间没有任何改动，或者反复读取已经读过的内容时，提醒模型。"),
		Explain: counted("The same %s call gave the same result %d times, with nothing changed in between.", "同一个 %s 调用已 %d 次返回相同的结果，其间没有任何改动。"),
		Advise: func(f Finding) text.Text {
			if !f.Certain {
				return text.New("The same %s call has given the same result %d times. If the task needs it repeated, go on. Otherwise, take the next step.",
					"同一个 %s 调用已 %d 次返回相同的结果。如果任务确实需要重复，请继续；否则请进行下一步。", f.Tool, f.Times)
			}
			return text.New("The same %s call has given the same result %d times. Note down what you need from it, since asking again will show nothing new.",
				"同一个 %s 调用已 %d 次返回相同的结果。再调用也不会有新内容，请记下你需要的部分。", f.Tool, f.Times).Then(waysOut)
		},
	})
	Reread = add(Rule{
		ID: "reread", Switch: "toolRepeat", Action: Note, Confidence: High,
		Name:    text.New("Reading again", "反复读取"),
		Meaning: text.New("reads of what was already read", "读取已经读过的内容"),
		Explain: counted("%s showed little but lines that had already been read, %d times.", "%s 已 %d 次读到几乎全是先前读过的内容。"),
		Advise: always("You have already read these lines, and they have not changed. Note down what you need from them, then read a part that you have not seen or take the next step.",
			"这些内容你已经读过，而且没有变化。请记下需要的部分，然后读还没看过的地方，或者进行下一步。"),
	})
	FutileRetry = add(Rule{
		ID: "futile-retry", Switch: "toolFutileRetry", Action: Note, Confidence: Medium,
		Name:    text.New("Futile retries", "无效重试"),
		Meaning: text.New("failing call after failing call", "调用接连失败"),
		Help: text.New("Remind it when a call fails the same way twice in a row, or ten steps only meet errors that it has seen.",
			"同一调用连续两次以相同方式失败，或者十步都只遇到见过的错误时提醒。"),
		Explain: explainFailures,
		Advise: func(f Finding) text.Text {
			return explainFailures(f).Then(text.New("Read the error and find its cause before you try again.", "再试之前，请先读懂报错，找到原因。")).Then(waysOut)
		},
	})
	NoProgress = add(Rule{
		ID: "no-progress", Switch: "toolNoProgress", Action: Note, Confidence: Medium,
		Name:    text.New("No progress", "毫无进展"),
		Meaning: text.New("searches that find nothing new", "搜索一直没有新结果"),
		Help: text.New("Remind it when search after search finds nothing new, or its calls can do nothing, such as printing a fixed text.",
			"接连搜索都没有新结果，或者调用本身什么也做不了（如只打印一段固定文字）时提醒。"),
		Explain: counted("%s found nothing new in %d steps, with no progress between.", "%s 已有 %d 步没有找到新内容，其间毫无进展。"),
		Advise: func(Finding) text.Text {
			return text.New("Different arguments keep finding nothing new, so what you want may not be there.", "换了参数仍然没有新结果，你要找的东西可能并不存在。").Then(waysOut)
		},
	})
	IdleCall = add(Rule{
		ID: "idle-call", Switch: "toolNoProgress", Action: Note, Confidence: High,
		Name:    text.New("Idle calls", "空调用"),
		Meaning: text.New("calls that can do nothing", "什么也做不了的调用"),
		Explain: counted("%s was given a command that can do nothing, %d times with no progress between.", "%s 已 %d 次执行什么也做不了的命令，其间毫无进展。"),
		Advise: always("Those calls change nothing and tell you nothing. Make the call that the task needs, with the tool that does it. To speak to the user, write your answer and make no call.",
			"这些调用既没有改动，也得不到任何信息。请用合适的工具发出任务真正需要的调用；如果要对用户说话，请直接写出回答，不要调用工具。"),
	})
	Oscillation = add(Rule{
		ID: "oscillation", Switch: "toolOscillation", Action: Note, Confidence: High,
		Name:    text.New("Oscillation", "来回打转"),
		Meaning: text.New("calls going round in a cycle", "几个调用循环往复"),
		Help: text.New("Remind it when a few calls go round in a cycle with no new result, an edit is made and undone again and again, or it does nothing but rewrite one file or message one agent.",
			"几个调用循环往复却没有新结果、同一处改动反复改了又撤销，或者只顾重写同一个文件、给同一个智能体发消息时提醒。"),
		Explain: counted("The same calls, ending with %s, went round %d times with no new result.", "以 %s 结尾的同一组调用循环了 %d 遍，没有新结果。"),
		Advise: func(Finding) text.Text {
			return text.New("Your calls are going round in a circle, back to where you have already been.", "你的调用在原地打转，又回到了先前的状态。").Then(waysOut)
		},
	})
	Polling = add(Rule{
		ID: "polling", Switch: "toolPolling", Action: Note, Confidence: High,
		Name:    text.New("Polling", "频繁轮询"),
		Meaning: text.New("fast polls, same reply", "频繁轮询，回复不变"),
		Help: text.New("Remind it when a waiting tool is asked again and again, waits under 10 seconds each time, and gives the same reply.",
			"等待类工具被反复调用、每次等待不足 10 秒且回复不变时提醒。"),
		Explain: counted("%s was polled %d times with the same reply, waiting under 10 seconds each time.", "%s 被轮询了 %d 次，每次等待不足 10 秒，回复完全相同。"),
		Advise: func(Finding) text.Text {
			return text.New("Nothing has changed, and asking faster will not help.", "情况没有变化，问得再勤也无济于事。").Then(waysToWait)
		},
	})
	Rewriting = add(Rule{
		ID: "rewriting", Switch: "toolOscillation", Action: Note, Confidence: Low,
		Name:    text.New("Endless rewriting", "反复重写"),
		Meaning: text.New("one file written anew again and again", "同一个文件一遍遍整个重写"),
		Explain: counted("%s wrote one file anew %d times, with no other work between.", "%s 已把同一个文件整个重写了 %d 次，其间没有做别的事。"),
		Advise: always("You keep writing the same file anew. If the task needs that, go on. Otherwise keep this version, check it, and take the next step.",
			"你在一遍遍重写同一个文件。如果任务确实需要，请继续；否则请保留当前版本，检查之后进行下一步。"),
	})
	Chatter = add(Rule{
		ID: "chatter", Switch: "toolOscillation", Action: Note, Confidence: Low,
		Name:    text.New("Endless messages", "消息往来不停"),
		Meaning: text.New("messages to one agent and no other work", "只给同一个智能体发消息，不做别的事"),
		Explain: counted("%s sent one agent %d messages, with no other work between.", "%s 已给同一个智能体发了 %d 条消息，其间没有做别的事。"),
		Advise: always("You keep exchanging messages with one agent. If they carry work, go on. Thanks and acknowledgements need no reply: take the next step, or give your answer.",
			"你一直在和同一个智能体互发消息。如果是在推进工作，请继续；道谢和确认不必回复，请进行下一步，或者给出回答。"),
	})
	CallFlood = add(Rule{
		ID: "call-flood", Switch: "stopCallFloods", Action: Cut, Confidence: High,
		Name:    text.New("Floods of calls", "调用刷屏"),
		Meaning: text.New("the same calls over and over in one reply", "一次回复里反复发出同样的调用"),
		Help: text.New("Stop a reply that keeps making the same few tool calls. The calls that were complete still run.",
			"一次回复里反复发出同样的几个工具调用时将其打断。已经完整发出的调用照常执行。"),
		Explain: counted("One reply kept making calls that add nothing, up to a %s call that was number %d.", "一次回复里不断发出无用的调用，直到 %s，已是第 %d 个。"),
		Advise: always("Your reply kept making the same calls, so it was stopped. The calls above did run: use their results, and make only the calls that are still needed.",
			"你的回复反复发出同样的调用，已被打断。上面的调用都已执行，请利用它们的结果，只发出仍然需要的调用。"),
	})
)

// counted is for words that take the tool and how often it happened.
func counted(english, chinese string) func(Finding) text.Text {
	return func(f Finding) text.Text { return text.New(english, chinese, f.Tool, f.Times) }
}

func explainFailures(f Finding) text.Text {
	if f.Certain {
		return text.New("The same %s call failed the same way %d times.", "同一个 %s 调用已 %d 次以同样的方式失败。", f.Tool, f.Times)
	}
	return text.New("Calls failed in %[2]d steps with no progress between, the last with %[1]s.", "工具调用已有 %[2]d 步失败，其间毫无进展，最后一次是 %[1]s。", f.Tool, f.Times)
}

// RefusalAdvice is the whole error that the model gets in place of a refused call's result.
func RefusalAdvice(f Finding) text.Text {
	refused := text.New("This call was refused and did not run.", "这次调用已被拒绝，没有执行。").Then(f.Reason())
	if f.Rule == Polling {
		return refused.Then(text.New("It is allowed again 10 seconds after it last ran, or at once with a longer wait.", "距上次执行满 10 秒，或者加长等待时间，即可再次调用。")).Then(waysToWait)
	}
	return refused.Then(text.New(
		"It is allowed again once something has changed. If its result is no longer in your context, ask for the part you need with different arguments.",
		"情况有变化之后可以再次调用。如果上下文里已经没有它的结果，请换用别的参数，只取需要的部分。")).Then(waysOut)
}
