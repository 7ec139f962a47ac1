package hooks

import (
	"fmt"
	"time"

	"dsh-repeat-guard/hooks/dshtools"
	"dsh-repeat-guard/hooks/rule"

	"dsh-repeat-guard/hooks/toolcalls"
)

const (
	maxNotes               = 3
	healthyCallsToRefill   = 20
	refusalsBeforeGivingUp = 3
)

// Call is a tool call that is about to run.
type Call struct {
	Session   string `json:"session"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	// Started is in milliseconds since 1970.
	Started int64 `json:"started"`
}

// Result is a tool call that has ended.
type Result struct {
	Call
	Ended  int64  `json:"ended"`
	Result string `json:"result"`
	Failed bool   `json:"failed"`
	// Refused confirms a proposed refusal.
	Refused bool `json:"refused"`
	// Reminded: dsh's own reminder has spoken on this call.
	Reminded bool `json:"reminded"`
	// ConcludesTurn: a note would make dsh run one more step.
	ConcludesTurn bool `json:"concludesTurn"`
}

// Gate holds the reason if the call is to be refused.
type Gate struct {
	Refusal string `json:"refusal,omitempty"`
}

// Advice is what rides with a tool's result.
type Advice struct {
	Note *Notice `json:"note,omitempty"`
	// Compact asks for a compaction before the next step.
	Compact bool `json:"compact,omitempty"`
}

func (g *Guard) sessionOf(c Call) (*session, error) {
	if len(c.Name) > maxIDBytes {
		return nil, fmt.Errorf("%w: name must have at most %d bytes", ErrInvalid, maxIDBytes)
	}
	return g.session(c.Session)
}

// BeforeCall proposes to refuse a call that has gone nowhere too often.
func (g *Guard) BeforeCall(c Call) (Gate, error) {
	s, err := g.sessionOf(c)
	if err != nil {
		return Gate{}, err
	}
	settings, mode := g.modeOf(s)
	if mode == ModeOff {
		return Gate{}, nil
	}
	finding := s.calls.Refusal(settings.ToolConfig(), dshtools.Call(c.Name, c.Arguments), time.UnixMilli(c.Started))
	if finding == nil {
		return Gate{}, nil
	}
	firstInTurn := s.refusal == nil
	s.refusal = finding
	if mode == ModeGuard {
		return Gate{Refusal: marker + " " + rule.RefusalAdvice(*finding).En}, nil
	}
	if firstInTurn {
		g.observe(s, s.toolRecord(rule.Refusal, finding))
	}
	return Gate{}, nil
}

// AfterCall judges a call together with its result.
func (g *Guard) AfterCall(r Result) (Advice, error) {
	s, err := g.sessionOf(r.Call)
	if err != nil {
		return Advice{}, err
	}
	defer g.remember(s)
	settings, mode := g.modeOf(s)
	if mode == ModeOff {
		return Advice{}, nil
	}
	if r.Refused {
		return g.confirmRefusal(s, settings), nil
	}
	call := dshtools.Call(r.Name, r.Arguments)
	result := dshtools.Result(call, r.Result, r.Failed)
	if s.failures++; !result.Failed {
		s.failures = 0
	}
	finding, _ := s.calls.Observe(settings.ToolConfig(), call, result, toolcalls.Attempt{
		Step:    s.request.Step,
		Started: time.UnixMilli(r.Started), Ended: time.UnixMilli(r.Ended),
	})
	if finding == nil {
		g.progress(s)
		if s.healthySinceNote++; s.healthySinceNote >= healthyCallsToRefill {
			s.notes = 0
		}
		return Advice{}, nil
	}
	if r.Reminded || r.ConcludesTurn || s.notes >= maxNotes {
		return Advice{}, nil
	}
	s.notes++
	s.healthySinceNote = 0
	record := s.toolRecord(rule.Note, finding)
	if mode == ModeObserve {
		g.observe(s, record)
		return Advice{}, nil
	}
	g.record(s, record, OutcomePending)
	g.bridge.Log(logLine(s.id, record, "reminding the model"))
	return Advice{Note: &Notice{Text: marker + " " + finding.Rule.Advise(*finding).En, Summary: record.Summary}}, nil
}

func (g *Guard) confirmRefusal(s *session, settings *Settings) Advice {
	// Calls of one step count once: the model has not read the first refusal yet.
	if s.refusal == nil || s.refusedSteps > 0 && s.lastRefusedStep == s.request.Step {
		return Advice{}
	}
	s.refusedSteps++
	s.lastRefusedStep = s.request.Step
	record := s.toolRecord(rule.Refusal, s.refusal)
	g.record(s, record, OutcomePending)
	g.bridge.Log(logLine(s.id, record, "refusing the call"))
	if s.refusedSteps < refusalsBeforeGivingUp || !s.mayCompact(settings) {
		return Advice{}
	}
	s.Compacted = true
	s.refusedSteps--
	return Advice{Compact: true}
}

func (s *session) toolRecord(kind rule.Action, finding *rule.Finding) Record {
	return Record{
		Kind: kind, Rule: finding.Rule.ID, Reason: finding.Reason(),
		Summary: noteSummary.with(finding.Tool).in(s.chinese),
	}
}
