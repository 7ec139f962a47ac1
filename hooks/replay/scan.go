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
	healthy *lineSet
}

// Scan only reads. What it cannot read is among the report's problems, so it fails only when ctx is cancelled.
func Scan(ctx context.Context, o Options) (*report.Report, error) {
	found := newFinder(ctx)
	defer found.close()
	for _, path := range o.Paths {
		found.search(path)
	}
	logs := found.logs()
	queue := make(chan *storedLog, len(logs))
	for _, log := range logs {
		queue <- log
	}
	close(queue)
	if o.Progress == nil {
		o.Progress = func(int, int) {}
	}
	o.Progress(0, len(logs))

	s, all, done := &scanner{o, new(lineSet)}, newTotals(), 0
	var mutex sync.Mutex
	var workers sync.WaitGroup
	for range max(o.Workers, 1) {
		workers.Go(func() {
			var reader dshlog.Reader
			for log := range queue {
				one, err := s.replay(ctx, &reader, log)
				if ctx.Err() != nil {
					return
				}
				mutex.Lock()
				all.add(one)
				found.problem(log.path, err)
				done++
				o.Progress(done, len(logs))
				mutex.Unlock()
			}
		})
	}
	if workers.Wait(); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	result := all.report(s)
	result.Problems, result.LogsRead = found.problems, len(logs)
	slices.SortStableFunc(result.Problems, func(a, b report.Problem) int { return strings.Compare(a.File, b.File) })
	return result, nil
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
		session := newReplay(s, log.path, log.header)
		err := reader.Each(session.visit)
		one = session.finish()
		return err
	})
	return one, err
}
