package hooks

import (
	"cmp"

	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/rule"
)

// Trial is a text to be judged as the first step of a live turn.
type Trial struct {
	// Agent is dsh if it is nil.
	Agent *agents.Profile
	Host  Host
	// Request is what the user asked.
	Request string
	Where   rule.Where
	Text    string
	// Finished: the text is the whole of a reply that made no call, so it may also have stopped short.
	Finished bool
}

// Try plays a trial to a guard of its own, and returns what that finds, or nil. The mode is left out of account.
func Try(settings *Settings, t Trial) *rule.Finding {
	const session = "trial"
	guarding := *settings
	guarding.Mode = ModeGuard
	g := New(cmp.Or(t.Agent, agents.Dsh), func(Model) *Settings { return &guarding }, nil, nil)
	// With this session's name, none of these can fail.
	_ = g.Receive(Message{Session: session, Source: "user", Text: t.Request})
	_, _ = g.Open(StepStart{Session: session, Step: 1, Host: t.Host})
	_ = g.Read(History{Session: session, Messages: []Quotable{{"user", t.Request}}})
	found := g.Feed(Part{Where: cmp.Or(t.Where, rule.Reasoning), Text: t.Text}).Finding
	if found == nil && t.Finished {
		found = g.EndStep(StepEnd{Finish: "stop"}).Finding
	}
	return found
}
