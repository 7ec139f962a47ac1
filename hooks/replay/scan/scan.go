// Package scan replays dsh's session logs through the rules, and reports where they spun.
package scan

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"dsh-repeat-guard/hooks/text"

	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks/replay/internal/command"
	"dsh-repeat-guard/hooks/replay/internal/dshlog"
	"dsh-repeat-guard/hooks/replay/internal/report"
	"dsh-repeat-guard/hooks/replay/terminal"
)

const (
	// Each worker holds a line of its own, so this bounds memory on a machine with many cores.
	maxWorkers = 4
	// Only huge lines come near this. The collector then works harder, rather than doubling the heap.
	softMemoryLimit = 128 << 20
	defaultWidth    = 100
	leastWidth      = 60
)

// Run is the scan command. It returns 0 if it ran, 1 if it could not read or write, and 2 on bad usage.
func Run(args []string, _ io.Reader, stdout, stderr io.Writer) int {
	c := command.Command{Name: "scan", Usage: usage, Stdout: stdout, Stderr: stderr}
	o, err := parseOptions(args, time.Now())
	settings, exitCode := c.Settings(o.overrides, err)
	if settings == nil {
		return exitCode
	}

	paths, logs := locate(o.paths)
	result := scan(logs, newRules(settings, o.since), newProgress(stderr))
	result.Paths = paths
	for _, problem := range result.Problems {
		c.Say(problem.File + ": " + problem.Cause)
	}
	if err := errors.Join(show(result, o, stdout), writePage(result, o.html, c.Say)); err != nil {
		c.Say(err.Error())
		return 1
	}
	if logs.missing || len(logs.paths) == 0 && len(result.Problems) > 0 {
		return 1
	}
	return 0
}

// locate makes paths absolute: under `dsh plugin exec` the working folder is not the one the user is in.
func locate(given []string) (paths []string, logs *logList) {
	paths = slices.Clone(given)
	if len(given) == 0 {
		paths = []string{filepath.Join(store.Home(), "sessions")}
	}
	for i, path := range paths {
		paths[i] = absolute(path)
	}
	if _, err := os.Stat(paths[0]); len(given) == 0 && errors.Is(err, fs.ErrNotExist) {
		return paths, findLogs(nil) // dsh has not run yet, which is no error
	}
	return paths, findLogs(paths)
}

func absolute(path string) string {
	full, _ := filepath.Abs(path)
	return cmp.Or(full, path)
}

func scan(logs *logList, rules *rules, progress *progress) *report.Report {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(softMemoryLimit))
	queue := make(chan string)
	total := newTally()
	var mutex sync.Mutex
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() {
			var reader dshlog.Reader
			for path := range queue {
				session, err := replayLog(&reader, path, rules)
				mutex.Lock()
				total.add(session)
				if err != nil {
					logs.problem(path, err)
				}
				mutex.Unlock()
			}
		})
	}
	for i, path := range logs.paths {
		progress.show(i, len(logs.paths))
		queue <- path
	}
	close(queue)
	workers.Wait()
	progress.clear()

	result := total.report(rules)
	result.Problems = logs.problems
	slices.SortFunc(result.Problems, func(a, b report.Problem) int { return strings.Compare(a.File, b.File) })
	return result
}

// replayLog returns what it could read, even with an error.
func replayLog(reader *dshlog.Reader, path string, rules *rules) (*tally, error) {
	session := new(tally)
	err := readLog(reader, path, func(header dshlog.Header) error {
		replay := newReplay(rules, path, header)
		err := reader.Each(replay.visit)
		session = replay.finish()
		return err
	})
	return session, err
}

func show(result *report.Report, o options, stdout io.Writer) (err error) {
	switch {
	case o.json:
		err = result.WriteJSON(stdout)
	case result.Sessions == 0:
		_, err = fmt.Fprintf(stdout, "No dsh session logs were found in %s.\n"+
			"To look elsewhere, give a file or a folder, or set DSH_HOME.\n", text.Plain(result.Scope()))
	default:
		width := max(cmp.Or(terminal.Width(stdout), defaultWidth), leastWidth)
		_, err = io.WriteString(stdout, result.Text(width, terminal.TakesColour(stdout)))
	}
	return err
}

func writePage(result *report.Report, path string, say func(string)) error {
	if path == "" {
		return nil
	}
	path = absolute(path)
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() &&
		readLog(new(dshlog.Reader), path, func(dshlog.Header) error { return nil }) == nil {
		return fmt.Errorf("%s is a session log, so the page was not written over it", path)
	}
	// The page quotes private reasoning.
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err == nil {
		err = errors.Join(result.WriteHTML(file), file.Close())
	}
	if err != nil {
		return fmt.Errorf("could not write the page: %w", err)
	}
	say("wrote " + path)
	return nil
}
