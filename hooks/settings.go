package hooks

import (
	"maps"

	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/rule"
)

// The values of Settings.Mode.
const (
	ModeGuard   = "guard"
	ModeObserve = "observe"
	ModeOff     = "off"
)

// Settings is what is in force for one model. With the catalogue's switches, it is the source of the settings
// file's keys, their bounds and their order on the page. A new field also needs its words in configform/schema/labels.go.
type Settings struct {
	Phrases      []string `json:"phrases" jsonschema:"maxItems=1000,maxLength=80"`
	Threshold    int      `json:"threshold" jsonschema:"minimum=1,maximum=100"`
	InlineRepeat bool     `json:"inlineRepeat"`
	ResumePrompt string   `json:"resumePrompt" jsonschema:"maxLength=4000"`
	FoldSummary  string   `json:"foldSummary" jsonschema:"maxLength=120"`
	Mode         string   `json:"mode" jsonschema:"enum=guard,enum=observe,enum=off"`

	Sensitivity string `json:"sensitivity" jsonschema:"enum=phrases,enum=cautious,enum=normal,enum=eager"`
	// GuardToolCalls and ContinueStalls each cover a whole job, whatever the switches of its rules say.
	GuardToolCalls    bool `json:"guardToolCalls"`
	ContinueStalls    bool `json:"continueStalls"`
	GuardAnswers      bool `json:"guardAnswers"`
	GuardArguments    bool `json:"guardArguments"`
	MaxReasoningChars int  `json:"maxReasoningChars" jsonschema:"minimum=0,maximum=100000000"`

	MaxResumes            int    `json:"maxResumes" jsonschema:"minimum=0,maximum=100"`
	CleanContext          bool   `json:"cleanContext"`
	StepWithoutThinking   bool   `json:"stepWithoutThinking"`
	FallbackModel         string `json:"fallbackModel" jsonschema:"maxLength=200"` // a model id, or provider/model
	CompactBeforeGivingUp bool   `json:"compactBeforeGivingUp"`

	RefuseAfter int      `json:"refuseAfter" jsonschema:"minimum=0,maximum=1000"`
	ExemptTools []string `json:"exemptTools" jsonschema:"maxItems=200,maxLength=200"`

	MaxSteps    int `json:"maxSteps" jsonschema:"minimum=0,maximum=1000000"`
	MaxFailures int `json:"maxFailures" jsonschema:"minimum=0,maximum=1000000"`
	// OnGiveUp is a program and its arguments.
	OnGiveUp []string `json:"onGiveUp" jsonschema:"maxItems=100,maxLength=4000"`

	// Off holds the catalogue's switches that the user has turned off.
	Off rule.Off `json:"-"`
}

// Defaults returns the settings of a user who has changed nothing.
func Defaults() Settings {
	return Settings{
		Phrases:   reasoning.DefaultPhrases(),
		Threshold: 1,
		Mode:      ModeGuard,

		Sensitivity:    "normal",
		GuardToolCalls: true,
		ContinueStalls: true,
		GuardAnswers:   true,
		GuardArguments: true,

		MaxResumes:            4,
		CleanContext:          true,
		StepWithoutThinking:   true,
		CompactBeforeGivingUp: true,

		RefuseAfter: 10,
		ExemptTools: []string{},

		OnGiveUp: []string{},

		Off: rule.Off{},
	}
}

// ReasoningConfig returns the part of the settings that the reasoning rules use.
func (s *Settings) ReasoningConfig() reasoning.Config {
	return reasoning.Config{
		Phrases:      s.Phrases,
		Threshold:    s.Threshold,
		InlineRepeat: s.InlineRepeat,
		Sensitivity:  s.Sensitivity,
		Off:          s.Off,
		MaxChars:     s.MaxReasoningChars,
	}
}

// Guards reports whether the text rules read this part of a reply.
func (s *Settings) Guards(where rule.Where) bool {
	return where == rule.Reasoning || where == rule.Answer && s.GuardAnswers || where == rule.Arguments && s.GuardArguments
}

// RulesOff returns the switches that are off, by themselves or with their whole job.
func (s *Settings) RulesOff() rule.Off {
	if s.GuardToolCalls && s.ContinueStalls {
		return s.Off
	}
	off := rule.Off{}
	maps.Copy(off, s.Off)
	for _, r := range rule.All() {
		if !s.GuardToolCalls && (r.Action == rule.Note || r == rule.CallFlood) || !s.ContinueStalls && r.Action == rule.Continuation {
			off[r.Switch] = true
		}
	}
	return off
}
