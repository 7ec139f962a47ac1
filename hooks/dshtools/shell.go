package dshtools

import (
	"slices"
	"strings"
)

// longestCommand bounds the work spent on a command line. Anything longer is a script.
const longestCommand = 4096

// natureOfCommand reads a bash or PowerShell command line. It need not understand every one:
// a command that it is unsure of counts as a change, which only makes the rules quieter.
func natureOfCommand(line string) nature {
	result := nature{shell: true}
	if len(line) > longestCommand {
		return result
	}
	commands, plain := splitCommands(line)
	onlyMoves := true
	for _, words := range commands {
		program := strings.ToLower(words[0])
		program = strings.TrimSuffix(program[strings.LastIndexAny(program, `/\`)+1:], ".exe")
		switch {
		case slices.Contains([]string{"cd", "pushd", "popd", "set-location", "sl"}, program):
			continue
		case pauses(program, words[1:]):
			result.waits = true
		case !onlyReads(program, words[1:]):
			plain = false
			result.waits = result.waits || blocks(program, words[1:])
		}
		onlyMoves = false
	}
	// A lone cd changes what later commands see in a persistent shell.
	if plain && !onlyMoves {
		result.effect = reads
	}
	return result
}

func pauses(program string, arguments []string) bool {
	switch program {
	case "sleep", "start-sleep", "wait", "wait-job", "wait-process":
		return true
	case "timeout":
		return len(arguments) > 0 && strings.EqualFold(arguments[0], "/t")
	}
	return false
}

// blocks knows the likes of `kubectl wait`, `gh run watch` and `python -c "time.sleep(30)"`.
func blocks(program string, arguments []string) bool {
	return slices.ContainsFunc(arguments, func(argument string) bool {
		return argument == "wait" || program == "gh" && strings.HasSuffix(argument, "watch") ||
			strings.Contains(argument, "sleep(") || strings.Contains(argument, "setTimeout(")
	})
}

func onlyReads(program string, arguments []string) bool {
	hasFlag := func(prefixes ...string) bool {
		return slices.ContainsFunc(arguments, func(argument string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(argument, prefix) })
		})
	}
	switch program {
	case "[", "basename", "cat", "cmp", "cut", "date", "df", "diff", "dir", "dirname", "du", "echo", "egrep", "false",
		"fgrep", "file", "findstr", "fl", "ft", "gc", "gci", "grep", "head", "hostname", "id", "jq", "ls", "lsof",
		"md5sum", "measure", "netstat", "nl", "od", "pgrep", "printenv", "printf", "ps", "pwd", "readlink", "realpath",
		"rg", "select", "sha256sum", "sls", "ss", "stat", "tail", "tasklist", "test", "tr", "tree", "true", "type",
		"uname", "uniq", "wc", "where", "which", "whoami",
		"out-null", "out-string", "resolve-path", "sort-object", "test-path", "where-object", "write-host", "write-output":
		return true
	case "sed":
		return hasFlag("-n") && !hasFlag("-i", "-ni", "--in-place")
	case "sort":
		return !hasFlag("-o", "--output")
	case "find", "fd":
		return !hasFlag("-delete", "-exec", "-ok", "-fprint", "-x", "-X", "--exec")
	case "git":
		return gitOnlyReads(arguments)
	}
	verb, _, isCmdlet := strings.Cut(program, "-")
	return isCmdlet && slices.Contains([]string{"get", "select", "measure", "convertfrom", "convertto"}, verb) ||
		program == "format-table" || program == "format-list"
}

func gitOnlyReads(arguments []string) bool {
	for len(arguments) > 0 {
		switch arguments[0] {
		case "--no-pager":
			arguments = arguments[1:]
		case "-C", "-c":
			arguments = arguments[min(2, len(arguments)):]
		case "blame", "cat-file", "describe", "diff", "grep", "log", "ls-files", "ls-tree", "rev-list", "rev-parse",
			"shortlog", "show", "status":
			return true
		default:
			return false
		}
	}
	return false
}

// splitCommands returns the words of each command in a list or pipeline. plain is false if the line
// also writes to a file or computes part of itself.
func splitCommands(line string) (commands [][]string, plain bool) {
	for _, harmless := range []string{"2>&1", ">&2", ">/dev/null", "> /dev/null", ">$null", "> $null"} {
		line = strings.ReplaceAll(line, harmless, " ")
	}
	plain = !strings.Contains(line, "$(") && !strings.Contains(line, "`")

	var words []string
	var word []rune
	var quote rune
	for _, r := range line + "\n" {
		endsCommand := strings.ContainsRune("\n;|&(){}", r)
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
			word = append(word, r)
		case r == '"' || r == '\'':
			quote = r
		case r == '>':
			plain = false
		case endsCommand || r == ' ' || r == '\t' || r == '\r':
			if len(word) > 0 && (len(words) > 0 || !isPreamble(string(word))) {
				words = append(words, string(word))
			}
			word = word[:0]
			if endsCommand && len(words) > 0 {
				commands, words = append(commands, words), nil
			}
		default:
			word = append(word, r)
		}
	}
	return commands, plain && quote == 0
}

// isPreamble reports a keyword that stands before a program's name.
func isPreamble(word string) bool {
	return slices.Contains([]string{"!", "do", "done", "else", "fi", "if", "then", "until", "while"}, word)
}
