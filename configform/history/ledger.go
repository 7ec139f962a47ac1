// Package history keeps what the guard did, for every process that shares a home.
//
// A change is first written to a small file of its own in the journal, which waits for nobody.
// Soon after, whichever process gets the lock folds the journal into ledger.json.
package history

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"

	"github.com/gofrs/flock"
)

const (
	// keptUnwritten bounds the changes that wait in memory while the disk refuses them.
	keptUnwritten = 4000
	// closeWithin ends the wait for a disk that hangs.
	closeWithin = 2 * time.Second
)

// Ledger is one process's way to the counters and the history. It is safe for concurrent use.
type Ledger struct {
	path    string
	journal journal
	warn    func(text.Text)
	// alive is held from the first write on, and tells other processes that this one may yet settle its records.
	alive *flock.Flock

	// writing is held while changes move from unwritten to the journal, so that a reader sees each exactly once.
	writing sync.Mutex
	// folding keeps Close from leaving in the middle of a fold.
	folding sync.Mutex

	mu                sync.Mutex
	unwritten         []change
	writeDue          bool
	lastWritten       string // the name of this process's latest batch
	writeErr, foldErr error
	foldTimer         *time.Timer // set while a fold is planned
	nextFold          time.Time
	closed            bool
	viewed            *view
}

// view is a result of View, with a stamp of the files that it was made from.
type view struct {
	stamp    string
	contents *Contents
}

// Open creates no file until there is something to record. In the background it masks what an earlier release
// stored, and folds what other processes left. Each distinct problem goes to log once.
func Open(home string, log func(string)) *Ledger {
	folder := filepath.Join(home, disk.Folder)
	l := &Ledger{path: filepath.Join(folder, "ledger.json"), journal: journal(filepath.Join(folder, "journal")), warn: disk.OnceEach(log)}
	l.alive = flock.New(l.journal.path(rand.Text() + ".lock"))
	l.foldSoon()
	return l
}

// Add masks r, counts it and puts it in the history, setting its Time, and its ID if it has none.
// One whose ID is there already is left out. It never waits for the disk.
func (l *Ledger) Add(r hooks.Record) (id string) {
	r = fitToStore(r)
	r.ID, r.Time = cmp.Or(r.ID, rand.Text()), time.Now()
	if r.Kind == rule.Cut {
		r.Outcome = cmp.Or(r.Outcome, hooks.OutcomePending)
	}
	l.enqueue(change{Record: &r})
	return r.ID
}

// Amend records how things went after a record, which an earlier process may have added. It never waits for the disk.
func (l *Ledger) Amend(id string, later hooks.Amendment) {
	l.enqueue(change{ID: text.Clip(id, nameChars), Amendment: later})
}

func (l *Ledger) enqueue(next change) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unwritten = append(l.unwritten, next)
	if !l.writeDue {
		l.writeDue = true
		go l.write()
	}
}

// write moves the unwritten changes to the journal. What it cannot write waits for the next call.
func (l *Ledger) write() {
	l.writing.Lock()
	defer l.writing.Unlock()
	l.mu.Lock()
	b := newBatch(filepath.Base(l.alive.Path()), slices.Clone(l.unwritten))
	l.writeDue = false
	l.mu.Unlock()
	if len(b.Changes) == 0 {
		return
	}
	err := l.report(l.journal.write(b, l.alive))
	l.mu.Lock()
	if l.writeErr = err; err == nil {
		l.unwritten, l.lastWritten = slices.Clone(l.unwritten[len(b.Changes):]), b.name
	} else {
		l.unwritten = newest(l.unwritten, keptUnwritten)
	}
	l.mu.Unlock()
	l.foldSoon()
}

// Close writes what is left to the journal, and folds it unless the lock stays taken.
func (l *Ledger) Close() {
	l.mu.Lock()
	l.closed = true
	l.mu.Unlock()
	done := make(chan struct{})
	go func() {
		defer close(done)
		l.write()
		l.foldBeforeLeaving()
		l.alive.Close()
		_ = os.Remove(l.alive.Path())
	}()
	select {
	case <-done:
	case <-time.After(closeWithin):
		l.mu.Lock()
		lost := len(l.unwritten) > 0
		l.mu.Unlock()
		if lost {
			_ = l.report(text.New("Writing it took too long.", "写入超时。"))
		}
	}
}

// View returns everything recorded, wherever it is by now, and any reason that the file falls short of it.
// It costs little while nothing changes. Callers must not modify the result.
func (l *Ledger) View() (*Contents, error) {
	l.write()
	l.writing.Lock()
	defer l.writing.Unlock()
	l.mu.Lock()
	unwritten, viewed, problem := slices.Clone(l.unwritten), l.viewed, cmp.Or(l.writeErr, l.foldErr)
	l.mu.Unlock()
	names := l.journal.names()
	running, gone := l.journal.writers()
	if len(names)+len(gone) > 0 || problem != nil {
		l.foldSoon()
	}
	stamp := fmt.Sprint(names, running)
	if info, err := os.Stat(l.path); err == nil {
		stamp += fmt.Sprint(info.Size(), info.ModTime())
	}
	if viewed != nil && viewed.stamp == stamp && len(unwritten) == 0 {
		return viewed.contents, problem
	}
	// In this order, a batch that is folded meanwhile is found in the file.
	batches := l.journal.read(names)
	all, err := readFile(l.path)
	all.include(append(batches, batch{Changes: unwritten}), running)
	if err == nil && len(unwritten) == 0 && len(batches) == len(names) {
		l.mu.Lock()
		l.viewed = &view{stamp, &all.Contents}
		l.mu.Unlock()
	}
	return &all.Contents, cmp.Or(l.describe(err), problem)
}

// Warnings says why records are not reaching the disk, if they are not. It never waits for the disk.
func (l *Ledger) Warnings() []text.Text {
	l.mu.Lock()
	defer l.mu.Unlock()
	if problem := cmp.Or(l.writeErr, l.foldErr); problem != nil {
		return []text.Text{text.Of(problem)}
	}
	return nil
}

func (l *Ledger) describe(err error) error {
	if err == nil {
		return nil
	}
	return text.New("Cannot keep the counters and history in %s. %s", "无法把计数和历史保存到 %s。%s", l.path, err)
}

// report describes an error, and logs it.
func (l *Ledger) report(err error) error {
	if err = l.describe(err); err != nil {
		l.warn(text.Of(err))
	}
	return err
}
