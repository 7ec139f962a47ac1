package configform

import (
	"errors"
	"maps"
	"slices"

	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const namedRules, toldTurns = 3, 5

type sessionParams struct {
	Session string `json:"session"`
}

type sessionResult struct {
	// Summary is empty while the guard has done nothing.
	Summary text.Text           `json:"summary,omitzero"`
	Turns   map[int]turnSummary `json:"turns"`
	latest  text.Text
}

type turnSummary struct {
	Summary text.Text `json:"summary"`
	Ended   bool      `json:"ended,omitempty"`
}

// Session says what the guard did in a session and its subagents, as a whole and in each turn.
func (p *Page) Session(params sessionParams) (sessionResult, error) {
	if params.Session == "" {
		return sessionResult{}, errors.New("session is missing")
	}
	all, _ := p.ledger.View() // the settings page reports the file's problems
	records := all.Of(params.Session)
	reply := sessionResult{Turns: map[int]turnSummary{}}
	for turn, told := range byTurn(records, params.Session) {
		reply.Turns[turn] = summariseTurn(told, params.Session)
	}
	reply.Summary = countActions(records, all.Sessions[params.Session].Count)
	if len(records) > 0 {
		latest := records[len(records)-1]
		reply.Summary, reply.latest = text.Join(dot, reply.Summary, p.latestOutcome(latest, params.Session)), text.New("Latest: %s", "最近一次：%s", latest.Reason)
	}
	return reply, nil
}

// Story is the same for `/repeat-guard`, in a few lines.
func (p *Page) Story(session string) text.Text {
	told, _ := p.Session(sessionParams{session})
	if told.Summary == (text.Text{}) {
		return text.New("The history holds no record of this session.", "历史中没有本会话的记录。")
	}
	lines := []text.Text{text.New("In this session: %s", "本会话：%s", told.Summary)}
	turns := slices.Sorted(maps.Keys(told.Turns))
	for _, turn := range turns[max(0, len(turns)-toldTurns):] {
		lines = append(lines, text.New("Turn %d: %s", "第 %d 回合：%s", turn, told.Turns[turn].Summary))
	}
	return text.Join(text.New("\n", "\n"), append(lines, told.latest)...)
}

// turnOf returns the turn of session that r belongs under, or 0 if the record does not say.
func turnOf(r hooks.Record, session string) int {
	if r.Session == session {
		return r.Turn
	}
	return r.ParentTurn
}

func byTurn(records []hooks.Record, session string) map[int][]hooks.Record {
	turns := map[int][]hooks.Record{}
	for _, r := range records {
		if turn := turnOf(r, session); turn > 0 {
			turns[turn] = append(turns[turn], r)
		}
	}
	return turns
}

func summariseTurn(records []hooks.Record, session string) turnSummary {
	var names []text.Text
	var inSubagents int
	var ended bool
	for _, r := range records {
		if name := ruleName(r.Rule); len(names) < namedRules && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if r.Session != session {
			inSubagents++
		} else if r.Outcome == hooks.OutcomeGaveUp {
			ended = true
		}
	}
	what := text.New("%s (%s)", "%s（%s）", countActions(records, 0), text.Join(listComma, names...))
	if inSubagents == len(records) {
		what = text.New("%s in subagents", "子代理中%s", what)
	} else if inSubagents > 0 {
		what = text.New("%s, %d in subagents", "%s，其中 %d 次在子代理中", what, inSubagents)
	}
	how := outcomeIn(records[len(records)-1], session)
	if ended {
		how = hooks.OutcomeGaveUp.Name()
	}
	return turnSummary{text.Join(dot, what, how), ended}
}

// countActions takes the session's count of cuts too, since that outlasts their records.
func countActions(records []hooks.Record, cuts int) text.Text {
	counts, observed := map[rule.Action]int{}, 0
	for _, r := range records {
		if r.Outcome == hooks.OutcomeObserved {
			observed++
		} else {
			counts[actionOf(r)]++
		}
	}
	counts[rule.Cut] = max(counts[rule.Cut], cuts)
	var parts []text.Text
	for _, words := range actions {
		if count := counts[words.action]; count == 1 {
			parts = append(parts, words.one)
		} else if count > 1 {
			parts = append(parts, words.many.With(count))
		}
	}
	if observed > 0 {
		parts = append(parts, text.New("%d found", "发现 %d 处", observed))
	}
	return text.Join(comma, parts...)
}

func outcomeIn(r hooks.Record, session string) text.Text {
	if r.Outcome == hooks.OutcomeGaveUp && r.Session != session {
		return text.New("Subagent ended", "已结束子代理")
	}
	return r.OutcomeName()
}

// latestOutcome is how the latest record came out. The user's own fold summary stands for a recovery, and only for that.
func (p *Page) latestOutcome(r hooks.Record, session string) text.Text {
	switch {
	case r.Outcome == hooks.OutcomeGaveUp && r.Session == session && r.Turn > 0:
		return text.New("Ended turn %d", "已结束第 %d 回合", r.Turn)
	case r.Outcome == hooks.OutcomeRecovered && r.Summary != "" && r.Summary == p.store.For(r.FullModel()).FoldSummary:
		return text.New(r.Summary, r.Summary)
	default:
		return outcomeIn(r, session)
	}
}
