package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"dsh-repeat-guard/hooks/toolcalls"
)

func programOf(word string) string {
	return strings.TrimSuffix(strings.ToLower(word[strings.LastIndexAny(word, `/\`)+1:]), ".exe")
}

func prints(program string) bool {
	return slices.Contains([]string{"echo", "printf", "write-host", "write-output"}, program)
}

// run takes in one program with its arguments.
func (c *command) run(words []string) {
	program, arguments := programOf(words[0]), words[1:]
	operands := operandsOf(arguments)
	has := func(prefixes ...string) bool {
		return slices.ContainsFunc(arguments, func(argument string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(argument, prefix) })
		})
	}
	// The project's own ./test or bin/find is not the system's, and a PowerShell block may hold anything.
	if strings.Contains(words[0], "/") && !strings.HasPrefix(words[0], "/bin/") && !strings.HasPrefix(words[0], "/usr/") &&
		!strings.HasSuffix(words[0], ".exe") || c.powerShell && has("{") {
		c.does(toolcalls.Acts)
		return
	}

	if len(arguments) == 1 && (arguments[0] == "--version" || arguments[0] == "--help") {
		c.reads(words)
		return
	}

	switch program {
	case ":", "true", "false", "exit", "clear", "sleep", "start-sleep", "wait", "uptime", "uuidgen", "get-random", "new-guid",
		"echo", "printf", "write-host", "write-output", "out-null", "out-string":
	case "date", "get-date": // the clock always has a new answer, and it is never progress
		if has("-d", "--date", "-r", "-j", "-v", "-Date") {
			c.reads(arguments)
		}
	case "cd", "pushd", "popd", "set-location", "sl", "set", "unset":
		c.does(toolcalls.Prepares)
		c.subject = append(c.subject, operands...)
	case "sudo", "env", "command", "nice", "xargs", "timeout":
		if program == "command" && has("-v") {
			arguments = append([]string{"which"}, operands...)
		}
		c.runWrapped(program, arguments)
	case "bash", "sh", "zsh", "pwsh", "powershell", "python", "python3", "py", "node", "ruby", "perl":
		c.runInline(program, arguments)

	case "cat", "gc", "get-content", "type":
		if len(operands) > 0 {
			c.reads(operands)
		}
	case "grep", "egrep", "fgrep", "rg", "ag", "findstr", "select-string", "sls":
		c.Searches, c.Tests = true, true
		c.reads(operands[min(1, len(operands)):])
	case "find", "fd":
		c.Searches = true
		c.readsUnless(has("-delete", "-exec", "-ok", "-fprint", "-x", "-X", "--exec"), operands[:min(1, len(operands))])
	case "sed":
		if has("-i", "-ni", "-Ei", "-ri", "--in-place") {
			c.does(toolcalls.Rewrites)
		}
		c.reads(operands[min(1, len(operands)):])
	case "awk":
		c.readsUnless(has("-i", "-f") || awkActs().MatchString(strings.Join(arguments, " ")),
			slices.DeleteFunc(operands, func(script string) bool { return strings.Contains(script, "NR") }))
	case "sort", "shuf":
		c.readsUnless(has("-o", "--output"), operands)
	case "cp", "patch", "set-content", "copy-item":
		c.does(toolcalls.Rewrites)
	case "git":
		c.runGit(arguments)
	case "ping", "nc", "ssh", "wget", "dig", "nslookup", "host", "test-connection", "test-netconnection", "invoke-webrequest", "iwr":
		c.NumbersMatter = true
		c.does(toolcalls.Acts)
	case "curl":
		c.Guessed, c.NumbersMatter = true, true
		c.readsUnless(curlActs().MatchString(strings.Join(arguments, " ")), arguments)
	case "docker", "podman", "kubectl", "gh", "npm", "pip", "systemctl":
		c.Guessed = true
		c.readsUnless(!slices.ContainsFunc(operands[:min(2, len(operands))], func(verb string) bool {
			return slices.Contains([]string{"checks", "describe", "get", "inspect", "list", "logs", "ls", "ps", "show", "status", "view"}, verb)
		}) || program != "gh" && has("run", "exec"), arguments)

	case "[", "test", "cmp", "diff", "stat", "which", "where", "pgrep", "lsof", "printenv", "md5sum", "sha256sum":
		c.Tests = true
		c.reads(operands)
	case "basename", "column", "cut", "df", "dir", "dirname", "du", "file", "fl", "format-list", "format-table", "ft", "gci",
		"head", "hostname", "id", "jq", "ls", "measure", "netstat", "nl", "od", "ps", "pwd", "readlink", "realpath",
		"resolve-path", "rev", "select", "seq", "sort-object", "ss", "tac", "tail", "tasklist", "test-path", "tr",
		"tree", "uname", "uniq", "wc", "where-object", "whoami":
		c.reads(operands)
	default:
		verb, _, isCmdlet := strings.Cut(program, "-")
		c.readsUnless(!isCmdlet || !slices.Contains([]string{"get", "select", "measure", "convertfrom", "convertto"}, verb) ||
			!c.powerShell && words[0] == program, operands)
	}
}

func (c *command) reads(subject []string) {
	c.does(toolcalls.Reads)
	for _, name := range subject {
		c.subject = append(c.subject, path.Clean(name))
	}
}

func (c *command) readsUnless(acts bool, subject []string) {
	if c.reads(subject); acts {
		c.does(toolcalls.Acts)
	}
}

// operandsOf leaves out options and the counts that they take.
func operandsOf(arguments []string) (operands []string) {
	for i, argument := range arguments {
		_, err := strconv.Atoi(argument)
		isCount := err == nil && i > 0 && strings.HasPrefix(arguments[i-1], "-")
		if !isCount && !strings.HasPrefix(argument, "-") {
			operands = append(operands, argument)
		}
	}
	return operands
}

func (c *command) runWrapped(wrapper string, arguments []string) {
	for i, argument := range arguments {
		if argument != "" && !strings.ContainsAny(argument[:1], "-0123456789") && !strings.Contains(argument, "=") {
			c.run(arguments[i:])
			return
		}
	}
	c.readsUnless(wrapper != "env", nil)
}

// runInline knows a shell or an interpreter that is handed its program as its last argument.
func (c *command) runInline(program string, arguments []string) {
	if len(arguments) < 2 || !slices.Contains([]string{"-c", "-lc", "-e", "-command"}, strings.ToLower(arguments[len(arguments)-2])) {
		c.does(toolcalls.Acts)
		return
	}
	code := arguments[len(arguments)-1]
	if powerShell := program == "pwsh" || program == "powershell"; powerShell || strings.HasSuffix(program, "sh") {
		inner := Read(code, powerShell)
		c.does(inner.Effect)
		c.Guessed, c.Tests, c.NumbersMatter, c.computed = c.Guessed || inner.Guessed, inner.Tests, inner.NumbersMatter, true
	} else if !OnlyPrints(code) {
		c.does(toolcalls.Acts)
	}
}

func (c *command) runGit(arguments []string) {
	rest := arguments
	for len(rest) > 1 && strings.HasPrefix(rest[0], "-") {
		if rest[0] == "-C" || rest[0] == "-c" {
			rest = rest[1:]
		}
		rest = rest[1:]
	}
	switch strings.Join(rest[:min(1, len(rest))], "") {
	case "diff", "grep", "check-ignore", "merge-base":
		c.Tests = true
		c.reads(operandsOf(arguments))
	case "blame", "cat-file", "describe", "log", "ls-files", "ls-tree", "rev-list", "rev-parse", "shortlog", "show", "status":
		c.reads(operandsOf(arguments))
	case "apply", "checkout", "restore", "stash":
		c.does(toolcalls.Rewrites)
	default:
		c.does(toolcalls.Acts)
	}
}
