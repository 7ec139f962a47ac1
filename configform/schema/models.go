package schema

import (
	"maps"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"
)

// ModelEntries returns a copy of each entry of models.
func (v Values) ModelEntries() (entries []Values) {
	list, _ := v[ModelsKey].([]any)
	for _, entry := range list {
		object, _ := entry.(map[string]any)
		entries = append(entries, maps.Clone(object))
	}
	return entries
}

// SetModelEntries is Set for that list.
func (v Values) SetModelEntries(entries []Values) {
	list := []any{}
	for _, entry := range entries {
		list = append(list, map[string]any(entry))
	}
	v.Set(ModelsKey, list)
}

// Patterns returns the match of each entry.
func (v Values) Patterns() (patterns []string) {
	for _, entry := range v.ModelEntries() {
		pattern, _ := entry[MatchKey].(string)
		patterns = append(patterns, pattern)
	}
	return patterns
}

// ModelEntry returns the index of the first entry that matches, or -1.
func (v Values) ModelEntry(model hooks.Model) int {
	list, _ := v[ModelsKey].([]any)
	return slices.IndexFunc(list, func(entry any) bool {
		object, _ := entry.(map[string]any)
		pattern, _ := object[MatchKey].(string)
		return Matches(pattern, model)
	})
}

// Matches reports whether the match of an entry names a model: by its id, as provider/id, or as the picker shows it.
func Matches(pattern string, model hooks.Model) bool {
	// Gateways put a vendor before an id, so what follows each slash counts too.
	for id := model.ID; id != ""; _, id, _ = strings.Cut(id, "/") {
		if text.Matches(pattern, id) {
			return true
		}
	}
	// A pattern that was written for ids must not catch a provider or a shown name by chance, as deepseek-v4* would
	// catch deepseek-flash, shown as DeepSeek-V4.1-Flash. So it must name the provider, or keep the name's capitals.
	if provider, id, ok := strings.Cut(pattern, "/"); ok && model.Provider != "" && text.Matches(provider, model.Provider) && text.Matches(id, model.ID) {
		return true
	}
	keepsCapitals := !slices.ContainsFunc(strings.Split(pattern, "*"), func(part string) bool { return !strings.Contains(model.Name, part) })
	return model.Name != "" && (strings.EqualFold(pattern, model.Name) || keepsCapitals && text.Matches(pattern, model.Name))
}
