package reasoning

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/rule"
)

// writeCall returns the arguments of a call that writes content.
func writeCall(content string) string {
	call, _ := json.Marshal(map[string]string{"content": content, "path": "notes.txt"})
	return string(call)
}

// asciiOnly escapes JSON as Python does by default.
func asciiOnly(call string) string {
	units := utf16.Encode([]rune(call))
	return times(len(units), func(i int) string {
		if units[i] < utf8.RuneSelf {
			return string(rune(units[i]))
		}
		return fmt.Sprintf(`\u%04X`, units[i])
	})
}

func TestEscapesAreUndone(t *testing.T) {
	const text = "a\n\"好\"\t\\n/<\x00🎉é"
	quoted, _ := json.Marshal(text)
	for _, escaped := range []string{string(quoted), asciiOnly(string(quoted))} {
		var reader argumentReader
		if got := strings.Map(reader.unescape, escaped); got != `"`+text+`"` {
			t.Errorf("%s: got %q", escaped, got)
		}
	}
}

func TestALoopInArgumentsIsStoppedWithinTwelveThousandCharacters(t *testing.T) {
	w := newWriter(scripts[1], 1)
	sentence, paragraph, code := w.sentence(), w.prose(500), goCode(w, 2)
	for name, round := range map[string]func(i int) string{
		"a sentence":  func(int) string { return sentence },
		"a paragraph": func(int) string { return paragraph },
		"code":        func(int) string { return code },
		"a row":       func(int) string { return "0,0,0,0\n" },
		"NUL":         func(int) string { return "\x00" },
		"blank lines": func(int) string { return "\r\n" },
		"emoji":       func(int) string { return "🎉✨" },
		"tags":        func(int) string { return "</td>\n" },
		"a song":      func(int) string { return pick(w, w.fillers) + "\n" },
		"steps":       func(i int) string { return fmt.Sprintf("Step %d: look at the loader once more.\n", i) },
		"an indent":   func(i int) string { return strings.Repeat("\t", i) + "if err != nil {\n" },
		"a path":      func(int) string { return fmt.Sprintf("run-%x/", w.Uint32()) },
		"a DOS path":  func(int) string { return fmt.Sprintf(`%s\`, w.name()) },
		"small change": func(int) string {
			return "Let me " + pick(w, []string{"first", "just", "now"}) + " check that the server is " + pick(w, []string{"up", "alive"}) + " and well.\n"
		},
	} {
		call := writeCall("A start.\n" + until(30000, round))
		for _, text := range []string{call, asciiOnly(call)} {
			f := Compile(defaults()).Detector(Block{Where: rule.Arguments}).Feed(text)
			if f == nil || f.At > 12000+len(asciiOnly(round(0))) || f.Where != rule.Arguments {
				t.Errorf("%s: got %+v", name, f)
			}
		}
	}
}

func TestTheSameCallSentAgainIsWrittenWhole(t *testing.T) {
	rules := Compile(defaults())
	for _, content := range []string{strings.Repeat("0,0,0,0\n", 20000), strings.Repeat("This line is only here to fill the page.\n", 3000)} {
		first := rules.Detector(Block{Where: rule.Arguments}).Feed(writeCall(content))
		if first == nil {
			t.Fatal("not stopped the first time")
		}
		again := Block{Where: rule.Arguments, EarlierCuts: []uint32{first.Fingerprint}}
		if d := rules.Detector(again); d.Feed(writeCall("A new heading\n"+content)) != nil {
			t.Errorf("sent again: got %+v", d.Feed(""))
		}
		if rules.Detector(again).Feed(writeCall(strings.Repeat("Something else goes round and round here. ", 500))) == nil {
			t.Error("another loop got the same room")
		}
	}
}
