package configform

import (
	"encoding/json"
	"errors"
	"fmt"

	"dsh-repeat-guard/hooks/text"
)

// The errors of Page.Handle that are the caller's mistake.
var (
	ErrUnknownMethod = errors.New("unknown page method")
	ErrBadParams     = errors.New("bad parameters")
)

// Page answers the settings page and the indicator in the conversation. It is safe for concurrent use.
type Page struct {
	store  *Store
	ledger *Ledger
}

// NewPage returns a Page that reads and changes the given store and ledger.
func NewPage(store *Store, ledger *Ledger) *Page { return &Page{store, ledger} }

// Handle runs one method. What a user can put right, such as a bad value or a full disk,
// is part of the result, in both languages, and not an error.
func (p *Page) Handle(name string, params json.RawMessage) (any, error) {
	switch name {
	case "form":
		return p.form(), nil
	case "values":
		return p.values(), nil
	case "validate":
		return call(params, p.validate)
	case "save":
		return call(params, p.save)
	case "removePhrase":
		return call(params, p.removePhrase)
	case "dismissImport":
		return resultOf(p.store.dismissImport()), nil
	case "try":
		return call(params, p.try)
	case "activity":
		return p.activity(), nil
	case "session":
		return call(params, p.session)
	case "resetCounter":
		return p.resetCounter(), nil
	case "clearHistory":
		return p.clearHistory(), nil
	}
	return nil, ErrUnknownMethod
}

func call[Params, Result any](raw json.RawMessage, method func(Params) (Result, error)) (any, error) {
	var params Params
	if err := json.Unmarshal(raw, &params); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadParams, err)
	}
	result, err := method(params)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadParams, err)
	}
	return result, nil
}

// result says why something could not be done. It is empty on success.
type result struct {
	Problem text.Text `json:"problem,omitzero"`
}

func resultOf(err error) result {
	if err == nil {
		return result{}
	}
	return result{text.Of(err)}
}
