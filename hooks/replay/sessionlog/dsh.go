package sessionlog

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"
)

const (
	newestDshFormat     = 4
	maxSubagentsOfAStep = 64
)

var (
	dshMessages    = []string{"user/message", "steering/message", "assistant/message", "assistant/attempt", "tool/call", "tool/result"}
	abandonedCodes = []string{"ABORTED", "ABORTED_BEFORE_DISPATCH", "TOOL_NOT_STARTED", "TOOL_OUTCOME_UNKNOWN"}
)

// dshEntry is a line in any format. They differ in where a field sits, never in what its name means.
type dshEntry struct {
	Type      string         `json:"type"`
	Seq       int            `json:"seq"`
	Seq0      int            `json:"seq0"`
	Time      float64        `json:"time"`
	SurfaceOp jsontext.Value `json:"surfaceOp"`
	Data      struct {
		dshMessage
		Message     *dshMessage    `json:"message"`
		Turn        int            `json:"turn"`
		Step        int            `json:"step"`
		Stream      jsontext.Value `json:"stream"`
		Usage       *dshUsage      `json:"usage"`
		Interrupted bool           `json:"interrupted"`
		Inherited   bool           `json:"inherited"`
		Name        string         `json:"name"`
		Arguments   arguments      `json:"arguments"`
		Title       string         `json:"title"`
		ChildID     string         `json:"childId"`
		Error       dshLabels      `json:"error"`
		Goal        dshLabels      `json:"goal"`
		Reason      dshLabels      `json:"reason"`
		Model       string         `json:"model"`
		Provider    string         `json:"provider"`
	} `json:"data"`
}

type dshMessage struct {
	ID         string    `json:"id"`
	CallID     string    `json:"callId"`
	ToolCallID string    `json:"toolCallId"`
	Content    content   `json:"content"`
	IsError    bool      `json:"isError"`
	Source     dshLabels `json:"source"`
	Provenance dshLabels `json:"provenance"`
}

// dshLabels is any of the small objects that say what kind of thing an event is about.
type dshLabels struct {
	Kind     string `json:"kind"`
	Plugin   string `json:"plugin"`
	Model    string `json:"model"`
	Provider string `json:"provider"`
	CallID   string `json:"callId"`
	Code     string `json:"code"`
	Phase    string `json:"phase"`
}

// dshUsage has the disjoint parts of the prompt.
type dshUsage struct {
	Input      int `json:"inputTokens"`
	CacheRead  int `json:"cacheReadTokens"`
	CacheWrite int `json:"cacheWriteTokens"`
}

type dshLog struct {
	// A fork inherits seedLength events in formats 0 and 1, and later all up to a marker.
	seedLength, nextSeq int
	seeded, inheriting  bool

	// These are carried forward, as some formats leave them out.
	now, stepStarted time.Time
	request          hooks.StepStart
	// running counts jobs and background subagents. spawned are the subagents of this step.
	running int
	spawned []string
	// rows gathers the stream of the current reply, which formats 0 and 1 log ahead of it.
	rows []byte
}

func newDshLog(h Header, seedLength int, seeded bool) *dshLog {
	return &dshLog{
		seedLength: seedLength, seeded: seeded && seedLength == 0, inheriting: seeded || seedLength > 0,
		now: h.Created, request: hooks.StepStart{Host: hooks.Host{Subagent: h.Subagent}},
	}
}

func (l *dshLog) read(line []byte, visit func(Event)) error {
	var e dshEntry
	if err := decodeEntry(line, &e, &e.Type, dshMessages); err != nil {
		return err
	}
	data := &e.Data
	switch e.Type { // a fork goes on with these
	case "session/title":
		visit(Event{Kind: Title, Text: data.Title})
	case "request/context":
		l.request.Model = hooks.Model{ID: data.Model, Provider: data.Provider}
	}
	// What replaces other events is a compaction's summary or a pruned result, and nothing that the agent did.
	if l.isInherited(&e, line) || e.SurfaceOp.Kind() == '{' {
		return nil
	}
	if slices.Contains([]string{"step/end", "step/start", "turn/start", "turn/end", "llm/retry", "compaction/start", "compact/start"}, e.Type) {
		l.endAttempt(visit)
	}
	l.now = cmp.Or(timeOf(int64(e.Time)), l.now)
	l.request.Turn, l.request.Step = cmp.Or(data.Turn, l.request.Turn), cmp.Or(data.Step, l.request.Step)

	message := cmp.Or(data.Message, &data.dshMessage)
	switch e.Type {
	case "assistant/chunk", "reasoning-chunks", "text-chunks", "tool-call-chunks":
		if len(l.rows)+len(line) >= maxLineBytes {
			return text.New("the reply is longer than the limit of %d MiB", "这条回复超过了 %d MiB 的上限", maxLineBytes>>20)
		}
		l.rows = append(append(l.rows, ','), line...)
	case "step/start":
		l.stepStarted, l.spawned = l.now, nil
	case "assistant/message":
		if source := cmp.Or(message.Source, message.Provenance); source.Model != "" {
			l.request.Model = hooks.Model{ID: source.Model, Provider: source.Provider}
		}
		visit(l.reply(dshReply{message.Content.blocks(), data.Stream, data.Usage, true, data.Interrupted}))
	case "assistant/attempt":
		visit(l.reply(dshReply{stream: data.Stream}))
	case "user/message", "steering/message":
		visit(l.input(message))
	case "tool/call":
		visit(Event{Kind: Call, Time: l.now, ID: data.CallID, Tool: data.Name, Text: string(data.Arguments)})
	case "tool/result":
		visit(l.result(message, data.Error.Code))
	case "turn/end":
		visit(Event{Kind: TurnEnd, Time: l.now, Text: data.Reason.Kind})
	case "goal/change":
		l.request.Host.GoalActive = data.Goal.Phase == "active"
	case "job/registered":
		l.running++
	case "job/settled":
		l.running = max(0, l.running-1)
	case "subagent/catalog":
		l.spawned = append(l.spawned[:min(len(l.spawned), maxSubagentsOfAStep)], data.ChildID)
	case "session/end-seed": // the session was opened again
		if l.running = 0; data.Inherited && l.seeded { // a fork of a fork
			visit(Event{Kind: Fork})
		}
	}
	return nil
}

func (l *dshLog) input(m *dshMessage) Event {
	source := m.Source.Kind
	switch source {
	case "plugin":
		source += ":" + m.Source.Plugin
	case "subagent-settled":
		l.running = max(0, l.running-1)
	}
	return Event{Kind: Input, Time: l.now, ID: m.ID, Source: source, Text: m.Content.text()}
}

func (l *dshLog) result(m *dshMessage, errorCode string) Event {
	e := Event{
		Kind: Result, Time: l.now, ID: cmp.Or(m.ToolCallID, m.CallID, m.Source.CallID), Text: m.Content.text(),
		Failed: m.IsError, Abandoned: slices.Contains(abandonedCodes, errorCode),
	}
	for _, block := range m.Content {
		e.ID, e.Failed = cmp.Or(e.ID, block.CallID), e.Failed || block.IsError
	}
	// A result names a subagent only to say that it has started in the background.
	if slices.ContainsFunc(l.spawned, func(id string) bool { return strings.Contains(e.Text, id) }) {
		l.running++
	}
	return e
}

func (l *dshLog) isInherited(e *dshEntry, line []byte) bool {
	switch {
	case !l.inheriting:
		return false
	case l.seeded:
		l.inheriting = e.Type != "session/end-seed" || !e.Data.Inherited
		return true
	}
	l.nextSeq = cmp.Or(e.Seq, e.Seq0, l.nextSeq)
	l.inheriting = l.nextSeq < l.seedLength
	l.nextSeq += max(1, readStream(slices.Concat([]byte("["), line, []byte("]"))).deltas) // a packed row stands for one event a delta
	return l.inheriting
}

// endAttempt reports chunks that no message has claimed.
func (l *dshLog) endAttempt(visit func(Event)) {
	if len(l.rows) > 0 {
		visit(l.reply(dshReply{}))
	}
}

func (l *dshLog) end(visit func(Event)) error {
	if l.endAttempt(visit); l.inheriting && l.seeded {
		return text.New("it is a fork, but nothing marks where its own history starts", "这是分叉出来的会话，却没有标明它自己的历史从哪里开始")
	}
	return nil
}
