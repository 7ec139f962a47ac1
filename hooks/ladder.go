package hooks

import (
	"slices"

	"dsh-repeat-guard/hooks/rule"
)

const (
	// After this many resumes only a sustained loop cuts: a harmless tic must not cost the turn.
	resumesForFillers = 2
	maxNotes          = 3
	// relapsesToClean drops spent resumes a few at a time, since each cleaning costs the cache from the oldest of them.
	relapsesToClean = 4
	// reprieveSteps is how many steps a last resort gets to show progress.
	reprieveSteps = 2
)

func sparesFillers(settings *Settings, resumes int) bool {
	return resumes >= min(resumesForFillers, settings.MaxResumes)
}

// rungSet has a bit for each of Rungs.
type rungSet uint16

func (set rungSet) has(r Rung) bool { return set&set.only(r) != 0 }

func (rungSet) only(r Rung) rungSet { return 1 << slices.Index(Rungs, r) }

// offers reports whether the host, the route and the settings allow a rung.
func (s *session) offers(settings *Settings, r Rung) bool {
	host := s.request.Host
	switch r {
	case RungClean:
		return settings.CleanContext && host.CanEditHistory
	case RungThinkingOff:
		return settings.StepWithoutThinking && host.CanTurnThinkingOff && !s.offers(settings, RungFallback)
	case RungFallback:
		return settings.FallbackModel != "" && settings.FallbackModel != s.Model
	case RungCompact:
		// Anywhere else someone is there to ask, and it is for them to decide what the session may forget.
		return settings.CompactBeforeGivingUp && host.CanCompact && (host.GoalActive || host.Headless && !host.Subagent)
	}
	return true
}

// firstOf returns the first of rungs that is offered and has not failed since the last progress, or "".
func (s *session) firstOf(settings *Settings, rungs ...Rung) Rung {
	for _, r := range rungs {
		if !s.Spell.Tried.has(r) && s.offers(settings, r) {
			return r
		}
	}
	return ""
}

// resumeRung picks the rung for a step that was cut or stopped short.
func (s *session) resumeRung(settings *Settings, f *rule.Finding) Rung {
	resumes, rung := s.Spell.Resumes, Rung("")
	switch {
	case f.Rule == rule.OutputLimit && s.Spell.OutputLimits > 0:
		// Each try costs a whole output limit, so only a different kind of step is worth one.
		rung = s.firstOf(settings, RungThinkingOff, RungFallback)
	case settings.MaxResumes == 0:
	case resumes == settings.MaxResumes && !f.Certain:
		// A guess never ends a turn. Written again, the text gets the room to prove itself finite or endless.
		rung = RungNarrow
	case resumes >= settings.MaxResumes:
		rung = s.firstOf(settings, RungCompact)
	case resumes == 0 && s.Relapses >= relapsesToClean && s.offers(settings, RungClean):
		rung = RungClean
	case resumes == 0:
		rung = RungSteer
	case resumes == 1:
		rung = RungNarrow
	default:
		if rung = s.firstOf(settings, RungClean, RungThinkingOff, RungFallback); rung == "" {
			rung = RungNarrow // in other words each time
		}
	}
	if rung == "" {
		return RungStop
	}
	return rung
}

// resume plans to put a stopped step back to work, or gives up. rewrite says that the reply cannot be stored as it came.
func (s *session) resume(settings *Settings, f *rule.Finding, action rule.Action, rewrite bool) *proposal {
	rung := s.resumeRung(settings, f)
	if rung == RungStop {
		return s.ending(f, action)
	}
	words, usesPrompt := s.resumeWords(settings, f)
	p := s.notice(f, action, rung, words, s.summary(settings, f, action))
	if rewrite || f.Rule == rule.OutputLimit { // that finish would stick to the turn
		p.Rewrite = &Rewrite{}
		if s.request.Host.DropsReasoning {
			p.Notice.Parts = slices.Insert(p.Notice.Parts, 0, NoticePart{Text: recapHeading.In(s.Lang()) + "\n\n", Recap: true})
		}
	}
	p.alsoSpend(func(m *Memo) {
		// Loops in the history go at the second try already: where there are none, that costs nothing.
		m.Next.CleanLoops = m.Next.CleanLoops || m.Spell.Resumes > 0
		m.Turn.Nudged = false
		m.Spell.Resumes++
		m.Relapses++
		m.Spell.Prompted = m.Spell.Prompted || usesPrompt
		if f.Rule == rule.OutputLimit {
			m.Spell.OutputLimits++
		}
		if f.Fingerprint != 0 {
			copy(m.Spell.Rebuilt[1:], m.Spell.Rebuilt[:])
			m.Spell.Rebuilt[0] = f.Fingerprint
		}
	})
	return p
}

// note plans what rides with a tool's result, if anything. f is the finding about that call alone, or nil.
func (s *session) note(settings *Settings, f *rule.Finding, reminded bool) *proposal {
	if p := s.lastResort(settings, s.spinning(settings), rule.Note); p != nil {
		return p
	}
	spell, ended, limit := s.Spell, s.Task.SubagentsEnded, stuckLimit(settings)
	var spend func(*Memo)
	switch {
	case ended > max(1, s.Task.SubagentsNoted) && !settings.Off.Has(rule.FailingSubagents):
		f = &rule.Finding{Rule: rule.FailingSubagents, Times: ended}
		spend = func(m *Memo) { m.Task.SubagentsNoted = ended }
	case limit > 0 && spell.StuckNotes < stuckNotes && s.staleSteps() >= limit*(spell.StuckNotes+2)/(stuckNotes+2):
		f = &rule.Finding{Rule: rule.Stuck, Times: s.staleSteps()}
		spend = func(m *Memo) { m.Spell.StuckNotes++ }
	case f != nil && !reminded && spell.Notes < maxNotes:
		spend = func(m *Memo) { m.Spell.Notes++ }
	default:
		return nil
	}
	p := s.nudge(f, rule.Note, spell.Notes+spell.StuckNotes+max(0, s.Task.SubagentsNoted-1))
	p.alsoSpend(spend)
	return p
}

// nudge gives the rule's own advice, and asks more narrowly if earlier ones went unheeded.
func (s *session) nudge(f *rule.Finding, action rule.Action, earlier int) *proposal {
	rung := RungSteer
	if earlier > 0 {
		rung = RungNarrow
	}
	return s.notice(f, action, rung, s.adviceWords(f, earlier), s.summary(nil, f, action))
}

// lastResort plans one of the costly rungs for a spinning session that would otherwise be ended.
// Thinking is not what went wrong there, so it stays on.
func (s *session) lastResort(settings *Settings, f *rule.Finding, action rule.Action) *proposal {
	rung := s.firstOf(settings, RungFallback, RungCompact)
	if f == nil || rung == "" || s.Spell.Steps < s.Spell.ReprievedUntil {
		return nil
	}
	p := s.notice(f, action, rung, s.adviceWords(f, maxNotes+slices.Index(Rungs, rung)), s.summary(nil, f, action))
	p.alsoSpend(func(m *Memo) { m.Spell.ReprievedUntil = m.Spell.Steps + reprieveSteps })
	return p
}

// refusal plans to keep a call from running. Only the first of a step is counted.
func (s *session) refusal(settings *Settings, f *rule.Finding) *proposal {
	p := &proposal{Remedy: Remedy{Action: rule.Refusal, Rung: RungRefuse}, finding: f}
	if s.hammers(settings, s.Spell.RefusedSteps+1) && !s.thisStep.refused {
		if last := s.lastResort(settings, f, rule.Refusal); last != nil {
			p = last
		}
	}
	p.Refusal = s.refusalWords(f)
	p.alsoSpend(func(m *Memo) {
		m.Spell.Tried |= m.Spell.Tried.only(RungRefuse)
		m.Spell.RefusedSteps++
		m.Spell.RefusedRule, m.Spell.RefusedTool = f.Rule.ID, f.Tool
	})
	return p
}

// goalNudge plans a word at the end of the third and the fifth idle round of a goal.
func (s *session) goalNudge(settings *Settings) *proposal {
	rounds := s.Spell.IdleRounds + 1
	if s.Turn.RoundMoved || s.Turn.RoundNudged || rounds != 3 && rounds != 5 || settings.Off.Has(rule.IdleGoal) {
		return nil
	}
	f := &rule.Finding{Rule: rule.IdleGoal, Times: rounds}
	p := s.nudge(f, rule.Continuation, rounds/5)
	if last := s.lastResort(settings, f, rule.Continuation); last != nil && rounds == 5 {
		p = last
	}
	p.alsoSpend(func(m *Memo) { m.Turn.RoundNudged = true })
	return p
}

// notice plans a message to the model, together with whatever its rung does besides.
func (s *session) notice(f *rule.Finding, action rule.Action, rung Rung, words, summary string) *proposal {
	notice := &Notice{ID: noticeID(f.Rule.ID, rung), Parts: []NoticePart{{Text: words}}, Summary: summary}
	p := &proposal{Remedy: Remedy{Action: action, Rung: rung, Notice: notice}, finding: f}
	if rung == RungCompact {
		p.CompactSteps = s.Spell.Steps
	}
	p.alsoSpend(func(m *Memo) {
		m.Spell.Tried |= m.Spell.Tried.only(rung)
		switch rung {
		case RungClean:
			m.Next.CleanLoops, m.Next.CleanNotices, m.Relapses = true, true, 0
		case RungThinkingOff, RungFallback:
			m.Next.Detour = rung
		}
	})
	return p
}

// ending plans the visible answer that ends the turn.
func (s *session) ending(f *rule.Finding, action rule.Action) *proposal {
	host := s.request.Host
	if action != rule.Cut { // nothing is continued
		action = rule.Limit
	}
	p := &proposal{finding: f, Remedy: Remedy{
		Action: action, Rung: RungStop, Rewrite: &Rewrite{Opening: s.endingWords(f, action)},
		PauseGoal: host.GoalActive, FailRun: host.Headless && !host.Subagent,
	}}
	p.Rewrite.RestoreAnswer = s.Turn.HeldAnswer
	p.alsoSpend(func(m *Memo) { m.Task.GaveUp = true })
	return p
}

// endsAtNextRequest turns an ending into a plain cut that the ending follows.
func (p *proposal) endsAtNextRequest() {
	p.Rung, p.Rewrite, p.PauseGoal, p.FailRun, p.spend = RungRefuse, &Rewrite{}, false, false, nil
	p.alsoSpend(func(m *Memo) { m.Spell.EndsFor = p.finding.Rule.ID })
}
