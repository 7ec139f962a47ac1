// Package dshlog reads dsh's session logs, in formats 0 to 4, as one kind of event. It never writes.
package dshlog

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"time"

	"dsh-repeat-guard/hooks/text"
)

const (
	newestFormat = 4
	// Past this many bad lines the rest of a file is not worth the wait.
	maxBadLines = 100
)

var errUnmarkedFork error = text.New("it is a fork, but nothing marks where its own history starts", "这是分叉出来的会话，却没有标明它自己的历史从哪里开始")

// Header is a log's first line.
type Header struct {
	Format    int
	ID        string
	Created   time.Time
	Subagent  bool
	Depth     int    // 1 for a subagent, 2 for its own
	Parent    string // of a subagent
	seedCount int64  // formats 0 and 1: how many events a fork inherited
	seeded    bool   // later formats: a marker ends what a fork inherited
}

// Reader reads one log after another, with the same buffers. The zero value is ready.
type Reader struct {
	lines   lines
	decoder decoder
	header  Header

	inheriting bool
	nextSeq    int64
	// Events carry these forward, as some formats leave them out.
	now        time.Time
	turn, step int
	// rows gathers the stream of the current reply, which formats 0 and 1 log ahead of it.
	rows []byte
}

// Open starts on a log and reads its header.
func (r *Reader) Open(log io.Reader) (Header, error) {
	if err := r.lines.reset(log); err != nil {
		return Header{}, err
	}
	line, _, err := r.lines.next()
	if errors.Is(err, io.EOF) {
		return Header{}, text.New("it is empty, or ends before its header", "文件是空的，或者连文件头都不完整")
	} else if err != nil {
		return Header{}, err
	}
	if r.header, err = parseHeader(line); err != nil {
		return Header{}, err
	}
	r.inheriting = r.header.seeded || r.header.seedCount > 0
	r.nextSeq, r.now, r.turn, r.step, r.rows = 0, r.header.Created, 0, 0, r.rows[:0]
	return r.header, nil
}

func parseHeader(line []byte) (Header, error) {
	var h struct {
		Type, ID, Origin, ParentSession        string
		Version                                json.RawMessage
		CreatedAt, SeedLength, DelegationDepth int64
		IsSeeded                               bool
	}
	err := json.Unmarshal(line, &h)
	var format int
	switch {
	case h.Type != "session":
		return Header{}, text.New("not a dsh log: its first line is not a session header", "不是 dsh 日志：第一行不是会话的文件头")
	case h.Version == nil:
		return Header{}, text.New("its header has no format version", "文件头里没有格式版本")
	case json.Unmarshal(h.Version, &format) != nil || format < 0 || format > newestFormat:
		return Header{}, text.New("unknown log format version %.20s: this release reads 0 to %d", "未知的日志格式版本 %.20s：当前版本能读取 0 到 %d", h.Version, newestFormat)
	case err != nil:
		return Header{}, text.New("damaged header: %s", "文件头已损坏：%s", text.Cause(err))
	}
	const idLength = 200
	subagent := h.Origin == "subagent" || h.DelegationDepth > 0
	if !subagent {
		h.ParentSession = ""
	}
	return Header{
		Format: format, ID: text.Clip(h.ID, idLength), Created: timeOf(h.CreatedAt),
		Subagent: subagent, Depth: int(h.DelegationDepth), Parent: text.Clip(h.ParentSession, idLength),
		seedCount: h.SeedLength, seeded: h.IsSeeded && h.SeedLength == 0,
	}, nil
}

// Each passes the session's own events to visit, which must not keep them. It reads as far as it can,
// stepping over bad lines, and returns the first damage that it met.
func (r *Reader) Each(visit func(*Event)) error {
	defer r.endAttempt(visit)
	var damage error
	for bad := 0; bad < maxBadLines; {
		line, finished, err := r.lines.next()
		if errors.Is(err, io.EOF) {
			if r.inheriting && r.header.seeded {
				return cmp.Or(damage, errUnmarkedFork)
			}
			return damage
		} else if err != nil {
			return cmp.Or(damage, err)
		}
		event, err := r.decoder.decode(line)
		switch {
		case err == nil:
			damage = cmp.Or(damage, r.handle(event, line, visit))
		case finished: // an unfinished line is still being written
			bad++
			damage = cmp.Or(damage, r.lines.damaged(text.New("not a valid JSON event", "不是有效的 JSON 事件")))
		}
	}
	return text.New("%s; gave up after %d such lines", "%s；这样的行已有 %d 行，不再往下读", damage, maxBadLines)
}

func (r *Reader) handle(e *Event, line []byte, visit func(*Event)) error {
	if r.isInherited(e, line) {
		if e.Kind == Title || e.Kind == Route { // a fork goes on with both
			visit(e)
		}
		return nil
	}
	if e.Kind == attemptOver || e.Kind == TurnStart || e.Kind == TurnEnd || e.Kind == StepStart {
		r.endAttempt(visit)
	}
	if e.Time.IsZero() {
		e.Time = r.now
	}
	r.now, r.turn, r.step = e.Time, cmp.Or(e.Turn, r.turn), cmp.Or(e.Step, r.step)
	e.Turn, e.Step = r.turn, r.step

	switch {
	case e.Kind == streamRow:
		if len(r.rows)+len(line) >= maxLineBytes {
			return text.New("the reply at line %d is longer than the limit of %d MiB", "第 %d 行的回复超过了 %d MiB 的上限", r.lines.Number, maxLineBytes>>20)
		}
		r.rows = append(append(r.rows, ','), line...)
	case e.Kind == seedEnd && e.inherited && r.header.seeded: // a fork of a fork
		visit(&Event{Kind: Fork})
	case e.replaces: // a compaction's summary or a pruned result is nothing that the agent did
	case e.Kind != ignored && e.Kind <= Fork:
		if e.Kind == Reply && len(r.rows) > 0 {
			e.Stream = r.takeRows()
		}
		visit(e)
	}
	return nil
}

func (r *Reader) isInherited(e *Event, line []byte) bool {
	switch {
	case !r.inheriting:
		return false
	case r.header.seeded:
		r.inheriting = e.Kind != seedEnd || !e.inherited
		return true
	case e.seq >= 0:
		r.nextSeq = e.seq
	}
	r.inheriting = r.nextSeq < r.header.seedCount
	r.nextSeq++
	if e.seq < 0 && e.Kind == streamRow { // a packed row stands for one event a delta
		r.nextSeq += int64(Stream("["+string(line)+"]").Decode().chunks - 1)
	}
	return r.inheriting
}

// endAttempt reports chunks that no message has claimed.
func (r *Reader) endAttempt(visit func(*Event)) {
	if len(r.rows) > 0 {
		visit(&Event{Kind: Attempt, Time: r.now, Turn: r.turn, Step: r.step, Stream: r.takeRows()})
	}
}

func (r *Reader) takeRows() Stream {
	stream := append(r.rows, ']') //nolint:gocritic // the buffer is handed over, then reused
	stream[0], r.rows = '[', stream[:0]
	return stream
}
