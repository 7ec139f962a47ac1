package configform

import (
	"bytes"
	"encoding/json"
	"maps"
	"strings"
	"sync"

	"dsh-repeat-guard/hooks"

	"github.com/invopop/jsonschema"
)

// values holds settings by key, as encoding/json decodes them.
type values map[string]any

// Schema returns the JSON Schema of the settings file. The page is drawn from it, and values are validated against it.
func Schema() []byte { return encode(settingsSchema()) }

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
		field.Default = defaultValues()[key]
		field.Extras = map[string]any{"x-form": words[key]}
		if field.Items != nil {
			field.Items.Pattern = `^[^\r\n]*$`
		}
	}
	return schema
})

// defaultValues must not be changed by its callers.
var defaultValues = sync.OnceValue(func() (defaults values) {
	must(json.Unmarshal(encode(hooks.Defaults()), &defaults))
	return defaults
})

// findSetting looks a key up in any letter case, and returns its proper spelling.
func findSetting(name string) (key string, field *jsonschema.Schema) {
	for key, field := range settingsSchema().Properties.FromOldest() {
		if strings.EqualFold(key, strings.TrimSpace(name)) {
			return key, field
		}
	}
	return name, nil
}

// withDefaults returns a value for every setting, and for nothing else.
func (v values) withDefaults() values {
	all := maps.Clone(defaultValues())
	for key := range all {
		if value := v[key]; value != nil {
			all[key] = value
		}
	}
	return all
}

// settings needs values that have passed validate.
func (v values) settings() *hooks.Settings {
	var s hooks.Settings
	must(json.Unmarshal(encode(v.withDefaults()), &s))
	return &s
}

// encode writes JSON for people to read and edit.
func encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	must(encoder.Encode(value))
	return out.Bytes()
}

// must is for errors that only a mistake in this package can cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
