package store

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"
)

// engine is one process's view of the settings.
type engine struct {
	*Store
	log *kit.Log
}

func start(home string) engine {
	log := &kit.Log{}
	return engine{Open(home, log.Add), log}
}

func startWith(t *testing.T, settings string) engine {
	home := kit.NewHome(t)
	kit.Write(t, Path(home), settings)
	return start(home)
}

func set(key string, value any) func(schema.Values) bool {
	return func(stored schema.Values) bool {
		stored.Set(key, value)
		return true
	}
}

func TestAnUnusedHomeStaysUntouched(t *testing.T) {
	home := kit.NewHome(t)
	e := start(home)
	kit.Equal(t, *e.For(hooks.Model{}), hooks.Defaults())
	kit.Equal(t, e.Warnings(), nil)
	if _, err := os.Stat(home); !os.IsNotExist(err) {
		t.Fatalf("the home was created: %v", err)
	}
}

func TestPointerChangesOnlyWithTheSettings(t *testing.T) {
	e := startWith(t, `{"threshold": 2}`)
	first := e.For(hooks.Model{})
	kit.Write(t, e.saved.path, `{ "threshold" : 2, "mode": "guard" }`)
	kit.Equal(t, e.For(hooks.Model{}) == first, true)
	kit.Check(t, os.Remove(e.saved.path))
	kit.Equal(t, e.For(hooks.Model{}).Threshold, 1)
	kit.Equal(t, first.Threshold, 2)
}

func TestEditsOfTheSameSizeAndTimeAreSeen(t *testing.T) {
	e, now := startWith(t, `{}`), time.Now()
	for threshold := 2; threshold < 5; threshold++ {
		kit.Write(t, e.saved.path, fmt.Sprintf(`{"threshold": %d}`, threshold))
		kit.Check(t, os.Chtimes(e.saved.path, now, now))
		kit.Equal(t, e.For(hooks.Model{}).Threshold, threshold)
	}
}

func TestAnEditToAnOldFileIsSeen(t *testing.T) {
	e, yesterday := startWith(t, `{"threshold": 2}`), time.Now().AddDate(0, 0, -1)
	kit.Check(t, os.Chtimes(e.saved.path, yesterday, yesterday))
	kit.Equal(t, e.For(hooks.Model{}).Threshold, 2)
	kit.Write(t, e.saved.path, `{"threshold": 3}`)
	kit.Equal(t, e.For(hooks.Model{}).Threshold, 3)
}

func TestLastGoodValuesServeUntilTheFileIsMended(t *testing.T) {
	e := startWith(t, `{"threshold": 2}`)
	kit.Write(t, e.saved.path, `{"threshold": 3,}`)
	for range 3 {
		kit.Equal(t, e.For(hooks.Model{}).Threshold, 2)
	}
	e.log.WantOne(t, "last good")
	kit.Write(t, e.saved.path, `{"threshold": 3}`)
	kit.Equal(t, e.For(hooks.Model{}).Threshold, 3)
	kit.Equal(t, e.Warnings(), nil)
}

func TestUnknownKeysAreReportedAndKept(t *testing.T) {
	e := startWith(t, `{"treshold": 3, "mode": "off"}`)
	kit.Equal(t, e.For(hooks.Model{}).Mode, hooks.ModeOff)
	kit.Check(t, e.Update(set("maxSteps", 5.0)))
	kit.EqualJSON(t, kit.Read(t, e.saved.path), `{"version": 1, "treshold": 3, "mode": "off", "maxSteps": 5}`)
	e.log.WantOne(t, "treshold")
}

func TestModeVariable(t *testing.T) {
	home := kit.NewHome(t)
	kit.Write(t, Path(home), `{"mode": "off"}`)

	t.Setenv(modeVariable, "Observe ") // cmd.exe keeps the space in `set X=observe && dsh`
	e := start(home)
	kit.Equal(t, e.For(hooks.Model{}).Mode, hooks.ModeObserve)
	kit.Contains(t, e.Warnings()[0].En, "REPEAT_GUARD_MODE=observe overrides")
	kit.Check(t, e.Update(set("threshold", 2.0)))
	kit.EqualJSON(t, kit.Read(t, e.saved.path), `{"version": 1, "mode": "off", "threshold": 2}`)

	t.Setenv(modeVariable, "loud")
	e = start(home)
	kit.Equal(t, e.For(hooks.Model{}).Mode, hooks.ModeOff)
	e.log.WantOne(t, `"loud" is ignored`, "guard, observe, off")
}

func TestHome(t *testing.T) {
	user, err := os.UserHomeDir()
	kit.Check(t, err)
	for value, want := range map[string]string{
		"": filepath.Join(user, ".dsh"), " ": filepath.Join(user, ".dsh"),
		"~": user, "~/x": filepath.Join(user, "x"), "/a b": "/a b",
	} {
		t.Setenv("DSH_HOME", value)
		kit.Equal(t, Home(agents.Dsh), want)
	}
}

func TestForCommandLaysOverridesOverTheFile(t *testing.T) {
	home := kit.NewHome(t)
	t.Setenv("DSH_HOME", home)
	kit.Write(t, Path(home), `{"threshold": 2, "maxResumes": 9}`)
	got, err := ForCommand(Home(agents.Dsh), []string{
		"Threshold=3", "phrases=", "inlineRepeat=TRUE", "sensitivity=eager", "resumePrompt=a=b", "foldSummary=42", "exemptTools=mcp_*",
	}, nil)
	kit.Check(t, err)
	want := hooks.Defaults()
	want.Threshold, want.MaxResumes, want.Phrases, want.InlineRepeat = 3, 9, []string{}, true
	want.Sensitivity, want.ResumePrompt, want.FoldSummary, want.ExemptTools = "eager", "a=b", "42", []string{"mcp_*"}
	kit.Equal(t, *got(hooks.Model{}), want)

	got, err = ForCommand(Home(agents.Dsh), []string{`phrases=["好，行。", "Go."]`}, nil)
	kit.Check(t, err)
	kit.Equal(t, got(hooks.Model{}).Phrases, []string{"好，行。", "Go."})

	files, err := os.ReadDir(filepath.Dir(Path(home)))
	kit.Check(t, err)
	kit.Equal(t, len(files), 1)
}

func TestForCommandRefusesBadOverrides(t *testing.T) {
	t.Setenv("DSH_HOME", kit.NewHome(t))
	for override, want := range map[string]string{
		"threshold":     "key=value",
		"treshold=2":    `no setting is named "treshold"`,
		"threshold=0":   "threshold: Use a whole number from 1 to 100.",
		"phrases=a.,b.": "phrases: Use a list",
		"phrases=[Go.]": "phrases: Use a list",
	} {
		_, err := ForCommand(Home(agents.Dsh), []string{override}, nil)
		kit.Contains(t, fmt.Sprint(err), want)
	}
}

func BenchmarkFor(b *testing.B) {
	path, yesterday := Path(b.TempDir()), time.Now().AddDate(0, 0, -1)
	kit.Write(b, path, cleanFile)
	kit.Check(b, os.Chtimes(path, yesterday, yesterday))
	store := Open(filepath.Dir(filepath.Dir(path)), nil)
	for b.Loop() {
		store.For(hooks.Model{ID: "glm-5"})
	}
}
