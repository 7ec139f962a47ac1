// Package report holds what a scan found, and shows it as JSON, in a terminal or as a page.
package report

import (
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// Words are for people. In JSON they are English, so that a script gets the same in any locale.
type Words struct{ text.Text }

// MarshalText gives the English.
func (w Words) MarshalText() ([]byte, error) { return []byte(w.En), nil }

// Report is the object that --json prints. Its keys are documented in docs/commands.md and may only be added to.
type Report struct {
	Version int       `json:"version"`
	Paths   []string  `json:"paths"`
	Since   time.Time `json:"since,omitzero"`
	Totals
	ToolMessageShare    float64 `json:"toolMessageShare"`
	StepsPerUserMessage float64 `json:"stepsPerUserMessage"`
	ToolFailureRate     float64 `json:"toolFailureRate"`

	Guard            Guard      `json:"guard"`
	Kinds            []Kind     `json:"kinds"`
	WorstSessions    []Session  `json:"worstSessions"`
	Findings         []*Finding `json:"findings"`
	FindingsOmitted  int        `json:"findingsOmitted"`
	LongestThoughts  []Thought  `json:"longestStretches"`
	ByModel          []Rate     `json:"byModel"`
	ByContext        []Rate     `json:"byContext"`
	SuggestedPhrases []Phrase   `json:"suggestedPhrases"`
	Problems         []Problem  `json:"problems"`
	// LogsRead includes those with nothing since Since.
	LogsRead int `json:"-"`
	// Missing: a path or a session that was named does not exist.
	Missing bool `json:"-"`
	// Agent is the one whose user reads the report.
	Agent *agents.Profile `json:"-"`
}

// Totals count what was read.
type Totals struct {
	Sessions         int `json:"sessions"`
	SubagentSessions int `json:"subagentSessions"`
	Messages         int `json:"messages"`
	UserMessages     int `json:"userMessages"`
	ToolMessages     int `json:"toolMessages"`
	ToolFailures     int `json:"toolFailures"`
	Steps            int `json:"steps"`
	ReasoningChars   int `json:"reasoningChars"`
	// OutputChars is all that the model wrote: reasoning, answers and arguments. LoopChars is a part of it.
	OutputChars int `json:"outputChars"`
	Waste
	Deliberation Deliberation `json:"deliberation"`
}

// Deliberation is reasoning that kept reopening a decision, with no loop. It is often productive, so it is not waste.
type Deliberation struct {
	Blocks   int `json:"blocks"`
	Reopened int `json:"reopened"`
	// Chars counts from each block's first reopened decision.
	Chars int `json:"chars"`
}

// Add adds more to d.
func (d *Deliberation) Add(more Deliberation) {
	d.Blocks += more.Blocks
	d.Reopened += more.Reopened
	d.Chars += more.Chars
}

// Waste is what was spent inside loops.
type Waste struct {
	LoopChars int   `json:"loopChars"`
	LoopMs    int64 `json:"loopMs"`
	LoopCalls int   `json:"loopCalls"`
	// IdleSteps are the requests made after the guard would have ended the turn or paused the goal.
	IdleSteps int `json:"idleSteps,omitempty"`
}

// Add adds more to w.
func (w *Waste) Add(more Waste) {
	w.LoopChars += more.LoopChars
	w.LoopMs += more.LoopMs
	w.LoopCalls += more.LoopCalls
	w.IdleSteps += more.IdleSteps
}

// Cost ranks waste of any sort. A wasted call or step is about as bad as a page of wasted text.
func (w Waste) Cost() int { return w.LoopChars + 2000*max(w.LoopCalls, w.IdleSteps) }

// Guard counts what the live guard did in the logs.
type Guard struct {
	Cuts          int `json:"cuts"`
	Notes         int `json:"notes"`
	Refusals      int `json:"refusals"`
	Continuations int `json:"continuations"`
	GaveUp        int `json:"gaveUp"`
	// Outcomes counts findings by their outcome.
	Outcomes map[hooks.Outcome]int `json:"outcomes"`
	// Named does the same as people read them, which tells work from an answer.
	Named map[text.Text]int `json:"-"`
}

// Count counts a finding on which the live guard acted. A cut that ends the turn is both.
func (g *Guard) Count(f *Finding) {
	if f.Outcome == "" {
		return
	}
	g.Outcomes[f.Outcome]++
	g.Named[f.outcomeName()]++
	switch f.Action {
	case rule.Cut:
		g.Cuts++
	case rule.Note:
		g.Notes++
	case rule.Refusal:
		g.Refusals++
	case rule.Continuation:
		g.Continuations++
	}
	if f.Outcome == hooks.OutcomeGaveUp {
		g.GaveUp++
	}
}

// Place is a step in a session.
type Place struct {
	Session string    `json:"session"`
	Title   string    `json:"title"`
	Time    time.Time `json:"time,omitzero"`
	Turn    int       `json:"turn"`
	Step    int       `json:"step"`
}

// Finding is one loop, one run of spinning calls, or one step that stopped too early. Each action of the live guard has its own.
type Finding struct {
	Place
	Model      string          `json:"model"`
	Kind       string          `json:"kind"`
	Confidence rule.Confidence `json:"confidence"`
	Rule       string          `json:"rule"`
	// Action is what the guard does about it.
	Action  rule.Action `json:"action"`
	Reason  Words       `json:"reason"`
	Excerpt string      `json:"excerpt"`
	At      int         `json:"at,omitempty"`
	Keep    int         `json:"keep,omitempty"`
	Tool    string      `json:"tool,omitempty"`
	Waste
	// Outcome is set only where the live guard acted, and Rung if the log also tells how.
	Rung        hooks.Rung     `json:"rung,omitempty"`
	Outcome     hooks.Outcome  `json:"outcome,omitempty"`
	RecoveredBy hooks.Recovery `json:"recoveredBy,omitempty"`

	// Entry describes Kind.
	Entry *rule.Rule `json:"-"`
	// FirstStep and LastStep count through the whole session, from 1.
	FirstStep, LastStep int `json:"-"`
}

// Session is a session that has findings.
type Session struct {
	ID           string    `json:"session"`
	Title        string    `json:"title"`
	File         string    `json:"file"`
	Time         time.Time `json:"time,omitzero"`
	Subagent     bool      `json:"subagent"`
	Parent       string    `json:"parent,omitempty"`
	Steps        int       `json:"steps"`
	FindingCount int       `json:"findingCount"`
	Waste

	Findings []*Finding      `json:"-"`
	Agent    *agents.Profile `json:"-"`
}

// Thought is the reasoning between one tool call or answer and the next.
type Thought struct {
	Place
	Chars int   `json:"chars"`
	Ms    int64 `json:"ms"`
	Loop  bool  `json:"loop"`
	// Reopened counts the decisions that it reopened.
	Reopened int `json:"reopened"`
}

// Rate is how often one group of steps looped.
type Rate struct {
	Name      string  `json:"name"`
	Steps     int     `json:"steps"`
	LoopSteps int     `json:"loopSteps"`
	Rate      float64 `json:"rate"`
}

// Phrase is a line worth adding to the phrase list.
type Phrase struct {
	Phrase string `json:"phrase"`
	Times  int    `json:"times"`
	Loops  int    `json:"loops"`
}

// Problem is a file that could not be read, or not all of it.
type Problem struct {
	File  string `json:"file"`
	Cause Words  `json:"cause"`
}

// Ratio is part divided by whole, and 0 for nothing.
func Ratio(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
