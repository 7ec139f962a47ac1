package configform

import (
	"testing"
	"time"

	"golang.org/x/sys/windows"
)

// holdOpen opens a file for a moment as an editor or a virus scanner does, sharing only the given access.
func holdOpen(t *testing.T, path string, share uint32) {
	name, err := windows.UTF16PtrFromString(path)
	check(t, err)
	handle, err := windows.CreateFile(name, windows.GENERIC_READ, share, nil, windows.OPEN_EXISTING, 0, 0)
	check(t, err)
	time.AfterFunc(200*time.Millisecond, func() { _ = windows.CloseHandle(handle) })
}

func TestWritesSurviveASharingViolation(t *testing.T) {
	for _, share := range []uint32{0, windows.FILE_SHARE_READ} {
		e := startWith(t, `{"threshold": 2}`)
		holdOpen(t, e.store.path, share)
		equal(t, e.store.Current().Threshold, 2)
		equal(t, e.ask("save", `{"values": {"mode": "off"}}`).Get("saved").Bool(), true)
		equalJSON(t, read(t, e.store.path), `{"version": 1, "threshold": 2, "mode": "off"}`)

		e.cut()
		holdOpen(t, e.ledger.path, share)
		e.cut()
		equal(t, start(t, e.home).count(), 2)
	}
}

func TestOnlyTheOwnerMayReadTheHistory(t *testing.T) {
	e := start(t, newHome(t))
	e.cut()
	descriptor, err := windows.GetNamedSecurityInfo(e.ledger.path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	check(t, err)
	access, _, err := descriptor.DACL()
	check(t, err)
	contains(t, descriptor.String(), "D:P")
	equal(t, access.AceCount, 2)
}
