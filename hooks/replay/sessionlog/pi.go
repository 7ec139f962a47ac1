package sessionlog

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
)

const (
	newestPiFormat = 3
	// piNotice is the customType of the guard's messages.
	piNotice = "repeat-guard"
)

var (
	piMessages = []string{"message", "custom_message"}
	piFinishes = map[string]string{"toolUse": "tool-calls", "length": "max-tokens"}
)

type piEntry struct {
	Type       string    `json:"type"`
	ID         string    `json:"id"`
	ParentID   string    `json:"parentId"`
	Timestamp  time.Time `json:"timestamp"`
	Name       string    `json:"name"`
	Message    piMessage `json:"message"`
	CustomType string    `json:"customType"`
	Content    content   `json:"content"`
	// Details has any shape that an extension gives it.
	Details jsontext.Value `json:"details"`
}

type piMessage struct {
	Role         string  `json:"role"`
	Content      content `json:"content"`
	Timestamp    float64 `json:"timestamp"`
	Provider     string  `json:"provider"`
	Model        string  `json:"model"`
	StopReason   string  `json:"stopReason"`
	ErrorMessage string  `json:"errorMessage"`
	ToolCallID   string  `json:"toolCallId"`
	IsError      bool    `json:"isError"`
	Usage        struct {
		Input      int `json:"input"`
		Output     int `json:"output"`
		CacheRead  int `json:"cacheRead"`
		CacheWrite int `json:"cacheWrite"`
	} `json:"usage"`
}

// piLog reads a tree of entries. pi only appends, so each branch is a run of lines, and is read once.
type piLog struct {
	// A fork begins with a copy of the entries from before forkedAt.
	forkedAt time.Time
	leaf     string
	now      time.Time

	// pi logs no turns. One lasts from a message of the user's until a reply that made no call is followed by another.
	turn, step int
	inTurn     bool
	finish     string // of the latest reply, until something follows it
}

func newPiLog(h Header, isFork bool) *piLog {
	if isFork {
		return &piLog{forkedAt: h.Created}
	}
	return new(piLog)
}

func (l *piLog) read(line []byte, visit func(Event)) error {
	var e piEntry
	if err := decodeEntry(line, &e, &e.Type, piMessages); err != nil {
		return err
	}
	if e.Type == "session_info" {
		visit(Event{Kind: Title, Text: e.Name})
	}
	if e.ParentID != l.leaf { // the model of this branch never saw the one before it
		l.endTurn(visit)
		visit(Event{Kind: TurnEnd, Time: l.now, Text: "disposed"})
	}
	if l.leaf = e.ID; e.Timestamp.Before(l.forkedAt) {
		return nil
	}
	l.now = cmp.Or(timeOf(e.Timestamp.UnixMilli()), l.now)
	switch m := &e.Message; {
	case e.Type == "custom_message":
		input := Event{Kind: Input, Time: l.now, Source: "plugin:" + e.CustomType, Text: e.Content.text()}
		if e.CustomType == piNotice {
			var details struct {
				ID string `json:"id"`
			}
			_ = json.Unmarshal(e.Details, &details) // without an id its rule is unknown
			input.Source, input.ID = hooks.Source, details.ID
		}
		l.finish = ""
		visit(input)
	case m.Role == "user":
		if l.finish != "" {
			l.endTurn(visit)
		}
		visit(Event{Kind: Input, Time: l.now, Source: "user", Text: m.Content.text()})
	case m.Role == "assistant":
		l.reply(m, visit)
	case m.Role == "toolResult":
		l.finish = ""
		visit(Event{Kind: Result, Time: l.now, ID: m.ToolCallID, Text: m.Content.text(), Failed: m.IsError})
	}
	return nil
}

func (l *piLog) reply(m *piMessage, visit func(Event)) {
	if !l.inTurn {
		l.turn, l.step, l.inTurn = l.turn+1, 0, true
	}
	if l.finish != "error" { // not a retry
		l.step++
	}
	l.finish = cmp.Or(piFinishes[m.StopReason], m.StopReason)
	r := &Response{
		Request: hooks.StepStart{Model: hooks.Model{ID: m.Model, Provider: m.Provider}, Turn: l.turn, Step: l.step},
		Started: cmp.Or(timeOf(int64(m.Timestamp)), l.now), Blocks: m.Content.blocks(), Finish: l.finish, Failure: m.ErrorMessage,
		Stored: true, Complete: m.Usage.Output > 0, ContextTokens: m.Usage.Input + m.Usage.CacheRead + m.Usage.CacheWrite,
	}
	if at := slices.IndexFunc(r.Blocks, isMarkedAnswer); at >= 0 && hooks.RuleNamedIn(r.Blocks[at].Text) != nil {
		r.Ending = r.Blocks[at].Text
		r.Blocks = slices.Delete(r.Blocks, at, at+1)
	}
	// pi does not time the deltas, so a part of a reply is given its share of the whole.
	took, size := max(0, l.now.Sub(r.Started)), 1
	for _, block := range r.Blocks {
		size += len(block.Text)
	}
	r.StreamTime = func(block, offset int) time.Duration {
		return took / time.Duration(size) * time.Duration(len(r.Blocks[block].Text)-offset)
	}
	visit(Event{Kind: Reply, Time: l.now, Response: r})
	for _, block := range r.Blocks {
		if block.Where == rule.Arguments {
			visit(Event{Kind: Call, Time: l.now, ID: block.CallID, Tool: block.Tool, Text: block.Text})
		}
	}
}

func (l *piLog) endTurn(visit func(Event)) {
	reason := "aborted"
	if l.finish == "stop" || l.finish == "max-tokens" || l.finish == "error" {
		reason = "completed"
	}
	visit(Event{Kind: TurnEnd, Time: l.now, Text: reason})
	l.inTurn, l.finish = false, ""
}

func (l *piLog) end(visit func(Event)) error {
	if l.finish != "" && l.finish != "tool-calls" { // otherwise the turn may still be running
		l.endTurn(visit)
	}
	return nil
}
