package hooks

import "slices"

// trouble is all that the choice of a rung depends on.
type trouble struct {
	settings *Settings
	host     Host
	model    Model
	since    progressMemo

	// inText: the model's own writing went wrong, and not its calls.
	inText bool
	// earlier counts the remedies of this kind since the last progress. spent: no ordinary one is left.
	earlier int
	spent   bool
	// mayDetour: it is worth the prompt cache to run one step in another way.
	mayDetour bool
}

// ladder lists the remedies, mildest first. One marked once is not tried again before there is progress.
var ladder = []struct {
	rung Rung
	once bool
	fits func(t trouble) bool
}{
	{RungSteer, false, func(t trouble) bool { return !t.spent && t.earlier == 0 }},
	{RungNarrow, false, func(t trouble) bool { return !t.spent && t.earlier == 1 }},
	{RungClean, true, func(t trouble) bool { return !t.spent && t.inText && t.settings.CleanContext && t.host.CanEditHistory }},
	{RungThinkingOff, true, func(t trouble) bool {
		return t.mayDetour && t.inText && t.settings.StepWithoutThinking && t.host.CanTurnThinkingOff && !t.hasFallback()
	}},
	{RungFallback, true, func(t trouble) bool { return t.mayDetour && t.hasFallback() }},
	{RungNarrow, false, func(t trouble) bool { return !t.spent }}, // in other words each time
	{RungCompact, true, trouble.mayCompact},
}

// rung is the one chooser: the first rung that fits, or else the ending.
func (t trouble) rung() Rung {
	for _, step := range ladder {
		if step.fits(t) && (!step.once || !t.since.Tried.has(step.rung)) {
			return step.rung
		}
	}
	return RungStop
}

func (t trouble) hasFallback() bool {
	return !slices.Contains([]string{"", t.model.ID, t.model.Provider + "/" + t.model.ID}, t.settings.FallbackModel)
}

func (t trouble) mayCompact() bool {
	// Anywhere else someone is there to ask, and it is for them to decide what the session may forget.
	unattended := t.host.GoalActive || t.host.Headless && !t.host.Subagent
	return unattended && t.settings.CompactBeforeGivingUp && t.host.CanCompact && t.since.KnownSteps > 1
}

// rungSet has a bit for each of Rungs.
type rungSet uint16

func (set rungSet) has(r Rung) bool { return set == set.with(r) }

func (set rungSet) with(r Rung) rungSet { return set | 1<<slices.Index(Rungs, r) }

// climb notes that a rung was tried, and plans what it does to the next request.
func (m *Memo) climb(rung Rung) {
	m.SinceProgress.Tried, m.SinceProgress.LatestRung = m.SinceProgress.Tried.with(rung), rung
	switch rung {
	case RungClean:
		m.cleanContext()
	case RungThinkingOff, RungFallback:
		m.Next.Detour = rung
	case RungStop:
		m.Task.GaveUp = true
	}
}

func (m *Memo) cleanContext() {
	m.Next.CleanLoops, m.Next.CleanNotices, m.ResumesInContext = true, true, 0
}
