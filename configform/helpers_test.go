package configform

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"

	"github.com/tidwall/gjson"

	"dsh-repeat-guard/configform/history"
	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/configform/store"
)

// engine is one process's view of a dsh home.
type engine struct {
	t      *testing.T
	home   string
	store  *store.Store
	ledger *history.Ledger

	mu       sync.Mutex
	warnings []string
}

// newHome puts spaces and Chinese into every test's paths.
func newHome(t *testing.T) string {
	t.Setenv("REPEAT_GUARD_MODE", "")
	return filepath.Join(t.TempDir(), "张三 的 dsh home")
}

func start(t *testing.T, home string) *engine {
	e := &engine{t: t, home: home}
	e.store, e.ledger = store.Open(home, e.warn), history.Open(home, e.warn)
	t.Cleanup(e.ledger.Close)
	return e
}

func startWith(t *testing.T, settings string) *engine {
	home := newHome(t)
	write(t, store.Path(home), settings)
	return start(t, home)
}

func (e *engine) warn(message string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.warnings = append(e.warnings, message)
}

func (e *engine) warned() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.warnings)
}

func (e *engine) wantOneWarning(parts ...string) {
	e.t.Helper()
	if warnings := e.warned(); len(warnings) != 1 {
		e.t.Fatalf("warnings = %q, want one", warnings)
	}
	contains(e.t, e.warned()[0], parts...)
}

// call runs the Page's method of that name.
func (e *engine) call(name, params string) (any, error) {
	method := reflect.ValueOf(NewPage(e.home, e.store, e.ledger)).MethodByName(strings.ToUpper(name[:1]) + name[1:])
	decoded := reflect.New(method.Type().In(0))
	if err := json.Unmarshal([]byte(params), decoded.Interface()); err != nil {
		return nil, err
	}
	out := method.Call([]reflect.Value{decoded.Elem()})
	err, _ := out[1].Interface().(error)
	return out[0].Interface(), err
}

// ask returns the reply as the page would receive it.
func (e *engine) ask(method, params string) gjson.Result {
	e.t.Helper()
	reply, err := e.call(method, cmp.Or(params, "{}"))
	check(e.t, err)
	return gjson.ParseBytes(disk.Encode(reply))
}

func (e *engine) count() int { return int(e.ask("activity", "").Get("counts.cut").Int()) }

// cut adds an interception and waits for the attempt to write it.
func (e *engine) cut() {
	e.ledger.Add(hooks.Record{Kind: rule.Cut, Session: "s", Before: "a private thought"})
	e.ledger.Close()
}

func write(t *testing.T, path, content string) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(content), 0o600))
}

func read(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return string(content)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func equalJSON(t *testing.T, got, want string) {
	t.Helper()
	equal(t, gjson.Parse(got).Value(), gjson.Parse(want).Value())
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q lacks %q", text, part)
		}
	}
}
