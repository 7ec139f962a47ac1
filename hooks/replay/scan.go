// Package replay plays an agent's session logs to the guard, and reports where they spun.
package replay

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/replay/sessionlog"
	"dsh-repeat-guard/hooks/text"
)

// Options say what to scan, and how.
type Options struct {
	// Agent is the user's, and Home its folder.
	Agent *agents.Profile
	Home  string
	// Paths are logs, zips that dsh exported, folders to search for both, or ids of sessions in Home. None means all of those.
	Paths []string
	// Since leaves out earlier events.
	Since time.Time
	// Settings is called from every worker.
	Settings func(hooks.Model) *hooks.Settings
	// Workers is how many logs are read at once. The default of one leaves the other cores to live turns.
	Workers int
	// Progress, if set, is called before the first log and after each, one call at a time.
	Progress func(done, total int)
}

// scanner is what the workers of one scan share.
type scanner struct {
	Options
	healthy lineSet
	// guarding maps settings to a copy in guard mode, since mode has no effect on a scan.
	guarding sync.Map
}

func (s *scanner) settingsFor(model hooks.Model) *hooks.Settings {
	own := s.Settings(model)
	copied, ok := s.guarding.Load(own)
	if !ok {
		guarding := *own
		guarding.Mode = hooks.ModeGuard
		copied, _ = s.guarding.LoadOrStore(own, &guarding)
	}
	return copied.(*hooks.Settings)
}

// Scan only reads. What it cannot read is among the report's problems, so it fails only when ctx is cancelled.
func Scan(ctx context.Context, o Options) (*report.Report, error) {
	found := newFinder(ctx)
	defer found.close()
	folder, _ := filepath.Abs(filepath.Join(o.Home, "sessions"))
	for _, given := range o.Paths {
		found.searchArgument(given, folder)
	}
	if len(o.Paths) == 0 {
		found.paths = []string{folder}
		if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) { // that the agent has not run yet is no error
			found.search(folder)
		}
	}
	if o.Progress == nil {
		o.Progress = func(int, int) {}
	}
	o.Progress(0, len(found.sessions))

	queue := make(chan *storedLog, len(found.sessions))
	for _, log := range found.sessions {
		queue <- log
	}
	close(queue)
	s, all, done := &scanner{Options: o}, newTotals(), 0
	var mutex sync.Mutex
	var workers sync.WaitGroup
	for range max(o.Workers, 1) {
		workers.Go(func() {
			var reader sessionlog.Reader
			for log := range queue {
				one, err := s.replay(ctx, &reader, log)
				if ctx.Err() != nil {
					return
				}
				mutex.Lock()
				all.add(one)
				found.problem(log.path, err)
				done++
				o.Progress(done, len(found.sessions))
				mutex.Unlock()
			}
		})
	}
	if workers.Wait(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	result := all.report(s)
	result.Paths, result.Missing, result.Problems, result.LogsRead = found.paths, found.missing, found.problems, len(found.sessions)
	slices.SortStableFunc(result.Problems, func(a, b report.Problem) int { return strings.Compare(a.File, b.File) })
	return result, nil
}

// replay returns what it could read, even with an error.
func (s *scanner) replay(ctx context.Context, reader *sessionlog.Reader, log *storedLog) (one *totals, err error) {
	one = new(totals)
	// A scan may run inside the live engine, which no log must bring down.
	defer func() {
		if fault := recover(); fault != nil {
			err = text.New("Repeat Guard failed on it: %v", "复读打断处理它时出错：%v", fault)
		}
	}()
	err = log.read(ctx, reader, func() error {
		h := log.header
		p := newPlayer(s, report.Session{ID: h.ID, File: log.path, Time: h.Created.UTC(), Subagent: h.Subagent, Parent: h.Parent, Agent: h.Agent})
		err := reader.Each(p.visit)
		p.play()
		one = p.close()
		return err
	})
	return one, err
}
