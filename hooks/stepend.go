package hooks

import (
	"cmp"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/stalls"
	"dsh-repeat-guard/hooks/text"
)

const (
	// leastNewWork is in bytes. A goal's status line is shorter, and a chapter or a translation is longer.
	leastNewWork = 1000
	// An agent that has done this much since it started a job is not waiting for it: the job may be a server.
	workThatEndsAWait = 3
)

var (
	// Agents know no such finish, so each adapter fails with the server's word for it.
	serverRepetition = regexp.MustCompile(`(?i)(stop reason|stopped|finish_reason)\W+repetition|token repeat limit`)
	emptyResponse    = regexp.MustCompile(`(?i)empty response|no content`)
)

// EndStep judges how a reply ended, and forgets its stream.
func (g *Guard) EndStep(end StepEnd) Verdict {
	st := g.steps[end.Stream]
	delete(g.steps, end.Stream)
	if st == nil || end.Finish == "" {
		return Verdict{}
	}
	s := st.session
	defer g.remember(s)
	for _, b := range st.blocks {
		b.tags.flush(b.block.Where, b.visit)
	}
	st.noteLanguage(string(st.thought), st.answer.String())
	failed, atLimit, off := end.Finish == "error", end.Finish == "max-tokens", st.judge.settings.RulesOff()

	switch {
	case failed && (serverRepetition.MatchString(end.Failure) || endsInFlood(cmp.Or(st.answer.String(), string(st.thought)))) && !off.Has(rule.ServerRepetition):
		return g.propose(s, st.serverCut())
	case failed && st.call == nil && !stalls.IsPlaceholder(st.held.text) && (st.held.Questioned || emptyResponse.MatchString(end.Failure)):
		// The guard's own request must not be why the turn fails.
		g.settle(s, OutcomeInterrupted)
		return g.deliver(st, st.held.alone(), false)
	case end.Finish != "stop" && end.Finish != "tool-calls" && !atLimit, st.answer.Len() >= maxAnswerBytes:
		return Verdict{}
	case st.call == nil:
		return g.endWithoutCalls(st, atLimit)
	case atLimit && !off.Has(rule.CallCutOff):
		s.SinceProgress.KnownSteps = 0
		return g.propose(s, st.stopCall(&rule.Finding{Rule: rule.CallCutOff, Certain: true, Tool: st.call.tool}, rule.Continuation))
	}
	return g.endWithCalls(st, atLimit)
}

// endsInFlood reports a text whose end is one token, over and over. Ollama breaks off such a stream, and may not say why.
func endsInFlood(s string) bool {
	const longestToken, times = 24, 28
	for size := 1; size <= min(longestToken, len(s)/times); size++ {
		if strings.HasSuffix(s, strings.Repeat(s[len(s)-size:], times)) {
			return true
		}
	}
	return false
}

func (st *step) serverCut() *proposal {
	f := &rule.Finding{Rule: rule.ServerRepetition, Certain: true, Where: rule.Reasoning}
	if st.call != nil {
		f.Where, f.Tool = rule.Arguments, st.call.tool
		return st.stopCall(f, rule.Cut)
	}
	if !stalls.IsPlaceholder(st.answer.String()) {
		f.Where = rule.Answer
	}
	return st.closingThinkTag(st.interrupt(f, rule.Cut, string(st.thought), st.heldAfterCut(st.answer.String(), "")))
}

// endWithoutCalls questions a reply that seems to stop short. The model has the last word, if it gives any.
func (g *Guard) endWithoutCalls(st *step, atLimit bool) Verdict {
	s, settings, h, answer := st.session, st.judge.settings, st.held, st.answer.String()
	f := st.reply(atLimit).Judge(settings.RulesOff())
	if atLimit { // all that thought is new
		s.SinceProgress.KnownSteps = 0
	}
	addsNothing := stalls.IsPlaceholder(answer) || h.text != "" && s.onlyEchoes(answer)
	switch {
	case f != nil && f.Certain && (f.Rule == rule.TextCall || !h.Questioned || stalls.IsPlaceholder(h.text)):
		return g.propose(s, st.climbAfter(f))
	case addsNothing && (h.Questioned || h.text != ""), h.Questioned && strings.TrimSpace(answer) == strings.TrimSpace(h.text):
		if h.Questioned && !h.Cut {
			g.settle(s, OutcomeNotNeeded)
		}
		return g.deliver(st, cmp.Or(h.alone(), answer), false)
	case f != nil && !h.Questioned && s.SinceProgress.Resumes < settings.MaxResumes:
		p := s.question(settings, f)
		if f.Where == rule.Answer { // a song left in the history would be sung on
			p.Rewrite = &Rewrite{Answer: cmp.Or(strings.TrimSpace(answer[:text.Offset(answer, f.Keep)]), placeholder)}
		}
		return g.propose(s, p.holding(st.heldForQuestion(f)))
	}
	return g.deliver(st, h.joined(answer, !atLimit), atLimit)
}

func (st *step) reply(atLimit bool) stalls.Reply {
	s, answer, facts := st.session, st.answer.String(), st.template
	facts.Where = rule.Answer
	if len(st.tools) == 0 {
		st.tools = s.agent.Tools()
	}
	return stalls.Reply{
		Reasoning: string(st.thought), Answer: answer, AtOutputLimit: atLimit, Request: s.Task.Request, Tools: st.tools,
		Song: st.judge.rules.Song(facts, answer), MayWait: s.request.Host.Waiting && s.Turn.WorkSinceWait < workThatEndsAWait,
		Reported: s.Task.Reported, Unasked: !s.Turn.OwesAnswer,
	}
}

// climbAfter plans the next rung for a reply that cannot be an answer. The model may still decline.
func (st *step) climbAfter(f *rule.Finding) *proposal {
	h := st.heldForQuestion(f)
	if stalls.IsBlank(st.answer.String()) { // providers refuse a message with no text, so it cannot be stored as it came
		return st.closingThinkTag(st.interrupt(f, rule.Continuation, string(st.thought), h))
	}
	p := st.session.resume(st.judge.settings, f, rule.Continuation)
	if p.Rung == RungStop {
		return st.withFindings(p, h)
	}
	return p.holding(h)
}

func (st *step) heldForQuestion(f *rule.Finding) held {
	h, answer := st.held, st.answer.String()
	if !stalls.IsBlank(answer) {
		h = holding(h.joined(answer, true), len(answer)-text.Offset(answer, f.Keep))
		h.LeadIn = h.Needed < longestLeadIn && (st.held.Needed == 0 || st.held.LeadIn)
	}
	h.Questioned = true
	return h
}

func (st *step) closingThinkTag(p *proposal) *proposal {
	for _, b := range st.blocks {
		if b.tags.inside {
			p.Cut, p.Rewrite.Closing = &Cut{Block: b.index, Keep: b.read}, thinkClosing
		}
	}
	return p
}

// heldAfterCalls lets go of a lead-in, and closes any other answer, which the turn's last message must still hold.
func (st *step) heldAfterCalls() held {
	h, words := st.held, st.answer.String()
	st.session.said.addWords(words)
	switch {
	case h.LeadIn:
		return held{}
	case h.Cut && !stalls.IsPlaceholder(words):
		return holding(h.joined(words, true), 0)
	case h.Cut:
		return holding(h.alone(), 0)
	}
	return holding(h.text[:h.Needed], 0)
}

func (g *Guard) endWithCalls(st *step, atLimit bool) Verdict {
	s, h := st.session, st.heldAfterCalls()
	var remedy Remedy
	if s.Turn.Held = h.heldMemo; !strings.HasPrefix(st.held.text, h.text) {
		remedy.Hold = h.text
	}
	if st.detour != "" && s.request.Host.MayDemandSignature && !atLimit {
		// To such a provider a message starts a new turn, which leaves the unsigned step behind.
		remedy.Notice = &Notice{ID: noticeID("", ""), Parts: []NoticePart{{Text: s.automatic(carryOn)}}, Summary: continuedSummary.In(s.Lang())}
	}
	if remedy.Hold == "" && remedy.Notice == nil {
		return Verdict{}
	}
	return Verdict{Remedy: &remedy}
}

// deliver ends the turn with the whole answer as its last message.
func (g *Guard) deliver(st *step, answer string, atLimit bool) Verdict {
	s := st.session
	s.Turn.Held = heldMemo{}
	var rewrite *Rewrite
	if answer != st.answer.String() && answer != "" {
		rewrite = &Rewrite{Answer: answer, KeepFinish: atLimit}
	}
	switch {
	case atLimit:
	case !s.Turn.InRound || !s.request.Host.GoalActive:
		s.said.addWords(answer)
		g.answered(s)
	default:
		if p := g.endRound(st, answer); p != nil {
			p.Rewrite = rewrite
			return g.propose(s, p)
		}
	}
	if rewrite == nil {
		return Verdict{}
	}
	return Verdict{Remedy: &Remedy{Rewrite: rewrite}}
}

// endRound takes an answer in a goal. That is only talk, unless it is long and mostly new: the work may be the text itself.
func (g *Guard) endRound(st *step, answer string) *proposal {
	s := st.session
	if s.said.addWords(answer) >= max(leastNewWork, len(answer)/2) {
		g.progress(s, ByWork)
	}
	idleness := repeatedRound
	if digest := crc32.ChecksumIEEE([]byte(strings.TrimSpace(answer))); !slices.Contains(s.Task.RoundReplies[:], digest) {
		s.Task.RoundReplies.add(digest)
		idleness, s.SinceProgress.KnownSteps = newRound, 0
	}
	if s.request.Host.Waiting {
		idleness = waitingRound
	}
	s.Turn.RoundIdleness = cmp.Or(s.Turn.RoundIdleness, idleness)
	return s.goalNudge(st.judge.settings)
}
