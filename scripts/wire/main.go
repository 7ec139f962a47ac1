// Command wire prints the engine's methods as a JSON Schema: those of the bridge, or with "page" those of the page.
package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"log"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"dsh-repeat-guard/plugin"

	"github.com/invopop/jsonschema"
)

const module = "dsh-repeat-guard/"

var askedByBoth = []string{"status", "session/switch"}

// wire collects the types that the messages use.
type wire struct {
	definitions jsonschema.Definitions
	// owners says which type has each name.
	owners map[string]reflect.Type
}

func main() {
	forPage := slices.Contains(os.Args, "page")
	w := wire{jsonschema.Definitions{}, map[string]reflect.Type{}}
	// Each table maps a method to its params, and its result if it has one.
	tables := map[string]map[string][]*jsonschema.Schema{}
	add := func(table string, s plugin.Signature) {
		if tables[table] == nil {
			tables[table] = map[string][]*jsonschema.Schema{}
		}
		shapes := []*jsonschema.Schema{w.reflect(s.Params)}
		if s.Result != nil {
			shapes = append(shapes, w.reflect(s.Result))
		}
		tables[table][strings.TrimPrefix(s.Name, plugin.PagePrefix)] = shapes
	}

	answered, announced := plugin.Signatures()
	for _, s := range answered {
		switch {
		case strings.HasPrefix(s.Name, plugin.PagePrefix) != forPage && !slices.Contains(askedByBoth, s.Name):
		case s.Result == nil:
			add("Notifications", s)
		default:
			add("Requests", s)
		}
	}
	if !forPage {
		for _, s := range announced {
			add("Announcements", s)
		}
	}
	check(json.NewEncoder(os.Stdout).Encode(map[string]any{"tables": tables, "$defs": w.definitions}))
}

func (w wire) reflect(t reflect.Type) *jsonschema.Schema {
	reflector := jsonschema.Reflector{Anonymous: true, Namer: w.name, Mapper: w.union}
	schema := reflector.ReflectFromType(t)
	for name, definition := range schema.Definitions {
		w.definitions[name] = definition
	}
	schema.Definitions, schema.Version = nil, ""
	return schema
}

// name puts the package in front where two packages use one name.
func (w wire) name(t reflect.Type) string {
	if t == reflect.TypeFor[struct{}]() {
		return "Empty"
	}
	if t.Name() == "" {
		return ""
	}
	name := capitalised(t.Name())
	if owner := w.owners[name]; owner != nil && owner != t {
		name = capitalised(path.Base(t.PkgPath())) + name
	}
	w.owners[name] = t
	return name
}

func capitalised(name string) string { return strings.ToUpper(name[:1]) + name[1:] }

// union makes a named string type the union of its constants, which reflection cannot see.
func (w wire) union(t reflect.Type) *jsonschema.Schema {
	folder, ours := strings.CutPrefix(t.PkgPath(), module)
	if !ours || t.Kind() != reflect.String {
		return nil
	}
	sources, err := filepath.Glob(folder + "/*.go")
	check(err)
	union := &jsonschema.Schema{Type: "string"}
	for _, source := range sources {
		if !strings.HasSuffix(source, "_test.go") {
			union.Enum = append(union.Enum, constants(source, t.Name())...)
		}
	}
	w.definitions[w.name(t)] = union
	return &jsonschema.Schema{Ref: "#/$defs/" + w.name(t)}
}

func constants(source, typeName string) (values []any) {
	file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.SkipObjectResolution)
	check(err)
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if !ok {
			continue
		}
		declared, _ := spec.Type.(*ast.Ident)
		for _, value := range spec.Values {
			if literal, ok := value.(*ast.BasicLit); ok && declared.String() == typeName {
				unquoted, err := strconv.Unquote(literal.Value)
				check(err)
				values = append(values, unquoted)
			}
		}
	}
	return values
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
