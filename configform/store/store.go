// Package store serves the settings file, with what the environment lays over it for one run, and saves to it.
package store

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/text"
)

const (
	// MaxBytes is the largest settings file.
	MaxBytes = 1 << 20

	modeVariable = "REPEAT_GUARD_MODE"
	fileVariable = "REPEAT_GUARD_SETTINGS"
)

// Home returns an agent's folder as the agent itself finds it.
func Home(agent *agents.Profile) string {
	home := os.Getenv(agent.HomeVariable)
	if strings.TrimSpace(home) == "" {
		home = agent.DefaultHome
	}
	return expandTilde(home)
}

func expandTilde(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") || strings.HasPrefix(path, `~\`) {
		if user, err := os.UserHomeDir(); err == nil {
			return filepath.Join(user, path[min(2, len(path)):])
		}
	}
	return path
}

// Path returns where the settings file is.
func Path(dshHome string) string { return filepath.Join(dshHome, disk.Folder, "settings.json") }

// Store follows edits to the settings. It is safe for concurrent use.
type Store struct {
	warn         func(text.Text)
	forcedMode   schema.Values
	modeWarnings []text.Text

	mu       sync.Mutex
	saved    file
	forRun   file // its path is empty if there is none
	layers   []schema.Values
	forModel func(hooks.Model) *hooks.Settings // of layers
}

// Open never fails: each distinct problem goes to log once, and the last good or the default values serve.
func Open(dshHome string, log func(string)) *Store {
	s := &Store{warn: disk.OnceEach(log), saved: file{path: Path(dshHome)}, forRun: fileForRun()}
	s.forceMode(os.Getenv(modeVariable))
	s.refresh()
	return s
}

func fileForRun() file {
	// cmd.exe keeps the quotes and the last space of `set X="a b" && dsh`.
	path := strings.Trim(strings.TrimSpace(os.Getenv(fileVariable)), `"`)
	if path == "" {
		return file{}
	}
	path = expandTilde(path)
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return file{path: path, namedBy: fileVariable}
}

func (s *Store) forceMode(mode string) {
	if strings.TrimSpace(mode) == "" {
		return
	}
	forced := schema.Values{"mode": mode}
	if fault, bad := forced.Unusable()["mode"]; bad {
		s.modeWarnings = []text.Text{text.New("%s=%q is ignored. %s", "已忽略 %s=%q。%s", modeVariable, text.Clip(mode, 40), fault)}
		s.warn(s.modeWarnings[0])
		return
	}
	s.forcedMode = forced
	s.modeWarnings = []text.Text{text.New("%s=%s overrides the Mode setting for this run.",
		"本次运行中，环境变量 %s=%s 优先于“模式”设置。", modeVariable, forced["mode"])}
}

func (s *Store) refresh() {
	changed := s.saved.refresh()
	if s.forRun.path != "" && s.forRun.refresh() {
		changed = true
	}
	if !changed {
		return
	}
	if layers := []schema.Values{s.saved.lastGood.WithDefaults(), s.forRun.lastGood, s.forcedMode}; !reflect.DeepEqual(layers, s.layers) {
		s.layers, s.forModel = layers, schema.Resolve(layers...)
	}
	for _, warning := range append(s.saved.warnings(), s.forRun.warnings()...) {
		s.warn(warning)
	}
}

// lock brings the store up to date, and returns the function that unlocks it.
func (s *Store) lock() (unlock func()) {
	s.mu.Lock()
	s.refresh()
	return s.mu.Unlock
}

// For returns the settings in force for a model, or for none with the zero Model. The pointer is the same until the settings
// change. Callers must not modify them.
func (s *Store) For(model hooks.Model) *hooks.Settings {
	defer s.lock()()
	return s.forModel(model)
}

// Preview returns what For would return with a valid draft laid over the settings that are in force.
func (s *Store) Preview(draft schema.Values) func(hooks.Model) *hooks.Settings {
	defer s.lock()()
	return schema.Resolve(s.saved.lastGood.WithDefaults().With(draft), s.forRun.lastGood, s.forcedMode)
}

// LastGood returns the saved values that are in force, with the defaults filled in.
func (s *Store) LastGood() schema.Values {
	defer s.lock()()
	return s.saved.lastGood.WithDefaults()
}

// Saved returns the file's values with the defaults filled in, and why the file is unusable, if it is.
// The values of an unusable file are those that ReplaceBroken would keep.
func (s *Store) Saved() (schema.Values, error) {
	defer s.lock()()
	return s.saved.lastGood.WithDefaults().With(s.saved.parsed), s.saved.broken
}

// Overridden returns the keys whose saved values do not apply in this run, each with the variable that overrides it.
func (s *Store) Overridden() map[string]string {
	defer s.lock()()
	variables := map[string]string{}
	for key := range schema.Defaults() {
		if s.forcedMode[key] != nil {
			variables[key] = modeVariable
		} else if s.forRun.lastGood[key] != nil {
			variables[key] = fileVariable
		}
	}
	return variables
}

// Warnings returns what a user should know about the settings.
func (s *Store) Warnings() []text.Text {
	keys := s.Overridden()
	defer s.lock()()
	warnings := slices.Concat(s.saved.warnings(), s.forRun.warnings(), s.modeWarnings)
	if maps.DeleteFunc(keys, func(_, variable string) bool { return variable != fileVariable }); len(keys) > 0 {
		warnings = append(warnings, text.New("%s=%s overrides these settings for this run: %s.", "本次运行中，环境变量 %s=%s 优先于以下设置：%s。",
			fileVariable, s.forRun.path, strings.Join(slices.Sorted(maps.Keys(keys)), ", ")))
	}
	return warnings
}
