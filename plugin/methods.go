package plugin

import (
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"
)

// methods is all that the engine answers. scripts/build makes the TypeScript types from it.
var methods = append([]method{
	request("initialize", (*server).initialize),
	request("status", (*server).status),

	request("session/command", (*server).command),

	guardRequest("session/switch", func(g *hooks.Guard, to hooks.Switch) (struct{}, error) { return struct{}{}, g.Switch(to) }),
	guardNotification("session/message", (*hooks.Guard).Receive),
	guardNotification("history/read", (*hooks.Guard).Read),
	guardRequest("history/clean", (*hooks.Guard).Clean),
	guardRequest("step/open", (*hooks.Guard).Open),
	guardRequest("step/parts", feed),
	guardRequest("step/end", func(g *hooks.Guard, end hooks.StepEnd) (hooks.Verdict, error) { return g.EndStep(end), nil }),
	guardRequest("tool/before", (*hooks.Guard).BeforeCall),
	guardRequest("tool/after", (*hooks.Guard).AfterCall),
	guardRequest("remedy/applied", func(g *hooks.Guard, c hooks.Confirmation) (struct{}, error) { g.Confirm(c); return struct{}{}, nil }),
	guardNotification("remedy/noEffect", func(g *hooks.Guard, n hooks.NoEffect) error { g.NoEffect(n); return nil }),
	guardNotification("turn/end", func(g *hooks.Guard, end hooks.TurnEnd) error { g.EndTurn(end); return nil }),
}, pageMethods...)

type batch struct {
	Parts []hooks.Part `json:"parts"`
}

// batchRemedies holds the remedies that a batch drew, by the position of their part.
type batchRemedies struct {
	Remedies map[int]*hooks.Remedy `json:"remedies,omitempty"`
}

func feed(g *hooks.Guard, b batch) (batchRemedies, error) {
	drawn := map[int]*hooks.Remedy{}
	for i, part := range b.Parts {
		if remedy := g.Feed(part).Remedy; remedy != nil {
			drawn[i] = remedy
		}
	}
	return batchRemedies{drawn}, nil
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
