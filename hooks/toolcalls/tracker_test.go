package toolcalls

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"
)

var allRules = Config{Repeat: true, FutileRetry: true, NoProgress: true, Oscillation: true, Polling: true, RefuseAfter: 10}

// step is a call in a scripted turn.
type step struct {
	name, arguments, result string
	failed                  bool
	pause, takes            time.Duration
}

func tool(name, key, value, result string) step {
	arguments, _ := json.Marshal(map[string]string{key: value})
	return step{name: name, arguments: string(arguments), result: result}
}

func read(path string) step            { return tool("read", "file_path", path, "text of "+path) }
func grep(pattern, hits string) step   { return tool("grep", "pattern", pattern, hits) }
func bash(command, output string) step { return tool("bash", "command", command, output) }
func edit(text string) step            { return tool("edit", "new_string", text, "ok") }
func poll(reply string) step           { return tool("job_output", "job_id", "bash-1", reply) }

func (s step) failing() step                   { s.failed = true; return s }
func (s step) after(pause time.Duration) step  { s.pause = pause; return s }
func (s step) taking(takes time.Duration) step { s.takes = takes; return s }

func times(n int, steps ...step) []step { return slices.Repeat(steps, n) }

func each(n int, steps func(i string) []step) (all []step) {
	for i := range n {
		all = append(all, steps(fmt.Sprint("n", i))...)
	}
	return all
}

// agent drives a tracker as the live guard does.
type agent struct {
	Tracker
	config Config
	now    time.Time
}

func newAgent(config Config) *agent { return &agent{config: config, now: time.Unix(1_800_000_000, 0)} }

func (a *agent) call(s step) (finding *Finding, refused bool) {
	a.now = a.now.Add(time.Second + s.pause)
	if finding := a.Refusal(a.config, s.name, s.arguments, a.now); finding != nil {
		return finding, true
	}
	started := a.now
	a.now = a.now.Add(s.takes)
	return a.Observe(a.config, Call{s.name, s.arguments, s.result, s.failed, started, a.now}), false
}

// firstFlag gives the first finding as "rule at call", or "".
func firstFlag(config Config, steps []step) string {
	agent := newAgent(config)
	for i, s := range steps {
		if finding, _ := agent.call(s); finding != nil {
			return fmt.Sprintf("%s at %d", finding.Rule, i+1)
		}
	}
	return ""
}

func TestFingerprints(t *testing.T) {
	test, lint := bash("npm test", "1 failing").failing(), bash("npm run lint", "clean")
	for name, c := range map[string]struct {
		steps []step
		want  string
	}{
		"same read":              {times(3, read("a")), "repeat at 3"},
		"same command":           {times(3, lint), "repeat at 3"},
		"reads between":          {[]step{read("a"), grep("x", "1"), read("a"), grep("y", "2"), read("a")}, "repeat at 5"},
		"shell reads between":    {[]step{lint, bash("git status", "M a"), lint, bash("cat a | wc -l", "3"), lint}, "repeat at 5"},
		"bookkeeping between":    {[]step{lint, tool("todo_write", "todos", "1", "ok"), lint, lint}, "repeat at 4"},
		"rejected edit between":  {[]step{test, edit("1").failing(), test, edit("2").failing(), test}, "repeat at 5"},
		"same failure":           {times(2, test), "futile-retry at 2"},
		"misused waiting tool":   {times(2, poll("unknown job").failing().after(time.Minute)), "futile-retry at 2"},
		"one tool keeps failing": {each(5, func(i string) []step { return []step{bash("make "+i, i).failing()} }), "futile-retry at 5"},
		"empty searches":         {each(4, func(i string) []step { return []step{grep(i, "No matches found")} }), "no-progress at 4"},
		"same hits":              {each(4, func(i string) []step { return []step{tool("web_search", "query", i, "a.example")} }), "no-progress at 4"},
		"empty shell searches": {each(4, func(i string) []step {
			return []step{bash("grep -r "+i+" .", "(no output)\n[exit code: 1]").failing()}
		}), "no-progress at 4"},
		"apologies that quote the query": {each(4, func(i string) []step { return []step{tool("wiki", "q", i, "未找到 "+i)} }), "no-progress at 4"},
		"edit and undo":                  {times(3, edit("a"), edit("b")), "oscillation at 6"},
		"two commands":                   {times(3, test, lint), "oscillation at 6"},
		"edit, test, undo, test":         {times(3, edit("a"), test, edit("b"), test), "oscillation at 12"},
		"fast polls":                     {times(3, poll("(no new output)")), "polling at 3"},
		"short sleeps":                   {times(3, bash("sleep 1; curl localhost", "refused").failing()), "polling at 3"},
	} {
		if got := firstFlag(allRules, c.steps); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if got := firstFlag(Config{RefuseAfter: 10}, times(10, c.steps...)); got != "" {
			t.Errorf("%s, switched off: got %q", name, got)
		}
		exempting := allRules
		exempting.Exempt = []string{"*"}
		if got := firstFlag(exempting, times(10, c.steps...)); got != "" {
			t.Errorf("%s, exempt: got %q", name, got)
		}
	}
}

func TestHealthyWorkIsSilent(t *testing.T) {
	const slow = 30 * time.Second
	test := bash("npm test", "1 failing").failing()
	for name, steps := range map[string]func(i string) []step{
		"edit, test":          func(i string) []step { return []step{edit(i), test} },
		"edit by shell, test": func(i string) []step { return []step{bash("echo "+i+" >> a", "(no output)"), test} },
		"edit, build, test":   func(i string) []step { return []step{edit(i), bash("make", "done"), test, read("a")} },
		"search, read":        func(i string) []step { return []step{grep(i, "hit "+i), read(i)} },
		"parallel reads":      func(i string) []step { return []step{read(i)} },
		"edits that say ok":   func(i string) []step { return []step{edit(i)} },
		"silent commands":     func(i string) []step { return []step{bash("mkdir "+i, "(no output)")} },
		"checks that agree":   func(i string) []step { return []step{bash("test -f "+i+" && echo yes", "yes")} },
		"changing output":     func(i string) []step { return []step{poll("line " + i)} },
		"paging a browser": func(i string) []step {
			return []step{tool("press_key", "key", "Down", "ok"), {name: "browser_snapshot", result: i}}
		},
		"slow polls":     func(string) []step { return []step{poll("running").after(slowWait)} },
		"blocking polls": func(string) []step { return []step{poll("running").taking(slow)} },
		"sleep and probe": func(string) []step {
			return []step{bash("sleep 30 && curl localhost", "refused").failing().taking(slow)}
		},
		"sleep, then probe":    func(string) []step { return []step{tool("pwsh", "command", "Start-Sleep 30", "").taking(slow), test} },
		"a command that waits": func(string) []step { return []step{bash("gh run watch 7", "timed out").failing().taking(slow)} },
		"asking the user":      func(string) []step { return []step{tool("ask_user_question", "q", "Ready?", "No"), read("a")} },
	} {
		if got := firstFlag(allRules, each(40, steps)); got != "" {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestRefusal(t *testing.T) {
	lint := bash("npm run lint", "clean")
	waitLonger := step{name: "job_output", arguments: `{"job_id":"1","wait":true,"timeout_ms":60000}`, result: "running"}
	waitBriefly := step{name: "job_output", arguments: `{"job_id":"1","wait":true,"timeout_ms":100}`, result: "running"}
	for name, c := range map[string]struct {
		before  []step
		next    step
		refused bool
	}{
		"9th call":                    {times(8, lint), lint, false},
		"10th call":                   {times(9, lint), lint, true},
		"hammering":                   {times(30, lint), lint, true},
		"10th failure":                {times(9, lint.failing()), lint, true},
		"10th round":                  {times(9, edit("a"), edit("b")), edit("a"), true},
		"10th poll":                   {times(9, poll("running")), poll(""), true},
		"after a read":                {append(times(12, lint), read("a")), lint, true},
		"another call":                {times(12, lint), read("a"), false},
		"after an edit":               {append(times(12, lint), edit("a")), lint, false},
		"after an edit made before":   {slices.Concat([]step{edit("a")}, times(12, lint), []step{edit("a")}), lint, false},
		"after a new command":         {append(times(12, lint), bash("npm install", "ok")), lint, false},
		"after a long sleep":          {append(times(12, lint), bash("sleep 20", "").taking(20*time.Second)), lint, false},
		"after a job reported":        {append(times(12, lint), poll("completed")), lint, false},
		"after the user answered":     {append(times(12, lint), tool("ask_user_question", "q", "Fixed?", "Yes")), lint, false},
		"after a new result":          {append(times(8, lint), bash("npm run lint", "1 error")), lint, false},
		"much later":                  {times(12, lint), lint.after(refusalLapse), false},
		"poll after a pause":          {times(12, poll("running")), poll("").after(slowWait), false},
		"poll that waits longer":      {times(9, waitBriefly), waitLonger, false},
		"long wait that never blocks": {times(9, waitLonger), waitLonger, true},
	} {
		agent := newAgent(allRules)
		for _, s := range c.before {
			agent.call(s)
		}
		if _, refused := agent.call(c.next); refused != c.refused {
			t.Errorf("%s: refused is %v", name, refused)
		}
	}

	onlyRemind := allRules
	onlyRemind.RefuseAfter = 0
	agent := newAgent(onlyRemind)
	for i := range 30 {
		if finding, refused := agent.call(lint); refused || (finding != nil) != (i >= 2) {
			t.Fatalf("call %d with refusals off: %v, refused %v", i+1, finding, refused)
		}
	}
}

func TestWhatTheModelIsTold(t *testing.T) {
	agent := newAgent(allRules)
	var findings []*Finding
	for _, s := range append([]step{grep("x", "1"), read("a.go"), grep("y", "2")}, times(9, read("a.go"))...) {
		if finding, _ := agent.call(s); finding != nil {
			findings = append(findings, finding)
		}
	}
	for got, want := range map[string]string{
		findings[0].Note(): `[Repeat Guard] read {"file_path":"a.go"} gave the same result 3 times, with nothing changed in between. ` +
			"Tool call 2 since the last user message (3 calls before this one) already holds the answer.",
		findings[len(findings)-1].RefusalReason(): `[Repeat Guard] This call was refused and did not run: read {"file_path":"a.go"} ` +
			"gave the same result 9 times, with nothing changed in between. Tool call 11 since the last user message (the last one that ran)",
	} {
		if !strings.HasPrefix(got, want) || !strings.HasSuffix(got, waysOut) {
			t.Errorf("got  %s\nwant %s … %s", got, want, waysOut)
		}
	}
}
