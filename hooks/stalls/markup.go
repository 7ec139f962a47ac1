package stalls

import (
	"strings"

	"dsh-repeat-guard/hooks/text"
)

// example stands in prose for code or a quotation.
const example = "□"

var inlineCode = pattern("`+[^`\n]+`+")

// proseOf leaves out what a text only shows: fenced and inline code, and block quotations.
func proseOf(s string, whole bool) string {
	var prose strings.Builder
	fence := ""
	// A text whose start is gone is taken to close its fences.
	if !whole && strings.Count(s, "\n```")%2 == 1 {
		fence = "```"
	}
	for line := range strings.Lines(s) {
		trimmed := strings.TrimSpace(line)
		switch opens := fenceOf(trimmed); {
		case fence != "":
			if strings.HasPrefix(opens, fence) && opens == trimmed {
				fence = ""
			}
		case opens != "" || strings.HasPrefix(trimmed, ">"):
			fence = opens
			prose.WriteString(example + "\n")
		case strings.Contains(line, "`"):
			prose.WriteString(inlineCode().ReplaceAllString(line, example))
		default:
			prose.WriteString(line)
		}
	}
	return strings.TrimFunc(prose.String(), isInvisible)
}

func fenceOf(line string) string {
	for _, mark := range []string{"`", "~"} {
		if info := strings.TrimLeft(line, mark); len(line)-len(info) >= 3 && !strings.Contains(info, "`") {
			return line[:len(line)-len(info)]
		}
	}
	return ""
}

const (
	// DeepSeek's tags come with wide or narrow bars, doubled, spaced or left out.
	dsml = `[\s|｜]*DSML[\s|｜]*`
	// callTag is any tag that belongs to tool calls alone.
	callTag = `<\s*/?` + dsml + `/?\w*[^<>]*>|</?(?:\w+:)?(?:tool_calls?|function_calls?|tool_use)>|<[|｜]tool[_▁]calls?[_▁][\w▁]+[|｜]>`
	// callStart is an opening tag with the start of what it calls.
	callStart = `<` + dsml + `(?:invoke|parameter|\w*calls>\s*<)|<(?:\w+:)?invoke\s+name=|<function=[\w.-]+>|` +
		`<(?:\w+:)?(?:tool_calls?|function_calls?|tool_use)>\s*(?:[{\[<]|[\w.-]+\s*[<({])|<[|｜]tool[_▁]calls?[_▁](?:section_)?begin[|｜]>\S|\[TOOL_CALLS\]\s*(?:\[|\w+[\[{])`
)

var (
	// In the middle of a sentence, markup is being talked about.
	call        = pattern(`(?im)(?:^ {0,3}|[.:。：] ?)(?:` + callStart + `)`)
	finalTag    = pattern(`(?i)(?:` + callTag + `)$`)
	finalCloser = pattern(`</(invoke|parameter|function|arg_value)>$`)
)

func holdsCall(prose string) bool {
	return (strings.Contains(prose, "<") || strings.Contains(prose, "[TOOL_CALLS]")) && call().MatchString(prose)
}

func endsInCallTag(prose string) bool {
	if !strings.HasSuffix(prose, ">") {
		return false
	}
	end := text.ClipStart(prose, 200)
	// Any XML may have a <parameter>, so such a tag counts only where it closes nothing, or closes a call.
	if closer := finalCloser().FindStringSubmatch(end); closer != nil {
		return !strings.Contains(prose, "<"+closer[1]) || holdsCall(prose)
	}
	return finalTag().MatchString(end)
}
