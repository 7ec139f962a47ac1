package hooks

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"dsh-repeat-guard/hooks/toolcalls"

	"github.com/cespare/xxhash/v2"
)

const (
	// maxCallBytes keeps a call and its result within one message to the engine.
	maxCallBytes = 256 << 10
	lastLineSize = 200
)

// callsOfStep is what the calls of one step have drawn so far. The model has read none of it yet, so they count once.
type callsOfStep struct {
	stalenessBefore int
	best            toolcalls.Progress
	noted, refused  bool
	// described spares reading a call again when it is about to run, and when it has.
	described map[uint64]toolcalls.Call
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

func (s *session) describe(name, arguments string) toolcalls.Call {
	key := xxhash.Sum64String(name) ^ xxhash.Sum64String(arguments)
	call, known := s.thisStep.described[key]
	if !known {
		if call = s.agent.Call(name, bounded(arguments)); s.thisStep.described == nil || len(s.thisStep.described) == maxProposals {
			s.thisStep.described = map[uint64]toolcalls.Call{}
		}
		s.thisStep.described[key] = call
	}
	return call
}

func (s *session) tracker() *toolcalls.Tracker {
	if s.calls == nil {
		s.calls = new(toolcalls.Restore(s.Task.Calls))
	}
	return s.calls
}

func (s *session) toolConfig(settings *Settings) toolcalls.Config {
	return toolcalls.Config{Off: settings.RulesOff(), RefuseAfter: settings.RefuseAfter, Exempt: settings.ExemptTools, AskedTimes: s.Task.Request.Times}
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
	f := s.tracker().Refusal(s.toolConfig(settings), s.describe(c.Name, c.Arguments), time.UnixMilli(c.Started))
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
	call := s.describe(r.Name, r.Arguments)
	result := s.agent.Result(call, bounded(r.Content), r.IsError)
	attempt := toolcalls.Attempt{Step: s.Task.Steps, Started: time.UnixMilli(r.Started), Ended: time.UnixMilli(r.Ended)}
	f, progress := s.tracker().Observe(s.toolConfig(settings), call, result, attempt)
	if g.bridge != nil {
		s.Task.Calls = s.calls.Saved()
	}
	if call.Delegates && isEnding(r.Content) {
		s.Task.SubagentsEnded++
		progress = toolcalls.Stale
	}
	s.noteResult(call, result, progress)
	ended, noted := s.Task.SubagentsEnded, s.Task.SubagentsNoted
	if g.countCall(s, progress); call.Messages { // to send a failing subagent new words is no progress of its own
		s.Task.SubagentsEnded, s.Task.SubagentsNoted = ended, noted
	}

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

// noteResult keeps what a call tells of the replies that may follow it.
func (s *session) noteResult(call toolcalls.Call, result toolcalls.Result, progress toolcalls.Progress) {
	s.Turn.OwesAnswer = true
	s.Task.Reported = s.Task.Reported || s.request.Host.Subagent && call.Messages && !result.Failed
	if s.Turn.Failures++; !result.Failed {
		s.Turn.Failures = 0
	}
	switch {
	case result.Launched || result.Hung || call.Waits:
		s.Turn.WorkSinceWait = 0
	case progress == toolcalls.Advanced:
		s.Turn.WorkSinceWait++
	}
}
