package hooks

import (
	"slices"

	"dsh-repeat-guard/hooks/rule"
)

// Each function here turns a finding and the ladder's rung into a whole remedy.

const (
	maxNotes = 3
	// Spent resumes are dropped a few at a time, since each cleaning costs the cache from the oldest of them.
	resumesBeforeCleaning = 4
	// lastResortSteps is how many steps a last resort gets to show progress.
	lastResortSteps = 2
)

func (s *session) trouble(settings *Settings, earlier int) trouble {
	return trouble{settings: settings, host: s.request.Host, model: s.Model, since: s.SinceProgress, earlier: earlier}
}

// resume plans to put a step that was cut or stopped short back to work, or gives up.
func (s *session) resume(settings *Settings, f *rule.Finding, action rule.Action) *proposal {
	budget := settings.MaxResumes
	if budget > 0 && !f.Certain { // written once more, a doubtful text can prove itself finite
		budget++
	}
	t := s.trouble(settings, s.SinceProgress.Resumes)
	t.inText, t.spent, t.mayDetour = true, t.earlier >= budget, t.earlier < budget
	atLimit := f.Rule == rule.OutputLimit || f.Rule == rule.CallCutOff
	// Each try costs a whole output limit, so only a different kind of step is worth another.
	t.spent = t.spent || atLimit && s.SinceProgress.OutputLimits > 0
	rung := t.rung()
	if rung == RungStop || budget == 0 {
		return s.ending(f, action)
	}

	words, usesPrompt := s.resumeWords(settings, f)
	p := s.notice(settings, f, action, rung, words)
	p.spend = func(m *Memo) {
		since := &m.SinceProgress
		if m.ResumesInContext >= resumesBeforeCleaning && rung == RungSteer {
			m.cleanContext()
		}
		// Loops in the history go at the second try already: where there are none, that costs nothing.
		m.Next.CleanLoops = m.Next.CleanLoops || rung == RungNarrow
		m.ResumesInContext++
		since.Resumes++
		since.Prompted = since.Prompted || usesPrompt
		if atLimit {
			since.OutputLimits++
		}
		if f.Fingerprint != 0 {
			since.Cuts.add(f.Fingerprint)
		}
	}
	return p
}

// question plans to ask about a reply that may well be the answer. It never climbs, so a wrong one costs only its request.
func (s *session) question(settings *Settings, f *rule.Finding) *proposal {
	p := s.notice(settings, f, rule.Continuation, RungSteer, s.questionWords(f, 0))
	p.spend = func(m *Memo) { m.SinceProgress.Resumes++ }
	return p
}

// note plans what rides with a tool's result, if anything. f is the finding about that call alone, or nil.
func (s *session) note(settings *Settings, f *rule.Finding, reminded bool) *proposal {
	if p := s.lastResort(settings, s.spinning(settings), rule.Note); p != nil {
		return p
	}
	since, ended := s.SinceProgress, s.Task.SubagentsEnded
	var spend func(*Memo)
	switch {
	case ended > max(1, s.Task.SubagentsNoted) && !settings.RulesOff().Has(rule.FailingSubagents):
		f = &rule.Finding{Rule: rule.FailingSubagents, Times: ended}
		spend = func(m *Memo) { m.Task.SubagentsNoted = ended }
	case since.stuckNoteIsDue(settings):
		f = &rule.Finding{Rule: rule.Stuck, Times: since.Steps}
		spend = func(m *Memo) { m.SinceProgress.StuckNotes++ }
	case f != nil && !reminded && since.Notes < maxNotes:
		spend = func(m *Memo) { m.SinceProgress.Notes++ }
	default:
		return nil
	}
	p := s.advice(settings, f, rule.Note, since.Notes+since.StuckNotes+max(0, s.Task.SubagentsNoted-1))
	p.spend = spend
	return p
}

// advice gives the rule's own, and asks more narrowly if earlier advice went unheeded.
func (s *session) advice(settings *Settings, f *rule.Finding, action rule.Action, earlier int) *proposal {
	return s.notice(settings, f, action, s.trouble(settings, earlier).rung(), s.adviceWords(f, earlier))
}

// lastResort plans one of the costly rungs for a spinning session that would otherwise be ended, if one is left.
func (s *session) lastResort(settings *Settings, f *rule.Finding, action rule.Action) *proposal {
	if f == nil || s.SinceProgress.Steps < s.SinceProgress.NoEndingUntil {
		return nil
	}
	t := s.trouble(settings, maxNotes)
	t.spent, t.mayDetour = true, true
	rung := t.rung()
	if rung == RungStop {
		return nil
	}
	p := s.notice(settings, f, action, rung, s.adviceWords(f, maxNotes+slices.Index(Rungs, rung)))
	p.postponesEnding = true
	return p
}

// refusal plans to keep a call from running. Only the first of a step is counted.
func (s *session) refusal(settings *Settings, f *rule.Finding) *proposal {
	p := &proposal{Remedy: Remedy{Action: rule.Refusal, Rung: RungRefuse}, finding: f}
	after := s.SinceProgress
	if after.RefusedSteps++; after.ignoresRefusals(settings) && !s.thisStep.refused {
		if last := s.lastResort(settings, f, rule.Refusal); last != nil {
			p = last
		}
	}
	p.Refusal = s.refusalWords(rule.RefusalAdvice(*f), f)
	p.spend = func(m *Memo) {
		since := &m.SinceProgress
		since.Tried, since.RefusedRule, since.RefusedTool = since.Tried.with(RungRefuse), f.Rule.ID, f.Tool
		since.RefusedSteps++
	}
	return p
}

// goalNudge plans a word at the end of a goal's round, if one is due.
func (s *session) goalNudge(settings *Settings) *proposal {
	since := s.SinceProgress
	if s.Turn.RoundMoved || !since.goalNudgeIsDue(s.Turn.RoundIdleness) || settings.RulesOff().Has(rule.IdleGoal) {
		return nil
	}
	f := &rule.Finding{Rule: rule.IdleGoal, Times: since.IdleRounds + 1}
	p := s.advice(settings, f, rule.Continuation, since.GoalNudges)
	if last := s.lastResort(settings, f, rule.Continuation); last != nil && since.GoalNudges > 0 {
		p = last
	}
	p.spend = func(m *Memo) { m.SinceProgress.GoalNudges++ }
	return p
}

func (s *session) notice(settings *Settings, f *rule.Finding, action rule.Action, rung Rung, words string) *proposal {
	notice := &Notice{ID: noticeID(f.Rule.ID, rung), Parts: []NoticePart{{Text: words}}, Summary: s.summary(settings, f, action)}
	p := &proposal{Remedy: Remedy{Action: action, Rung: rung, Notice: notice}, finding: f}
	if rung == RungCompact {
		p.CompactSteps, p.YieldsTo = s.SinceProgress.KnownSteps, userSources
	}
	return p
}

// ending plans the visible answer that ends the turn.
func (s *session) ending(f *rule.Finding, action rule.Action) *proposal {
	if action != rule.Cut { // nothing is continued
		action = rule.Limit
	}
	host := s.request.Host
	p := &proposal{finding: f, Remedy: Remedy{
		Action: action, Rung: RungStop, Rewrite: &Rewrite{Answer: s.endingWords(f, action)},
		PauseGoal: host.GoalActive, FailRun: host.Headless && !host.Subagent,
	}}
	if p.FailRun {
		p.YieldsTo = userSources
	}
	return p
}

// endingAtNextRequest is a plain cut that the ending follows, since a call's result must come first.
// All that it does by itself is to refuse that call.
func endingAtNextRequest(f *rule.Finding, action rule.Action) *proposal {
	return &proposal{
		finding: f, Remedy: Remedy{Action: action, Rung: RungRefuse},
		spend: func(m *Memo) { m.SinceProgress.EndsFor = f.Rule.ID },
	}
}
