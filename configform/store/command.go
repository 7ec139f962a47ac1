package store

import (
	"encoding/json"
	"fmt"
	"strings"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"

	"dsh-repeat-guard/configform/schema"
)

// ForCommand returns the user's settings with each "key=value" of overrides applied. It writes nothing.
// A broken settings file goes to warn, and the defaults serve; a bad override is an error.
func ForCommand(overrides []string, warn func(string)) (func(model string) *hooks.Settings, error) {
	merged, _ := readOnlyStore(Home(), warn).Saved()
	for _, override := range overrides {
		name, value, ok := strings.Cut(override, "=")
		if !ok {
			return nil, fmt.Errorf("--set %q: write it as key=value", text.Clip(override, 40))
		}
		key, field := schema.Find(name)
		if field == nil {
			return nil, fmt.Errorf("--set: no setting is named %q; `dsh-repeat-guard schema` lists them", text.Clip(name, 40))
		}
		merged[key] = parseOverride(field.Type, value)
	}
	if err := merged.Validate().AsError(); err != nil {
		return nil, fmt.Errorf("--set %w", err)
	}
	settings := merged.Settings()
	return func(string) *hooks.Settings { return settings }, nil
}

// parseOverride takes JSON, or text as a shell leaves it once the quotes are gone.
func parseOverride(fieldType, text string) any {
	var value any
	isJSON := json.Unmarshal([]byte(text), &value) == nil && value != nil
	if unquoted, isString := value.(string); isString {
		text = unquoted
	} else if isJSON && fieldType != "string" {
		return value
	}
	// With a comma or a bracket it could be one entry or several, so the schema asks for a JSON list.
	if fieldType == "array" && !strings.ContainsAny(text, ",[") {
		return []any{text}
	}
	return text
}
