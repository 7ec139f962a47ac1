package configform

import (
	"strings"
	"testing"

	"dsh-repeat-guard/hooks"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

const cleanFile = "{\n  \"phrases\": [\"好。\", \"Go.\"],\n  \"threshold\": 2,\n  \"inlineRepeat\": true,\n  \"mode\": \"observe\"\n}\n"

func encoded(t *testing.T, as encoding.Encoding) string {
	text, err := as.NewEncoder().String(cleanFile)
	check(t, err)
	return text
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := hooks.Defaults()
	want.Phrases, want.Threshold, want.InlineRepeat, want.Mode = []string{"好。", "Go."}, 2, true, hooks.ModeObserve
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanFile) }
	for name, content := range map[string]string{
		"clean":                 cleanFile,
		"UTF-8 with BOM":        encoded(t, unicode.UTF8BOM),
		"UTF-16 little-endian":  encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)),
		"UTF-16 big-endian":     encoded(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"CRLF and blank lines":  replace("\n", "\r\n\r\n"),
		"letter case":           replace("inlineRepeat", "InlineRepeat", "threshold", "THRESHOLD", "observe", "Observe"),
		"quoted values":         replace("2", `"2"`, "true", `"True"`),
		"a decimal point":       replace("2", "2.0"),
		"padding and repeats":   replace(`"Go."`, `" Go. ", "", "go.", "好."`),
		"null for a default":    replace("{", `{"maxResumes": null,`),
		"a version and $schema": replace("{", `{"version": 1, "$schema": "./schema.json",`),
	} {
		t.Run(name, func(t *testing.T) {
			e := startWith(t, content)
			equal(t, *e.store.Current(), want)
			equal(t, e.warned(), nil)
		})
	}
}

func TestEmptyFileMeansDefaults(t *testing.T) {
	for _, content := range []string{"", " \r\n", "\uFEFF", "{}"} {
		e := startWith(t, content)
		equal(t, *e.store.Current(), hooks.Defaults())
		equal(t, e.warned(), nil)
	}
}

func TestBrokenFileIsNamedWithItsCauseAndLeftAlone(t *testing.T) {
	for cause, content := range map[string]string{
		"line 3, column 1: remove the comma":    "{\n\"threshold\": 2,\n}",
		"line 1, column 1: JSON allows no comm": "// mine\n{}",
		"column 8: use plain double quotes":     `{"mode"："off"}`,
		"it ends too early":                     `{"threshold": 2`,
		`write a backslash as \\`:               `{"resumePrompt": "C:\work"}`,
		"nested too deeply":                     strings.Repeat("[", 20_000),
		"one JSON object":                       `["好。"]`,
		"It must hold":                          `null`,
		"out of range":                          `{"threshold": 1e999}`,
		`"threshold" appears twice`:             `{"threshold": 2, "Threshold": 3}`,
		"threshold: Use a whole number":         `{"threshold": 0, "mode": "off"}`,
		"version: Use 1":                        `{"version": "next"}`,
		"newer release":                         `{"version": 2, "threshold": {"new": "shape"}}`,
		"save it as UTF-8":                      encoded(t, simplifiedchinese.GBK),
		"encoding is not UTF-8":                 encoded(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)),
		"larger than the limit of 1 MiB":        "{}" + strings.Repeat(" ", maxSettingsBytes),
	} {
		t.Run(cause, func(t *testing.T) {
			e := startWith(t, content)
			equal(t, *e.store.Current(), hooks.Defaults())
			contains(t, e.ask("save", `{"values": {"threshold": 3}}`).Get("problem.en").Str, cause)
			contains(t, e.ask("removePhrase", `{"phrase": "好。"}`).Get("problem.en").Str, cause)
			equal(t, read(t, e.store.path), content)
			e.wantOneWarning(e.store.path, cause, "default settings")
			if shown := e.store.Warnings(""); len(shown) != 1 || strings.Contains(shown[0].Zh, cause) {
				t.Errorf("Warnings = %+v, want one, with the cause in Chinese", shown)
			}
		})
	}
}

func FuzzParseSettings(f *testing.F) {
	for _, seed := range []string{cleanFile, `{"version": [1]}`, `{"phrases": [[], null]}`, "\xff\xfe{", `{"a": 1, "a": 2}`, `{"\ud800": 1}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		stored, err := parseSettings(content)
		if err != nil {
			return
		}
		again, err := parseSettings(encode(stored))
		check(t, err)
		equal(t, again.settings(), stored.settings())
	})
}
