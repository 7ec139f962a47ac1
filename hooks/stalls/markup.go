package stalls

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/text"
)

const (
	// DeepSeek's tags come with wide or narrow bars, doubled, spaced or left out.
	dsml = `[\s|｜]*DSML[\s|｜]*`
	// callTag is any tag that belongs to tool calls alone.
	callTag = `<\s*/?` + dsml + `/?\w*[^<>]*>|</?(?:\w+:)?(?:tool_calls?|function_calls?|tool_use)>|<[|｜]tool[_▁]calls?[_▁][\w▁]+[|｜]>`
	// callStart is an opening tag with the start of what it calls.
	callStart = `<` + dsml + `(?:invoke|parameter|\w*calls>\s*<)|<(?:\w+:)?invoke\s+name=|<function=[\w.-]+>|` +
		`<(?:\w+:)?(?:tool_calls?|function_calls?|tool_use)>\s*(?:[{\[<]|[\w.-]+\s*[<({])|<[|｜]tool[_▁]calls?[_▁](?:section_)?begin[|｜]>\S|\[TOOL_CALLS\]\s*(?:\[|\w+[\[{])`

	// callHead is how many characters of a written call hold its tool and its command.
	callHead = 300
	// draftChars is how much of the end of a thought may hold a call that was meant to run.
	draftChars = 4000
)

var (
	// In the middle of a sentence, markup is being talked about.
	markup      = text.Regexp(`(?im)(?:^ {0,3}|[.:。：] ?)(?:` + callStart + `)`)
	finalTag    = text.Regexp(`(?i)(?:` + callTag + `)$`)
	finalCloser = text.Regexp(`</(invoke|parameter|function|arg_value)>$`)
	calledTool  = text.Regexp(`(?:invoke\s+name="|<function=|"name":\s*"|<tool_call>\s*|(?:begin|sep)[|｜]>(?:functions\.)?|_CALLS\]\s*)([\w-]+)`)
)

// writtenCall returns the start of a call that the reply wrote as text, or "".
func (r Reply) writtenCall(prose string) string {
	if call := cmp.Or(markupIn(prose), strayTag(prose), bareCall(prose, r.Tools)); call != "" {
		return call
	}
	// Thought may draft a call and move on. One at its very end was meant to run.
	if !strings.HasSuffix(strings.TrimSpace(r.Reasoning), ">") {
		return ""
	}
	thought := reasoning.Prose(text.ClipStart(r.Reasoning, draftChars))
	switch tag := strayTag(thought); {
	case tag == "":
		return ""
	case IsPlaceholder(r.Answer):
		return cmp.Or(markupIn(thought), tag)
	}
	return markupIn(thought)
}

func markupIn(prose string) string {
	if strings.Contains(prose, "<") || strings.Contains(prose, "[TOOL_CALLS]") {
		if at := markup().FindStringIndex(prose); at != nil {
			return text.Clip(prose[at[0]:], callHead)
		}
	}
	return ""
}

// strayTag returns the tag of a call with which a text ends.
func strayTag(prose string) string {
	if !strings.HasSuffix(prose, ">") {
		return ""
	}
	end := text.ClipStart(prose, callHead)
	// Any XML may have a <parameter>, so such a tag counts only where it closes nothing, or closes a call.
	if closer := finalCloser().FindStringSubmatch(end); closer != nil && (!strings.Contains(prose, "<"+closer[1]) || markupIn(prose) != "") {
		return closer[0]
	}
	return finalTag().FindString(end)
}

// bareCall finds a JSON value that ends the reply, starts a line, and names an offered tool with its arguments.
func bareCall(prose string, tools []string) string {
	start := strings.LastIndex("\n"+prose, "\n{")
	if strings.HasPrefix(prose, "[") {
		start, prose = 0, strings.TrimSuffix(prose[1:], "]")
	}
	type named struct {
		Name, Tool                         string
		Arguments, Args, Parameters, Input json.RawMessage
	}
	var call struct {
		named
		Function *named
	}
	if start < 0 || json.Unmarshal([]byte(prose[start:]), &call) != nil {
		return ""
	}
	c := cmp.Or(call.Function, &call.named)
	if len(c.Arguments)+len(c.Args)+len(c.Parameters)+len(c.Input) == 0 || !isOffered(cmp.Or(c.Name, c.Tool), tools) {
		return ""
	}
	return text.Clip(strings.TrimSpace(prose[start:]), callHead)
}

// isMarkupFor reports a model's own call markup for one of the tools. Bare JSON is none: it may well be the answer.
func isMarkupFor(call string, tools []string) bool {
	named := calledTool().FindStringSubmatch(call)
	return !strings.HasPrefix(call, "{") && named != nil && isOffered(named[1], tools)
}

func isOffered(name string, tools []string) bool {
	return slices.ContainsFunc(tools, func(tool string) bool { return strings.EqualFold(tool, name) })
}

// asksAfterCall reports a call that is shown to the user, who is then asked about it.
func asksAfterCall(prose string) bool {
	after := prose[strings.LastIndexAny(prose, ">}]")+1:]
	return strings.HasSuffix(after, "?") || strings.HasSuffix(after, "？") || asksUser.IsIn(text.ClipStart(after, closingChars))
}
