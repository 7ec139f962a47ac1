package agents

import (
	"strings"
	"time"

	"dsh-repeat-guard/hooks/toolcalls"
)

var (
	reads      = toolcalls.Call{Effect: toolcalls.Reads}
	searches   = toolcalls.Call{Effect: toolcalls.Reads, Searches: true}
	polls      = toolcalls.Call{Effect: toolcalls.Reads, Waits: true}
	edits      = toolcalls.Call{Effect: toolcalls.Edits}
	overwrites = toolcalls.Call{Effect: toolcalls.Edits, Overwrites: true}
)

// Dsh is DeepSeek Harness.
var Dsh = &Profile{
	ID: "dsh", HomeVariable: "DSH_HOME", DefaultHome: "~/.dsh", SettingsPage: true,
	Compact: "/compact", ResumeGoal: "/goal resume", ResumeSession: "dsh --profile headless --session-id ID",
	tools: byName(map[string]ownTool{
		"bash": {kind: runsBash}, "pwsh": {kind: runsPowerShell}, "run_code": {kind: runsCode}, "terminal_send": {kind: typesText},
		"read": {reads, showsFile}, "job_output": {polls, showsJob}, "web_fetch": {reads, showsPage},
		"write": {Call: overwrites}, "edit apply_patch": {Call: edits}, "str_replace_editor": {edits, viewsOrEdits},

		"read_image skill session_trace session_event_read session_event_trace": {Call: reads},
		"grep glob web_search session_search session_event_search":              {Call: searches},
		"terminal_read team_task_list team_task_get":                            {Call: polls},

		"todo_write get_goal create_goal update_goal": {Call: toolcalls.Call{Effect: toolcalls.Bookkeeps}},
		"job_list list_agents terminal_list":          {Call: toolcalls.Call{Effect: toolcalls.Bookkeeps, Waits: true}},
		"ask_user_question exit_plan_mode":            {Call: toolcalls.Call{Effect: toolcalls.AsksUser}},

		"job_kill interrupt_agent terminal_open terminal_close terminal_signal working_directory": {Call: toolcalls.Call{Effect: toolcalls.Prepares, NumbersMatter: true}},

		"subagent subagent_fork spawn_teammate workflow ralph": {Call: toolcalls.Call{Delegates: true}},
		"send_message report": {Call: toolcalls.Call{Delegates: true, Messages: true}},
		// Its result is the same whoever has spoken.
		"wait_agent": {Call: toolcalls.Call{Effect: toolcalls.Reads, Guessed: true, Waits: true, Delegates: true}},
	}),
	timeouts: map[string]time.Duration{"timeoutMs": time.Millisecond, "timeout_ms": time.Millisecond, "timeout": 0},
	statuses: map[string]status{
		"[exit code: ": exited, "[Command finished with exit code ": exited, "[shell exited: code ": exited, "[status: completed": jobEnded,
		"[killed by signal": killed, "[shell killed by signal": killed, "[stopped: ": killed, "[status: killed": killed, "[status: failed": killed,
		"[timed out after ": killed | hung, "[Command timed out": killed | hung, "[still running after ": hung,
		"[status: ": remark, "(Omitted ": remark, "The command keeps running in the background": remark, "The persistent ": remark,
	},
	timedOut:   []string{"Your command timed out after "},
	launched:   []string{"started background job", "started subagent", "started background subagent"},
	freshNames: []string{"; moved to background job ", "; full output: ", " result stored at: "},
	isFrame:    func(line string) bool { return !isDigit(line[0]) },
}

// Pi is the pi coding agent.
var Pi = &Profile{
	ID: "pi", HomeVariable: "PI_CODING_AGENT_DIR", DefaultHome: "~/.pi/agent", Compact: "/compact", ResumeSession: "pi --session ID",
	tools: byName(map[string]ownTool{
		"bash": {kind: runsBash}, "powershell": {kind: runsPowerShell}, "read": {reads, showsFile},
		"ls": {Call: reads}, "grep find": {Call: searches}, "edit": {Call: edits}, "write": {Call: overwrites},
	}),
	timeouts: map[string]time.Duration{"timeout": time.Second},
	statuses: map[string]status{
		"Command exited with code ": exited, "Command timed out after ": killed | hung,
		"Command aborted": killed, "Command terminated without ": killed, "[Showing l": remark,
	},
	freshNames: []string{". Full output: "},
	isFrame:    func(line string) bool { return line[0] == '[' && strings.HasSuffix(line, " to continue.]") },
}
