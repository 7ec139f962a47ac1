//go:build unix

package history

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	kit "dsh-repeat-guard/configform/internal/testkit"
)

func TestOnlyTheOwnerMayReadTheHistory(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0))
	home := kit.NewHome(t)
	l := cutAndExit(t, home)
	kit.Check(t, os.Chmod(l.path, 0o644)) // as a restored backup may be
	cutAndExit(t, home)
	l.Add(aCut)
	l.write()
	for path, want := range map[string]os.FileMode{
		l.path: 0o600, l.journal.path(l.lastWritten): 0o600, string(l.journal): 0o700, filepath.Dir(l.path): 0o700,
	} {
		info, err := os.Stat(path)
		kit.Check(t, err)
		kit.Equal(t, info.Mode().Perm(), want)
	}
}

func TestReadOnlyFolder(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root ignores mode bits; TestReadOnlyDisk covers this")
	}
	home := kit.NewHome(t)
	folder := filepath.Join(home, "repeat-guard")
	chmod := func(mode os.FileMode) {
		kit.Check(t, os.Chmod(folder, mode))
		kit.Check(t, os.Chmod(filepath.Join(folder, "journal"), mode))
	}
	survivesUnwritableHome(t, home, "permission denied", func() func() {
		chmod(0o500)
		return func() { chmod(0o700) }
	})
}
