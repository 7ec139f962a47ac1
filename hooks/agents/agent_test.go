package agents

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/toolcalls"
)

var defaults = toolcalls.Config{RefuseAfter: 10}

// step is a call in a scripted turn, with its result as dsh words it.
type step struct {
	name, arguments, result string
	isError                 bool
	profile                 *Profile // dsh, unless it is set
	pause, takes            time.Duration
	parallel                bool // it was made together with the call before it
}

func tool(name, result string, keysAndValues ...any) step {
	fields := map[string]any{}
	for pair := range slices.Chunk(keysAndValues, 2) {
		fields[pair[0].(string)] = pair[1]
	}
	arguments, _ := json.Marshal(fields)
	return step{name: name, arguments: string(arguments), result: result}
}

func bash(command, output string) step  { return tool("bash", output, "command", command) }
func fails(command, output string) step { return bash(command, output+"\n[exit code: 1]") }
func grep(pattern, hits string) step    { return tool("grep", hits, "pattern", pattern) }
func poll(job, output string) step {
	return tool("job_output", output+"\n[status: running]", "job_id", job)
}

func edit(from, to string) step {
	return tool("edit", "The file a.go has been updated successfully.", "file_path", "a.go", "old_string", from, "new_string", to)
}

func rows(from, count int, format string) string {
	var lines strings.Builder
	for n := from; n < from+count; n++ {
		fmt.Fprintf(&lines, format+"\n", n)
	}
	return lines.String()
}

func read(file string, offset, limit int) step {
	return tool("read", fmt.Sprintf("<path>%s</path>\n<type>file</type>\n<content>\n%s\n(Showing lines %d-%d of 9000.)\n</content>",
		file, rows(offset, limit, "%[1]d: row %[1]d"), offset, offset+limit-1), "file_path", file, "offset", offset, "limit", limit)
}

func (s step) rejected() step                  { s.isError = true; return s }
func (s step) after(pause time.Duration) step  { s.pause = pause; return s }
func (s step) taking(takes time.Duration) step { s.takes = takes; return s }
func (s step) inPi() step                      { s.profile = Pi; return s }
func (s step) inParallel() step                { s.parallel = true; return s }

func times(n int, steps ...step) []step { return slices.Repeat(steps, n) }

// round makes the calls of the nth round of a turn.
type round func(n int) []step

func one(call func(n int) step) round { return func(n int) []step { return []step{call(n)} } }
func same(steps ...step) round        { return func(int) []step { return steps } }

func (r round) times(rounds int) (all []step) {
	for n := range rounds {
		all = append(all, r(n)...)
	}
	return all
}

func f(format string, values ...any) string { return fmt.Sprintf(format, values...) }

// agent drives a tracker as the guard does.
type agent struct {
	toolcalls.Tracker
	config toolcalls.Config
	now    time.Time
	step   int
	// restarts: the engine is replaced before every call.
	restarts bool
}

type verdict struct {
	finding  *rule.Finding
	progress toolcalls.Progress
	refused  bool
}

func newAgent(config toolcalls.Config) *agent {
	return &agent{config: config, now: time.Unix(1_800_000_000, 0)}
}

func (a *agent) call(s step) verdict {
	if !s.parallel {
		a.step++
	}
	if a.restarts {
		a.Tracker = toolcalls.Restore(a.Saved())
	}
	a.now = a.now.Add(time.Second + s.pause)
	profile := cmp.Or(s.profile, Dsh)
	call := profile.Call(s.name, s.arguments)
	if finding := a.Refusal(a.config, call, a.now); finding != nil {
		return verdict{finding: finding, refused: true}
	}
	attempt := toolcalls.Attempt{Step: a.step, Started: a.now, Ended: a.now.Add(s.takes)}
	a.now = attempt.Ended
	finding, progress := a.Observe(a.config, call, profile.Result(call, s.result, s.isError), attempt)
	return verdict{finding: finding, progress: progress}
}

func play(config toolcalls.Config, steps []step) (verdicts []verdict) {
	agent := newAgent(config)
	for _, s := range steps {
		verdicts = append(verdicts, agent.call(s))
	}
	return verdicts
}

// firstFlag gives the first finding as "rule at call", or "".
func firstFlag(config toolcalls.Config, steps []step) string {
	for i, v := range play(config, steps) {
		if v.finding != nil {
			return f("%s at %d", v.finding.Rule.ID, i+1)
		}
	}
	return ""
}
