package agents

import (
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"dsh-repeat-guard/hooks/text"
	"dsh-repeat-guard/hooks/toolcalls"
)

const (
	// mostLines is past what an agent's read returns at once. A longer result is compared only as a whole.
	mostLines = 4096
	// A result that says that nothing was found is short, and a test run ends with its verdict.
	longestApology, longestVerdict = 300, 400
)

var (
	nothingFound = text.NewWording(
		`^\W*(found )?(no|0) (\w+ )?(match|result|file|hit|item|record|row|entr|data|session|document)`,
		`^\W*(nothing (was )?found|not found|未找到|没有找到|找不到|无结果|没有结果|无匹配|没有匹配)`,
		`^(\[stderr\]\n)?[^\n]*: (no such file or directory|command not found)$`) // a pipe hides the exit code
	pageMissing = text.Regexp(`^Fetched \S+ \(HTTP [45]\d\d\)`)
	testVerdict = text.NewWording(`\d (tests? )?(passed|passing)\b`, `(?m)^\W*(tests?( result)?:|pass \d|ran \d+ tests?)`, `(?m)^ok\s+\S+\t`, `测试通过|项通过`)
)

// status is what the agent's own lines at the end of a command's output say.
type status uint8

const (
	remark status = 1 << iota
	exited        // the line ends with an exit code
	killed
	hung
	exitedWith1
	exitedWithMore
	jobEnded = exited | remark // and that is a result in itself
)

// Result describes what a call returned from its text alone, so that live turns and logs agree.
func (p *Profile) Result(call toolcalls.Call, content string, isError bool) (result toolcalls.Result) {
	kind := p.tools[strings.ToLower(call.Tool)].kind
	content = strings.TrimSpace(p.withoutFreshNames(content))
	ended, body := p.readStatus(kind, content)
	saysNo := call.Tests && ended&^remark == exitedWith1
	result.Failed, result.Hung = !saysNo && (isError || ended&(killed|exitedWith1|exitedWithMore) != 0), ended&hung != 0
	result.Launched = (call.Delegates || kind != 0) && call.Effect == toolcalls.Acts && startsWith(content, p.launched...)
	if !isError && (call.Messages || result.Launched) {
		return result // the receipt differs only by a name that the agent made up
	}
	noisy, showsSomething := p.digestLines(&result, &call, kind, body)
	statusLines, _ := withoutNoise(content[len(body):])
	ending := xxhash.Sum64String(statusLines)
	result.Digest, result.Gist = mix(result.Digest, ending), mix(result.Gist, ending)
	if result.Failed || result.Hung {
		result.Digest, result.Gist, result.Error = ^result.Gist, ^ending, ending
		// A linter or a test gives its verdict on stdout. A failed read, or a program that could not begin, gives none.
		isVerdict := ended&(exitedWith1|exitedWithMore) != 0 && call.Effect != toolcalls.Reads && !strings.HasPrefix(body, "[stderr]")
		digestFailure(&result, &call, body, isVerdict)
		return result
	}
	result.Empty = call.Searches && !showsSomething || isEmpty(&call, kind, body)
	// Elsewhere a timing or an id may be the very thing that was asked for.
	if noisy && testVerdict.IsIn(body[max(0, len(body)-longestVerdict):]) {
		result.Digest = result.Gist
	}
	return result
}

// Failed reports whether a result reads as a failure, whatever the call. It costs far less than Result.
func (p *Profile) Failed(tool, content string, isError bool) bool {
	ended, _ := p.readStatus(p.tools[strings.ToLower(tool)].kind, strings.TrimSpace(content))
	return isError || ended&(killed|exitedWith1|exitedWithMore) != 0
}

func startsWith(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

func (p *Profile) withoutFreshNames(content string) string {
	for _, marker := range p.freshNames {
		if strings.Contains(content, marker) {
			parts := strings.Split(content, marker)
			for i, part := range parts[1:] {
				_, parts[i+1], _ = strings.Cut(part, "\n")
			}
			content = strings.Join(parts, marker+"\n")
		}
	}
	return content
}

// readStatus reads the lines with which the agent ends a command's output, and returns what stands before them.
// An exit code is reported nowhere else in a log, or by a persistent shell.
func (p *Profile) readStatus(kind kind, content string) (ended status, body string) {
	if kind != runsBash && kind != runsPowerShell && kind != showsJob {
		return 0, content
	}
	if startsWith(content, p.timedOut...) {
		ended = killed | hung
	}
	for body = content; ; {
		start := strings.LastIndexByte(body, '\n') + 1
		var says status
		for opening, meaning := range p.statuses {
			if strings.HasPrefix(body[start:], opening) {
				says |= meaning
			}
		}
		if code := strings.TrimSuffix(body[start+1+strings.LastIndexByte(body[start:], ' '):], "]"); says&exited != 0 && code == "1" {
			ended |= exitedWith1
		} else if says&exited != 0 && code != "0" && strings.Contains(body[start:], "code") {
			ended |= exitedWithMore
		}
		if ended |= says &^ exited; says == 0 || says == jobEnded {
			return ended, body
		}
		body = strings.TrimSpace(body[:start])
	}
}

func isEmpty(call *toolcalls.Call, kind kind, body string) bool {
	if kind == showsPage {
		return pageMissing().MatchString(body)
	}
	return slices.Contains([]string{"", "(no output)", "(no new output)", "{}", "[]", "null", `""`}, body) ||
		call.Effect == toolcalls.Reads && len(body) <= longestApology && nothingFound.IsIn(body)
}

// digestLines fills in the digests. It reports whether any line held noise, and whether any is more than a remark or a 0.
func (p *Profile) digestLines(result *toolcalls.Result, call *toolcalls.Call, kind kind, body string) (noisy, showsSomething bool) {
	keepsLines := call.Effect == toolcalls.Reads && strings.Count(body, "\n") < mostLines
	isFile := call.Effect == toolcalls.Reads && !result.Failed && (kind == showsFile || kind == viewsOrEdits)
	if call.Searches && startsWith(body, "[", "{") {
		body = jsonAsLines.Replace(body)
	}
	for line := range strings.SplitSeq(body, "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		if end := skipDigits(line, 0); call.Searches && end > 0 && startsWith(line[end:], ". ", ") ") {
			line = line[end+len(". "):] // a hit's rank
		}
		exact := xxhash.Sum64String(line)
		gist := exact
		remark := slices.Index(call.Remarks, exact)
		if remark >= 0 { // which remark was printed still matters, as in `test -f a && echo yes || echo no`
			exact, gist = mix(uint64(remark), 0), mix(uint64(remark), 0)
		} else if !isFile {
			if quiet, changed := withoutNoise(line); changed {
				gist, noisy = xxhash.Sum64String(quiet), true
			}
		}
		result.Digest, result.Gist = mix(result.Digest, exact), result.Gist+gist
		showsSomething = showsSomething || remark < 0 && line != "0"
		// A file's frame varies with the range. A bare number answers a question, and shows no text.
		isText := remark < 0 && (!isFile || !p.isFrame(line)) && (!call.Searches || skipDigits(line, 0) < len(line))
		if keepsLines && isText {
			result.Lines = append(result.Lines, exact)
		}
	}
	return noisy, showsSomething
}

var jsonAsLines = strings.NewReplacer("},", "\n", `",`, "\"\n", "[", "\n", "]", "\n", "{", "\n", "}", "\n")
