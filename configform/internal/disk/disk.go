// Package disk reads and writes the small files that several processes share.
package disk

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"dsh-repeat-guard/hooks/text"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"
)

const (
	// Folder is where they are, in the agent's home.
	Folder = "repeat-guard"
	// Version is stored in every file. It rises only when an earlier release would misread or damage the file.
	Version = 1
	// A lock is held for milliseconds, so a longer wait means that its holder is frozen.
	longestLockWait = 3 * time.Second
	lockRetry       = 2 * time.Millisecond
)

// ErrLocked means that a lock could not be had.
var ErrLocked = text.New("Another process is holding its lock.", "另一个进程正占用它的锁。")

// ErrNewer is the error of a file with a later Version.
var ErrNewer = text.New("It was written by a newer release of Repeat Guard; upgrade to use it.",
	"它由更新版本的复读打断写入，请升级后再使用。")

// Read returns nil for a file that does not exist. Its caller chooses robustio.ReadFile, which waits out
// a Windows sharing violation, or os.ReadFile, which never waits.
func Read(path string, limit int64, read func(string) ([]byte, error)) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, text.New("It is not a regular file.", "它不是普通文件。")
	case info.Size() > limit:
		return nil, TooLarge(limit)
	}
	return read(path)
}

// TooLarge is the error of a file past its limit.
func TooLarge(limit int64) text.Text {
	return text.New("It is larger than the limit of %d MiB.", "它超过了 %d MiB 的大小上限。", limit>>20)
}

// WithLock runs change while no other process or goroutine may change path.
// The system drops the lock when its holder dies, so none is ever stale.
func WithLock(path string, change func() error) error {
	for start := time.Now(); ; time.Sleep(lockRetry) {
		if err := WithFreeLock(path, change); !errors.Is(err, ErrLocked) || time.Since(start) > longestLockWait {
			return err
		}
	}
}

// WithFreeLock is WithLock without the wait.
func WithFreeLock(path string, change func() error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	lock := flock.New(path + ".lock")
	defer lock.Close()
	if locked, err := lock.TryLock(); !locked {
		return cmp.Or[error](err, ErrLocked)
	}
	return change()
}

// Create writes a new file, readable by its owner alone. Once it returns, the content outlives the process.
// Flushing it against a power cut goes on in the background, since that can take seconds on a busy disk.
func Create(path string, content []byte) error {
	file, err := create(path, content)
	if err == nil {
		go func() { _ = flush(file) }()
	}
	return err
}

func create(path string, content []byte) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	makePrivate(path)
	if _, err = file.Write(content); err != nil {
		file.Close()
		os.Remove(path)
	}
	return file, err
}

func flush(file *os.File) error { return cmp.Or(file.Sync(), file.Close()) }

// Replace leaves either the old content or the new, readable by its owner alone. The caller holds the lock,
// so the temporary file can have one name, and a kill leaves no growing litter.
func Replace(path string, content []byte) error {
	// People link their settings into a dotfiles repository: write through the link.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	temporary := path + ".tmp"
	defer os.Remove(temporary)
	file, err := create(temporary, content)
	if err == nil {
		err = flush(file)
	}
	if err != nil {
		return err
	}
	// Windows refuses to replace a file that a reader or a virus scanner has open; robustio retries for 2 seconds.
	return robustio.Rename(temporary, path)
}

// Encode writes JSON for people to read and edit.
func Encode(value any) []byte {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return out.Bytes()
}

// Decode honours a byte-order mark, and refuses other encodings: GBK read as UTF-8 gives phrases that never hit.
func Decode(content []byte) ([]byte, error) {
	plain, err := io.ReadAll(text.Decode(bytes.NewReader(content)))
	if err != nil {
		return nil, text.New("Its encoding is not UTF-8; save it as UTF-8.", "它的编码不是 UTF-8，请另存为 UTF-8。")
	}
	return plain, nil
}
