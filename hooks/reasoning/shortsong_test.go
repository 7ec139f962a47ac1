package reasoning

import (
	"strings"
	"testing"
)

func TestAShortSongKeepsAllThatWasNew(t *testing.T) {
	for _, c := range []struct{ kept, dropped string }{
		{"OK.\nLet me do it.\n", strings.Repeat("OK.\nLet me do it.\n", 7)},
		{"\n端口写错了。好。执行。", strings.Repeat("好。执行。", 20) + "\u200b"},
		{"Vamos. Ahora sí. ", strings.Repeat("Vamos. Ahora sí. ", 19) + "Vam"},
		{"好的\r\n我来写\r\n", strings.Repeat("好的\r\n我来写\r\n", 9)},
		{"The port is wrong.\n\nHere we go!\n", strings.Repeat("Here we go!\n", 9)},
	} {
		if f := Compile(defaults()).Song(Block{}, c.kept+c.dropped); f == nil || f.Keep != length(c.kept) {
			t.Errorf("%q: got %+v", c.kept, f)
		}
	}
}

func TestAnswersThatRepeatAreNoShortSong(t *testing.T) {
	song := strings.Repeat("Let me go.\n", 20)
	for _, answer := range []string{
		"", "\n.\n", "Done.", strings.Repeat("PASS\n", 40), strings.Repeat("OK\n", 30), strings.Repeat("pending\n", 30), strings.Repeat("Yes.\n", 20),
		strings.Repeat("0,0,0\n", 50), strings.Repeat("a = 1\nb = 2\n", 20), "```\n" + song, song + "42", newWriter(scripts[0], 1).prose(600) + song,
		"Up. Left. Up. Up. Right. Down. Left. Left. Up. Down. Right. Up. Right. Right. Down. Up. Left. Down. Down. Left. Up. Right.",
		strings.Repeat("Now the whole of this long line is the refrain of the ballad.\n", 9),
	} {
		if f := Compile(defaults()).Song(Block{}, answer); f != nil {
			t.Errorf("%.60q: got %+v", answer, f)
		}
	}
	for request, isSong := range map[string]bool{"Write the line twenty times.": false, "把这句抄写二十遍": false, "Say it 3 times.": true, "We have 900 users.": true} {
		block := Block{Context: &Context{}}
		if block.Context.AddRequest(request); (Compile(defaults()).Song(block, song) != nil) != isSong {
			t.Errorf("after %q: want %v", request, isSong)
		}
	}
}

func TestProseLeavesOutWhatIsOnlyShown(t *testing.T) {
	for text, want := range map[string]string{
		"Run `make` now.\n":                   "Run □ now.",
		"So:\r\n```sh\r\nmake\r\n```\r\nEnd.": "So:\r\n□\nEnd.",
		"````md\n```\nx\n```\n````\nEnd.":     "□\nEnd.",
		"Like so: ```go\nx := 1\n```\nEnd.":   "Like so: □\nEnd.",
		"~~~\nnever closed":                   "□",
		"It said:\n > Let me look.\n\u200b":   "It said:\n□",
		"A ```short``` one.":                  "A □ one.",
	} {
		if got := Prose(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
