package hooks

import "dsh-repeat-guard/hooks/rule"

// Events are facts. The bridge reports them as they happen, and scan reports them from a log.

// Message is one that has just entered a session, from anyone but the model.
type Message struct {
	Session string `json:"session"`
	// Source is dsh's kind of sender, such as "user", "goal" or "plugin:NAME".
	Source string `json:"source"`
	Text   string `json:"text"`
	// Subagent: the session is one. Its task comes before any request that could say so.
	Subagent bool `json:"subagent,omitempty"`
}

// History is the part of a request's messages that the guard has not read yet, oldest first, without the model's own.
type History struct {
	Session  string     `json:"session"`
	Messages []Quotable `json:"messages"`
	// UpTo names the last of them, and comes back as Opened.ReadUpTo.
	UpTo string `json:"upTo"`
}

// Quotable is a message or a tool result that the model may quote.
type Quotable struct {
	Source string `json:"source"`
	Text   string `json:"text"`
}

// StepStart is a model request that is about to be made.
type StepStart struct {
	// Stream is a number of the sender's choice, by which later events name this request.
	Stream  int64  `json:"stream"`
	Session string `json:"session"`
	Title   string `json:"title,omitempty"`
	// Parent is the session that a subagent works for.
	Parent string `json:"parent,omitempty"`
	// Folder is the session's working folder.
	Folder string `json:"folder,omitempty"`
	Model  Model  `json:"model"`
	Turn   int    `json:"turn"`
	Step   int    `json:"step"`
	Host   Host   `json:"host"`
	// Tools names those that the request offers.
	Tools []string `json:"tools,omitempty"`
	// Held is the turn's latest Remedy.Hold.
	Held string `json:"held,omitempty"`
	// Rejoined: the stream began under an earlier engine, and is sent again from its start.
	Rejoined bool `json:"rejoined,omitempty"`
}

// Model is a model by each of the names that a user may know it by.
type Model struct {
	ID       string `json:"id"`
	Provider string `json:"provider,omitempty"`
	// Name is what the agent's picker shows.
	Name string `json:"name,omitempty"`
}

// Host is what the agent and the route are like for one request, and so which remedies they offer.
type Host struct {
	Headless   bool `json:"headless,omitempty"`
	Subagent   bool `json:"subagent,omitempty"`
	GoalActive bool `json:"goalActive,omitempty"`
	// Waiting: a background job or a subagent of this session is running, and will wake it.
	Waiting bool `json:"waiting,omitempty"`
	// DropsReasoning: the route does not send back the reasoning of a reply that was rewritten.
	DropsReasoning bool `json:"dropsReasoning,omitempty"`
	// MayDemandSignature: the provider may refuse a call of the current turn that has no signed thinking before it.
	MayDemandSignature bool `json:"mayDemandSignature,omitempty"`
	CanCompact         bool `json:"canCompact,omitempty"`
	CanEditHistory     bool `json:"canEditHistory,omitempty"`
	CanTurnThinkingOff bool `json:"canTurnThinkingOff,omitempty"`
}

// Part is the next piece of one block of a reply.
type Part struct {
	Stream int64      `json:"stream"`
	Block  int        `json:"block"`
	Where  rule.Where `json:"where"`
	// Tool names the call that arguments belong to.
	Tool string `json:"tool,omitempty"`
	Text string `json:"text"`
}

// StepEnd is the end of a reply.
type StepEnd struct {
	Stream int64 `json:"stream"`
	// Finish is dsh's kind of finish, such as "stop", "max-tokens" or "error". It is empty for a reply that was left unfinished.
	Finish string `json:"finish,omitempty"`
	// Failure is the message of an error.
	Failure string `json:"failure,omitempty"`
}

// Call is a tool call that is about to run.
type Call struct {
	Session   string `json:"session"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	// Started is in milliseconds since 1970.
	Started int64 `json:"started"`
}

// Result is a tool call that has run. A refused one has none.
type Result struct {
	Call
	Ended   int64  `json:"ended"`
	Content string `json:"content"`
	IsError bool   `json:"isError,omitempty"`
	// Reminded: dsh's own reminder has spoken on this call.
	Reminded bool `json:"reminded,omitempty"`
	// ConcludesTurn: a note would make dsh run one more step.
	ConcludesTurn bool `json:"concludesTurn,omitempty"`
}

// Confirmation says that a remedy was applied. Nothing is counted before it.
type Confirmation struct {
	Session string `json:"session"`
	Remedy  int    `json:"remedy"`
	// Before and After are the text on either side of a cut point.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Receipt is the remedy's own.
	Receipt string `json:"receipt,omitempty"`
}

// NoEffect says that the latest rung changed nothing: there was nothing to clean, the provider refused the
// changed request, or the agent did not compact.
type NoEffect struct {
	Session string `json:"session"`
}

// TurnEnd is the end of a turn.
type TurnEnd struct {
	Session string `json:"session"`
	// Reason is dsh's kind of end, such as "completed" or "aborted", or "disposed" when the session itself is closed.
	Reason string `json:"reason"`
}

// Switch turns the guard off, or on again, for one session and its subagents.
type Switch struct {
	Session string `json:"session"`
	Off     bool   `json:"off"`
}
