package configform

import (
	"encoding/json"
	"slices"
	"testing"

	"dsh-repeat-guard/configform/internal/disk"
	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks"
)

func TestOnlyChangedValuesAreStored(t *testing.T) {
	p := newPage(t, "")
	reply := ask(t, p.Save, `{"values": {"threshold": 3, "mode": "guard", "resumePrompt": "<go> on\r\n", "exemptTools": []}}`)
	kit.Equal(t, []any{reply.Note.En, reply.Values["threshold"], reply.Values["mode"]}, []any{"Saved. It applies now.", 3.0, "guard"})
	kit.Equal(t, settingsFile(t, p), "{\n  \"resumePrompt\": \"<go> on\",\n  \"threshold\": 3,\n  \"version\": 1\n}\n")

	reordered := hooks.Defaults().Phrases
	slices.Reverse(reordered)
	ask(t, p.Save, `{"values": {"threshold": 1, "resumePrompt": null, "phrases": `+string(disk.Encode(reordered))+`},
		"base": {"threshold": 3, "resumePrompt": "<go> on"}}`)
	kit.EqualJSON(t, settingsFile(t, p), `{"version": 1}`)
}

func TestOneBadValueSavesNothing(t *testing.T) {
	p := newPage(t, `{}`)
	reply := ask(t, p.Save, `{"values": {"threshold": 0, "mode": "off"}}`)
	kit.Equal(t, []any{reply.Saved, reply.Errors["threshold"].Zh, settingsFile(t, p)}, []any{false, "请填写 1 到 100 之间的整数。", `{}`})
}

func TestSaveOverAChangeMadeElsewhere(t *testing.T) {
	const elsewhere = `{"threshold": 5, "mode": "off", "maxSteps": 9}`
	p := newPage(t, elsewhere)
	reply := ask(t, p.Save, `{"values": {"threshold": 2, "maxFailures": 1}, "base": {"threshold": 1}}`)
	kit.Equal(t, []any{reply.Saved, reply.Conflicts, settingsFile(t, p)}, []any{false, []string{"threshold"}, elsewhere})

	// The user has now seen the 5; and both sides making the same change is no conflict.
	ask(t, p.Save, `{"values": {"threshold": 2, "mode": "off"}, "base": {"threshold": 5, "mode": "guard"}}`)
	kit.EqualJSON(t, settingsFile(t, p), `{"version": 1, "threshold": 2, "mode": "off", "maxSteps": 9}`)
}

func TestABrokenFileIsReplacedOnRequestButANewerOneNever(t *testing.T) {
	const replace = `{"values": {"mode": "off"}, "replaceBroken": true}`
	p := newPage(t, `{"threshold": 2}`)
	kit.Write(t, store.Path(p.home), `{"threshold": 2, oops`)
	kit.Equal(t, ask(t, p.Values, `{}`).Broken, true)
	kit.Contains(t, ask(t, p.Save, replace).Note.En, "The broken file is kept as "+store.Path(p.home))
	kit.EqualJSON(t, settingsFile(t, p), `{"version": 1, "threshold": 2, "mode": "off"}`)

	p = newPage(t, `{"version": 99}`)
	reply := ask(t, p.Save, replace)
	kit.Equal(t, []any{reply.Saved, reply.Broken, settingsFile(t, p)}, []any{false, false, `{"version": 99}`})
}

func TestOnlyWhatIsNotOverriddenAppliesNow(t *testing.T) {
	const overridden = "Saved, but REPEAT_GUARD_MODE overrides it in this run."
	for values, want := range map[string]string{
		`{"threshold": 2}`:                               "Saved. It applies now.",
		`{"threshold": 2, "mode": "off"}`:                overridden,
		`{"models": [{"match": "glm*", "mode": "off"}]}`: overridden,
	} {
		p := newPage(t, "", "REPEAT_GUARD_MODE", "observe")
		kit.Equal(t, ask(t, p.Save, `{"values": `+values+`}`).Note.En, want)
	}
}

func TestValidateMergesDuplicates(t *testing.T) {
	reply := ask(t, newPage(t, "").Validate, `{"values": {"phrases": ["好。", " 好. ", "好？", "", "GO.", "Go."]}}`)
	kit.EqualJSON(t, string(disk.Encode(reply)), `{"values": {"phrases": ["好。", "好？", "GO."]}, "errors": {}, "remarks": {}}`)
}

// tryParamsOn returns the method's error, or that of decoding its params.
func tryParamsOn[Params, Result any](method func(Params) (Result, error), params string) error {
	var decoded Params
	if err := json.Unmarshal([]byte(params), &decoded); err != nil {
		return err
	}
	_, err := method(decoded)
	return err
}

func TestMalformedRequests(t *testing.T) {
	p := newPage(t, "")
	for i, err := range []error{
		tryParamsOn(p.Save, `{"values": {"version": 9}}`), tryParamsOn(p.Try, `{"values": {"x": 1}}`),
		tryParamsOn(p.Try, `{"where": "x"}`), tryParamsOn(p.Session, `{}`), tryParamsOn(p.Apply, `{}`),
		tryParamsOn(p.Apply, `{"model": {"id": "m"}, "values": {"models": []}}`), tryParamsOn(p.Apply, `{"values": {"mode": "off"}}`),
		tryParamsOn(p.Activity, `{"midnights": ["2026-01-02T00:00:00Z", "2026-01-01T00:00:00Z"]}`),
	} {
		if err == nil {
			t.Errorf("request %d was accepted", i)
		}
	}
}

func FuzzNoRequestBreaksTheFile(f *testing.F) {
	for _, seed := range []string{
		`null`, `{"model": {"id": "a\nb"}, "values": {"threshold": 2}}`, `{"phrases": ["a\nb"], "listed": true}`, `{"values": {"models": [1, null]}}`,
		`{"values": {"phrases": ["a"], "mode": null}, "base": {"phrases": 1}, "text": "x\na\nb", "phrases": ["a"], "limit": -1}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, params string) {
		p := newPage(t, "")
		_ = []error{
			tryParamsOn(p.Validate, params), tryParamsOn(p.Save, params), tryParamsOn(p.Try, params),
			tryParamsOn(p.Apply, params), tryParamsOn(p.History, params), tryParamsOn(p.Activity, params),
		}
		kit.Equal(t, ask(t, p.Values, `{}`).Broken, false)
	})
}
