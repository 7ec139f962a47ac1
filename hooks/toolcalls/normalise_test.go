package toolcalls

import "testing"

func TestSameCall(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{`{"a":1,"b":{"c":2,"d":3}}`, ` { "b": {"d":3, "c":2.0}, "a": 1 }`, true},
		{`{"a":"好"}`, `{"a":"\u597d"}`, true},
		{`{"command":"ls","description":"List"}`, `{"command":"ls","description":"Look again","timeoutMs":5}`, true},
		{`{"command":"ls  -l "}`, `{"command":"ls -l"}`, true},
		{`{"command": ls`, `{"command": ls` + "\n", true},
		{`{"command": ls`, `{"command": pwd`, false},
		{`{"command":"echo 'a  b'"}`, `{"command":"echo 'a b'"}`, false},
		{`{"a":[1,2]}`, `{"a":[2,1]}`, false},
		{`{"issue":{"description":"a"}}`, `{"issue":{"description":"b"}}`, false},
		{`{"command":"ls"}`, `{"command":"ls","sandbox_permissions":"workspace-write"}`, false},
	} {
		if same := identify("bash", c.a).call == identify("bash", c.b).call; same != c.same {
			t.Errorf("%s and %s: same is %v", c.a, c.b, same)
		}
	}
	if identify("bash", "{}").call == identify("pwsh", "{}").call {
		t.Error("two tools are the same call")
	}
}

func TestSameResult(t *testing.T) {
	for _, c := range []struct {
		a, b string
		same bool
	}{
		{"ok  pkg 0.012s", "ok  pkg 1.5s", true},
		{"Done in 59s.", "Done in 1m 2s.", true},
		{"real\t0m1.203s", "real\t1m0.5s", true},
		{"took 980 µs", "took 1.2 ms", true},
		{"耗时 3.2秒", "耗时 15毫秒", true},
		{"# duration_ms 41.7", "# duration_ms 39", true},
		{`{"elapsed": 3, "pid": 77}`, `{"elapsed": 12, "pid": 1078}`, true},
		{"2026-03-01T23:59:59.120Z up", "2026-03-02T00:00:01.007Z up", true},
		{"[2026/03/01 9:05:01,120] up", "[2026/03/01 10:05:07,999] up", true},
		{"Sun Mar  1 12:00:01 UTC 2026", "Sun Mar  1 12:00:09 UTC 2026", true},
		{"at 1790000000123", "at 1790000004567", true},
		{"PID: 4242 exited", "PID: 977 exited", true},
		{"(node:12) Warning", "(node:3456) Warning", true},
		{"nginx[12]: up", "nginx[345]: up", true},
		{"x\n[output truncated; full output: /tmp/a1.log]\n[exit code: 1]", "x\n[output truncated; full output: /tmp/b2.log]\n[exit code: 1]", true},
		{"3 passed in 1s", "4 passed in 1s", false},
		{"12 steps", "13 steps", false},
		{"41% of 20 MB", "42% of 20 MB", false},
		{"main.go:12:34: error", "main.go:13:34: error", false},
		{"commit a12s", "commit a13s", false},
		{"rapid 12", "rapid 13", false},
		{"v1.2.3", "v1.2.4", false},
		{"[exit code: 1]", "[exit code: 2]", false},
	} {
		if same := digestResult(c.a, false) == digestResult(c.b, false); same != c.same {
			t.Errorf("%q and %q: same is %v", c.a, c.b, same)
		}
	}
}

func TestCommandsThatOnlyRead(t *testing.T) {
	for want, commands := range map[effect][]string{
		reads: {
			"ls -la", "cd src && git --no-pager log -3 | head", `grep -rn "a > b; rm" . 2>/dev/null`, "sed -n 1,20p a 2>&1",
			"git -C x status", "if [ -f a ]; then cat a; fi", "/usr/bin/find . -name '*.go'", "sleep 1; tail log",
			`Get-ChildItem C:\src -Recurse | Select-String todo | Format-Table`, `& 'C:\Program Files\Git\git.exe' diff 2>$null`,
		},
		runs: {
			"", "cd src", "npm test", "cat a > b", "echo a | tee b", "sed -i s/a/b/ f", "sed -n -i p f", "find . -delete",
			"git commit -m status", "echo $(rm a)", "echo `rm a`", "ls; rm a", "sort -o a a", "echo 'unclosed",
			"Get-ChildItem | Remove-Item", "Get-Content a | Set-Content b", "gci | where { Remove-Item $_ }", "Format-Volume D",
		},
	} {
		for _, command := range commands {
			if got := natureOfCommand(command).effect; got != want {
				t.Errorf("%s: effect %d, want %d", command, got, want)
			}
		}
	}
}

func TestToolsKnownByTheirVerb(t *testing.T) {
	for name, want := range map[string]nature{
		"read_image":                  {effect: reads},
		"web_search":                  {effect: reads, searches: true},
		"mcp__run__listIssues":        {effect: reads},
		"mcp__ci__get_build_status":   {effect: reads, waits: true},
		"mcp__search__create_index":   {},
		"mcp__db__get_or_create_user": {},
		"subagent":                    {},
	} {
		if got := natureOf(name, nil); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestExemptionPatterns(t *testing.T) {
	for pattern, want := range map[string]bool{
		"mcp__ci__status": true, "MCP__ci__*": true, "*status": true, "mcp*ci*status": true, "*": true,
		"": false, "mcp": false, "ci*": false, "mcp__c?__status": false, "*status*status": false, "mcp__ci__status*s": false,
	} {
		if got := exempt([]string{" " + pattern}, "mcp__ci__status"); got != want {
			t.Errorf("%q: got %v", pattern, got)
		}
	}
}
