package history

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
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

// awaitFlushes waits until no file in home is open: one that is flushed in the background holds its space, and its mount.
func awaitFlushes(home string) {
	for range 3000 {
		open, _ := filepath.Glob("/proc/self/fd/*")
		if !slices.ContainsFunc(open, func(fd string) bool { target, _ := os.Readlink(fd); return strings.HasPrefix(target, home) }) {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
}

func TestFullDisk(t *testing.T) {
	home := smallDisk(t)
	filler := filepath.Join(home, "filler")
	survivesUnwritableHome(t, home, "no space left on device", func() func() {
		awaitFlushes(home)
		if os.WriteFile(filler, make([]byte, 1<<20), 0o600) == nil {
			t.Fatal("the disk did not fill")
		}
		return func() { kit.Check(t, os.Remove(filler)) }
	})
}

func TestReadOnlyDisk(t *testing.T) {
	home := smallDisk(t)
	survivesUnwritableHome(t, home, "read-only file system", func() func() {
		awaitFlushes(home)
		kit.Check(t, syscall.Mount("", home, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
		return func() { kit.Check(t, syscall.Mount("", home, "", syscall.MS_REMOUNT, "")) }
	})
}
