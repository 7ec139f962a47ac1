package schema

import (
	"testing"

	"dsh-repeat-guard/hooks"
)

var flash = hooks.Model{ID: "deepseek-flash", Provider: "deepseek-official", Name: "DeepSeek-V4.1-Flash"}

func TestAModelIsMatchedByEachOfItsNames(t *testing.T) {
	routed := hooks.Model{ID: "z-ai/glm-5", Provider: "deepseek-gateway", Name: "Z.ai: GLM 5"}
	for _, c := range []struct {
		model     hooks.Model
		hit, miss []string
	}{
		{flash,
			[]string{"deepseek-flash", "DEEPSEEK-*", "DeepSeek-V4.1-Flash", "deepseek-v4.1-flash", "DeepSeek-V4.1*", "deepseek-official/deepseek-flash", "DeepSeek-Official/*"},
			[]string{"deepseek-v4*", "*official*", "DeepSeek-V4", "other/deepseek-flash", "deepseek-official/"}},
		{routed, []string{"glm-*", "z-ai/*", "deepseek-gateway/z-ai/glm-5", "z.ai: glm 5"}, []string{"deepseek-*", "GLM 5"}},
		{hooks.Model{}, nil, []string{"*", "*/*", ""}},
	} {
		for want, patterns := range map[bool][]string{true: c.hit, false: c.miss} {
			for _, pattern := range patterns {
				if Matches(pattern, c.model) != want {
					t.Errorf("%q on %+v: want %v", pattern, c.model, want)
				}
			}
		}
	}
}
