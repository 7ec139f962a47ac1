package hooks

import (
	"fmt"
	"strings"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// maxProposals bounds what one step can leave unconfirmed.
const maxProposals = 1024

// proposal is a remedy with what confirming it will do.
type proposal struct {
	Remedy
	finding  *rule.Finding
	spend    []func(*Memo)
	observed bool
}

func (p *proposal) alsoSpend(spend func(*Memo)) { p.spend = append(p.spend, spend) }

func (p *proposal) spentFrom(m Memo) Memo {
	for _, spend := range p.spend {
		spend(&m)
	}
	return m
}

// propose offers a remedy, as far as the mode allows.
func (g *Guard) propose(s *session, p *proposal) Verdict {
	verdict := Verdict{Finding: p.finding}
	switch _, mode := g.settings(s); {
	case mode == ModeOff || len(s.proposals) == maxProposals:
		return verdict
	case mode == ModeGuard:
		memo := p.spentFrom(s.Memo)
		p.Memo, p.Log = &memo, s.logLine(p, p.doing())
	case p.Cut != nil && p.Action == rule.Cut:
		// Only the bridge knows whether the cut would have come in time, and has its excerpt.
		p.Remedy, p.observed = Remedy{Action: p.Action, Cut: p.Cut}, true
	default:
		g.observe(s, p, Confirmation{})
		return verdict
	}
	g.remedies++
	if p.ID = g.remedies; s.proposals == nil {
		s.proposals = map[int]*proposal{}
	}
	s.proposals[p.ID], verdict.Remedy = p, &p.Remedy
	return verdict
}

// Confirm counts a remedy that was applied, once.
func (g *Guard) Confirm(c Confirmation) {
	s := g.sessions[c.Session]
	if s == nil || s.proposals[c.Remedy] == nil {
		return
	}
	defer g.remember(s)
	p := s.proposals[c.Remedy]
	delete(s.proposals, c.Remedy)
	if p.observed {
		g.observe(s, p, c)
		return
	}
	// The bridge now holds the remedy's memo, so it must hear of any difference, even a return to the old value.
	s.remembered = *p.Memo
	if p.Action == rule.Refusal {
		if s.thisStep.refused {
			return
		}
		s.thisStep.refused = true
	}
	s.Memo = p.spentFrom(s.Memo)
	g.record(s, s.recordOf(p, c), p.PauseGoal)
}

// Witness counts an action that a log shows and that the present settings would not have proposed. r may be nil.
func (g *Guard) Witness(session string, action rule.Action, r *rule.Rule, endsTurn bool) {
	s := g.sessions[session]
	if s == nil {
		return
	}
	record := Record{Kind: action, Session: s.id, Model: s.Model, Turn: s.request.Turn}
	if r != nil {
		record.Rule = r.ID
	}
	if endsTurn {
		record.Rung, s.Task.GaveUp = RungStop, true
	}
	g.record(s, record, false)
}

// record adds a remedy to the history. That it was needed also tells how the one before it went.
func (g *Guard) record(s *session, r Record, goalPaused bool) {
	if r.Rule == rule.MaxSteps.ID || r.Rule == rule.MaxFailures.ID { // the user's own limit says nothing of a remedy
		g.settle(s, OutcomeInterrupted)
	}
	g.settle(s, OutcomeLoopedAgain)
	if r.Rung == RungStop {
		r.Outcome = OutcomeGaveUp
		r.ID = g.recorder.Add(r)
		g.bridge.GaveUp(r, goalPaused)
		return
	}
	r.Outcome = OutcomePending
	s.Unsettled = g.recorder.Add(r)
}

func (g *Guard) settle(s *session, outcome Outcome) {
	if s.Unsettled != "" {
		g.recorder.Settle(s.Unsettled, outcome)
		s.Unsettled = ""
	}
}

// observe records what guard mode would first have done. Nothing is resumed, so only the notes are spent.
func (g *Guard) observe(s *session, p *proposal, c Confirmation) {
	switch p.Action {
	case rule.Note:
		s.Memo = p.spentFrom(s.Memo)
		s.Next = nextMemo{}
	case rule.Refusal:
		if s.Spell.Tried.has(RungRefuse) {
			return
		}
		s.Spell.Tried |= s.Spell.Tried.only(RungRefuse)
	case rule.Limit:
		if s.Task.LimitObserved {
			return
		}
		s.Task.LimitObserved = true
	}
	record := s.recordOf(p, c)
	record.Outcome, record.Rung, record.Requests = OutcomeObserved, "", 0
	g.recorder.Add(record)
	g.bridge.Log(s.logLine(p, "observed only"))
}

func (s *session) recordOf(p *proposal, c Confirmation) Record {
	f := p.finding
	r := Record{
		Kind: p.Action, Session: s.id, Title: s.title, Turn: s.request.Turn, Parent: s.parent, ParentTurn: s.parentTurn,
		Model: s.Model, Rule: f.Rule.ID, Reason: reasonOf(f, p.Action), Before: c.Before, After: c.After, Rung: p.Rung,
	}
	if f.Rule == rule.Phrase {
		r.Phrase = f.Sample
	}
	if f.Where == rule.Arguments { // their values may be secrets of any shape
		r.Before, r.After = "", ""
	}
	switch {
	case p.Rung == RungStop:
		r.Summary = endedSummary.In(s.Lang())
	case p.Notice != nil:
		r.Summary = p.Notice.Summary
	}
	if p.Rung != RungStop && (p.Action == rule.Cut || p.Action == rule.Continuation) {
		r.Requests++
	}
	if p.Rung == RungCompact {
		r.Requests++
	}
	return r
}

func (p *proposal) doing() string {
	switch {
	case p.Rung == RungStop || p.Rung == RungRefuse:
		return p.Rung.Name().En
	case p.Rung != RungSteer && p.Rung != RungNarrow:
		return p.Rung.Name().En + ", then resuming"
	case p.Action == rule.Note:
		return "reminding the model"
	}
	return "resuming"
}

func (s *session) logLine(p *proposal, doing string) string {
	reason := strings.TrimSuffix(reasonOf(p.finding, p.Action).En, ".")
	return text.Plain(fmt.Sprintf("%s (%s) in %s: %s; %s", p.Action, p.finding.Rule.ID, s.id, reason, doing))
}
