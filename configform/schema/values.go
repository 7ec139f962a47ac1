package schema

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"sync"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
)

// Values holds settings by key, as encoding/json decodes them.
type Values map[string]any

// WithDefaults returns a value for every setting, and for nothing else.
func (v Values) WithDefaults() Values { return Defaults().With(v) }

// With returns a copy of v in which each key has the value of the last layer that gives it one.
func (v Values) With(layers ...Values) Values {
	all := maps.Clone(v)
	for _, layer := range layers {
		for key := range all {
			if value := layer[key]; value != nil {
				all[key] = value
			}
		}
	}
	return all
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
	for i, entry := range v.ModelEntries() {
		for key := range entry {
			if property(property(root(), ModelsKey).Items, key) == nil {
				unknown = append(unknown, fmt.Sprintf("%s[%d].%s", ModelsKey, i, key))
			}
		}
	}
	slices.Sort(unknown)
	return unknown
}

// Resolve lays valid values over the defaults, each layer over the one before, and returns the settings by model.
// The last list of models counts; its matching entry lies over that list's own layer and under the later ones.
// Models that match the same entry get the same pointer.
func Resolve(layers ...Values) func(model hooks.Model) *hooks.Settings {
	var withModels Values
	above := 0
	for i, layer := range layers {
		if layer[ModelsKey] != nil {
			withModels, above = layer, i+1
		}
	}
	var byEntry []func() *hooks.Settings
	for _, entry := range append([]Values{nil}, withModels.ModelEntries()...) {
		byEntry = append(byEntry, sync.OnceValue(func() *hooks.Settings {
			return settingsOf(slices.Concat(layers[:above], []Values{entry}, layers[above:]))
		}))
	}
	return func(model hooks.Model) *hooks.Settings { return byEntry[1+withModels.ModelEntry(model)]() }
}

func settingsOf(layers []Values) *hooks.Settings {
	all := Defaults().With(layers...)
	settings := hooks.Settings{Off: rule.Off{}}
	must(json.Unmarshal(disk.Encode(all), &settings))
	for _, r := range rule.All() {
		if all[r.Switch] == false {
			settings.Off[r.Switch] = true
		}
	}
	return &settings
}
