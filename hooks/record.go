package hooks

import (
	"time"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// Record is one thing that the guard did, or in observe mode would have done. Its keys are stored.
type Record struct {
	ID      string      `json:"id"`
	Time    time.Time   `json:"time"`
	Kind    rule.Action `json:"kind"`
	Session string      `json:"session,omitempty"`
	Title   string      `json:"title,omitempty"`
	Turn    int         `json:"turn,omitempty"`
	// Parent is the top-level session above a subagent, and ParentTurn the turn that it was in.
	Parent     string    `json:"parent,omitempty"`
	ParentTurn int       `json:"parentTurn,omitempty"`
	Model      string    `json:"model,omitempty"`
	Rule       string    `json:"rule,omitempty"`
	Reason     text.Text `json:"reason"`
	Before     string    `json:"before,omitempty"`  // the excerpt up to the cut point
	After      string    `json:"after,omitempty"`   // and from it
	Phrase     string    `json:"phrase,omitempty"`  // of a phrase cut, as configured
	Summary    string    `json:"summary,omitempty"` // the fold summary
	Rung       Rung      `json:"rung,omitempty"`
	// Requests is how many model requests the remedy added.
	Requests int     `json:"requests,omitempty"`
	Outcome  Outcome `json:"outcome,omitempty"`
}

// Recorder keeps records. It must not wait for the disk.
type Recorder interface {
	// Add sets the record's ID and Time.
	Add(Record) (id string)
	Settle(id string, outcome Outcome)
}

// Outcome is what came of a remedy.
type Outcome string

// The outcomes.
const (
	OutcomePending     Outcome = "pending"
	OutcomeRecovered   Outcome = "recovered" // real progress followed
	OutcomeLoopedAgain Outcome = "looped-again"
	OutcomeGaveUp      Outcome = "gave-up"
	OutcomeObserved    Outcome = "observed"
	OutcomeInterrupted Outcome = "interrupted" // Stop, a message from the user or an error came first
	OutcomeNotNeeded   Outcome = "not-needed"  // the model had finished, and said so
)

// Name is the outcome as people read it.
func (o Outcome) Name() text.Text {
	return map[Outcome]text.Text{
		OutcomePending:     text.New("Not known yet", "结果未定"),
		OutcomeRecovered:   text.New("Recovered", "已恢复"),
		OutcomeLoopedAgain: text.New("Looped again", "再次循环"),
		OutcomeGaveUp:      text.New("Turn ended", "已结束回合"),
		OutcomeObserved:    text.New("Observed only", "仅观察"),
		OutcomeInterrupted: text.New("Interrupted", "被中断"),
		OutcomeNotNeeded:   text.New("Not needed", "无需处理"),
	}[o]
}

// Rung is a step of the ladder of remedies.
type Rung string

// The rungs, mildest first.
const (
	RungSteer       Rung = "steer"
	RungNarrow      Rung = "narrow"
	RungClean       Rung = "clean"
	RungThinkingOff Rung = "thinking-off"
	RungFallback    Rung = "fallback"
	RungRefuse      Rung = "refuse"
	RungCompact     Rung = "compact"
	RungStop        Rung = "stop"
)

// Rungs lists them in that order.
var Rungs = []Rung{RungSteer, RungNarrow, RungClean, RungThinkingOff, RungFallback, RungRefuse, RungCompact, RungStop}

// Name is the rung as people read it.
func (r Rung) Name() text.Text {
	return map[Rung]text.Text{
		RungSteer:       text.New("a nudge", "提醒"),
		RungNarrow:      text.New("a narrower request", "更具体的要求"),
		RungClean:       text.New("cleaning the context", "清理上下文"),
		RungThinkingOff: text.New("a step without thinking", "暂停思考一步"),
		RungFallback:    text.New("a step on the fallback model", "改用备用模型一步"),
		RungRefuse:      text.New("refusing the call", "拒绝调用"),
		RungCompact:     text.New("compacting the looped steps", "压缩循环的步骤"),
		RungStop:        text.New("ending the turn", "结束回合"),
	}[r]
}
