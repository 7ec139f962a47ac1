package cli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-faster/jx"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// verdict is one line of output. A reply that stopped short has a rule and no cut.
type verdict struct {
	ID   json.RawMessage `json:"id"`
	Cut  bool            `json:"cut"`
	At   *int            `json:"at"`
	Keep *int            `json:"keep"`
	Rule *string         `json:"rule"`
}

// checkRows prints each verdict as it comes, and stops at the first bad line.
func (k checker) checkRows(input io.Reader) error {
	defer collectLessOften(maxTextBytes + 24<<20)()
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
	values := map[string][]byte{}
	for _, key := range []string{"text", "context", "where"} {
		switch raw := fields[key]; {
		case raw.Type() == jx.String:
			// No escape is shorter than what it stands for, so the text is written over its JSON, and a huge row is held once.
			values[key], _ = jx.DecodeBytes(raw).StrAppend(raw[:0])
		case key == "text" || raw != nil && raw.Type() != jx.Null:
			return verdict{}, text.New("%q must be a string", "%q 必须是字符串", key)
		}
	}
	trial := k.trial
	if raw := fields["finished"]; raw != nil && json.Unmarshal(raw, &trial.Finished) != nil {
		return verdict{}, text.New(`"finished" must be true or false`, `"finished" 只能是 true 或 false`)
	}
	if trial.Finished {
		trial.Where = rule.Answer
	}
	trial.Request = cmp.Or(string(values["context"]), trial.Request)
	trial.Where = cmp.Or(rule.Where(strings.ToLower(strings.TrimSpace(string(values["where"])))), trial.Where)
	if !slices.Contains([]rule.Where{rule.Reasoning, rule.Answer, rule.Arguments}, trial.Where) {
		return verdict{}, text.New(`"where" must be reasoning, answer or arguments, not %.40q`, `"where" 只能是 reasoning、answer 或 arguments，不能是 %.40q`, values["where"])
	}
	switch id, f := json.RawMessage(fields["id"]), k.feeder(trial)(values["text"], true); {
	case f == nil:
		return verdict{ID: id}, nil
	case f.Rule.Action != rule.Cut:
		return verdict{ID: id, Rule: &f.Rule.ID}, nil
	default:
		return verdict{id, true, &f.At, &f.Keep, &f.Rule.ID}, nil
	}
}

// splitRow returns the row's fields as parts of the line. A struct would take "Text" and "ID" too, which may be other keys.
func splitRow(line []byte) (map[string]jx.Raw, error) {
	fields, decoder := map[string]jx.Raw{}, jx.DecodeBytes(line)
	err := decoder.ObjBytes(func(_ *jx.Decoder, key []byte) error {
		raw, err := decoder.Raw()
		if name := string(key); slices.Contains([]string{"id", "text", "context", "where", "finished"}, name) {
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
