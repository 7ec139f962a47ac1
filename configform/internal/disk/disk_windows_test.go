package disk

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/robustio"
	"golang.org/x/sys/windows"

	kit "dsh-repeat-guard/configform/internal/testkit"
)

// holdOpen opens a file for a moment as an editor or a virus scanner does, sharing only the given access.
func holdOpen(t *testing.T, path string, share uint32) {
	name, err := windows.UTF16PtrFromString(path)
	kit.Check(t, err)
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, 0, 0)
	kit.Check(t, err)
	time.AfterFunc(200*time.Millisecond, func() { _ = windows.CloseHandle(handle) })
}

func TestOnlyTheOwnerMayReadAFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	kit.Check(t, Replace(path, nil))
	descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	kit.Check(t, err)
	access, _, err := descriptor.DACL()
	kit.Check(t, err)
	kit.Contains(t, descriptor.String(), "D:P")
	kit.Equal(t, access.AceCount, 2)
}

func TestReadsAndWritesSurviveASharingViolation(t *testing.T) {
	for _, share := range []uint32{0, windows.FILE_SHARE_READ} {
		path := filepath.Join(t.TempDir(), "file")
		kit.Write(t, path, "old")
		holdOpen(t, path, share)
		kit.Check(t, Replace(path, []byte("new")))
		holdOpen(t, path, share)
		content, err := Read(path, 1<<20, robustio.ReadFile)
		kit.Check(t, err)
		kit.Equal(t, string(content), "new")
	}
}
