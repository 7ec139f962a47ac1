package replay

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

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
	w.turn, w.step = w.turn+1, 0
	w.event("turn/start", object{"turn": w.turn})
	return w.user(text).event("request/context", object{"model": w.model})
}

func (w *logWriter) user(text string) *logWriter {
	return w.event("user/message", object{"role": "user", "content": textBlocks(text), "source": object{"kind": "user"}}, appended)
}

func (w *logWriter) plugin(name, text string) *logWriter {
	source := object{"kind": "plugin", "plugin": name, "form": "notice", "summary": "Notice"}
	if w.format >= 4 {
		source = object{"kind": "plugin:" + name, "form": "notice", "summary": "Notice"}
	}
	return w.event("user/message", object{"role": "user", "content": textBlocks(text), "source": source}, appended)
}

func (w *logWriter) guard(text string) *logWriter { return w.plugin("dsh-repeat-guard-go", text) }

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

func (w *logWriter) steps(replies ...said) *logWriter {
	for _, s := range replies {
		w.step++
		w.event("step/start", w.inStep(object{}))
		if s.finish == "error" {
			w.reply(s)
			w.event("llm/retry", w.inStep(object{}))
			s = said{say: "Done on the second try."}
		}
		w.reply(s)
		if s.tool != "" {
			w.call(s)
		}
		w.event("step/end", w.inStep(object{}))
	}
	return w
}

func (w *logWriter) callID() string { return fmt.Sprintf("call_%d_%d", w.turn, w.step) }

func (w *logWriter) reply(s said) {
	stream, content := []object{}, []object{}
	chunk := func(chunk object) {
		if w.format < 2 {
			w.event("assistant/chunk", w.inStep(object{"chunk": chunk}))
		} else {
			stream = append(stream, object{"type": "chunk", "time": w.now, "chunk": chunk})
		}
	}
	block := func(blockType, sent string, stored object) {
		if sent != "" {
			chunk(object{"type": "block-start", "index": len(content), "blockType": blockType})
			stream = append(stream, w.deltas(blockType, len(content), sent)...)
			stored["type"] = blockType
			content = append(content, stored)
		}
	}
	stored, finish := s.think, "stop"
	if s.kept != "" {
		stored = s.kept
	}
	block("reasoning", s.think, object{"text": stored})
	block("text", s.say, object{"text": s.say})
	block("tool-call", s.args, object{"id": w.callID(), "name": s.tool, "arguments": s.args})
	for index, block := range content {
		chunk(object{"type": "block-end", "index": index, "block": block})
	}
	data := w.inStep(object{"message": object{"role": "assistant", "content": content, "source": object{"kind": "model", "model": w.model}}})
	if s.kept == "" && s.finish != "error" && s.finish != "aborted" && (s.think != "" || !strings.HasPrefix(s.say, marker)) {
		data["usage"] = object{"inputTokens": 100, "cacheReadTokens": w.contextTokens - 100, "outputTokens": 50}
		chunk(object{"type": "usage", "usage": data["usage"]})
	}
	if s.finish != "" {
		finish = s.finish
	}
	chunk(object{"type": "finish", "reason": object{"kind": finish}})
	if w.format >= 2 {
		data["stream"] = stream
	}
	if s.finish == "aborted" {
		data["interrupted"] = true
	}
	switch {
	case s.finish != "error":
		w.event("assistant/message", data, appended)
	case w.format >= 2:
		w.event("assistant/attempt", w.inStep(object{"stream": stream}))
	}
}

// deltas returns a block's packed deltas, or in formats 0 and 1 logs them.
func (w *logWriter) deltas(blockType string, index int, text string) (records []object) {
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
		row := object{"index": index, "dt": slices.Repeat([]int{deltaGapMs}, len(texts)-1), key: texts}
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

func (w *logWriter) call(s said) {
	w.event("tool/call", w.inStep(object{"callId": w.callID(), "name": s.tool, "arguments": s.args}))
	w.now += s.toolMilliseconds
	w.event("tool/result", w.result(s), appended)
}

func (w *logWriter) result(s said) object {
	message := object{"toolCallId": w.callID(), "content": textBlocks(s.result), "isError": s.isError}
	if w.format < 4 {
		message["type"] = "tool-result"
		message = object{"content": []object{message}}
	}
	message["source"] = object{"kind": "tool", "callId": w.callID()}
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
