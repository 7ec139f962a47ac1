package dshlog

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-faster/jx"
)

// Stream is the JSON array of a reply's chunks, valid until the next event is read. It is most of a
// log's bytes and is needed for few replies, so it is decoded only on request.
type Stream []byte

// Streamed is what the model really sent, which a cut makes longer than what dsh stored.
type Streamed struct {
	Blocks  []StreamedBlock // in order
	Finish  string          // "stop", "max-tokens" and so on, or "" if it never came
	Failure string          // the message of an error
	chunks  int
}

// StreamedBlock is a block put together from its deltas.
type StreamedBlock struct {
	Block
	// Deltas is how many pieces it came in.
	Deltas int
	index  int
	text   []byte
	marks  []mark
}

// mark says when the text up to a byte offset had arrived.
type mark struct {
	end          int
	milliseconds int64
}

// Since returns how long the block took from a byte offset to its end.
func (b StreamedBlock) Since(offset int) time.Duration {
	first := slices.IndexFunc(b.marks, func(m mark) bool { return m.end > offset })
	if first < 0 {
		return 0
	}
	return max(0, timeOf(b.marks[len(b.marks)-1].milliseconds).Sub(timeOf(b.marks[first].milliseconds)))
}

// row is one chunk or a packed run of deltas. Formats 0 and 1 wrap its fields in "data".
type row struct {
	kind, tool, finish, failure string
	index                       int
	milliseconds                int64
	texts, gaps                 jx.Raw
	text                        string
}

// Decode reads as much of the stream as makes sense.
func (s Stream) Decode() Streamed {
	var all Streamed
	var d decoder
	d.json.ResetBytes(s)
	_ = d.json.Arr(func(*jx.Decoder) error {
		var r row
		err := d.row(&r, false)
		all.add(r)
		return err
	})
	for i := range all.Blocks {
		all.Blocks[i].Text = string(all.Blocks[i].text)
	}
	return all
}

func (d *decoder) row(r *row, inChunk bool) error {
	return d.object(func(key []byte) (err error) {
		switch string(key) {
		case "data":
			return d.row(r, false)
		case "chunk":
			return d.row(r, true)
		case "type":
			if inChunk || r.kind == "" {
				return d.text(&r.kind)
			}
		case "index":
			return number(&d.json, &r.index)
		case "time", "time0":
			return number(&d.json, &r.milliseconds)
		case "name":
			return d.text(&r.tool)
		case "text", "argumentsDelta":
			return d.text(&r.text)
		case "texts", "args":
			r.texts, err = d.json.Raw()
			return err
		case "dt":
			r.gaps, err = d.json.Raw()
			return err
		case "reason":
			return d.reason(r)
		}
		return d.json.Skip()
	})
}

func (d *decoder) reason(r *row) error {
	return d.object(func(key []byte) (err error) {
		switch string(key) {
		case "kind":
			return d.text(&r.finish)
		case "failure":
			r.failure, err = d.member("message")
			return err
		}
		return d.json.Skip()
	})
}

func (s *Streamed) add(r row) {
	var block *StreamedBlock
	switch r.kind {
	case "finish":
		s.Finish, s.Failure = r.finish, r.failure
	case "reasoning-delta", "reasoning-chunks":
		block = s.block(ReasoningBlock, r.index)
	case "text-delta", "text-chunks":
		block = s.block(TextBlock, r.index)
	case "tool-call-delta", "tool-call-chunks":
		if block = s.block(CallBlock, r.index); block != nil {
			block.Tool = cmp.Or(block.Tool, r.tool)
		}
	}
	if r.texts == nil {
		s.chunks++
		block.extend([]byte(r.text), r.milliseconds)
		return
	}
	gaps := jx.DecodeBytes(r.gaps)
	eachGap, err := gaps.ArrIter()
	timed := err == nil
	_ = jx.DecodeBytes(r.texts).Arr(func(texts *jx.Decoder) error {
		text, err := texts.StrBytes()
		s.chunks++
		block.extend(text, r.milliseconds)
		if timed = timed && eachGap.Next(); timed {
			gap, _ := gaps.Int64()
			r.milliseconds += gap
		}
		return err
	})
}

// block looks only at the latest few, since a model interleaves no more than two.
func (s *Streamed) block(blockType string, index int) *StreamedBlock {
	for i := len(s.Blocks) - 1; i >= max(0, len(s.Blocks)-8); i-- {
		if s.Blocks[i].index == index && s.Blocks[i].Type == blockType {
			return &s.Blocks[i]
		}
	}
	if len(s.Blocks) == maxBlocks {
		return nil
	}
	s.Blocks = append(s.Blocks, StreamedBlock{Block: Block{Type: blockType}, index: index})
	return &s.Blocks[len(s.Blocks)-1]
}

func (b *StreamedBlock) extend(text []byte, milliseconds int64) {
	if b == nil || len(text) == 0 {
		return
	}
	b.text = append(b.text, text...)
	b.Deltas++
	switch last := len(b.marks) - 1; {
	case timeOf(milliseconds).IsZero():
	case last >= 0 && b.marks[last].milliseconds == milliseconds:
		b.marks[last].end = len(b.text)
	default:
		b.marks = append(b.marks, mark{len(b.text), milliseconds})
	}
}
