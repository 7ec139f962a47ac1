package replay

import (
	"fmt"
	"os"
	"path/filepath"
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
		"idle": {func(int) []said { return []said{{say: "Nothing has changed."}} }, "5.1 idle-goal limit"},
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

func TestAGoalThatWaitsForAJobOrASubagentIsNotIdle(t *testing.T) {
	startSubagent := func(result string) func(*logWriter) {
		return func(w *logWriter) {
			delegate := said{tool: "subagent", args: `{"prompt":"Check it."}`, result: result}
			w.startStep()
			w.reply(delegate.logged())
			w.call("c", delegate.tool, delegate.args)
			w.event("subagent/catalog", object{"childId": "child-1"}).event("tool/result", w.result("c", delegate), appended)
		}
	}
	for name, c := range map[string]struct {
		start func(*logWriter)
		idle  bool
	}{
		"a job that runs":       {func(w *logWriter) { w.event("job/registered", object{}) }, false},
		"a job that has ended":  {func(w *logWriter) { w.event("job/registered", object{}).event("job/settled", object{}) }, true},
		"a subagent that runs":  {startSubagent("started subagent child-1"), false},
		"one that has answered": {startSubagent("It is sound."), true},
	} {
		w := newLog(4, "s").ask("Keep the build green.").goal("active")
		c.start(w)
		w.steps(answering).end("completed")
		for range 8 {
			w.startTurn().from("goal", "Go on.").steps(said{say: "Nothing has changed."}).end("completed")
		}
		if r := scan(t, save(t, w)); (len(r.Findings) > 0) != c.idle {
			t.Errorf("%s: %s", name, findings(r))
		}
	}
}

func TestASessionIsFoundByItsIDWithItsSubagents(t *testing.T) {
	child, grandchild := sample(4, "child"), sample(4, "grandchild")
	child.header["origin"], child.header["parentSession"] = "subagent", "session-ab12"
	grandchild.header["origin"], grandchild.header["parentSession"] = "subagent", "child"
	home := t.TempDir()
	if err := os.Rename(save(t, sample(4, "session-ab12"), child, grandchild, sample(4, "other")), filepath.Join(home, "sessions")); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(home, "sessions", "junk.jsonl"), []byte("junk"))
	for id, want := range map[string]int{"session-ab12": 3, "AB12": 3, "child": 2, "other": 1, "ab": 0} {
		o := options(nil, id)
		o.Home = home
		if r := scanWith(t, o); r.Sessions != want || r.Missing != (want == 0) || r.Missing != (len(r.Problems) > 0) {
			t.Errorf("%s: %d sessions, %v", id, r.Sessions, r.Problems)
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
	o.Settings = func(model hooks.Model) *hooks.Settings {
		if model.ID == "glm-5" {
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
