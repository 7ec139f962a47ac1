package history

import (
	"maps"
	"slices"
	"time"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"

	"dsh-repeat-guard/configform/internal/disk"
)

const (
	keptRecords  = 200
	keptDays     = 90
	keptSessions = 500
	excerptChars = 400
	maxNameChars = 200
)

// Contents is the content of the ledger file. Changes that are not yet written are a book too, so they stay as bounded.
type Contents struct {
	Version int `json:"version"`
	// Counts are by kind since the last reset. Observed-only records count under OutcomeObserved instead.
	Counts map[string]int `json:"counts"`
	Since  time.Time      `json:"since,omitzero"`
	// Days counts cuts by local date and then by outcome.
	Days     map[string]map[hooks.Outcome]int `json:"days"`
	Sessions map[string]SessionCuts           `json:"sessions"`
	History  []hooks.Record                   `json:"history"` // oldest first

	settlements []settlement // of records in another book
}

type SessionCuts struct {
	Count   int       `json:"count"`
	Summary string    `json:"summary"`
	Time    time.Time `json:"time,omitzero"`
}

type settlement struct {
	id      string
	outcome hooks.Outcome
}

func newContents() *Contents {
	b := &Contents{Version: disk.Version, Counts: map[string]int{}}
	b.clearHistory()
	return b
}

func (b *Contents) clearHistory() {
	b.Days, b.Sessions, b.History = map[string]map[hooks.Outcome]int{}, map[string]SessionCuts{}, []hooks.Record{}
}

func (b *Contents) empty() bool { return len(b.Counts) == 0 && len(b.settlements) == 0 }

func isInterception(r hooks.Record) bool {
	return r.Kind == rule.Cut && r.Outcome != hooks.OutcomeObserved
}

// bounded shortens every text, so that the number of records bounds the file.
func bounded(r hooks.Record) hooks.Record {
	if before := []rune(r.Before); len(before) > excerptChars {
		r.Before = "…" + string(before[len(before)-excerptChars:])
	}
	for _, field := range []*string{&r.After, &r.Reason.En, &r.Reason.Zh} {
		*field = text.Clip(*field, excerptChars)
	}
	for _, field := range []*string{&r.Session, &r.Model, &r.Rule, &r.Phrase, &r.Summary} {
		*field = text.Clip(*field, maxNameChars)
	}
	return r
}

func (b *Contents) add(r hooks.Record) {
	if r.Outcome == hooks.OutcomeObserved {
		b.Counts[string(hooks.OutcomeObserved)]++
	} else {
		b.Counts[string(r.Kind)]++
	}
	if isInterception(r) {
		b.countDay(r.Time.Format(time.DateOnly), r.Outcome, 1)
		b.countSession(r.Session, SessionCuts{1, r.Summary, r.Time})
	}
	b.History = append(b.History, r)
	b.trim()
}

func (b *Contents) settle(s settlement) {
	index := slices.IndexFunc(b.History, func(r hooks.Record) bool { return r.ID == s.id })
	if index < 0 {
		b.settlements = newest(append(b.settlements, s), keptRecords)
		return
	}
	r := &b.History[index]
	if r.Outcome == hooks.OutcomeObserved {
		return
	}
	if day := r.Time.Format(time.DateOnly); isInterception(*r) && b.Days[day][r.Outcome] > 0 {
		b.countDay(day, r.Outcome, -1)
		b.countDay(day, s.outcome, 1)
	}
	r.Outcome = s.outcome
}

// merge adds later changes to b, and shares no memory with them.
func (b *Contents) merge(later *Contents) {
	for _, s := range later.settlements {
		b.settle(s)
	}
	for kind, count := range later.Counts {
		b.Counts[kind] += count
	}
	for day, outcomes := range later.Days {
		for outcome, count := range outcomes {
			b.countDay(day, outcome, count)
		}
	}
	for id, cuts := range later.Sessions {
		b.countSession(id, cuts)
	}
	b.History = append(b.History, later.History...)
	slices.SortStableFunc(b.History, func(x, y hooks.Record) int { return x.Time.Compare(y.Time) })
	b.trim()
}

func (b *Contents) countDay(day string, outcome hooks.Outcome, count int) {
	if b.Days[day] == nil {
		b.Days[day] = map[hooks.Outcome]int{}
	}
	if b.Days[day][outcome] += count; b.Days[day][outcome] == 0 {
		delete(b.Days[day], outcome)
	}
}

func (b *Contents) countSession(id string, latest SessionCuts) {
	latest.Count += b.Sessions[id].Count
	b.Sessions[id] = latest
}

func (b *Contents) trim() {
	b.History = newest(b.History, keptRecords)
	for len(b.Days) > keptDays {
		delete(b.Days, slices.Min(slices.Collect(maps.Keys(b.Days))))
	}
	for len(b.Sessions) > keptSessions {
		delete(b.Sessions, slices.MinFunc(slices.Collect(maps.Keys(b.Sessions)), func(x, y string) int {
			return b.Sessions[x].Time.Compare(b.Sessions[y].Time)
		}))
	}
}

func newest[T any](list []T, count int) []T { return list[max(0, len(list)-count):] }
