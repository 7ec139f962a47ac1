package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// Values holds settings by key, as encoding/json decodes them.
type Values map[string]any

// WithDefaults returns a value for every setting, and for nothing else.
func (v Values) WithDefaults() Values {
	all := maps.Clone(Defaults())
	all.overlay(v)
	return all
}

func (v Values) overlay(top Values) {
	for key := range v {
		if value := top[key]; value != nil {
			v[key] = value
		}
	}
}

// Set stores a value only if it differs from the default, so that a better default reaches this user too.
func (v Values) Set(key string, value any) {
	if reflect.DeepEqual(value, Defaults()[key]) {
		delete(v, key)
	} else {
		v[key] = value
	}
}

// UnknownKeys names the keys that no setting has, most often typing mistakes.
func (v Values) UnknownKeys() (unknown []string) {
	for key := range v {
		if key != "$schema" && Defaults()[key] == nil {
			unknown = append(unknown, key)
		}
	}
	for i, entry := range v.modelEntries() {
		for key := range entry {
			if property(property(root(), ModelsKey).Items, key) == nil {
				unknown = append(unknown, fmt.Sprintf("%s[%d].%s", ModelsKey, i, key))
			}
		}
	}
	slices.Sort(unknown)
	return unknown
}

func (v Values) modelEntries() []Values {
	list, _ := v[ModelsKey].([]any)
	entries := make([]Values, len(list))
	for i, entry := range list {
		entries[i], _ = entry.(map[string]any)
	}
	return entries
}

// ModelEntry returns the index of the first entry of models that matches, or -1.
// Gateways put a vendor before a model's name, so a pattern is also tried on what follows each slash.
func (v Values) ModelEntry(model string) int {
	return slices.IndexFunc(v.modelEntries(), func(entry Values) bool {
		pattern, _ := entry[MatchKey].(string)
		for name := model; name != ""; _, name, _ = strings.Cut(name, "/") {
			if text.Matches(pattern, name) {
				return true
			}
		}
		return false
	})
}

// Resolve lays valid values over the defaults, each layer over the one before, and returns the settings by model.
// The last list of models counts; its matching entry lies over that list's own layer and under the later ones.
// Models that match the same entry get the same pointer.
func Resolve(layers ...Values) func(model string) *hooks.Settings {
	var withModels Values
	above := 0
	for i, layer := range layers {
		if layer[ModelsKey] != nil {
			withModels, above = layer, i+1
		}
	}
	var byEntry []func() *hooks.Settings
	for _, entry := range append([]Values{nil}, withModels.modelEntries()...) {
		byEntry = append(byEntry, sync.OnceValue(func() *hooks.Settings {
			return settingsOf(slices.Concat(layers[:above], []Values{entry}, layers[above:]))
		}))
	}
	return func(model string) *hooks.Settings { return byEntry[1+withModels.ModelEntry(model)]() }
}

func settingsOf(layers []Values) *hooks.Settings {
	all := maps.Clone(Defaults())
	for _, layer := range layers {
		all.overlay(layer)
	}
	settings := hooks.Settings{Off: rule.Off{}}
	must(json.Unmarshal(disk.Encode(all), &settings))
	for _, r := range rule.All() {
		if all[r.Switch] == false {
			settings.Off[r.Switch] = true
		}
	}
	return &settings
}
