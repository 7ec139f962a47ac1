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
	Parent     string     `json:"parent,omitempty"`
	ParentTurn int        `json:"parentTurn,omitempty"`
	Model      string     `json:"model,omitempty"`
	Provider   string     `json:"provider,omitempty"`
	ModelName  string     `json:"modelName,omitempty"`
	Rule       string     `json:"rule,omitempty"`
	Where      rule.Where `json:"where,omitempty"`
	Reason     text.Text  `json:"reason"`
	Before     string     `json:"before,omitempty"`  // the excerpt up to the cut point
	After      string     `json:"after,omitempty"`   // and from it
	Phrase     string     `json:"phrase,omitempty"`  // of a phrase cut, as configured
	Summary    string     `json:"summary,omitempty"` // the fold summary
	Rung       Rung       `json:"rung,omitempty"`
	// Requests is how many model requests the remedy added.
	Requests int     `json:"requests,omitempty"`
	Outcome  Outcome `json:"outcome,omitempty"`
	// RecoveredBy tells what followed, if the outcome is OutcomeRecovered.
	RecoveredBy Recovery `json:"recoveredBy,omitempty"`
}

// FullModel is the record's model by all its names.
func (r Record) FullModel() Model { return Model{ID: r.Model, Provider: r.Provider, Name: r.ModelName} }

// OutcomeName is the outcome as people read it.
func (r Record) OutcomeName() text.Text {
	if r.Outcome == OutcomeRecovered && r.RecoveredBy != "" {
		return r.RecoveredBy.Name()
	}
	return r.Outcome.Name()
}

// Amendment is what is learned of a record later. An empty field stays as it was.
type Amendment struct {
	Outcome     Outcome  `json:"outcome,omitempty"`
	RecoveredBy Recovery `json:"recoveredBy,omitempty"`
	// Rung replaces one that turned out to have no effect.
	Rung Rung `json:"rung,omitempty"`
}

// Recovery is what the model did after a remedy that worked.
type Recovery string

// An answer may well be "I am stuck", so it is told apart from work.
const (
	ByWork   Recovery = "work"
	ByAnswer Recovery = "answer"
)

// Name is the recovery as people read it.
func (r Recovery) Name() text.Text {
	if r == ByWork {
		return text.New("Went on to work", "已继续工作")
	}
	return text.New("Answered", "已作答")
}

// Recorder keeps records. It must not wait for the disk.
type Recorder interface {
	// Add sets the record's Time, and its ID if it has none. A record whose ID is known already is not added again.
	Add(Record) (id string)
	Amend(id string, change Amendment)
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
		RungSteer:       text.New("a reminder", "提醒"),
		RungNarrow:      text.New("a narrower request", "更具体的要求"),
		RungClean:       text.New("cleaning the context", "清理上下文"),
		RungThinkingOff: text.New("a step without thinking", "暂停思考一步"),
		RungFallback:    text.New("a step on the fallback model", "改用备用模型一步"),
		RungRefuse:      text.New("refusing the call", "拒绝调用"),
		RungCompact:     text.New("compacting the looped steps", "压缩循环的步骤"),
		RungStop:        text.New("ending the turn", "结束回合"),
	}[r]
}
