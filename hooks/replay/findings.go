package replay

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/replay/sessionlog"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const (
	excerptLength = 200
	// What is found again within this many steps is still the same finding.
	longestGap = 10
)

var (
	ruleNotStated = text.New("The guard acted here. The log does not say by which rule.", "复读打断当时在这里介入过，日志没有记下依据的是哪条规则。")
	ruleStated    = text.New("The guard acted here, by the rule “%s”: %s.", "复读打断当时依据“%s”规则介入：%s。")
	foundNow      = text.New("The present rules find this:", "按现在的规则：")
)

// findingList turns verdicts and past actions into the findings of one session. It is the guard's recorder.
type findingList struct {
	counts
	// acting is the past action that the guard is being told of, and awaited the one whose outcome is open.
	acting, awaited *report.Finding
	// ongoing holds the findings that the guard repeats at every step, by keyOf.
	ongoing  map[*rule.Rule]*report.Finding
	callSpun bool      // the latest one did
	charged  time.Time // time up to here is already counted as lost
}

// Add needs to give no id of its own, since a session has one open outcome at a time.
func (list *findingList) Add(r hooks.Record) string {
	list.awaited, list.acting.Outcome = list.acting, r.Outcome
	return "latest"
}

// Amend takes the outcome.
func (list *findingList) Amend(_ string, change hooks.Amendment) {
	if change.Outcome != "" {
		list.awaited.Outcome, list.awaited.RecoveredBy = change.Outcome, change.RecoveredBy
	}
}

// add lists a finding about the latest step.
func (list *findingList) add(v hooks.Verdict, action rule.Action) *report.Finding {
	f := &report.Finding{Place: list.step.place, Model: list.step.model, Action: action, FirstStep: list.totals.Steps, LastStep: list.totals.Steps}
	if found := v.Finding; found != nil {
		f.Rule, f.Tool, f.Excerpt, f.Reason.Text = found.Rule.ID, text.Mask(found.Tool), text.Mask(found.Tool), v.Reason()
		f.SetKind(found.Rule)
	}
	list.session.Findings = append(list.session.Findings, f)
	return f
}

func (list *findingList) addPast(past pastAction, v hooks.Verdict) *report.Finding {
	return stated(list.add(v, past.action), past)
}

// stated gives a finding what the log states. Of what the present rules found there, only the details stay.
func stated(f *report.Finding, past pastAction) *report.Finding {
	switch {
	case past.rule == nil && f.Rule != "":
		f.Reason.Text = ruleNotStated.Then(foundNow).Then(f.Reason.Text)
	case past.rule == nil:
		f.Reason.Text = ruleNotStated
	case past.rule.ID != f.Rule:
		f.Reason.Text = ruleStated.With(past.rule.Name, past.rule.Meaning)
	}
	f.Action, f.Rung, f.Outcome, f.Rule = past.action, past.rung, hooks.OutcomePending, ""
	if f.SetKind(report.SteppedIn); past.action == rule.Cut {
		f.SetKind(report.LiveCut)
	}
	if past.rule != nil {
		if f.Rule = past.rule.ID; past.rule != rule.Phrase {
			f.SetKind(past.rule)
		}
	}
	return f
}

// loop lists what the guard found in a block. It reads on past a filler, as the live guard cannot, to see if a loop followed.
func (list *findingList) loop(v hooks.Verdict, r *sessionlog.Response, index int) *report.Finding {
	found, block := v.Finding, r.Blocks[index]
	f := list.add(v, rule.Cut)
	f.At, f.Keep = found.At, found.Keep
	if found.Rule == rule.Phrase {
		later := hooks.NewJudge(list.scanner.settingsFor(r.Request.Model)).Block(reasoning.Block{Where: block.Where, SustainedOnly: true}).Feed(block.Text)
		if f.SetKind(report.Filler); later != nil && later.Rule != rule.Length {
			found, f.Reason.Text = later, later.Reason()
			f.SetKind(later.Rule)
		}
	}
	if f.SetKind(report.KindOfLoop(f.Entry, found.Where)); f.Confidence != rule.Low {
		list.countLooped()
	}
	onset := text.Offset(block.Text, found.From)
	if found.Rule == rule.Length { // it is no loop, and has no start
		onset = text.Offset(block.Text, found.Keep)
	}
	if found.Where != rule.Arguments && found.Rule != rule.CallFlood { // their values may be secrets of any shape
		f.Excerpt = cmp.Or(excerptFrom(block.Text, onset), lastWords(block.Text))
	}
	if f.Confidence != rule.Low && found.Rule != rule.CallFlood {
		f.LoopChars, f.LoopMs = utf8.RuneCountInString(block.Text[onset:]), r.StreamTime(index, onset).Milliseconds()
		if found.Where == rule.Reasoning {
			list.totals.addLoopLines(block.Text[onset:])
		}
	}
	return f
}

// pastCut gives a cut to the loop that it was for, which is nil if the log or the present settings show none.
func (list *findingList) pastCut(past pastAction, cut hooks.Verdict, loop *report.Finding, r *sessionlog.Response) *report.Finding {
	where := r.Last().Where
	if loop == nil {
		loop = list.add(cut, rule.Cut)
		loop.Excerpt = excerptOfEnd(r, past.rule)
	} else {
		where = cut.Finding.Where
	}
	// After a phrase, only the text that still came can tell that a loop followed.
	if stated(loop, past); past.rule != nil && (past.rule != rule.Phrase || loop.LoopChars > 0) {
		loop.SetKind(report.KindOfLoop(past.rule, where))
	}
	list.countLooped()
	return loop
}

// stoppedShort lists what the guard finds in how a reply ended.
func (list *findingList) stoppedShort(v hooks.Verdict, r *sessionlog.Response) {
	if v.Finding.Rule == rule.IdleGoal {
		list.goingOn(v.Finding, rule.Continuation).Excerpt = excerptOfEnd(r, v.Finding.Rule)
		return
	}
	action := rule.Continuation
	if v.Remedy != nil {
		action = v.Remedy.Action
	}
	list.add(v, action).Excerpt = excerptOfEnd(r, v.Finding.Rule)
}

// afterWouldEnd counts a request that the guard would have replaced with an ending.
func (list *findingList) afterWouldEnd(found *rule.Finding) {
	if f := list.goingOn(found, rule.Limit); f.Confidence != rule.Low {
		f.Add(report.Waste{IdleSteps: 1, LoopMs: list.charge(list.step.started, list.step.place.Time)})
		list.countLooped()
	}
}

// keyOf is the rule of a finding about the turn or the goal as a whole, and nil for one about a call.
func keyOf(found *rule.Finding) *rule.Rule {
	if found.Tool != "" {
		return nil
	}
	return found.Rule
}

// goingOn lists a finding once however long it lasts, with the gravest thing that the guard would do about it.
func (list *findingList) goingOn(found *rule.Finding, action rule.Action) *report.Finding {
	f := list.ongoing[keyOf(found)]
	isSame := f != nil && f.Rule == found.Rule.ID && f.Tool == text.Mask(found.Tool)
	// While call after call spins, the rules take turns to name it.
	if f == nil || list.totals.Steps-f.LastStep > longestGap || found.Tool != "" && !isSame && !list.callSpun {
		f = list.add(hooks.Verdict{Finding: found}, action)
		list.ongoing[keyOf(found)] = f
	}
	if f.LastStep = list.totals.Steps; f.Outcome == "" {
		if action == rule.Limit || action == rule.Refusal {
			f.Action = action
		}
		if isSame && f.Action == action {
			f.Reason.Text = found.Reason()
		}
	}
	return f
}

// spinningCall returns the finding that a call's waste belongs to. One about the turn hides what there is to say of the call.
func (list *findingList) spinningCall(found *rule.Finding, action rule.Action) *report.Finding {
	f := list.goingOn(found, action)
	if list.callSpun {
		return cmp.Or(list.ongoing[nil], f)
	}
	return f
}

// wastedCall charges the request that made the call too.
func (list *findingList) wastedCall(f *report.Finding, started, ended time.Time) {
	f.Add(report.Waste{LoopCalls: 1, LoopMs: list.charge(cmp.Or(list.step.started, started), ended)})
	f.LastStep, list.callSpun = list.totals.Steps, true
	list.countLooped()
}

// userSaid ends all that was going on.
func (list *findingList) userSaid(message string) {
	if list.totals.UserMessages++; list.session.Title == "" {
		list.session.Title = text.Excerpt(message, titleLength)
	}
	clear(list.ongoing)
	list.endThought()
}

// charge returns the milliseconds between two times that have not been counted yet.
func (list *findingList) charge(from, to time.Time) int64 {
	if from.Before(list.charged) {
		from = list.charged
	}
	list.charged = to
	return max(0, to.Sub(from).Milliseconds())
}

// excerptFrom masks with what comes before, since a loop may begin inside a credential.
func excerptFrom(s string, offset int) string {
	_, after := text.MaskAround(text.ClipStart(s[:offset], excerptLength), text.Clip(s[offset:], 8*excerptLength))
	return text.Excerpt(after, excerptLength)
}

// excerptOfEnd is empty for a call's arguments, even if they were written as text, as under an unknown rule they may be.
func excerptOfEnd(r *sessionlog.Response, by *rule.Rule) string {
	if r.Last().Where == rule.Arguments || by == rule.TextCall || by == nil {
		return ""
	}
	return lastWords(r.Last().Text)
}

// lastWords is text.Excerpt for the end of a text.
func lastWords(s string) string {
	return text.ClipStart(strings.Join(strings.Fields(text.Mask(text.ClipStart(s, 8*excerptLength))), " "), excerptLength)
}
