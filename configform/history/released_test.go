package history

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/hooks"
)

const releasedLedger = "testdata/0.1.0/ledger.json"

func TestReleasedLedgerOpensWhole(t *testing.T) {
	released := kit.Parse[Contents](t, strings.ReplaceAll(kit.Read(t, releasedLedger), `"pending"`, `"interrupted"`)) // nobody is left to settle them
	l, log := openOver(t, kit.Read(t, releasedLedger))
	l.Close()
	all := viewOf(t, l)
	kit.Equal(t, []any{all.Version, all.Counts, all.Days, all.Sessions}, []any{1, released.Counts, released.Days, released.Sessions})
	kit.Equal(t, len(all.History), len(released.History))
	for i, got := range all.History {
		want := released.History[i]
		want.Reason, want.Before = got.Reason, got.Before
		if i < 4 { // the cuts, each after a line with a credential
			want.After = "***\nOr not."
		}
		kit.Equal(t, got, want)
	}
	kit.Equal(t, all.History[0].Reason, released.History[0].Reason)
	kit.Equal(t, all.Quarters, map[int64]outcomes{quarterOf(all.History[0].Time): released.Days["2026-12-29"]})
	kit.Equal(t, log.Lines(), nil)
}

func TestReleasedLedgerIsMaskedOnDiskWithNoNewRecord(t *testing.T) {
	l, _ := openOver(t, kit.Read(t, releasedLedger))
	var stored string
	eventually(t, func() bool {
		content, _ := os.ReadFile(l.path)
		stored = string(content)
		return strings.Contains(stored, "revision")
	})
	for _, leak := range []string{"DUMMY", "MYpw", "private"} {
		if _, rest, leaked := strings.Cut(stored, leak); leaked {
			t.Errorf("the file holds %s%.40s", leak, rest)
		}
	}
	kit.Contains(t, stored, `"before": "***\n"`,
		`"read gave the same result 3 times, with nothing changed in between"`, `"read 已 3 次返回相同的结果，其间没有任何改动"`,
		`"bash failed the same way 2 times in a row"`, `"bash failed 5 times in a row"`, `"grep 连续 4 次一无所获"`, `ending with edit"`)
}

func TestLedgerAndJournalOfTheSecondReleaseOpenWholeAndAreMaskedAgain(t *testing.T) {
	const folder = "testdata/0.2.0"
	home, released := kit.NewHome(t), kit.Parse[file](t, kit.Read(t, folder+"/ledger.json"))
	kit.Check(t, os.CopyFS(home+"/repeat-guard", os.DirFS(folder)))
	l, log := open(t, home)
	l.Close()
	all, want := viewOf(t, l), slices.Concat(released.Earlier, released.History)
	want[0].Before = "***\n***\nRead the log.\n"
	kit.Equal(t, all.History[:len(want)], want)
	kit.Equal(t, []any{len(released.Earlier), all.Counts, all.Sessions["s"]}, []any{2, map[string]int{"cut": 204}, released.Sessions["s"]})
	journalled := all.History[len(want):]
	kit.Equal(t, []any{journalled[0].Before, journalled[0].Outcome, journalled[1].Before}, []any{"***\n\n***\n", hooks.OutcomeRecovered, "先读日志。\n"})
	kit.Equal(t, []any{strings.Contains(kit.Read(t, l.path), "DUMMY"), len(l.journal.names()), len(log.Lines())}, []any{false, 0, 0})
}

func TestAnEarlierReleasesPendingRecordSettlesWithTime(t *testing.T) {
	l, _ := openOver(t, `{"version": 1, "revision": 1, "history": [{"id": "a", "kind": "cut", "time": "2020-03-02T01:20:00Z", "outcome": "pending"},
		{"id": "b", "kind": "cut", "time": "`+time.Now().Format(time.RFC3339)+`", "outcome": "pending"}]}`)
	all := viewOf(t, l).History
	kit.Equal(t, []hooks.Outcome{all[0].Outcome, all[1].Outcome}, []hooks.Outcome{hooks.OutcomeInterrupted, hooks.OutcomePending})
}

func TestReleasedDaysWithoutRecordsGoToNoon(t *testing.T) {
	l, _ := openOver(t, `{"version": 1, "days": {"2026-03-02": {"gave-up": 3}},
		"history": [{"kind": "cut", "time": "2026-03-02T01:20:00+08:00", "outcome": "gave-up"}]}`)
	all := viewOf(t, l)
	kit.Equal(t, all.Quarters, map[int64]outcomes{
		time.Date(2026, 3, 1, 17, 15, 0, 0, time.UTC).Unix():  {hooks.OutcomeGaveUp: 1},
		time.Date(2026, 3, 2, 12, 0, 0, 0, time.Local).Unix(): {hooks.OutcomeGaveUp: 2},
	})
	kit.Equal(t, all.Counts[Ended], 1)
}
