package hooks

import (
	"dsh-repeat-guard/hooks/intent"
	"dsh-repeat-guard/hooks/text"
)

// Memo is every counter of a session. It outlives an engine, so that a crash refills no budget.
// To the bridge it is opaque.
type Memo struct {
	Off      bool      `json:"off,omitempty"`
	Model    Model     `json:"model,omitzero"`
	UserLang text.Lang `json:"userLang,omitempty"`
	// ModelLang is that of the model's latest words.
	ModelLang text.Lang `json:"modelLang,omitempty"`
	// Unsettled is the record whose outcome is not known yet.
	Unsettled string `json:"unsettled,omitempty"`
	// ResumesInContext counts those whose messages are still sent to the model, progress or not.
	ResumesInContext int `json:"resumesInContext,omitempty"`

	Task          taskMemo     `json:"task,omitzero"`
	Turn          turnMemo     `json:"turn,omitzero"`
	SinceProgress progressMemo `json:"sinceProgress,omitzero"`
	Next          nextMemo     `json:"next,omitzero"`
}

// Lang is the session's language. Whoever writes Chinese, the user or the model, is answered in it.
func (m Memo) Lang() text.Lang {
	if m.UserLang == text.Chinese || m.ModelLang == "" {
		return m.UserLang
	}
	return m.ModelLang
}

// taskMemo lasts from one request to the next.
type taskMemo struct {
	Request intent.Request `json:"request,omitzero"`
	Steps   int            `json:"steps,omitempty"`
	// Calls holds the saved counters of the tool rules.
	Calls string `json:"calls,omitempty"`
	// RoundReplies holds digests of the latest different replies to a goal's rounds.
	RoundReplies latest `json:"roundReplies,omitzero"`
	// Reported: this subagent has sent its parent a message.
	Reported bool `json:"reported,omitempty"`
	// SubagentsEnded counts those given up on since the last progress, and SubagentsNoted those that the model was told of.
	SubagentsEnded int `json:"subagentsEnded,omitempty"`
	SubagentsNoted int `json:"subagentsNoted,omitempty"`
	// GaveUp is set from an ending until someone starts the work again.
	GaveUp        bool `json:"gaveUp,omitempty"`
	LimitObserved bool `json:"limitObserved,omitempty"`
}

type turnMemo struct {
	Step  int `json:"step,omitempty"`  // the agent's number for the latest
	Steps int `json:"steps,omitempty"` // since the user spoke
	// Failures counts failed calls in a row.
	Failures int `json:"failures,omitempty"`
	// OwesAnswer: someone has asked for something in this turn, or the agent has made a call.
	OwesAnswer bool `json:"owesAnswer,omitempty"`
	// WorkSinceWait counts the calls that got somewhere since one started a job or waited for it.
	WorkSinceWait int `json:"workSinceWait,omitempty"`
	// InRound marks a round of a goal, and RoundMoved one that has made progress or waited slowly in a call.
	InRound    bool `json:"inRound,omitempty"`
	RoundMoved bool `json:"roundMoved,omitempty"`
	// RoundIdleness is what the round's first answer adds to the goal's idleness.
	RoundIdleness int `json:"roundIdleness,omitempty"`

	Held heldMemo `json:"held,omitzero"`
}

// progressMemo is what went wrong since the last progress, and what was tried.
type progressMemo struct {
	Steps int `json:"steps,omitempty"`
	// KnownSteps counts the latest steps in a row that hold nothing new. Only they may be compacted.
	KnownSteps   int `json:"knownSteps,omitempty"`
	Resumes      int `json:"resumes,omitempty"`
	OutputLimits int `json:"outputLimits,omitempty"`
	Notes        int `json:"notes,omitempty"`
	StuckNotes   int `json:"stuckNotes,omitempty"`
	RefusedSteps int `json:"refusedSteps,omitempty"`
	// RefusedRule and RefusedTool are those of the latest refusal.
	RefusedRule string `json:"refusedRule,omitempty"`
	RefusedTool string `json:"refusedTool,omitempty"`
	// Staleness adds up the steps whose calls showed nothing new, and Idleness the rounds of a goal that added nothing.
	Staleness  int `json:"staleness,omitempty"`
	Idleness   int `json:"idleness,omitempty"`
	IdleRounds int `json:"idleRounds,omitempty"`
	GoalNudges int `json:"goalNudges,omitempty"`
	// NoEndingUntil is the step up to which a last resort is given its chance.
	NoEndingUntil int `json:"noEndingUntil,omitempty"`
	// EndsFor is the rule for which the next request is replaced by an ending.
	EndsFor string `json:"endsFor,omitempty"`

	LatestRung Rung    `json:"latestRung,omitempty"`
	Tried      rungSet `json:"tried,omitempty"`
	// NoEffect holds those of Tried that changed nothing, and so are not claimed.
	NoEffect rungSet `json:"noEffect,omitempty"`
	Prompted bool    `json:"prompted,omitempty"` // the resume prompt has been used
	// Cuts holds the fingerprints of the latest cuts.
	Cuts latest `json:"cuts,omitzero"`
}

// nextMemo is what the ladder has planned for the next request.
type nextMemo struct {
	// Detour is the rung for one step without thinking or on the fallback model.
	Detour       Rung `json:"detour,omitempty"`
	CleanLoops   bool `json:"cleanLoops,omitempty"`
	CleanNotices bool `json:"cleanNotices,omitempty"`
}

// latest holds the last few digests, newest first, and then zeros.
type latest [8]uint32

func (l *latest) add(digest uint32) {
	copy(l[1:], l[:])
	l[0] = digest
}
