package history

import (
	"errors"
	"os"
	"time"

	"dsh-repeat-guard/configform/internal/disk"
)

const (
	// foldDelay lets a record and its outcome share a fold.
	foldDelay = 100 * time.Millisecond
	// A fold rewrites the ledger, so after one the next waits this long for each byte: 5 seconds for a megabyte.
	restPerByte = 5 * time.Microsecond
	longestRest = 5 * time.Second
	lockedRest  = 500 * time.Millisecond
	// A leaving process waits this long for a fold by another, so that a script finds its records in the file.
	// They are safe in the journal either way.
	leavingWait = 250 * time.Millisecond
)

// ResetCounts zeroes the counters.
func (l *Ledger) ResetCounts() error {
	return l.edit(false, func(c *Contents) { c.Counts, c.Since = map[string]int{}, time.Now() })
}

// Clear erases all but the counters. It replaces a damaged ledger too, whatever its size.
func (l *Ledger) Clear() error {
	return l.edit(true, func(c *Contents) {
		cleared := newContents()
		cleared.Counts, cleared.Since = c.Counts, c.Since
		*c = cleared
	})
}

func (l *Ledger) edit(replaceDamaged bool, edit func(*Contents)) error {
	l.write()
	err := disk.WithLock(l.path, func() error {
		stored, err := readFile(l.path)
		if err != nil && (!replaceDamaged || !errors.Is(err, errDamaged) && !errors.Is(err, errOversized)) {
			return err
		}
		l.includeJournal(stored)
		edit(&stored.Contents)
		return l.replace(stored)
	})
	if err == nil {
		l.mu.Lock()
		l.foldErr, l.viewed = nil, nil
		l.mu.Unlock()
	}
	return l.describe(err)
}

// includeJournal looks for the writers after the batches, since a writer takes its lock before it writes one.
func (l *Ledger) includeJournal(stored *file) (changed bool) {
	batches := l.journal.read(l.journal.names())
	running, gone := l.journal.writers()
	for _, name := range gone {
		l.journal.remove(name)
	}
	return stored.include(batches, running)
}

// replace writes the ledger, and removes the batches that it now includes. The caller holds the lock.
func (l *Ledger) replace(stored *file) error {
	content := stored.encode()
	l.rest(min(longestRest, restPerByte*time.Duration(len(content))))
	if err := disk.Replace(l.path, content); err != nil {
		return err
	}
	l.removeFolded(stored)
	return nil
}

func (l *Ledger) removeFolded(stored *file) {
	for _, name := range stored.Folded {
		l.journal.remove(name)
	}
}

func (l *Ledger) rest(duration time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.nextFold = time.Now().Add(duration)
}

// isOutdated reports whether an earlier release wrote the file last.
func (l *Ledger) isOutdated() bool {
	head, _ := readHead(l.path)
	return head != nil && head.Version <= disk.Version && head.Revision < revision
}

// fold never waits for the lock. With again, there may be more to fold: a process that found the lock
// taken leaves its batches to the holder.
func (l *Ledger) fold() (again bool, err error) {
	outdated := l.isOutdated()
	if _, gone := l.journal.writers(); outdated || len(gone)+len(l.journal.names()) > 0 {
		err = disk.WithFreeLock(l.path, func() error {
			stored, err := readFile(l.path)
			if err != nil {
				return err
			}
			if again = l.includeJournal(stored); again || outdated {
				return l.replace(stored)
			}
			l.removeFolded(stored)
			return nil
		})
	}
	if errors.Is(err, disk.ErrLocked) {
		return true, err
	}
	problem := l.report(err)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.foldErr = problem
	return err == nil && (again || outdated), err
}

func (l *Ledger) foldSoon() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.foldTimer != nil || l.closed {
		return
	}
	l.foldTimer = time.AfterFunc(max(foldDelay, time.Until(l.nextFold)), func() {
		l.folding.Lock()
		defer l.folding.Unlock()
		l.mu.Lock()
		closed := l.closed
		l.mu.Unlock()
		if closed {
			return
		}
		again, err := l.fold()
		l.journal.prune()
		if err != nil {
			l.rest(lockedRest)
		}
		l.mu.Lock()
		l.foldTimer = nil
		l.mu.Unlock()
		if again {
			l.foldSoon()
		}
	})
}

func (l *Ledger) foldBeforeLeaving() {
	l.folding.Lock()
	defer l.folding.Unlock()
	defer l.journal.prune()
	for start := time.Now(); time.Since(start) < closeWithin; {
		again, err := l.fold()
		if !again || err != nil && (time.Since(start) > leavingWait || !l.isLastBatchWaiting()) {
			return
		}
		if err != nil {
			time.Sleep(10 * time.Millisecond)
		}
	}
}

func (l *Ledger) isLastBatchWaiting() bool {
	l.mu.Lock()
	name := l.lastWritten
	l.mu.Unlock()
	_, err := os.Stat(l.journal.path(name))
	return name != "" && err == nil
}
