package configform

import (
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks"
)

const phrasesKey = "phrases"

// change is an edit to the settings that the page offers as one click.
type change struct {
	Model hooks.Model `json:"model,omitzero"`
	// Values are set for the model alone.
	Values schema.Values `json:"values,omitempty"`
	// Phrases are listed or unlisted in the list that the model uses, or with no model in every list.
	Phrases []string `json:"phrases,omitempty"`
	Listed  bool     `json:"listed,omitempty"`
}

// Apply makes an offered change in the settings file.
func (p *Page) Apply(c change) (result, error) {
	if len(c.Values)+len(c.Phrases) == 0 || len(c.Values) > 0 && c.Model.ID == "" || c.Values[schema.ModelsKey] != nil {
		return result{}, errors.New("a change needs phrases, or a model and values for it")
	}
	faults, err := draft{Values: c.Values}.validate()
	if err != nil || len(faults) > 0 {
		return resultOf(faults.AsError()), err
	}
	var refused error
	err = p.store.Update(func(stored schema.Values) bool {
		refused = c.applyTo(stored)
		return refused == nil
	})
	return resultOf(errors.Join(err, refused)), nil
}

// applyTo replaces values and modifies none, since they may be the store's own.
func (c change) applyTo(stored schema.Values) error {
	// setForModel may copy a list, so an undo takes the two steps in the opposite order.
	if c.Listed {
		return errors.Join(c.setForModel(stored), c.editLists(stored))
	}
	return errors.Join(c.editLists(stored), c.setForModel(stored))
}

func (c change) editLists(stored schema.Values) error {
	if len(c.Phrases) == 0 {
		return nil
	}
	entries, used := stored.ModelEntries(), stored.ModelEntry(c.Model)
	var lists []schema.Values
	for i, entry := range entries {
		if entry[phrasesKey] != nil && (i == used || c.Model.ID == "") {
			lists = append(lists, entry)
		}
	}
	main := schema.Values{phrasesKey: stored.WithDefaults()[phrasesKey]}
	if len(lists) == 0 || c.Model.ID == "" {
		lists = append(lists, main)
	}
	for _, holder := range lists {
		list := slices.DeleteFunc(slices.Clone(holder[phrasesKey].([]any)), func(phrase any) bool { return isListed(c.Phrases, phrase.(string)) })
		for _, phrase := range c.Phrases {
			if c.Listed {
				// What else in the list can never match is not this change's business.
				if err := (schema.Values{phrasesKey: []any{phrase}}).Validate().AsError(); err != nil {
					return err
				}
				list = append(list, phrase)
			}
		}
		tidied := schema.Values{phrasesKey: list}
		if err := tidied.Unusable().AsError(); err != nil {
			return err
		}
		holder[phrasesKey] = tidied[phrasesKey]
	}
	stored.Set(phrasesKey, main[phrasesKey])
	stored.SetModelEntries(entries)
	return nil
}

func isListed(list []string, phrase string) bool {
	wanted := schema.PhraseIdentity(phrase)
	return slices.ContainsFunc(list, func(listed string) bool { return schema.PhraseIdentity(listed) == wanted })
}

// setForModel leaves other models as they were. Only the first matching entry applies,
// so a model that had a pattern's settings gets a copy of them, ahead of it.
func (c change) setForModel(stored schema.Values) error {
	if len(c.Values) == 0 {
		return nil
	}
	entryFor := func() (schema.Values, int) {
		if index := stored.ModelEntry(c.Model); index >= 0 {
			return stored.ModelEntries()[index], index
		}
		return schema.Values{schema.MatchKey: "*"}, 0
	}
	entry, index := entryFor()
	if strings.Contains(entry[schema.MatchKey].(string), "*") {
		entry[schema.MatchKey] = c.Model.ID
	} else {
		stored.SetModelEntries(slices.Delete(stored.ModelEntries(), index, index+1))
	}
	otherwise, _ := entryFor()
	otherwise[schema.MatchKey] = entry[schema.MatchKey]
	maps.Copy(entry, c.Values)
	for key, value := range c.Values {
		if otherwise[key] == nil && reflect.DeepEqual(value, stored.WithDefaults()[key]) {
			delete(entry, key)
		}
	}
	// An entry that changes nothing is left out, so that an undo leaves no trace.
	if !reflect.DeepEqual(entry, otherwise) {
		stored.SetModelEntries(slices.Insert(stored.ModelEntries(), index, entry))
	}
	return stored.WithDefaults().Unusable().AsError()
}
