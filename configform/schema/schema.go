package schema

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"dsh-repeat-guard/hooks"

	"github.com/invopop/jsonschema"

	"dsh-repeat-guard/configform/internal/disk"
)

// Values holds settings by key, as encoding/json decodes them.
type Values map[string]any

// JSON returns the JSON Schema of the settings file. The page is drawn from it, and values are validated against it.
func JSON() []byte { return disk.Encode(settingsSchema()) }

var settingsSchema = sync.OnceValue(func() *jsonschema.Schema {
	reflector := jsonschema.Reflector{
		Anonymous:                  true,
		DoNotReference:             true,
		RequiredFromJSONSchemaTags: true,
		// A key from a later release must not make an earlier one drop the whole file.
		AllowAdditionalProperties: true,
	}
	schema := reflector.Reflect(&hooks.Settings{})
	schema.Title = "Repeat Guard settings"
	schema.Extras = map[string]any{"x-groups": groups()}
	words := labels()
	for key, field := range schema.Properties.FromOldest() {
		field.Title, field.Description = words[key].Label.En, words[key].Help.En
		field.Default = Defaults()[key]
		field.Extras = map[string]any{"x-form": words[key]}
		if field.Items != nil && words[key].Widget != widgetCommand {
			field.Items.Pattern = `^[^\r\n]*$`
		}
	}
	return schema
})

// Defaults must not be changed by its callers.
var Defaults = sync.OnceValue(func() (defaults Values) {
	must(json.Unmarshal(disk.Encode(hooks.Defaults()), &defaults))
	return defaults
})

// Find looks a key up in any letter case, and returns its proper spelling.
func Find(name string) (key string, field *jsonschema.Schema) {
	for key, field := range settingsSchema().Properties.FromOldest() {
		if strings.EqualFold(key, strings.TrimSpace(name)) {
			return key, field
		}
	}
	return name, nil
}

// WithDefaults returns a value for every setting, and for nothing else.
func (v Values) WithDefaults() Values {
	all := maps.Clone(Defaults())
	for key := range all {
		if value := v[key]; value != nil {
			all[key] = value
		}
	}
	return all
}

// Settings needs values that have passed validate.
func (v Values) Settings() *hooks.Settings {
	var s hooks.Settings
	must(json.Unmarshal(disk.Encode(v.WithDefaults()), &s))
	return &s
}

// must is for errors that only a mistake in this package can cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// UnknownKeys names the keys that no setting has, most often typing mistakes.
func (v Values) UnknownKeys() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(v)), func(key string) bool {
		return key == "$schema" || Defaults()[key] != nil
	})
}

// Set stores a value only if it differs from the default, so that a better default reaches this user too.
func (v Values) Set(key string, value any) {
	if reflect.DeepEqual(value, Defaults()[key]) {
		delete(v, key)
	} else {
		v[key] = value
	}
}
