package configform

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"dsh-repeat-guard/configform/history"
	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// busyPage has a session "top" with three turns and a subagent, and another that was only observed.
func busyPage(t *testing.T) *Page {
	p := newPage(t, "")
	cut := func(session string, rung hooks.Rung, outcome hooks.Outcome) hooks.Record {
		return hooks.Record{Kind: rule.Cut, Rule: rule.Singing.ID, Model: "glm-5", Session: session, Turn: 1, Rung: rung, Outcome: outcome, Requests: 1}
	}
	child := cut("child", hooks.RungStop, hooks.OutcomeGaveUp)
	child.Parent, child.ParentTurn, child.Requests = "top", 2, 0
	worked := cut("top", hooks.RungSteer, hooks.OutcomeRecovered)
	worked.RecoveredBy = hooks.ByWork
	addRecords(p,
		cut("top", hooks.RungNarrow, hooks.OutcomeLoopedAgain), worked, child,
		hooks.Record{Kind: rule.Note, Rule: rule.Stuck.ID, Model: "qwen", Session: "top", Turn: 3, Rung: hooks.RungSteer, Outcome: hooks.OutcomeInterrupted},
		hooks.Record{
			Kind: rule.Note, Rule: rule.Stuck.ID, Session: "top", Title: "Fix the Build", Turn: 3, Rung: hooks.RungStop,
			Outcome: hooks.OutcomeGaveUp, Reason: text.New("Nothing new.", "没有进展。"),
		},
		cut("watched", "", hooks.OutcomeObserved))
	return p
}

func TestWorkIsCountedApartFromAnAnswer(t *testing.T) {
	p := busyPage(t)
	addRecords(p, hooks.Record{Kind: rule.Note, Model: "qwen", Rung: hooks.RungSteer, Outcome: hooks.OutcomeRecovered, RecoveredBy: hooks.ByAnswer})
	reply := ask(t, p.Activity, `{}`)
	var rows []string
	for _, row := range append(reply.ByModel, reply.ByRemedy...) {
		rows = append(rows, fmt.Sprint(row.ID, ": ", row.Times, row.Worked, row.Answered, row.Failed, row.Requests))
	}
	kit.Equal(t, rows, []string{"glm-5: 3 1 0 2 2", "qwen: 2 0 1 0 0", "steer: 3 1 1 0 1", "narrow: 1 0 0 1 1"})
	kit.Equal(t, ask(t, p.History, `{"outcome": "answer", "limit": 9}`).Entries[0].OutcomeName.En, "Answered")
}

func TestDaysAreBoundedAsThePageAsks(t *testing.T) {
	nepal := time.FixedZone("", 5*3600+45*60)
	midnight := func(day int) time.Time { return time.Date(2026, 3, day, 0, 0, 0, 0, nepal) }
	all := &history.Contents{Quarters: map[int64]map[hooks.Outcome]int{
		midnight(2).Unix() - 900: {hooks.OutcomeRecovered: 2, hooks.OutcomePending: 1},
		midnight(2).Unix():       {hooks.OutcomeGaveUp: 4},
		midnight(3).Unix():       {hooks.OutcomeGaveUp: 8},
	}}
	kit.Equal(t, days(all, []time.Time{midnight(1), midnight(2), midnight(3)}),
		[]day{{midnight(1), 3, 2, 2}, {midnight(2), 4, 0, 4}})
}

func TestHistoryIsFiltered(t *testing.T) {
	p := busyPage(t)
	for query, want := range map[string]int{
		`"rule": "stuck"`: 2, `"outcome": "gave-up"`: 2, `"rule": "stuck", "outcome": "gave-up"`: 1, `"search": "没有进展"`: 1,
		`"search": " linker GLM ", "titles": {"top": "Renamed: the Linker"}`: 2, `"search": "build"`: 1,
		`"search": "singing"`: 4, `"search": "停滞的回合"`: 2, `"search": "went on to work"`: 1,
		`"session": "top", "turn": 2`: 1, `"session": "child", "turn": 1`: 1, `"session": "top", "turn": 1`: 2,
	} {
		reply := ask(t, p.History, `{"limit": 1, `+query+`}`)
		kit.Equal(t, []any{query, reply.Total, len(reply.Entries)}, []any{query, want, 1})
	}
}

func TestARecordOfANewerReleaseKeepsItsRulesID(t *testing.T) {
	p := newPage(t, "")
	addRecords(p, hooks.Record{Kind: "later", Rule: "100%-new", Model: "m"})
	shown := ask(t, p.History, `{"limit": 1}`).Entries[0]
	kit.Equal(t, []any{shown.Heading.Zh, shown.Offer == nil}, []any{"100%-new", true})
}

func TestStory(t *testing.T) {
	p := busyPage(t)
	kit.Equal(t, p.Story("top"), text.New(`In this session: 3 cuts, 1 note, 1 stop · Ended turn 3
Turn 1: 2 cuts (Singing) · Went on to work
Turn 2: 1 cut (Singing) in subagents · Subagent ended
Turn 3: 1 note, 1 stop (Stuck turns) · Turn ended
Latest: Nothing new.`, `本会话：打断 3 次，提醒 1 次，中止 1 次 · 已结束第 3 回合
第 1 回合：打断 2 次（唱歌式复读） · 已继续工作
第 2 回合：子代理中打断 1 次（唱歌式复读） · 已结束子代理
第 3 回合：提醒 1 次，中止 1 次（停滞的回合） · 已结束回合
最近一次：没有进展。`))
	kit.Contains(t, p.Story("watched").En, "Turn 1: 1 found (Singing) · Observed only")
	ask(t, p.ClearHistory, `{}`)
	kit.Equal(t, p.Story("top").En, "The history holds no record of this session.")
}

// An open chat asks for Session, and open settings for the other two, every 1.5 seconds.
func BenchmarkPollsOfAFullHistory(b *testing.B) {
	p := newPage(b, "")
	for i := range 1000 {
		addRecords(p, hooks.Record{Kind: rule.Cut, Rule: rule.Phrase.ID, Phrase: "Go.", Model: "m", Session: "s", Turn: 1 + i/5})
	}
	p.ledger.Close()
	for name, poll := range map[string]func(){
		"session":  func() { ask(b, p.Session, `{"session": "s"}`) },
		"activity": func() { ask(b, p.Activity, `{}`) },
		"history":  func() { ask(b, p.History, `{"limit": 10, "search": "filler"}`) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				poll()
			}
		})
	}
}

func TestAScanNamesWhatItCouldNotRead(t *testing.T) {
	p := newPage(t, "")
	scan := func(stop bool) scanResult {
		ask(t, p.StartScan, `{}`)
		if stop {
			ask(t, p.StopScan, `{}`)
		}
		for ask(t, p.Scan, `{}`).Running {
			time.Sleep(time.Millisecond)
		}
		return ask(t, p.Scan, `{}`)
	}
	kit.Equal(t, scan(false).Report.Problems, []text.Text{}) // having no sessions yet is none

	for i := range shownProblems + 2 {
		kit.Write(t, filepath.Join(p.home, "sessions", "project", fmt.Sprint(i), "session.jsonl"), "not a log\n")
	}
	scan(true) // one that was stopped does not hinder the next
	problems := scan(false).Report.Problems
	kit.Equal(t, len(problems), shownProblems+1)
	kit.Contains(t, problems[0].Zh, "session.jsonl：")
	kit.Contains(t, problems[shownProblems].En, ": 2.")
}
