package hooks

import (
	"dsh-repeat-guard/hooks/stalls"
	"dsh-repeat-guard/hooks/text"
)

// Memo is every counter of a session. It outlives an engine, so that a crash refills no budget.
// To the bridge it is opaque.
type Memo struct {
	Off      bool      `json:"off,omitempty"`
	Model    string    `json:"model,omitempty"`
	UserLang text.Lang `json:"userLang,omitempty"`
	// ModelLang is that of the model's latest words.
	ModelLang text.Lang `json:"modelLang,omitempty"`
	// Unsettled is the record whose outcome is not known yet.
	Unsettled string `json:"unsettled,omitempty"`
	// Relapses counts resumes since the context was last cleaned of them, progress or not.
	Relapses int `json:"relapses,omitempty"`

	Task  taskMemo  `json:"task,omitzero"`
	Turn  turnMemo  `json:"turn,omitzero"`
	Spell spellMemo `json:"spell,omitzero"`
	Next  nextMemo  `json:"next,omitzero"`
}

// Lang is the session's language. Whoever writes Chinese, the user or the model, is answered in it.
func (m Memo) Lang() text.Lang {
	if m.UserLang == text.Chinese || m.ModelLang == "" {
		return m.UserLang
	}
	return m.ModelLang
}

// taskMemo lasts from one message of the user's to the next.
type taskMemo struct {
	Request stalls.Request `json:"request,omitzero"`
	// SubagentsEnded counts those given up on since the last progress, and SubagentsNoted those that the model was told of.
	SubagentsEnded int `json:"subagentsEnded,omitempty"`
	SubagentsNoted int `json:"subagentsNoted,omitempty"`
	// GaveUp is set from an ending until someone starts the work again.
	GaveUp        bool `json:"gaveUp,omitempty"`
	LimitObserved bool `json:"limitObserved,omitempty"`
}

type turnMemo struct {
	Step  int `json:"step,omitempty"`  // dsh's number for the latest
	Steps int `json:"steps,omitempty"` // since the user spoke
	// Failures counts failed calls in a row.
	Failures    int  `json:"failures,omitempty"`
	AfterResult bool `json:"afterResult,omitempty"`
	// InRound marks a round of a goal. RoundMoved: it has made progress or waited.
	InRound     bool `json:"inRound,omitempty"`
	RoundMoved  bool `json:"roundMoved,omitempty"`
	RoundNudged bool `json:"roundNudged,omitempty"`
	// Nudged: the latest step announced an action and was nudged. HeldAnswer: the bridge holds that answer.
	Nudged         bool `json:"nudged,omitempty"`
	HeldAnswer     bool `json:"heldAnswer,omitempty"`
	HeldLongAnswer bool `json:"heldLongAnswer,omitempty"`
}

// spellMemo is everything since the last progress: what went wrong, and what was tried.
type spellMemo struct {
	Steps        int `json:"steps,omitempty"`
	Resumes      int `json:"resumes,omitempty"`
	OutputLimits int `json:"outputLimits,omitempty"`
	Notes        int `json:"notes,omitempty"`
	StuckNotes   int `json:"stuckNotes,omitempty"`
	RefusedSteps int `json:"refusedSteps,omitempty"`
	// RefusedRule and RefusedTool are those of the latest refusal.
	RefusedRule string `json:"refusedRule,omitempty"`
	RefusedTool string `json:"refusedTool,omitempty"`
	// Staleness adds up the steps with nothing new, each staleStep. Excused steps follow a slow wait.
	Staleness  int `json:"staleness,omitempty"`
	Excused    int `json:"excused,omitempty"`
	IdleRounds int `json:"idleRounds,omitempty"`
	// ReprievedUntil is the step up to which a last resort is given its chance.
	ReprievedUntil int `json:"reprievedUntil,omitempty"`

	// EndsFor is the rule for which the next request is replaced by an ending.
	EndsFor string `json:"endsFor,omitempty"`

	Tried    rungSet `json:"tried,omitempty"`
	Prompted bool    `json:"prompted,omitempty"` // the resume prompt has been used
	// Rebuilt holds the fingerprints of the latest cuts. Endless: one that was let pass ran to the output limit.
	Rebuilt [4]uint32 `json:"rebuilt,omitzero"`
	Endless bool      `json:"endless,omitempty"`
}

// nextMemo is what the ladder has planned for the next request.
type nextMemo struct {
	Detour       Rung `json:"detour,omitempty"`
	CleanLoops   bool `json:"cleanLoops,omitempty"`
	CleanNotices bool `json:"cleanNotices,omitempty"`
}
