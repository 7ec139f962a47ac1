package replay

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/replay/report"
)

func idleCalls(n int) (calls []said) {
	for i := range n {
		calls = append(calls, said{tool: "bash", args: fmt.Sprintf(`{"command":"echo step%d"}`, i), result: fmt.Sprint("step", i), toolMilliseconds: 100})
	}
	return calls
}

func ofKind(r *report.Report, kind string) []*report.Finding {
	return slices.DeleteFunc(slices.Clone(r.Findings), func(f *report.Finding) bool { return f.Kind != kind })
}

func TestAStuckTurnIsOneFindingHoweverLong(t *testing.T) {
	r := scan(t, save(t, newLog(4, "s").ask("Migrate.").steps(idleCalls(200)...).end("aborted")))
	stuck := ofKind(r, "stuck")
	if len(r.Findings) > 2 || len(stuck) != 1 || stuck[0].Action != "limit" || r.IdleSteps < 160 || r.LoopCalls < 190 {
		t.Errorf("%+v, findings: %s", r.Waste, findings(r))
	}
}

func TestAnIdleGoalIsFoundAndOneThatGetsSomewhereIsNot(t *testing.T) {
	for name, c := range map[string]struct {
		round func(n int) []said
		want  string
	}{
		"idle": {func(int) []said { return []said{{say: "Nothing has changed."}} }, "4.1 idle-goal limit"},
		"busy": {func(n int) []said {
			return []said{{tool: "edit", args: fmt.Sprintf(`{"file_path":"%d.go"}`, n), result: "ok"}, {say: "One more is done."}}
		}, ""},
	} {
		w := newLog(4, "s").ask("Keep the build green.").goal("active").steps(answering).end("completed")
		for n := range 40 {
			w.startTurn().from("goal", "Go on.").steps(c.round(n)...).end("completed")
		}
		if r := scan(t, save(t, w)); findings(r) != c.want || (r.IdleSteps > 30) != (c.want != "") {
			t.Errorf("%s: %d idle steps, findings: %s", name, r.IdleSteps, findings(r))
		}
	}
}

func TestSubagentsThatWouldHaveBeenEndedCountAgainstTheirParent(t *testing.T) {
	for _, inBackground := range []bool{false, true} {
		for steps, want := range map[int]int{45: 1, 2: 0} {
			parent := newLog(4, "parent").ask("Have it checked.")
			logs := []*logWriter{parent}
			for n := range 5 {
				id := fmt.Sprint("subagent-", n)
				child := newLog(4, id).ask("Check it.").steps(idleCalls(steps)...).steps(answering).end("completed")
				child.header["delegationDepth"], logs = 1, append(logs, child)

				delegate := said{tool: "subagent", args: fmt.Sprintf(`{"prompt":"Check part %d."}`, n), result: fmt.Sprint("Checked part ", n)}
				if inBackground {
					delegate.result = "started subagent " + id
				}
				parent.startStep()
				parent.reply(delegate.logged())
				parent.call(id, delegate.tool, delegate.args)
				parent.event("subagent/catalog", object{"childId": id}).event("tool/result", parent.result(id, delegate), appended)
				if inBackground {
					parent.message("", object{"kind": "subagent-settled", "senderSessionId": id}, "Done.")
				}
			}
			r := scan(t, save(t, logs...))
			if found := ofKind(r, "failing-subagents"); len(found) != want || want > 0 && found[0].Session != "parent" {
				t.Errorf("in the background: %v, %d steps: %s", inBackground, steps, findings(r))
			}
		}
	}
}

func TestEachModelIsJudgedByItsOwnSettings(t *testing.T) {
	tic := said{think: thought + "Let me go.\n\n" + passage, say: "Done."}
	w := newLog(4, "s").ask("One").steps(tic).end("completed")
	w.model = "glm-5"
	o := options(nil, save(t, w.ask("Two").steps(tic).end("completed")))
	usual, relaxed := hooks.Defaults(), hooks.Defaults()
	relaxed.Threshold = 3
	o.Settings = func(model string) *hooks.Settings {
		if model == "glm-5" {
			return &relaxed
		}
		return &usual
	}
	if got := findings(scanWith(t, o)); got != "1.1 filler cut" {
		t.Errorf("got %s", got)
	}
}

func TestLoopsNeverExceedTheOutputBesideThem(t *testing.T) {
	loop := strings.Repeat(passage, 90)
	r := scan(t, save(t, newLog(4, "s").ask("Go").steps(said{tool: "write", args: string(marshal(object{"content": loop}))}, said{say: loop})))
	if r.LoopChars < len(loop) || r.LoopChars > r.OutputChars {
		t.Errorf("%+v", r.Totals)
	}
}

func TestLongDeliberationIsMeasuredAndIsNoFinding(t *testing.T) {
	dithering := thought
	for _, doubt := range []string{
		"the lexer may drop the last token", "a table would be shorter than a switch", "the tests expect the old error text",
		"Windows line ends need a case of their own", "the cache key should hold the version",
	} {
		dithering += "Let me write the code now. Actually, wait: " + doubt + ", so I should think about that first.\n\n"
	}
	r := scan(t, save(t, newLog(4, "s").ask("Go").steps(reading, said{think: dithering, say: "Done."}).end("completed")))
	if d := r.Deliberation; len(r.Findings) > 0 || d.Blocks != 1 || d.Reopened != 5 || d.Chars < len(dithering)/2 || d.Chars > len(dithering)-len(thought) {
		t.Errorf("%+v, findings: %s", d, findings(r))
	}
}
