package history

import (
	"bufio"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/hooks"

	"github.com/gofrs/flock"
)

const childRole = "HISTORY_TEST_CHILD"

// TestMain lets the test binary stand in for other engines on the same home.
func TestMain(m *testing.M) {
	role := os.Getenv(childRole)
	if role == "" {
		os.Exit(m.Run())
	}
	l := Open(os.Getenv("DSH_HOME"), func(message string) { fmt.Fprintln(os.Stderr, message) })
	defer l.Close()
	switch role {
	case "one":
		_, _ = io.Copy(io.Discard, os.Stdin) // so that all leave together
		l.Amend(l.Add(aCut), hooks.Amendment{Outcome: hooks.OutcomeRecovered})
	case "many":
		for i := range 250 {
			l.Amend(l.Add(aCut), hooks.Amendment{Outcome: hooks.OutcomeRecovered})
			if l.write(); i%25 == 0 {
				_, _ = l.fold()
			}
		}
	case "pending":
		l.Add(aCut)
		_, _ = io.Copy(io.Discard, os.Stdin)
	case "until killed":
		for written := 1; ; written++ {
			l.Add(aCut)
			l.write()
			fmt.Println(written)
			_, _ = l.fold()
		}
	}
}

func child(t *testing.T, role, home string) *exec.Cmd {
	self, err := os.Executable()
	kit.Check(t, err)
	cmd := exec.CommandContext(t.Context(), self)
	cmd.Env, cmd.Stderr = append(os.Environ(), childRole+"="+role, "DSH_HOME="+home), os.Stderr
	return cmd
}

func runTogether(t *testing.T, count int, role, home string) {
	stdin, gate, err := os.Pipe()
	kit.Check(t, err)
	defer stdin.Close()
	children := make([]*exec.Cmd, count)
	for i := range children {
		children[i] = child(t, role, home)
		children[i].Stdin = stdin
		kit.Check(t, children[i].Start())
	}
	kit.Check(t, gate.Close())
	for _, cmd := range children {
		kit.Check(t, cmd.Wait())
	}
}

func TestEnginesThatExitTogetherLoseNothing(t *testing.T) {
	for role, engines := range map[string]int{"one": 32, "many": 4} {
		home := kit.NewHome(t)
		runTogether(t, engines, role, home)
		l, _ := open(t, home)
		all, want := viewOf(t, l), map[string]int{"one": 32, "many": 1000}[role]
		kit.Equal(t, []int{all.Counts["cut"], all.Sessions["s"].Count, len(all.History)}, []int{want, want, want})
		for _, r := range all.History {
			kit.Equal(t, r.Outcome, hooks.OutcomeRecovered)
		}
	}
}

func TestAFrozenLockHolderCostsNoRecord(t *testing.T) {
	home := kit.NewHome(t)
	lock := flock.New(cutAndExit(t, home).path + ".lock")
	kit.Check(t, lock.Lock())
	runTogether(t, 32, "one", home)
	l, log := open(t, home)
	kit.Equal(t, []int{viewOf(t, l).Counts["cut"], onDisk(t, l).Counts["cut"]}, []int{33, 1})

	kit.Check(t, lock.Close())
	eventually(t, func() bool { return len(l.journal.names()) == 0 })
	kit.Equal(t, onDisk(t, l).Counts["cut"], 33)
	kit.Equal(t, log.Lines(), nil)
}

func TestAKillNeitherLosesNorDoublesARecord(t *testing.T) {
	home, random, earlier := kit.NewHome(t), rand.New(rand.NewPCG(1, 2)), 0
	for range 25 {
		cmd := child(t, "until killed", home)
		stdout, err := cmd.StdoutPipe()
		kit.Check(t, err)
		kit.Check(t, cmd.Start())
		lines := bufio.NewReader(stdout)
		first, err := lines.ReadString('\n')
		kit.Check(t, err)
		time.Sleep(time.Duration(random.IntN(15_000)) * time.Microsecond)
		kit.Check(t, cmd.Process.Kill())
		rest, _ := io.ReadAll(lines)
		_ = cmd.Wait()

		reported := strings.Fields(first + string(rest))
		written, _ := strconv.Atoi(reported[len(reported)-1])
		count := cutsIn(t, home)
		if added := count - earlier; added != written && added != written+1 {
			t.Fatalf("%d were added after %d were written", added, written)
		}
		earlier = count
	}
	litter, _ := filepath.Glob(cutAndExit(t, home).path + "*.tmp")
	kit.Equal(t, litter, nil)
}

func TestPendingRecordsSettleOnlyOnceTheirProcessIsKilled(t *testing.T) {
	home := kit.NewHome(t)
	l, _ := open(t, home)
	l.Add(aCut)
	l.write()
	cmd := child(t, "pending", home)
	_, err := cmd.StdinPipe() // left open
	kit.Check(t, err)
	kit.Check(t, cmd.Start())
	eventually(t, func() bool { return len(viewOf(t, l).History) == 2 })
	kit.Equal(t, outcomesIn(viewOf(t, l).History), outcomes{hooks.OutcomePending: 2})

	kit.Check(t, cmd.Process.Kill())
	_ = cmd.Wait()
	eventually(t, func() bool { return outcomesIn(viewOf(t, l).History)[hooks.OutcomeInterrupted] > 0 })
	l.Close()
	stored := onDisk(t, l).History
	kit.Equal(t, []hooks.Outcome{stored[0].Outcome, stored[1].Outcome}, []hooks.Outcome{hooks.OutcomePending, hooks.OutcomeInterrupted})
	kit.Equal(t, l.journal.ending(""), nil)
}

func outcomesIn(records []hooks.Record) outcomes {
	counts := outcomes{}
	for _, r := range records {
		counts[r.Outcome]++
	}
	return counts
}

func TestAnOutcomeFoldedBeforeItsRecordIsKept(t *testing.T) {
	home, record := kit.NewHome(t), aCut
	record.ID = "given"
	first, _ := open(t, home)
	first.Amend(record.ID, hooks.Amendment{Outcome: hooks.OutcomeRecovered})
	first.Close()
	second, _ := open(t, home)
	second.Add(record)
	second.Close()
	stored := onDisk(t, second)
	kit.Equal(t, []any{outcomesIn(stored.History), len(stored.Unmatched)}, []any{outcomes{hooks.OutcomeRecovered: 1}, 0})
}

func TestABatchThatOutlivesItsFoldCountsOnce(t *testing.T) {
	l, _ := open(t, kit.NewHome(t))
	l.Close()
	b := newBatch("", []change{{Record: &aCut}})
	for range 2 {
		kit.Check(t, l.journal.write(b, l.alive))
		kit.Check(t, l.Clear())
	}
	kit.Equal(t, viewOf(t, l).Counts["cut"], 1)
}

func TestAHalfWrittenBatchIsLeftToItsWriterForADay(t *testing.T) {
	home := kit.NewHome(t)
	j, longAgo := cutAndExit(t, home).journal, time.Now().Add(-2*abandonedAfter)
	for _, name := range []string{"1.json", "2.json"} {
		kit.Write(t, j.path(name), `{"version": 1, "chan`)
	}
	kit.Check(t, os.Chtimes(j.path("1.json"), longAgo, longAgo))
	kit.Equal(t, cutsIn(t, home), 1)
	kit.Equal(t, j.names(), []string{"2.json"})
}

func TestTheJournalStaysBoundedBehindAnUnusableLedger(t *testing.T) {
	l, _ := openOver(t, "{")
	for i := range keptBatches + 2 {
		kit.Write(t, l.journal.path(fmt.Sprintf("%05d.json", i)), "{}")
	}
	l.Close()
	l.journal.prune() // on a slow machine Close may not have waited for it
	names := l.journal.names()
	kit.Equal(t, []any{len(names), names[0]}, []any{keptBatches, "00002.json"})
}

// survivesUnwritableHome checks a fault that block causes and the function that it returns ends.
func survivesUnwritableHome(t *testing.T, home, cause string, block func() (unblock func())) {
	cutAndExit(t, home)
	unblock := block()
	l, log := open(t, home)
	l.Add(aCut)
	l.Add(aCut)
	l.Close()
	all, err := l.View()
	kit.Contains(t, fmt.Sprint(err), l.path, cause)
	kit.Contains(t, fmt.Sprint(l.ResetCounts()), cause)
	log.WantOne(t, l.path, cause)
	kit.Contains(t, fmt.Sprint(l.Warnings()), l.path, cause)
	kit.Equal(t, []int{all.Counts["cut"], onDisk(t, l).Counts["cut"]}, []int{3, 1})

	unblock()
	l.Close()
	kit.Equal(t, []int{viewOf(t, l).Counts["cut"], onDisk(t, l).Counts["cut"]}, []int{3, 3})
	kit.Equal(t, l.Warnings(), nil)
}

func TestAFoldThatCannotStartLosesNothing(t *testing.T) {
	home := kit.NewHome(t)
	obstacle := filepath.Join(home, "repeat-guard", "ledger.json.tmp")
	survivesUnwritableHome(t, home, ".tmp", func() func() {
		kit.Write(t, filepath.Join(obstacle, "file"), "")
		return func() { kit.Check(t, os.RemoveAll(obstacle)) }
	})
}
