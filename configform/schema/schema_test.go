package schema

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"dsh-repeat-guard/configform/internal/disk"
	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

func hasChinese(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) })
}

func TestEverySettingHasWordsInBothLanguages(t *testing.T) {
	for key, field := range root().Properties.FromOldest() {
		words := field.Extras["x-form"].(hints)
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
		if field.Default == nil {
			t.Errorf("%s has no default", key)
		}
		if field.Type == "integer" && (field.Minimum == "" || field.Maximum == "") {
			t.Errorf("%s has no bounds", key)
		}
	}
}

func TestDefaultsPassValidationUnchanged(t *testing.T) {
	all := Values{}.WithDefaults()
	kit.Equal(t, all.Validate(), Faults{})
	kit.Equal(t, *Resolve(all)(hooks.Model{}), hooks.Defaults())
}

func TestBadValuesGetPlainMessages(t *testing.T) {
	var many []string
	for i := range 1001 {
		many = append(many, fmt.Sprint(i))
	}
	for _, c := range []struct{ path, value, want string }{
		{"threshold", `0`, "Use a whole number from 1 to 100."},
		{"threshold", `101`, "Use a whole number from 1 to 100."},
		{"threshold", `1.5`, "Use a whole number from 1 to 100."},
		{"threshold", `""`, "Use a whole number from 1 to 100."},
		{"maxSteps", `1e300`, "Use a whole number from 0 to 1,000,000."},
		{"inlineRepeat", `1`, "Use true or false."},
		{"mode", `"on"`, "Use one of: guard, observe, off."},
		{"mode", `false`, "Use one of: guard, observe, off."},
		{"phrases", `"Go."`, `Use a list, such as ["one", "two"].`},
		{"phrases/1", `["Go.", 7]`, `"7": Use text, in double quotes.`},
		{"phrases/0", `["a\nb"]`, `"a b": Keep each entry to one line.`},
		{"phrases/0", `["` + strings.Repeat("好", 81) + `"]`, `"` + strings.Repeat("好", 20) + `…": Use at most 80 characters; this has 81.`},
		{"phrases", string(disk.Encode(many)), "Use at most 1000 entries; this has 1001."},
		{"resumePrompt", `"` + strings.Repeat("x", 4001) + `"`, "Use at most 4000 characters; this has 4001."},
		{"phrases/0", `["", "> Go."]`, `"> Go.": This can never match: a line that is a quotation, a code fence or only emphasis marks is not a phrase.`},
		{"onGiveUp", `"say done"`, `Use a list of the program and its arguments, such as ["notify-send", "Repeat Guard ended a turn"].`},
		{"onGiveUp", `[" ", "done"]`, "Name the program in the first entry."},
		{"onGiveUp/1", `["sleep", 1]`, `"1": Use text, in double quotes.`},
		{"models", `{"glm-*": {}}`, `Use a list, such as [{"match": "glm-*", "threshold": 2}].`},
		{"models/0", `["glm-*"]`, `"glm-*": Use an object, such as {"match": "glm-*", "threshold": 2}.`},
		{"models/0/match", `[{"threshold": 2}]`, "Give a model's name, or a pattern such as glm-*."},
		{"models/0/match", `[{"match": " "}]`, "Give a model's name, or a pattern such as glm-*."},
		{"models/1/threshold", `[{"match": "a"}, {"match": "b", "threshold": 0}]`, "Use a whole number from 1 to 100."},
		{"models/0/phrases/1", `[{"match": "a", "phrases": ["Go.", []]}]`, `"[]": Use text, in double quotes.`},
		{"foldSummary", `"` + strings.Repeat("x", 121) + `"`, "Use at most 120 characters; this has 121."},
	} {
		key, _, _ := strings.Cut(c.path, "/")
		found := Values{key: kit.Parse[any](t, c.value)}.Validate()
		if len(found) != 1 || found[c.path].En != c.want || !hasChinese(found[c.path].Zh) {
			t.Errorf("%s = %.30s: got %+v, want %q", c.path, c.value, found, c.want)
		}
	}
}

func TestTheMainSettingsComeFirstAndUnfolded(t *testing.T) {
	var unfolded []string
	for key, field := range root().Properties.FromOldest() {
		if field.Extras["x-form"].(hints).Group == "" {
			unfolded = append(unfolded, key)
		}
	}
	kit.Equal(t, unfolded, []string{
		"mode", "sensitivity", "guardToolCalls", "continueStalls", "phrases", "threshold", "inlineRepeat", "resumePrompt", "foldSummary",
	})
}

func TestEachSwitchOfTheCatalogueTurnsOffItsOwnRules(t *testing.T) {
	for _, r := range rule.All() {
		if r.Switch != "" {
			off := Values{r.Switch: "False"}
			kit.Equal(t, off.Validate(), Faults{})
			kit.Equal(t, Resolve(off)(hooks.Model{}).Off, rule.Off{r.Switch: true})
		}
	}
}

func TestACommandIsKeptAsTyped(t *testing.T) {
	const command = `{"onGiveUp": ["C:\\My Tools\\Say.exe", "-v", "-v", "", " a\r\nb "], "models": [{"match": "a", "onGiveUp": ["b", "", "b"]}]}`
	v := kit.Parse[Values](t, command)
	kit.Equal(t, v.Validate(), Faults{})
	kit.Equal(t, v, kit.Parse[Values](t, command))
}

func TestTheFirstMatchingModelWins(t *testing.T) {
	forModel := Resolve(kit.Parse[Values](t, `{"threshold": 5, "maxSteps": 9, "models": [
{"match": "glm-5-air", "threshold": 1}, {"match": "GLM-*", "threshold": 2}, {"match": "local/*", "threshold": 3}, {"match": "*", "threshold": 4}]}`))
	for model, want := range map[string]int{"glm-5-air": 1, "glm-5": 2, "router/z-ai/glm-5": 2, "local/qwen": 3, "chatglm-3": 4, "": 5} {
		kit.Equal(t, []int{forModel(hooks.Model{ID: model}).Threshold, forModel(hooks.Model{ID: model}).MaxSteps}, []int{want, 9})
	}
	kit.Equal(t, forModel(hooks.Model{ID: "glm-4"}) == forModel(hooks.Model{ID: "glm-5"}), true)
}

func TestDropFaultyKeepsAllThatIsGood(t *testing.T) {
	v := kit.Parse[Values](t, `{"threshold": 0, "mode": "Off", "phrases": ["a", 1, "b"], "exemptTools": [1], "onGiveUp": ["rm", 1, "x"], "later": [1],
"models": [{"threshold": 2}, {"match": "a", "maxSteps": -1, "phrases": ["> c", "d"]}]}`)
	kit.Contains(t, v.DropFaulty().AsError().Error(), "models[0].match: Give", "models[1].maxSteps: Use", `models[1].phrases: "> c"`, "And 2 more.")
	kit.Equal(t, v, kit.Parse[Values](t, `{"mode": "off", "phrases": ["a", "b"], "later": [1], "models": [{"match": "a", "phrases": ["d"]}]}`))
}
