package history

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

type outcomes = map[hooks.Outcome]int

func TestAnUnusedHomeStaysUntouched(t *testing.T) {
	home := kit.NewHome(t)
	kit.Equal(t, cutsIn(t, home), 0)
	_, err := os.Stat(home)
	kit.Equal(t, os.IsNotExist(err), true)
}

func TestARecordAndItsOutcomeSurviveARestart(t *testing.T) {
	home := kit.NewHome(t)
	first, _ := open(t, home)
	want := hooks.Record{
		Kind: rule.Cut, Session: "s", Title: "Fix it", Turn: 2, Parent: "p", ParentTurn: 1, Model: "m", Provider: "p", ModelName: "M", Rule: "phrase",
		Reason: text.New("why", "原因"), Before: "<b>kept</b>", After: "好。", Phrase: "好。", Summary: "folded", Rung: hooks.RungNarrow, Requests: 1,
	}
	want.ID = first.Add(want)
	first.Close()
	kit.Equal(t, onDisk(t, first).History[0].Outcome, hooks.OutcomePending)

	second, _ := open(t, home)
	second.Amend(want.ID, hooks.Amendment{Outcome: hooks.OutcomeRecovered, RecoveredBy: hooks.ByWork})
	second.Amend(want.ID, hooks.Amendment{Rung: hooks.RungSteer})
	kit.Equal(t, second.Add(want), want.ID) // as when a confirmation is sent again
	second.Close()
	stored := onDisk(t, second)
	want.Time, want.Outcome, want.RecoveredBy, want.Rung = stored.History[0].Time, hooks.OutcomeRecovered, hooks.ByWork, hooks.RungSteer
	kit.Equal(t, stored.History, []hooks.Record{want})
	kit.Equal(t, stored.Counts, map[string]int{"cut": 1})
	kit.Equal(t, stored.Quarters, map[int64]outcomes{want.Time.Unix() / 900 * 900: {hooks.OutcomeRecovered: 1}})
	kit.Equal(t, stored.Days, map[string]outcomes{want.Time.Format(time.DateOnly): {hooks.OutcomeRecovered: 1}})
	kit.Equal(t, second.journal.names(), nil)
}

func TestARecordReachesTheFileWhileTheProcessRuns(t *testing.T) {
	l, _ := openOver(t, "")
	l.Add(aCut)
	eventually(t, func() bool {
		content, _ := os.ReadFile(l.path)
		return strings.Contains(string(content), aCut.Before)
	})
}

func TestCounts(t *testing.T) {
	l, _ := open(t, kit.NewHome(t))
	for _, kind := range []rule.Action{rule.Cut, rule.Note, rule.Note, rule.Refusal, rule.Continuation} {
		l.Amend(l.Add(hooks.Record{Kind: kind, Session: "s", Summary: string(kind)}), hooks.Amendment{Outcome: hooks.OutcomeRecovered})
	}
	l.Amend(l.Add(hooks.Record{Kind: rule.Cut, Session: "s", Outcome: hooks.OutcomeObserved}), hooks.Amendment{Outcome: hooks.OutcomeGaveUp})
	for turn, kind := range []rule.Action{rule.Continuation, rule.Limit, rule.Cut} {
		l.Add(hooks.Record{Kind: kind, Session: "child", Parent: "p", Turn: turn + 1, Rung: hooks.RungStop, Outcome: hooks.OutcomeGaveUp})
	}
	l.Amend(l.Add(hooks.Record{Kind: rule.Note, Session: "child", Turn: 1}), hooks.Amendment{Outcome: hooks.OutcomeGaveUp})

	all := viewOf(t, l)
	kit.Equal(t, all.Counts, map[string]int{"cut": 2, "note": 3, "refusal": 1, "continuation": 1, "limit": 1, Observed: 1, Ended: 3})
	kit.Equal(t, []any{all.Sessions["s"].Count, all.Sessions["s"].Summary}, []any{1, "cut"})
	kit.Equal(t, []int{len(all.Of("s")), len(all.Of("p")), len(all.Of("child")), len(all.Of(""))}, []int{6, 3, 4, 0})
}

func TestViewIsReusedUntilAnyProcessChangesSomething(t *testing.T) {
	home := kit.NewHome(t)
	l, _ := open(t, home)
	cutAndExit(t, home)
	first := viewOf(t, l)
	kit.Equal(t, viewOf(t, l) == first, true)
	cutAndExit(t, home)
	kit.Equal(t, viewOf(t, l).Counts["cut"], 2)
}

func TestEveryTextIsMaskedBeforeItIsClipped(t *testing.T) {
	const secret = "password=swordfish"
	l, _ := open(t, kit.NewHome(t))
	l.Add(hooks.Record{Title: secret, Summary: secret, Phrase: secret, Reason: text.New(secret, secret), Before: secret[:12], After: secret[12:]})
	l.Add(hooks.Record{Before: secret + strings.Repeat(" ", excerptChars-len("swordfish"))})
	l.Close()
	stored := kit.Read(t, l.path)
	kit.Equal(t, []int{strings.Count(stored, "***"), strings.Count(stored, "fish"), strings.Count(stored, "swo")}, []int{8, 0, 0})
}

func TestMaskingBringsInNoTextFromBeforeTheExcerpt(t *testing.T) {
	got := fitToStore(hooks.Record{Before: "swordfish\nThe password is above. " + strings.Repeat("And so on. ", 80) + "\nnext\nlast"})
	kit.Equal(t, got.Before, "…***\n***\nlast")
}

func TestRecordsDatedAheadHideNoNewOne(t *testing.T) {
	ahead := file{Contents: newContents()}
	for i := range 2 * keptQuarters {
		ahead.add(hooks.Record{ID: fmt.Sprint(i), Kind: rule.Cut, Session: fmt.Sprint(i), Time: time.Now().AddDate(1, 0, i), Outcome: hooks.OutcomeRecovered})
	}
	l, _ := openOver(t, string(ahead.encode()))
	id := l.Add(aCut)
	l.Close()
	stored := onDisk(t, l)
	last := stored.History[len(stored.History)-1]
	kit.Equal(t, []any{last.ID, stored.Sessions["s"].Count, len(stored.Days[last.Time.Format(time.DateOnly)]), len(stored.Quarters[quarterOf(last.Time)])},
		[]any{id, 1, 1, 1})
}

func TestTheFullestLedgerIsWithinItsLimit(t *testing.T) {
	huge := strings.Repeat("\x01", 500) // the character that takes most room in JSON
	full, count := file{Contents: newContents()}, 2*keptQuarters
	record := fitToStore(hooks.Record{
		Kind: rule.Cut, Title: huge, Session: huge, Parent: huge, Model: huge, Provider: huge, ModelName: huge, ID: huge, Rule: huge,
		Reason: text.New(huge, huge), Before: huge + "end", After: "start" + huge, Phrase: huge, Summary: huge,
	})
	var changes []change
	for i := range count {
		r := record
		r.Time, r.ID, r.Session = time.Now().AddDate(0, 0, i-count), fmt.Sprint(i, r.ID), fmt.Sprint(i, r.Session)
		changes = append(changes, change{Record: &r})
	}
	full.apply(changes)
	kit.Equal(t, []int{full.Counts["cut"], len(full.History), len(full.Days), len(full.Quarters), len(full.Sessions)},
		[]int{count, keptRecords, keptDays, keptQuarters, keptSessions})
	last := full.History[keptRecords-1]
	kit.Equal(t, strings.HasSuffix(last.Before, "end") && strings.HasPrefix(last.After, "start"), true)
	kit.Equal(t, full.Sessions[last.Session].Count, 1)
	if size := len(full.encode()); size > maxLedgerBytes {
		t.Fatalf("%d bytes", size)
	}
}

func TestHistoryInTheFileHoldsTheLatestRecords(t *testing.T) {
	l, _ := open(t, kit.NewHome(t))
	for turn := range 300 {
		l.Add(hooks.Record{Kind: rule.Note, Turn: turn})
	}
	l.Close()
	stored, all := onDisk(t, l).History, viewOf(t, l).History
	kit.Equal(t, []int{len(stored), stored[0].Turn, len(all), all[0].Turn, all[299].Turn}, []int{200, 100, 300, 0, 299})
}

func TestResetAndClearEachTouchOnlyTheirOwn(t *testing.T) {
	l, _ := open(t, kit.NewHome(t))
	l.Add(aCut)
	kit.Check(t, l.ResetCounts())
	all := viewOf(t, l)
	kit.Equal(t, []any{len(all.Counts), len(all.History), all.Since.IsZero()}, []any{0, 1, false})

	l.Add(aCut)
	kit.Check(t, l.Clear())
	want := newContents()
	want.Counts["cut"], want.Since = 1, all.Since
	kit.Equal(t, *viewOf(t, l), want)
	kit.Equal(t, strings.Contains(kit.Read(t, l.path), "private"), false)
	eventually(t, func() bool { return len(l.journal.names()) == 0 })
}

func TestNewerLedgerIsNeverOverwritten(t *testing.T) {
	const newer = `{"version": 2, "counts": ["another shape"]}`
	l, log := openOver(t, newer)
	l.Add(aCut)
	l.Close()
	all, err := l.View()
	for _, err := range []error{err, l.ResetCounts(), l.Clear()} {
		kit.Contains(t, fmt.Sprint(err), "newer release")
	}
	kit.Equal(t, all.Counts["cut"], 1)
	kit.Equal(t, kit.Read(t, l.path), newer)
	log.WantOne(t, l.path, "newer release")
}

func TestOnlyClearReplacesAnUnusableLedger(t *testing.T) {
	const head = `{"version": 1, "counts": {"cut": 41}, "history": [{"before": "`
	for cause, content := range map[string]string{
		"damaged":               head,
		"larger than the limit": head + strings.Repeat("x", maxLedgerBytes) + `"}]}`,
	} {
		l, _ := openOver(t, content)
		l.Add(aCut)
		kit.Contains(t, fmt.Sprint(l.ResetCounts()), cause, "Clear history")
		l.Close()
		kit.Equal(t, kit.Read(t, l.path) == content, true)

		kit.Check(t, l.Clear())
		kit.Equal(t, []int{viewOf(t, l).Counts["cut"], len(onDisk(t, l).History)}, []int{42, 0})
	}
}

func TestLedgerAsAnEditorOrAScriptLeavesIt(t *testing.T) {
	for _, content := range []string{"", "\uFEFF{\r\n\"version\": 1}\r\n", `{"counts": null, "days": {"2026-01-01": null}, "version": 1}`} {
		l, log := openOver(t, content)
		l.Add(aCut)
		l.Close()
		kit.Equal(t, onDisk(t, l).Counts["cut"], 1)
		kit.Equal(t, log.Lines(), nil)
	}
}

func BenchmarkLedger(b *testing.B) {
	record := aCut
	record.Before = strings.Repeat("The parser reads the header first. ", 28)
	record.After = record.Before
	l, _ := open(b, kit.NewHome(b))
	for range keptRecords {
		l.Add(record)
	}
	l.Close() // leaves folding to the benchmark
	b.Run("durable record", func(b *testing.B) {
		for b.Loop() {
			l.Add(record)
			l.write()
		}
	})
	_, _ = l.fold()
	b.Run("fold into a full ledger", func(b *testing.B) {
		for b.Loop() {
			l.Add(record)
			l.write()
			_, _ = l.fold()
		}
	})
	b.Run("unchanged view", func(b *testing.B) {
		for b.Loop() {
			viewOf(b, l)
		}
	})
}
