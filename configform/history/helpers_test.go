package history

import (
	"testing"
	"time"

	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
)

var aCut = hooks.Record{Kind: rule.Cut, Session: "s", Before: "a private thought"}

func open(t testing.TB, home string) (*Ledger, *kit.Log) {
	log := &kit.Log{}
	l := Open(home, log.Add)
	t.Cleanup(l.Close)
	return l, log
}

// openOver opens a ledger whose file has this content.
func openOver(t testing.TB, content string) (*Ledger, *kit.Log) {
	home := kit.NewHome(t)
	kit.Write(t, home+"/repeat-guard/ledger.json", content)
	return open(t, home)
}

// cutAndExit is one process that records a cut.
func cutAndExit(t testing.TB, home string) *Ledger {
	l, _ := open(t, home)
	l.Add(aCut)
	l.Close()
	return l
}

func viewOf(t testing.TB, l *Ledger) *Contents {
	t.Helper()
	all, err := l.View()
	kit.Check(t, err)
	return all
}

// cutsIn counts as a new process would.
func cutsIn(t testing.TB, home string) int {
	t.Helper()
	l, _ := open(t, home)
	defer l.Close()
	all, _ := l.View()
	return all.Counts["cut"]
}

// onDisk reads ledger.json as a user's script does.
func onDisk(t testing.TB, l *Ledger) file {
	t.Helper()
	return kit.Parse[file](t, kit.Read(t, l.path))
}

func eventually(t testing.TB, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatal("it never happened")
		}
	}
}
