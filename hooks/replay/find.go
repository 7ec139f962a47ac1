package replay

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/replay/sessionlog"
	"dsh-repeat-guard/hooks/text"
)

const zipMagic, sqliteMagic = "PK\x03\x04", "SQLite format 3\x00"

var errSQLite = text.New(
	"these sessions are stored in SQLite, which scan does not read; export a session from dsh and scan its zip",
	"这些会话存放在 SQLite 里，scan 无法读取；请在 dsh 里导出会话，再扫描导出的 zip 文件")

// storedLog is one copy of a session: a file, or an entry of a zip.
type storedLog struct {
	path     string
	open     func() (io.ReadCloser, error)
	modified int64
	header   sessionlog.Header
}

// read opens the log, read-only, for as long as use runs.
func (l *storedLog) read(ctx context.Context, reader *sessionlog.Reader, use func() error) error {
	file, err := l.open()
	if err != nil {
		return err
	}
	defer file.Close()
	defer context.AfterFunc(ctx, func() { file.Close() })() // which ends the reading
	if l.header, err = reader.Open(file); err != nil {
		return err
	}
	return use()
}

// finder lists the sessions under some paths, each once.
type finder struct {
	ctx      context.Context
	reader   sessionlog.Reader
	sessions map[string]*storedLog
	seen     map[string]bool
	archives []io.Closer
	problems []report.Problem
	// paths are those that were searched. missing: one that was named does not exist.
	paths   []string
	missing bool
}

// IsLogName reports whether a search of a folder would take this file for a log.
func IsLogName(name string) bool {
	name = strings.ToLower(name)
	return strings.HasSuffix(strings.TrimSuffix(strings.TrimSuffix(name, ".zstd"), ".zst"), ".jsonl")
}

// HoldsSessions reports whether the file is a log, or anything else that an agent keeps sessions in.
func HoldsSessions(path string) bool {
	f := newFinder(context.Background())
	defer f.close()
	return errors.Is(f.addFile(path), errSQLite) || len(f.sessions) > 0
}

func newFinder(ctx context.Context) *finder {
	return &finder{ctx: ctx, sessions: map[string]*storedLog{}, seen: map[string]bool{}, problems: []report.Problem{}}
}

func (f *finder) close() {
	for _, archive := range f.archives {
		archive.Close()
	}
}

// searchArgument takes a path, or else the id of a session in folder, which brings its subagents along.
func (f *finder) searchArgument(given, folder string) {
	path, _ := filepath.Abs(given) // under `dsh plugin exec` the working folder is not the user's, so messages name it
	_, err := os.Stat(path)
	if err == nil || strings.ContainsAny(given, `/\`) || IsLogName(given) {
		f.paths, f.missing = append(f.paths, path), f.missing || err != nil
		f.search(path)
		return
	}
	all, id := newFinder(f.ctx), strings.TrimPrefix(strings.ToLower(strings.TrimSpace(given)), "session-")
	all.search(folder)
	f.archives = append(f.archives, all.archives...)
	for _, log := range all.sessions {
		if strings.TrimPrefix(strings.ToLower(log.header.ID), "session-") == id {
			f.paths = append(f.paths, log.path)
			f.addWithSubagents(log, all.sessions)
			return
		}
	}
	f.paths, f.missing = append(f.paths, path), true
	f.problem(path, text.New("no such file, and no readable session in %s has that id", "文件不存在，%s 里也没有这个 ID 的可读会话", folder))
}

func (f *finder) addWithSubagents(parent *storedLog, all map[string]*storedLog) {
	f.sessions[parent.header.ID] = parent
	for id, log := range all {
		if log.header.Parent == parent.header.ID && f.sessions[id] == nil {
			f.addWithSubagents(log, all)
		}
	}
}

func (f *finder) problem(path string, err error) {
	if err != nil {
		f.problems = append(f.problems, report.Problem{File: path, Cause: report.Words{Text: text.Cause(err)}})
	}
}

// search follows links, as people move big folders to other disks. It reads nothing twice.
func (f *finder) search(path string) {
	resolved, _ := filepath.EvalSymlinks(path)
	if resolved = cmp.Or(resolved, path); f.seen[resolved] || f.ctx.Err() != nil {
		return
	}
	f.seen[resolved] = true
	if !isFolder(path) {
		f.problem(path, f.addFile(path))
		return
	}
	entries, err := os.ReadDir(path)
	f.problem(path, err)
	for _, entry := range entries {
		inner, name := filepath.Join(path, entry.Name()), strings.ToLower(entry.Name())
		switch {
		case IsLogName(name), name == "sessions.sqlite", text.Matches("dsh-session*.zip", name),
			!entry.Type().IsRegular() && name != "node_modules" && isFolder(inner):
			f.search(inner)
		case strings.HasSuffix(name, ".zip"): // a renamed export, or no business of ours
			_ = f.addFile(inner)
		}
	}
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func (f *finder) addFile(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() { // a pipe could not be read twice, and might never end
		return text.New("not a regular file", "不是普通文件")
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(sqliteMagic))))
	file.Close()
	switch modified := info.ModTime().UnixNano(); {
	case string(start) == sqliteMagic:
		return errSQLite
	case strings.HasPrefix(string(start), zipMagic):
		return f.addArchive(path, modified)
	default:
		return f.add(&storedLog{path: path, modified: modified, open: func() (io.ReadCloser, error) { return os.Open(path) }})
	}
}

// addArchive takes dsh's export: a session's log, its subagents' logs, and attachments.
func (f *finder) addArchive(path string, modified int64) error {
	archive, err := zip.OpenReader(path)
	if err != nil {
		return text.New("the zip is damaged or incomplete: %s", "zip 文件已损坏或不完整：%s", text.Cause(err))
	}
	logs := slices.DeleteFunc(archive.File, func(entry *zip.File) bool {
		name := entry.FileInfo().Name()
		return !IsLogName(name) || !text.Matches("session*", name) || strings.HasPrefix(entry.Name, "files/")
	})
	if len(logs) == 0 {
		archive.Close()
		return text.New("the zip holds no session log", "zip 文件里没有会话日志")
	}
	f.archives = append(f.archives, archive)
	for _, entry := range logs {
		log := &storedLog{path: path + "/" + text.Clip(entry.Name, 300), modified: modified, open: entry.Open}
		f.problem(log.path, f.add(log))
	}
	return nil
}

// add keeps a session's newest copy: dsh leaves the old file beside one that it has migrated, and writes only the new.
func (f *finder) add(log *storedLog) error {
	return log.read(f.ctx, &f.reader, func() error {
		id := cmp.Or(log.header.ID, log.path)
		if other := f.sessions[id]; other == nil || cmp.Or(log.header.Format-other.header.Format, cmp.Compare(log.modified, other.modified)) > 0 {
			f.sessions[id] = log
		}
		return nil
	})
}
