package store

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/hooks"
)

func TestSavesAtOnceKeepEachOthersChanges(t *testing.T) {
	home := kit.NewHome(t)
	var saves sync.WaitGroup
	for _, key := range []string{"threshold", "maxSteps", "maxFailures", "maxResumes"} {
		saves.Go(func() {
			if err := start(home).Update(set(key, 50.0)); err != nil {
				t.Error(err)
			}
		})
	}
	saves.Wait()
	kit.EqualJSON(t, kit.Read(t, Path(home)), `{"version": 1, "threshold": 50, "maxSteps": 50, "maxFailures": 50, "maxResumes": 50}`)
}

func TestReplacingABrokenFileKeepsWhatIsGood(t *testing.T) {
	for broken, want := range map[string]string{
		`{"threshold": 0, "phrases": ["a", 1], "later": 1}`: `{"version": 1, "threshold": 2, "phrases": ["a"], "later": 1, "maxSteps": 9}`,
		`{"threshold": 3, "mode": "off", oops`:              `{"version": 1, "threshold": 3, "mode": "off", "maxSteps": 9}`,
	} {
		e := startWith(t, `{"threshold": 2}`)
		kit.Write(t, e.saved.path, broken)
		_, err := e.ReplaceBroken(set("maxSteps", 9.0))
		kit.Check(t, err)
		kit.EqualJSON(t, kit.Read(t, e.saved.path), want)
	}
}

func TestNoBackupIsOverwritten(t *testing.T) {
	e := startWith(t, "")
	for _, c := range [][2]string{{"first", ".broken"}, {"second", ".broken.2"}, {"first", ".broken"}, {"third", ".broken.3"}} {
		kit.Write(t, e.saved.path, c[0])
		backup, err := e.ReplaceBroken(set("mode", "off"))
		kit.Check(t, err)
		kit.Equal(t, []string{backup, kit.Read(t, backup)}, []string{e.saved.path + c[1], c[0]})
	}
	kit.Equal(t, kit.Read(t, e.saved.path+".broken.2"), "second")
}

func TestASaveThatCannotStartLosesNothing(t *testing.T) {
	e := startWith(t, `{"threshold": 2}`)
	kit.Write(t, filepath.Join(e.saved.path+".tmp", "file"), "")
	kit.Contains(t, fmt.Sprint(e.Update(set("mode", "off"))), "Cannot save", ".tmp")
	kit.Equal(t, kit.Read(t, e.saved.path), `{"threshold": 2}`)
}

func TestSaveWritesThroughASymbolicLink(t *testing.T) {
	e, target := startWith(t, ""), filepath.Join(t.TempDir(), "dotfile.json")
	kit.Write(t, target, `{"threshold": 2}`)
	kit.Check(t, os.Remove(e.saved.path))
	if os.Symlink(target, e.saved.path) != nil || e.For(hooks.Model{}).Threshold != 2 {
		t.Skip("this user cannot make a symbolic link")
	}
	kit.Check(t, e.Update(set("mode", "off")))
	kit.EqualJSON(t, kit.Read(t, target), `{"version": 1, "threshold": 2, "mode": "off"}`)
}
