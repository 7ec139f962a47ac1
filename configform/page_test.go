package configform

import (
	"os"
	"slices"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/configform/store"
)

func TestOnlyChangedValuesAreStored(t *testing.T) {
	e := start(t, newHome(t))
	reply := e.ask("save", `{"values": {"threshold": 3, "mode": "guard", "resumePrompt": "<go> on\r\n", "exemptTools": []}}`)
	equalJSON(t, reply.Get("[saved,values.threshold,values.maxResumes]").Raw, `[true, 3, 4]`)
	equal(t, read(t, store.Path(e.home)), "{\n  \"resumePrompt\": \"<go> on\",\n  \"threshold\": 3,\n  \"version\": 1\n}\n")
	equal(t, e.store.For("").Threshold, 3)

	e.ask("save", `{"values": {"threshold": 1, "resumePrompt": null}, "base": {"threshold": 3, "resumePrompt": "<go> on"}}`)
	equalJSON(t, read(t, store.Path(e.home)), `{"version": 1}`)
}

func TestTheDefaultListInAnotherOrderIsNoChange(t *testing.T) {
	e, phrases := start(t, newHome(t)), hooks.Defaults().Phrases
	slices.Reverse(phrases)
	e.ask("save", `{"values": {"phrases": `+string(disk.Encode(phrases))+`}}`)
	equalJSON(t, read(t, store.Path(e.home)), `{"version": 1}`)
}

func TestOneBadValueSavesNothing(t *testing.T) {
	e := start(t, newHome(t))
	reply := e.ask("save", `{"values": {"threshold": 0, "mode": "off"}}`)
	equalJSON(t, reply.Get("[saved,errors]").Raw,
		`[false, {"threshold": {"en": "Use a whole number from 1 to 100.", "zh": "请填写 1 到 100 之间的整数。"}}]`)
	equal(t, e.store.For("").Mode, hooks.ModeGuard)
}

func TestSaveOverAChangeMadeElsewhere(t *testing.T) {
	const elsewhere = `{"threshold": 5, "mode": "off", "maxSteps": 9}`
	e := startWith(t, elsewhere)

	reply := e.ask("save", `{"values": {"threshold": 2, "maxResumes": 1}, "base": {"threshold": 1, "maxResumes": 4}}`)
	equalJSON(t, reply.Get("[saved,conflicts,values.threshold]").Raw, `[false, ["threshold"], 5]`)
	equal(t, read(t, store.Path(e.home)), elsewhere)

	// The user has now seen the 5; and both sides making the same change is no conflict.
	e.ask("save", `{"values": {"threshold": 2, "mode": "off"}, "base": {"threshold": 5, "mode": "guard"}}`)
	equalJSON(t, read(t, store.Path(e.home)), `{"version": 1, "threshold": 2, "mode": "off", "maxSteps": 9}`)
}

func TestBrokenFileIsReplacedOnRequestAndACopyKept(t *testing.T) {
	e := startWith(t, `{"threshold": 2}`)
	write(t, store.Path(e.home), `{"threshold": 2, oops`)
	equal(t, e.ask("values", "").Get("broken").Bool(), true)
	reply := e.ask("save", `{"values": {"mode": "off"}, "replaceBroken": true}`)
	equalJSON(t, reply.Get("[saved,broken]").Raw, `[true, false]`)
	equalJSON(t, read(t, store.Path(e.home)), `{"version": 1, "threshold": 2, "mode": "off"}`)
	equal(t, read(t, store.Path(e.home)+".broken"), `{"threshold": 2, oops`)
}

func TestNewerFileIsNotReplacedEvenOnRequest(t *testing.T) {
	e := startWith(t, `{"version": 2}`)
	reply := e.ask("save", `{"values": {"mode": "off"}, "replaceBroken": true}`)
	equalJSON(t, reply.Get("[saved,broken]").Raw, `[false, false]`)
	equal(t, read(t, store.Path(e.home)), `{"version": 2}`)
}

func TestValidateMergesDuplicates(t *testing.T) {
	reply := start(t, newHome(t)).ask("validate", `{"values": {"phrases": ["好。", " 好. ", "好？", "", "GO.", "Go."], "exemptTools": ["a", "A", "a"]}}`)
	equalJSON(t, reply.Raw, `{"values": {"phrases": ["好。", "好？", "GO."], "exemptTools": ["a", "A"]}, "errors": {}}`)
}

func TestRemovePhrase(t *testing.T) {
	e := start(t, newHome(t))
	e.ask("removePhrase", `{"phrase": "never listed"}`)
	if _, err := os.Stat(store.Path(e.home)); !os.IsNotExist(err) {
		t.Fatalf("a file was written: %v", err)
	}

	e.ledger.Add(hooks.Record{Kind: rule.Cut, Phrase: "好。"})
	equalJSON(t, e.ask("removePhrase", `{"phrase": "好."}`).Raw, `{}`)
	equal(t, e.store.For("").Phrases, slices.DeleteFunc(hooks.Defaults().Phrases, func(p string) bool { return p == "好。" }))
	equal(t, e.ask("activity", "").Get("history.0.listed").Bool(), false)
	equal(t, slices.Contains(schema.Resolve()("").Phrases, "好。"), true)
}

func TestTryUsesUnsavedSettingsAndRecordsNothing(t *testing.T) {
	e := startWith(t, `{"phrases": ["Onward."]}`)
	const text = `"🙂 Read the log first.\nOnward.\nBut wait."`
	cut := e.ask("try", `{"text": `+text+`}`).Get("cut")
	equal(t, cut.Get("rule").Str, "phrase")
	equal(t, strings.TrimSpace(cut.Get("before").Str), "🙂 Read the log first.")
	equal(t, strings.TrimSpace(cut.Get("after").Str), "Onward.\nBut wait.")

	equalJSON(t, e.ask("try", `{"values": {"threshold": 2}, "text": `+text+`}`).Raw, `{}`)
	equal(t, e.ask("try", `{"values": {"threshold": 0}, "text": `+text+`}`).Get("errors.threshold").Exists(), true)
	contains(t, e.ask("try", `{"text": "`+strings.Repeat("x", maxTrialChars+1)+`"}`).Get("problem.en").Str, "500000")
	equal(t, []int{e.count(), e.store.For("").Threshold}, []int{0, 1})
}

func TestMalformedRequests(t *testing.T) {
	e := start(t, newHome(t))
	for _, c := range [][2]string{
		{"save", ``}, {"save", `[]`}, {"save", `{"values": {"version": 9}}`}, {"validate", `{"values": 1}`},
		{"try", `{"text": 1}`}, {"try", `{"values": {"x": 1}}`}, {"session", `{}`}, {"removePhrase", `null`},
	} {
		if _, err := e.call(c[0], c[1]); err == nil {
			t.Errorf("%s took %s", c[0], c[1])
		}
	}
}

func FuzzPageParams(f *testing.F) {
	for _, seed := range []string{`null`, `{}`, `{"values": {"phrases": ["a"], "mode": null}, "base": {"phrases": 1}, "text": "x\na\nb", "phrase": "a"}`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, params string) {
		e := start(t, t.TempDir())
		for _, method := range []string{"validate", "save", "try", "removePhrase", "session"} {
			_, _ = e.call(method, params)
		}
		equal(t, e.ask("values", "").Get("broken").Bool(), false)
	})
}
