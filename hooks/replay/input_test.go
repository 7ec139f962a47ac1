package replay

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/replay/sessionlog"
	"dsh-repeat-guard/hooks/text"

	"golang.org/x/text/encoding/unicode"
)

func defaultScanner() *scanner { return &scanner{Options: options(nil)} }

func sample(format int, id string) *logWriter {
	return newLog(format, id).ask("修复构建").steps(reading, singing).end("completed")
}

func replayBytes(s *scanner, log []byte) (*totals, error) {
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(log)), nil }
	return s.replay(context.Background(), new(sessionlog.Reader), &storedLog{open: open})
}

func TestASessionCountsOnceInItsNewestFormat(t *testing.T) {
	folder := save(t, sample(0, "s"), sample(4, "s").ask("More").steps(answering), sample(3, "s"))
	r := scan(t, folder, folder, filepath.Join(folder, "--project--", "s", "session.jsonl.zstd"))
	if r.Sessions != 1 || r.UserMessages != 2 || len(r.Findings) != 1 {
		t.Errorf("%+v, findings: %s", r.Totals, findings(r))
	}
}

func TestInheritedHistoryIsNotCountedAgain(t *testing.T) {
	for _, format := range allFormats {
		parent := sample(format, "parent").titled("Parent")
		child := parent.fork("child").ask("Again").steps(reading, reading, reading).end("completed")
		grandchild := child.fork("grandchild").ask("Once more").steps(said{think: thought}).end("completed")
		grandchild.header["origin"] = "subagent"
		// Reopening a session writes a marker too, which ends nothing inherited.
		grandchild.event("session/end-seed", object{})
		folder := save(t, parent, child, grandchild)
		r := scan(t, folder)
		want := "2.3 repeat note; 1.2 singing cut; 3.1 unfinished continuation"
		if r.Sessions != 3 || r.SubagentSessions != 1 || r.UserMessages != 3 || findings(r) != want || r.Findings[2].Title != "Parent" {
			t.Errorf("format %d: %+v, findings: %s", format, r.Totals, findings(r))
		}

		unnumbered := regexp.MustCompile(`"seq0?":\d+,`).ReplaceAll(child.plain(), nil)
		if got, err := replayBytes(defaultScanner(), unnumbered); err != nil || got.Steps != 3 || got.UserMessages != 1 {
			t.Errorf("format %d without seq: %+v, %v", format, got.Totals, err)
		}
	}
}

func TestALogStillBeingWrittenIsReadAsFarAsItGoes(t *testing.T) {
	s := defaultScanner()
	for _, format := range []int{0, 4} {
		w := sample(format, "s")
		for headerLength, log := range map[int][]byte{len(w.headerLine()): w.plain(), len(frame(w.headerLine())): w.zstd()} {
			messages := 0
			const lengths = 150
			for i := range lengths + 1 {
				length := headerLength + (len(log)-headerLength)*i/lengths
				got, err := replayBytes(s, log[:length])
				if err != nil || got.Messages < messages {
					t.Fatalf("format %d, %d of %d bytes: %v", format, length, len(log), err)
				}
				messages = got.Messages
			}
			if messages != 4 {
				t.Errorf("format %d: %d messages", format, messages)
			}
		}
	}
}

func TestLogsAsOtherToolsSaveThem(t *testing.T) {
	clean := sample(4, "s").plain()
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(clean)
	dataFirst := regexp.MustCompile(`(?m)^\{("type":"[^"]*"),(.*)\}$`).ReplaceAll(clean, []byte(`{$2, $1}`))
	folder := save(t)
	want := scan(t, writeFile(t, filepath.Join(folder, "clean.jsonl"), clean))
	for name, content := range map[string][]byte{
		"bom.JSONL":       append([]byte("\uFEFF"), clean...),
		"utf16.jsonl":     utf16,
		"crlf.jsonl":      bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n\r\n")),
		"unended.jsonl":   bytes.TrimSpace(clean),
		"reordered.jsonl": dataFirst,
		"plugin.jsonl":    append(slices.Clone(clean), `{"data":{"message":"hi","turn":"one","reason":7},"type":"plugin/own"}`+"\n"...),
		"title.jsonl":     slices.Concat(sample(4, "s").titled("Old").plain(), []byte(`{"type":"session/title","data":{"source":{"model":{}},"title":"修复构建"}}`)),
		"one.jsonl.zst":   frame(clean),
	} {
		got := scan(t, filepath.Dir(writeFile(t, filepath.Join(t.TempDir(), name), content)))
		if got.Totals != want.Totals || len(got.Problems) > 0 || got.Findings[0].Title != "修复构建" {
			t.Errorf("%s: %+v %v", name, got.Totals, got.Problems)
		}
	}
}

func TestADamagedFileIsNamedAndTheRestScanned(t *testing.T) {
	w := sample(4, "bad")
	header, events := w.headerLine(), bytes.Join(w.lines, nil)
	flipped := w.zstd()
	flipped[len(flipped)/2] ^= 0xff
	seeded := sample(4, "bad")
	seeded.header["isSeeded"] = true
	megabyteOf := func(text string) []byte { return frame(bytes.Repeat([]byte(text), 1<<20/len(text))) }
	for name, c := range map[string]struct {
		content  []byte
		cause    string
		findings int
	}{
		"broken zip":     {[]byte("PK\x03\x04 and no more"), "zip is damaged", 1},
		"empty":          {nil, "it is empty", 1},
		"not a log":      {[]byte("hello\n"), "unknown kind", 1},
		"another agent":  {[]byte(`{"type":"session","version":3,"id":"x"}` + "\n"), "unknown kind", 1},
		"many blocks":    {slices.Concat(header, []byte(`{"type":"user/message","data":{"content":[{}`+strings.Repeat(",{}", 1<<20)+"]}}\n"), events), "damaged at line 2", 2},
		"newer format":   {sample(5, "bad").zstd(), "unknown log format version 5", 1},
		"bad line":       {slices.Concat(header, []byte("{oops\n"), events), "damaged at line 2", 2},
		"odd message":    {slices.Concat(header, []byte(`{"data":{"content":7},"type":"user/message"}`+"\n"), events), "damaged at line 2", 2},
		"nested blocks":  {slices.Concat(header, []byte(`{"type":"user/message","data":{"content":[`+strings.Repeat(`{"content":[{},{},{}]},`, 5000)+"{}]}}\n"), events), "damaged at line 2", 2},
		"two in a line":  {slices.Concat(header, []byte(`{"type":"a"}{"type":"b"}`+"\n"), events), "damaged at line 2", 2},
		"deep line":      {slices.Concat(header, []byte(`{"type":"tool/result","data":`+strings.Repeat(`{"message":`, 1<<18)+"\n"), events), "damaged at line 2", 2},
		"only bad lines": {slices.Concat(header, bytes.Repeat([]byte("?\n"), 500), events), "gave up after 100", 1},
		"bad frame":      {flipped, "damaged at line", 1},
		"unmarked fork":  {seeded.plain(), "it is a fork", 1},
		"long line":      {slices.Concat(w.zstd(), bytes.Repeat(megabyteOf("x"), 4000)), "longer than the limit of 32 MiB", 2},
		"bomb":           {slices.Concat(w.zstd(), bytes.Repeat(megabyteOf(strings.Repeat(" ", 255)+"\n"), 4000)), "expand more than the limit", 2},
		"wide frame":     {slices.Concat(w.zstd(), []byte{0x28, 0xb5, 0x2f, 0xfd, 0, 0xa0, 1, 0, 0}), "frame needs more than the limit", 2},
	} {
		folder := save(t, sample(4, "good"))
		path := writeFile(t, filepath.Join(folder, "bad", "session.jsonl"), c.content)
		r := scan(t, folder)
		if len(r.Problems) != 1 || r.Problems[0].File != path || !strings.Contains(r.Problems[0].Cause.En, c.cause) || len(r.Findings) != c.findings {
			t.Errorf("%s: problems %v, findings %s", name, r.Problems, findings(r))
		}
	}
}

func TestHugeLinesInSeveralLogsAtOnce(t *testing.T) {
	huge := said{tool: "read", args: "{}", result: strings.Repeat("text ", 600_000), isError: true}
	folder := save(t, newLog(4, "a").steps(huge, huge), newLog(0, "b").steps(huge, huge), newLog(3, "c").steps(huge, huge))
	if r := scan(t, folder); len(r.Findings) != 3 || len(r.Problems) > 0 {
		t.Errorf("findings %s, problems %v", findings(r), r.Problems)
	}
}

func TestLinkedFoldersAreFollowedOnce(t *testing.T) {
	elsewhere := save(t, sample(4, "moved"))
	folder := save(t, sample(4, "here"))
	for name, target := range map[string]string{"moved": elsewhere, "itself": folder} {
		if err := os.Symlink(target, filepath.Join(folder, name)); err != nil {
			t.Skip("cannot make links:", err)
		}
	}
	if r := scan(t, folder); r.Sessions != 2 || len(r.Problems) > 0 {
		t.Errorf("%d sessions, %v", r.Sessions, r.Problems)
	}
}

func FuzzLog(f *testing.F) {
	for _, format := range []int{0, 4} {
		w := newLog(format, "s").ask("Go").steps(said{think: "Hm"}).fork("f").steps(cutSong).guard(resume)
		w.steps(refused, said{think: "好。", finish: "error"}, said{say: gaveUp}).end("completed")
		f.Add(w.plain())
		f.Add(w.zstd())
	}
	f.Add(newPiLog().user("Go").reply(said{think: "Hm"}).notice("").reply(reading).bytes())
	s := defaultScanner()
	f.Fuzz(func(t *testing.T, log []byte) {
		session, err := replayBytes(s, log)
		if err != nil && strings.Contains(err.Error(), "Repeat Guard failed") {
			t.Fatal(err)
		}
		all := newTotals()
		all.add(session)
		r := all.report(s)
		if shown := r.Text(report.Terminal{Width: 60}); strings.ContainsAny(shown, "\x1b\u009b\r") {
			t.Fatalf("a control character reached the terminal: %q", shown)
		}
		if err := r.WriteJSON(io.Discard); err != nil {
			t.Fatal(err)
		}
		if err := r.WriteHTML(io.Discard, text.Chinese); err != nil {
			t.Fatal(err)
		}
	})
}

func zipOf(t *testing.T, entries map[string][]byte) []byte {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range entries {
		entry, _ := archive.Create(name)
		_, _ = entry.Write(content)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

func TestExportedZipsAreRead(t *testing.T) {
	child := sample(4, "child")
	child.header["origin"], child.header["parentSession"] = "subagent", "parent"
	export := zipOf(t, map[string][]byte{
		"session.v4.jsonl": sample(4, "parent").plain(), "subagents/child/session.v4.jsonl": child.plain(),
		"media/a.png": {0x89}, "files/ab/abcd/session.jsonl": []byte("an attachment"),
	})
	for _, name := range []string{"dsh-session-parent.zip", "导出 (1).ZIP"} {
		folder := save(t, sample(4, "parent"))
		path := writeFile(t, filepath.Join(folder, name), export)
		writeFile(t, filepath.Join(folder, "photos.zip"), zipOf(t, map[string][]byte{"a.png": nil}))
		for _, r := range []*report.Report{scan(t, path), scan(t, folder)} {
			isChild := func(s report.Session) bool {
				return s.Parent == "parent" && s.File == path+"/subagents/child/session.v4.jsonl"
			}
			if r.Sessions != 2 || len(r.Findings) != 2 || len(r.Problems) > 0 || !slices.ContainsFunc(r.WorstSessions, isChild) {
				t.Errorf("%s: %+v %v", name, r.WorstSessions, r.Problems)
			}
		}
		if r := scan(t, filepath.Join(folder, "photos.zip")); len(r.Problems) != 1 || !strings.Contains(r.Problems[0].Cause.En, "no session log") {
			t.Errorf("a zip with no log: %v", r.Problems)
		}
	}
}

func TestSessionsInSQLiteAreNotPassedOverInSilence(t *testing.T) {
	folder := save(t, sample(4, "s"))
	database := writeFile(t, filepath.Join(folder, ".segments", "sessions.sqlite"), []byte(sqliteMagic+"pages"))
	if r := scan(t, folder); r.Sessions != 1 || len(r.Problems) != 1 || r.Problems[0].File != database || r.Problems[0].Cause.Text != errSQLite {
		t.Errorf("%d sessions, %v", r.Sessions, r.Problems)
	}
}

func TestProgressAndCancelling(t *testing.T) {
	o := options(nil, save(t, sample(4, "a"), sample(4, "b"), sample(4, "c")))
	for stopAt, want := range map[int]string{1: "0/3 1/3 ", 9: "0/3 1/3 2/3 3/3 "} {
		ctx, cancel := context.WithCancel(t.Context())
		seen := ""
		o.Workers, o.Progress = 1, func(done, total int) {
			if seen += fmt.Sprintf("%d/%d ", done, total); done == stopAt {
				cancel()
			}
		}
		if _, err := Scan(ctx, o); seen != want || errors.Is(err, context.Canceled) != (stopAt == 1) {
			t.Errorf("stopping at %d: %q, %v", stopAt, seen, err)
		}
		cancel()
	}
}
