// Package schema says what the settings are: their JSON Schema, their labels, and what makes a value valid.
package schema

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"

	"github.com/invopop/jsonschema"
)

// ModelsKey names the list of settings for particular models, and MatchKey the pattern in each of its entries.
const ModelsKey, MatchKey = "models", "match"

const oneLine = `^[^\r\n]*$`

// JSON returns the JSON Schema of the settings file. The page is drawn from it, and values are validated against it.
func JSON() []byte { return disk.Encode(root()) }

var root = sync.OnceValue(func() *jsonschema.Schema {
	reflector := jsonschema.Reflector{
		Anonymous:                  true,
		DoNotReference:             true,
		RequiredFromJSONSchemaTags: true,
		// A key from a later release must not make an earlier one drop the whole file.
		AllowAdditionalProperties: true,
	}
	schema := reflector.Reflect(&hooks.Settings{})
	schema.Title = "Repeat Guard settings"
	schema.Extras = map[string]any{"x-groups": groups(), "x-presets": presets()}
	words := labels()
	for _, r := range rule.All() {
		if _, labelled := words[r.Switch]; r.Switch != "" && !labelled {
			schema.Properties.Set(r.Switch, &jsonschema.Schema{Type: "boolean"})
			words[r.Switch] = hints{Label: r.Name, Help: cmp.Or(r.Help, r.Meaning), Group: "rules"}
		}
	}
	for _, key := range slices.Backward(firstChoices) {
		must(schema.Properties.MoveToFront(key))
	}
	schema.Properties.Set(ModelsKey, modelsField(schema, words[MatchKey]))
	for key, field := range schema.Properties.FromOldest() {
		label(field, words[key])
		field.Default = Defaults()[key]
		if field.Items != nil && field.Items.Type == "string" && words[key].Widget != widgetCommand {
			field.Items.Pattern = oneLine
		}
	}
	return schema
})

// modelsField is a list whose entries hold a pattern and any of the given settings.
func modelsField(settings *jsonschema.Schema, matchLabel hints) *jsonschema.Schema {
	match := &jsonschema.Schema{Type: "string", MinLength: new(uint64(1)), MaxLength: new(uint64(200)), Pattern: oneLine}
	label(match, matchLabel)
	entry := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties(), Required: []string{MatchKey}}
	entry.Properties.Set(MatchKey, match)
	for key := range settings.Properties.KeysFromOldest() {
		entry.Properties.Set(key, &jsonschema.Schema{Ref: "#/properties/" + key})
	}
	return &jsonschema.Schema{Type: "array", Items: entry, MaxItems: new(uint64(100))}
}

func label(field *jsonschema.Schema, words hints) {
	field.Title, field.Description = words.Label.En, words.Help.En
	field.Extras = map[string]any{"x-form": words}
}

func hintsOf(field *jsonschema.Schema) hints {
	words, _ := field.Extras["x-form"].(hints)
	return words
}

func widget(field *jsonschema.Schema) string { return hintsOf(field).Widget }

// Label returns the name that the form gives a setting.
func Label(key string) text.Text { return hintsOf(property(root(), key)).Label }

// property returns the field that a key of an object has, or nil.
func property(object *jsonschema.Schema, key string) *jsonschema.Schema {
	field := object.Properties.Value(key)
	if field != nil && field.Ref != "" {
		return root().Properties.Value(key)
	}
	return field
}

// Defaults returns the value of every setting for a user who has changed nothing. Callers must not modify it.
var Defaults = sync.OnceValue(func() Values {
	defaults := Values{ModelsKey: []any{}}
	must(json.Unmarshal(disk.Encode(hooks.Defaults()), &defaults))
	for _, r := range rule.All() {
		if r.Switch != "" {
			defaults[r.Switch] = true
		}
	}
	return defaults
})

// Find looks a setting up in any letter case, and returns its proper spelling.
func Find(name string) (key string, found bool) {
	for key := range Defaults() {
		if strings.EqualFold(key, strings.TrimSpace(name)) {
			return key, true
		}
	}
	return name, false
}

// must is for errors that only a mistake in this package can cause.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
