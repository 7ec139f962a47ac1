package agents

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/cespare/xxhash/v2"
	"github.com/go-faster/jx"

	"dsh-repeat-guard/hooks/shell"
	"dsh-repeat-guard/hooks/text"
	"dsh-repeat-guard/hooks/toolcalls"
)

// longestName bounds a name, since a garbled call may hold its arguments there.
const longestName = 64

var (
	// Models reword these at every call, and an agent's own tools do the same thing regardless.
	remarkKeys = []string{"description", "justification", "reason"}
	// These choose a part of what is read, or how long to wait for it.
	rangeKeys = []string{"offset", "limit", "view_range", "job_id", "wait", "timeout", "timeout_ms", "timeoutMs", "timeout_seconds", "timeoutSeconds"}
	queryKeys = []string{"pattern", "include", "glob", "query", "queries", "q", "keyword", "keywords"}
	// These hold what is written or sent.
	contentKeys = []string{"content", "message", "output"}
)

// Call describes a call from its tool's name, in any letter case, and its arguments, which are JSON or any text.
func (p *Profile) Call(name, arguments string) toolcalls.Call {
	t, own := p.tools[strings.ToLower(name)]
	if !own {
		t.Call = guessFromName(name)
	}
	t.Text = arguments
	// Sums do not depend on the order of the keys. The name counts as written, since the agent may reject "Bash".
	digest, subject := xxhash.Sum64String(name), xxhash.Sum64String(name)
	var timeout time.Duration
	background, d := false, jx.DecodeStr(arguments)
	err := d.Obj(func(d *jx.Decoder, key string) error {
		value, whole, err := readValue(d)
		part := whole
		switch unit, isTimeout := p.timeouts[key]; {
		case !own:
		case isTimeout:
			amount, _ := strconv.ParseFloat(string(value), 64)
			timeout = max(timeout, time.Duration(min(amount, 1e9)*float64(unit)))
			return err
		case slices.Contains(remarkKeys, key):
			return err
		case key == "file_path" || key == "path":
			whole = xxhash.Sum64String(path.Clean(strings.ReplaceAll(string(value), `\`, "/")))
			part = whole
		case key == "command" && (t.kind == runsBash || t.kind == runsPowerShell):
			t.Call = shell.Read(string(value), t.kind == runsPowerShell)
			whole, part = xxhash.Sum64String(t.Text), t.Subject
		case key == "run_in_background":
			background = string(value) == "true"
		case t.kind != 0:
			t.readArgument(key, string(value))
		}
		digest += mix(xxhash.Sum64String(key), whole)
		if !slices.Contains(rangeKeys, key) && (!t.Searches || !slices.Contains(queryKeys, key)) && (!own || !slices.Contains(contentKeys, key)) {
			subject += mix(xxhash.Sum64String(key), part)
		}
		return err
	})
	if err != nil || d.Next() != jx.Invalid {
		digest = xxhash.Sum64String(name + "\x00" + strings.TrimSpace(arguments))
		subject = digest
	}
	if background && !t.Delegates {
		t.Call = toolcalls.Call{Text: t.Text}
	}
	t.Tool, t.Digest, t.Subject, t.Timeout = ToolName(name), digest, subject, timeout
	return t.Call
}

func (t *ownTool) readArgument(key, value string) {
	switch {
	case t.kind == typesText && key == "text":
		t.Waits, t.Sleep = shell.Waits(value)
		t.Waits = t.Waits || strings.TrimSpace(value) == ""
	case t.kind == runsCode && key == "code":
		if t.Waits, t.Sleep = shell.Waits(value); shell.OnlyPrints(value) {
			t.Effect = toolcalls.Idles
		}
	case t.kind == viewsOrEdits && key == "command" && value == "view":
		t.Effect = toolcalls.Reads
	}
}

// readValue returns the text of a string, a number or a literal, and a digest of any value.
func readValue(d *jx.Decoder) (value []byte, digest uint64, err error) {
	switch d.Next() {
	case jx.Object:
		err = d.Obj(func(d *jx.Decoder, key string) error {
			_, field, err := readValue(d)
			digest += mix(xxhash.Sum64String(key), field)
			return err
		})
		return nil, digest, err
	case jx.Array:
		err = d.Arr(func(d *jx.Decoder) error {
			_, item, err := readValue(d)
			digest = mix(digest, item)
			return err
		})
		return nil, ^digest, err
	case jx.String:
		value, err = d.StrBytes()
		return value, xxhash.Sum64(value), err
	}
	value, err = d.Raw()
	return value, ^xxhash.Sum64(value), err
}

// mix makes one digest of two, in their order.
func mix(a, b uint64) uint64 {
	a = (a*0x100000001B3 + b + 1) * 0x9E3779B97F4A7C15
	return a ^ a>>32
}

// ToolName makes a name that a model wrote fit to show and store: it ends where it stops looking like one.
func ToolName(name string) string {
	if end := strings.IndexFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.:/", r)
	}); end >= 0 {
		name = name[:end] + "…"
	}
	return text.Clip(name, longestName)
}

var wordInName = text.Regexp(`[A-Z]*[a-z]+|[A-Z]+`)

// guessFromName reads the verb in names such as mcp__github__list_issues and getBuildStatus.
func guessFromName(name string) toolcalls.Call {
	words := wordInName().FindAllString(text.Clip(name[max(0, strings.LastIndex(name, "__")):], longestName), -1)
	has := func(verbs ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(verbs, strings.ToLower(word)) })
	}
	switch {
	case has("add", "and", "append", "clear", "click", "create", "delete", "edit", "insert", "mark", "move", "next", "post",
		"push", "put", "remove", "replace", "run", "save", "scroll", "send", "set", "update", "write"):
	case has("wait", "poll", "sleep", "status"):
		return toolcalls.Call{Effect: toolcalls.Reads, Guessed: true, Waits: true}
	case has("search", "grep", "glob", "find"):
		return toolcalls.Call{Effect: toolcalls.Reads, Guessed: true, Searches: true}
	case has("read", "get", "list", "fetch", "view", "inspect", "describe", "snapshot"):
		return toolcalls.Call{Effect: toolcalls.Reads, Guessed: true}
	}
	return toolcalls.Call{}
}
