//go:build unix

package store

import (
	"os"
	"syscall"
	"testing"

	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/hooks"
)

func TestAPipeInPlaceOfTheSettingsIsNotWaitedOn(t *testing.T) {
	e := startWith(t, `{"threshold": 2}`)
	kit.Check(t, os.Remove(e.saved.path))
	kit.Check(t, syscall.Mkfifo(e.saved.path, 0o600))
	kit.Equal(t, e.For(hooks.Model{}).Threshold, 2)
	e.log.WantOne(t, "not a regular file")
}
