// Package dshtools is what we know of dsh's tools, of shell commands, and of the noise in their results.
package dshtools

import (
	"strings"

	"dsh-repeat-guard/hooks/toolcalls"
)

// Call describes a call from its tool's name and its arguments, which are JSON or any text.
func Call(name, arguments string) toolcalls.Call {
	known := identify(name, arguments)
	return toolcalls.Call{
		Tool: name, Digest: known.call, Effect: toolcalls.Effect(known.effect), Waits: known.waits,
		Delegates: strings.HasPrefix(name, "subagent"),
	}
}

// Result describes what a call returned from its text alone, so that live turns and logs agree.
func Result(call toolcalls.Call, content string, isError bool) toolcalls.Result {
	failed := isError || ExitedBadly(call.Tool, content)
	return toolcalls.Result{Digest: digestResult(content, failed), Failed: failed}
}
