package giveup

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"dsh-repeat-guard/hooks/text"
)

// SupervisorCommand is the first argument of an engine that must call Supervise with the rest.
const SupervisorCommand = "--supervise-on-give-up"

// Supervise takes a time limit, a log's path, and the program with its arguments. It prints why the program failed, if it did.
func Supervise(args []string) (exitCode int) {
	if len(args) < 3 {
		return 2
	}
	limit, err := time.ParseDuration(args[0])
	if err != nil {
		return 2
	}
	logPath, command := args[1], args[2:]

	var complaint tail
	program := exec.Command(command[0], command[1:]...)
	program.Stdin, program.Stderr = strings.NewReader(os.Getenv(eventVariable)+"\n"), &complaint
	// A program may leave something running, such as a browser, that holds its stderr.
	program.WaitDelay = time.Second
	killAll := enclose()
	overtime := time.AfterFunc(limit, func() {
		defer killAll()
		// With the engine gone, a write to stdout would end this process before it has killed the others.
		signal.Ignore(syscall.SIGPIPE)
		fmt.Print(report(logPath, fmt.Errorf("it was stopped after %v", limit)))
	})
	defer overtime.Stop()

	if err = program.Run(); err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return 0
	}
	if len(complaint) > 0 {
		err = fmt.Errorf("%w: %s", err, text.ClipStart(text.Excerpt(string(complaint), tailBytes), 300))
	}
	fmt.Print(report(logPath, err))
	return 1
}

func report(logPath string, cause error) string {
	return keep(logPath, "onGiveUp failed: "+text.Plain(cause.Error()))
}

// keep adds a line to the log, for runs whose stderr has gone or is never shown. A full log starts anew.
func keep(logPath, line string) string {
	const mostBytes = 64 << 10
	flags := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	if info, err := os.Stat(logPath); err == nil && info.Size() > mostBytes {
		flags |= os.O_TRUNC
	}
	_ = os.MkdirAll(filepath.Dir(logPath), 0o700)
	if log, err := os.OpenFile(logPath, flags, 0o600); err == nil {
		fmt.Fprintln(log, time.Now().Format(time.RFC3339), line)
		log.Close()
	}
	return line
}

// tailBytes is far more than is shown, so that a credential in what is shown can be recognised.
const tailBytes = 8 << 10

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(more []byte) (int, error) {
	*t = append(*t, more...)
	*t = (*t)[max(len(*t)-tailBytes, 0):]
	return len(more), nil
}
