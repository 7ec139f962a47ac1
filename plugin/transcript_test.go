package plugin

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"dsh-repeat-guard/hooks/agents"
)

var update = flag.Bool("update", false, "rewrite the engine's lines in testdata")

// transcripts returns each file's text by its path. In one, > is sent, < is the engine's, and the rest is comment.
func transcripts(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("testdata/*.txt")
	if len(paths) == 0 {
		t.Fatal("testdata holds no transcripts")
	}
	scripts := map[string]string{}
	for _, path := range paths {
		script, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		scripts[path] = string(script)
	}
	return scripts
}

func sentLines(script string) (sent string) {
	for line := range strings.Lines(script) {
		if request, ok := strings.CutPrefix(line, "> "); ok {
			sent += request
		}
	}
	return sent
}

// conversation is the engine's input and output. The engine reads on only once it has dealt with
// a line, so each reply lands under the line that caused it.
type conversation struct {
	script []string
	typed  func(request string) string
	unread strings.Reader

	mu         sync.Mutex
	transcript bytes.Buffer
	// written is signalled by each reply. The page's come from another goroutine, and are waited for.
	written     chan struct{}
	waitingPage bool
}

func (c *conversation) Read(into []byte) (int, error) {
	for c.unread.Len() == 0 {
		if c.waitingPage {
			select {
			case <-c.written:
			case <-time.After(time.Minute):
			}
		}
		if len(c.script) == 0 {
			return 0, io.EOF
		}
		c.play(c.script[0])
		c.script = c.script[1:]
	}
	return c.unread.Read(into)
}

func (c *conversation) play(line string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !strings.HasPrefix(line, "< ") {
		c.transcript.WriteString(line)
	}
	request, sent := strings.CutPrefix(line, "> ")
	c.waitingPage = sent && (strings.Contains(request, `"method":"`+PagePrefix) || strings.Contains(request, `"method":"`+commandMethod))
	c.written = make(chan struct{}, 1)
	if sent {
		c.unread.Reset(c.typed(request))
	}
}

func (c *conversation) Write(line []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !bytes.Contains(line, []byte(`"jsonrpc":"2.0","method":`)) {
		select {
		case c.written <- struct{}{}:
		default:
		}
	}
	return fmt.Fprintf(&c.transcript, "< %s", line)
}

// random finds what differs from run to run: the ids of records and notices, and the time.
var random = regexp.MustCompile(`\b[A-Z2-7]{10,26}\b|\b[0-9a-f-]{36}\b|\b2\d{3}-\d\d-\d\dT[^"\\]+`)

// replay returns the script with what the engine says now. Random values are numbered, so that equal ones stay equal.
func replay(t *testing.T, script string, typed func(string) string) string {
	c := &conversation{script: slices.Collect(strings.Lines(script)), typed: typed}
	Serve(t.Context(), manifest(t), agents.Dsh, t.TempDir(), c, c)
	var seen []string
	return random.ReplaceAllStringFunc(c.transcript.String(), func(value string) string {
		if strings.Contains(sentLines(script), value) {
			return value
		}
		if !slices.Contains(seen, value) {
			seen = append(seen, value)
		}
		return fmt.Sprintf("<random %d>", slices.Index(seen, value)+1)
	})
}

func TestConversations(t *testing.T) {
	for path, script := range transcripts(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			got := replay(t, script, func(request string) string { return request })
			if *update {
				script = got
				if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			expectLines(t, []string{got}, script)

			asWindowsPipesIt := func(request string) string { return "\ufeff" + strings.ReplaceAll(request, "\n", "\r\n\r\n") }
			expectLines(t, []string{replay(t, script, asWindowsPipesIt)}, script)
		})
	}
}
