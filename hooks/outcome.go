package hooks

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// maxProposals bounds what one step can leave unconfirmed.
const maxProposals = 1024

// proposal is a remedy with what confirming it will do.
type proposal struct {
	Remedy
	finding *rule.Finding
	// spend, if set, counts it against the session's budgets.
	spend           func(*Memo)
	held            *heldMemo
	postponesEnding bool
	observed        bool
	receipt         receipt
}

// receipt is what a remedy adds to the history. That it was needed also tells how the one before it went.
type receipt struct {
	Ending
	Follows string `json:"follows,omitempty"`
}

func (p *proposal) holding(h held) *proposal {
	p.Hold, p.held = h.text, &h.heldMemo
	return p
}

// after returns a memo as it is once the remedy is applied.
func (p *proposal) after(m Memo) Memo {
	if m.climb(p.Rung); p.spend != nil {
		p.spend(&m)
	}
	if p.held != nil {
		m.Turn.Held = *p.held
	}
	if p.postponesEnding {
		m.SinceProgress.NoEndingUntil = m.SinceProgress.Steps + lastResortSteps
	}
	if m.Unsettled = p.receipt.ID; p.Rung == RungStop {
		m.Unsettled = ""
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
		p.receipt = receipt{Ending{s.recordOf(p), s.Model, s.request.Folder, p.PauseGoal}, s.Unsettled}
		encoded, _ := json.Marshal(p.receipt)
		p.Memo, p.Receipt, p.Log = new(p.after(s.Memo)), string(encoded), s.logLine(p, p.doing())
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
	if s == nil || s.proposals[c.Remedy] == nil || c.Receipt != "" && c.Receipt != s.proposals[c.Remedy].Receipt {
		// An earlier engine proposed it. Its counters came with the memo, so only the history lacks it.
		if r := (receipt{}); json.Unmarshal([]byte(c.Receipt), &r) == nil && r.ID != "" {
			g.record(r, c)
		}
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
	p.receipt.Follows, s.Memo = s.Unsettled, p.after(s.Memo)
	g.record(p.receipt, c)
}

// NoEffect takes back the claim that the latest rung was tried. What is left of it is its narrower request.
func (g *Guard) NoEffect(n NoEffect) {
	s := g.sessions[n.Session]
	if s == nil || !slices.Contains([]Rung{RungClean, RungThinkingOff, RungFallback, RungCompact}, s.SinceProgress.LatestRung) {
		return
	}
	defer g.remember(s)
	since := &s.SinceProgress
	since.NoEffect, since.LatestRung, s.writer = since.NoEffect.with(since.LatestRung), RungNarrow, s.Model
	if s.Unsettled != "" {
		g.recorder.Amend(s.Unsettled, Amendment{Rung: RungNarrow})
	}
}

// Witness counts an action that a log shows and that the present settings would not have proposed. r may be nil.
func (g *Guard) Witness(session string, action rule.Action, r *rule.Rule, endsTurn bool) {
	s := g.sessions[session]
	if s == nil {
		return
	}
	record := Record{ID: rand.Text(), Kind: action, Session: s.id, Model: s.Model.ID, Turn: s.request.Turn, Outcome: OutcomePending}
	if r != nil {
		record.Rule = r.ID
	}
	follows := s.Unsettled
	switch s.Unsettled = record.ID; {
	case endsTurn:
		record.Rung, record.Outcome, s.Unsettled, s.Task.GaveUp = RungStop, OutcomeGaveUp, "", true
	case action == rule.Cut || action == rule.Continuation && r != rule.IdleGoal:
		s.SinceProgress.Resumes++
		s.Turn.Held.Questioned = action == rule.Continuation
	}
	g.record(receipt{Ending{Record: record}, follows}, Confirmation{})
}

func (g *Guard) record(r receipt, c Confirmation) {
	earlier := OutcomeLoopedAgain
	if r.Rule == rule.MaxSteps.ID || r.Rule == rule.MaxFailures.ID { // the user's own limit says nothing of a remedy
		earlier = OutcomeInterrupted
	}
	if r.Follows != "" {
		g.recorder.Amend(r.Follows, Amendment{Outcome: earlier})
	}
	r.quote(c)
	if g.recorder.Add(r.Record); r.Rung == RungStop && g.bridge != nil {
		g.bridge.GaveUp(r.Ending)
	}
}

func (r *Record) quote(c Confirmation) {
	if r.Where != rule.Arguments { // their values may be secrets of any shape
		r.Before, r.After = c.Before, c.After
	}
}

func (g *Guard) settle(s *session, outcome Outcome) { g.amend(s, Amendment{Outcome: outcome}) }

// amend gives the open record its outcome.
func (g *Guard) amend(s *session, outcome Amendment) {
	if s.Unsettled != "" {
		g.recorder.Amend(s.Unsettled, outcome)
		s.Unsettled = ""
	}
}

// observe records what guard mode would first have done. Nothing is resumed, so only the notes are spent.
func (g *Guard) observe(s *session, p *proposal, c Confirmation) {
	switch since := &s.SinceProgress; p.Action {
	case rule.Note:
		s.Memo = p.after(s.Memo)
		s.Next = nextMemo{}
	case rule.Refusal:
		if since.Tried.has(RungRefuse) {
			return
		}
		since.Tried = since.Tried.with(RungRefuse)
	case rule.Limit:
		if s.Task.LimitObserved {
			return
		}
		s.Task.LimitObserved = true
	}
	record := s.recordOf(p)
	record.Outcome, record.Rung, record.Requests = OutcomeObserved, "", 0
	record.quote(c)
	g.recorder.Add(record)
	g.bridge.Log(s.logLine(p, "observed only"))
}

func (s *session) recordOf(p *proposal) Record {
	f := p.finding
	r := Record{
		ID: rand.Text(), Kind: p.Action, Session: s.id, Title: s.title, Turn: s.request.Turn, Parent: s.parent, ParentTurn: s.parentTurn,
		Model: s.writer.ID, Provider: s.writer.Provider, ModelName: s.writer.Name,
		Rule: f.Rule.ID, Where: f.Where, Reason: reasonOf(f, p.Action), Rung: p.Rung, Outcome: OutcomePending,
	}
	if f.Rule == rule.Phrase {
		r.Phrase = f.Sample
	}
	switch {
	case p.Rung == RungStop:
		r.Summary, r.Outcome = endedSummary.In(s.Lang()), OutcomeGaveUp
	case p.Notice != nil:
		r.Summary = p.Notice.Summary
	}
	if p.Notice != nil && (p.Action == rule.Cut || p.Action == rule.Continuation) {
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
