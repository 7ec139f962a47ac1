// Package testkit holds what the tests of configform's packages share.
package testkit

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
)

// NewHome returns a dsh home that does not exist yet, with spaces and Chinese in its path.
func NewHome(t testing.TB) string {
	t.Setenv("REPEAT_GUARD_MODE", "")
	t.Setenv("REPEAT_GUARD_SETTINGS", "")
	return filepath.Join(t.TempDir(), "张三 的 dsh home")
}

// Log collects lines from any goroutine.
type Log struct {
	mu    sync.Mutex
	lines []string
}

// Add takes a line.
func (l *Log) Add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, line)
}

// Lines returns those so far.
func (l *Log) Lines() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.lines)
}

// WantOne fails unless there is one line, and it holds every part.
func (l *Log) WantOne(t testing.TB, parts ...string) {
	t.Helper()
	lines := l.Lines()
	if len(lines) != 1 {
		t.Fatalf("logged %q, want one line", lines)
	}
	Contains(t, lines[0], parts...)
}

// Write makes a file and its folder.
func Write(t testing.TB, path, content string) {
	t.Helper()
	Check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	Check(t, os.WriteFile(path, []byte(content), 0o600))
}

// Read returns a file's content.
func Read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	Check(t, err)
	return string(content)
}

// Check fails on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Equal compares deeply.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

// Parse decodes JSON.
func Parse[T any](t testing.TB, document string) (value T) {
	t.Helper()
	Check(t, json.Unmarshal([]byte(document), &value))
	return value
}

// EqualJSON ignores space and the order of keys.
func EqualJSON(t testing.TB, got, want string) {
	t.Helper()
	Equal(t, Parse[any](t, got), Parse[any](t, want))
}

// Contains fails unless text holds every part.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q lacks %q", text, part)
		}
	}
}
