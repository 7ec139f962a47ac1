package configform

import (
	"errors"

	"dsh-repeat-guard/hooks/text"

	"dsh-repeat-guard/configform/history"
	"dsh-repeat-guard/configform/store"
)

// The errors of Page.Handle that are the caller's mistake.
var (
	ErrUnknownMethod = errors.New("unknown page method")
	ErrBadParams     = errors.New("bad parameters")
)

// Page answers the settings page and the indicator in the conversation. It is safe for concurrent use.
// What a user can put right, such as a bad value or a full disk, is part of a result, in both languages.
// An error means bad parameters.
type Page struct {
	dshHome string
	store   *store.Store
	ledger  *history.Ledger
}

// NewPage returns a Page that reads and changes the given store and ledger.
func NewPage(dshHome string, settings *store.Store, ledger *history.Ledger) *Page {
	return &Page{dshHome, settings, ledger}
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
