package schema

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
	"sync"

	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/text"

	"github.com/invopop/jsonschema"
	validator "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

var compiled = sync.OnceValue(func() *validator.Schema {
	const name = "urn:dsh-repeat-guard:settings"
	document, err := validator.UnmarshalJSON(bytes.NewReader(JSON()))
	must(err)
	compiler := validator.NewCompiler()
	must(compiler.AddResource(name, document))
	return compiler.MustCompile(name)
})

// Validate tidies v in place, and returns what is unusable in it and what can have no effect.
func (v Values) Validate() Faults {
	unusable := v.Unusable()
	found := v.Ineffective()
	maps.Copy(found, unusable)
	return found
}

// Unusable tidies v in place, as people type more loosely than a schema allows, and returns what the schema refuses.
func (v Values) Unusable() Faults {
	found := Faults{}
	if len(v) == 0 {
		return found
	}
	tidyObject(root(), v)
	if invalid, ok := errors.AsType[*validator.ValidationError](compiled().Validate(map[string]any(v))); ok {
		found.collect(invalid, v)
	}
	return found
}

// Ineffective returns the values that the schema allows but that can do nothing. They do not break a file.
func (v Values) Ineffective() Faults {
	found := Faults{}
	phrases, _ := v["phrases"].([]any)
	for i, entry := range phrases {
		if phrase, ok := entry.(string); ok && reasoning.NormalizePhrase(phrase) == "" {
			found[fmt.Sprint("phrases/", i)] = aboutEntry(phrase, text.New(
				"This can never match: a line that is a quotation, a code fence or only emphasis marks is not a phrase.",
				"它永远不会命中：引用、代码围栏或只有强调符号的行不算短句。"))
		}
	}
	if command, _ := v["onGiveUp"].([]any); len(command) > 0 && strings.TrimSpace(fmt.Sprint(command[0])) == "" {
		found["onGiveUp"] = text.New("Name the program in the first entry.", "第一项须为要运行的程序。")
	}
	for i, entry := range v.ModelEntries() {
		for path, fault := range entry.Ineffective() {
			found[fmt.Sprintf("%s/%d/%s", ModelsKey, i, path)] = fault
		}
	}
	return found
}

func (f Faults) collect(err *validator.ValidationError, v Values) {
	for _, cause := range err.Causes {
		f.collect(cause, v)
	}
	if len(err.Causes) > 0 {
		return
	}
	steps := err.InstanceLocation
	if missing, ok := err.ErrorKind.(*kind.Required); ok {
		steps = append(steps[:len(steps):len(steps)], missing.Missing[0])
	}
	field, value, inList := root(), any(map[string]any(v)), false
	for _, step := range steps {
		var list []any
		if list, inList = value.([]any); inList {
			index, _ := strconv.Atoi(step)
			field, value = field.Items, list[index]
		} else {
			field, value = property(field, step), value.(map[string]any)[step]
		}
	}
	fault := requirement(field, err.ErrorKind)
	if inList {
		fault = aboutEntry(value, fault)
	}
	f[strings.Join(steps, "/")] = fault
}

func aboutEntry(entry any, fault text.Text) text.Text {
	return text.New("%q: %s", "%q：%s", text.Excerpt(fmt.Sprint(entry), 20), fault)
}

// requirement says what the field takes, which helps more than the name of the keyword that failed.
func requirement(field *jsonschema.Schema, failed validator.ErrorKind) text.Text {
	const modelEntry = `{"match": "glm-*", "threshold": 2}`
	switch failed := failed.(type) {
	case *kind.MaxLength:
		return text.New("Use at most %d characters; this has %d.", "最多 %d 个字符，现有 %d 个。", failed.Want, failed.Got)
	case *kind.MaxItems:
		return text.New("Use at most %d entries; this has %d.", "最多 %d 项，现有 %d 项。", failed.Want, failed.Got)
	case *kind.Pattern:
		return text.New("Keep each entry to one line.", "每一项只能占一行。")
	case *kind.Required, *kind.MinLength:
		return text.New("Give a model's name, or a pattern such as glm-*.", "请填写模型名，或 glm-* 这样的通配模式。")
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
	case field.Type == "object":
		return text.New("Use an object, such as %s.", "须为对象，例如 %s。", modelEntry)
	case widget(field) == widgetModels:
		return text.New("Use a list, such as [%s].", "须为列表，例如 [%s]。", modelEntry)
	case widget(field) == widgetCommand:
		return text.New("Use a list of the program and its arguments, such as %s.", "须为由程序及其参数组成的列表，例如 %s。", exampleCommand)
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
