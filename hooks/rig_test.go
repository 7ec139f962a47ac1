package hooks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const thought = "The parser is at fault, so the next step is to print the marker and read what it says.\n"

var (
	filler = thought + "Let me go.\nOr else the lexer is at fault, since nobody has run its tests for a week.\n"
	song   = thought + strings.Repeat("Let me go.\n\nLet me run.\n\n", 400)
)

// rig plays the bridge and the history for one session, and applies every remedy.
type rig struct {
	*testing.T
	guard    *Guard
	settings Settings
	start    StepStart
	records  []Record
	gaveUp   []Ending
	memo     Memo
	// restarts kills the engine before each step.
	restarts bool
	now      time.Time
	requests int
	opened   Opened
	last     *Remedy
	ended    bool
	// message is the answer of the latest reply, as it is stored.
	message string
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, settings: Defaults(), start: StepStart{Session: "s", Model: Model{ID: "m"}, Turn: 1}, now: time.Unix(1_800_000_000, 0)}
	r.start.Host = Host{CanCompact: true, CanEditHistory: true, CanTurnThinkingOff: true}
	r.restart()
	return r
}

func (r *rig) restart() {
	var memo Memo
	wire, _ := json.Marshal(r.memo)
	r.must(json.Unmarshal(wire, &memo))
	r.guard = New(agents.Dsh, func(Model) *Settings { return &r.settings }, r, r)
	r.guard.Restore(map[string]Memo{"s": memo})
}

func (r *rig) must(err error) {
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) Log(string)           {}
func (r *rig) GaveUp(ending Ending) { r.gaveUp = append(r.gaveUp, ending) }

func (r *rig) Remember(session string, memo Memo) {
	if session == "s" {
		r.memo = memo
	}
}

func (r *rig) Add(record Record) string {
	r.records = append(r.records, record)
	return record.ID
}

func (r *rig) Amend(id string, later Amendment) {
	record := &r.records[slices.IndexFunc(r.records, func(record Record) bool { return record.ID == id })]
	record.Outcome, record.RecoveredBy = cmp.Or(later.Outcome, record.Outcome), cmp.Or(later.RecoveredBy, record.RecoveredBy)
	record.Rung = cmp.Or(later.Rung, record.Rung)
}

// apply returns the remedy's rung, or "-".
func (r *rig) apply(v Verdict) string {
	if r.last = v.Remedy; v.Remedy == nil {
		return "-"
	}
	if v.Remedy.Memo != nil {
		r.memo = *v.Remedy.Memo
	}
	r.start.Held = cmp.Or(v.Remedy.Hold, r.start.Held)
	if v.Remedy.Rewrite != nil {
		r.message = cmp.Or(v.Remedy.Rewrite.Answer, r.message)
	}
	r.guard.Confirm(Confirmation{Session: r.start.Session, Remedy: v.Remedy.ID, Receipt: v.Remedy.Receipt, Before: "before", After: "after"})
	r.ended = r.ended || v.Remedy.Rung == RungStop
	if v.Remedy.Rung == "" {
		return "-"
	}
	return string(v.Remedy.Rung)
}

// open reports whether the request is made.
func (r *rig) open() bool {
	if r.restarts {
		r.restart()
	}
	r.start.Stream++
	r.start.Step++
	var err error
	r.opened, err = r.guard.Open(r.start)
	r.must(err)
	if r.apply(r.opened.Verdict) == "stop" {
		r.guard.EndStep(StepEnd{Stream: r.start.Stream})
		return false
	}
	r.requests++
	return true
}

// reply runs one step of the given parts, each a block, and returns the rung that it drew.
func (r *rig) reply(finish string, parts ...Part) string {
	if !r.open() {
		return "stop"
	}
	r.message = ""
	for i, part := range parts {
		part.Stream, part.Block = r.start.Stream, i
		if part.Where == rule.Answer {
			r.message = part.Text
		}
		if verdict := r.guard.Feed(part); verdict.Remedy != nil {
			if cut := verdict.Remedy.Cut; cut != nil && part.Where == rule.Answer {
				r.message = part.Text[:text.Offset(part.Text, cut.Keep)]
			}
			rung := r.apply(verdict)
			if verdict.Remedy.Rewrite != nil {
				r.guard.EndStep(StepEnd{Stream: r.start.Stream})
				return rung
			}
		}
	}
	finish, failure, _ := strings.Cut(finish, ": ")
	return r.apply(r.guard.EndStep(StepEnd{r.start.Stream, finish, failure}))
}

func thinking(text string) Part { return Part{Where: rule.Reasoning, Text: text} }
func saying(text string) Part   { return Part{Where: rule.Answer, Text: text} }

func calling(tool string, arguments map[string]any) Part {
	encoded, _ := json.Marshal(arguments)
	return Part{Where: rule.Arguments, Tool: tool, Text: string(encoded)}
}

func (r *rig) sing() string              { return r.reply("stop", thinking(song)) }
func (r *rig) answer(text string) string { return r.reply("stop", thinking(thought), saying(text)) }

type call struct {
	Part
	result string
	takes  time.Duration
}

func shell(command, result string) call {
	return call{Part: calling("bash", map[string]any{"command": command}), result: result}
}

func read(path string) call {
	return call{Part: calling("read", map[string]any{"file_path": path}), result: "the text of " + path}
}

func failing(command string) call { return shell(command, "no such thing\n[exit code: 2]") }

func edit(n int) call {
	return call{Part: calling("edit", map[string]any{"file_path": "a", "old_string": fmt.Sprint("v", n), "new_string": fmt.Sprint("v", n+1)}), result: "ok"}
}

var slowWait = call{Part: shell("sleep 60", "").Part, result: "(no output)", takes: time.Minute}

// act runs one step of calls, and returns the last rung that it drew.
func (r *rig) act(calls ...call) string {
	parts := []Part{thinking(thought)}
	for _, c := range calls {
		parts = append(parts, c.Part)
	}
	rung := r.reply("tool-calls", parts...)
	if rung != "-" {
		return rung
	}
	for _, c := range calls {
		r.now = r.now.Add(time.Second)
		begun := Call{Session: r.start.Session, Name: c.Tool, Arguments: c.Text, Started: r.now.UnixMilli()}
		verdict, err := r.guard.BeforeCall(begun)
		r.must(err)
		if verdict.Remedy == nil {
			r.now = r.now.Add(c.takes)
			verdict, err = r.guard.AfterCall(Result{Call: begun, Ended: r.now.UnixMilli(), Content: c.result})
			r.must(err)
		}
		if verdict.Remedy != nil {
			rung = r.apply(verdict)
		}
	}
	return rung
}

func (r *rig) receive(source, words string) {
	r.must(r.guard.Receive(Message{r.start.Session, source, words, r.start.Host.Subagent}))
	r.must(r.guard.Read(History{Session: r.start.Session, Messages: []Quotable{{source, words}}}))
}

func (r *rig) endTurn(reason string) {
	r.guard.EndTurn(TurnEnd{r.start.Session, reason})
	r.start.Turn++
	r.start.Step, r.start.Held = 0, ""
}

// round plays one round of a goal: its steps, then answers until one is let stand.
func (r *rig) round(answer string, steps ...func()) {
	r.start.Host.GoalActive = true
	r.receive("goal", "Go on with the goal.")
	for _, step := range steps {
		if !r.ended {
			step()
		}
	}
	for more := true; more && !r.ended; {
		more = r.answer(answer) != "-"
	}
	r.endTurn("completed")
}

// expect runs step once for each rung in want.
func (r *rig) expect(step func() string, want string) {
	r.Helper()
	var got []string
	for range strings.Fields(want) {
		got = append(got, step())
	}
	if !slices.Equal(got, strings.Fields(want)) {
		r.Errorf("got %v, want [%s]", got, want)
	}
}

func (r *rig) expectHistory(want ...string) {
	r.Helper()
	var got []string
	for _, record := range r.records {
		got = append(got, fmt.Sprintf("%s %s %s", record.Kind, record.Rule, record.Outcome))
	}
	if !slices.Equal(got, want) {
		r.Errorf("history: got %q, want %q", got, want)
	}
}

// told returns what the latest remedy says to the model.
func (r *rig) told() string { return r.last.Notice.Parts[len(r.last.Notice.Parts)-1].Text }

func (r *rig) expectIn(got string, parts ...string) {
	r.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			r.Errorf("%q lacks %q", got, part)
		}
	}
}
