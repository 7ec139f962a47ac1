package schema

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"dsh-repeat-guard/hooks/reasoning"

	"github.com/invopop/jsonschema"
)

// tidy gives a value its one spelling, an object in place. What it cannot make sense of, it leaves for the schema to refuse.
func tidy(field *jsonschema.Schema, value any) any {
	switch value := value.(type) {
	case string:
		return tidyText(field, value)
	case []any:
		if field.Type == "array" && widget(field) != widgetCommand {
			return tidyList(field, value)
		}
	case map[string]any:
		if field.Type == "object" {
			tidyObject(field, value)
		}
	}
	return value
}

func tidyObject(field *jsonschema.Schema, object map[string]any) {
	for key, value := range object {
		if value == nil {
			delete(object, key)
		} else if field := property(field, key); field != nil {
			object[key] = tidy(field, value)
		}
	}
}

func tidyText(field *jsonschema.Schema, typed string) any {
	typed = strings.TrimSpace(strings.ReplaceAll(typed, "\r\n", "\n"))
	lower := strings.ToLower(typed)
	switch {
	case slices.Contains(field.Enum, any(lower)):
		return lower
	case field.Type == "boolean" && (lower == "true" || lower == "false"):
		return lower == "true"
	case field.Type == "integer":
		if number, err := strconv.Atoi(typed); err == nil {
			return float64(number)
		}
	}
	return typed
}

// tidyList drops blank entries and merges those that mean the same.
func tidyList(field *jsonschema.Schema, list []any) []any {
	kept, seen := []any{}, map[string]bool{"": true}
	for _, entry := range list {
		entry = tidy(field.Items, entry)
		if identity, isText := entry.(string); isText {
			if widget(field) == widgetPhrases {
				identity = PhraseIdentity(identity)
			}
			if seen[identity] {
				continue
			}
			seen[identity] = true
		}
		kept = append(kept, entry)
	}
	// Order means nothing, so an entry removed and added again leaves the list a default one.
	defaults := field.Default.([]any)
	if len(kept) == len(defaults) && !slices.ContainsFunc(defaults, func(entry any) bool { return !slices.Contains(kept, entry) }) {
		return slices.Clone(defaults)
	}
	return kept
}

// PhraseIdentity is the same for two phrases that hit the same lines.
func PhraseIdentity(phrase string) string { return cmp.Or(reasoning.NormalizePhrase(phrase), phrase) }
