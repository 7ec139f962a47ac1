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
	"time"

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
	// Unmatched holds amendments that were folded before their records.
	Unmatched []change `json:"unmatched,omitempty"`
	// Writers names, for each pending record, the process that added it.
	Writers map[string]string `json:"writers,omitempty"`
}

// readFile returns no records along with an error, but any counters that can still be read.
func readFile(path string) (*file, error) {
	stored := &file{Contents: newContents(), Writers: map[string]string{}}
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
	maps.Copy(stored.Writers, decoded.Writers)
	stored.Since, stored.Folded, stored.Unmatched = decoded.Since, decoded.Folded, decoded.Unmatched
	stored.History = append(append(stored.History, decoded.Earlier...), decoded.History...)
	if decoded.Revision < revision {
		stored.upgrade(decoded.Revision)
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

// include applies the batches that the file lacks, and settles what the writers that are gone have left pending.
// It reports whether anything changed.
func (f *file) include(batches []batch, running []string) bool {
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
			for _, next := range b.Changes {
				if next.Record != nil && b.Writer != "" {
					f.Writers[next.Record.ID] = b.Writer
				}
			}
		}
		names = append(names, b.name)
	}
	gone := slices.DeleteFunc(f.Folded, func(name string) bool { return slices.Contains(names, name) })
	f.Folded = append(newest(gone, remembered), names...)
	f.Unmatched = newest(f.apply(slices.Concat(f.Unmatched, changes)), keptRecords)
	return f.settleAbandoned(running) || len(changes) > 0
}

// settleAbandoned loses nothing if an engine was only replaced: the next one's amendment overrules it.
func (f *file) settleAbandoned(running []string) (settled bool) {
	// An earlier release does not say who wrote a record.
	const longestPending = time.Hour
	writers := map[string]string{}
	for i, r := range f.History {
		switch writer, known := f.Writers[r.ID]; {
		case r.Outcome != hooks.OutcomePending:
		case slices.Contains(running, writer):
			writers[r.ID] = writer
		case known || time.Since(r.Time).Abs() > longestPending:
			f.amend(&f.History[i], hooks.Amendment{Outcome: hooks.OutcomeInterrupted})
			settled = true
		}
	}
	f.Writers = writers
	return settled
}

func (f file) encode() []byte {
	f.Earlier, f.History = oldest(f.History, latestRecords), newest(f.History, latestRecords)
	return disk.Encode(f)
}
