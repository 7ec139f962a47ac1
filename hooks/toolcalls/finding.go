package toolcalls

import (
	"fmt"
	"strings"
)

const (
	prefix     = "[Repeat Guard] "
	nameLength = 64
	waysOut    = "Change something real, use what you already have, or tell the user what blocks you."
	waysToWait = "Wait in one long call (job_output with wait: true, or a sleep of 10 seconds or more), " +
		"do other useful work with what you already have, or tell the user what you are waiting for."
)

// Finding is a call that made no progress.
type Finding struct {
	Rule    string // "repeat", "futile-retry", "no-progress", "oscillation" or "polling"
	Tool    string
	Preview string // a short view of the arguments
	Times   int    // how many calls, or for an oscillation how many rounds

	answer, answerAgo int  // the earlier call that holds the answer: its number, and how far back it is
	period            int  // the calls in one round of an oscillation
	varied            bool // the failing calls had different arguments
}

// about names the call. Most calls have no finding, and so never pay for a preview.
func (f *Finding) about(name, arguments string) *Finding {
	if f != nil {
		f.Tool, f.Preview = clip(name, nameLength), preview(name, arguments)
	}
	return f
}

func (f Finding) call() string { return strings.TrimSpace(f.Tool + " " + f.Preview) }

// Explain tells a person what repeated and how often.
func (f Finding) Explain() (english, chinese string) {
	both := func(english, chinese string) (string, string) {
		return fmt.Sprintf(english, f.call(), f.Times), fmt.Sprintf(chinese, f.call(), f.Times)
	}
	switch {
	case f.Rule == ruleFutileRetry && f.varied:
		return fmt.Sprintf("%s failed %d times in a row, last with %s", f.Tool, f.Times, f.Preview),
			fmt.Sprintf("%s 连续失败 %d 次，最后一次的参数是 %s", f.Tool, f.Times, f.Preview)
	case f.Rule == ruleFutileRetry:
		return both("%s failed the same way %d times in a row", "%s 连续 %d 次以同样的方式失败")
	case f.Rule == ruleNoProgress:
		return fmt.Sprintf("%s found nothing new %d times in a row, last with %s", f.Tool, f.Times, f.Preview),
			fmt.Sprintf("%s 连续 %d 次一无所获，最后一次的参数是 %s", f.Tool, f.Times, f.Preview)
	case f.Rule == ruleOscillation:
		return fmt.Sprintf("The same %d calls went round %d times with no new result, ending with %s", f.period, f.Times, f.call()),
			fmt.Sprintf("同样的 %d 个调用循环了 %d 轮，没有新结果，最后一个是 %s", f.period, f.Times, f.call())
	case f.Rule == rulePolling:
		return both("%s was polled %d times, under 10 seconds apart, with the same reply",
			"%s 被轮询了 %d 次，间隔不到 10 秒，回复完全相同")
	}
	return both("%s gave the same result %d times, with nothing changed in between",
		"%s 已 %d 次返回相同的结果，其间没有任何改动")
}

// Note is the text that rides with the call's result.
func (f Finding) Note() string {
	what, _ := f.Explain()
	switch f.Rule {
	case ruleRepeat:
		return fmt.Sprintf("%s%s. %s already holds the answer. If that call is no longer in your context, "+
			"the result you just received is the same: note down what you need from it. %s",
			prefix, what, f.earlierCall(), waysOut)
	case ruleFutileRetry:
		return prefix + what + ". Nothing changed, so read the error before you try again. " + waysOut
	case ruleNoProgress:
		return prefix + what + ". Different arguments changed nothing: what you want may not be there. " + waysOut
	case rulePolling:
		return prefix + what + ". Nothing changed, and asking faster will not help. " + waysToWait
	}
	return prefix + what + ". Nothing changed from one round to the next. " + waysOut
}

// RefusalReason is the error that the model gets in place of a refused call's result.
func (f Finding) RefusalReason() string {
	what, _ := f.Explain()
	refused := prefix + "This call was refused and did not run: " + what + ". "
	if f.Rule == rulePolling {
		return refused + "It is allowed again 10 seconds after it last ran. " + waysToWait
	}
	return refused + f.earlierCall() + " holds that result. If it is no longer in your context, ask for the part " +
		"you need with different arguments. This call is allowed again once something has changed. " + waysOut
}

// earlierCall counts both ways, since a model sees no call numbers and compaction removes the start.
func (f Finding) earlierCall() string {
	distance := fmt.Sprintf("%d calls before this one", f.answerAgo)
	if f.answerAgo == 1 {
		distance = "the last one that ran"
	}
	return fmt.Sprintf("Tool call %d since the last user message (%s)", f.answer, distance)
}
