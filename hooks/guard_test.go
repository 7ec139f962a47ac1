package hooks

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const thought = "The parser is at fault, so the next step is to print the marker and read what it says.\n"

var (
	filler = thought + "Let me go.\nOr else the lexer."
	song   = thought + strings.Repeat("Let me go.\n", 20)
)

// rig plays the bridge and the ledger for one session.
type rig struct {
	*testing.T
	guard    *Guard
	settings Settings
	request  Open
	records  []Record
	memo     Memo
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, settings: Defaults(), request: Open{Session: "s"}}
	r.restart()
	return r
}

func (r *rig) restart() {
	r.guard = New(func() *Settings { return &r.settings }, r, r)
	if r.memo != (Memo{}) {
		r.guard.Restore(map[string]Memo{"s": r.memo})
	}
}

func (r *rig) Log(string)                   {}
func (r *rig) Remember(_ string, memo Memo) { r.memo = memo }

func (r *rig) Add(record Record) string {
	r.records = append(r.records, record)
	return strconv.Itoa(len(r.records) - 1)
}

func (r *rig) Settle(id string, outcome Outcome) {
	index, _ := strconv.Atoi(id)
	r.records[index].Outcome = outcome
}

func (r *rig) open() Opened {
	r.request.Stream++
	r.request.Step++
	opened, err := r.guard.Open(r.request)
	if err != nil {
		r.Fatal(err)
	}
	return opened
}

func (r *rig) propose(text string) []Cut {
	r.open()
	return r.guard.Judge([]Part{{Stream: r.request.Stream, Text: text}})
}

// think runs one step, applies its cut if there is one, and says what followed.
func (r *rig) think(text string) string {
	cuts := r.propose(text)
	defer r.guard.Close(Close{Stream: r.request.Stream})
	if len(cuts) == 0 {
		return "uncut"
	}
	r.memo = cuts[0].Plan.Memo
	r.guard.ConfirmCut(Excerpt{Stream: r.request.Stream})
	switch resume := cuts[0].Plan.Resume; {
	case resume == nil:
		return "end"
	case resume.Compact:
		return "compact"
	}
	return "resume"
}

func (r *rig) expect(text string, want ...string) {
	r.Helper()
	var got []string
	for range want {
		got = append(got, r.think(text))
	}
	if !slices.Equal(got, want) {
		r.Errorf("got %v, want %v", got, want)
	}
}

func (r *rig) read(arguments string) (Gate, Advice) {
	call := Call{Session: "s", Name: "read", Arguments: arguments}
	gate, _ := r.guard.BeforeCall(call)
	advice, _ := r.guard.AfterCall(Result{Call: call, Result: "contents of " + arguments, Refused: gate.Refusal != ""})
	return gate, advice
}

func (r *rig) reach(event string) {
	if err := r.guard.Reach(Boundary{Session: "s", Event: event}); err != nil {
		r.Fatal(err)
	}
	if event != "user-message" {
		r.request.Step = 0
	}
}

func TestALoneFillerNeverEndsTheTurn(t *testing.T) {
	for maxResumes, want := range [][]string{{"uncut"}, {"resume", "uncut"}, {"resume", "resume", "uncut"}, {"resume", "resume", "uncut"}} {
		r := newRig(t)
		r.settings.MaxResumes = maxResumes
		r.expect(filler, want...)
	}
}

func TestAnUnconfirmedCutCostsNothing(t *testing.T) {
	r := newRig(t)
	for range 10 {
		if len(r.propose(filler)) != 1 {
			t.Fatal("no cut was proposed")
		}
		r.guard.Close(Close{Stream: r.request.Stream})
	}
	if len(r.records) != 0 {
		t.Errorf("recorded %v", r.records)
	}
}

func TestARestartRefillsNoBudget(t *testing.T) {
	r := newRig(t)
	for _, want := range []string{"resume", "resume", "resume", "resume", "end"} {
		r.expect(song, want)
		r.restart()
	}
	if r.records[0].Outcome != OutcomeLoopedAgain {
		t.Errorf("the first cut's outcome is %q", r.records[0].Outcome)
	}
}

func TestWhatRefillsTheBudget(t *testing.T) {
	for name, c := range map[string]struct {
		between func(*rig)
		want    string
	}{
		"a healthy call":           {func(r *rig) { r.read("a") }, "resume"},
		"an answer":                {func(r *rig) { r.open(); r.guard.Close(Close{Stream: r.request.Stream, Answered: true}) }, "resume"},
		"the user":                 {func(r *rig) { r.reach("user-message") }, "resume"},
		"a turn that was given up": {func(r *rig) { r.think(song); r.reach("turn-end") }, "resume"},
		"not a step that failed":   {func(r *rig) { r.think(thought) }, "end"},
		"not a goal's next round":  {func(r *rig) { r.reach("turn-end") }, "end"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.settings.MaxResumes = 1
			r.expect(song, "resume")
			c.between(r)
			r.expect(song, c.want)
		})
	}
}

func TestAGoalIsCompactedOnceBeforeGivingUp(t *testing.T) {
	r := newRig(t)
	r.settings.MaxResumes = 1
	r.request.GoalActive, r.request.CanCompact = true, true
	r.expect(song, "resume", "compact", "end")

	r.reach("turn-end")
	r.settings.CompactBeforeGivingUp = false
	r.expect(song, "resume", "end")
}

func TestHammeringOnAGoalIsCompactedOnceThenEnded(t *testing.T) {
	r := newRig(t)
	r.request.GoalActive, r.request.CanCompact = true, true
	refusals, compactions := 0, 0
	for range 20 {
		if plan := r.open().Plan; plan != nil {
			if refusals != 4 || compactions != 1 || !strings.Contains(plan.Ending, "/goal resume") {
				t.Errorf("%d refusals, %d compactions, then %q", refusals, compactions, plan.Ending)
			}
			return
		}
		gate, advice := r.read("a")
		if gate.Refusal != "" {
			refusals++
		}
		if advice.Compact {
			compactions++
		}
	}
	t.Error("the turn never ended")
}

func TestRefusalsOfOneStepCountOnce(t *testing.T) {
	r := newRig(t)
	r.open()
	for range 20 {
		r.read("a")
	}
	if plan := r.open().Plan; plan != nil {
		t.Errorf("ended with %q before the model had read a refusal", plan.Ending)
	}
}

func TestNotesAreRefilledByTwentyHealthyCalls(t *testing.T) {
	for healthy, want := range map[int]int{17: 0, 18: 3} {
		r := newRig(t)
		spin := func(file string) (notes int) {
			for range 8 {
				if _, advice := r.read(file); advice.Note != nil {
					notes++
				}
			}
			return notes
		}
		first := spin("a")
		for n := range healthy {
			r.read(fmt.Sprint("file", n))
		}
		// The first two calls of the second spin are healthy too.
		if second := spin("b"); first != 3 || second != want {
			t.Errorf("%d healthy calls between: %d notes, then %d, want 3 and %d", healthy, first, second, want)
		}
	}
}

func TestANoteIsRecordedWithItsCallAndNoCutPoint(t *testing.T) {
	r := newRig(t)
	for range 3 {
		r.read("notes.txt")
	}
	if note := r.records[0]; !strings.Contains(note.Reason.En, "notes.txt") || note.Before+note.After != "" {
		t.Errorf("got %+v", note)
	}
}

func TestACallThatConcludesTheTurnGetsNoNote(t *testing.T) {
	r := newRig(t)
	for range 5 {
		if advice, _ := r.guard.AfterCall(Result{Call: Call{Session: "s", Name: "read"}, ConcludesTurn: true}); advice.Note != nil {
			t.Fatal("a note would make dsh run another step")
		}
	}
}

func TestAPersistentShellsExitCodeIsAFailure(t *testing.T) {
	for result, failed := range map[string]bool{"boom\n[Command finished with exit code 2]": true, "fine\n[Command finished with exit code 0]": false} {
		r := newRig(t)
		r.settings.MaxFailures = 1
		if _, err := r.guard.AfterCall(Result{Call: Call{Session: "s", Name: "bash"}, Result: result}); err != nil {
			t.Fatal(err)
		}
		if ended := r.open().Plan != nil; ended != failed {
			t.Errorf("%q: ended = %v", result, ended)
		}
	}
}

// scan tells the two continuations apart, in logs of any age, by these words.
func TestTheOutputLimitPromptKeepsTheWordsThatScanLooksFor(t *testing.T) {
	if !strings.Contains(outputLimitPrompt.En, "output limit") || !strings.Contains(outputLimitPrompt.Zh, "输出上限") {
		t.Errorf("got %+v", outputLimitPrompt)
	}
}

func TestMaxStepsCountsFromTheUsersLastMessage(t *testing.T) {
	r := newRig(t)
	r.settings.MaxSteps = 2
	r.open()
	r.open()
	r.reach("user-message")
	if got := []bool{r.open().Plan != nil, r.open().Plan != nil, r.open().Plan != nil}; !slices.Equal(got, []bool{false, false, true}) {
		t.Errorf("ended: %v", got)
	}
}

func TestInterleavedBlocksAreJudgedApart(t *testing.T) {
	r := newRig(t)
	r.open()
	var parts []Part
	for i, character := range filler {
		parts = append(parts, Part{Stream: 1, Block: 1, Text: thought[i%40 : i%40+1]}, Part{Stream: 1, Block: 0, Text: string(character)})
	}
	if cuts := r.guard.Judge(parts); len(cuts) != 1 || cuts[0].Block != 0 || cuts[0].Keep != len(thought) {
		t.Errorf("got %+v", cuts)
	}
}

func TestABlockThatWasLetGoIsNotJudgedFromItsMiddle(t *testing.T) {
	r := newRig(t)
	r.open()
	cuts := r.guard.Judge([]Part{{1, 0, false, thought}, {1, 1, false, thought}, {1, 2, false, thought}, {1, 0, false, song}})
	if len(cuts) != 0 {
		t.Errorf("got %+v", cuts)
	}
}

func TestLanguageOfTheReasoning(t *testing.T) {
	for text, want := range map[string]bool{
		"先看 parseConfig 在 loader.ts 里是怎么处理空文件的。":                                true,
		"The user wrote 你好, so I should greet them and then look at the build.": false,
		"設定ファイルを読んでから、テストを実行します。":                                               false,
		"!!!!": false,
	} {
		var count scriptCount
		if count.add(text); count.chinese() != want {
			t.Errorf("%q: chinese = %v", text, !want)
		}
	}
}

// Whatever mix of loops, stalls and restarts, a turn with no progress ends, and leaves nothing behind.
func TestEveryTurnWithoutProgressEnds(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 0))
		r := newRig(t)
		r.settings.MaxResumes = random.IntN(6)
		r.request.GoalActive, r.request.CanCompact = random.IntN(2) == 0, true
		resumes := 0
		for ended := false; !ended; {
			switch random.IntN(4) {
			case 0:
				r.restart()
				continue
			case 1:
				r.open()
				plan := r.guard.Stall(Stalled{Stream: r.request.Stream})
				r.memo = plan.Memo
				r.guard.Close(Close{Stream: r.request.Stream, Applied: true})
				ended = plan.Resume == nil
			default:
				ended = r.think(song) == "end"
			}
			if !ended {
				resumes++
			}
			if resumes > r.settings.MaxResumes+1 {
				t.Fatalf("seed %d: %d resumes", seed, resumes)
			}
		}
		r.open()
		r.reach("turn-end")
		if len(r.guard.sessions)+len(r.guard.streams) != 0 || r.memo != (Memo{}) {
			t.Fatalf("seed %d: left %v, %v, %+v", seed, r.guard.sessions, r.guard.streams, r.memo)
		}
	}
}
