package migrate

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks/text"

	"go.yaml.in/yaml/v3"
)

// npmPlugin is another author's plugin with the same purpose. Its files are only ever read.
const npmPlugin = "dsh-repeat-guard"

// npmKeys maps that plugin's settings to ours. Its defaults, as of 0.1.4, are known by digest: the texts are not ours to copy.
// Its "count" is left behind, since it starts from zero at every launch.
var npmKeys = []struct{ theirs, ours, defaultDigest string }{
	{"fragments", "phrases", "4548a57762151c3a"},
	{"threshold", "threshold", "6b86b273ff34fce1"},
	{"inlineRepeat", "inlineRepeat", "fcbcf165908dd18a"},
	{"resumeText", "resumePrompt", "f67084a549d1f96f"},
	{"resumeSummary", "foldSummary", "e74a4bb950c31f4d"},
}

// digest ignores the order and letter case of a list, as that plugin does.
func digest(value any) string {
	spelling := strings.TrimSpace(fmt.Sprint(value))
	if list, ok := value.([]any); ok {
		entries := make([]string, len(list))
		for i, entry := range list {
			entries[i] = strings.ToLower(fmt.Sprint(entry))
		}
		slices.Sort(entries)
		spelling = strings.Join(slices.Compact(entries), "\n")
	}
	sum := sha256.Sum256([]byte(spelling))
	return hex.EncodeToString(sum[:8])
}

// findNpmSettings returns the values that the user changed in that plugin, under our keys, and the file they are in.
// From dsh 0.1.7 they are in a profile, and settings.yaml.imported is only what they were before that.
func findNpmSettings(dshHome string, warn func(text.Text)) (customised schema.Values, path string) {
	var paths []string
	for _, profile := range profiles(dshHome) {
		paths = append(paths, filepath.Join(dshHome, "profiles", profile, "cordis.patch.yml"))
	}
	superseded := filepath.Join(dshHome, "settings.yaml.imported")
	configured := false
	for _, path := range append(paths, filepath.Join(dshHome, "settings.yaml"), superseded) {
		if path == superseded && configured {
			break
		}
		section, err := readNpmSection(path)
		if err != nil {
			warn(text.New("Cannot look for settings to import in %s. %s", "无法从 %s 中查找可导入的设置。%s", path, err))
		}
		configured = configured || section != nil
		if customised := customisedValues(section); len(customised) > 0 {
			return customised, path
		}
	}
	return nil, ""
}

func customisedValues(section map[string]yaml.Node) schema.Values {
	customised := schema.Values{}
	for _, key := range npmKeys {
		node, present := section[key.theirs]
		var value any
		// A !!js value is code that only dsh can run.
		if !present || node.Tag == "!!js" || node.Decode(&value) != nil || value == nil || digest(value) == key.defaultDigest {
			continue
		}
		// YAML has more types than the schema knows.
		var plain any
		if content, err := json.Marshal(value); err == nil && json.Unmarshal(content, &plain) == nil {
			customised[key.ours] = plain
		}
	}
	return customised
}

// patchRow is a row of a profile's cordis.patch.yml. Other plugins' configs stay undecoded.
type patchRow struct {
	ID, Name string
	Config   yaml.Node
	Insert   []patchRow
}

func readNpmSection(path string) (section map[string]yaml.Node, err error) {
	content, err := disk.Read(path, store.MaxBytes, os.ReadFile)
	if err == nil {
		content, err = disk.Decode(content)
	}
	if err != nil || !bytes.Contains(content, []byte("repeat-guard")) {
		return nil, err
	}
	var node yaml.Node
	if filepath.Ext(path) == ".yml" {
		var rows []patchRow
		err = yaml.Unmarshal(content, &rows)
		for _, row := range rows {
			for _, row := range append(row.Insert, row) {
				if (row.ID == npmPlugin || row.Name == npmPlugin) && !row.Config.IsZero() {
					node = row.Config
				}
			}
		}
	} else {
		var sections map[string]yaml.Node
		err = yaml.Unmarshal(content, &sections)
		node = sections["repeat-guard"]
	}
	if err == nil && !node.IsZero() {
		err = node.Decode(&section)
	}
	return section, err
}

// profiles lists dsh's profiles, web first: that is where a settings page saves.
func profiles(dshHome string) (names []string) {
	entries, _ := os.ReadDir(filepath.Join(dshHome, "profiles"))
	for _, entry := range entries {
		if entry.Name() == "web" {
			names = slices.Insert(names, 0, "web")
		} else if !entry.Type().IsRegular() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// Warnings tells of that plugin still being installed in a dsh profile, or in any for "".
func Warnings(dshHome, profile string) (warnings []text.Text) {
	for _, name := range profiles(dshHome) {
		if profile != "" && name != profile {
			continue
		}
		var manifest struct{ Dependencies map[string]any }
		content, _ := disk.Read(filepath.Join(dshHome, "profiles", name, "package.json"), store.MaxBytes, os.ReadFile)
		if plain, _ := disk.Decode(content); json.Unmarshal(plain, &manifest) == nil && manifest.Dependencies[npmPlugin] != nil {
			warnings = append(warnings, text.New(
				"The npm plugin %[1]s is still installed in the %[2]s profile, so both may cut the same thought. "+
					"Remove it with `dsh plugin --profile %[2]s remove %[1]s`, then restart dsh.",
				"npm 插件 %[1]s 仍安装在 %[2]s 配置中，两个插件可能重复打断同一段思考。"+
					"请运行 `dsh plugin --profile %[2]s remove %[1]s` 将其移除，然后重启 dsh。", npmPlugin, name))
		}
	}
	return warnings
}
