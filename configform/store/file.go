package store

import (
	"bytes"
	"io/fs"
	"os"
	"strings"
	"time"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks/text"
)

// Some file systems keep times to 2 seconds, so a file younger than this can change again and look the same.
const coarsestClock = 2 * time.Second

// file follows one settings file through its edits.
type file struct {
	path string
	// namedBy is the environment variable that names the file. Such a file must exist.
	namedBy string

	settled  fs.FileInfo // the file as last read, once any further edit must change its size or time
	content  []byte
	parsed   schema.Values // of content; with parseErr, only the values that are still good
	parseErr error
	broken   error // why the file cannot be used now
	lastGood schema.Values
}

// refresh reports whether the file's values or problems may have changed.
func (f *file) refresh() bool {
	info, err := os.Stat(f.path)
	if err == nil && f.settled != nil && info.Size() == f.settled.Size() && info.ModTime().Equal(f.settled.ModTime()) {
		return false
	}
	f.settled = nil
	content, err := disk.Read(f.path, MaxBytes, os.ReadFile)
	if err == nil && content == nil && f.namedBy != "" {
		err = text.New("It does not exist.", "它不存在。")
	}
	if err != nil {
		f.broken = err
		return true
	}
	if info != nil && time.Since(info.ModTime()) > coarsestClock {
		f.settled = info
	}
	edited := f.parsed == nil || !bytes.Equal(content, f.content)
	if edited {
		f.content = content
		f.parsed, f.parseErr = parse(content)
	}
	if f.broken = f.parseErr; f.broken == nil {
		f.lastGood = f.parsed
	}
	return edited
}

func (f *file) cannotUse() text.Text {
	if f.namedBy != "" {
		return text.New("Cannot use %s, which %s names. %s", "无法使用 %[2]s 指定的 %[1]s。%[3]s", f.path, f.namedBy, f.broken)
	}
	return text.New("Cannot use %s. %s", "无法使用 %s。%s", f.path, f.broken)
}

func (f *file) warnings() []text.Text {
	meanwhile := text.New("The last good settings apply meanwhile.", "目前使用上一次有效的设置。")
	switch {
	case f.broken == nil:
		return ignoredIn(f.path, f.lastGood)
	case len(f.lastGood) > 0:
	case f.namedBy != "":
		meanwhile = text.New("The saved settings apply without it.", "目前只使用已保存的设置。")
	default:
		meanwhile = text.New("The default settings apply meanwhile.", "目前使用默认设置。")
	}
	return []text.Text{f.cannotUse().Then(meanwhile)}
}

// ignoredIn tells of the parts of usable values that do nothing.
func ignoredIn(source string, values schema.Values) (warnings []text.Text) {
	if unknown := values.UnknownKeys(); len(unknown) > 0 {
		warnings = append(warnings, text.New("%s has keys that are not settings and are ignored: %q.", "%s 中有无法识别的键，已忽略：%q。",
			source, text.Clip(strings.Join(unknown, ", "), 200)))
	}
	if err := values.Ineffective().AsError(); err != nil {
		warnings = append(warnings, text.New("%s has values that do nothing. %s", "%s 中有不起作用的值。%s", source, err))
	}
	return warnings
}
