package replay

import (
	"cmp"
	"strings"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/replay/sessionlog"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const (
	// Each log has a guard of its own, and one request at a time. With these names no call on it can fail.
	sessionID = "replayed"
	streamID  = 1
	// A longer step is played in parts, and forgets the calls that are still running. Each event counts as eventBytes more.
	maxHeldBytes = 32 << 20
	eventBytes   = 8 << 10
	// quotableEnd is how much of each end of a message the rules read, as in a live turn.
	quotableEnd = 64 << 10
	// placeholder is the answer that a bridge gives a reply which has none.
	placeholder = "…"
)

// player makes on a guard the calls that the live bridge would have made for one session. What the live guard did
// is taken from the log. The replayed one adds what came of that, and what it finds under the present settings.
type player struct {
	*findingList
	guard *hooks.Guard
	tools []string

	// next waits for the reply after it, because only what follows a reply shows what the guard did to it.
	next    step
	past    pastActions
	running map[string]runningCall
	// heldAnswer is the turn's latest Remedy.Hold, or else the answer that the log shows to have been questioned.
	heldAnswer string
}

// step is a reply, and all that follows it up to the next one.
type step struct {
	reply sessionlog.Event // zero for what comes before a turn's first
	after []sessionlog.Event
	bytes int
	// lastOfTurn: the turn then ended by itself, and not because it was stopped.
	lastOfTurn bool
}

type runningCall struct {
	hooks.Call
	wouldRefuse *rule.Finding
}

func newPlayer(s *scanner, session report.Session) *player {
	found := &findingList{counts: newCounts(s, session), ongoing: map[*rule.Rule]*report.Finding{}}
	return &player{findingList: found, guard: hooks.New(session.Agent, s.settingsFor, found, nil), tools: session.Agent.Tools()}
}

func (p *player) visit(e sessionlog.Event) {
	switch {
	case e.Kind == sessionlog.Title:
		p.session.Title = text.Excerpt(e.Text, titleLength)
	case e.Kind == sessionlog.Fork:
		p.session.Findings = nil
		*p = *newPlayer(p.scanner, p.session)
	case e.Time.Before(p.scanner.Since):
	case e.Kind == sessionlog.TurnEnd:
		p.next.lastOfTurn = e.Text != "aborted" && e.Text != "interrupted"
		p.play()
		p.guard.EndTurn(hooks.TurnEnd{Session: sessionID, Reason: e.Text})
		p.endThought()
		p.heldAnswer = ""
	case e.Kind == sessionlog.Reply:
		p.play()
		p.next.reply = e
	default:
		p.next.after = append(p.next.after, e)
		if p.next.bytes += len(e.Text) + eventBytes; p.next.bytes > maxHeldBytes {
			p.play()
		}
	}
}

func (p *player) play() {
	s := p.next
	p.next, p.running = step{}, map[string]runningCall{}
	afterCutCall := p.past.cutCall != "" && p.past.onReply.rung == hooks.RungRefuse
	if p.past = actionsIn(&s); s.reply.Response != nil && (s.reply.Stored || len(s.reply.Blocks) > 0) { // else the model never began
		p.request(&s, afterCutCall)
	}
	refused := false
	for _, e := range s.after {
		switch refusal, isRefused := p.past.refused[e.ID]; {
		case e.Kind == sessionlog.Input:
			p.message(e)
		case e.Kind == sessionlog.Result:
			p.result(e)
		case isRefused && e.ID == p.past.cutCall:
		case isRefused:
			p.refusedCall(e, refusal, !refused)
			refused = true
		default:
			call := callOf(e)
			v, _ := p.guard.BeforeCall(call)
			p.running[e.ID] = runningCall{call, v.Finding}
		}
	}
}

// confirm tells the guard of a past action, which f lists, so that it reports the outcome.
func (p *player) confirm(f *report.Finding, past pastAction, v hooks.Verdict) {
	p.acting = f
	ends := past.rung == hooks.RungStop
	if v.Remedy == nil || v.Finding == nil || v.Finding.Rule != cmp.Or(past.rule, v.Finding.Rule) || (v.Remedy.Rung == hooks.RungStop) != ends {
		p.guard.Witness(sessionID, past.action, past.rule, ends)
		return
	}
	p.guard.Confirm(hooks.Confirmation{Session: sessionID, Remedy: v.Remedy.ID})
	p.heldAnswer = cmp.Or(v.Remedy.Hold, p.heldAnswer)
}

func (p *player) request(s *step, afterCutCall bool) {
	e, past := s.reply, p.past.onReply
	e.Request.Model.ID = text.Excerpt(e.Request.Model.ID, nameLength)
	request := e.Request
	request.Stream, request.Session, request.Tools, request.Held = streamID, sessionID, p.tools, p.heldAnswer
	opened, _ := p.guard.Open(request)
	defer p.guard.EndStep(hooks.StepEnd{Stream: streamID}) // if nothing else has

	if e.Ending != "" && len(e.Blocks) == 0 && !e.Complete && (past.action != rule.Cut || afterCutCall) {
		// It took the place of a request, and so is no step of the model's.
		past.action = rule.Limit
		p.totals.Messages++
		f := p.addPast(*past, opened.Verdict)
		f.Place = p.placeOf(e)
		p.confirm(f, *past, opened.Verdict)
		return
	}
	p.undoAnswer(e.Response, past)
	p.beginStep(e)
	if opened.Finding != nil && opened.Remedy != nil {
		p.afterWouldEnd(opened.Finding)
	}
	// After a cut the live guard gives a text more room, by what it cut. A log may not have kept that.
	afterCut := p.awaited != nil && p.awaited.Action == rule.Cut && p.awaited.Outcome == hooks.OutcomePending
	cut, loop := p.stream(e.Response, afterCut && past == nil)
	if past != nil && past.action == rule.Cut && past.rule != rule.ServerRepetition && !e.Complete {
		p.confirm(p.pastCut(*past, cut, loop, e.Response), *past, cut)
		return
	}
	end := hooks.StepEnd{Stream: streamID, Finish: e.Finish, Failure: e.Failure}
	if past != nil {
		end = finishBefore(*past, end)
	}
	switch v := p.guard.EndStep(end); {
	case past != nil:
		f := p.addPast(*past, v)
		f.Excerpt = excerptOfEnd(e.Response, past.rule)
		if past.rule != rule.IdleGoal && e.Last().Where == rule.Answer {
			p.heldAnswer = e.Last().Text
		}
		p.confirm(f, *past, v)
	// It matters that a step stopped short only if the turn ended there, and a loop in it says more.
	case v.Finding != nil && s.lastOfTurn && !e.Shortened && (loop == nil || loop.Confidence == rule.Low):
		p.stoppedShort(v, e.Response)
	}
}

// undoAnswer takes out an answer that is the guard's: the placeholder of a reply that it stopped, or an earlier answer that it let stand.
func (p *player) undoAnswer(r *sessionlog.Response, past *pastAction) {
	answer, stood := strings.TrimSpace(r.Last().Text), past == nil || past.rule == rule.IdleGoal
	switch {
	case r.Last().Where != rule.Answer || answer == "":
	case stood && answer == strings.TrimSpace(p.heldAnswer):
		r.Blocks[len(r.Blocks)-1].Text = placeholder
	case !stood && answer == placeholder && past.rule != rule.NoAnswer:
		r.Blocks = r.Blocks[:len(r.Blocks)-1]
	}
}

// finishBefore undoes what the bridge does to these finishes: it makes them plain, lest they end the turn.
func finishBefore(past pastAction, end hooks.StepEnd) hooks.StepEnd {
	switch past.rule {
	case rule.ServerRepetition:
		end.Finish, end.Failure = "error", "finish_reason: repetition"
	case rule.OutputLimit:
		end.Finish = "max-tokens"
	}
	return end
}

// stream plays a reply's text, and returns the last loop in it.
func (p *player) stream(r *sessionlog.Response, wasLetPass bool) (cut hooks.Verdict, loop *report.Finding) {
	for i, block := range r.Blocks {
		v := p.guard.Feed(hooks.Part{Stream: streamID, Block: i, Where: block.Where, Tool: block.Tool, Text: block.Text})
		found := v.Finding != nil && !wasLetPass
		if found {
			cut, loop = v, p.loop(v, r, i)
		}
		p.countBlock(r, block, found && loop.LoopChars > 0)
	}
	if last := r.Last().Where; last != rule.Reasoning && last != "" && !r.Shortened && r.Finish != "error" {
		p.endThought()
	}
	return cut, loop
}

func callOf(e sessionlog.Event) hooks.Call {
	return hooks.Call{Session: sessionID, Name: e.Tool, Arguments: e.Text, Started: e.Time.UnixMilli()}
}

// refusedCall counts the refusals of one step once, as the guard does.
func (p *player) refusedCall(e sessionlog.Event, past pastAction, isFirst bool) {
	v, _ := p.guard.BeforeCall(callOf(e))
	if isFirst {
		// Only a last resort sends a message beside a refusal.
		if note, ok := p.past.takeNote(func(n pastAction) bool { return n.rung == hooks.RungFallback || n.rung == hooks.RungCompact }); ok {
			past.rule, past.rung = note.rule, note.rung
		}
		p.ongoing[nil] = p.addPast(past, v)
		p.confirm(p.ongoing[nil], past, v)
	}
	p.wastedCall(p.ongoing[nil], e.Time, e.Time)
}

func (p *player) result(e sessionlog.Event) {
	call, ran := p.running[e.ID]
	delete(p.running, e.ID)
	p.countResult(!e.Abandoned && p.session.Agent.Failed(call.Name, e.Text, e.Failed))
	p.quote("tool", e.Text)
	if !ran || e.Abandoned {
		return
	}
	v, _ := p.guard.AfterCall(hooks.Result{Call: call.Call, Ended: e.Time.UnixMilli(), Content: e.Text, IsError: e.Failed})
	if v.Finding == nil {
		p.callSpun = false
		return
	}
	var f *report.Finding
	if note, sent := p.past.takeNote(func(n pastAction) bool { return v.Remedy != nil && cmp.Or(n.rule, v.Finding.Rule) == v.Finding.Rule }); sent {
		f = p.addPast(note, v)
		p.ongoing[keyOf(v.Finding)] = f
		p.confirm(f, note, v)
	} else if call.wouldRefuse != nil {
		f = p.spinningCall(call.wouldRefuse, rule.Refusal)
	} else {
		f = p.spinningCall(v.Finding, rule.Note)
	}
	p.wastedCall(f, time.UnixMilli(call.Started), e.Time)
}

func (p *player) message(e sessionlog.Event) {
	for _, note := range p.past.notes { // those that the present settings would not have sent
		p.confirm(p.addPast(note, hooks.Verdict{}), note, hooks.Verdict{})
	}
	p.past.notes = nil
	_ = p.guard.Receive(hooks.Message{Session: sessionID, Source: e.Source, Text: bothEnds(e.Text), Subagent: p.session.Subagent})
	p.quote(e.Source, e.Text)
	if p.totals.Messages++; hooks.IsFromUser(e.Source) {
		p.userSaid(e.Text)
	}
}

func (p *player) quote(source, content string) {
	_ = p.guard.Read(hooks.History{Session: sessionID, Messages: []hooks.Quotable{{Source: source, Text: bothEnds(content)}}})
}

func bothEnds(s string) string {
	if len(s) <= 2*quotableEnd || text.Offset(s, 2*quotableEnd) == len(s) {
		return s
	}
	return text.Clip(s, quotableEnd) + "\n" + text.ClipStart(s, quotableEnd)
}
