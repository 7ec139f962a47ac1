package configform

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const (
	thresholdKey = "threshold"
	// With fewer cuts for a phrase, a model has no habit yet.
	frequentPhraseCuts = 5
	// continuedBytes is long enough for the slowest rule to speak up.
	continuedBytes = 100_000
	// sureOverlap is how much of a text must have come round again to show that it goes on so.
	sureOverlap = 10
)

// offer is a change to the settings that the user can make with one click. Once made, only its note is left.
type offer struct {
	// Subject tells the offers of one list apart.
	Subject string    `json:"subject,omitempty"`
	Note    text.Text `json:"note,omitzero"`
	Label   text.Text `json:"label,omitzero"`
	Change  *change   `json:"change,omitempty"`
	Undo    *change   `json:"undo,omitempty"`
}

// partSwitches turn off every rule about text, in one part of a reply.
var partSwitches = map[rule.Where]string{rule.Answer: "guardAnswers", rule.Arguments: "guardArguments"}

// settingsAfter returns what a live turn would get once c was applied.
func (p *Page) settingsAfter(c change) hooks.Settings {
	values := p.store.LastGood()
	_ = c.applyTo(values) // what it refuses stays as it was, which the caller then sees
	return *p.store.Preview(values.WithDefaults())(c.Model)
}

// spare adds to c what keeps a rule from speaking, and reports whether that is possible and new.
func (c *change) spare(r *rule.Rule, phrase string) bool {
	switch {
	case r == rule.Phrase && phrase != "" && !isListed(c.Phrases, phrase):
		c.Phrases = append(c.Phrases, phrase)
	case r.Switch != "" && c.Model.ID != "" && c.Values[r.Switch] == nil:
		c.Values[r.Switch] = false
	default:
		return false
	}
	return true
}

// lettingPass spares each rule that the judge finds in a trial until it finds none, so no part of the change is needless.
// It returns nil if something is found whatever is changed, as under this run's overrides.
func (p *Page) lettingPass(model hooks.Model, try func(*hooks.Settings) *rule.Finding, note text.Text) *offer {
	c := change{Model: model, Values: schema.Values{}}
	for {
		found := try(new(p.settingsAfter(c)))
		if found == nil {
			return offering(c, note)
		}
		// To leave one part of a reply unguarded loses less than to give up several rules in every part.
		if part := partSwitches[found.Where]; part != "" && found.Rule.Action == rule.Cut && len(c.Values) == 1 && c.Values[part] == nil {
			c.Values = schema.Values{part: false}
		} else if !c.spare(found.Rule, found.Sample) {
			return nil
		}
	}
}

// offering words a change that only switches off and unlists.
func offering(c change, note text.Text) *offer {
	undo := change{Model: c.Model, Values: schema.Values{}, Phrases: c.Phrases, Listed: true}
	var switches, phrases, label text.Text
	for _, key := range slices.Sorted(maps.Keys(c.Values)) {
		switches, undo.Values[key] = text.Join(listComma, switches, text.New("“%s”", "“%s”", schema.Label(key))), true
	}
	for _, phrase := range c.Phrases {
		phrases = text.Join(listComma, phrases, text.New("“%s”", "“%s”", phrase))
	}
	if len(c.Phrases) > 0 {
		label = text.New("Remove %s from the phrases", "从短句中移除%s", phrases)
	}
	if len(c.Values) > 0 {
		label = text.Join(text.New(". ", "；"), label, text.New("Turn off %s for %s", "对 %[2]s 关闭%[1]s", switches, shownName(c.Model)))
	}
	return &offer{Note: note, Label: label, Change: &c, Undo: &undo}
}

// preventing returns the smallest change that would have let r's turn pass, or nil if only the session's switch would.
func (p *Page) preventing(r hooks.Record) *offer {
	by := rule.Named(r.Rule)
	if by == nil || by.Switch == "" && by != rule.Phrase {
		return nil
	}
	trial, note := trialOf(r)
	try := func(settings *hooks.Settings) *rule.Finding {
		settings.MaxReasoningChars = 0 // the trial's length is not the turn's
		return hooks.Try(settings, trial)
	}
	if try(new(*p.store.For(r.FullModel()))) == nil {
		return p.sparing(r, by)
	}
	return p.lettingPass(r.FullModel(), try, note)
}

// sparing is for a record in whose trial nothing is found: it holds too little, or the change has been made.
func (p *Page) sparing(r hooks.Record, by *rule.Rule) *offer {
	isTextRule := r.Kind == rule.Cut && by != rule.CallFlood && by != rule.ServerRepetition
	isOn := func(s hooks.Settings) bool {
		return !s.RulesOff().Has(by) && (by != rule.Phrase || isListed(s.Phrases, r.Phrase)) && (!isTextRule || s.Guards(cmp.Or(r.Where, rule.Reasoning)))
	}
	c := change{Model: r.FullModel(), Values: schema.Values{}}
	note := text.New("The record holds too little to try this change on, so another rule may still step in.", "记录的内容不足以试验以下修改，其他规则仍可能介入。")
	switch {
	case !isOn(*p.store.For(c.Model)):
		return &offer{Note: text.New("The settings no longer let this rule step in here.", "按现在的设置，这条规则不会再在这里介入。")}
	case isTextRule && r.Where == rule.Arguments: // no record keeps arguments, but this lets any pass
		c.Values[partSwitches[r.Where]], note = false, text.Text{}
	default:
		c.spare(by, r.Phrase)
	}
	if isOn(p.settingsAfter(c)) {
		return nil
	}
	return offering(c, note)
}

// trialOf makes the most of a record, which keeps only an excerpt of a text that was itself cut short. A loop is
// taken to go on, since a slower rule would then find it. The request and the route are left out: they only ever spare.
func trialOf(r hooks.Record) (hooks.Trial, text.Text) {
	trial := hooks.Trial{Where: cmp.Or(r.Where, rule.Reasoning), Text: r.Before + r.After}
	dropped := strings.TrimSuffix(r.After, "…")
	unit := repeatedUnit(strings.TrimLeft(dropped, " \n"))
	if slices.Contains([]string{rule.Singing.ID, rule.Cycle.ID, rule.Flood.ID}, r.Rule) {
		unit = cmp.Or(unit, dropped)
	}
	if unit == "" {
		return trial, text.New(
			"This change lets it pass (tried on the excerpt; what would have followed is not known).",
			"以下修改可放过它（已用摘录试过；模型原本还会写什么，无从得知）。")
	}
	trial.Text, trial.Finished = r.Before+"\n"+strings.Repeat(unit, continuedBytes/len(unit)), trial.Where == rule.Answer
	return trial, text.New(
		"If this was no loop, this change lets it pass (tried on the excerpt, continued). Real loops like it will pass too.",
		"如果这不是循环，以下修改可放过它（已将摘录接续后试过）。同类的真循环也会被放过。")
}

// repeatedUnit returns the shortest start of s that the rest repeats, or "".
func repeatedUnit(s string) string {
	for size := range s {
		if size > 0 && len(s)-size >= sureOverlap && strings.HasPrefix(s, s[size:]) {
			return s[:size]
		}
	}
	return ""
}

// forHabits offers to let a single filler pass, for each model that is often cut for one.
func (p *Page) forHabits(records []hooks.Record) []offer {
	cuts, models, offers := map[string]int{}, map[string]hooks.Model{}, []offer{}
	for _, r := range records {
		if r.Rule == rule.Phrase.ID && r.Model != "" && r.Outcome != hooks.OutcomeObserved {
			cuts[r.Model]++
			models[r.Model] = r.FullModel()
		}
	}
	for _, id := range slices.Sorted(maps.Keys(cuts)) {
		to := func(hits float64) *change {
			return &change{Model: models[id], Values: schema.Values{thresholdKey: hits}}
		}
		switch name := shownName(models[id]); {
		case cuts[id] < frequentPhraseCuts:
		case p.store.For(models[id]).Threshold > 1:
			offers = append(offers, offer{Subject: id, Note: text.New("%s is no longer cut for a single filler.", "%s 不会再因一句空话被打断。", name)})
		case p.settingsAfter(*to(2)).Threshold > 1:
			note := text.New("%s was cut %d times for a listed phrase. If its fillers lead to no loop, those cuts only cost requests.",
				"%s 已因短句被打断 %d 次。如果它说完空话并不会陷入循环，这些打断只是白白多花请求。", name, cuts[id])
			offers = append(offers, offer{id, note, text.New("Let a single filler pass for this model", "对这个模型放过单独的一句空话"), to(2), to(1)})
		}
	}
	return offers
}

// adding offers to list a phrase for every model, those with a list of their own included.
func (p *Page) adding(phrase string, times int) offer {
	values, isIn := p.store.LastGood(), map[bool]bool{}
	for _, holder := range append(values.ModelEntries(), values) {
		if list, ok := holder[phrasesKey].([]any); ok {
			isIn[slices.ContainsFunc(list, func(listed any) bool { return isListed([]string{phrase}, listed.(string)) })] = true
		}
	}
	if !isIn[false] {
		return offer{Subject: phrase, Note: text.New("“%s” is listed.", "“%s”已在短句列表中。", phrase)}
	}
	offered := offer{
		Subject: phrase, Note: text.New("“%s” appeared %d times in loops.", "“%s”在循环中出现了 %d 次。", phrase, times),
		Label: text.New("Add it for all models", "为所有模型加入短句"), Change: &change{Phrases: []string{phrase}, Listed: true},
	}
	if !isIn[true] { // else an undo would take it from a list that had it before
		offered.Undo = &change{Phrases: []string{phrase}}
	}
	return offered
}
