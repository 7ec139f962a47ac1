package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"

	"github.com/rogpeppe/go-internal/robustio"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/configform/schema"
)

const (
	modeVariable = "REPEAT_GUARD_MODE"
	// Some file systems keep times to 2 seconds, so a file younger than this can change again and look the same.
	coarsestClock = 2 * time.Second
)

// Store serves the settings file and follows edits to it. It is safe for concurrent use.
type Store struct {
	path        string
	warn        func(text.Text)
	forcedMode  string
	modeWarning []text.Text

	mu       sync.Mutex
	settled  fs.FileInfo // the file as last read, once any further edit must change its size or time
	content  []byte
	parseErr error // of content
	broken   error // why the file cannot be used now
	lastGood schema.Values
	current  *hooks.Settings
}

// Open never fails: each distinct problem goes to warn once, and the last good or the default values serve.
func Open(dshHome string, warn func(string)) *Store {
	s := readOnlyStore(dshHome, warn)
	s.forceMode(os.Getenv(modeVariable))
	s.For("")
	return s
}

func readOnlyStore(dshHome string, warn func(string)) *Store {
	return &Store{path: Path(dshHome), warn: disk.OnceEach(warn), lastGood: schema.Values{}}
}

func (s *Store) forceMode(mode string) {
	if strings.TrimSpace(mode) == "" {
		return
	}
	forced := schema.Values{"mode": mode}
	if fault, bad := forced.Validate()["mode"]; bad {
		s.modeWarning = []text.Text{text.New("%s=%q is ignored. %s", "已忽略 %s=%q。%s", modeVariable, text.Clip(mode, 40), fault)}
		s.warn(s.modeWarning[0])
		return
	}
	s.forcedMode = forced["mode"].(string)
	s.modeWarning = []text.Text{text.New("%s=%s overrides the Mode setting for this run.",
		"本次运行中，环境变量 %s=%s 优先于“模式”设置。", modeVariable, s.forcedMode)}
}

// For returns the settings in force for a model ("" for none), as the same pointer until they change. Callers must not modify them.
func (s *Store) For(string) *hooks.Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh()
	return s.current
}

// Warnings returns what a user should know about the settings.
func (s *Store) Warnings() []text.Text {
	s.mu.Lock()
	s.refresh()
	warnings := s.fileWarnings()
	s.mu.Unlock()
	return append(warnings, s.modeWarning...)
}

// Saved returns the file's last good values with the defaults filled in, and why the file is unusable, if it is.
func (s *Store) Saved() (schema.Values, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh()
	return s.lastGood.WithDefaults(), s.broken
}

func (s *Store) refresh() {
	info, err := os.Stat(s.path)
	if err == nil && s.settled != nil && info.Size() == s.settled.Size() && info.ModTime().Equal(s.settled.ModTime()) {
		return
	}
	s.settled = nil
	var content []byte
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	} else if content, err = disk.Read(s.path, MaxBytes, os.ReadFile); err == nil &&
		info != nil && time.Since(info.ModTime()) > coarsestClock {
		s.settled = info
	}
	if err == nil {
		err = s.adopt(content)
	}
	if s.current == nil {
		s.publish()
	}
	s.broken = err
	for _, warning := range s.fileWarnings() {
		s.warn(warning)
	}
}

func (s *Store) adopt(content []byte) error {
	if bytes.Equal(content, s.content) {
		return s.parseErr
	}
	stored, err := parseSettings(content)
	s.content, s.parseErr = content, err
	if err == nil {
		s.lastGood = stored
		s.publish()
	}
	return err
}

func (s *Store) publish() {
	next := s.lastGood.Settings()
	if s.forcedMode != "" {
		next.Mode = s.forcedMode
	}
	if !reflect.DeepEqual(next, s.current) {
		s.current = next
	}
}

func (s *Store) fileWarnings() []text.Text {
	if s.broken != nil {
		serving := text.New("last good", "上一次有效的")
		if len(s.lastGood) == 0 {
			serving = text.New("default", "默认")
		}
		return []text.Text{text.New("Cannot use %s. %s The %s settings apply meanwhile.", "无法使用 %s。%s目前使用%s设置。", s.path, s.broken, serving)}
	}
	if unknown := s.lastGood.UnknownKeys(); len(unknown) > 0 {
		return []text.Text{text.New("%s has keys that are not settings and are ignored: %q.", "%s 中有无法识别的键，已忽略：%q。",
			s.path, text.Clip(strings.Join(unknown, ", "), 200))}
	}
	return []text.Text{}
}

// Update lets change edit what the file holds at this moment, and writes the result if change returns true.
// A broken file is replaced only when asked, by the last good values, and a copy of it is kept.
func (s *Store) Update(replaceBroken bool, change func(stored schema.Values) bool) error {
	err := disk.WithLock(s.path, func() error {
		content, err := disk.Read(s.path, MaxBytes, robustio.ReadFile)
		if err != nil {
			return err
		}
		stored, broken := parseSettings(content)
		if broken != nil {
			if !replaceBroken || errors.Is(broken, disk.ErrNewer) {
				return broken
			}
			stored = schema.Values{}
			lastGood, _ := s.Saved()
			for key, value := range lastGood {
				stored.Set(key, value)
			}
		}
		if !change(stored) {
			return nil
		}
		if broken != nil {
			if err := disk.Replace(s.path+".broken", content); err != nil {
				return err
			}
		}
		return Write(s.path, stored)
	})
	if err != nil {
		return text.New("Cannot save %s. %s", "无法保存 %s。%s", s.path, err)
	}
	return nil
}

// Home returns dsh's home folder as dsh itself finds it: $DSH_HOME, else ~/.dsh.
func Home() string {
	home := os.Getenv("DSH_HOME")
	if strings.TrimSpace(home) == "" {
		home = "~/.dsh"
	}
	if home == "~" || strings.HasPrefix(home, "~/") || strings.HasPrefix(home, `~\`) {
		if user, err := os.UserHomeDir(); err == nil {
			return filepath.Join(user, home[min(2, len(home)):])
		}
	}
	return home
}
