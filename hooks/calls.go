package hooks

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"dsh-repeat-guard/hooks/dshtools"
	"dsh-repeat-guard/hooks/toolcalls"
)

const (
	// maxCallBytes keeps a call and its result within one message to the engine.
	maxCallBytes = 256 << 10
	lastLineSize = 200
)

// callsOfStep is what the calls of one step have drawn so far. The model has read none of it yet, so they count once.
type callsOfStep struct {
	staleness      int
	moved          bool
	noted, refused bool
}

// bounded stands a digest and the last line, which holds a command's exit code, in for a huge text.
// The bridge does the same at the same size, so a live turn and its log compare alike.
func bounded(whole string) string {
	if len(whole) <= maxCallBytes {
		return whole
	}
	trimmed := strings.TrimSpace(whole)
	lastLine := trimmed[strings.LastIndexByte(trimmed, '\n')+1:]
	if len(lastLine) > lastLineSize {
		lastLine = ""
	}
	return fmt.Sprintf("#x%x\n%s", sha256.Sum256([]byte(whole)), lastLine)
}

func (c Call) described() toolcalls.Call {
	return dshtools.Call(c.Name, bounded(c.Arguments))
}

// BeforeCall proposes to refuse a call that is proven useless.
func (g *Guard) BeforeCall(c Call) (Verdict, error) {
	s, err := g.session(c.Session)
	if err != nil {
		return Verdict{}, err
	}
	settings, mode := g.settings(s)
	if mode == ModeOff {
		return Verdict{}, nil
	}
	defer g.remember(s)
	f := s.calls.Refusal(settings.ToolConfig(), c.described(), time.UnixMilli(c.Started))
	if f == nil {
		return Verdict{}, nil
	}
	return g.propose(s, s.refusal(settings, f)), nil
}

// AfterCall judges a call together with its result.
func (g *Guard) AfterCall(r Result) (Verdict, error) {
	s, err := g.session(r.Session)
	if err != nil {
		return Verdict{}, err
	}
	settings, mode := g.settings(s)
	if mode == ModeOff {
		return Verdict{}, nil
	}
	defer g.remember(s)
	call := r.described()
	result := dshtools.Result(call, bounded(r.Content), r.IsError)
	attempt := toolcalls.Attempt{Step: s.requests, Started: time.UnixMilli(r.Started), Ended: time.UnixMilli(r.Ended)}
	f, progress := s.calls.Observe(settings.ToolConfig(), call, result, attempt)

	s.Turn.AfterResult = true
	if s.Turn.Failures++; !result.Failed {
		s.Turn.Failures = 0
	}
	if call.Delegates && isEnding(r.Content) {
		s.Task.SubagentsEnded++
		progress = toolcalls.Stale
	}
	g.account(s, progress)

	if r.ConcludesTurn || s.thisStep.noted {
		return Verdict{Finding: f}, nil
	}
	p := s.note(settings, f, r.Reminded)
	if p == nil {
		return Verdict{Finding: f}, nil
	}
	s.thisStep.noted = true
	return g.propose(s, p), nil
}
