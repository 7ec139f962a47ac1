package agents

import (
	"crypto/sha256"
	"slices"
	"strings"
	"testing"
	"time"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/toolcalls"
)

const silence, slow = "(no output)", 30 * time.Second

var (
	test = fails("npm test", "1 failing")
	lint = bash("npm run lint", "clean")
	look = read("a.go", 1, 20)
)

func hang(n int) step {
	return bash("npm start", f("[still running after 60000ms; moved to background job bash-%x]\n"+
		"The command keeps running in the background. You will be notified when it finishes.", n*7919)).taking(time.Minute)
}

// name is a different word for each n.
func name(n int) string { return f("%c%cbin", 'g'+n%20, 'g'+n/20) }

func shuffled(n int, format string) string {
	hits := []string{"src/parser.go", "src/lexer.go", "src/printer.go", "docs/grammar.md", "README.md"}
	var lines []string
	for rank := range 5 {
		at := n % len(hits)
		n /= len(hits)
		lines, hits = append(lines, f(format, rank+1, hits[at])), slices.Delete(hits, at, at+1)
	}
	return strings.Join(lines, "\n")
}

type spin struct {
	grace int // how many calls may still count for something
	round round
}

func spins() map[string]spin {
	return map[string]spin{
		"a literal":            {0, one(func(n int) step { return bash(f("echo 第%d步", n), f("第%d步", n)) })},
		"a literal by Python":  {0, one(func(n int) step { return bash(f(`python3 -c "print('go %d')"`, n), f("go %d", n)) })},
		"a PowerShell literal": {0, one(func(n int) step { return tool("pwsh", f("go %d", n), "command", f("Write-Host 'go %d'", n)) })},
		"the clock":            {0, one(func(n int) step { return bash("date +%s", f("%d", 1800000000+n)) })},
		"bookkeeping":          {0, one(func(n int) step { return tool("todo_write", f("%d pending", n), "todos", n) })},
		"a changing comment":   {1, one(func(n int) step { return bash(f("git status # look %d", n), "clean") })},
		"a changing remark":    {1, one(func(n int) step { return bash(f(`echo "try %d" && ls`, n), f("try %d\na.go", n)) })},
		"a formatted remark":   {1, one(func(n int) step { return bash(f(`printf 'try %%d\n' %d; ls`, n), f("try %d\na.go", n)) })},
		"a failure with an id": {1, one(func(n int) step { return fails("./deploy", f("503, X-Request-Id: req_%x1", n*7919)) })},
		"an id that we do not know": {2, one(func(n int) step {
			return fails("./deploy", f("失败，流水号 %x", n*7919))
		})},
		"a killed command":            {1, same(bash("./job", "(no output)\n[killed by signal: SIGKILL]"))},
		"a timeout":                   {1, same(bash("sleep 999", "[timed out after 60000ms]\n[killed by signal: SIGTERM]").taking(time.Minute))},
		"a hang":                      {1, one(hang)},
		"hang and poll":               {1, func(n int) []step { return []step{hang(n), poll(f("bash-%x", n*7919), "(no new output)")} }},
		"a variable":                  {0, one(func(n int) step { return bash(f("export STEP=%d", n), silence) })},
		"a failing literal":           {0, one(func(n int) step { return fails(f("echo %s; exit 1", name(n)), name(n)) })},
		"an id that is often short":   {1, one(func(n int) step { return fails("./deploy", f("503, ticket %d", (20011+n*7919)%32768)) })},
		"an id in letters and digits": {1, one(func(n int) step { return fails("./deploy", f("denied (k%dq%dz%dx)", n, n*7, n*3)) })},
		"a clock in an error":         {1, one(func(n int) step { return fails("./deploy", f("at 1800000000.%d", n)) })},
		"an id in two parts":          {2, one(func(n int) step { return fails("./deploy", f("denied %d/%s", 50000+n, name(max(n, 1)))) })},
		"an id in mixed case":         {1, one(func(n int) step { return fails("./deploy", "denied "+name(n)+strings.Repeat("aB", 6-n%3/2*4)) })},
		"a remark before a failure":   {1, one(func(n int) step { return fails(f("echo try %d; cat conf", n), f("try %d\ncat: conf: denied", n)) })},
		"a missing path in Chinese": {1, one(func(n int) step {
			return fails(f("python 脚本%d.py", n), f("[stderr]\n找不到文件脚本%d.py", n))
		})},
		"a missing path on Windows": {1, one(func(n int) step {
			return tool("pwsh", f(`Cannot find path 'C:\no\conf%d'.`+"\n[exit code: 1]", n), "command", f(`Get-Content C:\no\conf%d`, n))
		})},
		"a missing file": {1, one(func(n int) step {
			return tool("read", f("/w/a%d.go not found", n), "file_path", f("a%d.go", n)).rejected()
		})},
		"a failing copy": {1, one(func(n int) step { return fails(f("cp none copy%d", n), "cp: cannot stat 'none'") })},
		"the same count": {1, same(bash("grep -c x a", "7"))},
		"rejected edits": {1, one(func(n int) step { return tool("edit", "not found", "file_path", "a", "old_string", name(n)).rejected() })},
		"a failure in pi": {1, one(func(n int) step {
			return bash(f("cat conf%d", n), f("cat: conf%d: denied\n\nCommand exited with code 1", n)).rejected().inPi()
		})},
		"reading again in pi": {1, one(func(n int) step {
			shown := rows(1+n, 400-n, "row %d") + f("\n[%d more lines in file. Use offset=401 to continue.]", 600+n)
			return tool("read", shown, "path", "a.go", "offset", 1+n).inPi()
		})},
		"one job started again": {1, one(func(n int) step {
			return tool("bash", f("started background job bash-%d", n), "command", "npm start", "run_in_background", true)
		})},
		"varied failures": {1, one(func(n int) step { return fails(f("cat conf%d", n), f("cat: conf%d: denied", n)) })},
		"failures and talk": {1, func(n int) []step {
			return []step{fails(f("./try %d", n), f("[stderr]\nbad %d", n)), bash("echo again", "again")}
		}},
		"reordered hits":   {1, one(func(n int) step { return tool("web_search", shuffled(n, "%d. %s"), "queries", []string{f("q%d", n)}) })},
		"a reordered list": {1, one(func(n int) step { return bash("ls | shuf", shuffled(n, "%[2]s")) })},
		"reordered JSON": {1, one(func(n int) step {
			return tool("mcp__kb__search", "["+strings.ReplaceAll(shuffled(n, `{"id":"%[2]s"}`), "\n", ",")+"]", "query", n)
		})},
		"reading again": {1, one(func(n int) step { return read(strings.Repeat("./", n%3)+"a.go", 1+n%50, 400-n) })},
		"reading again by shell": {1, one(func(n int) step {
			return bash(f("sed -n '%d,400p' a.go", 1+n), rows(1+n, 400-n, "row %d"))
		})},
		"edit, failing test, undo": {4, same(edit("a", "b"), test, edit("b", "a"), fails("npm test", "2 failing"))},
		"edit, passing test, undo": {4, func(n int) []step {
			passes := bash("npm test", f("3 passed in %d.1s", n))
			return []step{edit("a", "b"), passes, edit("b", "a"), passes}
		}},
		"edit and undo by shell": {4, same(bash("sed -i s/a/b/ f", silence), lint, bash("sed -i s/b/a/ f", silence), lint)},
		"one file written again": {1, one(func(n int) step {
			return tool("write", []string{"Created file", "Updated file"}[min(n, 1)], "file_path", "a", "content", "x")
		})},
		"fast polls by a slow model": {0, same(poll("bash-1", "(no new output)").after(time.Minute))},
	}
}

func TestSpinningIsStaleForEver(t *testing.T) {
	for name, c := range spins() {
		for i, v := range play(toolcalls.Config{}, c.round.times(120))[c.grace:] {
			if v.progress != toolcalls.Stale {
				t.Errorf("%s: call %d has progress %d", name, c.grace+i+1, v.progress)
				break
			}
		}
	}
}

func TestHealthyWorkGetsSomewhereUnflagged(t *testing.T) {
	outputs := func(format string) round {
		return one(func(n int) step { return bash("./job", f(format, n+1)) })
	}
	for name, round := range map[string]round{
		"edit, test":          func(n int) []step { return []step{edit(f("%d", n), f("%d", n+1)), test} },
		"edit by shell, test": func(n int) []step { return []step{bash(f("echo %d >> a", n), silence), test} },
		"edit, build, read":   func(n int) []step { return []step{edit("a", f("%d", n)), bash("make", "done"), test, look} },
		"mutation testing":    func(n int) []step { return []step{edit("a", f("%d", n)), test, edit(f("%d", n), "a"), lint} },
		"search, read":        func(n int) []step { return []step{grep(f("x%d", n), "No matches found"), read(f("%d.go", n), 1, 9)} },
		"paging":              one(func(n int) step { return read("a.go", 1+n*40, 50) }),
		"paging by shell":     one(func(n int) step { return bash(f("tail -n +%d a | head -50", n*50), rows(n*50, 50, "row %d")) }),
		"equal files":         one(func(n int) step { return bash(f("cat pkg%d/LICENSE", n), "MIT") }),
		"equal hits":          one(func(n int) step { return bash(f("grep version pkg%d/package.json", n), `"version": "1.0.0"`) }),
		"checks that agree":   one(func(n int) step { return bash(f("test -f f%d && echo yes || echo no", n), "yes") }),
		"silent commands":     one(func(n int) step { return bash(f("mkdir d%d", n), silence) }),
		"arithmetic":          one(func(n int) step { return bash(f("echo $((%d * 17))", n), f("%d", n*17)) }),
		"a growing log":       one(func(n int) step { return bash("tail -50 log", rows(n, 50, "request %d")) }),
		"a draining queue":    one(func(n int) step { return bash("ls queue", rows(n, 100-n, "job%d")) }),
		"changing output":     one(func(n int) step { return poll("bash-1", f("line %d", n)) }),
		"a payload called description": one(func(n int) step {
			return tool("mcp__todo__add_task", "ok", "description", f("task %d", n))
		}),
		"long ids": one(func(n int) step { return tool("mcp__shop__ship", "ok", "order", 9007199254740992000+n) }),
		"paging a browser": func(n int) []step {
			return []step{tool("press_key", "ok", "key", "Down"), tool("browser_snapshot", f("row %d", n))}
		},
		"trial and error": func(n int) []step {
			return append(one(func(i int) step { return fails(f("./try %d %d", n, i), "no") }).times(8), edit("a", f("%d", n)))
		},
		"a wide batch of misses": func(n int) []step {
			return append(one(func(i int) step { return read(f("%d/%d", n, i), 1, 0).rejected().inParallel() }).times(20), edit("a", f("%d", n)))
		},
		"diffs": one(func(n int) step { return fails(f("diff -u a b%d", n), f("--- a\n+++ b%d\n-x\n+y", n)) }),
		"diffs in pi": one(func(n int) step {
			return bash(f("git diff --exit-code b%d", n), "-x\n+y\n\nCommand exited with code 1").rejected().inPi()
		}),
		"falling errors": one(func(n int) step { return fails("./fix-next", f("Found %d errors at commit 4be91c07.", 1040-n)) }),
		"falling errors that stall": func(n int) []step {
			return []step{fails("./fix", f("%d errors at 4be91c07", 500-n)), fails("./fix", f("%d errors at 4be91c07", 500-n)).inParallel()}
		},
		"an old error between new ones": func(n int) []step { return []step{fails("./fix", "no "+name(n)), fails("./fix", "no lock")} },
		"huge errors":                   one(func(n int) step { return fails("make", f("#x%x", sha256.Sum256([]byte{byte(n)}))) }),
		"one error after another":       one(func(n int) step { return fails(f("./check %d", n), "undefined: "+name(n)) }),
		"fixes that leave the error": func(n int) []step {
			return []step{fails(f("sed -i s/a/b/ f%d && make", n), "Build failed.")}
		},
		"messages to a team": one(func(n int) step {
			return tool("send_message", "message delivered", "agent_id", n%3, "message", name(n))
		}),
		"widening a search":  one(func(n int) step { return grep(f("x{%d}", n), rows(0, 20+n, "Line %d")) }),
		"ever longer waits":  one(func(n int) step { return bash(f("sleep 0.%d; cat log", n+1), rows(0, 20+n, "row %d")) }),
		"writing many files": one(func(n int) step { return tool("write", "Created file", "file_path", name(n), "content", "x") }),
		"rewrite, test":      func(n int) []step { return []step{tool("write", "Updated file", "file_path", "a", "content", n), test} },
		"rewrite and run":    one(func(n int) step { return bash(f("echo %d > a; ./run a", n), "ok") }),
		"a latency":          outputs("p99 latency: %d00 ms"), "a latency in Chinese": outputs("平均延迟 %d 毫秒"), "an ETA": outputs("ETA %dm"),
		"a date": outputs("due 2026-03-%02d"), "an order": outputs("order 17000000%02d"), "a benchmark": outputs("BenchmarkX\t%d ns/op\nok  \tpkg\t1.2s"),
	} {
		agent := newAgent(defaults)
		for n := range 70 {
			best := toolcalls.Stale
			for _, s := range round(n) {
				v := agent.call(s)
				if best = max(best, v.progress); v.finding != nil {
					t.Fatalf("%s: %s in round %d", name, v.finding.Rule.ID, n)
				}
			}
			if best != toolcalls.Advanced {
				t.Fatalf("%s: round %d has progress %d", name, n, best)
			}
		}
	}
}

func TestWhatIsNeitherProgressNorStale(t *testing.T) {
	for name, c := range map[string]struct {
		round   round
		want    toolcalls.Progress
		flagged bool
	}{
		"blocking polls":           {same(poll("bash-1", "(no new output)").taking(slow)), toolcalls.Waited, false},
		"sleep and probe":          {same(fails("sleep 30 && curl localhost", "refused").taking(slow)), toolcalls.Waited, false},
		"sleep, then probe":        {same(tool("pwsh", silence, "command", "Start-Sleep 30").taking(slow), test), toolcalls.Waited, false},
		"a command that waits":     {same(fails("gh run watch 7", "gave up").taking(slow)), toolcalls.Waited, false},
		"a script that waits":      {same(bash("./await-ci", "pending").taking(slow)), toolcalls.Waited, true},
		"asking the user":          {same(tool("ask_user_question", "No", "q", "Ready?").taking(slow), look), toolcalls.Waited, false},
		"a read in name only":      {same(tool("mcp__game__get_reward", "ok")), toolcalls.Repeated, true},
		"a key press":              {same(bash("xdotool key Down", silence)), toolcalls.Repeated, true},
		"a timing":                 {one(func(n int) step { return bash("./probe", f("请求耗时 %d 毫秒", n)) }), toolcalls.Repeated, false},
		"a clock in a reply":       {one(func(n int) step { return bash("curl localhost", f("12:00:%02d up", n)) }), toolcalls.Repeated, false},
		"empty searches":           {one(func(n int) step { return grep(f("x%d", n), "No matches found") }), toolcalls.Repeated, true},
		"searches that exit 1":     {one(func(n int) step { return fails(f("grep -rn x%d .", n), silence) }), toolcalls.Repeated, true},
		"searches that count 0":    {one(func(n int) step { return fails(f("grep -c x%d a", n), "0") }), toolcalls.Repeated, true},
		"searches with a remark":   {one(func(n int) step { return bash(f("grep x%d a || echo clean", n), "clean") }), toolcalls.Repeated, true},
		"searches with their code": {one(func(n int) step { return bash(f("grep x%d a; echo rc=$?", n), "rc=1") }), toolcalls.Repeated, true},
		"paths that are tested":    {one(func(n int) step { return fails(f("test -e /srv/%d", n), silence) }), toolcalls.Repeated, true},
		"paths that are missing":   {one(func(n int) step { return fails("ls /srv/"+name(n), "ls: /srv/"+name(n)+": missing") }), toolcalls.Repeated, true},
		"hosts that are down":      {one(func(n int) step { return fails(f("ssh web%d true", n), f("web%d: no route", n)) }), toolcalls.Repeated, true},
		"ports that are closed":    {one(func(n int) step { return fails(f("curl a:%d", 9000+n), "refused") }), toolcalls.Repeated, true},
		"checksums that differ":    {one(func(n int) step { return fails(f("./verify %d", n), f("got %x", 99991*(n+99))) }), toolcalls.Repeated, true},
		"scripts before a build":   {one(func(n int) step { return fails(f("./fix %d && make", n), "Build failed.") }), toolcalls.Repeated, true},
		"a fix that itself fails":  {one(func(n int) step { return fails(f("cp a%d b && make", n), f("no a%d", n)) }), toolcalls.Repeated, true},
		"the next of its own names": {one(func(n int) step {
			return fails("./up "+strings.ReplaceAll(rows(0, 45, "s%d"), "\n", " "), f("s%d failed", n))
		}), toolcalls.Repeated, true},
		"one subagent many times": {same(tool("subagent", "started subagent 1", "prompt", "Guess.")), toolcalls.Repeated, true},
		"jobs that end alike":     {one(func(n int) step { return tool("job_output", "built\nok\n[status: completed]", "job_id", n) }), toolcalls.Repeated, false},
		"stopping jobs":           {one(func(n int) step { return tool("job_kill", "requested cancellation", "job_id", n) }), toolcalls.Repeated, false},
		"starting subagents":      {one(func(n int) step { return tool("subagent", f("started subagent %x", n), "prompt", n) }), toolcalls.Repeated, false},
	} {
		agent, flagged := newAgent(defaults), false
		for n := range 45 {
			best := toolcalls.Stale
			for _, s := range c.round(n) {
				v := agent.call(s)
				best, flagged = max(best, v.progress), flagged || v.finding != nil
			}
			if n > 0 && best != c.want {
				t.Fatalf("%s: round %d has progress %d", name, n, best)
			}
		}
		if flagged != c.flagged {
			t.Errorf("%s: flagged is %v", name, flagged)
		}
	}
}

func TestNotes(t *testing.T) {
	allOff := toolcalls.Config{RefuseAfter: 10, Off: rule.Off{}}
	for _, r := range rule.All() {
		allOff.Off[r.Switch] = true
	}
	for name, c := range map[string]struct {
		steps []step
		want  string
	}{
		"same read":             {times(3, look), "repeat at 3"},
		"same write":            {times(3, tool("write", "ok", "file_path", "a", "content", "x")), "repeat at 3"},
		"same command":          {times(3, lint), "repeat at 3"},
		"one batch":             {times(9, look.inParallel()), ""},
		"reads between":         {[]step{look, grep("x", "a"), look, grep("y", "b"), look}, "repeat at 5"},
		"shell reads between":   {[]step{lint, bash("git status", "M a"), lint, bash("cat a | wc -l", "3"), lint}, "repeat at 5"},
		"bookkeeping between":   {[]step{lint, tool("todo_write", "ok"), lint, lint}, "repeat at 4"},
		"rejected edit between": {[]step{test, edit("a", "b").rejected(), test, edit("a", "c").rejected(), test}, "repeat at 5"},
		"same failure":          {times(2, test), "futile-retry at 2"},
		"misused waiting tool":  {times(2, tool("job_output", "Error: unknown job").rejected()), "futile-retry at 2"},
		"varied failures":       {one(func(n int) step { return fails(f("./try %d", n), silence) }).times(12), "futile-retry at 11"},
		"searches that exit 1":  {one(func(n int) step { return fails(f("grep x%d a", n), silence) }).times(12), "no-progress at 8"},
		"empty searches":        {one(func(n int) step { return tool("wiki_search", f("未找到 %d", n), "q", n) }).times(9), "no-progress at 8"},
		"same hits":             {one(func(n int) step { return grep(f("x%d", n), "a.go\nLine 1: x") }).times(9), "no-progress at 9"},
		"idle calls":            {one(func(n int) step { return bash(f("echo %d", n), f("%d", n)) }).times(5), "idle-call at 4"},
		"creeping reads":        {one(func(n int) step { return read("a.go", 1+n, 50) }).times(9), "reread at 7"},
		"edit and undo":         {times(3, edit("a", "b"), edit("b", "a")), "oscillation at 6"},
		"two commands":          {times(3, test, lint), "oscillation at 6"},
		"edit, test, undo":      {times(3, edit("a", "b"), test, edit("b", "a"), test), "oscillation at 12"},
		"fast polls":            {times(3, poll("bash-1", "(no new output)")), "polling at 3"},
		"short sleeps":          {times(3, fails("sleep 1; curl localhost", "refused")), "polling at 3"},
	} {
		if got := firstFlag(defaults, c.steps); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		for _, config := range []toolcalls.Config{allOff, {RefuseAfter: 10, Exempt: []string{"*"}}} {
			for _, v := range play(config, times(10, c.steps...)) {
				if v.finding != nil || v.progress < toolcalls.Waited {
					t.Fatalf("%s, switched off or exempt: %+v", name, v)
				}
			}
		}
	}
}
