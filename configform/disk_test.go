package configform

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
	"sync"
	"testing"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"

	"github.com/gofrs/flock"
)

const childRole = "CONFIGFORM_TEST_CHILD"

// TestMain lets the test binary stand in for other engines on the same home.
func TestMain(m *testing.M) {
	role := os.Getenv(childRole)
	if role == "" {
		os.Exit(m.Run())
	}
	warn := func(message string) { fmt.Fprintln(os.Stderr, message) }
	store, ledger := OpenStore(Home(), warn), OpenLedger(Home(), warn)
	record := hooks.Record{Kind: rule.Cut, Session: "s", Before: strings.Repeat("想", excerptChars)}
	switch role {
	case "thousand":
		for range 1000 {
			ledger.Settle(ledger.Add(record), hooks.OutcomeRecovered)
			time.Sleep(100 * time.Microsecond) // spreads them over many writes
		}
		for !ledger.isWritten() { // a slow machine may need more than Close's wait
			ledger.Close()
		}
	case "until killed":
		go func() {
			for steps := 1.0; ; steps++ {
				must(store.update(false, func(stored values) bool { stored["maxSteps"] = steps; return true }))
			}
		}()
		for {
			ledger.Add(record)
			if ledger.Close(); ledger.isWritten() {
				written, _ := ledger.read()
				fmt.Println(written.Counts["cut"])
			}
		}
	}
}

func (l *Ledger) isWritten() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.writer == nil && l.unwritten.empty()
}

func child(t *testing.T, role, home string) *exec.Cmd {
	self, err := os.Executable()
	check(t, err)
	cmd := exec.CommandContext(t.Context(), self)
	cmd.Env, cmd.Stderr = append(os.Environ(), childRole+"="+role, "DSH_HOME="+home), os.Stderr
	return cmd
}

func TestFourProcessesLoseNoCount(t *testing.T) {
	home := newHome(t)
	var children []*exec.Cmd
	for range 4 {
		cmd := child(t, "thousand", home)
		check(t, cmd.Start())
		children = append(children, cmd)
	}
	for _, cmd := range children {
		check(t, cmd.Wait())
	}
	e := start(t, home)
	equal(t, e.count(), 4000)
	equal(t, e.ask("session", `{"session": "s"}`).Get("count").Int(), 4000)
	equal(t, e.ask("activity", "").Get("history.#").Int(), keptRecords)
}

func TestKillInMidWriteLosesNothingEarlier(t *testing.T) {
	home, random := startWith(t, `{"threshold": 7}`).home, rand.New(rand.NewPCG(1, 2))
	for range 25 {
		cmd := child(t, "until killed", home)
		stdout, err := cmd.StdoutPipe()
		check(t, err)
		check(t, cmd.Start())
		lines := bufio.NewReader(stdout)
		first, err := lines.ReadString('\n')
		check(t, err)
		time.Sleep(time.Duration(random.IntN(15_000)) * time.Microsecond)
		check(t, cmd.Process.Kill())
		rest, _ := io.ReadAll(lines)
		_ = cmd.Wait()

		reported := strings.Fields(first + string(rest))
		written, _ := strconv.Atoi(reported[len(reported)-1])
		e := start(t, home)
		if count := e.count(); count != written && count != written+1 {
			t.Fatalf("count = %d after %d were written", count, written)
		}
		equal(t, e.store.Current().Threshold, 7)
		equal(t, e.warned(), nil)
	}

	e := start(t, home)
	e.cut()
	equal(t, e.ask("save", `{"values": {"mode": "off"}}`).Get("saved").Bool(), true)
	litter, _ := filepath.Glob(filepath.Join(home, folderName, "*.tmp"))
	equal(t, litter, nil)
}

func TestSavesAtOnceKeepEachOthersChanges(t *testing.T) {
	home := newHome(t)
	var saves sync.WaitGroup
	for _, key := range []string{"threshold", "maxSteps", "maxFailures", "maxResumes", "refuseAfter"} {
		e := start(t, home)
		saves.Go(func() { e.ask("save", `{"values": {"`+key+`": 50}}`) })
	}
	saves.Wait()
	equalJSON(t, read(t, settingsPath(home)),
		`{"version": 1, "threshold": 50, "maxSteps": 50, "maxFailures": 50, "maxResumes": 50, "refuseAfter": 50}`)
}

func TestAFrozenLockHolderBlocksNeitherAddNorThePage(t *testing.T) {
	e := start(t, newHome(t))
	e.cut()
	lock := flock.New(e.ledger.path + ".lock")
	check(t, lock.Lock())
	e.cut()
	equal(t, []int{e.count(), start(t, e.home).count()}, []int{2, 1})
	check(t, lock.Close())
	e.ledger.Close()
	equal(t, start(t, e.home).count(), 2)
}

// survivesUnwritableHome checks a fault that block causes and the function that it returns ends.
func survivesUnwritableHome(t *testing.T, home, cause string, block func() (unblock func())) {
	write(t, settingsPath(home), `{"threshold": 2}`)
	start(t, home).cut()
	unblock := block()

	e := start(t, home)
	e.cut()
	e.cut()
	e.wantOneWarning(e.ledger.path, cause)
	contains(t, e.ask("save", `{"values": {"maxSteps": 3}}`).Get("problem.en").Str, e.store.path, cause)
	contains(t, e.ask("resetCounter", "").Get("problem.en").Str, cause)
	contains(t, e.ask("activity", "").Get("problem.zh").Str, "无法", cause)
	equal(t, []int{e.count(), start(t, home).count()}, []int{3, 1})
	equal(t, e.store.Current().Threshold, 2)
	equal(t, read(t, e.store.path), `{"threshold": 2}`)

	e.ledger.Close()
	unblock()
	e.ledger.Close()
	equal(t, start(t, home).count(), 3)
	equal(t, e.ask("activity", "").Get("problem").Exists(), false)
}

func TestAWriteThatCannotStartLosesNothing(t *testing.T) {
	home := newHome(t)
	obstacles := []string{settingsPath(home) + ".tmp", OpenLedger(home, nil).path + ".tmp"}
	survivesUnwritableHome(t, home, ".tmp", func() func() {
		for _, folder := range obstacles {
			write(t, filepath.Join(folder, "file"), "")
		}
		return func() {
			for _, folder := range obstacles {
				check(t, os.RemoveAll(folder))
			}
		}
	})
}
