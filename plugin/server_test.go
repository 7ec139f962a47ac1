package plugin

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"dsh-repeat-guard/hooks/agents"
)

func hello(t testing.TB) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocol":"%s"}}`+"\n", manifest(t).Protocol)
}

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
	Serve(t.Context(), manifest(t), agents.Dsh, t.TempDir(), input, &out)
	return strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
}

// expectLines compares whole lines.
func expectLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if changes := diff.Diff("want", []byte(strings.Join(want, "\n")+"\n"), "got", []byte(strings.Join(got, "\n")+"\n")); changes != nil {
		t.Errorf("%.5000s", changes)
	}
}

func refusal(id any, code int, message string) string {
	return fmt.Sprintf(`{"error":{"code":%d,"message":%q},"id":%v,"jsonrpc":"2.0"}`, code, message, id)
}

func TestABadLineIsRefusedAndTheNextIsServed(t *testing.T) {
	request := func(params string) string {
		return `{"jsonrpc":"2.0","id":1,"method":"status","params":{"extra":` + params + "}}\n"
	}
	served := converse(t, strings.NewReader(hello(t)+request("0")))[1]
	for name, c := range map[string]struct{ line, reply string }{
		"size":                          {request(`"` + strings.Repeat("x", 3*maxMessageBytes) + `"`), refusal("null", -32600, "a message may have at most 4194304 bytes")},
		"nesting":                       {request(strings.Repeat("[", 1_000_000)), refusal(1, -32600, "a message may nest at most 64 deep")},
		"values":                        {request("[" + strings.Repeat("{},", maxValues) + "0]"), refusal(1, -32600, "a message may hold at most 100000 values")},
		"GBK":                           {request("\"\xba\xc3\""), refusal("null", -32700, "the line is not UTF-8")},
		"two requests on a line":        {strings.TrimSpace(request("0")) + request("0"), refusal(1, -32700, "the line is not valid JSON")},
		"brackets in a string are text": {request(`"\"` + strings.Repeat("[,", maxValues) + `"`), served},
	} {
		t.Run(name, func(t *testing.T) {
			expectLines(t, converse(t, strings.NewReader(hello(t)+c.line+request("0")))[1:], c.reply, served)
		})
	}
}

func TestOpenStreamsAreLimited(t *testing.T) {
	input := hello(t)
	open := func(stream int) string {
		return fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"step/open","params":{"stream":%d,"session":"s"}}`+"\n", stream)
	}
	for stream := range 1025 {
		input += open(stream)
	}
	input += `{"jsonrpc":"2.0","id":1,"method":"step/end","params":{"stream":0}}` + "\n" + open(2000)
	got := converse(t, strings.NewReader(input))
	expectLines(t, got[1024:], got[1],
		`{"id":1,"error":{"code":-32003,"message":"over a limit: at most 1024 streams can be open at once"},"jsonrpc":"2.0"}`,
		`{"id":1,"result":{},"jsonrpc":"2.0"}`, got[1])
}

func TestDshRangeTakesRealVersions(t *testing.T) {
	m := manifest(t)
	for version, supported := range map[string]bool{
		"0.1.0-rc.8": true, "0.1.0-rc.10": true, "0.1.1-rc.2": true, "0.2.1-rc.2": true, "0.2.3-alpha.1": true, "0.3.0": true, "": true,
		"0.1.0-rc.7": false, "0.4.0-alpha.1": false, "2.0.0": false, "nightly": false,
	} {
		if got := len(m.dshWarnings(version)) == 0; got != supported {
			t.Errorf("dsh %q: supported = %v, want %v", version, got, supported)
		}
	}
}

// Whatever comes in, every line out is JSON, no handler panics, and the next request is answered.
func FuzzServe(f *testing.F) {
	for _, script := range transcripts(f) {
		f.Add(sentLines(script))
	}
	f.Fuzz(func(t *testing.T, input string) {
		last := "\n" + `{"jsonrpc":"2.0","id":"last","method":"status"}`
		answered := false
		for _, line := range converse(t, strings.NewReader(hello(t)+input+last)) {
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
