// Package toolcalls judges an agent's tool calls, together with their results, for progress.
package toolcalls

import "time"

// Config chooses the fingerprints.
type Config struct {
	Repeat, FutileRetry, NoProgress, Oscillation, Polling bool
	RefuseAfter                                           int
	Exempt                                                []string
}

// Call is a tool call that has run.
type Call struct {
	Name, Arguments, Result string
	Failed                  bool
	Started, Ended          time.Time
}

// Finding is a call that made no progress.
type Finding struct {
	Rule, Tool, Preview string
	Times               int
}

// Tracker remembers the calls of one agent in one turn.
type Tracker struct{}

// Observe judges a call that has run.
func (t *Tracker) Observe(Config, Call) *Finding { return nil }

// Refusal judges a call that is about to run.
func (t *Tracker) Refusal(c Config, name, arguments string, now time.Time) *Finding { return nil }

// Explain is for people.
func (f Finding) Explain() (english, chinese string) { return f.Rule, f.Rule }

// Note is for the model.
func (f Finding) Note() string { return "[Repeat Guard]" }

// RefusalReason is for the model.
func (f Finding) RefusalReason() string { return "[Repeat Guard]" }
