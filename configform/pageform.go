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

// Form returns what the form is drawn from.
func (p *Page) Form(struct{}) (formResult, error) {
	return formResult{schema.JSON(), migrate.Notice(p.home)}, nil
}

// DismissImport hides the note about the npm plugin's settings for good.
func (p *Page) DismissImport(struct{}) (result, error) {
	return resultOf(migrate.Dismiss(p.home)), nil
}

type valuesResult struct {
	Values schema.Values `json:"values"`
	// Broken means that a save needs replaceBroken. A newer release's file is not broken, and cannot be replaced.
	Broken bool `json:"broken"`
	// ModelList is handed on to the page, for its lists.
	ModelList
}

// Values returns the saved value of every setting.
func (p *Page) Values(list ModelList) (valuesResult, error) {
	saved, err := p.store.Saved()
	return valuesResult{saved, err != nil && !errors.Is(err, disk.ErrNewer), list}, nil
}

type draft struct {
	ModelList
	// Values holds the edited settings alone; null is the default.
	Values schema.Values `json:"values"`
}

// validate tidies the draft, and says what is wrong with it.
func (d draft) validate() (schema.Faults, error) {
	for key := range d.Values {
		if schema.Defaults()[key] == nil {
			return nil, fmt.Errorf("no setting is named %q", text.Clip(key, 40))
		}
	}
	return d.Values.Validate(), nil
}

type validateResult struct {
	Values  schema.Values     `json:"values"`
	Errors  schema.Faults     `json:"errors"`
	Remarks map[string]remark `json:"remarks"`
}

// Validate returns the draft tidied, so the page merges duplicates exactly as a save would.
func (p *Page) Validate(params draft) (validateResult, error) {
	faults, err := params.validate()
	saved, _ := p.store.Saved()
	return validateResult{params.Values, faults, p.remarks(saved.With(params.Values), params.ModelList)}, err
}

type saveParams struct {
	draft
	// Base holds what each edited setting was when the user began to edit it.
	Base          schema.Values `json:"base"`
	ReplaceBroken bool          `json:"replaceBroken"`
}

type saveResult struct {
	result
	valuesResult
	Saved     bool          `json:"saved"`
	Note      text.Text     `json:"note,omitzero"`
	Errors    schema.Faults `json:"errors"`
	Conflicts []string      `json:"conflicts"`
}

// Save stores all of the edits or none. Changes made elsewhere to other settings are kept,
// and one made to an edited setting is a conflict for the page to settle.
func (p *Page) Save(params saveParams) (reply saveResult, err error) {
	edited := slices.Sorted(maps.Keys(params.Values))
	if reply.Errors, err = params.validate(); err != nil {
		return reply, err
	}
	reply.Conflicts = []string{}
	mine, base := params.Values.WithDefaults(), params.Base.WithDefaults()
	edit := func(stored schema.Values) bool {
		theirs := stored.WithDefaults()
		for _, key := range edited {
			if !reflect.DeepEqual(theirs[key], base[key]) && !reflect.DeepEqual(theirs[key], mine[key]) {
				reply.Conflicts = append(reply.Conflicts, key)
			}
			stored.Set(key, mine[key])
		}
		return len(reply.Conflicts) == 0
	}

	var backup string
	switch {
	case len(reply.Errors) > 0:
	case params.ReplaceBroken:
		backup, err = p.store.ReplaceBroken(edit)
	default:
		err = p.store.Update(edit)
	}
	reply.result, reply.Saved = resultOf(err), err == nil && len(reply.Errors)+len(reply.Conflicts) == 0
	if reply.Saved {
		reply.Note = p.savedNote(params.draft, edited, backup)
	}
	reply.valuesResult, err = p.Values(params.ModelList)
	return reply, err
}

func (p *Page) savedNote(saved draft, edited []string, backup string) text.Text {
	note, overridden := text.New("Saved. It applies now.", "已保存，立即生效。"), p.store.Overridden()
	for i, entry := range saved.Values.ModelEntries() {
		edited = slices.AppendSeq(edited, maps.Keys(entry))
		if said := entryRemark(saved.Values, i, saved.ModelList); said.Warns {
			note = text.New("Saved, but %s", "已保存，但%s", said.Text)
		}
	}
	for _, key := range edited {
		if variable := overridden[key]; variable != "" {
			note = text.New("Saved, but %s overrides it in this run.", "已保存，但本次运行以 %s 为准。", variable)
		}
	}
	if backup != "" {
		note = note.Then(text.New("The broken file is kept as %s.", "损坏的文件已另存为 %s。", backup))
	}
	return note
}
