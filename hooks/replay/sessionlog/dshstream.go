package sessionlog

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"dsh-repeat-guard/hooks/rule"
)

// dshReply is a reply as dsh logs it: what was stored, and beside it the chunks that were streamed.
type dshReply struct {
	blocks              []Block
	stream              []byte
	usage               *dshUsage
	stored, interrupted bool
}

func (l *dshLog) reply(logged dshReply) Event {
	if len(l.rows) > 0 {
		l.rows[0] = '['
		l.rows = append(l.rows, ']')
		logged.stream, l.rows = l.rows, nil
	}
	streamed := sync.OnceValue(func() *stream { return readStream(logged.stream) })
	r := &Response{
		Request: l.request, Started: cmp.Or(l.stepStarted, l.now), Blocks: logged.blocks, Finish: "tool-calls", Stored: logged.stored,
		StreamTime: func(block, offset int) time.Duration { return streamed().timeFrom(block, offset) },
	}
	r.Request.Host.Waiting, l.stepStarted = l.running > 0, l.now // a retry starts here
	if u := logged.usage; u != nil {
		r.Complete, r.ContextTokens = true, u.Input+u.CacheRead+u.CacheWrite
	}
	// Most replies end in a whole call, and their streams, which are most of a log's bytes, need no decoding.
	if last := r.Last(); !r.Complete || last.Where != rule.Arguments || last.Text == "{}" {
		streamed().restore(r)
	}
	if logged.interrupted || !logged.stored && r.Finish != "error" {
		r.Finish = "aborted"
	}
	return Event{Kind: Reply, Time: l.now, Response: r}
}

// stream is a reply as it arrived.
type stream struct {
	blocks          []*streamedBlock
	finish, failure string
	deltas          int
}

type streamedBlock struct {
	index int
	where rule.Where
	tool  string
	text  strings.Builder
	// Each delta ends at a byte offset, and came at a time in milliseconds.
	ends, times []int64
}

// streamRow is one chunk or a packed run of deltas. Formats 0 and 1 wrap its fields in "data".
type streamRow struct {
	Type           string     `json:"type"`
	Time           int64      `json:"time"`
	Time0          int64      `json:"time0"`
	Data           *streamRow `json:"data"`
	Chunk          *streamRow `json:"chunk"`
	Index          int        `json:"index"`
	Name           string     `json:"name"`
	Text           string     `json:"text"`
	ArgumentsDelta string     `json:"argumentsDelta"`
	Texts          []string   `json:"texts"`
	Args           []string   `json:"args"`
	Gaps           []int64    `json:"dt"`
	Reason         struct {
		Kind    string `json:"kind"`
		Failure struct {
			Message string `json:"message"`
		} `json:"failure"`
	} `json:"reason"`
}

var whereOfRow = map[string]rule.Where{
	"reasoning-delta": rule.Reasoning, "reasoning-chunks": rule.Reasoning, "text-delta": rule.Answer, "text-chunks": rule.Answer,
	"tool-call-delta": rule.Arguments, "tool-call-chunks": rule.Arguments,
}

// readStream reads as much of an array of rows as makes sense.
func readStream(rows []byte) *stream {
	s := new(stream)
	_ = eachElement(jsontext.NewDecoder(bytes.NewBuffer(rows), lenient), func(outer streamRow) error {
		row := cmp.Or(outer.Data, &outer)
		row = cmp.Or(row.Chunk, row)
		if kind := cmp.Or(row.Type, outer.Type); kind == "finish" {
			s.finish, s.failure = row.Reason.Kind, row.Reason.Failure.Message
		} else if where := whereOfRow[kind]; where != "" && len(s.blocks) < maxBlocks {
			s.add(where, row, cmp.Or(outer.Time, outer.Time0))
		}
		return nil
	})
	return s
}

func (s *stream) add(where rule.Where, row *streamRow, now int64) {
	latest := s.blocks[max(0, len(s.blocks)-8):] // a model interleaves no more than two
	block := &streamedBlock{index: row.Index, where: where}
	if at := slices.IndexFunc(latest, func(b *streamedBlock) bool { return b.index == row.Index && b.where == where }); at >= 0 {
		block = latest[at]
	} else {
		s.blocks = append(s.blocks, block)
	}
	block.tool = cmp.Or(block.tool, row.Name)
	texts := append(row.Texts, row.Args...) //nolint:gocritic // a row has one or the other
	if len(texts) == 0 {
		texts = []string{row.Text + row.ArgumentsDelta}
	}
	for i, delta := range texts {
		block.text.WriteString(delta)
		block.ends, block.times = append(block.ends, int64(block.text.Len())), append(block.times, now)
		if s.deltas++; i < len(row.Gaps) {
			now += row.Gaps[i]
		}
	}
}

func (s *stream) timeFrom(block, offset int) time.Duration {
	if block >= len(s.blocks) {
		return 0
	}
	b := s.blocks[block]
	first, _ := slices.BinarySearch(b.ends[:len(b.ends)-1], int64(offset)+1)
	if from := timeOf(b.times[first]); !from.IsZero() {
		return max(0, timeOf(b.times[len(b.times)-1]).Sub(from))
	}
	return 0
}

// restore puts what the model sent in place of what was stored.
func (s *stream) restore(r *Response) {
	r.Finish, r.Failure = cmp.Or(s.finish, "stop"), s.failure
	stored, sent := r.Blocks, []Block{}
	for _, b := range s.blocks {
		block := Block{Where: b.where, Text: b.text.String(), Tool: b.tool}
		// The guard adds a block in one piece. A model that imitates its marker streams it.
		if len(b.ends) == 1 && isMarkedAnswer(block) {
			continue
		}
		holdsIt := func(kept Block) bool { return kept.Where == block.Where && len(kept.Text) >= len(block.Text) }
		r.Shortened = r.Shortened || r.Stored && !slices.ContainsFunc(stored, holdsIt)
		sent = append(sent, block)
	}
	if at := slices.IndexFunc(stored, isMarkedAnswer); at >= 0 && !slices.ContainsFunc(sent, isMarkedAnswer) {
		r.Ending = stored[at].Text
		r.Blocks = slices.Delete(stored, at, at+1)
	}
	if len(s.blocks) > 0 { // some adapters send their blocks whole
		r.Blocks = sent
	}
}
