package replay

import (
	"cmp"
	"strings"
	"time"
	"unicode/utf8"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/replay/dshlog"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const (
	excerptLength = 200
	// A spell of spinning calls is over after this many healthy ones.
	spellGap = 10
)

var notUnderThese = text.New("The guard acted here. Under the present settings it would not.", "复读打断当时在这里介入过，按现在的设置则不会。")

// findingList turns the guard's verdicts on one session into findings, and is its recorder.
type findingList struct {
	counts
	// record is the guard's latest, until a finding is given it. awaited is the finding whose outcome is open.
	record  *hooks.Record
	awaited *report.Finding

	// spell is the finding that spinning calls are added to, and spin the verdict behind it.
	spell        *report.Finding
	spin         *rule.Finding
	healthySince int
	// lasting holds the findings about the turn or the goal as a whole, which the guard repeats at every step.
	lasting map[*rule.Rule]*report.Finding
	charged time.Time // time up to here is already counted as lost
}

func newFindingList(session report.Session) *findingList {
	beforeAny := countedStep{place: report.Place{Session: session.ID}}
	return &findingList{counts: counts{totals: newTotals(), session: session, step: beforeAny}, lasting: map[*rule.Rule]*report.Finding{}}
}

// Add counts an action of the live guard.
func (list *findingList) Add(r hooks.Record) string {
	list.record = &r
	list.totals.guard.Count(r)
	return "latest"
}

// Settle needs no id, since a session has one open outcome at a time.
func (list *findingList) Settle(_ string, outcome hooks.Outcome) {
	if list.awaited != nil {
		list.awaited.Outcome, list.awaited = outcome, nil
	}
}

// acted reports whether the guard has just recorded an action.
func (list *findingList) acted() bool { return list.record != nil }

// claim gives f the action that the guard has just recorded, if any.
func (list *findingList) claim(f *report.Finding) {
	if r := list.record; r != nil {
		f.Action, f.Rung, f.Outcome = r.Kind, r.Rung, r.Outcome
		list.record, list.awaited = nil, f
	}
}

// add lists a finding about the latest step. found is nil where the guard acted and the present settings find nothing.
func (list *findingList) add(found *rule.Finding, action rule.Action, mark report.Mark) *report.Finding {
	f := &report.Finding{Place: list.step.place, Model: list.step.model, Action: action}
	f.Reason.Text = notUnderThese
	f.SetKind(report.SteppedIn)
	if found != nil {
		f.Rule, f.Tool, f.Excerpt = found.Rule.ID, text.Mask(found.Tool), text.Mask(found.Tool)
		f.Reason.Text = hooks.Verdict{Finding: found}.Reason()
		f.SetKind(found.Rule)
	}
	list.session.Findings = append(list.session.Findings, f)
	list.claim(f)
	if f.Confidence == rule.Low {
		mark = min(mark, report.Doubtful)
	}
	list.mark(mark)
	return f
}

// loop lists what the guard found in a block. With hindsight, which the live guard lacks, it reads on past a filler.
func (list *findingList) loop(v hooks.Verdict, r *reply, block dshlog.Block, settings *hooks.Settings) *report.Finding {
	found := v.Finding
	f := list.add(found, rule.Cut, report.Healthy)
	f.At, f.Keep = found.At, found.Keep
	if found.Rule == rule.Phrase {
		later := hooks.NewJudge(settings).Block(reasoning.Block{Where: whereOf(block), SustainedOnly: true}).Feed(block.Text)
		if f.SetKind(report.Filler); later != nil && later.Rule != rule.Length {
			found, f.Reason.Text = later, later.Reason()
			f.SetKind(later.Rule)
		}
	}
	switch {
	case found.Rule == rule.CallFlood:
		list.mark(report.Spinning)
		return f
	case f.Entry == rule.Phrase:
		f.SetKind(rule.Singing)
	case found.Where == rule.Answer:
		f.SetKind(report.AnswerLoop)
	case found.Where == rule.Arguments:
		f.SetKind(report.ArgumentLoop)
	}
	onset := text.Offset(block.Text, found.Keep)
	if found.Where != rule.Arguments { // their values may be secrets of any shape
		f.Excerpt = cmp.Or(excerptFrom(block.Text, onset), lastWords(block.Text))
	}
	if f.Confidence == rule.Low {
		list.mark(report.Doubtful)
		return f
	}
	f.LoopChars, f.LoopMs = utf8.RuneCountInString(block.Text[onset:]), r.millisecondsFrom(block, onset)
	if found.Where == rule.Reasoning {
		list.totals.addLoopLines(block.Text[onset:])
	}
	list.mark(report.Looping)
	return f
}

// cutLive gives the guard's cut to the loop that it was for, which is nil if the present settings find none.
func (list *findingList) cutLive(loop *report.Finding, r *reply) {
	if loop == nil {
		loop = list.add(nil, rule.Cut, report.Healthy)
		loop.Excerpt = r.lastWords()
	}
	list.claim(loop)
	if loop.Entry == report.Filler || loop.Entry == report.SteppedIn { // hindsight cannot clear it, as nothing came after
		loop.SetKind(report.LiveCut)
		list.mark(report.Looping)
	}
}

// stoppedShort lists what the guard found in how a reply ended.
func (list *findingList) stoppedShort(v hooks.Verdict, r *reply) {
	action := rule.Continuation
	if v.Remedy != nil {
		action = v.Remedy.Action
	}
	if v.Finding != nil && v.Finding.Rule == rule.IdleGoal {
		list.lastingFinding(v.Finding, action).Excerpt = r.lastWords()
	} else if f := list.add(v.Finding, action, report.Stopped); f.Rule != rule.TextCall.ID && f.Tool == "" { // that text is a call's arguments
		f.Excerpt = r.lastWords()
	}
}

// pastEnding counts a request that the guard would have replaced with an ending.
func (list *findingList) pastEnding(v hooks.Verdict) {
	f := list.lastingFinding(v.Finding, rule.Limit)
	if f.Confidence != rule.Low {
		f.Add(report.Waste{IdleSteps: 1, LoopMs: list.charge(list.step.started, list.step.place.Time)})
		list.mark(report.Spinning)
	}
}

// endedBefore lists an ending that took the place of a request, and so is no step of the model's.
func (list *findingList) endedBefore(e *dshlog.Event, v hooks.Verdict) {
	list.totals.Messages++
	f := list.add(v.Finding, rule.Limit, report.Stopped)
	if f.Place = list.placeOf(e); v.Remedy != nil {
		f.Reason.Text = v.Reason()
	}
}

// lastingFinding lists a finding once however long it lasts, and again for each action of the live guard.
func (list *findingList) lastingFinding(found *rule.Finding, action rule.Action) *report.Finding {
	f := list.lasting[found.Rule]
	if f == nil || list.acted() {
		f = list.add(found, action, report.Spinning)
		list.lasting[found.Rule] = f
	}
	if f.Outcome == "" && (action == rule.Limit || f.Action != rule.Limit) {
		f.Action, f.Reason.Text = action, found.Reason()
	}
	return f
}

// afterProgress lets a later spell be a finding of its own. A limit that was passed stays passed.
func (list *findingList) afterProgress() {
	for r := range list.lasting {
		if r.Action != rule.Limit {
			delete(list.lasting, r)
		}
	}
}

// spun takes the verdict on a call, which is nil for a healthy one.
func (list *findingList) spun(found *rule.Finding, action rule.Action, started, ended time.Time) {
	f := list.spell
	switch {
	case found == nil && list.acted():
		list.add(nil, action, report.Spinning)
		return
	case found == nil:
		if list.healthySince++; list.healthySince >= spellGap {
			list.spell, list.spin = nil, nil
		}
		return
	case found.Tool == "": // about the turn, which hides whatever there is to say of the call
		if lasting := list.lastingFinding(found, action); f == nil || list.healthySince > 0 {
			f = lasting
		}
	// In a spell that keeps going, the rules take turns to name it.
	case f == nil || list.acted() || list.healthySince > 0 && (list.spin.Rule != found.Rule || list.spin.Tool != found.Tool):
		f = list.add(found, action, report.Spinning)
		list.spell, list.spin, list.healthySince = f, found, 0
	default:
		if list.healthySince = 0; f.Outcome == "" && list.spin.Rule == found.Rule && list.spin.Tool == found.Tool {
			f.Reason.Text = found.Reason()
		}
		if f.Outcome == "" && action == rule.Refusal {
			f.Action = action
		}
	}
	// A wasted call costs the request that made it too.
	f.Add(report.Waste{LoopCalls: 1, LoopMs: list.charge(cmp.Or(list.step.started, started), ended)})
	list.mark(report.Spinning)
}

// latestSpin returns the verdict on the latest call, if that was spinning.
func (list *findingList) latestSpin() *rule.Finding {
	if list.healthySince > 0 {
		return nil
	}
	return list.spin
}

// noted lists a note that the present settings would not have sent.
func (list *findingList) noted() { list.add(list.latestSpin(), rule.Note, report.Spinning) }

// userSaid ends every spell.
func (list *findingList) userSaid(message string) {
	if list.totals.UserMessages++; list.session.Title == "" {
		list.session.Title = text.Excerpt(message, titleLength)
	}
	list.spell, list.spin = nil, nil
	clear(list.lasting)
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

// lastWords is text.Excerpt for the end of a text.
func lastWords(s string) string {
	return text.ClipStart(strings.Join(strings.Fields(text.Mask(text.ClipStart(s, 8*excerptLength))), " "), excerptLength)
}

func (r *reply) lastWords() string {
	if last := len(r.blocks) - 1; last >= 0 && r.blocks[last].Type != dshlog.CallBlock {
		return lastWords(r.blocks[last].Text)
	}
	return ""
}
