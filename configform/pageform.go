package configform

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

type formResult struct {
	Schema   json.RawMessage `json:"schema"`
	Imported *importNote     `json:"imported,omitempty"`
}

func (p *Page) Form(struct{}) (formResult, error) {
	return formResult{Schema(), p.store.importNotice()}, nil
}

func (p *Page) DismissImport(struct{}) (result, error) { return resultOf(p.store.dismissImport()), nil }

type valuesResult struct {
	Values values `json:"values"`
	// Broken means that a save needs replaceBroken. A newer release's file is not broken, and cannot be replaced.
	Broken bool `json:"broken"`
}

func (p *Page) Values(struct{}) (valuesResult, error) { return p.values(), nil }

func (p *Page) values() valuesResult {
	saved, err := p.store.saved()
	return valuesResult{saved, err != nil && !errors.Is(err, errNewerFormat)}
}

type draft struct {
	Values values `json:"values"`
}

type validateResult struct {
	Values values `json:"values"`
	Errors faults `json:"errors"`
}

// Validate returns the draft tidied, so the page merges duplicates exactly as a save would.
func (p *Page) Validate(params draft) (validateResult, error) {
	if err := onlySettings(params.Values); err != nil {
		return validateResult{}, err
	}
	return validateResult{params.Values, params.Values.validate()}, nil
}

func onlySettings(v values) error {
	for key := range v {
		if defaultValues()[key] == nil {
			return fmt.Errorf("no setting is named %q", shorten(key, 40))
		}
	}
	return nil
}

type saveParams struct {
	// Values holds the edited settings alone; null is the default.
	Values values `json:"values"`
	// Base holds what each of them was when the user began to edit it.
	Base          values `json:"base"`
	ReplaceBroken bool   `json:"replaceBroken"`
}

type saveResult struct {
	result
	valuesResult
	Saved     bool     `json:"saved"`
	Errors    faults   `json:"errors"`
	Conflicts []string `json:"conflicts"`
}

// Save stores all of the edits or none. Changes made elsewhere to other settings are kept,
// and one made to an edited setting is a conflict for the user to settle.
func (p *Page) Save(params saveParams) (saveResult, error) {
	if err := onlySettings(params.Values); err != nil {
		return saveResult{}, err
	}
	edited := slices.Sorted(maps.Keys(params.Values))
	reply := saveResult{Errors: params.Values.validate(), Conflicts: []string{}}
	if len(reply.Errors) == 0 {
		mine, base := params.Values.withDefaults(), params.Base.withDefaults()
		err := p.store.update(params.ReplaceBroken, func(stored values) bool {
			theirs := stored.withDefaults()
			for _, key := range edited {
				if !reflect.DeepEqual(theirs[key], base[key]) && !reflect.DeepEqual(theirs[key], mine[key]) {
					reply.Conflicts = append(reply.Conflicts, key)
				}
				stored.set(key, mine[key])
			}
			return len(reply.Conflicts) == 0
		})
		reply.result, reply.Saved = resultOf(err), err == nil && len(reply.Conflicts) == 0
	}
	reply.valuesResult = p.values()
	return reply, nil
}

type phraseParams struct {
	Phrase string `json:"phrase"`
}

func (p *Page) RemovePhrase(params phraseParams) (result, error) {
	if params.Phrase == "" {
		return result{}, errors.New("phrase is missing")
	}
	return resultOf(p.store.update(false, func(stored values) bool {
		listed := stored.withDefaults()["phrases"].([]any)
		kept := slices.DeleteFunc(slices.Clone(listed), func(phrase any) bool {
			return phraseIdentity(phrase.(string)) == phraseIdentity(params.Phrase)
		})
		stored.set("phrases", kept)
		return len(kept) < len(listed)
	})), nil
}
