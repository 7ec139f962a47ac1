package replay

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"

	"github.com/klauspost/compress/zstd"
)

const (
	deltaChars = 4
	deltaGapMs = 10
	// Formats 0 and 1 write a row of deltas with each batch.
	deltasPerRow = 20
)

var (
	allFormats = []int{0, 1, 2, 3, 4}
	logStart   = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	compressor = sync.OnceValue(func() *zstd.Encoder {
		encoder, _ := zstd.NewWriter(nil)
		return encoder
	})
)

type object = map[string]any

// logWriter writes a session as dsh would in one of its formats.
type logWriter struct {
	format        int
	header        object
	lines         [][]byte
	seq, now      int64
	turn, step    int
	model         string
	contextTokens int
}

func newLog(format int, id string) *logWriter {
	w := &logWriter{format: format, now: logStart.UnixMilli(), model: "flash", contextTokens: 3000}
	w.header = object{"type": "session", "version": format, "id": id, "createdAt": w.now, "delegationDepth": 0}
	return w
}

func marshal(value any) []byte {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

func (w *logWriter) event(kind string, data object, rest ...string) *logWriter {
	w.lines = append(w.lines, fmt.Appendf(nil, `{"type":%q,"seq":%d,"time":%d,"data":%s%s}`+"\n", kind, w.seq, w.now, marshal(data), strings.Join(rest, "")))
	w.seq++
	return w
}

func (w *logWriter) inStep(data object) object {
	data["turn"], data["step"] = w.turn, w.step
	return data
}

const appended = `,"surfaceOp":"append"`

func textBlocks(text string) []object { return []object{{"type": "text", "text": text}} }

func (w *logWriter) titled(title string) *logWriter {
	return w.event("session/title", object{"title": title})
}

func (w *logWriter) ask(text string) *logWriter {
	return w.startTurn().user(text).event("request/context", object{"model": w.model})
}

func (w *logWriter) user(text string) *logWriter { return w.from("user", text) }

func (w *logWriter) message(id string, source object, text string) *logWriter {
	if plugin, ok := strings.CutPrefix(source["kind"].(string), "plugin:"); ok && w.format < 4 {
		source = object{"kind": "plugin", "plugin": plugin}
	}
	return w.event("user/message", object{"id": id, "role": "user", "content": textBlocks(text), "source": source}, appended)
}

func (w *logWriter) from(source, text string) *logWriter {
	return w.message("", object{"kind": source}, text)
}

// guard writes a notice as release 0.1.0 did, with an id that tells nothing.
func (w *logWriter) guard(text string) *logWriter { return w.from(hooks.Source, text) }

func (w *logWriter) goal(phase string) *logWriter {
	return w.event("goal/change", object{"goal": object{"phase": phase}})
}

func (w *logWriter) startTurn() *logWriter {
	w.turn, w.step = w.turn+1, 0
	return w.event("turn/start", object{"turn": w.turn})
}

func (w *logWriter) end(reason string) *logWriter {
	return w.event("turn/end", object{"turn": w.turn, "reason": object{"kind": reason}})
}

// said is a scripted reply.
type said struct {
	think, say       string
	tool, args       string
	result           string
	isError          bool
	kept             string // the guard cut the reasoning down to this
	finish           string // "error" makes it a failed attempt, and "aborted" a stopped reply
	toolMilliseconds int64
}

func (w *logWriter) startStep() {
	w.step++
	w.event("step/start", w.inStep(object{}))
}

func (w *logWriter) steps(replies ...said) *logWriter {
	for _, s := range replies {
		w.startStep()
		if s.finish == "error" {
			w.reply(s.logged())
			w.event("llm/retry", w.inStep(object{}))
			s = said{say: "Done on the second try."}
		}
		w.reply(s.logged())
		if s.tool != "" {
			w.call(w.callID(0), s.tool, s.args)
			w.now += s.toolMilliseconds
			w.event("tool/result", w.result(w.callID(0), s), appended)
		}
		w.event("step/end", w.inStep(object{}))
	}
	return w
}

func (w *logWriter) callID(n int) string { return fmt.Sprintf("call_%d_%d_%d", w.turn, w.step, n) }

// loggedReply is a reply as dsh got it from the bridge.
type loggedReply struct {
	blocks          []loggedBlock
	usage           bool
	finish, failure string
}

const reasoningBlock, textBlock, callBlock = "reasoning", "text", "tool-call"

var whereOf = map[string]rule.Where{reasoningBlock: rule.Reasoning, textBlock: rule.Answer, callBlock: rule.Arguments}

// streamed is a block as the model sent it.
type streamed struct{ Type, Tool, Text string }

type loggedBlock struct {
	streamed
	stored string
	added  bool // by the guard, in one piece
}

func (r *loggedReply) add(blockType, tool, text string) {
	if text != "" {
		r.blocks = append(r.blocks, loggedBlock{streamed{blockType, tool, text}, text, false})
	}
}

func (s said) logged() loggedReply {
	r := loggedReply{finish: cmp.Or(s.finish, "stop"), usage: s.kept == "" && s.finish != "error" && s.finish != "aborted"}
	if r.add(reasoningBlock, "", s.think); s.kept != "" {
		r.blocks[0].stored = s.kept
	}
	if r.add(textBlock, "", s.say); s.say == gaveUp {
		r.blocks[len(r.blocks)-1].added, r.usage = true, r.usage && s.think != ""
	}
	r.add(callBlock, s.tool, s.args)
	return r
}

func (w *logWriter) reply(r loggedReply) {
	stream, content, calls := []object{}, []object{}, 0
	chunk := func(chunk object) {
		if w.format < 2 {
			w.event("assistant/chunk", w.inStep(object{"chunk": chunk}))
		} else {
			stream = append(stream, object{"type": "chunk", "time": w.now, "chunk": chunk})
		}
	}
	for index, block := range r.blocks {
		chunk(object{"type": "block-start", "index": index, "blockType": block.Type})
		if block.added {
			chunk(object{"type": "text-delta", "index": index, "text": block.Text})
		} else {
			stream = append(stream, w.deltas(block.streamed, index)...)
		}
		if content = append(content, object{"type": block.Type, "text": block.stored}); block.Type == callBlock {
			content[index] = object{"type": block.Type, "id": w.callID(calls), "name": block.Tool, "arguments": block.stored}
			calls++
		}
	}
	for index, block := range content {
		chunk(object{"type": "block-end", "index": index, "block": block})
	}
	data := w.inStep(object{"message": object{"role": "assistant", "content": content, "source": object{"kind": "model", "model": w.model}}})
	if r.usage {
		data["usage"] = object{"inputTokens": 100, "cacheReadTokens": w.contextTokens - 100, "outputTokens": 50}
		chunk(object{"type": "usage", "usage": data["usage"]})
	}
	chunk(object{"type": "finish", "reason": object{"kind": r.finish, "failure": object{"message": r.failure}}})
	if w.format >= 2 {
		data["stream"] = stream
	}
	if r.finish == "aborted" {
		data["interrupted"] = true
	}
	switch {
	case r.finish != "error":
		w.event("assistant/message", data, appended)
	case w.format >= 2:
		w.event("assistant/attempt", w.inStep(object{"stream": stream}))
	}
}

// deltas returns a block's packed deltas, or in formats 0 and 1 logs them.
func (w *logWriter) deltas(block streamed, index int) (records []object) {
	blockType, text := block.Type, block.Text
	var all []string
	for delta := range slices.Chunk([]rune(text), deltaChars) {
		all = append(all, string(delta))
	}
	key, perRow := "texts", len(all)
	if blockType == "tool-call" {
		key = "args"
	}
	if w.format < 2 {
		perRow = deltasPerRow
	}
	for texts := range slices.Chunk(all, perRow) {
		row := object{"index": index, "name": block.Tool, "dt": slices.Repeat([]int{deltaGapMs}, len(texts)-1), key: texts}
		if w.format < 2 {
			w.lines = append(w.lines, fmt.Appendf(nil, `{"type":"%s-chunks","seq0":%d,"time0":%d,"data":%s}`+"\n", blockType, w.seq, w.now, marshal(w.inStep(row))))
			w.seq += int64(len(texts))
		} else {
			row["type"], row["time0"] = blockType+"-chunks", w.now
			records = append(records, row)
		}
		w.now += deltaGapMs * int64(len(texts))
	}
	return records
}

func (w *logWriter) call(id, tool, arguments string) {
	w.event("tool/call", w.inStep(object{"callId": id, "name": tool, "arguments": arguments}))
}

func (w *logWriter) result(id string, s said) object {
	message := object{"toolCallId": id, "content": textBlocks(s.result), "isError": s.isError}
	if w.format < 4 {
		message["type"] = "tool-result"
		message = object{"content": []object{message}}
	}
	message["source"] = object{"kind": "tool", "callId": id}
	return w.inStep(object{"message": message})
}

// fork starts a session that inherits everything so far.
func (w *logWriter) fork(id string) *logWriter {
	child := *w
	child.header, child.lines = newLog(w.format, id).header, slices.Clone(w.lines)
	child.header["parentSession"] = w.header["id"]
	if w.format < 2 {
		child.header["seedLength"] = w.seq
		return child.event("session/end-seed", object{})
	}
	child.header["isSeeded"] = true
	return child.event("session/end-seed", object{"inherited": true})
}

func (w *logWriter) headerLine() []byte { return append(marshal(w.header), '\n') }

func (w *logWriter) plain() []byte { return append(w.headerLine(), bytes.Join(w.lines, nil)...) }

// zstd writes the header and each batch of events as a frame of its own.
func (w *logWriter) zstd() []byte { return append(frame(w.headerLine()), w.eventFrames()...) }

func (w *logWriter) eventFrames() (frames []byte) {
	for batch := range slices.Chunk(w.lines, 3) {
		frames = append(frames, frame(bytes.Join(batch, nil))...)
	}
	return frames
}

func frame(text []byte) []byte { return compressor().EncodeAll(text, nil) }

func writeFile(t testing.TB, path string, content []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// save lays logs out as dsh would, and returns their folder.
func save(t testing.TB, logs ...*logWriter) string {
	t.Helper()
	folder := filepath.Join(t.TempDir(), "dsh 主目录")
	for _, w := range logs {
		name := strings.Replace(fmt.Sprintf("session.v%d.jsonl.zstd", w.format), ".v0", "", 1)
		writeFile(t, filepath.Join(folder, "--project--", w.header["id"].(string), name), w.zstd())
	}
	return folder
}
