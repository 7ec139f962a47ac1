package hooks

import (
	"regexp"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/stalls"
)

// longAnswer is the size, in bytes, from which an answer is a report and not a mere lead-in to a call.
const longAnswer = 400

// dsh knows no such finish, so each adapter fails with the server's word for it.
var serverRepetition = regexp.MustCompile(`(?i)(stop reason|stopped|finish_reason)\W+repetition`)

// EndStep judges how a reply ended, and forgets its stream.
func (g *Guard) EndStep(end StepEnd) Verdict {
	st := g.steps[end.Stream]
	delete(g.steps, end.Stream)
	if st == nil || end.Finish == "" {
		return Verdict{}
	}
	s, settings := st.session, st.judge.settings
	defer g.remember(s)
	for _, b := range st.blocks {
		b.tags.flush(b.block.Where, b.visit)
	}
	st.noteLanguage()
	atOutputLimit := end.Finish == "max-tokens"

	switch {
	case end.Finish == "error" && serverRepetition.MatchString(end.Failure) && !settings.Off.Has(rule.ServerRepetition):
		return g.propose(s, st.serverCut())
	case end.Finish != "stop" && end.Finish != "tool-calls" && !atOutputLimit:
		return Verdict{}
	case st.call != nil:
		return g.endWithCalls(st, atOutputLimit)
	}

	nudged := s.Turn.Nudged
	s.Turn.Nudged = false
	f := st.reply.Judge(stalls.Facts{Request: s.Task.Request, AfterToolResult: s.Turn.AfterResult, AtOutputLimit: atOutputLimit}, settings.Off)
	switch {
	case nudged && st.reply.Placeholder() && !atOutputLimit:
		g.settle(s, OutcomeNotNeeded)
		return g.endWithAnswer(st, true)
	case f != nil && (f.Certain || !nudged && s.Spell.Resumes < settings.MaxResumes):
		return g.propose(s, st.continuation(f))
	case st.reply.Placeholder() || atOutputLimit:
		return Verdict{}
	}
	return g.endWithAnswer(st, false)
}

func (st *step) serverCut() *proposal {
	f := &rule.Finding{Rule: rule.ServerRepetition, Certain: true, Where: rule.Reasoning}
	if st.call != nil {
		f.Where, f.Tool = rule.Arguments, st.call.tool
		return st.stopCall(f, nil)
	}
	if !st.reply.Placeholder() {
		f.Where = rule.Answer
	}
	return st.closeThinkTag(st.interrupt(f))
}

// continuation plans the remedy for a step that stopped short. A reply that can stand is stored as it came.
func (st *step) continuation(f *rule.Finding) *proposal {
	s := st.session
	song := f.Where == rule.Answer && len(st.blocks) > 0
	p := s.resume(st.judge.settings, f, rule.Continuation, song || st.reply.Placeholder())
	if song {
		last := st.blocks[len(st.blocks)-1]
		p.Cut = &Cut{Block: last.index, Keep: last.start + f.Keep}
	}
	if !f.Certain { // the model may have finished after all, and even the chat folds all but its last message
		p.Notice.HoldAnswer = true
		long := st.answer.Len() >= longAnswer
		p.alsoSpend(func(m *Memo) {
			m.Turn.Nudged, m.Turn.HeldAnswer, m.Turn.HeldLongAnswer = true, true, long
		})
	}
	return st.closeThinkTag(p)
}

func (st *step) closeThinkTag(p *proposal) *proposal {
	for _, b := range st.blocks {
		if b.tags.inside && p.Rewrite != nil {
			p.Cut, p.Rewrite.Closing = &Cut{Block: b.index, Keep: b.read}, thinkClosing
		}
	}
	return p
}

func (g *Guard) endWithCalls(st *step, atOutputLimit bool) Verdict {
	s := st.session
	// A call shows that the nudge was right, but a report is still not to be lost.
	s.Turn.Nudged, s.Turn.HeldAnswer = false, s.Turn.HeldAnswer && s.Turn.HeldLongAnswer
	if spared := st.call.spared(); atOutputLimit && spared != nil {
		spared.Certain = true
		p := st.cut(st.call, spared)
		p.alsoSpend(func(m *Memo) { m.Spell.Endless = true })
		return g.propose(s, p)
	}
	if st.detour && s.request.Host.MayDemandSignature && !atOutputLimit {
		// To such a provider a message starts a new turn, which leaves the unsigned step behind.
		notice := &Notice{ID: noticeID("", ""), Parts: []NoticePart{{Text: Marker + " " + carryOn.In(s.Lang())}}, Summary: continuedSummary.In(s.Lang())}
		return Verdict{Remedy: &Remedy{Notice: notice}}
	}
	return Verdict{}
}

// endWithAnswer takes a step that ends the turn. In a goal that is only talk, unless it is a new piece of work.
func (g *Guard) endWithAnswer(st *step, onlyConfirms bool) Verdict {
	s := st.session
	inGoal := s.Turn.InRound && s.request.Host.GoalActive
	switch {
	case inGoal && s.said.addsWork(st.answer.String()):
		g.progress(s)
	case !inGoal:
		g.answered(s)
	}
	if p := s.goalNudge(st.judge.settings); inGoal && p != nil {
		return g.propose(s, p)
	}
	if !s.Turn.HeldAnswer {
		return Verdict{}
	}
	s.Turn.HeldAnswer = false
	return Verdict{Remedy: &Remedy{Rewrite: &Rewrite{RestoreAnswer: true, DropAnswer: onlyConfirms}}}
}
