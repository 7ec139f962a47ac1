// Package dshtools is what we know of dsh's tools, of shell commands, and of the noise in their results.
package dshtools

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"dsh-repeat-guard/hooks/text"
	"dsh-repeat-guard/hooks/toolcalls"
)

// longestName bounds a name, since a garbled call may hold its arguments there.
const longestName = 64

// ownTools are dsh's, apart from those that are classed by their arguments or that simply act.
var ownTools = map[string]toolcalls.Call{
	"read": {Effect: toolcalls.Reads}, "read_image": {Effect: toolcalls.Reads}, "skill": {Effect: toolcalls.Reads},
	"web_fetch": {Effect: toolcalls.Reads}, "session_trace": {Effect: toolcalls.Reads},
	"session_event_read": {Effect: toolcalls.Reads}, "session_event_trace": {Effect: toolcalls.Reads},

	"grep": {Effect: toolcalls.Reads, Searches: true}, "glob": {Effect: toolcalls.Reads, Searches: true},
	"web_search":     {Effect: toolcalls.Reads, Searches: true},
	"session_search": {Effect: toolcalls.Reads, Searches: true}, "session_event_search": {Effect: toolcalls.Reads, Searches: true},

	"edit": {Effect: toolcalls.Edits}, "write": {Effect: toolcalls.Edits},
	"apply_patch": {Effect: toolcalls.Edits}, "str_replace_editor": {Effect: toolcalls.Edits},

	"job_output": {Effect: toolcalls.Reads, Waits: true}, "terminal_read": {Effect: toolcalls.Reads, Waits: true},
	"team_task_list": {Effect: toolcalls.Reads, Waits: true}, "team_task_get": {Effect: toolcalls.Reads, Waits: true},
	"wait_agent": {Effect: toolcalls.Reads, Waits: true, Delegates: true},

	"todo_write": {Effect: toolcalls.Bookkeeps}, "get_goal": {Effect: toolcalls.Bookkeeps},
	"create_goal": {Effect: toolcalls.Bookkeeps}, "update_goal": {Effect: toolcalls.Bookkeeps},
	"job_list": {Effect: toolcalls.Bookkeeps, Waits: true}, "list_agents": {Effect: toolcalls.Bookkeeps, Waits: true},
	"terminal_list": {Effect: toolcalls.Bookkeeps, Waits: true},

	"job_kill": {Effect: toolcalls.Prepares}, "interrupt_agent": {Effect: toolcalls.Prepares},
	"terminal_open": {Effect: toolcalls.Prepares}, "terminal_close": {Effect: toolcalls.Prepares},
	"terminal_signal": {Effect: toolcalls.Prepares}, "working_directory": {Effect: toolcalls.Prepares},

	"subagent": {Delegates: true}, "subagent_fork": {Delegates: true}, "spawn_teammate": {Delegates: true},
	"send_message": {Delegates: true}, "workflow": {Delegates: true}, "ralph": {Delegates: true},

	"ask_user_question": {Effect: toolcalls.AsksUser}, "exit_plan_mode": {Effect: toolcalls.AsksUser},

	"bash": {}, "pwsh": {}, "terminal_send": {}, "run_code": {},
}

var (
	// Models reword these at every call, and dsh's own tools do the same thing regardless.
	remarkKeys = []string{"description", "justification", "reason"}
	// These choose a part of what is read, or how long to wait for it.
	rangeKeys = []string{"offset", "limit", "view_range", "job_id", "wait", "timeout", "timeout_ms", "timeoutMs", "timeout_seconds", "timeoutSeconds"}
	queryKeys = []string{"pattern", "include", "query", "queries", "q", "keyword", "keywords"}
)

// Call describes a call from its tool's name and its arguments, which are JSON or any text.
func Call(name, arguments string) toolcalls.Call {
	call, own := ownTools[name]
	if !own {
		call = guessFromName(name)
	}
	call.Tool = ToolName(name)

	var fields map[string]any
	decoder := json.NewDecoder(strings.NewReader(arguments))
	decoder.UseNumber() // long ids differ in digits that a float would lose
	if decoder.Decode(&fields) != nil || decoder.More() {
		call.Digest = digestOf(name, strings.TrimSpace(arguments))
		call.Subject = call.Digest
		return call
	}
	var subject any
	if own {
		subject = readOwnArguments(&call, fields)
	}
	call.Digest = digestOf(name, fields)
	if call.Effect == toolcalls.Reads {
		if subject != nil {
			fields["command"] = subject
		}
		drop(fields, rangeKeys)
		if call.Searches {
			drop(fields, queryKeys)
		}
		call.Subject = digestOf(name, fields)
	}
	return call
}

// readOwnArguments completes a call of dsh's, and leaves in fields only what tells two calls apart.
// For a command that reads, it returns what is read.
func readOwnArguments(call *toolcalls.Call, fields map[string]any) (subject any) {
	drop(fields, remarkKeys)
	for _, key := range []string{"timeoutMs", "timeout_ms"} {
		if number, ok := fields[key].(json.Number); ok {
			milliseconds, _ := number.Float64()
			call.Timeout = time.Duration(min(max(milliseconds, 0), 1e9)) * time.Millisecond
		}
	}
	drop(fields, []string{"timeoutMs", "timeout_ms", "timeout"})
	for _, key := range []string{"file_path", "path"} {
		if file, ok := fields[key].(string); ok {
			fields[key] = cleanPath(file)
		}
	}

	line, isLine := fields["command"].(string)
	switch call.Tool {
	case "bash", "pwsh":
		if isLine {
			command := readCommand(line, call.Tool == "pwsh")
			call.Effect, call.Guessed, call.Searches, call.Echoes = command.effect, command.guessed, command.searches, command.echoes
			call.Waits, call.Sleep = waitsIn(line)
			if fields["run_in_background"] == true {
				call.Effect, call.Guessed, call.Waits, call.Sleep = toolcalls.Acts, false, false, 0
			}
			fields["command"] = command.canonical
			return command.subject
		}
	case "terminal_send":
		typed, _ := fields["text"].(string)
		call.Waits, call.Sleep = waitsIn(typed)
		call.Waits = call.Waits || strings.TrimSpace(typed) == ""
	case "run_code":
		code, _ := fields["code"].(string)
		if call.Waits, call.Sleep = waitsIn(code); onlyPrints(code) {
			call.Effect = toolcalls.Idles
		}
	case "str_replace_editor":
		if line == "view" {
			call.Effect = toolcalls.Reads
		}
	}
	return nil
}

func cleanPath(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }

func drop(fields map[string]any, keys []string) {
	for _, key := range keys {
		delete(fields, key)
	}
}

func digestOf(name string, arguments any) uint64 {
	digest := xxhash.New()
	_, _ = digest.WriteString(name + "\x00")
	// Encoding sorts the keys, and cannot fail on what was just decoded.
	_ = json.NewEncoder(digest).Encode(arguments)
	return digest.Sum64()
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

// guessFromName reads the verb in names such as mcp__github__list_issues and getBuildStatus.
func guessFromName(name string) toolcalls.Call {
	if server := strings.LastIndex(name, "__"); server >= 0 {
		name = name[server:]
	}
	words := wordsOf(text.Clip(name, longestName))
	has := func(verbs ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(verbs, word) })
	}
	switch {
	case has("add", "and", "append", "clear", "click", "create", "delete", "edit", "insert", "mark", "move", "next", "post",
		"push", "put", "remove", "replace", "run", "save", "scroll", "send", "set", "update", "write"):
		return toolcalls.Call{}
	case has("wait", "poll", "sleep", "status"):
		return toolcalls.Call{Effect: toolcalls.Reads, Guessed: true, Waits: true}
	case has("search", "grep", "glob", "find"):
		return toolcalls.Call{Effect: toolcalls.Reads, Guessed: true, Searches: true}
	case has("read", "get", "list", "fetch", "view", "inspect", "describe", "snapshot"):
		return toolcalls.Call{Effect: toolcalls.Reads, Guessed: true}
	}
	return toolcalls.Call{}
}

func wordsOf(name string) []string {
	var spaced strings.Builder
	afterLower := false
	for _, r := range name {
		if afterLower && unicode.IsUpper(r) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		afterLower = unicode.IsLower(r)
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) })
}
