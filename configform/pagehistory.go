package configform

import (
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
	{rule.Continuation, text.New("Continuation", "补完"), text.New("Continuations", "补完"), text.New("1 continuation", "补完 1 次"), text.New("%d continuations", "补完 %d 次")},
	{rule.Limit, text.New("Stop", "中止"), text.Text{}, text.New("1 stop", "中止 1 次"), text.New("%d stops", "中止 %d 次")},
}

var dot = text.New(" · ", " · ")

// actionOf is what the user saw. A turn that is ended in place of a note or a continuation got neither.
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
}

func (q historyQuery) matches(r hooks.Record) bool {
	if q.Turn != 0 && q.Turn != turnOf(r, q.Session) || q.Rule != "" && q.Rule != r.Rule || q.Outcome != "" && q.Outcome != string(r.Outcome) {
		return false
	}
	words := strings.Fields(strings.ToLower(q.Search))
	if len(words) == 0 {
		return true
	}
	all := strings.ToLower(strings.Join([]string{r.Title, r.Session, r.Parent, r.Model, r.Reason.En, r.Reason.Zh, r.Before + r.After}, "\n"))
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
	reply, offers, titles := historyResult{Entries: []entry{}}, p.offerer(), map[string]string{}
	for _, r := range slices.Backward(records) {
		// dsh titles a session some time into its first turn, and the user may rename it.
		if titles[r.Session] == "" {
			titles[r.Session] = r.Title
		}
		if r.Title = titles[r.Session]; !query.matches(r) {
			continue
		}
		if reply.Total++; reply.Total <= query.Limit {
			reply.Entries = append(reply.Entries, entry{r, heading(r), r.Outcome.Name(), r.Rung.Name(), offers.preventing(r)})
		}
	}
	return reply, nil
}

func heading(r hooks.Record) text.Text {
	for _, words := range actions {
		if words.action == actionOf(r) && r.Outcome != hooks.OutcomeObserved {
			return joined(dot, words.name, ruleName(r.Rule))
		}
	}
	return ruleName(r.Rule)
}
