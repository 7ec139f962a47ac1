package store

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks/text"

	"github.com/rogpeppe/go-internal/robustio"
)

// Update lets change edit what the file holds at this moment, and writes the result if change returns true.
// A broken file is an error.
func (s *Store) Update(change func(stored schema.Values) bool) error {
	_, err := s.update(false, change)
	return err
}

// ReplaceBroken is Update for a file that may be broken. Then change gets the last good values with those
// that are still good over them, and backup is where a copy of the file was put.
func (s *Store) ReplaceBroken(change func(stored schema.Values) bool) (backup string, err error) {
	return s.update(true, change)
}

func (s *Store) update(replaceBroken bool, change func(schema.Values) bool) (backup string, err error) {
	path := s.saved.path
	err = disk.WithLock(path, func() error {
		content, err := disk.Read(path, MaxBytes, robustio.ReadFile)
		if err != nil {
			return err
		}
		stored, broken := parse(content)
		if broken != nil {
			if !replaceBroken || errors.Is(broken, disk.ErrNewer) {
				return broken
			}
			kept, _ := s.Saved()
			for key, value := range kept {
				stored.Set(key, value)
			}
		}
		if !change(stored) {
			return nil
		}
		if broken != nil {
			if backup, err = backUp(path, content); err != nil {
				return err
			}
		}
		return Write(path, stored)
	})
	if err != nil {
		return "", text.New("Cannot save %s. %s", "无法保存 %s。%s", path, err)
	}
	return backup, nil
}

// backUp never overwrites an earlier copy.
func backUp(path string, content []byte) (backup string, err error) {
	backup = path + ".broken"
	for number := 2; ; number++ {
		if _, err := os.Lstat(backup); err != nil {
			return backup, disk.Replace(backup, content)
		}
		if earlier, _ := disk.Read(backup, MaxBytes, os.ReadFile); bytes.Equal(earlier, content) {
			return backup, nil
		}
		backup = fmt.Sprintf("%s.broken.%d", path, number)
	}
}

// Write replaces a settings file with valid values. The caller holds the file's lock.
func Write(path string, stored schema.Values) error {
	versioned := maps.Clone(stored)
	versioned[versionKey] = disk.Version
	content := disk.Encode(versioned)
	if len(content) > MaxBytes {
		return text.New("It would be larger than the limit of %d MiB.", "它将超过 %d MiB 的大小上限。", MaxBytes>>20)
	}
	return disk.Replace(path, content)
}
