package configform

import (
	"path/filepath"
	"slices"
	"testing"

	"dsh-repeat-guard/configform/internal/disk"
	kit "dsh-repeat-guard/configform/internal/testkit"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
)

var (
	phraseCut = hooks.Record{Kind: rule.Cut, Rule: rule.Phrase.ID, Phrase: "好.", Model: "glm-5"}
	cycleCut  = hooks.Record{Kind: rule.Cut, Rule: rule.Cycle.ID, Model: "glm-5"}
)

func take(t *testing.T, p *Page, offered offer) {
	t.Helper()
	kit.Equal(t, ask(t, p.Apply, string(disk.Encode(offered.Change))), result{})
}

func TestAnOfferChangesOneThingAndCanBeTakenBack(t *testing.T) {
	for name, c := range map[string]struct {
		record        hooks.Record
		before, after string
	}{
		"the list for all": {phraseCut, `"phrases": ["Go.", "好."]`, `"phrases": ["Go."]`},
		"the model's own list": {phraseCut,
			`"phrases": ["好。"], "models": [{"match": "glm-*", "phrases": ["好."]}]`,
			`"phrases": ["好。"], "models": [{"match": "glm-*", "phrases": []}]`},
		"a model with no entry": {cycleCut, `"threshold": 2`, `"threshold": 2, "models": [{"match": "glm-5", "detectCycles": false}]`},
		"a model with its own": {cycleCut,
			`"models": [{"match": "x"}, {"match": "glm-5", "threshold": 2}]`,
			`"models": [{"match": "x"}, {"match": "glm-5", "threshold": 2, "detectCycles": false}]`},
		"a model under a pattern keeps the pattern's values": {cycleCut,
			`"models": [{"match": "glm-*", "threshold": 2}]`,
			`"models": [{"match": "glm-5", "threshold": 2, "detectCycles": false}, {"match": "glm-*", "threshold": 2}]`},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPage(t, `{`+c.before+`}`)
			for _, want := range []string{c.after, c.before} {
				take(t, p, *p.offerer().preventing(c.record))
				kit.EqualJSON(t, settingsFile(t, p), `{"version": 1, `+want+`}`)
			}
		})
	}
}

func TestEveryRuleWithASwitchIsTurnedOffByItsOffer(t *testing.T) {
	for _, r := range rule.All() {
		p := newPage(t, "")
		offered := p.offerer().preventing(hooks.Record{Rule: r.ID, Model: "m"})
		if kit.Equal(t, offered != nil, r.Switch != ""); offered != nil {
			take(t, p, *offered)
			kit.Equal(t, []bool{p.store.For("m").Off.Has(r), p.store.For("other").Off.Has(r)}, []bool{true, false})
		}
	}
}

func TestNothingIsOfferedThatAnOverrideWouldDefeat(t *testing.T) {
	overrides := filepath.Join(t.TempDir(), "ci.json")
	kit.Write(t, overrides, `{"phrases": ["好。"], "models": []}`)
	offers := newPage(t, "", "REPEAT_GUARD_SETTINGS", overrides).offerer()
	kit.Equal(t, []*offer{offers.preventing(phraseCut), offers.preventing(cycleCut)}, []*offer{nil, nil})
	kit.Equal(t, offers.forHabits(slices.Repeat([]hooks.Record{phraseCut}, frequentPhraseCuts)), []offer{})
}

func TestFrequentPhraseCutsEarnAnOfferForThatModel(t *testing.T) {
	p, observed := newPage(t, ""), phraseCut
	observed.Outcome = hooks.OutcomeObserved
	addRecords(p, append(slices.Repeat([]hooks.Record{phraseCut}, frequentPhraseCuts-1), cycleCut, observed)...)
	kit.Equal(t, ask(t, p.Activity, `{}`).Offers, []offer{})

	addRecords(p, phraseCut)
	take(t, p, ask(t, p.Activity, `{}`).Offers[0])
	kit.EqualJSON(t, settingsFile(t, p), `{"version": 1, "models": [{"match": "glm-5", "threshold": 2}]}`)
	kit.Equal(t, ask(t, p.Activity, `{}`).Offers[0].Done, true)
}

func TestOnlyTheAddedPhraseMustBeGood(t *testing.T) {
	p := newPage(t, `{"phrases": ["> Never matches."]}`)
	kit.Contains(t, ask(t, p.Apply, `{"phrase": "> Nor this.", "listed": true}`).Problem.En, "Nor this.")
	take(t, p, p.offerer().adding("Onward.", 9))
	kit.EqualJSON(t, settingsFile(t, p), `{"version": 1, "phrases": ["> Never matches.", "Onward."]}`)
}
