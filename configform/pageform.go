package configform

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/configform/migrate"
	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks/text"
)

type formResult struct {
	Schema   json.RawMessage `json:"schema"`
	Imported *migrate.Note   `json:"imported,omitempty"`
}

func (p *Page) Form(struct{}) (formResult, error) {
	return formResult{schema.JSON(), migrate.Notice(p.dshHome)}, nil
}

func (p *Page) DismissImport(struct{}) (result, error) {
	return resultOf(migrate.Dismiss(p.dshHome)), nil
}

type valuesResult struct {
	Values schema.Values `json:"values"`
	// Broken means that a save needs replaceBroken. A newer release's file is not broken, and cannot be replaced.
	Broken bool `json:"broken"`
}

func (p *Page) Values(struct{}) (valuesResult, error) { return p.values(), nil }

func (p *Page) values() valuesResult {
	saved, err := p.store.Saved()
	return valuesResult{saved, err != nil && !errors.Is(err, disk.ErrNewer)}
}

type draft struct {
	Values schema.Values `json:"values"`
}

type validateResult struct {
	Values schema.Values `json:"values"`
	Errors schema.Faults `json:"errors"`
}

// Validate returns the draft tidied, so the page merges duplicates exactly as a save would.
func (p *Page) Validate(params draft) (validateResult, error) {
	if err := onlySettings(params.Values); err != nil {
		return validateResult{}, err
	}
	return validateResult{params.Values, params.Values.Validate()}, nil
}

func onlySettings(v schema.Values) error {
	for key := range v {
		if schema.Defaults()[key] == nil {
			return fmt.Errorf("no setting is named %q", text.Clip(key, 40))
		}
	}
	return nil
}

type saveParams struct {
	// Values holds the edited settings alone; null is the default.
	Values schema.Values `json:"values"`
	// Base holds what each of them was when the user began to edit it.
	Base          schema.Values `json:"base"`
	ReplaceBroken bool          `json:"replaceBroken"`
}

type saveResult struct {
	result
	valuesResult
	Saved     bool          `json:"saved"`
	Errors    schema.Faults `json:"errors"`
	Conflicts []string      `json:"conflicts"`
}

// Save stores all of the edits or none. Changes made elsewhere to other settings are kept,
// and one made to an edited setting is a conflict for the user to settle.
func (p *Page) Save(params saveParams) (saveResult, error) {
	if err := onlySettings(params.Values); err != nil {
		return saveResult{}, err
	}
	edited := slices.Sorted(maps.Keys(params.Values))
	reply := saveResult{Errors: params.Values.Validate(), Conflicts: []string{}}
	if len(reply.Errors) == 0 {
		mine, base := params.Values.WithDefaults(), params.Base.WithDefaults()
		change := func(stored schema.Values) bool {
			theirs := stored.WithDefaults()
			for _, key := range edited {
				if !reflect.DeepEqual(theirs[key], base[key]) && !reflect.DeepEqual(theirs[key], mine[key]) {
					reply.Conflicts = append(reply.Conflicts, key)
				}
				stored.Set(key, mine[key])
			}
			return len(reply.Conflicts) == 0
		}
		var err error
		if params.ReplaceBroken {
			_, err = p.store.ReplaceBroken(change)
		} else {
			err = p.store.Update(change)
		}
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
	return resultOf(p.store.Update(func(stored schema.Values) bool {
		listed := stored.WithDefaults()["phrases"].([]any)
		kept := slices.DeleteFunc(slices.Clone(listed), func(phrase any) bool {
			return schema.PhraseIdentity(phrase.(string)) == schema.PhraseIdentity(params.Phrase)
		})
		stored.Set("phrases", kept)
		return len(kept) < len(listed)
	})), nil
}
