package agents

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/toolcalls"
)

func callOf(s step) toolcalls.Call { return Dsh.Call(s.name, s.arguments) }

func TestSameCall(t *testing.T) {
	for _, c := range []struct {
		tool, a, b string
		same       bool
	}{
		{"x", `{"a":1,"b":{"c":2,"d":3}}`, ` { "b": {"d":3, "c":2}, "a": 1 }`, true},
		{"x", `{"a":"好"}`, `{"a":"\u597d"}`, true},
		{"bash", `{"command":"ls","description":"List"}`, `{"command":"ls","description":"Look again","timeoutMs":5}`, true},
		{"bash", `{"command":"ls  -l "}`, `{"command":"# once more\nls -l # 7"}`, true},
		{"pwsh", `{"command":"dir C:\\src # 1"}`, `{"command":"dir C:\\src # 2\r\n"}`, true},
		{"read", `{"file_path":"./src\\a.go"}`, `{"file_path":"src/a.go"}`, true},
		{"bash", `{"command": ls`, `{"command": ls` + "\n", true},
		{"bash", `{"command": ls`, `{"command": pwd`, false},
		{"bash", `{"command":"echo 'a  b'"}`, `{"command":"echo 'a b'"}`, false},
		{"bash", `{"command":"grep '# 1' a"}`, `{"command":"grep '# 2' a"}`, false},
		{"bash", `{"command":"echo 1 | ./job"}`, `{"command":"echo 2 | ./job"}`, false},
		{"bash", `{"command":"ls; echo 1 > a"}`, `{"command":"ls; echo 2 > a"}`, false},
		{"bash", `{"command":"cat > a <<E\n# 1\nE"}`, `{"command":"cat > a <<E\n# 2\nE"}`, false},
		{"bash", `{"command":"ls"}`, `{"command":"ls","sandbox_permissions":"workspace-write"}`, false},
		{"x", `{"a":[1,2]}`, `{"a":[2,1]}`, false},
		{"add_task", `{"description":"a"}`, `{"description":"b"}`, false},
		{"team_task_create", `{"description":"a"}`, `{"description":"b"}`, false},
		{"set_alarm", `{"timeout":1}`, `{"timeout":2}`, false},
	} {
		if same := Dsh.Call(c.tool, c.a).Digest == Dsh.Call(c.tool, c.b).Digest; same != c.same {
			t.Errorf("%s and %s: same is %v", c.a, c.b, same)
		}
	}
	if Dsh.Call("bash", "{}").Digest == Dsh.Call("pwsh", "{}").Digest {
		t.Error("two tools are the same call")
	}
}

func TestSameResult(t *testing.T) {
	const always, inFailures, never = "always", "in failures", "never"
	for want, pairs := range map[string][][2]string{
		always: {
			{"ok  \tpkg\t0.012s", "ok  \tpkg\t1.5s"},
			{"1 passed in 59s", "1 passed in 1m 2s"},
			{"✓ adds (3 ms)\nTests: 1 passed\nTime:   0.4 s", "✓ adds (12 ms)\nTests: 1 passed\nTime:  11.2 s"},
			{"# pass 3\n# duration_ms 41.7", "# pass 3\n# duration_ms 39"},
			{"测试通过，耗时 3.2秒", "测试通过，耗时 15毫秒"},
			{"a\r\nb\r\n", "a\nb"},
			{"x\n[output truncated; full output: /tmp/a1.log]", "x\n[output truncated; full output: /tmp/b2.log]"},
		},
		inFailures: {
			{"real\t0m1.203s", "real\t1m0.5s"},
			{"took 980 µs", "took 1.2 ms"},
			{`{"elapsed": 3, "pid": 77}`, `{"elapsed": 12, "pid": 1078}`},
			{"2026-03-01T23:59:59.120Z down", "2026-03-02T00:00:01.007Z down"},
			{"[9:05:01,120] down", "[10:05:07,999] down"},
			{"(node:12) Warning", "(node:3456) Warning"},
			{"nginx[12]: down", "nginx[345]: down"},
			{"request id 3f2a9c1e-77b0-4c1d", "request id e7b1d2aa-0c3f-4e55"},
			{`{"traceId":"ab12"}`, `{"traceId":"9fe0"}`},
			{"请求 ID：a1b2", "请求 ID：77c3"},
			{"a\nb", "b\na"},
		},
		never: {
			{"p99 latency: 100 ms", "p99 latency: 400 ms"},
			{"3 passed, p99 100 ms", "3 passed, p99 400 ms"},
			{"ETA 39m", "ETA 38m"},
			{"ETA 00:39:00", "ETA 00:38:00"},
			{"2026-03-01", "2026-03-02"},
			{"order 1700000001", "order 1700000002"},
			{"3 passed in 1s", "4 passed in 1s"},
			{"found in 12 steps", "found in 13 steps"},
			{"main.go:12:34: error", "main.go:13:34: error"},
			{"background job 4: 10%", "background job 4: 20%"},
			{"rapid 12", "rapid 13"},
		},
	} {
		call := callOf(bash("./job", ""))
		for _, pair := range pairs {
			same := func(isError bool) bool {
				return Dsh.Result(call, pair[0], isError).Digest == Dsh.Result(call, pair[1], isError).Digest
			}
			if same(false) != (want == always) || same(true) != (want != never) {
				t.Errorf("%q should be the same %s: %v in a success, %v in a failure", pair, want, same(false), same(true))
			}
		}
	}
}

func TestHowACommandEnded(t *testing.T) {
	type ending struct{ failed, hung bool }
	for output, want := range map[string]ending{
		"a\n[stderr]\nb\n[exit code: 3]":                                                                 {failed: true},
		"a\n[Command finished with exit code 2]\n":                                                       {failed: true},
		"a\n[Command finished with exit code 0]":                                                         {},
		"(no output)\n[killed by signal: SIGKILL]":                                                       {failed: true},
		"[shell exited: code 1]\nThe persistent bash shell was reset":                                    {failed: true},
		"a\n[exit code: 1]\n\n(Omitted 9 bytes. Full formatted result stored at: /tmp/a.txt. Use read.)": {failed: true},
		"z\n[status: completed, exit code: 2]":                                                           {failed: true},
		"z\n[status: completed, exit code: 0]":                                                           {},
		"a\n[timed out after 500ms]\n[killed by signal: SIGTERM]":                                        {true, true},
		"Your command timed out after 300 seconds or experienced an OOM error.\na":                       {true, true},
		hang(1).result:                          {hung: true},
		"[exit code: 1]\nis what the log says.": {},
	} {
		got := Dsh.Result(callOf(lint), output, false)
		if (ending{got.Failed, got.Hung}) != want || Dsh.Failed("bash", output, false) != want.failed {
			t.Errorf("%q: got %+v", output, got)
		}
	}
	if Dsh.Failed("read", "[exit code: 1]", false) {
		t.Error("a file's text was read as an exit code")
	}
}

func TestWhatCommandsDo(t *testing.T) {
	for want, byShell := range map[toolcalls.Effect]map[string][]string{
		toolcalls.Idles: {
			"bash": {"", "# think", "true", ": 5", "echo a > /dev/null", `printf '%s\n' a | cat`, `echo "at $(date)" $RANDOM`,
				"cat <<E\nnote\nE", `node -e "console.log('a', 1)"`, `sh -c 'echo a'`, "/bin/echo a; exit 0"},
			"pwsh": {`"step 1"`, "Write-Output 'a' | Out-Null", "[Console]::WriteLine('a')"},
		},
		toolcalls.Prepares: {"bash": {"cd src", "export A=1", "cd src && echo here"}},
		toolcalls.Reads: {
			"bash": {"ls -la", "cd src && git --no-pager log -3 | head", `grep -rn "a > b; rm" . 2>/dev/null`, "sed -n 1,20p a 2>&1",
				"git -C x status", "if [ -f a ]; then cat a; fi", "/usr/bin/find . -name '*.go'", "sleep 1; tail log", "echo $HOME",
				"echo *.go", "awk 'NR>=3' a", "LANG=C timeout 5 wc -l < a", "date -d yesterday", "go --version"},
			"pwsh": {`Get-ChildItem C:\src\ -Recurse | Select-String todo | Format-Table`, `& 'C:\Program Files\Git\git.exe' diff 2>$null`, "echo $env:PATH"},
		},
		toolcalls.Acts: {
			"bash": {"npm test", "echo a >> b", "echo a | tee b", "./job > log", "find . -delete", "git commit -m status", "echo $(rm a)",
				"echo `rm a`", "ls; rm a", "sort -o a a", "echo 'unclosed", "./test", "bin/echo a", "ls | xargs rm", "sleep 9 &",
				`awk '{print > "b"}' a`, "curl -sX POST localhost", "curl localhost --data a", "docker exec ps ls", "npm run list", "get-pip",
				`python -c "print(open('a').read())"`, `bash -c "$STEP"`},
			"pwsh": {"Get-ChildItem | Remove-Item", "gci | where { Remove-Item $_ }", "Format-Volume D", "Get-Content (New-Item a)", `.\test.ps1`},
		},
		toolcalls.Rewrites: {
			"bash": {"sed -i s/a/b/ f && npm test", "cat a > b", "echo a > b", "git stash pop"},
			"pwsh": {"Get-Content a | Set-Content b"},
		},
	} {
		for shell, commands := range byShell {
			for _, command := range commands {
				if got := callOf(tool(shell, "", "command", command)); got.Effect != want || got.Guessed {
					t.Errorf("%s: effect %d, guessed %v, want %d", command, got.Effect, got.Guessed, want)
				}
			}
		}
	}
	for _, command := range []string{"curl -s localhost/next | jq .", "kubectl get pods", "gh run view 7"} {
		if got := callOf(bash(command, "")); got.Effect != toolcalls.Reads || !got.Guessed {
			t.Errorf("%s: %+v", command, got)
		}
	}
}

func TestStatedPauses(t *testing.T) {
	for command, want := range map[string]time.Duration{
		"sleep 2; sleep 0.5": 2 * time.Second, "sleep 2m": 2 * time.Minute, "Start-Sleep -Seconds 15": 15 * time.Second,
		"Start-Sleep -Milliseconds 200": 200 * time.Millisecond, "timeout /t 20": 20 * time.Second,
		`python -c "import time; time.sleep(30)"`: 30 * time.Second, "cat sleep.go": 0, "timeout 30 make": 0,
	} {
		if got := callOf(bash(command, "")); got.Sleep != want || got.Waits != (want > 0) {
			t.Errorf("%s: %+v", command, got)
		}
	}
}

func TestToolsKnownByTheirVerb(t *testing.T) {
	for name, want := range map[string]toolcalls.Call{
		"web_search":                  {Effect: toolcalls.Reads, Searches: true},
		"apply_patch":                 {Effect: toolcalls.Edits},
		"subagent":                    {Delegates: true},
		"mcp__run__listIssues":        {Effect: toolcalls.Reads, Guessed: true},
		"mcp__ci__get_build_status":   {Effect: toolcalls.Reads, Guessed: true, Waits: true},
		"mcp__search__create_index":   {},
		"mcp__db__get_or_create_user": {},
	} {
		got := Dsh.Call(name, "{}")
		if got.Tool, got.Text, got.Digest, got.Subject = "", "", 0, 0; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestAnExitCodeThatAnswersIsNoFailure(t *testing.T) {
	for command, wantFailed := range map[string]bool{
		"grep -q a b": false, "cd src && rg a && echo found": false, "make 2>&1 | grep error": false, "[ -f a ]": false, "[[ -f a ]]": false,
		"cmp a b": false, "git diff --quiet": false, "command -v go": false, "sh -c 'test -d a'": false,
		"cat a": true, "grep -q a b && make": true, "./test": true, "npm test": true,
	} {
		for profile, ending := range map[*Profile]string{Dsh: "[exit code: %d]", Pi: "Command exited with code %d"} {
			call := profile.Call("Bash", bash(command, "").arguments)
			failed := func(code int) bool { return profile.Result(call, "a\n\n"+f(ending, code), profile == Pi).Failed }
			if failed(1) != wantFailed || !failed(2) {
				t.Errorf("%s in %s: failed is %v at exit 1 and %v at exit 2", command, profile.ID, failed(1), failed(2))
			}
		}
	}
}

func TestPiResults(t *testing.T) {
	call := Pi.Call("bash", `{"command":"make","timeout":90}`)
	if call.Timeout != 90*time.Second || call.Digest != Pi.Call("bash", `{"command":"make"}`).Digest {
		t.Errorf("got %+v", call)
	}
	if got := Pi.Result(call, "a\n\nCommand timed out after 90 seconds", true); !got.Hung || !got.Failed {
		t.Errorf("got %+v", got)
	}
	long := func(file string) uint64 {
		return Pi.Result(call, "a\n\n[Showing lines 2-2001 of 2001. Full output: /tmp/pi-bash-"+file+".log]", false).Digest
	}
	if long("ab") != long("cd") {
		t.Error("the name of the file of oversized output made a result new")
	}
	if got := Pi.Result(Pi.Call("find", `{"pattern":"*.c"}`), "No files found matching pattern", false); !got.Empty {
		t.Errorf("got %+v", got)
	}
}

func TestNoAdviceNamesAnAgentOrAToolThatPiLacks(t *testing.T) {
	for _, r := range rule.All() {
		finding := rule.Finding{Rule: r, Tool: "bash", Times: 3}
		if r.Action != rule.Note || r.Advise == nil {
			continue
		}
		told := r.Advise(finding).Then(rule.RefusalAdvice(finding))
		for _, name := range append(Dsh.Tools(), "dsh") {
			if (name == "dsh" || strings.Contains(name, "_")) && strings.Contains(told.En+told.Zh, name) {
				t.Errorf("%s names %s", r.ID, name)
			}
		}
	}
}
