package history

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"math"
	"os"
	"slices"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"

	"github.com/rogpeppe/go-internal/robustio"
)

const (
	maxLedgerBytes = 32 << 20
	// Scripts read the file's "history", which has always held this many.
	latestRecords = 200
)

var (
	startAnew    = text.New("Delete it, or choose “Clear history” in Settings, to start a new one.", "删除它，或在设置中点击“清空历史”，即可重新开始记录。")
	errDamaged   = text.New("It is damaged.", "它已损坏。").Then(startAnew)
	errOversized = disk.TooLarge(maxLedgerBytes).Then(startAnew)
)

// file is the content of ledger.json.
type file struct {
	Contents
	// Earlier holds the records before those of History, but only on disk.
	Earlier []hooks.Record `json:"earlier,omitempty"`
	// Folded names the latest batches that the file includes, since one outlives a crash just after the write.
	Folded []string `json:"folded,omitempty"`
}

// readFile returns no records along with an error, but any counters that can still be read.
func readFile(path string) (*file, error) {
	stored := &file{Contents: newContents()}
	head, err := readHead(path)
	if err != nil || head == nil {
		return stored, err
	}
	if head.Version > disk.Version {
		return stored, disk.ErrNewer
	}
	maps.Copy(stored.Counts, head.Counts)
	stored.Since = head.Since
	if info, err := os.Stat(path); err == nil && info.Size() > maxLedgerBytes {
		return stored, errOversized
	}
	content, err := disk.Read(path, maxLedgerBytes, robustio.ReadFile)
	if err != nil {
		return stored, err
	}
	var decoded file
	content, _ = disk.Decode(content)
	if err := json.Unmarshal(content, &decoded); decoded.Version > disk.Version {
		return stored, disk.ErrNewer
	} else if err != nil || decoded.Version != disk.Version {
		return stored, errDamaged
	}
	// Copying leaves no map nil.
	maps.Copy(stored.Counts, decoded.Counts)
	maps.Copy(stored.Days, decoded.Days)
	maps.Copy(stored.Quarters, decoded.Quarters)
	maps.Copy(stored.Sessions, decoded.Sessions)
	stored.Since, stored.Folded = decoded.Since, decoded.Folded
	stored.History = append(append(stored.History, decoded.Earlier...), decoded.History...)
	if decoded.Revision < revision {
		stored.upgrade()
	}
	return stored, nil
}

// readHead reads the small fields at the start of a ledger of any size or state. It is nil for a missing or empty one.
func readHead(path string) (*Contents, error) {
	const headBytes = 8 << 10
	start, err := disk.Read(path, math.MaxInt64, func(path string) ([]byte, error) {
		in, err := os.Open(path)
		if robustio.IsEphemeralError(err) {
			return robustio.ReadFile(path)
		} else if err != nil {
			return nil, err
		}
		defer in.Close()
		return io.ReadAll(io.LimitReader(in, headBytes))
	})
	if err != nil || len(start) == 0 {
		return nil, err
	}
	var head Contents
	fields := map[json.Token]any{"version": &head.Version, "counts": &head.Counts, "since": &head.Since, "revision": &head.Revision}
	decoder := json.NewDecoder(text.Decode(bytes.NewReader(start)))
	_, err = decoder.Token()
	for err == nil && decoder.More() {
		key, _ := decoder.Token()
		err = decoder.Decode(cmp.Or(fields[key], any(new(json.RawMessage))))
	}
	return &head, nil
}

// include applies the batches that the file lacks, and reports whether there were any.
func (f *file) include(batches []batch) bool {
	// A reader may have read a batch a few folds before it reads the file.
	const remembered = 64
	var changes []change
	var names []string
	folded := map[string]bool{}
	for _, name := range f.Folded {
		folded[name] = true
	}
	for _, b := range batches {
		if !folded[b.name] {
			changes = append(changes, b.Changes...)
		}
		names = append(names, b.name)
	}
	gone := slices.DeleteFunc(f.Folded, func(name string) bool { return slices.Contains(names, name) })
	f.Folded = append(newest(gone, remembered), names...)
	f.apply(changes)
	return len(changes) > 0
}

func (f file) encode() []byte {
	f.Earlier, f.History = oldest(f.History, latestRecords), newest(f.History, latestRecords)
	return disk.Encode(f)
}
