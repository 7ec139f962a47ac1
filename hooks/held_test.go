package hooks

import (
	"fmt"
	"strings"
	"testing"
)

const (
	intro     = "The pool never closes a socket, so the count only grows.\n\n"
	codeStart = "```go\nfunc (p *Pool) Put(c *Conn) {\n\tdefer p.trim()\n"
	codeEnd   = "\tp.idle = append(p.idle, c)\n}\n```\n\nRun the soak test afterwards."
	loopLine  = "\tlog.Print(\"the socket is given back\")\n"
	loopWords = "The socket is given back to the pool. "
)

func TestACutAnswerIsDeliveredWholeAndOnce(t *testing.T) {
	inCode, inProse := intro+codeStart+strings.Repeat(loopLine, 3000), intro+strings.Repeat(loopWords, 3000)
	continued := intro + codeStart + loopLine + codeEnd
	for name, c := range map[string]struct {
		replies []string
		want    string
	}{
		"it goes on":                    {[]string{inCode, codeEnd}, continued},
		"it starts over":                {[]string{inCode, intro + codeStart + codeEnd}, intro + codeStart + codeEnd},
		"it apologises, and starts":     {[]string{inCode, "Sorry.\n\n" + intro + codeStart + codeEnd}, "Sorry.\n\n" + intro + codeStart + codeEnd},
		"it opens the block again":      {[]string{inCode, "```go\n" + codeEnd}, continued},
		"it starts the block over":      {[]string{inCode, codeStart + codeEnd}, continued},
		"it repeats the last line":      {[]string{inCode, loopLine + codeEnd}, continued},
		"that was all, in code":         {[]string{inCode, "That was all."}, intro + codeStart + loopLine + "```\n\nThat was all."},
		"in a block of blocks":          {[]string{"````md\n" + codeStart + "```\n" + strings.Repeat(loopLine, 3000), "…"}, "````md\n" + codeStart + "```\n" + loopLine + "````"},
		"in a block opened after words": {[]string{"Use " + codeStart + strings.Repeat(loopLine, 3000), "…"}, "Use " + codeStart + loopLine + "```"},
		"it broke off inside a word":    {[]string{intro + "Call shut" + strings.Repeat("_idle", 3000), "That is all."}, intro + "Call shut_idle\nThat is all."},
		"it declines, in code":          {[]string{inCode, "…"}, intro + codeStart + loopLine + "```"},
		"it echoes the prompt":          {[]string{inProse, "Task: " + answerPrompts[0].En}, intro + loopWords},
		"it falls silent":               {[]string{inProse, "", ""}, intro + loopWords},
		"it only apologises":            {[]string{inProse, "Sorry about that."}, intro + loopWords + "Sorry about that."},
		"it loops once more":            {[]string{inProse, inProse, "Close it."}, intro + loopWords + "Close it."},
		"it goes on looping":            {[]string{inProse, strings.Repeat(loopWords, 3000), "Close it."}, intro + loopWords + "Close it."},
		"it loops from the start":       {[]string{strings.Repeat(loopWords, 3000), "I hope that helps."}, loopWords + "I hope that helps."},
		"in Chinese":                    {[]string{"连接池从不关闭套接字。\n" + strings.Repeat("套接字被放回了连接池里。", 3000), "请关闭它。"}, "连接池从不关闭套接字。\n套接字被放回了连接池里。请关闭它。"},
	} {
		r := working(t)
		for _, reply := range c.replies {
			r.answer(reply)
		}
		if r.message != c.want || r.ended || r.last != nil && r.last.Notice != nil {
			t.Errorf("%s: delivered %.400q", name, r.message)
		}
	}
}

func TestACutAnswerOutlastsCallsAnEmptyReplyAndAnEnding(t *testing.T) {
	looping := intro + strings.Repeat(loopWords, 9000)
	for name, then := range map[string]func(*rig){
		"calls":          func(r *rig) { r.act(read("pool.go")); r.answer("Close it.") },
		"a song":         func(r *rig) { r.sing(); r.answer("Close it.") },
		"an empty reply": func(r *rig) { r.reply("error: the model returned an empty response") },
		"the limit":      func(r *rig) { r.reply("max-tokens", saying("Close")) },
		"an ending": func(r *rig) {
			for !r.ended {
				r.answer(looping)
			}
		},
	} {
		r := working(t)
		r.answer(looping)
		if then(r); strings.Count(r.message, strings.TrimSpace(intro)) != 1 || r.last.Rewrite.KeepFinish != (name == "the limit") {
			t.Errorf("%s: delivered %.400q", name, r.message)
		}
	}
}

func TestASecondAnswerThatIsCutCanStartOverByItself(t *testing.T) {
	grid := strings.Repeat(strings.Repeat("0 ", 60)+"\n", 60)
	r := working(t)
	r.answer(intro + strings.Repeat(loopWords, 3000))
	r.act(read("pool.go"))
	for r.answer(grid) != "-" && !r.ended {
	}
	if want := intro + strings.TrimSpace(loopWords) + "\n\n" + grid; r.message != want {
		t.Errorf("delivered %.300q", r.message)
	}
}

func TestRowsThatGoOnWithNewFiguresAreNoRestart(t *testing.T) {
	rows := func(from, to int) (all string) {
		for n := from; n < to; n++ {
			all += fmt.Sprintf("INSERT INTO readings (id) VALUES (%d);\n", n)
		}
		return all
	}
	h := held{}.afterCut(rows(0, 40), "")
	for next, want := range map[string]string{rows(40, 100): rows(0, 100), rows(0, 100): rows(0, 100)} {
		if got := h.joined(next, true); got != want {
			t.Errorf("after %.50q: %d bytes of %d", next, len(got), len(want))
		}
	}
}

func TestAMessageFromTheUserLetsGoOfACutAnswer(t *testing.T) {
	r := working(t)
	r.answer(intro + strings.Repeat(loopWords, 3000))
	r.receive("user", "Never mind. What time is it?")
	if r.answer("Noon."); r.message != "Noon." {
		t.Errorf("delivered %q", r.message)
	}
}

func TestACutThatCameTooLateLosesNothing(t *testing.T) {
	r := working(t)
	r.answer(announcement)
	whole := intro + strings.Repeat(loopWords, 300) + "\n\nClose it."
	r.open()
	r.guard.Feed(Part{Stream: r.start.Stream, Where: "answer", Text: whole[:len(whole)-9]})
	r.guard.Feed(Part{Stream: r.start.Stream, Where: "answer", Text: "Close it."})
	if r.apply(r.guard.EndStep(StepEnd{Stream: r.start.Stream, Finish: "stop"})); r.message != announcement+"\n\n"+whole {
		t.Errorf("delivered %.200q", r.message)
	}
}

func FuzzJoin(f *testing.F) {
	f.Add(intro+codeStart, "```\n好。", 3, true)
	f.Add("好好好好好好好好", "好好好好好好好奇", 4, false)
	f.Fuzz(func(t *testing.T, kept, next string, spare int, cut bool) {
		kept, next = strings.ToValidUTF8(kept, ""), strings.ToValidUTF8(next, "")
		h := holding(kept, max(spare, 0))
		if cut {
			h = held{}.afterCut(kept, next)
		}
		if got := h.joined(next, true); got != strings.ToValidUTF8(got, "") {
			t.Errorf("got %q", got)
		}
	})
}
