package giveup

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"
)

const secret = "sk-4f9a1c7e2b8d4056a3e1f7c9"

var self, _ = os.Executable()

// TestMain lets this binary play the supervisor, an engine that exits at once, and the user's program.
func TestMain(m *testing.M) {
	switch role, args := os.Args[min(1, len(os.Args)-1)], os.Args[min(2, len(os.Args)):]; role {
	case SupervisorCommand:
		os.Exit(Supervise(args))
	case "engine":
		runner := NewRunner(args[0], func(string) {})
		runner.limit = 5 * time.Second
		runner.Run(args[1:], hooks.Ending{})
		runner.Close()
	case "nobody":
	case "parent":
		_ = exec.Command(self, args...).Run()
	case "program":
		// It says what it was given, and lives until the test hangs up.
		stdin, _ := io.ReadAll(os.Stdin)
		test, _ := net.Dial("tcp", args[0])
		_ = json.NewEncoder(test).Encode(append(args[1:], string(stdin)))
		_, _ = io.ReadAll(test)
	case "fail":
		fmt.Fprint(os.Stderr, strings.Repeat("noise ", 100_000), "\x1b[31m refused TOKEN="+secret)
		os.Exit(3)
	default:
		m.Run()
	}
}

// watcher hears from the programs that a test starts.
type watcher struct {
	*Runner
	t        *testing.T
	listener *net.TCPListener
	logged   chan string
	folder   string
}

func watch(t *testing.T) watcher {
	if errors.Is(exec.Command(self, "nobody").Run(), syscall.ENOEXEC) {
		t.Skip("this emulator cannot start a program of its own architecture")
	}
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { listener.Close() })
	_ = listener.SetDeadline(time.Now().Add(2 * time.Minute))
	logged, folder := make(chan string, 100), t.TempDir()
	return watcher{NewRunner(folder, func(line string) { logged <- line }), t, listener, logged, folder}
}

func (w watcher) program(args ...string) []string {
	return append([]string{self, "program", w.listener.Addr().String()}, args...)
}

// next returns a program's arguments followed by its stdin, and a connection that closes when it ends.
func (w watcher) next() (given []string, life net.Conn) {
	life, err := w.listener.Accept()
	if err == nil {
		w.t.Cleanup(func() { life.Close() })
		err = json.NewDecoder(life).Decode(&given)
	}
	if err != nil {
		w.t.Fatal(err)
	}
	return given, life
}

func (w watcher) wantFailure(line string, parts ...string) {
	w.t.Helper()
	kept, _ := os.ReadFile(w.logPath)
	for _, part := range parts {
		if !strings.Contains(line, part) || !strings.Contains(string(kept), part) {
			w.t.Errorf("%q is missing from %q or %q", part, line, kept)
		}
	}
}

func TestTheProgramGetsItsArgumentsUnchangedAndOneMaskedEvent(t *testing.T) {
	w := watch(t)
	args := []string{"$HOME; echo *", "%PATH%", `a "b" \`, "~/通知", ""}
	w.Run(w.program(args...), hooks.Ending{Folder: "/work/my  secrets", GoalPaused: true, Record: hooks.Record{
		Session: "s", Title: "Use " + secret, Turn: 2, Model: "m", Rule: "stuck", Before: "a private thought",
		Reason: text.New("It repeated TOKEN="+secret, "重复了 "+secret),
	}})
	given, _ := w.next()

	stdin := given[len(given)-1]
	var got event
	if err := json.Unmarshal([]byte(stdin), &got); err != nil || !slices.Equal(given[:len(given)-1], args) {
		t.Fatalf("the program got %q", given)
	}
	if strings.Contains(stdin, secret[3:]) || strings.Contains(stdin, "private") || strings.Count(stdin, "\n") != 1 {
		t.Errorf("stdin is %s", stdin)
	}
	if !got.GoalPaused || got.Folder != "/work/my  secrets" || got.Session != "s" || got.Turn != 2 || got.Rule != "stuck" || got.Time.IsZero() || !strings.HasPrefix(got.Reason.Zh, "重复了") {
		t.Errorf("the event is %+v", got)
	}
}

func TestAFailureIsLoggedWithTheEndOfItsComplaint(t *testing.T) {
	w := watch(t)
	w.Run([]string{self, "fail"}, hooks.Ending{})
	line := <-w.logged
	w.wantFailure(line, "onGiveUp failed: exit status 3", "***")
	if len(line) > 400 || strings.Contains(line, secret[3:]) || strings.Contains(line, "\x1b") {
		t.Errorf("logged %q", line)
	}
}

func TestAnEndingThatTwoEnginesHearRunsTheProgramOnce(t *testing.T) {
	folder, tries := t.TempDir(), 0
	for _, step := range []struct {
		id   string
		want int
	}{{"A", 1}, {"A", 1}, {"B", 2}} {
		// A missing program is logged before Close returns, so each try is counted.
		runner := NewRunner(folder, func(string) { tries++ })
		runner.Run([]string{filepath.Join(folder, "absent")}, hooks.Ending{Record: hooks.Record{ID: step.id}})
		if runner.Close(); tries != step.want {
			t.Errorf("after %s: %d tries, want %d", step.id, tries, step.want)
		}
	}
}

func TestOldClaimsAreRemoved(t *testing.T) {
	folder, long := t.TempDir(), time.Now().Add(-2*claimLife)
	claim(folder, "A")
	if err := os.Chtimes(filepath.Join(folder, "A.ran"), long, long); err != nil {
		t.Fatal(err)
	}
	claim(folder, "B")
	if left, _ := os.ReadDir(folder); len(left) != 1 || left[0].Name() != "B.ran" {
		t.Errorf("left %v", left)
	}
}

func TestAMissingProgramIsLoggedBeforeTheEngineExits(t *testing.T) {
	w := watch(t)
	w.Run([]string{"no-such-notifier --urgent"}, hooks.Ending{})
	w.Close()
	if len(w.logged) != 1 {
		t.Fatalf("%d lines were logged", len(w.logged))
	}
	w.wantFailure(<-w.logged, "no-such-notifier --urgent", "not found")
}

func TestTheProgramOutlivesTheEngineAndIsStoppedWithItsChildren(t *testing.T) {
	w := watch(t)
	engine := exec.Command(self, append([]string{"engine", w.folder, self, "parent"}, w.program()[1:]...)...)
	if output, err := engine.CombinedOutput(); err != nil {
		t.Fatal(err, string(output))
	}
	_, life := w.next()
	_ = life.SetDeadline(time.Now().Add(time.Minute))
	if _, err := io.ReadAll(life); os.IsTimeout(err) {
		t.Fatal("the program's child was not stopped")
	}
	w.wantFailure("stopped after 5s", "stopped after 5s")
}

func TestOnlySoManyRunAtOnce(t *testing.T) {
	w := watch(t)
	w.running = make(chan struct{}, 2)
	for range 3 {
		w.Run(w.program(), hooks.Ending{})
	}
	w.wantFailure(<-w.logged, "already running 2 times")
	w.next()
	_, life := w.next()
	life.Close()
	w.running <- struct{}{} // the place is free again
}

func TestAnAgentThatTheProgramStartedDoesNotRunItAgain(t *testing.T) {
	t.Setenv(eventVariable, "{}")
	w := watch(t)
	w.Run([]string{self, "fail"}, hooks.Ending{})
	w.wantFailure(<-w.logged, "started this agent")
}

func TestARelativeProgramIsFoundFromHome(t *testing.T) {
	home := t.TempDir()
	inHome := filepath.Join(home, "bin", "tell")
	for name, want := range map[string]string{"tell": "tell", "~/bin/tell": inHome, "./bin/tell": inHome, self: self} {
		if got := programPath(name, home); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}
