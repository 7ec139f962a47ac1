package configform

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"dsh-repeat-guard/configform/internal/disk"
	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

var (
	phraseCut  = hooks.Record{Kind: rule.Cut, Rule: rule.Phrase.ID, Phrase: "好.", Model: "glm-5", Before: "先看日志。\n", After: "好。\n不过"}
	counterCut = hooks.Record{Kind: rule.Cut, Rule: rule.Counter.ID, Model: "glm-5", ModelName: "GLM 5"}
)

func take(t *testing.T, p *Page, c *change) {
	t.Helper()
	kit.Equal(t, ask(t, p.Apply, string(disk.Encode(c))), result{})
}

// cutOf records a cut as the bridge and the ledger would, with no more text than had streamed.
func cutOf(t *testing.T, p *Page, trial hooks.Trial) entry {
	t.Helper()
	found := hooks.Try(p.store.For(hooks.Model{ID: "m"}), trial)
	keep, at := text.Offset(trial.Text, found.Keep), text.Offset(trial.Text, found.At)
	addRecords(p, hooks.Record{
		Kind: rule.Cut, Rule: found.Rule.ID, Where: found.Where, Model: "m", Phrase: found.Sample,
		Before: trial.Text[:keep], After: trial.Text[keep:at] + text.Clip(trial.Text[at:], 40),
	})
	return ask(t, p.History, `{"limit": 1}`).Entries[0]
}

func TestTheOfferedChangeLetsTheWholeTurnPassAndNoPartOfItIsNeedless(t *testing.T) {
	const opening = "The build fails in the parser, so the marker comes first.\n\n"
	random, shuffled := rand.New(rand.NewPCG(1, 2)), ""
	for range 4000 {
		shuffled += []string{"Row on.\n", "Pull hard.\n", "Heave ho.\n", "All hands.\n"}[random.IntN(4)]
	}
	for name, written := range map[string]string{
		"a filler": "Let me go.\n\nThen again the lexer may be at fault, as its tests were skipped.", "two phrases": strings.Repeat("Let me go.\n\nLet me run.\n\n", 4000),
		"a chant": strings.Repeat("Row on.\nPull hard.\n", 4000), "a shuffled chant": shuffled, "a Chinese chant": strings.Repeat("加油！\n必胜！\n", 9000),
		"a passage": strings.Repeat("The linker wants a symbol that the parser was meant to export, so look there. ", 1000), "a flood": strings.Repeat("ha", 40000),
	} {
		for _, where := range []rule.Where{rule.Reasoning, rule.Answer} {
			t.Run(name+" in the "+string(where), func(t *testing.T) {
				p, model := newPage(t, `{}`), hooks.Model{ID: "m"}
				trial := hooks.Trial{Where: where, Text: opening + written, Finished: where == rule.Answer}
				if name == "a filler" && where == rule.Answer {
					kit.Equal(t, hooks.Try(p.store.For(model), trial), nil)
					return
				}
				shown := cutOf(t, p, trial)
				offered := *shown.Offer
				t.Log(offered.Label.En)
				kit.Contains(t, offered.Note.En, "tried on the excerpt")
				excerpt, _ := trialOf(shown.Record)
				for key := range offered.Change.Values {
					less := *offered.Change
					less.Values = less.Values.With(map[string]any{key: true})
					kit.Equal(t, hooks.Try(new(p.settingsAfter(less)), excerpt) != nil, true)
				}

				take(t, p, offered.Change)
				kit.Equal(t, hooks.Try(p.store.For(model), trial), nil)
				kit.Equal(t, ask(t, p.History, `{"limit": 1}`).Entries[0].Offer.Change, nil)
				take(t, p, offered.Undo)
				kit.EqualJSON(t, settingsFile(t, p), `{"version": 1}`)
			})
		}
	}
}

func TestAnOfferChangesOneThingAndCanBeTakenBack(t *testing.T) {
	loop := phraseCut
	loop.After = strings.Repeat("好。\n", 9)
	for name, c := range map[string]struct {
		record        hooks.Record
		before, after string
	}{
		"the list for all": {phraseCut, `"phrases": ["Go.", "好."]`, `"phrases": ["Go."]`},
		"the model's own list": {phraseCut,
			`"phrases": ["好。"], "models": [{"match": "glm-*", "phrases": ["好."]}]`,
			`"phrases": ["好。"], "models": [{"match": "glm-*", "phrases": []}]`},
		"a pattern's list, and rules too": {loop, `"models": [{"match": "glm-*", "phrases": ["好."]}]`, ""},
		"a model with no entry":           {counterCut, `"threshold": 2`, `"threshold": 2, "models": [{"match": "glm-5", "detectCounters": false}]`},
		"a model with its own, by its shown name": {counterCut,
			`"models": [{"match": "x"}, {"match": "GLM 5", "threshold": 2}]`,
			`"models": [{"match": "x"}, {"match": "GLM 5", "threshold": 2, "detectCounters": false}]`},
		"a model under a pattern keeps the pattern's values": {counterCut,
			`"models": [{"match": "glm-*", "threshold": 2}]`,
			`"models": [{"match": "glm-5", "threshold": 2, "detectCounters": false}, {"match": "glm-*", "threshold": 2}]`},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPage(t, `{`+c.before+`}`)
			offered := p.preventing(c.record)
			if take(t, p, offered.Change); c.after != "" {
				kit.EqualJSON(t, settingsFile(t, p), `{"version": 1, `+c.after+`}`)
			}
			take(t, p, offered.Undo)
			kit.EqualJSON(t, settingsFile(t, p), `{"version": 1, `+c.before+`}`)
		})
	}
}

func TestWithNoExcerptARulesOwnSwitchIsOfferedAsUntried(t *testing.T) {
	for _, r := range rule.All() {
		p := newPage(t, "")
		offered := p.preventing(hooks.Record{Rule: r.ID, Model: "m", Phrase: "Go."})
		if kit.Equal(t, offered != nil, r.Switch != "" || r == rule.Phrase); r.Switch != "" {
			kit.Contains(t, offered.Note.En, "too little to try")
			take(t, p, offered.Change)
			kit.Equal(t, []bool{p.store.For(hooks.Model{ID: "m"}).Off.Has(r), p.store.For(hooks.Model{ID: "other"}).Off.Has(r)}, []bool{true, false})
		}
	}
	inArguments := counterCut
	inArguments.Where = rule.Arguments
	kit.Equal(t, newPage(t, "").preventing(inArguments).Label.En, "Turn off “Guard arguments too” for GLM 5")
}

func TestNothingIsOfferedThatAnOverrideWouldDefeat(t *testing.T) {
	overrides := filepath.Join(t.TempDir(), "ci.json")
	kit.Write(t, overrides, `{"phrases": ["好。"], "models": []}`)
	p := newPage(t, "", "REPEAT_GUARD_SETTINGS", overrides)
	kit.Equal(t, []*offer{p.preventing(phraseCut), p.preventing(counterCut)}, []*offer{nil, nil})
	kit.Equal(t, p.forHabits(slices.Repeat([]hooks.Record{phraseCut}, frequentPhraseCuts)), []offer{})
}

func TestFrequentPhraseCutsEarnAnOfferForThatModel(t *testing.T) {
	p, observed := newPage(t, ""), phraseCut
	observed.Outcome = hooks.OutcomeObserved
	addRecords(p, append(slices.Repeat([]hooks.Record{phraseCut}, frequentPhraseCuts-1), counterCut, observed)...)
	kit.Equal(t, ask(t, p.Activity, `{}`).Offers, []offer{})

	addRecords(p, phraseCut)
	take(t, p, ask(t, p.Activity, `{}`).Offers[0].Change)
	kit.EqualJSON(t, settingsFile(t, p), `{"version": 1, "models": [{"match": "glm-5", "threshold": 2}]}`)
	kit.Equal(t, ask(t, p.Activity, `{}`).Offers[0].Change, nil)
}

func TestASuggestedPhraseReachesEveryListAndOnlyItMustBeGood(t *testing.T) {
	p := newPage(t, `{"phrases": ["> Never matches.", "Onward."], "models": [{"match": "a", "phrases": ["Go."]}, {"match": "b"}]}`)
	kit.Contains(t, ask(t, p.Apply, `{"phrases": ["> Nor this."], "listed": true}`).Problem.En, "Nor this.")
	offered := p.adding("Onward.", 9)
	take(t, p, offered.Change)
	kit.EqualJSON(t, settingsFile(t, p),
		`{"version": 1, "phrases": ["> Never matches.", "Onward."], "models": [{"match": "a", "phrases": ["Go.", "Onward."]}, {"match": "b"}]}`)
	kit.Equal(t, []any{offered.Undo == nil, p.adding("Onward.", 9).Note.En}, []any{true, "“Onward.” is listed."})
}
