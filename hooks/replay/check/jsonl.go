package check

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// result is one line of output. Without a cut, its last three fields are null.
type result struct {
	ID   json.RawMessage `json:"id"`
	Cut  bool            `json:"cut"`
	At   *int            `json:"at"`
	Keep *int            `json:"keep"`
	Rule *string         `json:"rule"`
}

// checkLines prints each result as it comes, and stops at the first bad line.
func checkLines(input io.Reader, judge judge, stdout io.Writer) error {
	lines := bufio.NewReader(input)
	output := json.NewEncoder(stdout)
	output.SetEscapeHTML(false)
	var line []byte
	for number := 1; ; number++ {
		var err error
		if line, err = readLine(lines, line[:0]); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return onLine(number, err)
		}
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		id, text, err := parseLine(line)
		if err != nil {
			return onLine(number, err)
		}
		r := result{ID: id}
		if v := judge(text); v != nil {
			r = result{id, true, &v.At, &v.Keep, &v.Rule.ID}
		}
		if err := output.Encode(r); err != nil {
			return err
		}
	}
}

// readLine appends the next line. bufio.Scanner would search all of a long line again after each read.
func readLine(lines *bufio.Reader, line []byte) ([]byte, error) {
	for {
		part, more, err := lines.ReadLine()
		if errors.Is(err, io.EOF) && len(line) > 0 {
			return line, nil
		}
		if line = append(line, part...); len(line) > maxBytes {
			return nil, errTooLong
		}
		if !more {
			return line, err
		}
	}
}

func parseLine(line []byte) (id json.RawMessage, text string, err error) {
	if !isText(line) {
		return nil, "", errNotText
	}
	// A struct would take "Text" and "ID" too, which may be other keys. Files joined with cat hold further BOMs.
	var fields map[string]json.RawMessage
	err = json.Unmarshal(bytes.TrimPrefix(line, []byte("\uFEFF")), &fields)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, "", fmt.Errorf(`%w; each line must be one {"id","text"} object`, syntax)
	}
	switch {
	case err != nil:
		return nil, "", errors.New(`each line must be one {"id","text"} object`)
	case fields["id"] == nil:
		return nil, "", errors.New(`no "id" key`)
	case fields["text"] == nil:
		return nil, "", errors.New(`no "text" key`)
	case fields["text"][0] != '"':
		return nil, "", errors.New(`"text" must be a string`)
	}
	err = json.Unmarshal(fields["text"], &text)
	return fields["id"], text, err
}
