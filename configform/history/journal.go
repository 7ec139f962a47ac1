package history

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"dsh-repeat-guard/configform/internal/disk"

	"github.com/gofrs/flock"
)

const (
	// keptBatches bounds the journal while the ledger cannot take it in.
	keptBatches = 5000
	// A batch that is still not whole after this long was cut short by a crash.
	abandonedAfter = 24 * time.Hour
)

// journal is the folder in which changes wait for the ledger. Each batch is a new file that is never edited,
// so writing one needs no lock.
type journal string

type batch struct {
	name     string
	Version  int      `json:"version"`
	Revision int      `json:"revision"`
	Writer   string   `json:"writer,omitempty"`
	Changes  []change `json:"changes"`
}

// newBatch gives names that sort by time.
func newBatch(writer string, changes []change) batch {
	return batch{fmt.Sprintf("%019d-%s.json", time.Now().UnixNano(), rand.Text()[:8]), disk.Version, revision, writer, changes}
}

func (j journal) path(name string) string { return filepath.Join(string(j), name) }

// write first takes the writer's lock, which the system drops when its process dies.
func (j journal) write(b batch, alive *flock.Flock) error {
	if err := os.MkdirAll(string(j), 0o700); err != nil {
		return err
	}
	_, _ = alive.TryLock() // without it, a pending record reads as interrupted until it is amended
	err := disk.Create(j.path(b.name), disk.Encode(b))
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err // with each batch's name in it, one lasting fault would be logged again and again
	}
	return err
}

// names lists the batches, oldest first.
func (j journal) names() []string { return j.ending(".json") }

func (j journal) ending(suffix string) (names []string) {
	entries, _ := os.ReadDir(string(j))
	for _, entry := range entries {
		if entry.Type().IsRegular() && strings.HasSuffix(entry.Name(), suffix) {
			names = append(names, entry.Name())
		}
	}
	return names
}

// read leaves out a batch that is gone, is being written, or is a newer release's.
func (j journal) read(names []string) (batches []batch) {
	for _, name := range names {
		b := batch{name: name}
		if content, _ := disk.Read(j.path(name), maxLedgerBytes, os.ReadFile); json.Unmarshal(content, &b) == nil && b.Version == disk.Version {
			for _, next := range b.Changes {
				if next.Record != nil && b.Revision < revision {
					*next.Record = fitToStore(*next.Record)
				}
			}
			batches = append(batches, b)
		}
	}
	return batches
}

// writers names the lock files of the processes that have written here, and have not left in good order.
func (j journal) writers() (running, gone []string) {
	for _, name := range j.ending(".lock") {
		probe := flock.New(j.path(name), flock.SetFlag(os.O_RDONLY))
		if free, _ := probe.TryRLock(); free {
			gone = append(gone, name)
		} else {
			running = append(running, name)
		}
		probe.Close()
	}
	return running, gone
}

// remove may fail, as it does on Windows for an open file. The next fold tries again.
func (j journal) remove(name string) { _ = os.Remove(j.path(name)) }

// prune removes the oldest batches beyond the limit, and those that a crash cut short.
func (j journal) prune() {
	names := j.names()
	for _, name := range oldest(names, keptBatches) {
		j.remove(name)
	}
	for _, name := range names {
		if info, err := os.Stat(j.path(name)); err == nil && time.Since(info.ModTime()) > abandonedAfter {
			if content, err := disk.Read(j.path(name), maxLedgerBytes, os.ReadFile); err == nil && !json.Valid(content) {
				j.remove(name)
			}
		}
	}
}
