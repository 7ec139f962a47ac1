package hooks

import (
	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/toolcalls"
)

// The values of Settings.Mode.
const (
	ModeGuard   = "guard"
	ModeObserve = "observe"
	ModeOff     = "off"
)

// Settings is the one source of the settings file's keys, their bounds and their order on the page.
// A new field also needs its words in labels.go.
type Settings struct {
	Phrases      []string `json:"phrases" jsonschema:"maxItems=1000,maxLength=80"`
	Threshold    int      `json:"threshold" jsonschema:"minimum=1,maximum=100"`
	InlineRepeat bool     `json:"inlineRepeat"`
	ResumePrompt string   `json:"resumePrompt" jsonschema:"maxLength=4000"`
	FoldSummary  string   `json:"foldSummary" jsonschema:"maxLength=120"`
	Mode         string   `json:"mode" jsonschema:"enum=guard,enum=observe,enum=off"`

	Sensitivity       string `json:"sensitivity" jsonschema:"enum=phrases,enum=cautious,enum=normal,enum=eager"`
	DetectSinging     bool   `json:"detectSinging"`
	DetectCycles      bool   `json:"detectCycles"`
	DetectFloods      bool   `json:"detectFloods"`
	DetectNearRepeats bool   `json:"detectNearRepeats"`
	DetectCounters    bool   `json:"detectCounters"`
	GuardAnswers      bool   `json:"guardAnswers"`
	GuardArguments    bool   `json:"guardArguments"`
	MaxReasoningChars int    `json:"maxReasoningChars" jsonschema:"minimum=0,maximum=100000000"`

	MaxResumes            int    `json:"maxResumes" jsonschema:"minimum=0,maximum=100"`
	ContinueUnfinished    bool   `json:"continueUnfinished"`
	CleanContext          bool   `json:"cleanContext"`
	StepWithoutThinking   bool   `json:"stepWithoutThinking"`
	FallbackModel         string `json:"fallbackModel" jsonschema:"maxLength=200"` // a model id, or provider/model
	CompactBeforeGivingUp bool   `json:"compactBeforeGivingUp"`

	ToolRepeat      bool     `json:"toolRepeat"`
	ToolFutileRetry bool     `json:"toolFutileRetry"`
	ToolNoProgress  bool     `json:"toolNoProgress"`
	ToolOscillation bool     `json:"toolOscillation"`
	ToolPolling     bool     `json:"toolPolling"`
	RefuseAfter     int      `json:"refuseAfter" jsonschema:"minimum=0,maximum=1000"`
	ExemptTools     []string `json:"exemptTools" jsonschema:"maxItems=200,maxLength=200"`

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

		Sensitivity:       "normal",
		DetectSinging:     true,
		DetectCycles:      true,
		DetectFloods:      true,
		DetectNearRepeats: true,
		DetectCounters:    true,
		GuardAnswers:      true,
		GuardArguments:    true,

		MaxResumes:            4,
		ContinueUnfinished:    true,
		CleanContext:          true,
		StepWithoutThinking:   true,
		CompactBeforeGivingUp: true,

		ToolRepeat:      true,
		ToolFutileRetry: true,
		ToolNoProgress:  true,
		ToolOscillation: true,
		ToolPolling:     true,
		RefuseAfter:     10,
		ExemptTools:     []string{},

		OnGiveUp: []string{},
	}
}

// ReasoningConfig returns the part of the settings that the reasoning rules use.
func (s *Settings) ReasoningConfig() reasoning.Config {
	return reasoning.Config{
		Phrases:      s.Phrases,
		Threshold:    s.Threshold,
		InlineRepeat: s.InlineRepeat,
		Sensitivity:  s.Sensitivity,
		Off: rule.Off{
			"detectSinging": !s.DetectSinging, "detectCycles": !s.DetectCycles, "detectFloods": !s.DetectFloods,
			"detectNearRepeats": !s.DetectNearRepeats, "detectCounters": !s.DetectCounters,
		},
		MaxChars: s.MaxReasoningChars,
	}
}

// ToolConfig returns the part of the settings that the tool-call rules use.
func (s *Settings) ToolConfig() toolcalls.Config {
	return toolcalls.Config{
		Off: map[string]bool{
			"toolRepeat": !s.ToolRepeat, "toolFutileRetry": !s.ToolFutileRetry, "toolNoProgress": !s.ToolNoProgress,
			"toolOscillation": !s.ToolOscillation, "toolPolling": !s.ToolPolling,
		},
		RefuseAfter: s.RefuseAfter,
		Exempt:      s.ExemptTools,
	}
}
