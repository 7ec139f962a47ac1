package configform

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"reflect"
	"strings"
	"sync"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"

	"github.com/rogpeppe/go-internal/robustio"
)

const (
	modeVariable = "REPEAT_GUARD_MODE"
	// Some file systems keep times to 2 seconds, so a file younger than this can change again and look the same.
	coarsestClock = 2 * time.Second
)

// Store serves the settings file and follows edits to it. It is safe for concurrent use.
type Store struct {
	home, path  string
	warn        func(text.Text)
	forcedMode  string
	modeWarning []text.Text

	mu       sync.Mutex
	settled  fs.FileInfo // the file as last read, once any further edit must change its size or time
	content  []byte
	parseErr error // of content
	broken   error // why the file cannot be used now
	lastGood values
	current  *hooks.Settings
}

// OpenStore never fails: each distinct problem goes to warn once, and the last good or the default values serve.
// On a first start it imports the settings of the npm plugin dsh-repeat-guard.
func OpenStore(dshHome string, warn func(string)) *Store {
	s := readOnlyStore(dshHome, warn)
	s.forceMode(os.Getenv(modeVariable))
	s.importOnce()
	s.Current()
	return s
}

func readOnlyStore(dshHome string, warn func(string)) *Store {
	return &Store{home: dshHome, path: settingsPath(dshHome), warn: onceEach(warn), lastGood: values{}}
}

func (s *Store) forceMode(mode string) {
	if strings.TrimSpace(mode) == "" {
		return
	}
	forced := values{"mode": mode}
	if fault, bad := forced.validate()["mode"]; bad {
		s.modeWarning = []text.Text{text.New("%s=%q is ignored. %s", "已忽略 %s=%q。%s", modeVariable, shorten(mode, 40), fault)}
		s.warn(s.modeWarning[0])
		return
	}
	s.forcedMode = forced["mode"].(string)
	s.modeWarning = []text.Text{text.New("%s=%s overrides the Mode setting for this run.",
		"本次运行中，环境变量 %s=%s 优先于“模式”设置。", modeVariable, s.forcedMode)}
}

// Current returns the settings in force, as the same pointer until they change. Callers must not modify them.
func (s *Store) Current() *hooks.Settings {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh()
	return s.current
}

// Warnings returns what a user should know about the settings and about the given dsh profile, or every profile for "".
func (s *Store) Warnings(profile string) []text.Text {
	s.mu.Lock()
	s.refresh()
	warnings := s.fileWarnings()
	s.mu.Unlock()
	warnings = append(warnings, s.modeWarning...)
	return append(warnings, npmPluginWarnings(s.home, profile)...)
}

// saved returns the file's last good values with the defaults filled in, and why the file is unusable, if it is.
func (s *Store) saved() (values, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refresh()
	return s.lastGood.withDefaults(), s.broken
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
	} else if content, err = readFile(s.path, maxSettingsBytes, os.ReadFile); err == nil &&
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
	next := s.lastGood.settings()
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
	if unknown := s.lastGood.unknownKeys(); len(unknown) > 0 {
		return []text.Text{text.New("%s has keys that are not settings and are ignored: %q.", "%s 中有无法识别的键，已忽略：%q。",
			s.path, shorten(strings.Join(unknown, ", "), 200))}
	}
	return []text.Text{}
}

// update lets change edit what the file holds at this moment, and writes the result if change returns true.
// A broken file is replaced only when asked, by the last good values, and a copy of it is kept.
func (s *Store) update(replaceBroken bool, change func(stored values) bool) error {
	err := withLock(s.path, func() error {
		content, err := readFile(s.path, maxSettingsBytes, robustio.ReadFile)
		if err != nil {
			return err
		}
		stored, broken := parseSettings(content)
		if broken != nil {
			if !replaceBroken || errors.Is(broken, errNewerFormat) {
				return broken
			}
			stored = values{}
			lastGood, _ := s.saved()
			for key, value := range lastGood {
				stored.set(key, value)
			}
		}
		if !change(stored) {
			return nil
		}
		if broken != nil {
			if err := replaceFile(s.path+".broken", content); err != nil {
				return err
			}
		}
		return writeSettings(s.path, stored)
	})
	if err != nil {
		return text.New("Cannot save %s. %s", "无法保存 %s。%s", s.path, err)
	}
	return nil
}
