package sessionlog

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/text"
)

const (
	// Past this many bad lines the rest of a file is not worth the wait.
	maxBadLines = 100
	nameLength  = 200
)

var errUnknownKind = text.New("a file of an unknown kind: its first line is no session header that this release knows",
	"未知类型的文件：第一行不是当前版本认识的会话文件头")

// Reader reads one log after another, with the same buffers. The zero value is ready.
type Reader struct {
	lines  lines
	format format
}

// format turns the lines of one agent's log into events.
type format interface {
	read(line []byte, visit func(Event)) error
	end(visit func(Event)) error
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
	var first struct {
		Type, ID, Origin, ParentSession string
		Version                         int
		CreatedAt                       *int64
		Timestamp                       time.Time
		Cwd                             *string
		SeedLength, DelegationDepth     int
		IsSeeded                        bool
	}
	if json.Unmarshal(line, &first, lenient, json.MatchCaseInsensitiveNames(true)) != nil || first.Type != "session" {
		return Header{}, errUnknownKind
	}
	h, newest := Header{Format: first.Version, ID: text.Clip(first.ID, nameLength)}, 0
	switch {
	case first.CreatedAt != nil:
		h.Agent, h.Created, newest = agents.Dsh, timeOf(*first.CreatedAt), newestDshFormat
		if h.Subagent = first.Origin == "subagent" || first.DelegationDepth > 0; h.Subagent {
			h.Parent = text.Clip(first.ParentSession, nameLength)
		}
		r.format = newDshLog(h, first.SeedLength, first.IsSeeded)
	case !first.Timestamp.IsZero() && first.Cwd != nil:
		h.Agent, h.Created, newest = agents.Pi, timeOf(first.Timestamp.UnixMilli()), newestPiFormat
		r.format = newPiLog(h, first.ParentSession != "")
	default:
		return Header{}, errUnknownKind
	}
	if h.Format < 0 || h.Format > newest {
		return Header{}, text.New("unknown log format version %d: this release reads up to %d", "未知的日志格式版本 %d：当前版本最高能读取 %d", h.Format, newest)
	}
	return h, nil
}

// Each passes the session's own events to visit. It reads as far as it can, stepping over bad lines,
// and returns the first damage that it met.
func (r *Reader) Each(visit func(Event)) (damage error) {
	defer func() { damage = cmp.Or(damage, r.format.end(visit)) }()
	for bad := 0; bad < maxBadLines; {
		line, finished, err := r.lines.next()
		if errors.Is(err, io.EOF) {
			return damage
		} else if err != nil {
			return cmp.Or(damage, err)
		}
		if err := r.format.read(line, visit); err != nil && finished { // an unfinished line is still being written
			bad++
			damage = cmp.Or(damage, r.lines.damaged(text.Cause(err)))
		}
	}
	return text.New("%s; gave up after %d such lines", "%s；这样的行已有 %d 行，不再往下读", damage, maxBadLines)
}

// decodeEntry reads a line into entry, which holds entryType. A message must be as expected. Any other entry may
// use a key for something else, and that field is then left empty.
func decodeEntry(line []byte, entry any, entryType *string, messages []string) error {
	err := json.Unmarshal(line, entry, lenient)
	if _, unexpected := errors.AsType[*json.SemanticError](err); unexpected {
		*entryType = "" // it stays so unless the whole line is JSON
		_ = json.Unmarshal(line, entry, lenient, jsonv1.ReportErrorsWithLegacySemantics(true))
		if !slices.Contains(messages, *entryType) {
			err = nil
		}
	}
	if err != nil || *entryType == "" {
		return text.New("not a valid JSON event", "不是有效的 JSON 事件")
	}
	return nil
}

// timeOf gives the zero time for a value that is missing or absurd.
func timeOf(milliseconds int64) time.Time {
	const year2200 = 7_258_118_400_000
	if milliseconds <= 0 || milliseconds > year2200 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds)
}
