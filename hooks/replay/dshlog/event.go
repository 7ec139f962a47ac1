package dshlog

import (
	"strings"
	"time"
)

// Kind is the kind of an event, whichever format it came in.
type Kind int

const (
	ignored Kind = iota
	// Title names the session, in Text.
	Title
	// Route names the Model of the requests that follow.
	Route
	// Goal has the phase of the session's goal in Text.
	Goal
	// Spawn names a new subagent in Child, between its call and that call's result.
	Spawn
	TurnStart
	// TurnEnd has the reason in Text.
	TurnEnd
	StepStart
	// Input is a message to the model, from a person or a plugin.
	Input
	// Reply is a message from the model.
	Reply
	// Attempt is a reply that failed or was retried. It has a Stream and no Blocks.
	Attempt
	Call
	Result
	// Fork says that all earlier events were inherited from another session.
	Fork

	streamRow
	attemptOver
	seedEnd
)

// Event is one thing that happened in a session. Each kind fills only the fields that it has.
type Event struct {
	Kind       Kind
	Time       time.Time
	Turn, Step int
	Text       string
	Blocks     []Block

	// Source is "user" for a person, and "plugin:NAME" for a plugin. ID is the message's own.
	Source, ID string
	// Child is the subagent that a message comes from.
	Child string

	Model         string
	HasUsage      bool
	ContextTokens int
	Interrupted   bool
	Stream        Stream

	CallID, Tool, Arguments string
	Failed                  bool
	// Abandoned marks a result that dsh made up for a call that was stopped or never ran.
	Abandoned bool

	seq                 int64
	replaces, inherited bool
}

// The types of block that a model writes.
const (
	ReasoningBlock = "reasoning"
	TextBlock      = "text"
	CallBlock      = "tool-call"
)

// Block is part of a message. The Text of a call is its arguments, and that of a type not named above is its JSON.
type Block struct{ Type, Text, Tool, CallID string }

// Content returns the text of all blocks.
func (e *Event) Content() string {
	texts := make([]string, len(e.Blocks))
	for i, block := range e.Blocks {
		texts[i] = block.Text
	}
	return strings.Join(texts, "\n")
}

// kindOf ignores the calls nested in run_code, as the live guard does.
func kindOf(eventType []byte) Kind {
	switch string(eventType) {
	case "assistant/chunk", "reasoning-chunks", "text-chunks", "tool-call-chunks":
		return streamRow
	case "session/title":
		return Title
	case "request/context":
		return Route
	case "goal/change":
		return Goal
	case "subagent/catalog":
		return Spawn
	case "turn/start":
		return TurnStart
	case "turn/end":
		return TurnEnd
	case "step/start":
		return StepStart
	case "step/end", "llm/retry", "compaction/start", "compact/start":
		return attemptOver
	case "user/message", "steering/message":
		return Input
	case "assistant/message":
		return Reply
	case "assistant/attempt":
		return Attempt
	case "tool/call":
		return Call
	case "tool/result":
		return Result
	case "session/end-seed":
		return seedEnd
	}
	return ignored
}
