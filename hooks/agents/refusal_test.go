package agents

import (
	"slices"
	"testing"
	"time"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/toolcalls"
)

func TestRefusal(t *testing.T) {
	wait := func(milliseconds int) step {
		return tool("job_output", "[status: running]", "job_id", "1", "wait", true, "timeout_ms", milliseconds)
	}
	waitForCI := func(seconds int) step { return tool("mcp__ci__wait", "no", "timeout_seconds", seconds).rejected() }
	build := func(milliseconds int) step {
		return tool("bash", f("[timed out after %dms]", milliseconds), "command", "make", "timeoutMs", milliseconds)
	}
	running, ticket := poll("bash-1", "(no new output)"), tool("mcp__desk__get_ticket", "42")
	question := tool("ask_user_question", "Yes", "q", "Fixed?")
	then := func(steps ...step) []step { return append(times(12, test), steps...) }
	for name, c := range map[string]struct {
		before  []step
		next    step
		refused bool
	}{
		"9th read":                    {times(8, look), look, false},
		"10th read":                   {times(9, look), look, true},
		"10th failure":                {times(9, test), test, true},
		"10th read of one batch":      {times(9, look.inParallel()), look.inParallel(), false},
		"10th of two failures":        {times(10, test, fails("make", "no rule")), test, true},
		"50th same edit":              {times(49, edit("a", "b")), edit("a", "b"), true},
		"10th malformed question":     {times(9, question.rejected()), question, true},
		"10th hang":                   {one(hang).times(9), hang(9), true},
		"10th poll":                   {times(9, running), running, true},
		"49th action":                 {times(48, lint), lint, false},
		"50th action":                 {times(49, lint), lint, true},
		"50th of two actions":         {times(50, lint, bash("make", "done")), lint, true},
		"actions that show something": {round(func(n int) []step { return []step{lint, read(f("%d", n), 1, 2)} }).times(49), lint, false},
		"10th read in name only":      {times(9, ticket), ticket, false},
		"a read after each action":    {times(20, lint, look), lint, false},
		"an index read now and then": {round(func(n int) []step {
			return append(one(func(i int) step { return read(f("%d/%d", n, i), 1, 2) }).times(12), look)
		}).times(9), look, false},
		"after a read":                {then(look), test, true},
		"another call":                {then(), look, false},
		"after an edit":               {then(edit("a", "b")), test, false},
		"after a command":             {append([]step{lint}, then(lint)...), test, false},
		"after a long sleep":          {then(bash("sleep 30", silence).taking(slow)), test, false},
		"after a job reported":        {then(poll("bash-1", "listening")), test, false},
		"after a job was stopped":     {then(tool("job_kill", "requested cancellation", "job_id", "1")), test, false},
		"after the user answered":     {then(question), test, false},
		"after a new result":          {append(times(8, test), fails("npm test", "2 failing")), test, false},
		"much later":                  {then(), test.after(5 * time.Minute), false},
		"poll after a pause":          {times(12, running), running.after(10 * time.Second), false},
		"poll that waits longer":      {times(9, wait(100)), wait(60000), false},
		"poll that says it sleeps":    {times(9, bash("sleep 1m; cat state", "busy")), bash("sleep 1m; cat state", "busy"), false},
		"long wait that never blocks": {times(9, wait(60000)), wait(60000), true},
		"a longer wait in seconds":    {times(9, waitForCI(2)), waitForCI(60), false},
		"a hang given more time":      {times(9, build(10000)), build(600000), false},
	} {
		verdicts := play(defaults, append(c.before, c.next))
		if refused := verdicts[len(c.before)].refused; refused != c.refused {
			t.Errorf("%s: refused is %v", name, refused)
		}
	}
	if play(toolcalls.Config{RefuseAfter: 2}, times(2, question))[1].refused {
		t.Error("a question that the user had answered was refused")
	}
}

func TestFloodsOfCalls(t *testing.T) {
	moves := []string{"Up", "Down", "Left", "Right"}
	for name, c := range map[string]struct {
		steps     []step
		stoppedAt int
	}{
		"one read":           {times(300, look), 9},
		"three ranges":       {one(func(n int) step { return read("a", n%3, 5) }).times(300), 11},
		"twenty ranges":      {one(func(n int) step { return read("a", n%20, 5) }).times(300), 44},
		"two commands":       {times(150, lint, test), 50},
		"counted literals":   {one(func(n int) step { return bash(f("echo %d", n), "") }).times(300), 50},
		"different reads":    {one(func(n int) step { return read("a", n, 5) }).times(300), 0},
		"thirty literals":    {one(func(n int) step { return bash(f("echo %d", n), "") }).times(30), 0},
		"forty key presses":  {times(40, bash("xdotool key Down", "")), 0},
		"a check after each": {round(func(n int) []step { return []step{edit("a", f("%d", n)), look, test} }).times(100), 0},
		"a way through a maze": {one(func(n int) step {
			return tool("move", "", "to", moves[n*n*n%1009%4])
		}).times(150), 0},
	} {
		var batch, unguarded toolcalls.Batch
		stoppedAt := 1 + slices.IndexFunc(c.steps, func(s step) bool {
			call := Dsh.Call(s.name, s.arguments)
			if unguarded.Add(toolcalls.Config{Off: rule.Off{rule.CallFlood.Switch: true}}, call) != nil {
				t.Fatalf("%s: stopped though switched off", name)
			}
			return batch.Add(defaults, call) != nil
		})
		if stoppedAt != c.stoppedAt {
			t.Errorf("%s: stopped at %d, want %d", name, stoppedAt, c.stoppedAt)
		}
	}
}
