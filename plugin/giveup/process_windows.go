package giveup

import (
	"os"
	"syscall"

	"golang.org/x/sys/windows"
)

// detached has a console of its own with no window, which the program inherits. With no console at all,
// the program would open one.
func detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW | windows.CREATE_NEW_PROCESS_GROUP}
}

// enclose returns a function that kills this process and all that it starts from now on.
func enclose() (killAll func()) {
	job, err := windows.CreateJobObject(nil, nil)
	if err == nil {
		_ = windows.AssignProcessToJobObject(job, windows.CurrentProcess())
	}
	return func() {
		_ = windows.TerminateJobObject(job, 1)
		os.Exit(1)
	}
}
