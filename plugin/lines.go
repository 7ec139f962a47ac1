package plugin

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"dsh-repeat-guard/hooks/text"

	"github.com/go-faster/jx"
	"github.com/sourcegraph/jsonrpc2"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxMessageBytes = 4 << 20
	maxNesting      = 64
	// Decoded, an empty object costs some forty times its three bytes.
	maxValues = 100_000
)

// lineStream carries one JSON object a line. It answers a malformed line itself and reads on,
// because jsonrpc2 closes the connection at the first read error.
type lineStream struct {
	in *text.Lines
	// atEnd runs at the end of input, while replies can still be written.
	atEnd func()

	writing sync.Mutex
	out     io.Writer
}

func (s *lineStream) ReadObject(message any) error {
	for {
		line, err := s.in.Next()
		if errors.Is(err, text.ErrLineTooLong) {
			s.refuse(nil, badRequest("a message may have at most %d bytes", maxMessageBytes))
			continue
		}
		if err != nil {
			s.atEnd()
			return err
		}
		if line, _, err = transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), line); err != nil {
			s.refuse(nil, &jsonrpc2.Error{Code: jsonrpc2.CodeParseError, Message: "the line is not UTF-8"})
			continue
		}
		if line = bytes.TrimSpace(line); len(line) == 0 {
			continue
		}
		var request envelope
		fault := request.decode(line, message)
		if fault == nil {
			return nil
		}
		s.refuse(request.id, fault)
	}
}

// refuse answers under the line's own id where one could be read, so that its sender stops waiting.
func (s *lineStream) refuse(id json.RawMessage, fault *jsonrpc2.Error) {
	// A failed write means that the bridge is gone, and the next read ends the engine.
	_ = s.WriteObject(map[string]any{"jsonrpc": "2.0", "id": id, "error": fault})
}

func (s *lineStream) WriteObject(message any) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return json.NewEncoder(s.out).Encode(message)
}

func (s *lineStream) Close() error { return nil }

func badRequest(format string, args ...any) *jsonrpc2.Error {
	return &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: fmt.Sprintf(format, args...)}
}

// envelope is what is learnt of a line before jsonrpc2 decodes it, which can cost far more than its size.
// No JSON library limits the number of values.
type envelope struct {
	id        json.RawMessage
	hasMethod bool
	values    int
}

func (e *envelope) decode(line []byte, message any) *jsonrpc2.Error {
	decoder := jx.DecodeBytes(line)
	err := e.measure(decoder, 0)
	if pastLimit, ok := errors.AsType[*jsonrpc2.Error](err); ok {
		return pastLimit
	}
	if err != nil || !errors.Is(decoder.Skip(), io.EOF) {
		return &jsonrpc2.Error{Code: jsonrpc2.CodeParseError, Message: "the line is not valid JSON"}
	}
	if !e.hasMethod {
		return badRequest(`a request is one object with a "method"; batches are not supported`)
	}
	// jsonrpc2 keeps ids unsigned, and would answer a negative one under another id.
	if bytes.HasPrefix(e.id, []byte("-")) || json.Unmarshal(line, message) != nil {
		return badRequest("an id is a string or a whole number from 0")
	}
	return nil
}

func (e *envelope) measure(d *jx.Decoder, depth int) error {
	if e.values++; e.values > maxValues {
		return badRequest("a message may hold at most %d values", maxValues)
	}
	if depth > maxNesting {
		return badRequest("a message may nest at most %d deep", maxNesting)
	}
	switch d.Next() {
	case jx.Array:
		return d.Arr(func(d *jx.Decoder) error { return e.measure(d, depth+1) })
	case jx.Object:
		return d.ObjBytes(func(d *jx.Decoder, key []byte) error {
			if depth == 0 && string(key) == "method" {
				e.hasMethod = d.Next() == jx.String
			}
			if depth == 0 && string(key) == "id" && (d.Next() == jx.String || d.Next() == jx.Number) {
				id, err := d.Raw()
				e.id = json.RawMessage(bytes.TrimSpace(id))
				return err
			}
			return e.measure(d, depth+1)
		})
	default:
		return d.Skip()
	}
}
