// Package replay plays dsh's session logs to the guard, and reports where they spun.
package replay

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/replay/dshlog"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/text"
)

// Options say what to scan, and how.
type Options struct {
	// Paths are logs, zips that dsh exported, or folders to search for both.
	Paths []string
	// Since leaves out earlier events.
	Since time.Time
	// Settings is called from every worker.
	Settings func(model string) *hooks.Settings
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
	// endings maps each subagent that the guard would have ended to the words that its parent would then have got.
	endings sync.Map
}

func (s *scanner) settingsFor(model string) *hooks.Settings {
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
	for _, path := range o.Paths {
		found.search(path)
	}
	logs := found.logs()
	if o.Progress == nil {
		o.Progress = func(int, int) {}
	}
	o.Progress(0, len(logs))

	s, all, done := &scanner{Options: o}, newTotals(), 0
	var mutex sync.Mutex
	s.replayAll(ctx, logs, func(log *storedLog, one *totals, err error) {
		mutex.Lock()
		defer mutex.Unlock()
		all.add(one)
		found.problem(log.path, err)
		done++
		o.Progress(done, len(logs))
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	result := all.report(s)
	result.Problems, result.LogsRead = found.problems, len(logs)
	slices.SortStableFunc(result.Problems, func(a, b report.Problem) int { return strings.Compare(a.File, b.File) })
	return result, nil
}

// replayAll takes the logs a depth at a time, so that every subagent is done before its parent.
func (s *scanner) replayAll(ctx context.Context, logs []*storedLog, done func(*storedLog, *totals, error)) {
	queue := make(chan *storedLog)
	defer close(queue)
	var running sync.WaitGroup
	for range max(s.Workers, 1) {
		go func() {
			var reader dshlog.Reader
			for log := range queue {
				if one, err := s.replay(ctx, &reader, log); ctx.Err() == nil {
					done(log, one, err)
				}
				running.Done()
			}
		}()
	}
	depth := -1
	for _, log := range logs {
		if log.header.Depth != depth {
			running.Wait()
		}
		if depth = log.header.Depth; ctx.Err() == nil {
			running.Add(1)
			queue <- log
		}
	}
	running.Wait()
}

// replay returns what it could read, even with an error.
func (s *scanner) replay(ctx context.Context, reader *dshlog.Reader, log *storedLog) (one *totals, err error) {
	one = new(totals)
	// A scan may run inside the live engine, which no log must bring down.
	defer func() {
		if fault := recover(); fault != nil {
			err = text.New("Repeat Guard failed on it: %v", "复读打断处理它时出错：%v", fault)
		}
	}()
	err = log.read(ctx, reader, func() error {
		session := newSession(s, log.path, log.header)
		err := reader.Each(session.visit)
		one = session.finish()
		return err
	})
	return one, err
}
