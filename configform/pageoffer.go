package configform

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const (
	phrasesKey, thresholdKey = "phrases", "threshold"
	// With fewer cuts for a phrase, a model has no habit yet.
	frequentPhraseCuts = 5
)

// offer is a change to the settings that the user can make with one click. Once made, it is offered in reverse.
type offer struct {
	Note   text.Text `json:"note,omitzero"`
	Label  text.Text `json:"label"`
	Change change    `json:"change"`
	Done   bool      `json:"done,omitempty"`
}

// change either lists or unlists a phrase, in the list that the model uses, or sets a value for the model alone.
type change struct {
	Model  string `json:"model,omitempty"`
	Phrase string `json:"phrase,omitempty"`
	Listed bool   `json:"listed,omitempty"`
	Key    string `json:"key,omitempty"`
	Value  any    `json:"value,omitempty"`
}

var undo = text.New("Undo", "撤销")

// offerer makes the offers of one reply. It makes none that this run's overrides would defeat.
type offerer struct {
	settings   func(model string) *hooks.Settings
	overridden map[string]string
	phrases    map[string]map[string]bool // by model and identity
}

func (p *Page) offerer() offerer {
	return offerer{p.store.For, p.store.Overridden(), map[string]map[string]bool{}}
}

func (o offerer) canSet(key string) bool {
	return o.overridden[key] == "" && o.overridden[schema.ModelsKey] == ""
}

func (o offerer) isListed(model, phrase string) bool {
	if o.phrases[model] == nil {
		o.phrases[model] = map[string]bool{}
		for _, listed := range o.settings(model).Phrases {
			o.phrases[model][schema.PhraseIdentity(listed)] = true
		}
	}
	return o.phrases[model][schema.PhraseIdentity(phrase)]
}

// preventing returns the narrowest change that would prevent r. With none, only the session's switch would.
func (o offerer) preventing(r hooks.Record) *offer {
	if r.Phrase != "" && o.overridden[phrasesKey] == "" {
		if o.isListed(r.Model, r.Phrase) {
			label := text.New("Remove “%s” from the phrases", "从短句中移除“%s”", r.Phrase)
			return &offer{Label: label, Change: change{Model: r.Model, Phrase: r.Phrase}}
		}
		note := text.New("“%s” is no longer listed.", "“%s”已不在短句列表中。", r.Phrase)
		return &offer{note, text.New("Put it back", "加回去"), change{Model: r.Model, Phrase: r.Phrase, Listed: true}, true}
	}
	found := rule.Named(r.Rule)
	if found == nil || found.Switch == "" || r.Model == "" || !o.canSet(found.Switch) {
		return nil
	}
	// The first rule with a switch labels it on the form.
	name := rule.All()[slices.IndexFunc(rule.All(), func(other *rule.Rule) bool { return other.Switch == found.Switch })].Name
	off := o.settings(r.Model).Off.Has(found)
	flip := change{Model: r.Model, Key: found.Switch, Value: off}
	if off {
		return &offer{text.New("“%s” is off for %s.", "已对 %[2]s 关闭“%[1]s”。", name, r.Model), text.New("Turn it back on", "重新开启"), flip, true}
	}
	return &offer{Label: text.New("Turn off “%s” for %s", "对 %[2]s 关闭“%[1]s”", name, r.Model), Change: flip}
}

// forHabits offers to let a single filler pass, for each model that is often cut for one.
func (o offerer) forHabits(records []hooks.Record) []offer {
	cuts, offers := map[string]int{}, []offer{}
	for _, r := range records {
		if r.Rule == rule.Phrase.ID && r.Model != "" && r.Outcome != hooks.OutcomeObserved {
			cuts[r.Model]++
		}
	}
	for _, model := range slices.Sorted(maps.Keys(cuts)) {
		switch {
		case cuts[model] < frequentPhraseCuts || !o.canSet(thresholdKey):
		case o.settings(model).Threshold > 1:
			note := text.New("%s is no longer cut for a single filler.", "%s 不会再因一句空话被打断。", model)
			offers = append(offers, offer{note, undo, change{Model: model, Key: thresholdKey, Value: 1}, true})
		default:
			offers = append(offers, offer{
				Note: text.New("%s was cut %d times for a listed phrase. If its fillers lead to no loop, those cuts only cost requests.",
					"%s 已因短句被打断 %d 次。如果它说完空话并不会陷入循环，这些打断只是白白多花请求。", model, cuts[model]),
				Label:  text.New("Let a single filler pass for this model", "对这个模型放过单独的一句空话"),
				Change: change{Model: model, Key: thresholdKey, Value: 2},
			})
		}
	}
	return offers
}

func (o offerer) adding(phrase string, times int) offer {
	if o.isListed("", phrase) {
		return offer{text.New("“%s” is listed.", "“%s”已在短句列表中。", phrase), undo, change{Phrase: phrase}, true}
	}
	note := text.New("“%s” appeared %d times in loops.", "“%s”在循环中出现了 %d 次。", phrase, times)
	return offer{Note: note, Label: text.New("Add it to the phrases", "加入短句"), Change: change{Phrase: phrase, Listed: true}}
}

// Apply makes an offered change in the settings file.
func (p *Page) Apply(c change) (result, error) {
	if c.Phrase == "" && (c.Model == "" || c.Key == schema.ModelsKey || schema.Defaults()[c.Key] == nil || c.Value == nil) {
		return result{}, errors.New("a change needs a phrase, or a model, a key and a value")
	}
	edit := c.setForModel
	if c.Phrase != "" {
		edit = c.listPhrase
	}
	var refused error
	err := p.store.Update(func(stored schema.Values) bool {
		before := stored.WithDefaults()
		refused = edit(stored)
		return refused == nil && !reflect.DeepEqual(before, stored.WithDefaults())
	})
	return resultOf(errors.Join(err, refused)), nil
}

// modelEntries returns a copy of the list, whose entries are still shared.
func modelEntries(values schema.Values) []any {
	entries, _ := values[schema.ModelsKey].([]any)
	return append([]any{}, entries...)
}

// entryFor returns a copy of the entry that applies to a model, and its index, or an empty one and -1.
func entryFor(entries []any, model string) (map[string]any, int) {
	index := schema.Values{schema.ModelsKey: entries}.ModelEntry(model)
	if index < 0 {
		return map[string]any{}, index
	}
	return maps.Clone(entries[index].(map[string]any)), index
}

func (c change) listPhrase(stored schema.Values) error {
	entries := modelEntries(stored)
	entry, index := entryFor(entries, c.Model)
	list, own := entry[phrasesKey].([]any)
	if !own {
		list = stored.WithDefaults()[phrasesKey].([]any)
	}
	list = slices.DeleteFunc(slices.Clone(list), func(phrase any) bool {
		return schema.PhraseIdentity(phrase.(string)) == schema.PhraseIdentity(c.Phrase)
	})
	if c.Listed {
		list = append(list, c.Phrase)
	}
	// Other entries are not this change's business.
	checked := schema.Values{phrasesKey: list}
	for path, fault := range checked.Validate() {
		if c.Listed && (path == phrasesKey || path == fmt.Sprintf("%s/%d", phrasesKey, len(list)-1)) {
			return fault
		}
	}
	if own {
		entry[phrasesKey], entries[index] = checked[phrasesKey], entry
		stored.Set(schema.ModelsKey, entries)
	} else {
		stored.Set(phrasesKey, checked[phrasesKey])
	}
	return nil
}

// setForModel leaves other models as they were. Only the first matching entry applies,
// so a model that had a pattern's settings gets a copy of them, ahead of it.
func (c change) setForModel(stored schema.Values) error {
	checked := schema.Values{schema.MatchKey: c.Model, c.Key: c.Value}
	if err := (schema.Values{schema.ModelsKey: []any{map[string]any(checked)}}).Validate().AsError(); err != nil {
		return err
	}
	entries := modelEntries(stored)
	entry, index := entryFor(entries, c.Model)
	if entry[schema.MatchKey] == c.Model {
		entries = slices.Delete(entries, index, index+1)
	}
	otherwise, _ := entryFor(entries, c.Model)
	entry[schema.MatchKey], otherwise[schema.MatchKey], entry[c.Key] = c.Model, c.Model, checked[c.Key]
	if otherwise[c.Key] == nil && reflect.DeepEqual(entry[c.Key], stored.WithDefaults()[c.Key]) {
		delete(entry, c.Key)
	}
	// An entry that changes nothing is left out, so that an undo leaves no trace.
	if !reflect.DeepEqual(entry, otherwise) {
		entries = slices.Insert(entries, max(index, 0), any(entry))
	}
	stored.Set(schema.ModelsKey, entries)
	return nil
}
