package configform

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

func TestCountsHistoryAndOutcomesSurviveARestart(t *testing.T) {
	first := start(t, newHome(t))
	id := first.ledger.Add(hooks.Record{
		Kind: rule.Cut, Session: "s", Model: "m", Rule: "phrase", Reason: text.New("why", "原因"),
		Before: "<b>kept</b>", After: "好。", Phrase: "好。", Summary: "folded",
	})
	first.ledger.Close()

	second := start(t, first.home)
	equal(t, second.ask("activity", "").Get("history.0.outcome").Str, string(hooks.OutcomePending))
	second.ledger.Settle(id, hooks.OutcomeRecovered)
	second.ledger.Close()

	activity := start(t, first.home).ask("activity", "")
	equalJSON(t, activity.Get("counts").Raw, `{"cut": 1}`)
	equalJSON(t, activity.Get("history.0.[kind,session,model,rule,reason.zh,before,after,outcome,listed]").Raw,
		`["cut", "s", "m", "phrase", "原因", "<b>kept</b>", "好。", "recovered", true]`)
	equalJSON(t, activity.Get("days.@reverse.0.[cuts,recovered,failed]").Raw, `[1, 1, 0]`)
}

func TestOnlyRealCutsAreInterceptions(t *testing.T) {
	e := start(t, newHome(t))
	for _, kind := range []rule.Action{rule.Cut, rule.Note, rule.Note, rule.Refusal, rule.Continuation, rule.Limit} {
		e.ledger.Settle(e.ledger.Add(hooks.Record{Kind: kind, Session: "s", Summary: string(kind)}), hooks.OutcomeRecovered)
	}
	e.ledger.Settle(e.ledger.Add(hooks.Record{Kind: rule.Cut, Session: "s", Outcome: hooks.OutcomeObserved}), hooks.OutcomeRecovered)

	activity := e.ask("activity", "")
	equalJSON(t, activity.Get("counts").Raw, `{"cut": 1, "note": 2, "refusal": 1, "continuation": 1, "limit": 1, "observed": 1}`)
	equalJSON(t, activity.Get("[history.#,history.0.outcome]").Raw, `[7, "observed"]`)
	equalJSON(t, activity.Get("days.@reverse.0.[cuts,recovered]").Raw, `[1, 1]`)
	equalJSON(t, e.ask("session", `{"session": "s"}`).Get("[count,summary]").Raw, `[1, "cut"]`)
	equal(t, e.ask("session", `{"session": "another"}`).Get("count").Int(), 0)
}

func TestChartCountsEachCutOnceOnItsLocalDay(t *testing.T) {
	b, shanghai := newBook(), time.FixedZone("", 8*3600)
	now := time.Date(2026, 3, 2, 1, 0, 0, 0, shanghai) // still 1 March in UTC
	for i, outcome := range []hooks.Outcome{hooks.OutcomeRecovered, hooks.OutcomeLoopedAgain, hooks.OutcomeGaveUp, hooks.OutcomeInterrupted, hooks.OutcomePending} {
		b.add(hooks.Record{ID: fmt.Sprint(i), Kind: rule.Cut, Time: now, Outcome: hooks.OutcomePending})
		b.settle(settlement{fmt.Sprint(i), hooks.OutcomeRecovered})
		b.settle(settlement{fmt.Sprint(i), outcome})
	}
	b.add(hooks.Record{Kind: rule.Cut, Time: now.AddDate(0, 0, -2), Outcome: hooks.OutcomeGaveUp})
	b.add(hooks.Record{Kind: rule.Cut, Time: now.AddDate(0, 0, -chartDays), Outcome: hooks.OutcomeGaveUp})
	days := chart(b, now)
	equal(t, days[0], chartDay{Date: "2026-02-17"})
	equal(t, days[chartDays-3:], []chartDay{{"2026-02-28", 1, 0, 1}, {"2026-03-01", 0, 0, 0}, {"2026-03-02", 5, 1, 2}})
}

func TestTheFullestLedgerIsWithinItsLimit(t *testing.T) {
	b, huge := newBook(), strings.Repeat("\x01", 1000) // the character that takes most room in JSON
	for i := range 2 * keptSessions {
		b.add(bounded(hooks.Record{
			Kind: rule.Cut, Time: time.Now().AddDate(0, 0, i), Session: fmt.Sprint(i, huge), Model: huge, Rule: huge,
			Reason: text.New(huge, huge), Before: huge + "end", After: "start" + huge, Phrase: huge, Summary: huge,
		}))
		b.settle(settlement{"gone", hooks.OutcomeRecovered})
	}
	equal(t, []int{b.Counts["cut"], len(b.History), len(b.Days), len(b.Sessions), len(b.settlements)},
		[]int{2 * keptSessions, keptRecords, keptDays, keptSessions, keptRecords})
	last := b.History[keptRecords-1]
	equal(t, strings.HasSuffix(last.Before, "end") && strings.HasPrefix(last.After, "start"), true)
	equal(t, b.Sessions[last.Session].Count, 1)
	if size := len(encode(b)); size > maxLedgerBytes {
		t.Fatalf("%d bytes", size)
	}
}

func TestResetAndClearEachTouchOnlyTheirOwn(t *testing.T) {
	e := startWith(t, `{"threshold": 2}`)
	e.cut()
	equalJSON(t, e.ask("resetCounter", "").Raw, `{}`)
	equalJSON(t, e.ask("activity", "").Get("[counts,history.#]").Raw, `[{}, 1]`)
	equal(t, e.ask("activity", "").Get("since").Exists(), true)
	equal(t, read(t, e.store.path), `{"threshold": 2}`)

	e.cut()
	e.ask("save", `{"values": {"maxSteps": 3}}`)
	equalJSON(t, e.ask("clearHistory", "").Raw, `{}`)
	equalJSON(t, e.ask("activity", "").Get("[counts,history,days.@reverse.0.cuts]").Raw, `[{"cut": 1}, [], 0]`)
	equal(t, strings.Contains(read(t, e.ledger.path), "private"), false)
}

func TestNewerLedgerIsNeverOverwritten(t *testing.T) {
	const newer = `{"version": 2, "counts": ["another shape"]}`
	e := start(t, newHome(t))
	write(t, e.ledger.path, newer)
	e.cut()
	for _, method := range []string{"activity", "resetCounter", "clearHistory"} {
		contains(t, e.ask(method, "").Get("problem.en").Str, "newer release")
	}
	equal(t, e.count(), 1)
	equal(t, read(t, e.ledger.path), newer)
	e.wantOneWarning(e.ledger.path, "newer release")
}

func TestDamagedLedgerIsReplacedOnlyWhenAsked(t *testing.T) {
	const damaged = `{"version": 1, "counts": {"cut": 41}, "hist`
	e := start(t, newHome(t))
	write(t, e.ledger.path, damaged)
	e.cut()
	contains(t, e.ask("resetCounter", "").Get("problem.en").Str, "damaged")
	equal(t, read(t, e.ledger.path), damaged)

	equalJSON(t, e.ask("clearHistory", "").Raw, `{}`)
	equal(t, start(t, e.home).count(), 1)
}

func TestLedgerWithMissingPartsStillCounts(t *testing.T) {
	e := start(t, newHome(t))
	write(t, e.ledger.path, `{"version": 1, "counts": null, "days": {"2026-01-01": null}}`)
	e.cut()
	equal(t, start(t, e.home).count(), 1)
}
