package configform

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"dsh-repeat-guard/configform/history"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const maxChartDays = 100

type activityParams struct {
	// Midnights are the bounds of the chart's days. Only the browser knows its time zone.
	Midnights []time.Time `json:"midnights"`
}

type activity struct {
	result
	Counters []counter `json:"counters"`
	Since    time.Time `json:"since,omitzero"`
	Days     []day     `json:"days"`

	// The rest is drawn from the records that are kept.
	Records  int      `json:"records"`
	ByModel  []tally  `json:"byModel"`
	ByRemedy []tally  `json:"byRemedy"`
	Offers   []offer  `json:"offers"`
	Rules    []choice `json:"rules"`
	Outcomes []choice `json:"outcomes"`
	Sessions []string `json:"sessions"`
}

type choice struct {
	ID   string    `json:"id"`
	Name text.Text `json:"name"`
}

type counter struct {
	choice
	Count int `json:"count"`
}

// day counts cuts. Known are those that recovered or failed; the rest, such as the interrupted, say nothing of a remedy.
type day struct {
	Start     time.Time `json:"start"`
	Times     int       `json:"times"`
	Recovered int       `json:"recovered"`
	Known     int       `json:"known"`
}

// tally counts what came of the guard's actions, for one model or one remedy.
type tally struct {
	choice
	Times    int `json:"times"`
	Worked   int `json:"worked"`
	Answered int `json:"answered"`
	Failed   int `json:"failed"`
	Requests int `json:"requests"`
}

// Activity returns the counters, and the figures that stand above the history.
func (p *Page) Activity(params activityParams) (activity, error) {
	if len(params.Midnights) > maxChartDays || !slices.IsSortedFunc(params.Midnights, time.Time.Compare) {
		return activity{}, errors.New("midnights must be in order, and at most 100")
	}
	all, err := p.ledger.View()
	reply := activity{
		result: resultOf(err), Counters: counters(all.Counts), Since: all.Since, Days: days(all, params.Midnights),
		Records: len(all.History), Offers: p.forHabits(all.History),
		ByModel: tallies(all.History, func(r hooks.Record) choice { return choice{r.Model, listOf([]string{shownName(r.FullModel())})} }),
		// Ending a turn is no remedy whose success could be counted.
		ByRemedy: slices.DeleteFunc(tallies(all.History, func(r hooks.Record) choice { return choice{string(r.Rung), r.Rung.Name()} }),
			func(row tally) bool { return row.ID == string(hooks.RungStop) }),
		Rules:    choices(all.History, func(r hooks.Record) choice { return choice{r.Rule, ruleName(r.Rule)} }),
		Outcomes: choices(all.History, func(r hooks.Record) choice { return choice{outcomeID(r), r.OutcomeName()} }),
	}
	reply.Sessions = []string{}
	for _, r := range all.History {
		reply.Sessions = append(reply.Sessions, r.Session)
	}
	reply.Sessions = slices.Compact(reply.Sessions)
	slices.SortStableFunc(reply.ByRemedy, func(a, b tally) int {
		return slices.Index(hooks.Rungs, hooks.Rung(a.ID)) - slices.Index(hooks.Rungs, hooks.Rung(b.ID))
	})
	return reply, nil
}

func counters(counts map[string]int) (all []counter) {
	add := func(id string, name text.Text) { all = append(all, counter{choice{id, name}, counts[id]}) }
	for _, words := range actions {
		if words.action != rule.Limit { // each of those is an ended turn
			add(string(words.action), words.counter)
		}
	}
	add(history.Ended, text.New("Ended turns", "结束回合"))
	if counts[history.Observed] > 0 {
		add(history.Observed, text.New("Observed", "仅观察"))
	}
	return all
}

func days(all *history.Contents, midnights []time.Time) []day {
	chart := make([]day, max(0, len(midnights)-1))
	for i := range chart {
		chart[i].Start = midnights[i]
		for quarter, outcomes := range all.Quarters {
			if midnights[i].Unix() <= quarter && quarter < midnights[i+1].Unix() {
				for _, times := range outcomes {
					chart[i].Times += times
				}
				chart[i].Recovered += outcomes[hooks.OutcomeRecovered]
				chart[i].Known += outcomes[hooks.OutcomeRecovered] + outcomes[hooks.OutcomeLoopedAgain] + outcomes[hooks.OutcomeGaveUp]
			}
		}
	}
	return chart
}

// tallies groups what the guard really did, the largest group first.
func tallies(records []hooks.Record, groupOf func(hooks.Record) choice) []tally {
	groups := map[string]tally{}
	for _, r := range records {
		if group := groupOf(r); group.Name.En != "" && r.Outcome != hooks.OutcomeObserved {
			row := groups[group.ID]
			row.choice, row.Times, row.Requests = group, row.Times+1, row.Requests+r.Requests
			switch outcomeID(r) {
			case string(hooks.ByWork):
				row.Worked++
			case string(hooks.ByAnswer):
				row.Answered++
			case string(hooks.OutcomeLoopedAgain), string(hooks.OutcomeGaveUp):
				row.Failed++
			}
			groups[group.ID] = row
		}
	}
	rows := slices.AppendSeq([]tally{}, maps.Values(groups))
	slices.SortFunc(rows, func(a, b tally) int { return cmp.Or(b.Times-a.Times, cmp.Compare(a.ID, b.ID)) })
	return rows
}

// outcomeID tells work from an answer, where the record does.
func outcomeID(r hooks.Record) string {
	if r.Outcome == hooks.OutcomeRecovered && r.RecoveredBy != "" {
		return string(r.RecoveredBy)
	}
	return string(r.Outcome)
}

func choices(records []hooks.Record, choiceOf func(hooks.Record) choice) []choice {
	all := []choice{}
	for _, r := range records {
		if next := choiceOf(r); next.Name.En != "" && !slices.Contains(all, next) {
			all = append(all, next)
		}
	}
	slices.SortFunc(all, func(a, b choice) int { return cmp.Compare(a.Name.En, b.Name.En) })
	return all
}

// ResetCounter zeroes the counters.
func (p *Page) ResetCounter(struct{}) (result, error) { return resultOf(p.ledger.ResetCounts()), nil }

// ClearHistory erases all but the counters.
func (p *Page) ClearHistory(struct{}) (result, error) {
	p.offers.Clear()
	return resultOf(p.ledger.Clear()), nil
}
