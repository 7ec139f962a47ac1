package store

import (
	"encoding/json"
	"slices"
	"strings"

	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"
)

// ForCommand returns the user's settings by model, with each "key=value" of overrides on top. It writes nothing.
// A broken settings file goes to warn, and the defaults serve. What was asked for in this run and cannot be had,
// a bad override or the file that REPEAT_GUARD_SETTINGS names, is an error.
func ForCommand(home string, overrides []string, warn func(text.Text)) (func(hooks.Model) *hooks.Settings, error) {
	set := schema.Values{}
	for _, override := range overrides {
		name, typed, ok := strings.Cut(override, "=")
		if !ok {
			return nil, text.New("--set %q: write it as key=value", "--set %q：请写成 键=值", text.Clip(override, 40))
		}
		key, found := schema.Find(name)
		if !found {
			return nil, text.New("--set: no setting is named %q; `dsh-repeat-guard schema` lists them",
				"--set：没有名为 %q 的设置；`dsh-repeat-guard schema` 会列出全部设置", text.Clip(name, 40))
		}
		set[key] = parseOverride(key, typed)
	}
	if err := set.Unusable().AsError(); err != nil {
		return nil, text.New("--set %s", "--set %s", err)
	}
	saved, forRun := file{path: Path(home)}, fileForRun()
	saved.refresh()
	if forRun.path != "" && forRun.refresh() && forRun.broken != nil {
		return nil, forRun.cannotUse()
	}
	for _, warning := range slices.Concat(saved.warnings(), forRun.warnings(), ignoredIn("--set", set)) {
		warn(warning)
	}
	return schema.Resolve(saved.lastGood, forRun.lastGood, set), nil
}

// parseOverride takes JSON, or text as a shell leaves it once the quotes are gone.
func parseOverride(key, typed string) any {
	_, wantsText := schema.Defaults()[key].(string)
	_, wantsList := schema.Defaults()[key].([]any)
	if json.Valid([]byte(typed)) {
		value, err := decodeValue([]byte(typed), key == schema.ModelsKey)
		if unquoted, isText := value.(string); isText {
			typed = unquoted
		} else if err == nil && value != nil && !wantsText {
			return value
		}
	}
	switch {
	case wantsList && typed == "":
		return []any{}
	// With a comma or a bracket it could be one entry or several, so the schema asks for a JSON list.
	case wantsList && !strings.ContainsAny(typed, ",["):
		return []any{typed}
	}
	return typed
}
