package scan

import (
	"cmp"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/replay/internal/report"
)

const (
	reportVersion = 1
	// Past this many findings, those of the mildest sessions are counted but not listed.
	maxFindings  = 20_000
	maxStretches = 5
	maxModels    = 200
	unknown      = "unknown"
)

var contextBands = [...]struct {
	name  string
	below int
}{
	{"under 16k", 16_000}, {"16k to 32k", 32_000}, {"32k to 64k", 64_000}, {"64k to 128k", 128_000},
	{"128k to 256k", 256_000}, {"256k to 512k", 512_000}, {"512k and over", 1 << 62}, {unknown, 0},
}

func contextBand(tokens int) string {
	for _, band := range contextBands {
		if tokens > 0 && tokens < band.below {
			return band.name
		}
	}
	return unknown
}

// tally is what is kept of one session or of many. Its size is bounded, however many are added.
type tally struct {
	report.Totals
	guard              report.Guard
	kinds              map[string]report.Kind
	byModel, byContext map[string]*report.Rate
	candidates         map[string]candidate
	stretches          []report.Stretch
	sessions           []report.Session
	listed             int // findings in sessions
}

func newTally() tally {
	return tally{
		guard: report.Guard{Outcomes: map[string]int{}}, kinds: map[string]report.Kind{},
		byModel: map[string]*report.Rate{}, byContext: map[string]*report.Rate{},
		candidates: map[string]candidate{}, stretches: []report.Stretch{}, sessions: []report.Session{},
	}
}

func rateOf(rates map[string]*report.Rate, name string) *report.Rate {
	if rates[name] == nil && len(rates) >= maxModels {
		name = "others"
	}
	if rates[name] == nil {
		rates[name] = &report.Rate{Name: name}
	}
	return rates[name]
}

func (t *tally) add(more *tally) {
	t.Sessions += more.Sessions
	t.SubagentSessions += more.SubagentSessions
	t.Messages += more.Messages
	t.UserMessages += more.UserMessages
	t.ToolMessages += more.ToolMessages
	t.ToolFailures += more.ToolFailures
	t.Steps += more.Steps
	t.ReasoningChars += more.ReasoningChars
	t.Add(more.Waste)

	t.guard.Cuts += more.guard.Cuts
	t.guard.Notes += more.guard.Notes
	t.guard.Refusals += more.guard.Refusals
	t.guard.Continuations += more.guard.Continuations
	t.guard.GaveUp += more.guard.GaveUp
	for outcome, n := range more.guard.Outcomes {
		t.guard.Outcomes[outcome] += n
	}
	for _, kind := range more.kinds {
		t.addKind(kind)
	}
	addRates(t.byModel, more.byModel)
	addRates(t.byContext, more.byContext)
	for key, phrase := range more.candidates {
		t.addCandidate(key, phrase)
	}
	t.addStretches(more.stretches...)
	for _, session := range more.sessions {
		t.addSession(session)
	}
}

func addRates(rates, more map[string]*report.Rate) {
	for name, rate := range more {
		sum := rateOf(rates, name)
		sum.Steps += rate.Steps
		sum.LoopSteps += rate.LoopSteps
	}
}

func (t *tally) addKind(more report.Kind) {
	kind := cmp.Or(t.kinds[more.Kind], report.KindNamed(more.Kind))
	kind.Findings += more.Findings
	kind.Add(more.Waste)
	t.kinds[more.Kind] = kind
}

func (t *tally) addStretches(more ...report.Stretch) {
	t.stretches = append(t.stretches, slices.DeleteFunc(more, func(s report.Stretch) bool { return s.Chars == 0 })...)
	slices.SortFunc(t.stretches, func(a, b report.Stretch) int {
		return cmp.Or(b.Chars-a.Chars, strings.Compare(a.Session, b.Session), a.Turn-b.Turn, a.Step-b.Step)
	})
	t.stretches = t.stretches[:min(len(t.stretches), maxStretches)]
}

// addSession keeps the sessions in order, worst first.
func (t *tally) addSession(s report.Session) {
	if len(s.Findings) > maxFindings {
		s.Findings = slices.Clone(s.Findings[:maxFindings])
	}
	at, _ := slices.BinarySearchFunc(t.sessions, s, func(a, b report.Session) int {
		return cmp.Or(b.Cost()-a.Cost(), b.FindingCount-a.FindingCount, strings.Compare(a.File, b.File))
	})
	t.sessions = slices.Insert(t.sessions, at, s)
	for t.listed += len(s.Findings); t.listed > maxFindings; {
		last := len(t.sessions) - 1
		t.listed -= len(t.sessions[last].Findings)
		t.sessions = slices.Delete(t.sessions, last, last+1)
	}
}

func (t *tally) report(rules *rules) *report.Report {
	r := &report.Report{
		Version: reportVersion, Since: rules.since.UTC(), Totals: t.Totals, Guard: t.guard,
		ToolMessageShare:    report.Ratio(t.ToolMessages, t.Messages),
		StepsPerUserMessage: report.Ratio(t.Steps, t.UserMessages),
		ToolFailureRate:     report.Ratio(t.ToolFailures, t.ToolMessages),
		WorstSessions:       t.sessions, LongestStretches: t.stretches, SuggestedPhrases: t.suggestions(rules),
		Kinds: []report.Kind{}, Findings: []*report.Finding{}, ByModel: []report.Rate{}, ByContext: []report.Rate{},
	}
	for _, session := range t.sessions {
		r.Findings = append(r.Findings, session.Findings...)
	}
	for _, kind := range t.kinds {
		r.Kinds = append(r.Kinds, kind)
		r.FindingsOmitted += kind.Findings
	}
	r.FindingsOmitted -= len(r.Findings)
	slices.SortFunc(r.Kinds, func(a, b report.Kind) int { return cmp.Or(b.Findings-a.Findings, strings.Compare(a.Kind, b.Kind)) })

	finished := func(rate *report.Rate) report.Rate {
		rate.Rate = report.Ratio(rate.LoopSteps, rate.Steps)
		return *rate
	}
	for _, rate := range t.byModel {
		r.ByModel = append(r.ByModel, finished(rate))
	}
	slices.SortFunc(r.ByModel, func(a, b report.Rate) int { return cmp.Or(b.Steps-a.Steps, strings.Compare(a.Name, b.Name)) })
	for _, band := range contextBands {
		if rate := t.byContext[band.name]; rate != nil {
			r.ByContext = append(r.ByContext, finished(rate))
		}
	}
	return r
}
