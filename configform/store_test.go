package configform

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"
)

func TestAnUnusedHomeStaysUntouched(t *testing.T) {
	e := start(t, newHome(t))
	equal(t, *e.store.Current(), hooks.Defaults())
	equal(t, e.count(), 0)
	equal(t, e.store.Warnings("web"), []text.Text{})
	e.ledger.Close()
	if _, err := os.Stat(e.home); !os.IsNotExist(err) {
		t.Fatalf("the home was created: %v", err)
	}
}

func TestPointerChangesOnlyWithTheSettings(t *testing.T) {
	e := startWith(t, `{"threshold": 2}`)
	first := e.store.Current()
	write(t, e.store.path, `{ "threshold" : 2, "mode": "guard" }`)
	equal(t, e.store.Current() == first, true)
	check(t, os.Remove(e.store.path))
	equal(t, e.store.Current().Threshold, 1)
	equal(t, first.Threshold, 2)
}

func TestEditsOfTheSameSizeAndTimeAreSeen(t *testing.T) {
	e, now := startWith(t, `{}`), time.Now()
	for threshold := 2; threshold < 5; threshold++ {
		write(t, e.store.path, fmt.Sprintf(`{"threshold": %d}`, threshold))
		check(t, os.Chtimes(e.store.path, now, now))
		equal(t, e.store.Current().Threshold, threshold)
	}
}

func TestAnEditToAnOldFileIsSeen(t *testing.T) {
	e, yesterday := startWith(t, `{"threshold": 2}`), time.Now().AddDate(0, 0, -1)
	check(t, os.Chtimes(e.store.path, yesterday, yesterday))
	equal(t, e.store.Current().Threshold, 2)
	write(t, e.store.path, `{"threshold": 3}`)
	equal(t, e.store.Current().Threshold, 3)
}

func TestLastGoodValuesServeUntilTheFileIsMended(t *testing.T) {
	e := startWith(t, `{"threshold": 2}`)
	write(t, e.store.path, `{"threshold": 3,}`)
	for range 3 {
		equal(t, e.store.Current().Threshold, 2)
	}
	e.wantOneWarning("last good")
	write(t, e.store.path, `{"threshold": 3}`)
	equal(t, e.store.Current().Threshold, 3)
	equal(t, e.store.Warnings(""), []text.Text{})
}

func TestUnknownKeysAreReportedAndKept(t *testing.T) {
	e := startWith(t, `{"treshold": 3, "mode": "off"}`)
	equal(t, e.store.Current().Mode, hooks.ModeOff)
	e.ask("save", `{"values": {"maxSteps": 5}}`)
	equalJSON(t, read(t, e.store.path), `{"version": 1, "treshold": 3, "mode": "off", "maxSteps": 5}`)
	e.wantOneWarning("treshold")
}

func TestModeVariable(t *testing.T) {
	home := newHome(t)
	write(t, settingsPath(home), `{"mode": "off"}`)

	t.Setenv(modeVariable, "Observe ") // cmd.exe keeps the space in `set X=observe && dsh`
	e := start(t, home)
	equal(t, e.store.Current().Mode, hooks.ModeObserve)
	contains(t, e.store.Warnings("")[0].En, "REPEAT_GUARD_MODE=observe overrides")
	e.ask("save", `{"values": {"threshold": 2}}`)
	equalJSON(t, read(t, e.store.path), `{"version": 1, "mode": "off", "threshold": 2}`)

	t.Setenv(modeVariable, "loud")
	e = start(t, home)
	equal(t, e.store.Current().Mode, hooks.ModeOff)
	e.wantOneWarning(`"loud" is ignored`, "guard, observe, off")
}

func TestHome(t *testing.T) {
	user, err := os.UserHomeDir()
	check(t, err)
	for value, want := range map[string]string{
		"": filepath.Join(user, ".dsh"), " ": filepath.Join(user, ".dsh"),
		"~": user, "~/x": filepath.Join(user, "x"), "/a b": "/a b",
	} {
		t.Setenv("DSH_HOME", value)
		equal(t, Home(), want)
	}
}

func TestForCommandLaysOverridesOverTheFile(t *testing.T) {
	home := newHome(t)
	t.Setenv("DSH_HOME", home)
	write(t, settingsPath(home), `{"threshold": 2, "maxResumes": 9}`)
	got, err := ForCommand([]string{
		"Threshold=3", "phrases=", "inlineRepeat=TRUE", "sensitivity=eager", "resumePrompt=a=b", "foldSummary=42", "exemptTools=mcp_*",
	}, nil)
	check(t, err)
	want := hooks.Defaults()
	want.Threshold, want.MaxResumes, want.Phrases, want.InlineRepeat = 3, 9, []string{}, true
	want.Sensitivity, want.ResumePrompt, want.FoldSummary, want.ExemptTools = "eager", "a=b", "42", []string{"mcp_*"}
	equal(t, *got, want)

	got, err = ForCommand([]string{`phrases=["好，行。", "Go."]`}, nil)
	check(t, err)
	equal(t, got.Phrases, []string{"好，行。", "Go."})

	files, err := os.ReadDir(filepath.Dir(settingsPath(home)))
	check(t, err)
	equal(t, len(files), 1)
}

func TestForCommandRefusesBadOverrides(t *testing.T) {
	t.Setenv("DSH_HOME", newHome(t))
	for override, want := range map[string]string{
		"threshold":     "key=value",
		"treshold=2":    `no setting is named "treshold"`,
		"threshold=0":   "threshold: Use a whole number from 1 to 100.",
		"phrases=a.,b.": "phrases: Use a list",
		"phrases=[Go.]": "phrases: Use a list",
	} {
		_, err := ForCommand([]string{override}, nil)
		contains(t, fmt.Sprint(err), want)
	}
}

func BenchmarkCurrent(b *testing.B) {
	path, yesterday := settingsPath(b.TempDir()), time.Now().AddDate(0, 0, -1)
	must(os.MkdirAll(filepath.Dir(path), 0o700))
	must(os.WriteFile(path, []byte(cleanFile), 0o600))
	must(os.Chtimes(path, yesterday, yesterday))
	store := OpenStore(filepath.Dir(filepath.Dir(path)), nil)
	for b.Loop() {
		store.Current()
	}
}
