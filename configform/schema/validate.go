package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"dsh-repeat-guard/hooks/text"

	"github.com/invopop/jsonschema"
	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"dsh-repeat-guard/hooks/reasoning"
)

var compiledSchema = sync.OnceValue(func() *validator.Schema {
	const name = "urn:dsh-repeat-guard:settings"
	document, err := validator.UnmarshalJSON(bytes.NewReader(JSON()))
	must(err)
	compiler := validator.NewCompiler()
	must(compiler.AddResource(name, document))
	return compiler.MustCompile(name)
})

// Faults says, by key, what is wrong with a value.
type Faults map[string]text.Text

// AsError names every fault in one line, or returns nil.
func (f Faults) AsError() error {
	if len(f) == 0 {
		return nil
	}
	var en, zh []string
	for _, key := range slices.Sorted(maps.Keys(f)) {
		en, zh = append(en, key+": "+f[key].En), append(zh, key+"："+f[key].Zh)
	}
	return text.New(strings.Join(en, " "), strings.Join(zh, ""))
}

// Validate tidies v in place, as people type more loosely than a schema allows, and then checks it against the schema.
func (v Values) Validate() Faults {
	for key, value := range v {
		if value == nil {
			delete(v, key)
		} else if field, ok := settingsSchema().Properties.Get(key); ok {
			v[key] = tidy(field, value)
		}
	}
	found := Faults{}
	var invalid *validator.ValidationError
	if len(v) > 0 && errors.As(compiledSchema().Validate(map[string]any(v)), &invalid) {
		found.collect(invalid, v)
	}
	return found
}

func (f Faults) collect(err *validator.ValidationError, v Values) {
	for _, cause := range err.Causes {
		f.collect(cause, v)
	}
	if len(err.Causes) > 0 || len(err.InstanceLocation) == 0 {
		return
	}
	key := err.InstanceLocation[0]
	if _, known := f[key]; known {
		return
	}
	field := settingsSchema().Properties.Value(key)
	if list, ok := v[key].([]any); ok && len(err.InstanceLocation) > 1 {
		index, _ := strconv.Atoi(err.InstanceLocation[1])
		f[key] = text.New("%q: %s", "%q：%s", text.Clip(fmt.Sprint(list[index]), 20), requirement(field.Items, err.ErrorKind))
	} else {
		f[key] = requirement(field, err.ErrorKind)
	}
}

// requirement says what the field takes, which helps more than the name of the keyword that failed.
func requirement(field *jsonschema.Schema, failed validator.ErrorKind) text.Text {
	switch failed := failed.(type) {
	case *kind.MaxLength:
		return text.New("Use at most %d characters; this has %d.", "最多 %d 个字符，现有 %d 个。", failed.Want, failed.Got)
	case *kind.MaxItems:
		return text.New("Use at most %d entries; this has %d.", "最多 %d 项，现有 %d 项。", failed.Want, failed.Got)
	case *kind.Pattern:
		return text.New("Keep each entry to one line.", "每一项只能占一行。")
	}
	switch {
	case field.Enum != nil:
		choices := make([]string, len(field.Enum))
		for i, choice := range field.Enum {
			choices[i] = fmt.Sprint(choice)
		}
		return text.New("Use one of: %s.", "只能是以下之一：%s。", strings.Join(choices, ", "))
	case field.Type == "integer":
		return text.New("Use a whole number from %s to %s.", "请填写 %s 到 %s 之间的整数。", grouped(field.Minimum), grouped(field.Maximum))
	case field.Type == "boolean":
		return text.New("Use true or false.", "只能是 true 或 false。")
	case field.Type == "array":
		return text.New(`Use a list, such as ["one", "two"].`, `须为列表，例如 ["甲", "乙"]。`)
	}
	return text.New("Use text, in double quotes.", "须为带双引号的文本。")
}

// grouped writes a bound with thousands separators.
func grouped(bound json.Number) string {
	number, _ := bound.Int64()
	return message.NewPrinter(language.English).Sprint(number)
}

// tidy gives a value its one spelling. What it cannot make sense of, it leaves for the schema to refuse.
func tidy(field *jsonschema.Schema, value any) any {
	switch value := value.(type) {
	case string:
		return tidyText(field, value)
	case []any:
		if field.Type == "array" && field.Extras["x-form"].(hints).Widget != widgetCommand {
			return tidyList(field, value)
		}
	}
	return value
}

func tidyText(field *jsonschema.Schema, text string) any {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	lower := strings.ToLower(text)
	switch {
	case slices.Contains(field.Enum, any(lower)):
		return lower
	case field.Type == "boolean" && (lower == "true" || lower == "false"):
		return lower == "true"
	case field.Type == "integer":
		if number, err := strconv.Atoi(text); err == nil {
			return float64(number)
		}
	}
	return text
}

// tidyList drops blank entries and merges those that mean the same.
func tidyList(field *jsonschema.Schema, list []any) []any {
	phrases := field.Extras["x-form"].(hints).Widget == widgetPhrases
	kept, seen := []any{}, map[string]bool{"": true}
	for _, entry := range list {
		text, ok := entry.(string)
		if !ok {
			return list
		}
		text = strings.TrimSpace(text)
		identity := text
		if phrases {
			identity = PhraseIdentity(text)
		}
		if !seen[identity] {
			seen[identity] = true
			kept = append(kept, text)
		}
	}
	// Order means nothing, so an entry removed and added again leaves the list a default one.
	defaults := field.Default.([]any)
	if len(kept) == len(defaults) && !slices.ContainsFunc(kept, func(entry any) bool { return !slices.Contains(defaults, entry) }) {
		return slices.Clone(defaults)
	}
	return kept
}

func PhraseIdentity(phrase string) string { return cmp.Or(reasoning.NormalizePhrase(phrase), phrase) }
