package plugin

import (
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"
)

// methods is all that the engine answers. scripts/build makes the TypeScript types from it.
var methods = append([]method{
	request("initialize", (*server).initialize),
	request("status", (*server).status),

	guardRequest("stream/open", (*hooks.Guard).Open),
	guardRequest("stream/text", func(g *hooks.Guard, b batch) (verdicts, error) { return verdicts{g.Judge(b.Parts)}, nil }),
	guardNotification("stream/cut", func(g *hooks.Guard, e hooks.Excerpt) error { g.ConfirmCut(e); return nil }),
	guardRequest("stream/stalled", func(g *hooks.Guard, st hooks.Stalled) (proposal, error) { return proposal{g.Stall(st)}, nil }),
	guardNotification("stream/close", func(g *hooks.Guard, c hooks.Close) error { g.Close(c); return nil }),
	guardRequest("tool/before", (*hooks.Guard).BeforeCall),
	guardRequest("tool/after", (*hooks.Guard).AfterCall),
	guardNotification("session/boundary", (*hooks.Guard).Reach),
	guardRequest("session/switch", func(g *hooks.Guard, to hooks.Switch) (struct{}, error) { return struct{}{}, g.Switch(to) }),
}, pageMethods...)

type batch struct {
	Parts []hooks.Part `json:"parts"`
}

type verdicts struct {
	Cuts []hooks.Cut `json:"cuts,omitempty"`
}

type proposal struct {
	Plan *hooks.Plan `json:"plan,omitempty"`
}

// announcements is all that the engine says unasked.
var announcements = []announcement{logLine{}, memoUpdate{}}

type logLine struct {
	Message string `json:"message"`
}

func (logLine) method() string { return "log" }

// Log implements hooks.Bridge.
func (s *server) Log(line string) { s.announce(logLine{text.Plain(line)}) }

type memoUpdate struct {
	Session string     `json:"session"`
	Memo    hooks.Memo `json:"memo"`
}

func (memoUpdate) method() string { return "session/memo" }

// Remember implements hooks.Bridge.
func (s *server) Remember(session string, memo hooks.Memo) { s.announce(memoUpdate{session, memo}) }
