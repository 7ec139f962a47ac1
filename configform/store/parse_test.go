package store

import (
	"fmt"
	"strings"
	"testing"

	"dsh-repeat-guard/configform/internal/disk"
	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

const cleanFile = "{\n  \"phrases\": [\"好。\", \"Go.\"],\n  \"threshold\": 2,\n  \"inlineRepeat\": true,\n  \"mode\": \"observe\"\n}\n"

func encoded(t *testing.T, as encoding.Encoding) string {
	text, err := as.NewEncoder().String(cleanFile)
	kit.Check(t, err)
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
			kit.Equal(t, *e.For(hooks.Model{}), want)
			kit.Equal(t, e.log.Lines(), nil)
		})
	}
}

func TestEmptyFileMeansDefaults(t *testing.T) {
	for _, content := range []string{"", " \r\n", "\uFEFF", "{}"} {
		e := startWith(t, content)
		kit.Equal(t, *e.For(hooks.Model{}), hooks.Defaults())
		kit.Equal(t, e.log.Lines(), nil)
	}
}

func TestBrokenFileIsNamedWithItsCauseAndLeftAlone(t *testing.T) {
	for cause, content := range map[string]string{
		"line 3, column 1: remove the comma":    "{\n\"threshold\": 2,\n}",
		"line 1, column 1: JSON allows no comm": "// mine\n{}",
		"column 8: use plain double quotes":     `{"mode"："off"}`,
		"line 3, column 1: a comma is missing":  "{\n\"threshold\": 2\n\"mode\": \"off\"}",
		"column 18: a comma is missing":         `{"phrases": ["a" "b"]}`,
		"a colon is missing":                    `{"threshold" 2}`,
		"close the quotes":                      "{\"mode\": \"off\n}",
		`"match" appears twice`:                 `{"models": [{"match": "a", "MATCH": "b"}]}`,
		"models[0].mode: Use one of":            `{"models": [{"match": "a", "mode": "on"}]}`,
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
		"larger than the limit of 1 MiB":        "{}" + strings.Repeat(" ", MaxBytes),
	} {
		t.Run(cause, func(t *testing.T) {
			e := startWith(t, content)
			kit.Equal(t, *e.For(hooks.Model{}), hooks.Defaults())
			kit.Contains(t, fmt.Sprint(e.Update(set("threshold", 3.0))), cause)
			kit.Equal(t, kit.Read(t, e.saved.path), content)
			e.log.WantOne(t, e.saved.path, cause, "default settings")
			if shown := e.Warnings(); len(shown) != 1 || strings.Contains(shown[0].Zh, cause) {
				t.Errorf("Warnings = %+v, want one, with the cause in Chinese", shown)
			}
		})
	}
}

func FuzzParseSettings(f *testing.F) {
	for _, seed := range []string{cleanFile, `{"models": [{"Match": "a", "phrases": [{}]}, 1]}`, `{"version": [1]}`, `{"phrases": [[], null]}`, "\xff\xfe{", `{"a": 1, "a": 2}`, `{"\ud800": 1}`} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		stored, err := parse(content)
		if err != nil {
			return
		}
		again, err := parse(disk.Encode(stored))
		kit.Check(t, err)
		kit.Equal(t, schema.Resolve(again)(hooks.Model{ID: "a"}), schema.Resolve(stored)(hooks.Model{ID: "a"}))
	})
}

func TestReleasedFileOpensWhole(t *testing.T) {
	released := kit.Read(t, "testdata/0.1.0/settings.json")
	e := startWith(t, released)
	saved, err := e.Saved()
	kit.Check(t, err)
	for key, value := range kit.Parse[map[string]any](t, released) {
		if key != versionKey {
			kit.Equal(t, saved[key], value)
		}
	}
	kit.Equal(t, []any{len(e.For(hooks.Model{}).Off), e.For(hooks.Model{}).MaxSteps}, []any{11, 200})
	e.log.WantOne(t, `"> quoted"`, "never match")
	kit.Check(t, e.Update(set("maxSteps", 200.0)))
	kit.Equal(t, kit.Read(t, e.saved.path), released)
}

func TestReleasedEntriesOfModelsKeepTheirMeaning(t *testing.T) {
	released := kit.Read(t, "testdata/0.2.0/settings.json")
	e := startWith(t, released)
	for model, want := range map[hooks.Model]string{
		{ID: "deepseek-flash", Provider: "deepseek-official", Name: "DeepSeek-V4.1-Flash"}: "3 40 guard",
		{ID: "deepseek-v4-pro", Provider: "deepseek-official", Name: "DeepSeek-V4-Pro"}:    "3 0 observe",
		{ID: "z-ai/glm-5", Provider: "router", Name: "Z.ai: GLM 5"}:                        "2 0 guard",
		{ID: "qwen3", Provider: "deepseek-gateway", Name: "Qwen3"}:                         "3 0 guard",
	} {
		kit.Equal(t, brief(e.For(model)), want)
	}
	glm, flash := e.For(hooks.Model{ID: "glm-5"}), e.For(hooks.Model{ID: "deepseek-flash"})
	kit.Equal(t, []any{glm.Phrases, glm.GuardToolCalls, glm.ContinueStalls, len(flash.Off)}, []any{[]string{"冲。", "Onward."}, true, true, 3})
	kit.Equal(t, e.log.Lines(), nil)
	kit.Check(t, e.Update(set("threshold", 3.0)))
	kit.Equal(t, kit.Read(t, e.saved.path), released)
}
