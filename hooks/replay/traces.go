package replay

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/replay/dshlog"
	"dsh-repeat-guard/hooks/rule"
)

// This file tells the guard's traces in a log from the model's words. It goes by structure alone:
// a message's source and id, the marker, and where the stored reply differs from the streamed one.

const (
	// placeholder is the answer that the bridge gives a reply which has none.
	placeholder     = "…"
	stoppedByServer = "finish_reason: repetition"
)

// notice is a message of the guard's. Those of release 0.1.0 tell neither rule nor rung.
type notice struct {
	rule *rule.Rule
	rung hooks.Rung
}

// traces is what the guard left in one step.
type traces struct {
	notices []notice        // not yet matched with a remedy
	refused map[string]bool // by call id
	// otherPlugin: the first message after the reply is another plugin's, which may have cut it.
	otherPlugin bool
}

func tracesIn(after []dshlog.Event) (t traces) {
	t.refused = map[string]bool{}
	first := true
	for i := range after {
		e := &after[i]
		switch {
		case e.Kind == dshlog.Result && e.Failed && isMarked(strings.TrimPrefix(e.Content(), "Error:")):
			t.refused[e.CallID] = true
		case e.Kind != dshlog.Input:
		case e.Source != hooks.Source:
			t.otherPlugin, first = t.otherPlugin || first && strings.HasPrefix(e.Source, "plugin:"), false
		case !hooks.IsHousekeeping(e.ID):
			t.notices = append(t.notices, notice{hooks.RuleOfNotice(e.ID), hooks.RungOfNotice(e.ID)})
		}
	}
	return t
}

func isMarked(s string) bool { return strings.HasPrefix(strings.TrimSpace(s), hooks.Marker) }

// take removes the first notice that fits.
func (t *traces) take(fits func(notice) bool) (taken notice, ok bool) {
	at := slices.IndexFunc(t.notices, fits)
	if at >= 0 {
		taken = t.notices[at]
		t.notices = slices.Delete(t.notices, at, at+1)
	}
	return taken, at >= 0
}

// offer has the host offer the rungs that the step shows, and no others: a log does not say what was on offer.
func (t *traces) offer(host *hooks.Host) {
	shows := func(rung hooks.Rung) bool {
		return slices.ContainsFunc(t.notices, func(n notice) bool { return n.rung == rung })
	}
	host.CanEditHistory, host.CanTurnThinkingOff = shows(hooks.RungClean), shows(hooks.RungThinkingOff)
	host.CanCompact = shows(hooks.RungCompact)
	host.Headless = host.CanCompact
}

// reply is one response as the model sent it, with what the guard did to it.
type reply struct {
	blocks          []dshlog.Block
	finish, failure string
	streamed        func() dshlog.Streamed

	notice
	// acted: the guard rewrote it or answered it. ended: with the end of the turn.
	acted, ended bool
	// shortened: dsh stored less than the model sent. stoppedCall is the id of a call that lost its arguments.
	shortened   bool
	stoppedCall string
}

// readReply takes from t the traces that belong to the reply. heldAnswer is the one that the guard last nudged.
func readReply(e *dshlog.Event, t *traces, heldAnswer string) reply {
	r := reply{streamed: sync.OnceValue(e.Stream.Decode), finish: "tool-calls"}
	stored := slices.DeleteFunc(e.Blocks, func(b dshlog.Block) bool { return whereOf(b) == "" })
	call, calls := lastOf(stored, dshlog.CallBlock)
	// Usage comes last, so such a reply ran to its end. Most do, and their streams need no decoding.
	if r.blocks = stored; calls && e.HasUsage && !t.refused[call.CallID] {
		return r
	}
	streamed := r.streamed()
	r.finish, r.failure = cmp.Or(streamed.Finish, "stop"), streamed.Failure
	if e.Interrupted || e.Kind == dshlog.Attempt && r.finish != "error" {
		r.finish = "aborted"
	}
	sent := streamed.Blocks
	if len(sent) == 0 { // some adapters send their blocks whole
		for _, block := range stored {
			sent = append(sent, dshlog.StreamedBlock{Block: block, Deltas: 1})
		}
	}
	if e.Kind == dshlog.Reply && !e.Interrupted {
		sent = r.findTraces(stored, sent, t, heldAnswer)
	}
	answer, _ := lastOf(stored, dshlog.TextBlock)
	restored := heldAnswer != "" && strings.HasPrefix(answer.Text, heldAnswer)
	if r.acted || r.shortened || restored || e.Kind == dshlog.Attempt || len(sent) < len(streamed.Blocks) {
		r.blocks = nil
		for _, block := range sent {
			r.blocks = append(r.blocks, block.Block)
		}
	}
	// The bridge turns these finishes into a plain one, lest they end the turn.
	switch {
	case r.rule == rule.ServerRepetition:
		r.finish, r.failure = "error", stoppedByServer
	case r.rule == rule.OutputLimit, r.stoppedCall != "" && e.HasUsage:
		r.finish = "max-tokens"
	}
	return r
}

// findTraces returns the blocks that were sent, without one that the guard added.
func (r *reply) findTraces(stored []dshlog.Block, sent []dshlog.StreamedBlock, t *traces, heldAnswer string) []dshlog.StreamedBlock {
	var last dshlog.StreamedBlock
	if len(sent) > 0 {
		last = sent[len(sent)-1]
	}
	if call, calls := lastOf(stored, dshlog.CallBlock); calls {
		if t.refused[call.CallID] && call.Text == "{}" {
			r.notice, r.acted = t.take(func(n notice) bool { return n.rule != nil && n.rule.Action == rule.Cut })
			if r.acted = r.acted || last.Text != call.Text; r.acted {
				r.stoppedCall = call.CallID
			}
		}
		return sent
	}
	r.notice, r.acted = t.take(func(notice) bool { return true })
	// The guard adds a block in one piece, or writes before the model's answer. A model that imitates the marker streams it.
	added := last.Type == dshlog.TextBlock && last.Deltas == 1
	answer, _ := lastOf(stored, dshlog.TextBlock)
	r.ended = isMarked(answer.Text) && (added || !isMarked(last.Text))
	r.shortened = shortened(stored, sent)
	r.acted = r.acted || r.ended
	filled := last.Text == placeholder && !r.ended && (r.acted && r.rule != rule.NoAnswer || r.shortened)
	if added && (filled || isMarked(last.Text) || last.Text == heldAnswer) {
		return sent[:len(sent)-1]
	}
	return sent
}

func shortened(stored []dshlog.Block, sent []dshlog.StreamedBlock) bool {
	// U+FFFD is what each half of a character decodes to when it is split between deltas.
	length := func(s string) int { return utf8.RuneCountInString(s) - strings.Count(s, "\uFFFD") }
	lost := 0
	for _, block := range sent {
		lost += length(block.Text)
	}
	for _, block := range stored {
		lost -= length(block.Text)
	}
	return lost > 0
}

func lastOf(blocks []dshlog.Block, blockType string) (dshlog.Block, bool) {
	for _, block := range slices.Backward(blocks) {
		if block.Type == blockType {
			return block, true
		}
	}
	return dshlog.Block{}, false
}

// whereOf is empty for a block that the rules do not read.
func whereOf(block dshlog.Block) rule.Where {
	switch block.Type {
	case dshlog.ReasoningBlock:
		return rule.Reasoning
	case dshlog.TextBlock:
		return rule.Answer
	case dshlog.CallBlock:
		return rule.Arguments
	}
	return ""
}

// millisecondsFrom returns how long a block took to stream, from a byte offset on.
func (r *reply) millisecondsFrom(block dshlog.Block, offset int) int64 {
	// Of several blocks of one type, the one nearest in length is this one.
	var nearest dshlog.StreamedBlock
	distance := func(b dshlog.StreamedBlock) int {
		return max(len(b.Text)-len(block.Text), len(block.Text)-len(b.Text))
	}
	for _, streamed := range r.streamed().Blocks {
		if streamed.Type == block.Type && distance(streamed) < distance(nearest) {
			nearest = streamed
		}
	}
	return nearest.Since(offset).Milliseconds()
}
