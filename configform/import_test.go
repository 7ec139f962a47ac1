package configform

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"
)

func homeWith(t *testing.T, files map[string]string) string {
	home := newHome(t)
	for name, content := range files {
		write(t, filepath.Join(home, name), content)
	}
	return home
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
			e := start(t, homeWith(t, c.files))
			equalJSON(t, read(t, e.store.path), c.want)
			equal(t, e.ask("form", "").Get("imported.from").Str, c.from)
			equal(t, e.count(), 0)
			e.wantOneWarning("Imported", "threshold")
			for name, content := range c.files {
				equal(t, read(t, filepath.Join(e.home, name)), content)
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
			e := start(t, homeWith(t, files))
			equal(t, *e.store.Current(), hooks.Defaults())
			equal(t, e.ask("form", "").Get("imported").Exists(), false)
			equal(t, e.warned(), nil)
		})
	}
}

func TestItsDefaultTextsAreNotImported(t *testing.T) {
	// Stand-ins for that plugin's defaults, which this project does not contain.
	original := slices.Clone(npmKeys)
	t.Cleanup(func() { npmKeys = original })
	npmKeys[0].defaultDigest, npmKeys[3].defaultDigest = digest([]any{"onward.", "冲。"}), digest("One.\nTwo.")

	e := start(t, homeWith(t, map[string]string{"settings.yaml": oldSettings}))
	equalJSON(t, e.ask("form", "").Get("imported.keys").Raw, `["foldSummary", "inlineRepeat", "threshold"]`)
}

func TestImportSkipsBadValuesAndHappensOnce(t *testing.T) {
	e := start(t, homeWith(t, map[string]string{"settings.yaml": "repeat-guard: {threshold: 0, inlineRepeat: true}"}))
	equalJSON(t, read(t, e.store.path), `{"version": 1, "inlineRepeat": true}`)
	contains(t, start(t, e.home).ask("form", "").Get("imported.skipped.threshold.en").Str, "from 1 to 100")

	e.ask("dismissImport", "")
	check(t, os.Remove(e.store.path))
	again := start(t, e.home)
	equal(t, *again.store.Current(), hooks.Defaults())
	equal(t, again.ask("form", "").Get("imported").Exists(), false)
}

func TestUnreadableSourceIsReported(t *testing.T) {
	e := start(t, homeWith(t, map[string]string{"settings.yaml": "repeat-guard: [\n"}))
	equal(t, *e.store.Current(), hooks.Defaults())
	e.wantOneWarning("settings.yaml", "line 1")
}

func TestWarnsWhileTheNpmPluginIsInstalled(t *testing.T) {
	e := start(t, homeWith(t, map[string]string{
		"profiles/web/package.json":      `{"dependencies": {"dsh-repeat-guard": "0.1.4", "dsh-repeat-guard-go": "0.1.0"}}`,
		"profiles/headless/package.json": `{"dependencies": {"dsh-repeat-guard-go": "0.1.0"}}`,
	}))
	equal(t, e.store.Warnings("headless"), []text.Text{})
	for _, profile := range []string{"web", ""} {
		warning := e.store.Warnings(profile)[0]
		for _, text := range []string{warning.En, warning.Zh} {
			contains(t, text, "`dsh plugin --profile web remove dsh-repeat-guard`")
		}
	}
}
