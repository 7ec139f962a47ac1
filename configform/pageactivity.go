package configform

import (
	"errors"
	"slices"
	"time"

	"dsh-repeat-guard/hooks"

	"dsh-repeat-guard/configform/history"
	"dsh-repeat-guard/configform/schema"
)

const chartDays = 14

type activityResult struct {
	result
	Counts  map[string]int `json:"counts"`
	Since   time.Time      `json:"since,omitzero"`
	Days    []chartDay     `json:"days"`    // oldest first, ending today
	History []historyEntry `json:"history"` // newest first
}

type chartDay struct {
	Date      string `json:"date"`
	Cuts      int    `json:"cuts"`
	Recovered int    `json:"recovered"`
	// Failed leaves out the pending and the interrupted: nobody knows how those would have gone.
	Failed int `json:"failed"`
}

type historyEntry struct {
	hooks.Record
	// Listed means that the record's phrase is still in the settings, and so can be removed.
	Listed bool `json:"listed,omitempty"`
}

func (p *Page) Activity(struct{}) (activityResult, error) {
	all, err := p.ledger.View()
	reply := activityResult{
		result: resultOf(err), Counts: all.Counts, Since: all.Since,
		Days: chart(all, time.Now()), History: []historyEntry{},
	}
	listed := map[string]bool{}
	for _, phrase := range p.store.For("").Phrases {
		listed[schema.PhraseIdentity(phrase)] = true
	}
	for _, record := range slices.Backward(all.History) {
		reply.History = append(reply.History, historyEntry{record, listed[schema.PhraseIdentity(record.Phrase)]})
	}
	return reply, nil
}

func chart(all *history.Contents, now time.Time) []chartDay {
	// Counting back in UTC from the local date is safe from clock changes.
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.UTC)
	days := make([]chartDay, chartDays)
	for i := range days {
		date := today.AddDate(0, 0, i+1-chartDays).Format(time.DateOnly)
		outcomes := all.Days[date]
		days[i] = chartDay{Date: date, Recovered: outcomes[hooks.OutcomeRecovered], Failed: outcomes[hooks.OutcomeLoopedAgain] + outcomes[hooks.OutcomeGaveUp]}
		for _, count := range outcomes {
			days[i].Cuts += count
		}
	}
	return days
}

type sessionParams struct {
	Session string `json:"session"`
}

func (p *Page) Session(params sessionParams) (history.SessionCuts, error) {
	if params.Session == "" {
		return history.SessionCuts{}, errors.New("session is missing")
	}
	all, _ := p.ledger.View() // the settings page reports the file's problems
	return all.Sessions[params.Session], nil
}

func (p *Page) ResetCounter(struct{}) (result, error) {
	return resultOf(p.ledger.ResetCounts()), nil
}

func (p *Page) ClearHistory(struct{}) (result, error) {
	return resultOf(p.ledger.Clear()), nil
}
