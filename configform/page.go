// Package configform answers the settings page and the rows in the chat. Its subpackages hold what they show.
package configform

import (
	"sync"

	"dsh-repeat-guard/configform/history"
	"dsh-repeat-guard/configform/store"
	"dsh-repeat-guard/hooks/text"
)

// Page is safe for concurrent use. What a user can put right, such as a bad value or a full disk,
// is part of a result, in both languages. An error means bad parameters.
type Page struct {
	home   string
	store  *store.Store
	ledger *history.Ledger
	scan   pastScan
	// offers holds a judgedOffer by its record's ID, since the page asks again every few seconds.
	offers sync.Map
}

// NewPage returns a Page that reads and changes the given store and ledger.
func NewPage(home string, settings *store.Store, ledger *history.Ledger) *Page {
	return &Page{home: home, store: settings, ledger: ledger}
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

var dot, comma, listComma = text.New(" · ", " · "), text.New(", ", "，"), text.New(", ", "、")
