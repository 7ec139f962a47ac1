package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"runtime/debug"
	"slices"
	"strings"
	"unsafe"

	"github.com/go-faster/jx"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// verdict is one line of output. Without a cut, its last three fields are null.
type verdict struct {
	ID   json.RawMessage `json:"id"`
	Cut  bool            `json:"cut"`
	At   *int            `json:"at"`
	Keep *int            `json:"keep"`
	Rule *string         `json:"rule"`
}

// checkRows prints each verdict as it comes, and stops at the first bad line.
func (k checker) checkRows(input io.Reader) error {
	// Each row leaves a detector behind. On so small a heap the collector would run all the time, and beside a huge row never.
	defer debug.SetGCPercent(debug.SetGCPercent(300))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(maxTextBytes + 24<<20))
	lines := text.NewLines(input, maxTextBytes+len("\r\n"))
	output := json.NewEncoder(k.stdout)
	output.SetEscapeHTML(false)
	for {
		line, err := lines.Next()
		// Files joined with cat hold further byte-order marks.
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF")))
		var v verdict
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, text.ErrLineTooLong):
			err = errTooLong
		case err == nil && len(line) == 0:
			continue
		case err == nil:
			v, err = k.checkRow(line)
		}
		if err != nil {
			return onLine(lines.Number, err)
		}
		if err := output.Encode(v); err != nil {
			return err
		}
	}
}

func (k checker) checkRow(line []byte) (verdict, error) {
	fields, err := splitRow(line)
	if err != nil {
		return verdict{}, err
	}
	for _, key := range []string{"id", "text"} {
		if fields[key] == nil {
			return verdict{}, text.New("no %q key", "缺少 %q 键", key)
		}
	}
	values := map[string]string{}
	for _, key := range []string{"text", "context", "where"} {
		switch raw := fields[key]; {
		case raw.Type() == jx.String:
			values[key] = unquoteInPlace(raw)
		case key == "text" || raw != nil && raw.Type() != jx.Null:
			return verdict{}, text.New("%q must be a string", "%q 必须是字符串", key)
		}
	}
	where := k.where
	if named := strings.ToLower(strings.TrimSpace(values["where"])); named != "" {
		where = rule.Where(named)
	}
	if !slices.Contains([]rule.Where{rule.Reasoning, rule.Answer, rule.Arguments}, where) {
		return verdict{}, text.New(`"where" must be reasoning, answer or arguments, not %.40q`, `"where" 只能是 reasoning、answer 或 arguments，不能是 %.40q`, values["where"])
	}
	id := json.RawMessage(fields["id"])
	if f := k.feeder(where, values["context"])(values["text"]); f != nil {
		return verdict{id, true, &f.At, &f.Keep, &f.Rule.ID}, nil
	}
	return verdict{ID: id}, nil
}

// splitRow returns the row's fields as parts of the line. A struct would take "Text" and "ID" too, which may be other keys.
func splitRow(line []byte) (map[string]jx.Raw, error) {
	fields, decoder := map[string]jx.Raw{}, jx.DecodeBytes(line)
	err := decoder.ObjBytes(func(_ *jx.Decoder, key []byte) error {
		raw, err := decoder.Raw()
		if name := string(key); name == "id" || name == "text" || name == "context" || name == "where" {
			fields[name] = bytes.TrimSpace(raw)
		}
		return err
	})
	if err == nil && errors.Is(decoder.Skip(), io.EOF) {
		return fields, nil
	}
	oneObject := text.New(`each line must be one {"id","text"} object`, `每行必须是一个 {"id","text"} 对象`)
	// The standard library words a syntax error better.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(line, new(struct{}))); ok {
		return nil, text.New("%s; %s", "不是有效的 JSON（%s）；%s", syntax.Error(), oneObject)
	}
	return nil, oneObject
}

// unquoteInPlace writes a valid JSON string's text over it, so that a huge row is held once.
// No escape is shorter than what it stands for. The result lasts until the next line is read.
func unquoteInPlace(quoted jx.Raw) string {
	unquoted, _ := jx.DecodeBytes(quoted).StrAppend(quoted[:0])
	return unsafe.String(unsafe.SliceData(unquoted), len(unquoted))
}
