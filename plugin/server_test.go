package plugin

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

const hello = `{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocol":"1.0.0"}}` + "\n"

func manifest(t testing.TB) Manifest {
	data, err := os.ReadFile("../manifest.json")
	if err != nil {
		t.Fatal(err)
	}
	m, err := ParseManifest(data)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// converse serves the input to its end, and returns the engine's lines.
func converse(t *testing.T, input io.Reader) []string {
	var out bytes.Buffer
	Serve(t.Context(), manifest(t), t.TempDir(), input, &out)
	return strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
}

// holds reports whether got has all that want has. It may have more keys.
func holds(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := got.(map[string]any)
		for key, value := range want {
			found, has := object[key]
			ok = ok && has && holds(found, value)
		}
		return ok
	case []any:
		list, ok := got.([]any)
		ok = ok && len(list) == len(want)
		for i := range want {
			ok = ok && holds(list[i], want[i])
		}
		return ok
	}
	return reflect.DeepEqual(got, want)
}

func expectLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("got %d lines, want %d:\n%.3000s", len(got), len(want), strings.Join(got, "\n"))
	}
	for i := range want {
		var gotValue, wantValue any
		if json.Unmarshal([]byte(got[i]), &gotValue) != nil || json.Unmarshal([]byte(want[i]), &wantValue) != nil ||
			!holds(gotValue, wantValue) {
			t.Errorf("got  %s\nwant %s", got[i], want[i])
		}
	}
}

func conversations(t testing.TB, each func(name, sent string, replies []string)) {
	paths, _ := filepath.Glob("testdata/*.txt")
	for _, path := range paths {
		script, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var sent strings.Builder
		var replies []string
		for line := range strings.Lines(string(script)) {
			if request, ok := strings.CutPrefix(line, "> "); ok {
				sent.WriteString(request)
			} else if reply, ok := strings.CutPrefix(line, "< "); ok {
				replies = append(replies, reply)
			}
		}
		each(filepath.Base(path), sent.String(), replies)
	}
}

func TestConversations(t *testing.T) {
	conversations(t, func(name, sent string, replies []string) {
		t.Run(name, func(t *testing.T) {
			expectLines(t, converse(t, strings.NewReader(sent)), replies...)
		})
		t.Run(name+" as a Windows shell pipes it", func(t *testing.T) {
			typed := "\ufeff" + strings.TrimSpace(strings.ReplaceAll(sent, "\n", "\r\n\r\n"))
			expectLines(t, converse(t, strings.NewReader(typed)), replies...)
		})
	})
}

func TestMessagesPastALimitAreRefused(t *testing.T) {
	request := func(params string) string {
		return `{"jsonrpc":"2.0","id":1,"method":"status","params":{"extra":` + params + "}}\n"
	}
	for name, c := range map[string]struct{ line, reply string }{
		"size":                          {request(`"` + strings.Repeat("x", 3*maxMessageBytes) + `"`), `{"id":null,"error":{"message":"a message may have at most 4194304 bytes"}}`},
		"nesting":                       {request(strings.Repeat("[", 1_000_000)), `{"id":1,"error":{"message":"a message may nest at most 64 deep"}}`},
		"values":                        {request("[" + strings.Repeat("{},", maxValues) + "0]"), `{"id":1,"error":{"message":"a message may hold at most 100000 values"}}`},
		"brackets in a string are text": {request(`"\"` + strings.Repeat("[,", maxValues) + `"`), `{"id":1,"result":{}}`},
	} {
		t.Run(name, func(t *testing.T) {
			got := converse(t, strings.NewReader(hello+c.line+request("0")))
			expectLines(t, got, `{"id":"hello"}`, c.reply, `{"id":1,"result":{"state":"guarding"}}`)
		})
	}
}

func TestOpenStreamsAreLimited(t *testing.T) {
	input := hello
	open := func(stream int) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"stream/open","params":{"stream":%d,"session":"s"}}`+"\n", stream)
	}
	for stream := range 1025 {
		input += open(stream)
	}
	input += `{"jsonrpc":"2.0","method":"stream/close","params":{"stream":0}}` + "\n" + open(2000)
	got := converse(t, strings.NewReader(input))
	expectLines(t, got[1024:], `{"result":{"watch":true}}`,
		`{"error":{"code":-32003,"message":"over a limit: at most 1024 streams can be open at once"}}`, `{"result":{"watch":true}}`)
}

func TestDshRangeTakesRealVersions(t *testing.T) {
	m := manifest(t)
	for version, supported := range map[string]bool{
		"0.1.0-rc.8": true, "0.1.0-rc.10": true, "0.1.1-rc.2": true, "0.2.1-rc.2": true, "0.2.3-alpha.1": true, "0.3.0": true, "": true,
		"0.1.0-rc.7": false, "0.4.0-alpha.1": false, "1.0.0": false, "nightly": false,
	} {
		if got := len(m.dshWarnings(version)) == 0; got != supported {
			t.Errorf("dsh %q: supported = %v, want %v", version, got, supported)
		}
	}
}

// Whatever comes in, every line out is JSON, no handler panics, and the next request is answered.
func FuzzServe(f *testing.F) {
	conversations(f, func(_, sent string, _ []string) { f.Add(sent) })
	f.Fuzz(func(t *testing.T, input string) {
		last := "\n" + `{"jsonrpc":"2.0","id":"last","method":"status"}`
		answered := false
		for _, line := range converse(t, strings.NewReader(hello+input+last)) {
			if !json.Valid([]byte(line)) || strings.Contains(line, "internal fault: ") && !strings.Contains(input, "fault") {
				t.Fatalf("the engine wrote %s", line)
			}
			answered = answered || strings.HasPrefix(line, `{"id":"last","result":{"state"`)
		}
		if !answered {
			t.Fatal("the last request was not answered")
		}
	})
}
