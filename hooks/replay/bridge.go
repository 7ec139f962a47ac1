package replay

import (
	"cmp"
	"strings"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/dshtools"
	"dsh-repeat-guard/hooks/replay/dshlog"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const (
	// Each log has a guard of its own, and one request at a time. With these names no call on it can fail.
	sessionID = "replayed"
	streamID  = 1
	// Calls that never get a result, and messages that no request follows, are forgotten past this many bytes.
	maxWaitingBytes = 32 << 20
	entryBytes      = 1 << 10
	// quotableEnd is how much of each end of a message the rules read, as in a live turn.
	quotableEnd = 64 << 10
)

// bridge is a second bridge: it makes on the guard the calls that the live one would have made,
// and confirms a remedy only where the log shows it applied.
type bridge struct {
	*scanner
	guard *hooks.Guard
	found *findingList

	traces       traces
	stoppedCall  string
	running      map[string]runningCall
	unread       []hooks.Quotable
	waitingBytes int
	heldAnswer   string
	refusedLast  bool   // the latest step had a refusal
	spawned      string // the subagent that the next result is about
	// wouldEndWith is the ending that the guard would have given a turn, and did not.
	wouldEndWith string
}

type runningCall struct {
	hooks.Call
	wouldRefuse *rule.Finding
}

// unheard takes what the guard says to a live bridge.
type unheard struct{}

func (unheard) Log(string)                  {}
func (unheard) Remember(string, hooks.Memo) {}
func (unheard) GaveUp(hooks.Record, bool)   {}

func newBridge(s *scanner, found *findingList) *bridge {
	return &bridge{scanner: s, guard: hooks.New(s.settingsFor, found, unheard{}), found: found, running: map[string]runningCall{}}
}

func (b *bridge) play(s *step) {
	b.traces = tracesIn(s.after)
	if kind := s.reply.Kind; kind == dshlog.Reply || kind == dshlog.Attempt {
		b.request(s)
	}
	for i := range s.after {
		e := &s.after[i]
		switch e.Kind {
		case dshlog.Call:
			b.call(e)
		case dshlog.Spawn:
			b.spawned = e.Child
		case dshlog.Result:
			b.result(e)
		case dshlog.Input:
			b.witnessNotes()
			b.message(e)
		}
		if b.waitingBytes > maxWaitingBytes {
			b.running, b.unread, b.waitingBytes = map[string]runningCall{}, nil, 0
		}
	}
}

func (b *bridge) endTurn(reason string) {
	b.guard.EndTurn(hooks.TurnEnd{Session: sessionID, Reason: reason})
	b.found.endThought()
}

// confirm counts an action that the log shows. If the guard has not proposed it, that was under other settings or another release.
func (b *bridge) confirm(proposed *hooks.Remedy, action rule.Action, by *rule.Rule, endsTurn bool) {
	if proposed != nil && proposed.ID != 0 && (proposed.Rung == hooks.RungStop) == endsTurn {
		b.guard.Confirm(hooks.Confirmation{Session: sessionID, Remedy: proposed.ID})
	} else {
		b.guard.Witness(sessionID, action, by, endsTurn)
	}
}

func (b *bridge) request(s *step) {
	b.traces.offer(&s.request.Host)
	r := readReply(&s.reply, &b.traces, b.heldAnswer)
	if len(r.blocks) == 0 && s.reply.Kind == dshlog.Attempt { // the model never began
		return
	}
	if b.guard.Memo(sessionID).Spell.Steps == 0 {
		b.found.afterProgress()
	}
	opened, _ := b.guard.Open(s.request)
	_ = b.guard.Read(hooks.History{Session: sessionID, Messages: b.unread})
	b.unread, b.waitingBytes, b.stoppedCall = nil, 0, r.stoppedCall
	clear(b.running)

	if r.ended && len(r.blocks) == 0 && (opened.Remedy != nil || !s.reply.HasUsage) {
		b.endInPlaceOfRequest(s, opened.Verdict)
		return
	}
	b.found.beginStep(s, r.blocks)
	if opened.Remedy != nil {
		b.wouldEndWith = opened.Remedy.Rewrite.Opening
		b.found.pastEnding(opened.Verdict)
	}
	b.refusedLast = false
	b.stream(s, &r)
}

func (b *bridge) endInPlaceOfRequest(s *step, v hooks.Verdict) {
	// An ending that neither the present settings nor refusals explain came from a limit that was set at the time.
	cause := rule.MaxSteps
	if v.Finding == nil && b.refusedLast {
		v.Finding, cause = b.found.latestSpin(), nil
	}
	b.confirm(v.Remedy, rule.Limit, cause, true)
	b.guard.EndStep(hooks.StepEnd{Stream: streamID})
	b.found.endedBefore(&s.reply, v)
}

// stream plays a reply's text and its end.
func (b *bridge) stream(s *step, r *reply) {
	var cut hooks.Verdict
	var loop *report.Finding
	looped := make([]bool, len(r.blocks))
	for i, block := range r.blocks {
		if v := b.guard.Feed(hooks.Part{Stream: streamID, Block: i, Where: whereOf(block), Tool: block.Tool, Text: block.Text}); v.Finding != nil {
			cut, loop = v, b.found.loop(v, r, block, b.settingsFor(s.request.Model))
			looped[i] = loop.LoopChars > 0
		}
	}
	b.found.weighThought(r, looped, &b.healthy)

	// A cut that the user's message overtook has no notice.
	r.acted = r.acted || r.shortened && cut.Finding != nil && !b.traces.otherPlugin
	midStream := r.shortened || r.stoppedCall != "" || cut.Finding != nil
	if r.rule != nil {
		midStream = r.rule.Action == rule.Cut && r.rule != rule.ServerRepetition
	}
	if r.acted && midStream && !s.reply.HasUsage {
		b.confirm(cut.Remedy, rule.Cut, r.rule, r.ended)
		b.guard.EndStep(hooks.StepEnd{Stream: streamID})
		b.found.cutLive(loop, r)
		return
	}
	if r.ended {
		b.guessFinish(s, r)
	}
	v := b.guard.EndStep(hooks.StepEnd{Stream: streamID, Finish: r.finish, Failure: r.failure})
	if r.acted {
		action := rule.Continuation
		if r.ended {
			action = rule.Limit
		}
		b.confirm(v.Remedy, action, r.rule, r.ended)
		if answer, _ := lastOf(r.blocks, dshlog.TextBlock); r.rule == rule.Announced {
			b.heldAnswer = answer.Text
		}
	}
	// It matters that a step stopped short only if the turn ended there, and a loop in it says more.
	if r.acted || v.Finding != nil && s.lastOfTurn && !r.shortened && (loop == nil || loop.Confidence == rule.Low) {
		b.found.stoppedShort(v, r)
	}
}

// guessFinish gives a reply the finish that an ending has hidden.
func (b *bridge) guessFinish(s *step, r *reply) {
	_, answers := lastOf(r.blocks, dshlog.TextBlock)
	switch {
	case !s.reply.HasUsage && b.found.contextTokens > 0: // this route reports usage, unless it fails
		r.finish, r.failure = "error", stoppedByServer
	case !answers && b.guard.Memo(sessionID).Spell.OutputLimits > 0:
		r.finish = "max-tokens"
	}
}

func (b *bridge) call(e *dshlog.Event) {
	if e.CallID == b.stoppedCall && e.CallID != "" {
		return
	}
	call := hooks.Call{Session: sessionID, Name: e.Tool, Arguments: e.Arguments, Started: e.Time.UnixMilli()}
	v, _ := b.guard.BeforeCall(call)
	if b.traces.refused[e.CallID] {
		if v.Remedy != nil && v.Remedy.Notice != nil {
			b.traces.take(func(n notice) bool { return n.rung == v.Remedy.Rung })
		}
		if v.Remedy != nil || !b.refusedLast { // the refusals of one step count once
			b.confirm(v.Remedy, rule.Refusal, nil, false)
		}
		b.refusedLast = true
		b.found.spun(cmp.Or(v.Finding, b.found.latestSpin()), rule.Refusal, e.Time, e.Time)
		return
	}
	b.running[e.CallID] = runningCall{call, v.Finding}
	b.waitingBytes += len(e.Arguments) + entryBytes
}

func (b *bridge) result(e *dshlog.Event) {
	call, ran := b.running[e.CallID]
	delete(b.running, e.CallID)
	content := e.Content()
	b.quotable("tool", content)
	b.found.countResult(!e.Abandoned && dshtools.Failed(call.Name, content, e.Failed))
	if !ran || e.Abandoned {
		return
	}
	if !strings.Contains(content, b.spawned) { // a result that names the subagent only says that it has started
		content = b.fromSubagent(b.spawned, content)
	}
	b.spawned = ""
	v, _ := b.guard.AfterCall(hooks.Result{Call: call.Call, Ended: e.Time.UnixMilli(), Content: content, IsError: e.Failed})
	if v.Remedy != nil {
		if _, sent := b.traces.take(func(n notice) bool { return n.rule == nil || n.rule == v.Finding.Rule }); sent {
			b.confirm(v.Remedy, rule.Note, v.Finding.Rule, false)
		}
	}
	action := rule.Note
	if call.wouldRefuse != nil && v.Finding != nil && !b.found.acted() {
		v.Finding, action = call.wouldRefuse, rule.Refusal
	}
	b.found.spun(v.Finding, action, time.UnixMilli(call.Started), e.Time)
}

// witnessNotes counts the notices of a step that no remedy has matched.
func (b *bridge) witnessNotes() {
	for _, n := range b.traces.notices {
		b.confirm(nil, rule.Note, n.rule, false)
		b.found.noted()
	}
	b.traces.notices = nil
}

func (b *bridge) message(e *dshlog.Event) {
	content := e.Content()
	if e.Source == "subagent-settled" {
		content = b.fromSubagent(e.Child, content)
	}
	_ = b.guard.Receive(hooks.Message{Session: sessionID, Source: e.Source, Text: bothEnds(content)})
	b.quotable(e.Source, content)
	if b.found.totals.Messages++; hooks.IsFromUser(e.Source) {
		b.found.userSaid(content)
	}
}

// fromSubagent returns the last words of a subagent, or the ending that the guard would have given it.
func (b *bridge) fromSubagent(id, words string) string {
	if ending, ok := b.endings.Load(id); ok {
		return ending.(string)
	}
	return words
}

func (b *bridge) quotable(source, content string) {
	content = bothEnds(content)
	b.unread = append(b.unread, hooks.Quotable{Source: source, Text: content})
	b.waitingBytes += len(content) + entryBytes
}

func bothEnds(s string) string {
	if len(s) <= 2*quotableEnd || text.Offset(s, 2*quotableEnd) == len(s) {
		return s
	}
	return text.Clip(s, quotableEnd) + "\n" + text.ClipStart(s, quotableEnd)
}
