//go:build unix

package configform

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestOnlyTheOwnerMayReadTheHistory(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	e := start(t, newHome(t))
	e.cut()
	check(t, os.Chmod(e.ledger.path, 0o644)) // as a restored backup may be
	e.cut()
	for path, want := range map[string]os.FileMode{e.ledger.path: 0o600, filepath.Dir(e.ledger.path): 0o700} {
		info, err := os.Stat(path)
		check(t, err)
		equal(t, info.Mode().Perm(), want)
	}
}

func TestReadOnlyFolder(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root ignores mode bits; TestReadOnlyDisk covers this")
	}
	home := newHome(t)
	folder := filepath.Join(home, folderName)
	survivesUnwritableHome(t, home, "permission denied", func() func() {
		check(t, os.Chmod(folder, 0o500))
		return func() { check(t, os.Chmod(folder, 0o700)) }
	})
}

func TestSaveWritesThroughASymbolicLink(t *testing.T) {
	e, target := startWith(t, ""), filepath.Join(t.TempDir(), "dotfile.json")
	write(t, target, `{"threshold": 2}`)
	check(t, os.Remove(e.store.path))
	check(t, os.Symlink(target, e.store.path))
	e.ask("save", `{"values": {"mode": "off"}}`)
	equalJSON(t, read(t, target), `{"version": 1, "threshold": 2, "mode": "off"}`)
}

func TestAPipeInPlaceOfTheSettingsIsNotWaitedOn(t *testing.T) {
	e := startWith(t, `{"threshold": 2}`)
	check(t, os.Remove(e.store.path))
	check(t, syscall.Mkfifo(e.store.path, 0o600))
	equal(t, e.store.Current().Threshold, 2)
	e.wantOneWarning("not a regular file")
}
