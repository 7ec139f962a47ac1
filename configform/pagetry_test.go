package configform

import (
	"strings"
	"testing"

	"dsh-repeat-guard/configform/internal/disk"
	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/configform/store"
)

// tryOn sends what the bridge would add, with the given text and further params.
func tryOn(t *testing.T, p *Page, written, params string) tryResult {
	t.Helper()
	return ask(t, p.Try, `{`+dshModels+`, "text": `+string(disk.Encode(written))+params+`}`)
}

const oneFiller = "🙂 Read the log first.\nGo.\nBut wait."

func TestTryUsesTheDraftTheModelAndTheModeAndRecordsNothing(t *testing.T) {
	p := newPage(t, `{"models": [{"match": "DeepSeek-V4-Pro", "threshold": 2}, {"match": "glm*", "mode": "off"}]}`)
	cut := tryOn(t, p, oneFiller, "")
	kit.Equal(t, []string{strings.TrimSpace(cut.Before), strings.TrimSpace(cut.After)}, []string{"🙂 Read the log first.", "Go.\nBut wait."})
	for params, want := range map[string]string{
		`"values": {"threshold": 2}`:    "would be left alone",
		`"where": "answer"`:             "would be left alone",
		`"model": "deepseek-v4-pro"`:    "left alone. Tried as DeepSeek-V4-Pro, with the entry “DeepSeek-V4-Pro”.",
		`"model": "local/qwen"`:         "With this model's provider",
		`"model": "glm-5"`:              "mode is Off",
		`"values": {"mode": "observe"}`: "mode is Observe",
		`"values": {"threshold": 0}`:    "marked settings",
		`"values": {"models": [{"match": "deepseek-flash", "phrases": []}]}`: "left alone. Tried as DeepSeek-V4.1-Flash",
		`"context": "` + strings.Repeat("x", maxTrialChars) + `"`:            "500000",
	} {
		got := tryOn(t, p, oneFiller, ", "+params)
		kit.Contains(t, got.Problem.Then(got.Verdict).Then(got.Reason).Then(got.Using).En, want)
	}
	kit.Equal(t, ask(t, p.Activity, `{}`).Records, 0)
}

func TestTryUsesWhatIsInForceWhileTheFileIsBroken(t *testing.T) {
	p := newPage(t, `{"threshold": 1}`)
	kit.Write(t, store.Path(p.home), `{"threshold": 5, "mode": "gard"}`)
	got := tryOn(t, p, oneFiller, "")
	kit.Contains(t, got.Verdict.Then(got.Using).En, "Cut at", "The file is broken")
}

func TestTrySaysWhyAPhraseIsNotCut(t *testing.T) {
	p := newPage(t, "")
	kit.Contains(t, tryOn(t, p, "Go.\nRead the log first.", "").Reason.En, "first line")
	kit.Contains(t, tryOn(t, p, "Read the log first.\nGo.\n", "").Reason.En, "last line")
	kit.Equal(t, tryOn(t, p, "Read the log first.\nThen go.", "").Reason.En, "")
}

func TestAFinishedReplyIsTriedAndItsOfferLetsItPass(t *testing.T) {
	const reply, finished = "The parser is at fault. Let me open the file.", `, "where": "answer", "finished": true`
	p := newPage(t, "")
	kit.Contains(t, tryOn(t, p, reply, `, "where": "answer"`).Verdict.En, "left alone")
	kit.Contains(t, tryOn(t, p, reply, finished+`, "values": {"continueStalls": false}`).Verdict.En, "left alone")
	asked := tryOn(t, p, reply, finished)
	kit.Contains(t, asked.Verdict.Then(asked.Reason).En, "would be asked", "Announced")
	take(t, p, asked.Offer.Change)
	kit.Contains(t, tryOn(t, p, reply, finished).Verdict.En, "left alone")
}
