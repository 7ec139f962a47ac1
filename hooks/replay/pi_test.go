package replay

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"dsh-repeat-guard/hooks/replay/report"
)

// piWriter writes a session as pi does. Each entry takes a second.
type piWriter struct {
	header  object
	entries []byte
	count   int
	leaf    any
	now     time.Time
}

func newPiLog() *piWriter {
	return &piWriter{header: object{"type": "session", "version": 3, "id": "first", "timestamp": logStart, "cwd": "/project"}, now: logStart}
}

func (w *piWriter) entry(e object) *piWriter {
	w.count, w.now = w.count+1, w.now.Add(time.Second)
	e["id"], e["parentId"], e["timestamp"] = fmt.Sprint(w.count), w.leaf, w.now
	w.entries, w.leaf = append(append(w.entries, marshal(e)...), '\n'), e["id"]
	return w
}

func (w *piWriter) message(m object) *piWriter {
	m["timestamp"] = w.now.UnixMilli()
	return w.entry(object{"type": "message", "message": m})
}

func (w *piWriter) user(text string) *piWriter {
	return w.message(object{"role": "user", "content": text})
}

func (w *piWriter) notice(id string) *piWriter {
	return w.entry(object{"type": "custom_message", "customType": "repeat-guard", "content": resume, "details": object{"id": id}})
}

func (w *piWriter) reply(replies ...said) *piWriter {
	for _, s := range replies {
		content, finish := []object{{"type": "thinking", "thinking": s.think, "thinkingSignature": "reasoning_content"}}, cmp.Or(s.finish, "stop")
		if s.say != "" {
			content = append(content, textBlocks(s.say)...)
		}
		if s.tool != "" {
			content, finish = append(content, object{"type": "toolCall", "id": "c", "name": s.tool, "arguments": object{"path": s.args}}), "toolUse"
		}
		w.message(object{"role": "assistant", "content": content, "model": "m", "stopReason": finish, "usage": object{"input": 900, "output": 50}})
		if s.tool != "" {
			w.message(object{"role": "toolResult", "toolCallId": "c", "content": textBlocks(s.result), "isError": s.isError})
		}
	}
	return w
}

func (w *piWriter) branchAt(id any) *piWriter {
	w.leaf = id
	return w
}

func (w *piWriter) bytes() []byte { return slices.Concat(marshal(w.header), []byte("\n"), w.entries) }

func scanPi(t *testing.T, logs ...*piWriter) *report.Report {
	folder := t.TempDir()
	for i, w := range logs {
		writeFile(t, filepath.Join(folder, fmt.Sprint(i, ".jsonl")), w.bytes())
	}
	r := scan(t, folder)
	if len(r.Problems) > 0 {
		t.Errorf("problems: %v", r.Problems)
	}
	return r
}

func TestFindingsInPi(t *testing.T) {
	failing := said{tool: "bash", args: "make", result: "no rule\n\nCommand exited with code 2", isError: true}
	asked := func() *piWriter { return newPiLog().user("Fix the build.") }
	for name, c := range map[string]struct {
		log  *piWriter
		want string
	}{
		"healthy":                 {asked().reply(reading, editing, answering), ""},
		"singing":                 {asked().reply(answering).user("More.").reply(reading, singing), "2.2 singing cut"},
		"repeat":                  {asked().reply(times(4, reading)...), "1.3 repeat note"},
		"failures":                {asked().reply(failing, failing), "1.2 futile-retry note"},
		"reasoning only":          {asked().reply(said{think: thought}), "1.1 unfinished continuation"},
		"output limit":            {asked().reply(said{think: thought, finish: "length"}), "1.1 output-limit continuation"},
		"stopped by the user":     {asked().reply(said{think: thought, finish: "aborted"}), ""},
		"a retry is no new step":  {asked().reply(said{think: thought, finish: "error"}, singing), "1.1 singing cut"},
		"steering is no new turn": {asked().reply(reading).user("Also the docs.").reply(singing), "1.2 singing cut"},
		"a branch saw no other":   {asked().reply(reading, reading).branchAt("1").reply(reading, reading), ""},
		"another's details":       {asked().entry(object{"type": "custom_message", "customType": "x", "content": "Hi", "details": 7}).reply(answering), ""},
	} {
		if got := findings(scanPi(t, c.log)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestPiCountsEachEntryOnceAcrossBranchesAndForks(t *testing.T) {
	first := newPiLog().user("One").reply(singing)
	shared := first.leaf
	fork := *first
	fork.header = object{"type": "session", "version": 3, "id": "fork", "timestamp": logStart.Add(time.Hour), "cwd": "/project", "parentSession": "first.jsonl"}
	fork.entries, fork.now = slices.Clone(first.entries), logStart.Add(time.Hour)
	fork.user("Elsewhere").reply(answering)
	first.user("Two").reply(answering).branchAt(shared).user("Two, reworded").reply(singing).entry(object{"type": "session_info", "name": "修复构建"})

	r := scanPi(t, first, &fork)
	if r.Sessions != 2 || r.UserMessages != 4 || r.Steps != 4 || findings(r) != "1.1 singing cut; 3.1 singing cut" || r.Findings[0].Title != "修复构建" {
		t.Errorf("%+v, findings: %s", r.Totals, findings(r))
	}
	if f := r.Findings[0]; f.LoopMs < 850 || f.LoopMs > 1000 {
		t.Errorf("nine tenths of a reply that took a second took %d ms", f.LoopMs)
	}
}

func TestAQuestionedReplyThatIsGivenAgainNeededNoQuestion(t *testing.T) {
	reply := said{think: thought, say: "That is all there is to it."}
	if got := findings(scanPi(t, newPiLog().user("Explain.").reply(reply).notice("").reply(reply))); got != "1.1 stepped-in continuation not-needed" {
		t.Errorf("got %q", got)
	}
}
