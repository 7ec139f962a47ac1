package hooks

import (
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
)

const (
	announcement = "The listing shows the manifest. Let me open it."
	ownMarkup    = "<tool_call>\n{\"name\": \"read\", \"arguments\": {\"file_path\": \"a\"}}\n</tool_call>"
	bareCall     = `{"name": "read", "arguments": {"file_path": "a"}}`
)

var shortSong = "The port is wrong.\n" + strings.Repeat("OK.\nLet me do it.\n", 8)

func working(t *testing.T) *rig {
	r := newRig(t)
	r.restarts = true
	r.receive("user", "Please fix the port.")
	r.act(read("list"))
	return r
}

func TestAQuestionedReplyStandsIfTheModelRepeatsOrDeclines(t *testing.T) {
	for _, reply := range []string{announcement, ".", "(empty)", shortSong, bareCall, strings.ReplaceAll(ownMarkup, "read", "forecast")} {
		for _, then := range []string{reply, "…", "...\n"} {
			r := working(t)
			r.expect(func() string { return r.answer(reply) }, "steer")
			r.expectIn(r.told(), Marker, "not from the user", "approves nothing", `only "…"`)
			r.expect(func() string { return r.answer(then) }, "-")
			if r.message != reply || r.records[0].Outcome != OutcomeNotNeeded || r.opened.CleanLoops {
				t.Errorf("%q, then %q: delivered %q, %s", reply, then, r.message, r.records[0].Outcome)
			}
		}
	}
}

func TestWhatIsDeliveredAfterAQuestion(t *testing.T) {
	report := chapter(1) + "\n\n" + announcement
	work := func(r *rig) { r.act(read("m")); r.answer("Version 2.") }
	says := func(words string) func(*rig) { return func(r *rig) { r.answer(words) } }
	for name, c := range map[string]struct {
		first string
		then  func(*rig)
		want  string
	}{
		"it adds a word":           {announcement, says("That is all."), announcement + "\n\nThat is all."},
		"it announces anew":        {announcement, says("I'll open it now."), announcement + "\n\nI'll open it now."},
		"it says more":             {announcement, says(announcement + " Or not."), announcement + " Or not."},
		"it only thinks":           {announcement, says(""), announcement},
		"it echoes the question":   {announcement, func(r *rig) { r.answer(r.told()) }, announcement},
		"the request fails":        {announcement, func(r *rig) { r.reply("error: 400") }, announcement},
		"it does the work":         {announcement, work, "Version 2."},
		"work follows a report":    {report, work, report + "\n\nVersion 2."},
		"a placeholder is dropped": {"(empty)", says("It is 80."), "It is 80."},
		"a song is dropped":        {shortSong, says("It is 80."), "The port is wrong.\nOK.\nLet me do it.\n\nIt is 80."},
		"its markup is dropped":    {"The port is wrong.\n" + ownMarkup, says("It is 80."), "The port is wrong.\n\nIt is 80."},
		"its markup was a sample":  {ownMarkup, says("…"), ownMarkup},
		"its JSON was the answer":  {bareCall, says("That was the line."), bareCall + "\n\nThat was the line."},
		"silence is chosen":        {"", says("…"), "…"},
	} {
		r := working(t)
		r.answer(c.first)
		if c.then(r); r.message != c.want || len(r.records) != 1 || r.ended {
			t.Errorf("%s: delivered %q after %d records", name, r.message, len(r.records))
		}
	}
}

func TestOnlyThinkingAndOwnMarkupClimbTheLadder(t *testing.T) {
	for _, reply := range []string{"", ownMarkup} {
		r := working(t)
		r.expect(func() string { return r.answer(reply) }, "steer narrow clean thinking-off stop")
	}
	r := working(t)
	r.answer("…")
	r.expect(func() string { return r.answer("") }, "narrow")
}

func TestQuestionsBetweenStaleCallsAreBounded(t *testing.T) {
	r := working(t)
	r.expect(func() string { defer r.act(read("list")); return r.answer(announcement) }, "steer steer steer steer -")
}

func TestASubagentThatReportedMayFallSilent(t *testing.T) {
	report := call{Part: calling("send_message", map[string]any{"message": "Two typos."}), result: "message delivered"}
	for subagent, want := range map[bool]string{true: "-", false: "steer"} {
		r := newRig(t)
		r.start.Host.Subagent = subagent
		r.receive("agent-message", "Check the text.")
		r.act(report)
		r.expect(func() string { return r.answer("\n") }, want)
	}
}

func TestASubagentsTaskIsItsRequest(t *testing.T) {
	r := newRig(t)
	r.start.Host.Subagent = true
	r.receive("agent-message", "Don't touch anything yet.")
	r.expect(func() string { return r.answer("First I'll read the router.") }, "-")
}

func TestAServerThatRunsInTheBackgroundExcusesNoStall(t *testing.T) {
	r := working(t)
	r.start.Host.Waiting = true
	r.act(shell("npm start", "started background job bash-1"))
	r.expect(func() string { return r.answer(announcement) }, "-")
	r.act(edit(1), edit(2), edit(3))
	r.expect(func() string { return r.answer(announcement) }, "steer")
}

func TestATrialGivesTheLiveVerdict(t *testing.T) {
	settings := Defaults()
	for want, trial := range map[*rule.Rule]Trial{
		rule.Phrase:    {Text: filler},
		rule.Announced: {Where: rule.Answer, Text: announcement, Finished: true},
		rule.TextCall:  {Where: rule.Answer, Text: bareCall, Finished: true},
		nil:            {Text: filler, Host: Host{DropsReasoning: true}},
	} {
		if got := Try(&settings, trial); (got == nil) != (want == nil) || got != nil && got.Rule != want {
			t.Errorf("%+v: got %+v", trial, got)
		}
	}
}
