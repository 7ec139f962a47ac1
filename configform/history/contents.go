package history

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"dsh-repeat-guard/configform/internal/disk"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

// The keys of Contents.Counts beside the kinds of record.
const (
	// Observed counts what observe mode would have done, of every kind.
	Observed = "observed"
	// Ended counts the turns that the guard ended.
	Ended = "ended"
)

const (
	keptRecords  = 1000
	keptDays     = 90
	keptSessions = 500
	// Every time zone is a whole number of quarter-hours from UTC.
	quarterHour  = 15 * time.Minute
	keptQuarters = 16 * 24 * 4 // so at least 16 days
)

// Contents is all that the ledger knows.
type Contents struct {
	Version int `json:"version"`
	// Counts are by kind since the last reset.
	Counts map[string]int `json:"counts"`
	Since  time.Time      `json:"since,omitzero"`
	// Revision is that of what this release adds to the format. An earlier release drops it when it writes.
	Revision int `json:"revision"`
	// Days counts cuts by the engine's local date, and Quarters by the quarter-hour's start in Unix seconds.
	Days     map[string]map[hooks.Outcome]int `json:"days"`
	Quarters map[int64]map[hooks.Outcome]int  `json:"quarters"`
	Sessions map[string]SessionCuts           `json:"sessions"`
	History  []hooks.Record                   `json:"history"` // oldest first
}

// SessionCuts is how often a session was cut, and the latest fold summary.
type SessionCuts struct {
	Count   int       `json:"count"`
	Summary string    `json:"summary"`
	Time    time.Time `json:"time,omitzero"`
}

func newContents() Contents {
	return Contents{
		Version: disk.Version, Revision: revision, Counts: map[string]int{},
		Days: map[string]map[hooks.Outcome]int{}, Quarters: map[int64]map[hooks.Outcome]int{},
		Sessions: map[string]SessionCuts{}, History: []hooks.Record{},
	}
}

// Of returns the records of a session and of its subagents, oldest first.
func (c *Contents) Of(session string) (records []hooks.Record) {
	session = text.Clip(session, nameChars)
	for _, r := range c.History {
		if session != "" && (r.Session == session || r.Parent == session) {
			records = append(records, r)
		}
	}
	return records
}

// change is a new record, or an amendment to the one with this ID.
type change struct {
	Record *hooks.Record `json:"record,omitempty"`
	ID     string        `json:"id,omitempty"`
	hooks.Amendment
}

// apply adds every record before it amends any, and returns the amendments whose records it lacks.
func (c *Contents) apply(changes []change) (unmatched []change) {
	places := map[string]int{}
	for i, r := range c.History {
		places[r.ID] = i
	}
	for _, next := range changes {
		if next.Record == nil {
			continue
		}
		if _, known := places[next.Record.ID]; !known {
			places[next.Record.ID] = len(c.History)
			c.add(*next.Record)
		}
	}
	for _, next := range changes {
		if place, known := places[next.ID]; known && next.Record == nil {
			c.amend(&c.History[place], next.Amendment)
		} else if next.Record == nil {
			unmatched = append(unmatched, next)
		}
	}
	c.trim()
	return unmatched
}

func isInterception(r hooks.Record) bool {
	return r.Kind == rule.Cut && r.Outcome != hooks.OutcomeObserved
}

func (c *Contents) add(r hooks.Record) {
	switch {
	case r.Outcome == hooks.OutcomeObserved:
		c.Counts[Observed]++
	case r.Rung == hooks.RungStop && r.Kind != rule.Cut && r.Kind != rule.Limit:
		// The turn was ended instead, so nothing was noted, refused or continued.
	default:
		c.Counts[string(r.Kind)]++
	}
	if r.Outcome == hooks.OutcomeGaveUp {
		c.countEnding(r)
	}
	if isInterception(r) {
		c.countCut(r, 1)
		c.Sessions[r.Session] = SessionCuts{c.Sessions[r.Session].Count + 1, r.Summary, r.Time}
	}
	c.History = append(c.History, r)
}

func (c *Contents) amend(r *hooks.Record, later hooks.Amendment) {
	earlier := *r
	if earlier.Outcome == hooks.OutcomeObserved {
		return
	}
	if later.Outcome == hooks.OutcomeGaveUp && earlier.Outcome != later.Outcome {
		c.countEnding(earlier)
	}
	r.Outcome, r.RecoveredBy, r.Rung = cmp.Or(later.Outcome, r.Outcome), cmp.Or(later.RecoveredBy, r.RecoveredBy), cmp.Or(later.Rung, r.Rung)
	if isInterception(earlier) {
		c.countCut(earlier, -1)
		c.countCut(*r, 1)
	}
}

// countEnding counts a turn once, however many of its records end with it.
func (c *Contents) countEnding(r hooks.Record) {
	if r.Turn == 0 || !slices.ContainsFunc(c.History, func(other hooks.Record) bool {
		return other.Outcome == hooks.OutcomeGaveUp && other.Session == r.Session && other.Turn == r.Turn
	}) {
		c.Counts[Ended]++
	}
}

func (c *Contents) countCut(r hooks.Record, count int) {
	addCount(c.Days, r.Time.Format(time.DateOnly), r.Outcome, count)
	addCount(c.Quarters, quarterOf(r.Time), r.Outcome, count)
}

func quarterOf(t time.Time) int64 { return t.Truncate(quarterHour).Unix() }

func addCount[Period comparable](counts map[Period]map[hooks.Outcome]int, period Period, outcome hooks.Outcome, count int) {
	if counts[period] == nil {
		counts[period] = map[hooks.Outcome]int{}
	}
	if counts[period][outcome] += count; counts[period][outcome] <= 0 {
		delete(counts[period], outcome)
	}
}

// trim puts the records in order and drops the oldest of everything. What a wrong clock dated ahead counts as oldest,
// or it would hide all that is new.
func (c *Contents) trim() {
	soon := time.Now().Add(time.Minute)
	byAge := func(a, b time.Time) int {
		if a.After(soon) != b.After(soon) {
			return b.Compare(a)
		}
		return a.Compare(b)
	}
	slices.SortStableFunc(c.History, func(a, b hooks.Record) int { return byAge(a.Time, b.Time) })
	c.History = newest(c.History, keptRecords)
	keepNewest(c.Sessions, keptSessions, byAge, func(id string) time.Time { return c.Sessions[id].Time })
	keepNewest(c.Quarters, keptQuarters, byAge, func(start int64) time.Time { return time.Unix(start, 0) })
	keepNewest(c.Days, keptDays, byAge, func(day string) time.Time {
		start, _ := time.Parse(time.DateOnly, day)
		return start.AddDate(0, 0, -1) // so that today is ahead in no time zone
	})
}

func keepNewest[K comparable, V any](all map[K]V, count int, byAge func(a, b time.Time) int, timeOf func(K) time.Time) {
	keys := slices.SortedFunc(maps.Keys(all), func(a, b K) int { return byAge(timeOf(a), timeOf(b)) })
	for _, key := range oldest(keys, count) {
		delete(all, key)
	}
}

// newest returns the last count entries of a list, and oldest those before them.
func newest[T any](list []T, count int) []T { return list[max(0, len(list)-count):] }
func oldest[T any](list []T, count int) []T { return list[:max(0, len(list)-count)] }
