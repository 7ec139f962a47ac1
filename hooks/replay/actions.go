package replay

import (
	"slices"
	"strings"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/replay/sessionlog"
	"dsh-repeat-guard/hooks/rule"
)

// pastAction is something that the live guard did, as its log states it. A rule or a rung that is not stated
// stays empty: release 0.1.0 stated none, and 0.2.0 none for a refusal or an ending.
type pastAction struct {
	action rule.Action
	rule   *rule.Rule
	rung   hooks.Rung
}

// pastActions are those of one step.
type pastActions struct {
	// onReply cut the reply, continued it or ended the turn.
	onReply *pastAction
	// cutCall is the id of the call in which the reply was cut. refused has the others that did not run.
	cutCall string
	refused map[string]pastAction
	// notes rode with the step's results.
	notes []pastAction
}

func actionsIn(s *step) pastActions {
	past, lastCall := pastActions{refused: map[string]pastAction{}}, ""
	for _, e := range s.after {
		switch {
		case e.Kind == sessionlog.Call:
			lastCall = e.ID
		case e.Kind == sessionlog.Result && e.Failed && sessionlog.IsMarked(strings.TrimPrefix(e.Text, "Error:")):
			past.refused[e.ID] = pastAction{rule.Refusal, hooks.RuleNamedIn(e.Text), hooks.RungRefuse}
		case e.Source == hooks.Source && !hooks.IsHousekeeping(e.ID):
			past.notes = append(past.notes, pastAction{rule.Note, hooks.RuleOfNotice(e.ID), hooks.RungOfNotice(e.ID)})
		}
	}
	r := s.reply.Response
	if r == nil {
		return past
	}
	isOnReply := func(a pastAction) bool { return a.rule != nil && a.rule.Action != rule.Note }
	refusal, refusedLast := past.refused[lastCall]
	switch notice := slices.IndexFunc(past.notes, func(a pastAction) bool { return lastCall == "" || isOnReply(a) }); {
	case r.Ending != "":
		past.onReply = &pastAction{rule.Limit, hooks.RuleNamedIn(r.Ending), hooks.RungStop}
	case notice >= 0:
		past.onReply = &pastAction{rule.Continuation, past.notes[notice].rule, past.notes[notice].rung}
		past.notes = slices.Delete(past.notes, notice, notice+1)
	case refusedLast && (isOnReply(refusal) || r.Shortened): // the ending follows, in place of the next request
		past.onReply = &pastAction{rule.Cut, refusal.rule, hooks.RungRefuse}
	default:
		return past
	}
	if by := past.onReply.rule; by == nil && r.Shortened && !r.Complete || by != nil && by.Action == rule.Cut {
		past.onReply.action = rule.Cut
	}
	if refusedLast {
		past.cutCall = lastCall
	}
	return past
}

// takeNote removes the first note that fits.
func (past *pastActions) takeNote(fits func(pastAction) bool) (note pastAction, ok bool) {
	at := slices.IndexFunc(past.notes, fits)
	if at >= 0 {
		note = past.notes[at]
		past.notes = slices.Delete(past.notes, at, at+1)
	}
	return note, at >= 0
}
