// Package agents is what we know of each coding agent: its tools, how their results read, and its folder.
package agents

import (
	"maps"
	"slices"
	"strings"
	"time"

	"dsh-repeat-guard/hooks/toolcalls"
)

// Profile is what the engine knows of one coding agent.
type Profile struct {
	// ID names the agent, in the handshake and in messages. It is also the agent's command.
	ID string
	// HomeVariable names the environment variable that holds the agent's folder, which is DefaultHome without it.
	HomeVariable, DefaultHome string
	// SettingsPage: the agent shows the guard's settings page. Elsewhere the file serves.
	SettingsPage bool
	// Compact and ResumeGoal are what a user types for these. Either is empty if the agent has none.
	Compact, ResumeGoal string
	// ResumeSession is the command line that goes on with the session ID. A message may follow it.
	ResumeSession string

	tools map[string]ownTool
	// timeouts gives the unit of each argument that limits how long a call blocks.
	timeouts map[string]time.Duration
	// statuses are the starts of the lines with which the agent ends a command's output.
	statuses map[string]status
	// timedOut opens the result of a command that ran out of time, and launched that of one left running.
	timedOut, launched []string
	// freshNames each stand before a name that the agent makes up, such as that of a file of oversized output.
	freshNames []string
	// isFrame tells the lines that the agent puts around a file's own.
	isFrame func(line string) bool
}

// ownTool is what every call of one tool does.
type ownTool struct {
	toolcalls.Call
	kind kind
}

// kind says how a tool's arguments or results are read, beyond the usual.
type kind uint8

const (
	runsBash       kind = iota + 1 // its "command"
	runsPowerShell                 // likewise
	runsCode                       // its "code"
	typesText                      // its "text", into a terminal
	showsJob                       // a command's output, with its status
	showsFile
	showsPage
	viewsOrEdits // a file, as its "command" says
)

// All lists the agents, the main one first.
var All = []*Profile{Dsh, Pi}

// Named returns the agent with this ID, or nil.
func Named(id string) *Profile {
	if i := slices.IndexFunc(All, func(p *Profile) bool { return p.ID == id }); i >= 0 {
		return All[i]
	}
	return nil
}

// Tools names the agent's own tools.
func (p *Profile) Tools() []string { return slices.Sorted(maps.Keys(p.tools)) }

// byName takes lists of names, each with spaces between them.
func byName(groups map[string]ownTool) map[string]ownTool {
	tools := map[string]ownTool{}
	for names, t := range groups {
		for name := range strings.FieldsSeq(names) {
			tools[name] = t
		}
	}
	return tools
}
