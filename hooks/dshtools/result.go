package dshtools

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"dsh-repeat-guard/hooks/toolcalls"
)

const (
	// mostLines is past what dsh's read returns at once. A longer result is compared only as a whole.
	mostLines = 4096
	// A result that says that nothing was found is short, and a test run ends with its verdict.
	longestApology, longestVerdict = 300, 400
)

var (
	nothingFound = pattern(`(?i)^\W*((found )?(no|0) (\w+ )?(match|result|file|hit|item|record|row|entr|data|session|document)|` +
		`nothing (was )?found|not found|未找到|没有找到|找不到|无结果|没有结果|无匹配|没有匹配)|` +
		`^(\[stderr\]\n)?[^\n]*: (no such file or directory|command not found)$`)
	pageMissing = pattern(`^Fetched \S+ \(HTTP [45]\d\d\)`)
	testVerdict = pattern(`\d (tests? )?(passed|passing)\b|^\W*(tests?( result)?:|pass \d|ran \d+ tests?)|^ok\s+\S+\t|测试通过|项通过`)
)

// Result describes what a call returned from its text alone, so that live turns and logs agree.
func Result(call toolcalls.Call, content string, isError bool) toolcalls.Result {
	content = strings.TrimSpace(withoutFreshNames(content))
	result, body := readStatus(call.Tool, content)
	result.Failed = result.Failed || isError
	result.Launched = (call.Delegates || call.Tool == "bash" || call.Tool == "pwsh" || call.Tool == "terminal_send") &&
		startsWith(content, "started background job", "started subagent", "started background subagent", "message delivered", "message queued")
	failed := result.Failed || result.Hung
	result.Empty = !failed && isEmpty(call, body)

	noisy := digestLines(&result, call, content)
	// Elsewhere a timing or an id may be the very thing that was asked for.
	if failed || noisy && endsInTestVerdict(content) {
		result.Digest = result.Gist
	}
	if failed {
		result.Digest, result.Gist = ^result.Digest, ^result.Gist
	}
	return result
}

// Failed is Result's Failed alone, which costs far less.
func Failed(tool, content string, isError bool) bool {
	result, _ := readStatus(tool, strings.TrimSpace(content))
	return isError || result.Failed
}

func endsInTestVerdict(content string) bool {
	for line := range strings.Lines(strings.ToLower(content[max(0, len(content)-longestVerdict):])) {
		// The pattern is slow, and most lines cannot match.
		if (startsWith(line, "ok") || strings.Contains(line, "pass") || strings.Contains(line, "test") || strings.Contains(line, "通过")) &&
			testVerdict().MatchString(line) {
			return true
		}
	}
	return false
}

func startsWith(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// withoutFreshNames drops the name that dsh makes up for each job, each subagent and each file of oversized output.
func withoutFreshNames(content string) string {
	if startsWith(content, "started subagent ", "started background ", "report accepted by ") && !strings.Contains(content, "\n") {
		return content[:strings.LastIndexByte(content, ' ')]
	}
	for _, marker := range []string{"; moved to background job ", "; full output: ", " result stored at: "} {
		if !strings.Contains(content, marker) {
			continue
		}
		parts := strings.Split(content, marker)
		for i, part := range parts[1:] {
			_, parts[i+1], _ = strings.Cut(part, "\n")
		}
		content = strings.Join(parts, marker+"\n")
	}
	return content
}

// readStatus reads the lines with which dsh ends a command's output, and returns what stands before them.
// An exit code is reported nowhere else in a log, or by a persistent shell.
func readStatus(tool, content string) (result toolcalls.Result, body string) {
	if tool != "bash" && tool != "pwsh" && tool != "job_output" {
		return result, content
	}
	if strings.HasPrefix(content, "Your command timed out after ") {
		result.Hung, result.Failed = true, true
	}
	for body = content; body != ""; {
		start := strings.LastIndexByte(body, '\n') + 1
		switch line := body[start:]; {
		case startsWith(line, "[still running after "):
			result.Hung = true
		case startsWith(line, "[timed out after ", "[Command timed out"):
			result.Hung, result.Failed = true, true
		case startsWith(line, "[killed by signal", "[shell killed by signal", "[stopped: ", "[status: killed", "[status: failed"):
			result.Failed = true
		case startsWith(line, "[exit code: ", "[Command finished with exit code ", "[shell exited: code "):
			result.Failed = result.Failed || !strings.HasSuffix(line, " 0]")
		case startsWith(line, "[status: completed"): // that a job has ended is a result in itself
			result.Failed = result.Failed || strings.Contains(line, "exit code: ") && !strings.HasSuffix(line, " 0]")
			return result, body
		case startsWith(line, "[status: ", "(Omitted ", "The command keeps running in the background", "The persistent "):
		default:
			return result, body
		}
		body = strings.TrimSpace(body[:start])
	}
	return result, body
}

func isEmpty(call toolcalls.Call, body string) bool {
	if call.Tool == "web_fetch" {
		return pageMissing().MatchString(body)
	}
	if slices.Contains([]string{"", "(no output)", "(no new output)", "{}", "[]", "null", `""`}, body) {
		return true
	}
	return call.Effect == toolcalls.Reads && len(body) <= longestApology && nothingFound().MatchString(body)
}

// digestLines fills in the digests, and reports whether any line held noise.
func digestLines(result *toolcalls.Result, call toolcalls.Call, content string) (noisy bool) {
	keepsLines := call.Effect == toolcalls.Reads && !result.Failed
	isFile := keepsLines && (call.Tool == "read" || call.Tool == "str_replace_editor")
	if keepsLines {
		result.Lines = make([]uint64, 0, min(strings.Count(content, "\n")+1, mostLines))
	}
	if call.Searches && startsWith(content, "[", "{") {
		content = jsonAsLines.Replace(content)
	}
	for line := range strings.SplitSeq(content, "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if call.Searches {
			line = withoutRank(line)
		}
		exact := xxhash.Sum64String(line)
		gist := exact
		echo := slices.Index(call.Echoes, exact)
		if echo >= 0 { // which remark was printed still matters, as in `test -f a && echo yes || echo no`
			exact, gist = uint64(echo+1), uint64(echo+1)
		} else if !isFile {
			if quiet, changed := withoutNoise(line); changed {
				gist, noisy = xxhash.Sum64String(quiet), true
			}
		}
		result.Digest = result.Digest*0x100000001B3 + exact
		result.Gist += gist
		// A file's header and footer vary with the range. A bare number answers a question, and shows no text.
		showsNothing := echo >= 0 || isFile && !isDigit(line[0]) || call.Searches && skipDigits(line, 0) == len(line)
		if keepsLines && !showsNothing && len(result.Lines) <= mostLines {
			result.Lines = append(result.Lines, exact)
		}
	}
	if len(result.Lines) > mostLines {
		result.Lines = nil
	}
	return noisy
}

var jsonAsLines = strings.NewReplacer("},", "\n", `",`, "\"\n", "[", "\n", "]", "\n", "{", "\n", "}", "\n")

// withoutRank drops the "3. " before a hit.
func withoutRank(line string) string {
	if end := skipDigits(line, 0); end > 0 && startsWith(line[end:], ". ", ") ") {
		return line[end+len(". "):]
	}
	return line
}
