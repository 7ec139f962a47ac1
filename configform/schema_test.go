package configform

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf16"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"

	"github.com/tidwall/gjson"
)

func hasChinese(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

func TestEverySettingHasWordsInBothLanguages(t *testing.T) {
	equal(t, len(labels()), settingsSchema().Properties.Len())
	for key, field := range settingsSchema().Properties.FromOldest() {
		words := labels()[key]
		texts := []text.Text{words.Label, words.Help}
		for _, choice := range field.Enum {
			texts = append(texts, words.Options[choice.(string)])
		}
		for _, text := range texts {
			if text.En == "" || hasChinese(text.En) || !hasChinese(text.Zh) {
				t.Errorf("%s: %+v", key, text)
			}
		}
		if words.Group != "" && !slices.ContainsFunc(groups(), func(g group) bool { return g.ID == words.Group }) {
			t.Errorf("%s: no group %q", key, words.Group)
		}
		if field.Type == "integer" && (field.Minimum == "" || field.Maximum == "") {
			t.Errorf("%s has no bounds", key)
		}
	}
}

func TestSchemaGivesOrderBoundsAndDefaults(t *testing.T) {
	fields := gjson.GetBytes(Schema(), "properties")
	var first []string
	for key, field := range fields.ForEach {
		if !field.Get("x-form.group").Exists() {
			first = append(first, key.Str)
		}
		if !field.Get("default").Exists() {
			t.Errorf("%s has no default", key)
		}
	}
	equal(t, first, []string{"phrases", "threshold", "inlineRepeat", "resumePrompt", "foldSummary", "mode"})
	equalJSON(t, fields.Get("threshold.[type,minimum,maximum,default]").Raw, `["integer", 1, 100, 1]`)
}

func TestDefaultsPassValidationUnchanged(t *testing.T) {
	all := values{}.withDefaults()
	equal(t, all.validate(), faults{})
	equal(t, *all.settings(), hooks.Defaults())
}

func TestEverySettingIsDocumented(t *testing.T) {
	manual := read(t, "../docs/settings.md")
	for key := range defaultValues() {
		contains(t, manual, "| `"+key+"` |")
	}
	contains(t, manual, hooks.BuiltInPrompt.En, hooks.BuiltInPrompt.Zh, hooks.BuiltInSummary.En, hooks.BuiltInSummary.Zh)
}

func TestBadValuesGetPlainMessages(t *testing.T) {
	var many []string
	for i := range 1001 {
		many = append(many, fmt.Sprint(i))
	}
	for _, c := range []struct{ key, value, want string }{
		{"threshold", `0`, "Use a whole number from 1 to 100."},
		{"threshold", `101`, "Use a whole number from 1 to 100."},
		{"threshold", `1.5`, "Use a whole number from 1 to 100."},
		{"threshold", `""`, "Use a whole number from 1 to 100."},
		{"maxSteps", `1e300`, "Use a whole number from 0 to 1,000,000."},
		{"inlineRepeat", `1`, "Use true or false."},
		{"mode", `"on"`, "Use one of: guard, observe, off."},
		{"mode", `false`, "Use one of: guard, observe, off."},
		{"phrases", `"Go."`, `Use a list, such as ["one", "two"].`},
		{"phrases", `["Go.", 7]`, `"7": Use text, in double quotes.`},
		{"phrases", `["a\nb"]`, `"a\nb": Keep each entry to one line.`},
		{"phrases", `["` + strings.Repeat("好", 81) + `"]`, `"` + strings.Repeat("好", 20) + `…": Use at most 80 characters; this has 81.`},
		{"phrases", string(encode(many)), "Use at most 1000 entries; this has 1001."},
		{"resumePrompt", `"` + strings.Repeat("x", 4001) + `"`, "Use at most 4000 characters; this has 4001."},
		{"foldSummary", `"` + strings.Repeat("x", 121) + `"`, "Use at most 120 characters; this has 121."},
	} {
		var value any
		check(t, json.Unmarshal([]byte(c.value), &value))
		found := values{c.key: value}.validate()
		if len(found) != 1 || found[c.key].En != c.want || !hasChinese(found[c.key].Zh) {
			t.Errorf("%s = %.30s: got %+v, want %q", c.key, c.value, found, c.want)
		}
	}
}

func TestResumeTexts(t *testing.T) {
	settings := hooks.Defaults()
	for _, chinese := range []bool{false, true} {
		prompt, summary := settings.Resume(chinese)
		equal(t, []bool{hasChinese(prompt), hasChinese(summary)}, []bool{chinese, chinese})
		// That prefix marks a turn given up, and dsh allows a summary 120 UTF-16 units.
		if strings.HasPrefix(prompt, "[Repeat Guard]") || len(utf16.Encode([]rune(summary))) > 120 {
			t.Errorf("prompt %q, summary %q", prompt, summary)
		}
	}
	settings.ResumePrompt, settings.FoldSummary = "Act.", " \n"
	prompt, summary := settings.Resume(true)
	equal(t, []string{prompt, summary}, []string{"Act.", hooks.BuiltInSummary.Zh})
}

func TestEachRuleSwitchReachesItsOwnRule(t *testing.T) {
	for key, field := range map[string]string{
		"detectSinging": "Singing", "detectCycles": "Cycles", "detectFloods": "Floods", "detectNearRepeats": "NearRepeats",
		"detectCounters": "Counters", "toolRepeat": "Repeat", "toolFutileRetry": "FutileRetry", "toolNoProgress": "NoProgress",
		"toolOscillation": "Oscillation", "toolPolling": "Polling",
	} {
		settings := values{key: false, "inlineRepeat": true}.settings()
		configs := fmt.Sprintf("%+v %+v", settings.ReasoningConfig(), settings.ToolConfig())
		contains(t, configs, field+":false")
		equal(t, strings.Count(configs, ":false"), 1)
	}
}
