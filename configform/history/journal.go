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
	name    string
	Version int      `json:"version"`
	Changes []change `json:"changes"`
}

// newBatch gives names that sort by time.
func newBatch(changes []change) batch {
	return batch{fmt.Sprintf("%019d-%s.json", time.Now().UnixNano(), rand.Text()[:8]), disk.Version, changes}
}

func (j journal) path(name string) string { return filepath.Join(string(j), name) }

func (j journal) write(b batch) error {
	if err := os.MkdirAll(string(j), 0o700); err != nil {
		return err
	}
	err := disk.Create(j.path(b.name), disk.Encode(b))
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		return onPath.Err // with each batch's name in it, one lasting fault would be logged again and again
	}
	return err
}

// names lists the batches, oldest first.
func (j journal) names() (names []string) {
	entries, _ := os.ReadDir(string(j))
	for _, entry := range entries {
		if entry.Type().IsRegular() && strings.HasSuffix(entry.Name(), ".json") {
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
			batches = append(batches, b)
		}
	}
	return batches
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
