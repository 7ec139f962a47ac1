package dshlog

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/go-faster/jx"
)

const maxBlocks = 10_000

var (
	errNoType        = errors.New("not one event with a type")
	errTooManyBlocks = errors.New("too many blocks")
)

// decoder reads a line in one pass. The formats differ in where a field sits, never in what its name
// means, so one set of names serves them all. A field of an unexpected type is left empty.
type decoder struct {
	json    jx.Decoder
	event   Event
	scratch []byte
}

func (d *decoder) decode(line []byte) (*Event, error) {
	d.event = Event{seq: -1}
	e, json := &d.event, &d.json
	json.ResetBytes(line)
	var typed bool
	var earlyData jx.Raw
	err := json.ObjBytes(func(_ *jx.Decoder, key []byte) (err error) {
		switch string(key) {
		case "type":
			name, err := json.StrBytes()
			e.Kind = kindOf(name)
			typed = true
			return err
		case "seq", "seq0":
			return number(json, &e.seq)
		case "time", "time0":
			var milliseconds int64
			err = number(json, &milliseconds)
			e.Time = timeOf(milliseconds)
			return err
		case "surfaceOp":
			e.replaces = json.Next() == jx.Object
		case "data":
			if typed {
				return d.data()
			}
			earlyData, err = json.Raw()
			return err
		}
		return json.Skip()
	})
	switch {
	case err != nil:
		return nil, err
	case !typed || !errors.Is(json.Skip(), io.EOF):
		return nil, errNoType
	case earlyData != nil:
		json.ResetBytes(earlyData)
		return e, d.data()
	}
	return e, nil
}

func (d *decoder) data() error {
	if kind := d.event.Kind; kind == ignored || kind == streamRow {
		return d.json.Skip()
	}
	return d.object(d.field)
}

func (d *decoder) field(key []byte) (err error) {
	e, json := &d.event, &d.json
	switch string(key) {
	case "turn":
		return number(json, &e.Turn)
	case "step":
		return number(json, &e.Step)
	case "message":
		return d.object(d.field)
	case "content":
		return d.blocks()
	case "source", "provenance":
		return d.source()
	case "usage":
		e.HasUsage = json.Next() == jx.Object
		return d.object(d.usage)
	case "stream":
		raw, err := json.Raw()
		e.Stream = Stream(raw)
		return err
	case "interrupted":
		return flag(json, &e.Interrupted)
	case "inherited":
		return flag(json, &e.inherited)
	case "isError":
		return flag(json, &e.Failed)
	case "error":
		code, err := d.member("code")
		e.Abandoned = slices.Contains([]string{"ABORTED", "ABORTED_BEFORE_DISPATCH", "TOOL_NOT_STARTED", "TOOL_OUTCOME_UNKNOWN"}, code)
		return err
	case "callId", "toolCallId":
		return d.text(&e.CallID)
	case "name":
		return d.text(&e.Tool)
	case "arguments":
		return d.arguments(&e.Arguments)
	case "id":
		return d.text(&e.ID)
	case "childId":
		return d.text(&e.Child)
	case "goal":
		e.Text, err = d.member("phase")
		return err
	case "model":
		return d.text(&e.Model)
	case "title":
		return d.text(&e.Text)
	case "reason":
		e.Text, err = d.member("kind")
		return err
	}
	return json.Skip()
}

func (d *decoder) usage(key []byte) error {
	switch string(key) {
	case "inputTokens", "cacheReadTokens", "cacheWriteTokens": // disjoint parts of the prompt
		var tokens int
		err := number(&d.json, &tokens)
		d.event.ContextTokens += tokens
		return err
	}
	return d.json.Skip()
}

func (d *decoder) source() error {
	e := &d.event
	var plugin string
	err := d.object(func(key []byte) error {
		switch string(key) {
		case "kind":
			return d.text(&e.Source)
		case "plugin":
			return d.text(&plugin)
		case "model":
			return d.text(&e.Model)
		case "callId":
			return d.text(&e.CallID)
		case "senderSessionId":
			return d.text(&e.Child)
		}
		return d.json.Skip()
	})
	if e.Source == "plugin" {
		e.Source += ":" + plugin
	}
	return err
}

// blocks also unwraps the tool-result block in which formats before 4 keep a result.
func (d *decoder) blocks() error {
	e, json := &d.event, &d.json
	if json.Next() != jx.Array {
		return json.Skip()
	}
	return json.Arr(func(*jx.Decoder) error {
		var block Block
		var rest []byte
		err := d.object(func(key []byte) error {
			switch string(key) {
			case "type":
				return d.text(&block.Type)
			case "text":
				return d.text(&block.Text)
			case "content":
				return d.blocks()
			case "isError", "toolCallId":
				return d.field(key)
			case "arguments":
				return d.arguments(&block.Text)
			case "name":
				return d.text(&block.Tool)
			case "id":
				return d.text(&block.CallID)
			}
			raw, err := json.Raw()
			rest = append(rest, raw...)
			return err
		})
		switch block.Type {
		case "", "tool-result":
			return err
		case TextBlock, ReasoningBlock, CallBlock:
		default: // two screenshots are two results
			block.Text += block.Tool + block.CallID + string(rest)
		}
		if len(e.Blocks) == maxBlocks {
			return errTooManyBlocks
		}
		e.Blocks = append(e.Blocks, block)
		return err
	})
}

func (d *decoder) object(field func(key []byte) error) error {
	if d.json.Next() != jx.Object {
		return d.json.Skip()
	}
	return d.json.ObjBytes(func(_ *jx.Decoder, key []byte) error { return field(key) })
}

// member reads an object for the sake of one string in it.
func (d *decoder) member(name string) (value string, err error) {
	err = d.object(func(key []byte) error {
		if string(key) == name {
			return d.text(&value)
		}
		return d.json.Skip()
	})
	return value, err
}

func (d *decoder) text(into *string) (err error) {
	if d.json.Next() != jx.String {
		return d.json.Skip()
	}
	d.scratch, err = d.json.StrAppend(d.scratch[:0])
	*into = string(d.scratch)
	return err
}

// arguments are a string of JSON, or that JSON itself.
func (d *decoder) arguments(into *string) error {
	if d.json.Next() == jx.String {
		return d.text(into)
	}
	raw, err := d.json.Raw()
	*into = string(raw)
	return err
}

func number[N int | int64](json *jx.Decoder, into *N) error {
	if json.Next() != jx.Number {
		return json.Skip()
	}
	value, err := json.Float64()
	*into = N(min(max(value, 0), 1<<53))
	return err
}

func flag(json *jx.Decoder, into *bool) (err error) {
	if json.Next() != jx.Bool {
		return json.Skip()
	}
	*into, err = json.Bool()
	return err
}

// timeOf gives the zero time for a value that is missing or absurd.
func timeOf(milliseconds int64) time.Time {
	const year2200 = 7_258_118_400_000
	if milliseconds <= 0 || milliseconds > year2200 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds)
}
