package replay

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/text"
)

const (
	reportVersion = 1
	// Past this many findings, those of the mildest sessions are counted but not listed.
	maxFindings = 20_000
	maxThoughts = 5
	maxModels   = 200
)

// contextBands are in order, each up to twice the tokens of the one before.
var contextBands = []string{"under 16k", "16k to 32k", "32k to 64k", "64k to 128k", "128k to 256k", "256k to 512k", "512k and over", report.Unknown}

func contextBand(tokens int) string {
	if tokens <= 0 {
		return report.Unknown
	}
	return contextBands[min(bits.Len(uint(tokens/16_000)), len(contextBands)-2)]
}

// totals are what is kept of one session or of many. Their size is bounded, however many are added.
type totals struct {
	report.Totals
	guard              report.Guard
	kinds              map[string]report.Kind
	byModel, byContext map[string]*report.Rate
	candidates         map[string]candidate
	thoughts           []report.Thought
	sessions           []report.Session
	listed             int // findings in sessions
}

func newTotals() totals {
	return totals{
		guard: report.Guard{Outcomes: map[hooks.Outcome]int{}, Named: map[text.Text]int{}}, kinds: map[string]report.Kind{},
		byModel: map[string]*report.Rate{}, byContext: map[string]*report.Rate{},
		candidates: map[string]candidate{}, thoughts: []report.Thought{}, sessions: []report.Session{},
	}
}

func rateOf(rates map[string]*report.Rate, name string) *report.Rate {
	if rates[name] == nil && len(rates) >= maxModels {
		name = report.Others
	}
	if rates[name] == nil {
		rates[name] = &report.Rate{Name: name}
	}
	return rates[name]
}

func (t *totals) add(more *totals) {
	t.Sessions += more.Sessions
	t.SubagentSessions += more.SubagentSessions
	t.Messages += more.Messages
	t.UserMessages += more.UserMessages
	t.ToolMessages += more.ToolMessages
	t.ToolFailures += more.ToolFailures
	t.Steps += more.Steps
	t.ReasoningChars += more.ReasoningChars
	t.OutputChars += more.OutputChars
	t.Add(more.Waste)
	t.Deliberation.Add(more.Deliberation)

	addRates(t.byModel, more.byModel)
	addRates(t.byContext, more.byContext)
	for key, phrase := range more.candidates {
		t.addCandidate(key, phrase)
	}
	t.addThoughts(more.thoughts...)
	for _, session := range more.sessions {
		for _, f := range session.Findings {
			t.guard.Count(f)
			t.addKind(f)
		}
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

func (t *totals) addKind(f *report.Finding) {
	kind := t.kinds[f.Kind]
	kind.Count(f)
	t.kinds[f.Kind] = kind
}

func (t *totals) addThoughts(more ...report.Thought) {
	t.thoughts = append(t.thoughts, slices.DeleteFunc(more, func(s report.Thought) bool { return s.Chars == 0 })...)
	slices.SortFunc(t.thoughts, func(a, b report.Thought) int {
		return cmp.Or(b.Chars-a.Chars, strings.Compare(a.Session, b.Session), a.Turn-b.Turn, a.Step-b.Step)
	})
	t.thoughts = t.thoughts[:min(len(t.thoughts), maxThoughts)]
}

// addSession keeps the sessions in order, worst first.
func (t *totals) addSession(s report.Session) {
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

func (t *totals) report(s *scanner) *report.Report {
	r := &report.Report{
		Version: reportVersion, Agent: s.Agent, Since: s.Since.UTC(), Totals: t.Totals, Guard: t.guard,
		ToolMessageShare:    report.Ratio(t.ToolMessages, t.Messages),
		StepsPerUserMessage: report.Ratio(t.Steps, t.UserMessages),
		ToolFailureRate:     report.Ratio(t.ToolFailures, t.ToolMessages),
		WorstSessions:       t.sessions, LongestThoughts: t.thoughts, SuggestedPhrases: t.suggestions(s),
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
		if rate := t.byContext[band]; rate != nil {
			r.ByContext = append(r.ByContext, finished(rate))
		}
	}
	return r
}
