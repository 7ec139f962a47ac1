package replay

import (
	"cmp"
	"slices"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/text"
)

// liveSession stands for dsh and the live bridge: it obeys a guard, and writes the log that dsh would.
type liveSession struct {
	guard *hooks.Guard
	log   *logWriter
	host  hooks.Host
	// records is the guard's history.
	records []hooks.Record

	unread     []hooks.Quotable
	notices    []*hooks.Notice
	heldAnswer string
	ended      bool
}

// response is what the model sends if nothing stops it. Its calls come with their results.
type response struct {
	think, say      string
	calls           []said
	finish, failure string
}

func (l *liveSession) Add(r hooks.Record) string {
	l.records = append(l.records, r)
	return r.ID
}

func (l *liveSession) Amend(id string, change hooks.Amendment) {
	at := slices.IndexFunc(l.records, func(r hooks.Record) bool { return r.ID == id })
	l.records[at].Outcome, l.records[at].RecoveredBy = change.Outcome, change.RecoveredBy
}

func (l *liveSession) receive(id, source, message string) {
	l.log.message(id, object{"kind": source}, message)
	_ = l.guard.Receive(hooks.Message{Session: sessionID, Source: source, Text: message})
	l.unread = append(l.unread, hooks.Quotable{Source: source, Text: message})
}

// turn runs until the model stops, the guard ends it, or after so many steps the user presses Stop.
func (l *liveSession) turn(source string, steps int, model func() response) (reason string) {
	l.log.startTurn()
	l.receive("", source, "Make the build pass, please.")
	for l.ended, l.heldAnswer = false, ""; reason == ""; steps-- {
		for _, notice := range l.notices {
			l.receive(notice.ID, hooks.Source, notice.Parts[0].Text)
		}
		l.notices = nil
		l.log.startStep()
		r := model()
		if steps == 0 {
			r = response{think: thought, finish: "aborted"}
		}
		reason = l.step(r)
	}
	l.log.end(reason)
	l.guard.EndTurn(hooks.TurnEnd{Session: sessionID, Reason: reason})
	if l.ended && l.host.GoalActive {
		l.host.GoalActive = false
		l.log.goal("paused")
	}
	return reason
}

func (l *liveSession) apply(remedy *hooks.Remedy) {
	l.guard.Confirm(hooks.Confirmation{Session: sessionID, Remedy: remedy.ID})
	l.heldAnswer = cmp.Or(remedy.Hold, l.heldAnswer)
	if l.ended = l.ended || remedy.Rung == hooks.RungStop; remedy.Notice != nil {
		l.notices = append(l.notices, remedy.Notice)
	}
}

// step returns why the turn ends, if it does.
func (l *liveSession) step(r response) (reason string) {
	opened, _ := l.guard.Open(hooks.StepStart{
		Stream: streamID, Session: sessionID, Model: hooks.Model{ID: l.log.model}, Turn: l.log.turn, Step: l.log.step,
		Host: l.host, Tools: agents.Dsh.Tools(), Held: l.heldAnswer,
	})
	_ = l.guard.Read(hooks.History{Session: sessionID, Messages: l.unread})
	l.unread = nil
	var reply loggedReply
	remedy := opened.Remedy
	if remedy == nil {
		remedy = l.stream(r, &reply)
	}
	if remedy != nil {
		l.apply(remedy)
		l.guard.EndStep(hooks.StepEnd{Stream: streamID})
	} else {
		reply.finish, reply.failure = cmp.Or(r.finish, "stop"), r.failure
		reply.usage = reply.finish != "error" && reply.finish != "aborted"
		if remedy = l.guard.EndStep(hooks.StepEnd{Stream: streamID, Finish: reply.finish, Failure: r.failure}).Remedy; remedy != nil {
			l.apply(remedy)
		}
	}
	stopped := ""
	if remedy != nil && remedy.Rewrite != nil {
		l.rewrite(&reply, remedy)
		stopped = remedy.Refusal
	}
	l.log.reply(reply)
	if reply.finish != "stop" {
		return reply.finish
	}
	calls := slices.DeleteFunc(reply.blocks, func(b loggedBlock) bool { return b.Type != callBlock })
	for i, call := range calls {
		made := r.calls[i]
		if made.args = call.stored; i == len(calls)-1 {
			l.run(l.log.callID(i), made, stopped)
		} else {
			l.run(l.log.callID(i), made, "")
		}
	}
	if len(calls) == 0 && len(l.notices) == 0 {
		return "completed"
	}
	return ""
}

// stream feeds the reply in pieces, up to the first remedy. As in a live turn, that is applied only if more of the block comes.
func (l *liveSession) stream(r response, reply *loggedReply) *hooks.Remedy {
	var whole loggedReply
	whole.add(reasoningBlock, "", r.think)
	whole.add(textBlock, "", r.say)
	for _, call := range r.calls {
		whole.add(callBlock, call.tool, call.args)
	}
	for index, block := range whole.blocks {
		var remedy *hooks.Remedy
		for sent := 0; sent < len(block.Text); {
			piece := block.Text[sent:][:text.Offset(block.Text[sent:], 13)]
			if sent += len(piece); remedy != nil {
				reply.add(block.Type, block.Tool, block.Text[:sent])
				return remedy
			}
			remedy = l.guard.Feed(hooks.Part{Stream: streamID, Block: index, Where: whereOf[block.Type], Tool: block.Tool, Text: piece}).Remedy
		}
		reply.add(block.Type, block.Tool, block.Text)
	}
	return nil
}

func (l *liveSession) rewrite(reply *loggedReply, remedy *hooks.Remedy) {
	if !remedy.Rewrite.KeepFinish {
		reply.finish, reply.failure = "stop", ""
	}
	if cut := remedy.Cut; cut != nil {
		block := &reply.blocks[cut.Block]
		block.stored = block.Text[:text.Offset(block.Text, cut.Keep)] + remedy.Rewrite.Closing
	}
	if remedy.Refusal != "" {
		reply.blocks[len(reply.blocks)-1].stored = "{}"
		return
	}
	answer := slices.IndexFunc(reply.blocks, func(b loggedBlock) bool { return b.Type == textBlock })
	if answer >= 0 {
		reply.blocks[answer].stored = cmp.Or(remedy.Rewrite.Answer, reply.blocks[answer].stored, placeholder)
	} else {
		words := cmp.Or(remedy.Rewrite.Answer, placeholder)
		reply.blocks = append(reply.blocks, loggedBlock{streamed{Type: textBlock, Text: words}, words, true})
	}
}

func (l *liveSession) run(id string, s said, refusal string) {
	l.log.call(id, s.tool, s.args)
	call := hooks.Call{Session: sessionID, Name: s.tool, Arguments: s.args, Started: l.log.now}
	if refusal == "" {
		if v, _ := l.guard.BeforeCall(call); v.Remedy != nil {
			l.apply(v.Remedy)
			refusal = v.Remedy.Refusal
		}
	}
	if refusal != "" {
		s.result, s.isError = "Error: "+refusal, true
	} else {
		l.log.now += s.toolMilliseconds
		if v, _ := l.guard.AfterCall(hooks.Result{Call: call, Ended: l.log.now, Content: s.result, IsError: s.isError}); v.Remedy != nil {
			l.apply(v.Remedy)
		}
	}
	l.log.event("tool/result", l.log.result(id, s), appended)
	l.unread = append(l.unread, hooks.Quotable{Source: "tool", Text: bothEnds(s.result)})
}
