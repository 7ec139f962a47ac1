//go:build unix

package giveup

import (
	"os"
	"syscall"
)

// detached is out of reach of the terminal's hang-up and Ctrl-C, and leads its own process group.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

// enclose returns a function that kills this process and all that it starts from now on.
func enclose() (killAll func()) {
	return func() { _ = syscall.Kill(-os.Getpid(), syscall.SIGKILL) }
}
