package plugin

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"sync"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tidwall/gjson"
)

const (
	maxMessageBytes = 4 << 20
	maxNesting      = 64
	// Decoded, an empty object costs some forty times its three bytes.
	maxValues = 100_000
)

var errTooLong = fmt.Errorf("a message may have at most %d bytes", maxMessageBytes)

// lineStream carries one JSON object a line. It answers a malformed line itself and reads on,
// because jsonrpc2 closes the connection at the first read error.
type lineStream struct {
	in *bufio.Reader
	// skipping is set while the rest of a refused line is still to come.
	skipping bool
	// atEnd runs at the end of input, while replies can still be written.
	atEnd func()

	writing sync.Mutex
	out     io.Writer
}

func (s *lineStream) ReadObject(message any) error {
	for {
		line, err := s.readLine()
		switch {
		case errors.Is(err, errTooLong):
			s.refuse(nil, jsonrpc2.CodeInvalidRequest, err)
		case err != nil:
			s.atEnd()
			return err
		case len(line) > 0:
			code, err := decodeRequest(line, message)
			if err == nil {
				return nil
			}
			s.refuse(line, code, err)
		}
	}
}

func (s *lineStream) readLine() ([]byte, error) {
	var line []byte
	for {
		piece, err := s.in.ReadSlice('\n')
		partial := errors.Is(err, bufio.ErrBufferFull)
		if s.skipping && (partial || err == nil) {
			s.skipping = partial
			continue
		}
		if !s.skipping {
			line = append(line, piece...)
		}
		switch {
		case len(line) > maxMessageBytes:
			s.skipping = partial
			return nil, errTooLong
		case partial:
		case len(line) > 0:
			return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))), nil
		default:
			return nil, err
		}
	}
}

func decodeRequest(line []byte, message any) (code int64, err error) {
	if err := checkShape(line); err != nil {
		return jsonrpc2.CodeInvalidRequest, err
	}
	if !gjson.ValidBytes(line) {
		return jsonrpc2.CodeParseError, errors.New("the line is not valid JSON")
	}
	if line[0] != '{' || gjson.GetBytes(line, "method").Type != gjson.String {
		return jsonrpc2.CodeInvalidRequest, errors.New(`a request is one object with a "method"; batches are not supported`)
	}
	// jsonrpc2 keeps ids unsigned, and would answer a negative one under another id.
	if id := gjson.GetBytes(line, "id"); id.Type == gjson.Number && id.Raw[0] == '-' {
		return jsonrpc2.CodeInvalidRequest, errors.New("an id is a string or a whole number from 0")
	}
	return jsonrpc2.CodeInvalidRequest, json.Unmarshal(line, message)
}

// checkShape bounds what decoding the line can cost, before anything decodes it.
func checkShape(line []byte) error {
	depth, values, inString := 0, 0, false
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '"':
			inString = !inString
		case inString:
			if c == '\\' {
				i++
			}
		case c == '{' || c == '[':
			values++
			if depth++; depth > maxNesting {
				return fmt.Errorf("a message may nest at most %d deep", maxNesting)
			}
		case c == '}' || c == ']':
			depth = max(depth-1, 0)
		case c == ',':
			values++
		}
	}
	if values > maxValues {
		return fmt.Errorf("a message may hold at most %d values", maxValues)
	}
	return nil
}

// refuse answers under the line's own id where one can be read, so that its sender stops waiting.
func (s *lineStream) refuse(line []byte, code int64, cause error) {
	var id any
	switch found := gjson.GetBytes(line, "id"); found.Type {
	case gjson.String:
		id = found.Str
	case gjson.Number:
		if number, err := strconv.ParseInt(found.Raw, 10, 64); err == nil {
			id = number
		}
	}
	// A failed write means that the bridge is gone, and the next read ends the engine.
	_ = s.WriteObject(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc2.Error{Code: code, Message: cause.Error()}})
}

func (s *lineStream) WriteObject(message any) error {
	s.writing.Lock()
	defer s.writing.Unlock()
	return json.NewEncoder(s.out).Encode(message)
}

func (s *lineStream) Close() error { return nil }
