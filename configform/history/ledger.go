package history

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"path/filepath"
	"sync"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"

	"github.com/rogpeppe/go-internal/robustio"
	"github.com/tidwall/gjson"

	"dsh-repeat-guard/configform/internal/disk"
)

const (
	maxLedgerBytes = 8 << 20
	closePatience  = 2 * time.Second
)

var errDamagedLedger = text.New("It is damaged; delete it, or choose “Clear history” in Settings, to start a new one.",
	"它已损坏。删除它，或在设置中点击“清空历史”，即可重新开始记录。")

// Ledger keeps the counters and the history in a file that several processes share. It is safe for concurrent use.
// What cannot be written stays in memory, and is tried again with the next change and at Close.
type Ledger struct {
	path string
	warn func(text.Text)

	// disk is held while changes move from unwritten to the file, so that a reader sees each exactly once.
	disk sync.Mutex

	mu        sync.Mutex
	unwritten *Contents
	writeErr  error
	due       bool          // a write was asked for since the writer last began one
	writer    chan struct{} // closed when the background writer ends; nil while there is none
}

// Open touches no file until there is something to record. Each distinct problem goes to warn once.
func Open(dshHome string, warn func(string)) *Ledger {
	return &Ledger{path: filepath.Join(dshHome, disk.Folder, "ledger.json"), warn: disk.OnceEach(warn), unwritten: newContents()}
}

// Add counts r and puts it in the history, setting its ID and Time. It never waits for the disk.
func (l *Ledger) Add(r hooks.Record) (id string) {
	r = bounded(r)
	r.ID = rand.Text()
	if r.Kind == rule.Cut {
		r.Outcome = cmp.Or(r.Outcome, hooks.OutcomePending)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	r.Time = time.Now()
	l.unwritten.add(r)
	l.writeSoon()
	return r.ID
}

// Settle records how things went after a record, which an earlier process may have added. It never waits for the disk.
func (l *Ledger) Settle(id string, outcome hooks.Outcome) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.unwritten.settle(settlement{id, outcome})
	l.writeSoon()
}

// Close writes what is left, and waits at most 2 seconds for that.
func (l *Ledger) Close() {
	l.mu.Lock()
	l.writeSoon()
	writer := l.writer
	l.mu.Unlock()
	if writer == nil {
		return
	}
	select {
	case <-writer:
	case <-time.After(closePatience):
		l.warn(text.Of(l.describe(text.New("Writing it took too long.", "写入超时。"))))
	}
}

// writeSoon needs l.mu. Changes that arrive during one write share the next, so a burst costs few writes.
func (l *Ledger) writeSoon() {
	if l.unwritten.empty() {
		return
	}
	l.due = true
	if l.writer != nil {
		return
	}
	l.writer = make(chan struct{})
	go func() {
		for l.takeTurn() {
			if err := l.write(nil, false); err != nil {
				l.warn(text.Of(l.describe(err)))
			}
			time.Sleep(2 * disk.LockRetry) // lets a waiting process have the lock
		}
	}()
}

// takeTurn reports whether the background writer has more to do, and retires it if not.
func (l *Ledger) takeTurn() bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	again := l.due && !l.unwritten.empty()
	l.due = false
	if !again {
		close(l.writer)
		l.writer = nil
	}
	return again
}

// write moves the unwritten changes into the file, applying edit, if any, after them.
func (l *Ledger) write(edit func(*Contents), replaceDamaged bool) error {
	err := disk.WithLock(l.path, func() error {
		l.disk.Lock()
		defer l.disk.Unlock()
		stored, err := l.read()
		if err != nil && (!replaceDamaged || !errors.Is(err, errDamagedLedger)) {
			return err
		}
		l.mu.Lock()
		changes := l.unwritten
		l.unwritten = newContents()
		l.mu.Unlock()

		stored.merge(changes)
		if edit != nil {
			edit(stored)
		}
		if err = disk.Replace(l.path, disk.Encode(stored)); err != nil {
			l.mu.Lock()
			changes.merge(l.unwritten)
			l.unwritten = changes
			l.mu.Unlock()
		}
		return err
	})
	l.mu.Lock()
	defer l.mu.Unlock()
	l.writeErr = nil
	if !l.unwritten.empty() {
		l.writeErr = err
	}
	return err
}

// read returns an empty book along with any error.
func (l *Ledger) read() (*Contents, error) {
	content, err := disk.Read(l.path, maxLedgerBytes, robustio.ReadFile)
	if err != nil || len(content) == 0 {
		return newContents(), err
	}
	if content, err = disk.Decode(content); err != nil {
		return newContents(), errDamagedLedger
	}
	// The version comes first: a newer format may not decode at all.
	if gjson.GetBytes(content, "version").Float() > disk.Version {
		return newContents(), disk.ErrNewer
	}
	var decoded Contents
	if json.Unmarshal(content, &decoded) != nil || decoded.Version != disk.Version {
		return newContents(), errDamagedLedger
	}
	stored := newContents()
	stored.Since = decoded.Since
	stored.merge(&decoded)
	return stored, nil
}

// View returns everything recorded, written or not, and any reason that the file falls short of it.
func (l *Ledger) View() (*Contents, error) {
	l.disk.Lock()
	defer l.disk.Unlock()
	all, err := l.read()
	l.mu.Lock()
	defer l.mu.Unlock()
	all.merge(l.unwritten)
	if l.writeErr != nil {
		l.writeSoon()
	}
	return all, l.describe(cmp.Or(err, l.writeErr))
}

func (l *Ledger) describe(err error) error {
	if err == nil {
		return nil
	}
	return text.New("Cannot keep the counters and history in %s. %s", "无法把计数和历史保存到 %s。%s", l.path, err)
}

// ResetCounts zeroes the counters.
func (l *Ledger) ResetCounts() error {
	return l.describe(l.write(func(b *Contents) { b.Counts, b.Since = map[string]int{}, time.Now() }, false))
}

// Clear forgets all but the counters.
func (l *Ledger) Clear() error { return l.describe(l.write((*Contents).clearHistory, true)) }
