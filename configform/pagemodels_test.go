package configform

import (
	"testing"

	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/hooks/text"
)

const dshModels = `"defaultModel": {"id": "deepseek-flash", "provider": "deepseek-official"}, "models": [
	{"id": "deepseek-v4-pro", "provider": "deepseek-official", "name": "DeepSeek-V4-Pro"},
	{"id": "deepseek-flash", "provider": "deepseek-official", "name": "DeepSeek-V4.1-Flash"},
	{"id": "qwen", "provider": "local", "host": {"dropsReasoning": true}}]`

func TestEachEntrySaysWhomItReaches(t *testing.T) {
	const params = `{` + dshModels + `, "values": {"models": [{"match": "DeepSeek-V4.1-Flash", "phrases": ["Go."]}, {"match": "deepseek-*"},
		{"match": "deepseek-flash"}, {"match": "glm-*"}, {"match": "glm-5"}]}}`
	p := newPage(t, "")
	remarks := ask(t, p.Validate, params).Remarks
	for path, want := range map[string]string{
		"models/0/match": "Applies to DeepSeek-V4.1-Flash.", "models/1/match": "Applies to DeepSeek-V4-Pro.",
		"models/2/match": "“DeepSeek-V4.1-Flash” above it", "models/3/match": "none of dsh's models", "models/4/match": "“glm-*” above it",
		"models/0/phrases": "does not follow", "phrases": "DeepSeek-V4.1-Flash",
	} {
		kit.Contains(t, remarks[path].Text.En, want)
	}
	kit.Contains(t, ask(t, p.Save, params).Note.En, "Saved, but “glm-5” is not used")
}

func TestModesAreToldByModel(t *testing.T) {
	p := newPage(t, `{"mode": "off", "models": [{"match": "DeepSeek-V4.1-Flash", "mode": "guard"}, {"match": "glm-*", "mode": "observe"}]}`)
	kit.Equal(t, p.ModelsByMode(kit.Parse[ModelList](t, `{`+dshModels+`}`)), map[string]text.Text{
		"guard": text.New("DeepSeek-V4.1-Flash", "DeepSeek-V4.1-Flash"), "off": text.New("DeepSeek-V4-Pro, qwen", "DeepSeek-V4-Pro、qwen"),
	})
	kit.Equal(t, p.ModelsByMode(ModelList{})["observe"].En, "glm-*")
}
