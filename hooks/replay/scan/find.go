package scan

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/replay/internal/dshlog"
	"dsh-repeat-guard/hooks/replay/internal/report"
)

// logFile is one stored copy of a session.
type logFile struct {
	path, id string
	format   int
	modified int64
}

// logList is the sessions under some paths, each once.
type logList struct {
	paths    []string
	problems []report.Problem
	// missing is set if a path that the user gave is not there.
	missing bool
}

type finder struct {
	logList
	reader   dshlog.Reader
	sessions map[string]logFile
	seen     map[string]bool
}

func isLogName(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(strings.TrimSuffix(strings.TrimSuffix(name, ".zstd"), ".zst"), ".jsonl")
}

func findLogs(paths []string) *logList {
	f := &finder{logList: logList{problems: []report.Problem{}}, sessions: map[string]logFile{}, seen: map[string]bool{}}
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case err != nil:
			f.missing = true
			f.problem(path, err)
		case info.IsDir():
			f.walk(path)
		default:
			f.add(path)
		}
	}
	list := f.logList // a copy, so that the finder's maps and buffers can go
	for _, log := range f.sessions {
		list.paths = append(list.paths, log.path)
	}
	slices.Sort(list.paths)
	return &list
}

// walk follows links, as people move big folders to other disks. It enters no folder twice.
func (f *finder) walk(folder string) {
	if !f.firstVisit(folder) {
		return
	}
	entries, err := os.ReadDir(folder)
	if err != nil {
		f.problem(folder, err)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		isFolder := entry.IsDir()
		if !isFolder && !entry.Type().IsRegular() {
			info, err := os.Stat(path)
			isFolder = err == nil && info.IsDir()
		}
		switch {
		case isFolder && entry.Name() != "node_modules":
			f.walk(path)
		case !isFolder && isLogName(entry.Name()):
			f.add(path)
		}
	}
}

func (f *finder) firstVisit(path string) bool {
	if real, err := filepath.EvalSymlinks(path); err == nil {
		path = real
	}
	first := !f.seen[path]
	f.seen[path] = true
	return first
}

func (f *finder) add(path string) {
	info, err := os.Stat(path)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("not a regular file") // a pipe could not be read twice, and might never end
	}
	var header dshlog.Header
	if err == nil {
		err = readLog(&f.reader, path, func(h dshlog.Header) error { header = h; return nil })
	}
	if err != nil {
		if f.firstVisit(path) {
			f.problem(path, err)
		}
		return
	}
	// dsh leaves the old file beside one that it has migrated, and goes on writing only the new.
	log := logFile{path, cmp.Or(header.ID, path), header.Format, info.ModTime().UnixNano()}
	if other, ok := f.sessions[log.id]; !ok || cmp.Or(cmp.Compare(log.format, other.format), cmp.Compare(log.modified, other.modified)) > 0 {
		f.sessions[log.id] = log
	}
}

func (l *logList) problem(path string, err error) {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	}
	l.problems = append(l.problems, report.Problem{File: path, Cause: err.Error()})
}

// readLog opens a log, read-only, for as long as use runs.
func readLog(reader *dshlog.Reader, path string, use func(dshlog.Header) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	header, err := reader.Open(file)
	if err != nil {
		return err
	}
	return use(header)
}
