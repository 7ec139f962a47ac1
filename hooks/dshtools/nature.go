package dshtools

import (
	"slices"
	"strings"
	"unicode"
)

// effect is what a call may do to the world.
type effect uint8

const (
	runs     effect = iota // anything: the assumption for a command or tool that we do not know
	reads                  // nothing, bookkeeping included
	edits                  // a change if it succeeds, and none if it fails
	asksUser               // waits for a person
)

type nature struct {
	effect   effect
	waits    bool // asks whether something has happened yet
	searches bool
	shell    bool
}

// natureOf knows dsh's own tools by name, and guesses at others from the verb in theirs.
func natureOf(name string, arguments map[string]any) nature {
	command, _ := arguments["command"].(string)
	switch name {
	case "bash", "pwsh":
		return natureOfCommand(command)
	case "str_replace_editor":
		if command == "view" {
			return nature{effect: reads}
		}
		return nature{effect: edits}
	case "edit", "write":
		return nature{effect: edits}
	case "ask_user_question", "exit_plan_mode":
		return nature{effect: asksUser}
	case "job_output", "job_list", "wait_agent", "list_agents", "terminal_read", "terminal_list",
		"team_task_list", "team_task_get":
		return nature{effect: reads, waits: true}
	case "terminal_send":
		text, _ := arguments["text"].(string)
		return nature{waits: strings.TrimSpace(text) == "" || natureOfCommand(text).waits}
	case "todo_write", "update_goal", "skill", "session_trace", "session_event_trace":
		return nature{effect: reads}
	}
	return natureOfName(name)
}

// natureOfName reads names such as web_search, mcp__github__list_issues and getBuildStatus.
func natureOfName(name string) nature {
	if server := strings.LastIndex(name, "__"); server >= 0 {
		name = name[server:]
	}
	words := wordsOf(name)
	has := func(verbs ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(verbs, word) })
	}
	switch {
	case has("add", "and", "clear", "create", "delete", "edit", "insert", "mark", "move", "next", "remove",
		"replace", "run", "send", "set", "update", "write"):
		return nature{}
	case has("wait", "poll", "sleep", "status"):
		return nature{effect: reads, waits: true}
	case has("search", "grep", "glob", "find"):
		return nature{effect: reads, searches: true}
	case has("read", "get", "list", "fetch", "view", "inspect", "describe", "snapshot", "screenshot"):
		return nature{effect: reads}
	}
	return nature{}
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
