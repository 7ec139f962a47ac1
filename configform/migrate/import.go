// Package migrate imports the settings of the npm plugin dsh-repeat-guard, once.
package migrate

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks/text"

	"github.com/rogpeppe/go-internal/robustio"
)

// Note is the content of imported.json. The page shows it, and its presence stops a second import:
// deleting settings.json must bring back the defaults, not the other plugin's values.
type Note struct {
	Version   int           `json:"version"`
	From      string        `json:"from"` // relative to dsh's home
	Keys      []string      `json:"keys"`
	Skipped   schema.Faults `json:"skipped,omitempty"`
	Dismissed bool          `json:"dismissed,omitempty"`
}

func notePath(dshHome string) string { return filepath.Join(dshHome, disk.Folder, "imported.json") }

func isFirstStart(dshHome string) bool {
	_, settingsErr := os.Lstat(store.Path(dshHome))
	_, noteErr := os.Lstat(notePath(dshHome))
	return errors.Is(settingsErr, fs.ErrNotExist) && errors.Is(noteErr, fs.ErrNotExist)
}

// Import takes over the npm plugin's settings on a first start.
func Import(dshHome string, log func(string)) {
	warn := disk.OnceEach(log)
	if !isFirstStart(dshHome) {
		return
	}
	customised, source := findNpmSettings(dshHome, warn)
	if len(customised) == 0 {
		return
	}
	from, _ := filepath.Rel(dshHome, source)
	note := Note{Version: disk.Version, From: filepath.ToSlash(from), Keys: []string{}, Skipped: customised.DropFaulty()}
	stored := schema.Values{}
	for _, key := range slices.Sorted(maps.Keys(customised)) {
		stored.Set(key, customised[key])
		note.Keys = append(note.Keys, key)
	}
	err := disk.WithLock(store.Path(dshHome), func() error {
		if !isFirstStart(dshHome) { // another engine was quicker
			return nil
		}
		if err := store.Write(store.Path(dshHome), stored); err != nil {
			return err
		}
		if len(note.Keys) > 0 {
			warn(text.New("Imported %s from the npm plugin's settings in %s.", "已从 %[2]s 导入 npm 插件的设置：%[1]s。", strings.Join(note.Keys, ", "), source))
		}
		if err := note.Skipped.AsError(); err != nil {
			warn(text.New("Not imported from %s: %s", "未从 %s 导入：%s", source, err))
		}
		return disk.Replace(notePath(dshHome), disk.Encode(note))
	})
	if err != nil {
		warn(text.New("Cannot import the npm plugin's settings from %s. %s", "无法从 %s 导入 npm 插件的设置。%s", source, err))
	}
}

// Notice returns nil when there is nothing to tell the user.
func Notice(dshHome string) *Note {
	var note Note
	content, err := disk.Read(notePath(dshHome), store.MaxBytes, robustio.ReadFile)
	if err != nil || json.Unmarshal(content, &note) != nil || note.Version != disk.Version || note.Dismissed {
		return nil
	}
	return &note
}

// Dismiss ends the notice.
func Dismiss(dshHome string) error {
	return disk.WithLock(store.Path(dshHome), func() error {
		note := Notice(dshHome)
		if note == nil {
			return nil
		}
		note.Dismissed = true
		return disk.Replace(notePath(dshHome), disk.Encode(note))
	})
}
