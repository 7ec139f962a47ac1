package configform

import (
	"encoding/json"
	"fmt"
	"strings"

	"dsh-repeat-guard/hooks"
)

// ForCommand returns the user's settings with each "key=value" of overrides applied. It writes nothing.
// A broken settings file goes to warn, and the defaults serve; a bad override is an error.
func ForCommand(overrides []string, warn func(string)) (*hooks.Settings, error) {
	merged, _ := readOnlyStore(Home(), warn).saved()
	for _, override := range overrides {
		name, text, ok := strings.Cut(override, "=")
		if !ok {
			return nil, fmt.Errorf("--set %q: write it as key=value", shorten(override, 40))
		}
		key, field := findSetting(name)
		if field == nil {
			return nil, fmt.Errorf("--set: no setting is named %q; `dsh-repeat-guard schema` lists them", shorten(name, 40))
		}
		merged[key] = parseOverride(field.Type, text)
	}
	if err := merged.validate().asError(); err != nil {
		return nil, fmt.Errorf("--set %w", err)
	}
	return merged.settings(), nil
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
