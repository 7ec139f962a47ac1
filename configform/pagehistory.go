package configform

import (
	"cmp"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

type actionWords struct {
	action                   rule.Action
	name, counter, one, many text.Text
}

var actions = []actionWords{
	{rule.Cut, text.New("Cut", "打断"), text.New("Cuts", "打断"), text.New("1 cut", "打断 1 次"), text.New("%d cuts", "打断 %d 次")},
	{rule.Note, text.New("Note", "提醒"), text.New("Notes", "提醒"), text.New("1 note", "提醒 1 次"), text.New("%d notes", "提醒 %d 次")},
	{rule.Refusal, text.New("Refusal", "拒绝"), text.New("Refusals", "拒绝"), text.New("1 refusal", "拒绝 1 次"), text.New("%d refusals", "拒绝 %d 次")},
	{rule.Continuation, text.New("Question", "询问"), text.New("Questions", "询问"), text.New("1 question", "询问 1 次"), text.New("%d questions", "询问 %d 次")},
	{rule.Limit, text.New("Stop", "中止"), text.Text{}, text.New("1 stop", "中止 1 次"), text.New("%d stops", "中止 %d 次")},
}

// actionOf is what the user saw. A turn that is ended in place of a note or a question got neither.
func actionOf(r hooks.Record) rule.Action {
	if r.Rung == hooks.RungStop && r.Kind != rule.Cut {
		return rule.Limit
	}
	return r.Kind
}

// ruleName falls back on the id, since a record may come from a newer release.
func ruleName(id string) text.Text {
	if found := rule.Named(id); found != nil {
		return found.Name
	}
	return text.New(id, id)
}

// historyQuery matches every record unless it says otherwise.
type historyQuery struct {
	// Session and Turn take in the session's subagents.
	Session string `json:"session,omitempty"`
	Turn    int    `json:"turn,omitempty"`
	Search  string `json:"search,omitempty"`
	Rule    string `json:"rule,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	Limit   int    `json:"limit"`
	// Titles are what the sidebar calls each session now. A record has the title of its own time.
	Titles map[string]string `json:"titles,omitempty"`
}

func (q historyQuery) matches(r hooks.Record) bool {
	if q.Turn != 0 && q.Turn != turnOf(r, q.Session) || q.Rule != "" && q.Rule != r.Rule || q.Outcome != "" && q.Outcome != outcomeID(r) {
		return false
	}
	words := strings.Fields(strings.ToLower(q.Search))
	if len(words) == 0 {
		return true
	}
	shown := text.Join(dot, heading(r), r.OutcomeName(), r.Rung.Name(), r.Reason)
	all := strings.ToLower(strings.Join([]string{r.Title, r.Session, r.Parent, r.Model, r.ModelName, r.Rule, shown.En, shown.Zh, r.Before + r.After}, "\n"))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(all, word) })
}

type historyResult struct {
	Entries []entry `json:"entries"` // newest first
	Total   int     `json:"total"`
}

// entry is a record with the words that the page shows for it.
type entry struct {
	hooks.Record
	Heading     text.Text `json:"heading"`
	OutcomeName text.Text `json:"outcomeName,omitzero"`
	Remedy      text.Text `json:"remedy,omitzero"`
	Offer       *offer    `json:"offer,omitempty"`
}

// History returns the newest records that match.
func (p *Page) History(query historyQuery) (historyResult, error) {
	all, _ := p.ledger.View() // Activity reports the file's problems
	records := all.History
	if query.Session != "" {
		records = all.Of(query.Session)
	}
	reply := historyResult{Entries: []entry{}}
	for _, r := range slices.Backward(records) {
		if r.Title = cmp.Or(query.Titles[r.Session], r.Title); !query.matches(r) {
			continue
		}
		if reply.Total++; reply.Total <= query.Limit {
			reply.Entries = append(reply.Entries, entry{r, heading(r), r.OutcomeName(), r.Rung.Name(), p.offerFor(r)})
		}
	}
	return reply, nil
}

type judgedOffer struct {
	under *hooks.Settings
	offer *offer
}

func (p *Page) offerFor(r hooks.Record) *offer {
	settings := p.store.For(r.FullModel())
	kept, _ := p.offers.Load(r.ID)
	judged, _ := kept.(judgedOffer)
	if judged.under != settings {
		judged = judgedOffer{settings, p.preventing(r)}
		p.offers.Store(r.ID, judged)
	}
	return judged.offer
}

func heading(r hooks.Record) text.Text {
	for _, words := range actions {
		if words.action == actionOf(r) && r.Outcome != hooks.OutcomeObserved {
			return text.Join(dot, words.name, ruleName(r.Rule))
		}
	}
	return ruleName(r.Rule)
}
