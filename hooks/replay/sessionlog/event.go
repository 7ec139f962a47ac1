// Package sessionlog reads the session logs of dsh and pi as one kind of event. It never writes.
package sessionlog

import (
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/rule"
)

// Header is a log's first line.
type Header struct {
	Agent    *agents.Profile
	Format   int
	ID       string
	Created  time.Time
	Subagent bool
	Parent   string // of a subagent
}

// Kind is the kind of an event, whichever log it came from.
type Kind int

const (
	// Title names the session, in Text.
	Title Kind = iota + 1
	// Input is a message to the model, from a person or a plugin.
	Input
	// Reply is the answer to one request, even if that failed.
	Reply
	Call
	Result
	// TurnEnd has the reason in Text.
	TurnEnd
	// Fork says that all earlier events were inherited from another session.
	Fork
)

// Event is one thing that happened in a session. Each kind fills only the fields that it has.
type Event struct {
	Kind Kind
	Time time.Time
	// Text is that of a message or a result, or the arguments of a call.
	Text string
	// ID is that of a message, or of the call that a Call or a Result belongs to.
	ID string
	// Source is the sender of an Input: "user" for a person, and "plugin:NAME" for a plugin.
	Source string
	Tool   string
	Failed bool
	// Abandoned marks a result that the agent made up for a call that was stopped or never ran.
	Abandoned bool
	*Response
}

// Response is what a log states of a Reply.
type Response struct {
	Request hooks.StepStart
	Started time.Time
	// Blocks are the model's own, before any cut if the log has kept that.
	Blocks []Block
	// Finish and Failure are as in hooks.StepEnd.
	Finish, Failure string
	// Stored: it became a message of the session. Shortened: without some of what the model sent.
	Stored, Shortened bool
	// Complete: it has usage, which comes last, so nothing cut it off.
	Complete      bool
	ContextTokens int
	// Ending is the answer with which the guard ended the turn here.
	Ending string
	// StreamTime returns how long one of Blocks took, from a byte offset to its end.
	StreamTime func(block, offset int) time.Duration
}

// Block is part of a reply. The Text of a call is its arguments.
type Block struct {
	Where              rule.Where
	Text, Tool, CallID string
}

// Last returns the reply's last block, or the zero Block.
func (r *Response) Last() Block {
	if len(r.Blocks) == 0 {
		return Block{}
	}
	return r.Blocks[len(r.Blocks)-1]
}
