package hooks

import (
	"fmt"
	"strings"

	"dsh-repeat-guard/hooks/text"
)

// marker opens an answer that the guard wrote, so that scripts can tell it from the model's.
const marker = "[Repeat Guard]"

// What the model is told.
var (
	answerOnPrompt = wording{
		En: "Your answer began to repeat itself and was stopped. The user has already seen the part above, so do not write it again. Carry on from where it ends, and finish.",
		Zh: "你的回答出现了重复，已被打断。上面的部分用户已经看到，不要重写，请从中断处接着写完。",
	}
	answerAgainPrompt = wording{
		En: "Your answer began to repeat itself and was stopped. Only your next message will be delivered, so give the whole answer in it, without the repetition.",
		Zh: "你的回答出现了重复，已被打断。只有你的下一条消息会被送达，请在其中给出完整的回答，不要再重复。",
	}
	unfinishedPrompt = wording{
		En: "Your last step ended with reasoning only, so the user has received nothing. Call the tool you need, or give your answer.",
		Zh: "你上一步只有思考，用户还没有收到任何内容。请调用需要的工具，或者给出回答。",
	}
	outputLimitPrompt = wording{
		En: "Your reasoning reached the output limit. Do not start over: use what you have worked out, and call the tool you need or give your answer.",
		Zh: "你的思考达到了输出上限。不要从头再来，请根据已有的结论调用需要的工具，或者给出回答。",
	}
	recap = wording{En: "Your reasoning so far:", Zh: "你到目前为止的思考："}
)

// What the user is told.
var (
	continuedSummary = wording{En: "Repeat Guard continued an unfinished turn", Zh: "复读打断：已让未完成的回合继续"}
	noteSummary      = wording{En: "Repeat Guard: %s is making no progress", Zh: "复读打断：%s 的调用没有进展"}
	gaveUpSummary    = wording{En: "Gave up and ended the turn", Zh: "已放弃并结束本回合"}

	unfinishedReason  = wording{En: "The step ended with reasoning only.", Zh: "这一步只有思考，没有回答，也没有调用工具。"}
	outputLimitReason = wording{En: "The reasoning reached the output limit.", Zh: "思考达到了输出上限。"}

	turnEnded   = wording{En: "This turn was ended. ", Zh: "本回合已结束。"}
	keptLooping = wording{
		En: "The model kept looping and made no progress (resumes tried: %d).",
		Zh: "模型反复陷入循环，毫无进展（已尝试续跑 %d 次）。",
	}
	keptStopping = wording{
		En: "The model kept stopping with no answer and no tool call (resumes tried: %d).",
		Zh: "模型反复停在思考阶段，既不回答也不调用工具（已尝试续跑 %d 次）。",
	}
	hammered = wording{
		En: "The model kept making the same `%s` call after it was refused %d times.",
		Zh: "同一个 `%s` 调用已被拒绝 %d 次，模型仍在重复。",
	}
	reachedMaxFailures = wording{
		En: "Failed tool calls in a row reached the limit of %d (maxFailures).",
		Zh: "工具调用连续失败 %d 次，达到上限（maxFailures）。",
	}
	reachedMaxSteps = wording{
		En: "The turn reached the step limit of %d (maxSteps).",
		Zh: "已执行 %d 步，达到上限（maxSteps）。",
	}
	adviceAfterLoops = wording{
		En: " Try /compact, a new session, or another model.",
		Zh: "可以试试用 /compact 压缩上下文、新建会话，或者换一个模型。",
	}
	adviceAfterLimit = wording{
		En: " Send a message to go on, or change the limit in Settings → Repeat Guard.",
		Zh: "发送一条消息即可继续，也可以在“设置 → 复读打断”中调整上限。",
	}
	goalPaused = wording{
		En: " The goal is paused; /goal resume continues it.",
		Zh: "目标已暂停，输入 /goal resume 可继续。",
	}
)

func ending(chinese bool, cause, advice wording, goalActive bool) string {
	answer := marker + " " + turnEnded.in(chinese) + cause.in(chinese) + advice.in(chinese)
	if goalActive {
		answer += goalPaused.in(chinese)
	}
	return answer
}

func logLine(session string, r Record, action string) string {
	reason := strings.TrimSuffix(r.Reason.En, ".")
	return text.Plain(fmt.Sprintf("%s (%s) in %s: %s; %s", r.Kind, r.Rule, session, reason, action))
}
