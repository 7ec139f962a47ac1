package configform

import "dsh-repeat-guard/hooks/text"

// Page answers the settings page and the indicator in the conversation. It is safe for concurrent use.
// What a user can put right, such as a bad value or a full disk, is part of a result, in both languages.
// An error means bad parameters.
type Page struct {
	store  *Store
	ledger *Ledger
}

// NewPage returns a Page that reads and changes the given store and ledger.
func NewPage(store *Store, ledger *Ledger) *Page { return &Page{store, ledger} }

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
