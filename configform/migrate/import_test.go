package migrate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dsh-repeat-guard/configform/internal/disk"
	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks"
)

func homeWith(t *testing.T, files map[string]string) string {
	home := kit.NewHome(t)
	for name, content := range files {
		kit.Write(t, filepath.Join(home, name), content)
	}
	return home
}

func imported(home string) (string, *kit.Log) {
	log := &kit.Log{}
	Import(home, log.Add)
	return home, log
}

const (
	oldSettings = "theme: {preference: dark}\nrepeat-guard:\n  fragments: [冲。, Onward.]\n  threshold: 3\n  inlineRepeat: true\n" +
		"  resumeText: |\n    One.\n    Two.\n  resumeSummary: Mine\n  count: 12\n"
	profilePatch = "- id: other\n  config: !!js process.env.X\n- id: dsh-repeat-guard-go\n  config: {threshold: 9}\n" +
		"- id: dsh-repeat-guard\n  config:\n    threshold: 4\n    resumeText: !!js process.env.Y\n"
)

func TestImportSources(t *testing.T) {
	const everything = `{"version": 1, "phrases": ["冲。", "Onward."], "threshold": 3, "inlineRepeat": true,
		"resumePrompt": "One.\nTwo.", "foldSummary": "Mine"}`
	for _, c := range []struct {
		name, from, want string
		files            map[string]string
	}{
		{"before dsh 0.1.7", "settings.yaml", everything, map[string]string{"settings.yaml": oldSettings}},
		{"saved by Notepad", "settings.yaml", everything,
			map[string]string{"settings.yaml": "\uFEFF" + strings.ReplaceAll(oldSettings, "\n", "\r\n")}},
		{"renamed by a later dsh", "settings.yaml.imported", everything, map[string]string{"settings.yaml.imported": oldSettings}},
		{"the web profile wins", "profiles/web/cordis.patch.yml", `{"version": 1, "threshold": 4}`, map[string]string{
			"settings.yaml.imported":             oldSettings,
			"profiles/headless/cordis.patch.yml": "- {id: dsh-repeat-guard, config: {threshold: 8}}",
			"profiles/web/cordis.patch.yml":      profilePatch,
		}},
		{"an inserted row", "profiles/x/cordis.patch.yml", `{"version": 1, "threshold": 2}`, map[string]string{
			"profiles/x/cordis.patch.yml": "- insert:\n  - {id: mine, name: dsh-repeat-guard, config: {threshold: 2}}",
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			home, log := imported(homeWith(t, c.files))
			kit.EqualJSON(t, kit.Read(t, store.Path(home)), c.want)
			kit.Equal(t, Notice(home).From, c.from)
			log.WantOne(t, "Imported", "threshold")
			for name, content := range c.files {
				kit.Equal(t, kit.Read(t, filepath.Join(home, name)), content)
			}
		})
	}
}

func TestNothingToImport(t *testing.T) {
	for name, files := range map[string]map[string]string{
		"its defaults":   {"settings.yaml": "repeat-guard: {threshold: 1, inlineRepeat: false, count: 5}"},
		"an empty entry": {"settings.yaml": "repeat-guard:\n"},
		"reset since the rename": {
			"settings.yaml.imported":        oldSettings,
			"profiles/web/cordis.patch.yml": "- {id: dsh-repeat-guard, config: {count: 0}}",
		},
		"not a first start": {"settings.yaml": oldSettings, "repeat-guard/settings.json": "{}"},
	} {
		t.Run(name, func(t *testing.T) {
			home, log := imported(homeWith(t, files))
			kit.Equal(t, *store.Open(home, nil).For(hooks.Model{}), hooks.Defaults())
			kit.Equal(t, Notice(home), nil)
			kit.Equal(t, log.Lines(), nil)
		})
	}
}

func TestItsDefaultTextsAreNotImported(t *testing.T) {
	// Stand-ins for that plugin's defaults, which this project does not contain.
	original := slices.Clone(npmKeys)
	t.Cleanup(func() { npmKeys = original })
	npmKeys[0].defaultDigest, npmKeys[3].defaultDigest = digest([]any{"onward.", "冲。"}), digest("One.\nTwo.")

	home, log := imported(homeWith(t, map[string]string{"settings.yaml": oldSettings}))
	kit.Equal(t, Notice(home).Keys, []string{"foldSummary", "inlineRepeat", "threshold"})
	log.WantOne(t, "Imported")
}

func TestImportSkipsBadValuesAndHappensOnce(t *testing.T) {
	home, log := imported(homeWith(t, map[string]string{"settings.yaml": "repeat-guard: {threshold: 0, inlineRepeat: true}"}))
	kit.EqualJSON(t, kit.Read(t, store.Path(home)), `{"version": 1, "inlineRepeat": true}`)
	kit.Contains(t, Notice(home).Skipped["threshold"].En, "from 1 to 100")

	kit.Check(t, Dismiss(home))
	kit.Check(t, os.Remove(store.Path(home)))
	Import(home, log.Add)
	kit.Equal(t, *store.Open(home, nil).For(hooks.Model{}), hooks.Defaults())
	kit.Equal(t, Notice(home), nil)
}

func TestUnreadableSourceIsReported(t *testing.T) {
	home, log := imported(homeWith(t, map[string]string{"settings.yaml": "repeat-guard: [\n"}))
	kit.Equal(t, *store.Open(home, nil).For(hooks.Model{}), hooks.Defaults())
	log.WantOne(t, "settings.yaml", "line 1")
}

func TestWarnsWhileTheNpmPluginIsInstalled(t *testing.T) {
	home, _ := imported(homeWith(t, map[string]string{
		"profiles/web/package.json":      `{"dependencies": {"dsh-repeat-guard": "0.1.4", "dsh-repeat-guard-go": "0.1.0"}}`,
		"profiles/headless/package.json": `{"dependencies": {"dsh-repeat-guard-go": "0.1.0"}}`,
	}))
	kit.Equal(t, Warnings(home, "headless"), nil)
	for _, profile := range []string{"web", ""} {
		warning := Warnings(home, profile)[0]
		for _, text := range []string{warning.En, warning.Zh} {
			kit.Contains(t, text, "`dsh plugin --profile web remove dsh-repeat-guard`")
		}
	}
}

func TestOneBadPhraseDoesNotStopTheRest(t *testing.T) {
	long := strings.Repeat("长", 81)
	home, log := imported(homeWith(t, map[string]string{"settings.yaml": "repeat-guard: {fragments: [冲。, " + long + ", 7, '> x', Onward.]}"}))
	kit.EqualJSON(t, kit.Read(t, store.Path(home)), `{"version": 1, "phrases": ["冲。", "Onward."]}`)
	kit.Equal(t, Notice(home).Keys, []string{"phrases"})
	kit.Contains(t, log.Lines()[1], "Not imported", "at most 80", `"7"`, "never match")

	home, _ = imported(homeWith(t, map[string]string{"settings.yaml": "repeat-guard: {fragments: [" + long + "]}"}))
	kit.Equal(t, store.Open(home, nil).For(hooks.Model{}).Phrases, hooks.Defaults().Phrases)
}

func TestReleasedNoteOpensWhole(t *testing.T) {
	released := kit.Read(t, "testdata/0.1.0/imported.json")
	home, log := imported(homeWith(t, map[string]string{"repeat-guard/imported.json": released, "settings.yaml": oldSettings}))
	kit.Equal(t, string(disk.Encode(Notice(home))), released)
	kit.Equal(t, log.Lines(), nil)
}
