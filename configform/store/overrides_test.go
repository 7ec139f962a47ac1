package store

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"
)

const withModels = `{"threshold": 2, "Models": [{"Match": " glm-* ", "THRESHOLD": "3", "maxSteps": 30, "mode": "observe"}]}`

// homeWithRunFile returns a home that holds withModels, and the file that the environment names.
func homeWithRunFile(t *testing.T, content string) (home, path string) {
	home = kit.NewHome(t)
	path = filepath.Join(home, "ci run.json")
	kit.Write(t, Path(home), withModels)
	kit.Write(t, path, content)
	t.Setenv("DSH_HOME", home)
	t.Setenv(fileVariable, `"`+path+`" `)
	return home, path
}

func brief(s *hooks.Settings) string { return fmt.Sprint(s.Threshold, s.MaxSteps, " ", s.Mode) }

func TestModelsFollowEditsAndKeepTheirPointers(t *testing.T) {
	e := startWith(t, withModels)
	glm := e.For(hooks.Model{ID: "glm-5"})
	kit.Equal(t, []string{brief(glm), brief(e.For(hooks.Model{ID: "qwen"}))}, []string{"3 30 observe", "2 0 guard"})
	kit.Equal(t, e.For(hooks.Model{ID: "glm-5"}) == glm, true)
	kit.Equal(t, e.log.Lines(), nil)

	kit.Write(t, e.saved.path, `{"models": [{"match": "glm-*", "treshold": 3, "models": []}]}`)
	kit.Equal(t, brief(e.For(hooks.Model{ID: "glm-5"})), "1 0 guard")
	e.log.WantOne(t, "models[0].models, models[0].treshold")
}

func TestTheRunsFileWinsOverTheSavedModels(t *testing.T) {
	home, path := homeWithRunFile(t, `{"threshold": 1, "mode": "off"}`)
	t.Setenv(modeVariable, "guard")
	e := start(home)
	kit.Equal(t, []string{brief(e.For(hooks.Model{ID: "glm-5"})), brief(e.For(hooks.Model{}))}, []string{"1 30 guard", "1 0 guard"})
	kit.Equal(t, brief(e.Preview(schema.Values{"threshold": 7.0, "maxSteps": 8.0})(hooks.Model{})), "1 8 guard")
	kit.Equal(t, e.Overridden(), map[string]string{"threshold": fileVariable, "mode": modeVariable})
	kit.Contains(t, e.Warnings()[1].En, path, "for this run: threshold.")

	kit.Check(t, e.Update(set("maxResumes", 1.0)))
	saved, _ := e.Saved()
	kit.Equal(t, []any{saved["threshold"], saved["mode"]}, []any{2.0, "guard"})

	forModel, err := ForCommand(Home(agents.Dsh), []string{"maxSteps=4"}, nil)
	kit.Check(t, err)
	kit.Equal(t, brief(forModel(hooks.Model{ID: "glm-5"})), "1 4 off")
}

func TestALaterListOfModelsReplacesAnEarlierOne(t *testing.T) {
	home, _ := homeWithRunFile(t, `{"maxSteps": 5, "models": [{"match": "qwen*", "maxSteps": 6}]}`)
	e := start(home)
	kit.Equal(t, []string{brief(e.For(hooks.Model{ID: "glm-5"})), brief(e.For(hooks.Model{ID: "qwen3"}))}, []string{"2 5 guard", "2 6 guard"})
	for override, want := range map[string]string{`models=`: "2 5 guard", `models=[{"Match": "*", "maxSteps": 7}]`: "2 7 guard"} {
		forModel, err := ForCommand(Home(agents.Dsh), []string{override}, nil)
		kit.Check(t, err)
		kit.Equal(t, brief(forModel(hooks.Model{ID: "qwen3"})), want)
	}
}

func TestAnUnusableFileForTheRunIsReported(t *testing.T) {
	for _, cause := range []string{"does not exist", "threshold: Use a whole number"} {
		home, path := homeWithRunFile(t, `{"threshold": 0, "maxSteps": 1}`)
		if cause == "does not exist" {
			kit.Check(t, os.Remove(path))
		}
		e := start(home)
		kit.Equal(t, brief(e.For(hooks.Model{})), "2 0 guard")
		kit.Equal(t, len(e.Overridden()), 0)
		e.log.WantOne(t, path, fileVariable, cause)
		kit.Contains(t, e.Warnings()[0].Zh, path, fileVariable)
		_, err := ForCommand(Home(agents.Dsh), nil, nil)
		kit.Contains(t, fmt.Sprint(err), path, fileVariable, cause)
	}
}
