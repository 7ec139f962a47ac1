package configform

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/text"

	"github.com/rogpeppe/go-internal/robustio"
)

// importNote is the content of imported.json. The page shows it, and its presence stops a second import:
// deleting settings.json must bring back the defaults, not the other plugin's values.
type importNote struct {
	Version   int      `json:"version"`
	From      string   `json:"from"` // relative to dsh's home
	Keys      []string `json:"keys"`
	Skipped   faults   `json:"skipped,omitempty"`
	Dismissed bool     `json:"dismissed,omitempty"`
}

func (s *Store) importNotePath() string { return filepath.Join(s.home, folderName, "imported.json") }

func (s *Store) isFirstStart() bool {
	_, settingsErr := os.Lstat(s.path)
	_, noteErr := os.Lstat(s.importNotePath())
	return errors.Is(settingsErr, fs.ErrNotExist) && errors.Is(noteErr, fs.ErrNotExist)
}

func (s *Store) importOnce() {
	if !s.isFirstStart() {
		return
	}
	customised, source := findNpmSettings(s.home, s.warn)
	if len(customised) == 0 {
		return
	}
	from, _ := filepath.Rel(s.home, source)
	note := importNote{Version: formatVersion, From: filepath.ToSlash(from), Keys: []string{}, Skipped: customised.validate()}
	stored := values{}
	for _, key := range slices.Sorted(maps.Keys(customised)) {
		if _, bad := note.Skipped[key]; !bad {
			stored.set(key, customised[key])
			note.Keys = append(note.Keys, key)
		}
	}
	err := withLock(s.path, func() error {
		if !s.isFirstStart() { // another engine was quicker
			return nil
		}
		if err := writeSettings(s.path, stored); err != nil {
			return err
		}
		if len(note.Keys) > 0 {
			s.warn(text.New("Imported %s from the npm plugin's settings in %s.", "已从 %[2]s 导入 npm 插件的设置：%[1]s。", strings.Join(note.Keys, ", "), source))
		}
		if err := note.Skipped.asError(); err != nil {
			s.warn(text.New("Not imported from %s: %s", "未从 %s 导入：%s", source, err))
		}
		return replaceFile(s.importNotePath(), encode(note))
	})
	if err != nil {
		s.warn(text.New("Cannot import the npm plugin's settings from %s. %s", "无法从 %s 导入 npm 插件的设置。%s", source, err))
	}
}

// importNotice returns nil when there is nothing to tell the user.
func (s *Store) importNotice() *importNote {
	var note importNote
	content, err := readFile(s.importNotePath(), maxSettingsBytes, robustio.ReadFile)
	if err != nil || json.Unmarshal(content, &note) != nil || note.Version != formatVersion || note.Dismissed {
		return nil
	}
	return &note
}

func (s *Store) dismissImport() error {
	return withLock(s.path, func() error {
		note := s.importNotice()
		if note == nil {
			return nil
		}
		note.Dismissed = true
		return replaceFile(s.importNotePath(), encode(note))
	})
}
