package replay

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/rule"
)

const (
	thought = "The build fails in the parser, so the next step is to open that file and read the error in full.\n\n"
	verse   = "Let me go.\n\nLet me run.\n\n"
	passage = "The cache might be stale, which would explain why the second request still returns the old value. " +
		"But the header says that it was rebuilt a moment ago, so that cannot be the reason after all.\n\n"
	resume = "Take your next step now."
	gaveUp = hooks.Marker + " This turn was ended."
)

var (
	singing   = said{think: thought + strings.Repeat(verse, 40), say: "Done."}
	cutSong   = said{think: thought + verse + "Let", kept: thought}
	answering = said{think: thought, say: "Done."}
	reading   = said{think: thought, tool: "read", args: `{"file_path":"a.go"}`, result: "package a", toolMilliseconds: 1000}
	refused   = said{tool: "read", args: reading.args, result: "Error: " + hooks.Marker + " This call was refused", isError: true}
	editing   = said{tool: "edit", args: `{"file_path":"a.go"}`, result: "ok"}
)

func times(n int, s said) []said { return slices.Repeat([]said{s}, n) }

// options scans with the default settings, as change leaves them.
func options(change func(*hooks.Settings), paths ...string) Options {
	settings := hooks.Defaults()
	if change != nil {
		change(&settings)
	}
	return Options{Agent: agents.Dsh, Paths: paths, Workers: 2, Settings: func(hooks.Model) *hooks.Settings { return &settings }}
}

func scanWith(t *testing.T, o Options) *report.Report {
	t.Helper()
	r, err := Scan(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func scan(t *testing.T, paths ...string) *report.Report {
	t.Helper()
	return scanWith(t, options(nil, paths...))
}

// findings gives each as "turn.step kind action outcome".
func findings(r *report.Report) string {
	var all []string
	for _, f := range r.Findings {
		all = append(all, strings.TrimSpace(fmt.Sprintf("%d.%d %s %s %s", f.Turn, f.Step, f.Kind, f.Action, f.Outcome)))
	}
	return strings.Join(all, "; ")
}

func TestFindingsInEveryFormat(t *testing.T) {
	failing := said{tool: "bash", args: `{"command":"make"}`, result: "no rule\n[exit code: 2]"}
	polling := said{tool: "job_output", args: `{"job_id":"1"}`, result: "(no new output)"}
	waiting := polling
	waiting.toolMilliseconds = 30_000
	type log = *logWriter
	for name, c := range map[string]struct {
		play func(w log)
		want string
		set  func(*hooks.Settings)
	}{
		"healthy":     {play: func(w log) { w.steps(reading, editing, reading, answering) }},
		"singing":     {play: func(w log) { w.steps(reading, singing) }, want: "1.2 singing cut"},
		"lone filler": {play: func(w log) { w.steps(said{think: thought + "Let me go.\n\n" + passage, say: "Done."}) }, want: "1.1 filler cut"},
		"lone filler at threshold 2": {
			play: func(w log) { w.steps(said{think: thought + "Let me go.\n\n" + passage, say: "Done."}) }, set: func(s *hooks.Settings) { s.Threshold = 2 },
		},
		"cycle":            {play: func(w log) { w.steps(said{think: thought + strings.Repeat(passage, 30), say: "Done."}) }, want: "1.1 cycle cut"},
		"repeating answer": {play: func(w log) { w.steps(said{say: strings.Repeat(passage, 80)}) }, want: "1.1 answer-loop cut"},
		"answers not guarded": {
			play: func(w log) { w.steps(said{say: strings.Repeat(passage, 80)}) }, set: func(s *hooks.Settings) { s.GuardAnswers = false },
		},
		"loop stopped by the user":    {play: func(w log) { w.steps(said{think: singing.think, finish: "aborted"}).end("aborted") }, want: "1.1 singing cut"},
		"loop in a failed attempt":    {play: func(w log) { w.steps(said{think: singing.think, finish: "error"}) }, want: "1.1 singing cut"},
		"loop to the output limit":    {play: func(w log) { w.steps(said{think: singing.think, finish: "max-tokens"}) }, want: "1.1 singing cut"},
		"retry is not a repetition":   {play: func(w log) { w.steps(times(12, said{think: passage, finish: "error"})...) }},
		"reasoning only":              {play: func(w log) { w.steps(said{think: thought}) }, want: "1.1 unfinished continuation"},
		"output limit":                {play: func(w log) { w.steps(said{think: thought, finish: "max-tokens"}) }, want: "1.1 output-limit continuation"},
		"continuing switched off":     {play: func(w log) { w.steps(said{think: thought}) }, set: func(s *hooks.Settings) { s.Off = rule.Off{"continueUnfinished": true} }},
		"thought stopped by user":     {play: func(w log) { w.steps(said{think: thought, finish: "aborted"}).end("aborted") }},
		"blank reply, then Stop":      {play: func(w log) { w.steps(reading, said{}).end("aborted") }},
		"continued by something else": {play: func(w log) { w.steps(said{think: thought}).from("plugin:other", "Go on.").steps(answering) }},
		"repeat":                      {play: func(w log) { w.steps(times(5, reading)...) }, want: "1.3 repeat note"},
		"repeat to a refusal":         {play: func(w log) { w.steps(times(10, reading)...) }, want: "1.3 repeat refusal"},
		"exit code":                   {play: func(w log) { w.steps(failing, failing) }, want: "1.2 futile-retry note"},
		"fast polls":                  {play: func(w log) { w.steps(times(4, polling)...) }, want: "1.3 polling note"},
		"slow polls":                  {play: func(w log) { w.steps(times(12, waiting)...) }},
		"the user resets":             {play: func(w log) { w.steps(reading, reading).user("Again.").steps(reading) }},
		"a new turn resets":           {play: func(w log) { w.steps(reading, reading).end("completed").ask("Again.").steps(reading) }},
		"compaction does not reset": {play: func(w log) {
			const replaced = `,"surfaceOp":{"op":"replace","startSeq":1,"endSeq":5}`
			w.steps(reading, reading).event("tool/result", w.result("earlier", reading), replaced)
			w.event("user/message", object{"content": textBlocks("Summary"), "source": object{"kind": "user"}}, replaced).steps(reading)
		}, want: "1.3 repeat note"},

		"announced": {play: func(w log) { w.steps(reading, said{say: "The parser is at fault. Let me open it:"}) }, want: "1.2 announced continuation"},
		"call as text": {
			play: func(w log) {
				w.steps(said{say: `<tool_call>{"name": "bash", "arguments": {"command": "ls"}}</tool_call>`})
			},
			want: "1.1 text-call continuation",
		},
		"no answer":             {play: func(w log) { w.steps(reading, said{say: "..."}) }, want: "1.2 no-answer continuation"},
		"singing in think tags": {play: func(w log) { w.steps(said{say: "<think>" + singing.think + "</think>Done."}) }, want: "1.1 singing cut"},
		"loop in arguments": {
			play: func(w log) {
				w.steps(said{tool: "write", args: string(marshal(object{"content": strings.Repeat(passage, 90)}))})
			},
			want: "1.1 argument-loop cut",
		},
		"stopped by the server": {
			play: func(w log) {
				w.startStep()
				failed := said{think: thought, finish: "error"}.logged()
				failed.failure = "Provider finish_reason: repetition"
				w.reply(failed)
			},
			want: "1.1 server-repetition cut",
		},
		"step limit":         {play: func(w log) { w.steps(reading, editing, reading, answering) }, set: func(s *hooks.Settings) { s.MaxSteps = 2 }, want: "1.3 max-steps limit"},
		"mode has no effect": {play: func(w log) { w.steps(singing) }, set: func(s *hooks.Settings) { s.Mode = hooks.ModeOff }, want: "1.1 singing cut"},

		// These are as release 0.1.0 wrote them, with no rule stated.
		"live cut":                    {play: func(w log) { w.steps(cutSong).guard(resume).steps(reading) }, want: "1.1 cut cut recovered"},
		"a cut that no notice claims": {play: func(w log) { w.steps(cutSong).end("completed").ask("Stop that.").steps(answering) }, want: "1.1 filler cut"},
		"live cuts, then giving up": {
			play: func(w log) {
				w.steps(cutSong).guard(resume).steps(said{think: cutSong.think, kept: thought, say: gaveUp})
			},
			want: "1.1 cut cut looped-again; 1.2 cut cut gave-up",
		},
		"live cut under other settings": {play: func(w log) { w.steps(cutSong).guard(resume).steps(answering) }, set: func(s *hooks.Settings) { s.Threshold = 9 }, want: "1.1 cut cut recovered"},
		"another plugin's cut":          {play: func(w log) { w.steps(cutSong).from("plugin:other", resume).steps(answering) }, want: "1.1 filler cut"},
		"live continuation": {
			play: func(w log) { w.steps(said{think: thought}).guard(hooks.Marker + " Go on.").steps(answering) },
			want: "1.1 stepped-in continuation recovered",
		},
		"live giving up on stops": {
			play: func(w log) {
				w.steps(said{think: thought}).guard(hooks.Marker + " Go on.").steps(said{think: thought, say: gaveUp})
			},
			want: "1.1 stepped-in continuation looped-again; 1.2 stepped-in limit gave-up",
		},
		"live note": {play: func(w log) { w.steps(times(3, reading)...).guard(hooks.Marker + " Stop.").steps(editing) }, want: "1.3 stepped-in note recovered"},
		"live refusals": {
			play: func(w log) { w.steps(times(9, reading)...).steps(refused, refused, said{say: gaveUp}) },
			want: "1.3 repeat note; 1.10 stepped-in refusal looped-again; 1.11 stepped-in refusal looped-again; 1.12 stepped-in limit gave-up",
		},
		"live ending at a limit that is no longer set": {
			play: func(w log) { w.steps(times(3, reading)...).guard(hooks.Marker + " Stop.").steps(said{say: gaveUp}) },
			want: "1.3 stepped-in note looped-again; 1.4 stepped-in limit gave-up",
		},
		"a model that imitates the marker": {play: func(w log) { w.steps(said{think: thought, say: gaveUp + " So it says."}) }},
	} {
		t.Run(name, func(t *testing.T) {
			var first *report.Report
			for _, format := range allFormats {
				w := newLog(format, "s").ask("Fix the build.")
				c.play(w)
				r := scanWith(t, options(c.set, save(t, w.end("completed"))))
				if got := findings(r); got != c.want || len(r.Problems) > 0 {
					t.Fatalf("format %d: got %q, want %q. Problems: %v", format, got, c.want, r.Problems)
				}
				if format == 0 {
					first = r
				} else if r.Totals != first.Totals || !reflect.DeepEqual(r.Findings, first.Findings) {
					t.Errorf("format %d: %+v\nformat 0: %+v", format, r.Totals, first.Totals)
				}
			}
		})
	}
}

func TestFigures(t *testing.T) {
	w := newLog(4, "s").ask("Fix the build.").titled("修复构建").steps(reading, reading, reading)
	w.model, w.contextTokens = "pro", 70_000
	w.steps(said{tool: "edit", args: "{}", result: "Error: no match", isError: true}, said{think: singing.think, finish: "aborted"})
	folder := save(t, w.end("aborted"))
	r := scan(t, folder)

	song := 40 * len(verse)
	requestMs := int64(deltaGapMs * (25 + 5)) // the deltas of one thought and its call
	want := report.Totals{
		Sessions: 1, Messages: 10, UserMessages: 1, ToolMessages: 4, ToolFailures: 1, Steps: 5, ReasoningChars: 4*len(thought) + song,
		OutputChars: 4*len(thought) + song + 3*len(reading.args) + len("{}"),
		Waste:       report.Waste{LoopChars: song, LoopCalls: 1, LoopMs: int64(deltaGapMs*song/deltaChars) + requestMs + 1000},
	}
	if r.Totals != want {
		t.Errorf("got  %+v\nwant %+v", r.Totals, want)
	}
	if r.ToolMessageShare != 0.4 || r.StepsPerUserMessage != 5 || r.ToolFailureRate != 0.25 {
		t.Errorf("ratios: %v, %v, %v", r.ToolMessageShare, r.StepsPerUserMessage, r.ToolFailureRate)
	}
	// The stopped step has no usage, and counts under the last known context size.
	if got := fmt.Sprint(r.ByModel[1], r.ByContext[1]); got != "{pro 2 1 0.5} {64k to 128k 2 1 0.5}" {
		t.Errorf("rates: %s", got)
	}
	if s := r.LongestThoughts[0]; s.Chars != len(singing.think) || s.Step != 5 || !s.Loop || s.Title != "修复构建" {
		t.Errorf("longest stretch: %+v", s)
	}
	if f := r.Findings[1]; f.Keep != len(thought) || !strings.HasPrefix(f.Excerpt, "Let me go. Let me run.") || f.Model != "pro" {
		t.Errorf("finding: %+v", f)
	}
}

func TestALongProductiveRunIsNotAFinding(t *testing.T) {
	w := newLog(4, "s").ask("Port the project.")
	for i := range 300 {
		w.steps(said{think: thought, tool: "edit", args: fmt.Sprintf(`{"file_path":"%d.go"}`, i), result: "ok"},
			said{tool: "bash", args: `{"command":"make"}`, result: "[exit code: 2]"})
	}
	folder := save(t, w.steps(answering).end("completed"))
	if r := scan(t, folder); len(r.Findings) > 0 || r.Steps != 601 {
		t.Errorf("%d steps, findings: %s", r.Steps, findings(r))
	}
}

func TestSuggestedPhrases(t *testing.T) {
	song := said{think: thought + strings.Repeat("马上动手。\nLet me go.\nHmm.\nx = 1\n", 60), say: "Done."}
	cycle := said{think: strings.Repeat(passage+"Check the header.\n"+thought, 20), say: "Done."}
	folder := save(t, newLog(4, "a").ask("One").steps(song, song, cycle), newLog(0, "b").ask("Two").steps(said{think: thought + "hmm。\n" + passage, say: "Done."}))
	got := scan(t, folder).SuggestedPhrases
	if len(got) != 1 || got[0].Phrase != "马上动手。" || got[0].Loops != 2 || got[0].Times < 100 {
		t.Errorf("got %+v", got)
	}
}

func TestFindingsPastTheLimitAreCountedAndTheWorstKept(t *testing.T) {
	total := newTotals()
	for i := range 30 {
		one := newTotals()
		f := new(report.Finding)
		f.SetKind(rule.Cycle)
		one.sessions = []report.Session{{Waste: report.Waste{LoopChars: i}, Findings: slices.Repeat([]*report.Finding{f}, 1000)}}
		total.add(&one)
	}
	r := total.report(defaultScanner())
	if len(r.Findings) != maxFindings || r.FindingsOmitted != 10_000 || r.WorstSessions[0].LoopChars != 29 || r.WorstSessions[19].LoopChars != 10 {
		t.Errorf("%d listed, %d omitted", len(r.Findings), r.FindingsOmitted)
	}
}
