package history

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	kit "dsh-repeat-guard/configform/internal/testkit"
)

// smallDisk mounts a real file system, since root ignores mode bits and nothing else fills up for real.
func smallDisk(t *testing.T) (home string) {
	home = kit.NewHome(t)
	kit.Check(t, os.Mkdir(home, 0o700))
	if err := syscall.Mount("tmpfs", home, "tmpfs", 0, "size=64k"); err != nil {
		t.Skipf("this user cannot mount a tmpfs: %v", err)
	}
	t.Cleanup(func() { kit.Check(t, syscall.Unmount(home, syscall.MNT_DETACH)) })
	return home
}

func TestFullDisk(t *testing.T) {
	home := smallDisk(t)
	filler := filepath.Join(home, "filler")
	survivesUnwritableHome(t, home, "no space left on device", func() func() {
		if os.WriteFile(filler, make([]byte, 1<<20), 0o600) == nil {
			t.Fatal("the disk did not fill")
		}
		return func() { kit.Check(t, os.Remove(filler)) }
	})
}

func TestReadOnlyDisk(t *testing.T) {
	home := smallDisk(t)
	survivesUnwritableHome(t, home, "read-only file system", func() func() {
		// It is busy while the ledger has a file open in the background.
		remount := func() error { return syscall.Mount("", home, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, "") }
		err := remount()
		for tries := 0; errors.Is(err, syscall.EBUSY) && tries < 3000; tries++ {
			time.Sleep(10 * time.Millisecond)
			err = remount()
		}
		kit.Check(t, err)
		return func() { kit.Check(t, syscall.Mount("", home, "", syscall.MS_REMOUNT, "")) }
	})
}
