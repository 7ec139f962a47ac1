package configform

import (
	"cmp"
	"fmt"
	"slices"

	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/text"
)

// ModelList is what the agent's picker offers. The bridge adds it to the params of the page's calls.
type ModelList struct {
	Models       []listedModel `json:"models,omitempty"`
	DefaultModel hooks.Model   `json:"defaultModel,omitzero"`
}

type listedModel struct {
	hooks.Model
	// Host is what the first step of a turn on this model would send.
	Host hooks.Host `json:"host,omitzero"`
}

// find takes any name of a model, or "" for the default. One that is not listed has only that name, and a plain route.
func (l ModelList) find(name string) listedModel {
	unlisted := hooks.Model{ID: name, Name: name}
	if name == "" {
		name, unlisted = l.DefaultModel.Provider+"/"+l.DefaultModel.ID, l.DefaultModel
	}
	if at := slices.IndexFunc(l.Models, func(m listedModel) bool { return schema.Matches(name, m.Model) }); at >= 0 {
		return l.Models[at]
	}
	return listedModel{Model: unlisted}
}

func shownName(model hooks.Model) string { return cmp.Or(model.Name, model.ID) }

// listOf names the first few, as a sentence would.
func listOf(names []string) (all text.Text) {
	const named = 4
	for _, name := range names[:min(named, len(names))] {
		all = text.Join(listComma, all, text.New(name, name))
	}
	if len(names) > named {
		return text.New("%s and %d more", "%s 及另外 %d 个", all, len(names)-named)
	}
	return all
}

// ModelsByMode names the models that each mode is in force for. Without a list, the entries' own patterns stand in.
func (p *Page) ModelsByMode(list ModelList) map[string]text.Text {
	names := map[string][]string{}
	if len(list.Models) == 0 {
		for _, pattern := range append(p.store.LastGood().Patterns(), "*") {
			list.Models = append(list.Models, listedModel{Model: hooks.Model{ID: pattern}})
		}
	}
	for _, m := range list.Models {
		mode := p.store.For(m.Model).Mode
		names[mode] = append(names[mode], shownName(m.Model))
	}
	byMode := map[string]text.Text{}
	for mode, models := range names {
		byMode[mode] = listOf(models)
	}
	return byMode
}

// remark is said of a value that can be saved.
type remark struct {
	Text text.Text `json:"text"`
	// Warns: the value has no effect.
	Warns bool `json:"warns,omitempty"`
}

// remarks says, by path, what the values reach and what they do not.
func (p *Page) remarks(values schema.Values, list ModelList) map[string]remark {
	all, replacedFor, patterns := map[string]remark{}, map[string][]string{}, values.Patterns()
	for i, entry := range values.ModelEntries() {
		path := fmt.Sprintf("%s/%d/", schema.ModelsKey, i)
		if all[path+schema.MatchKey] = entryRemark(values, i, list); all[path+schema.MatchKey].Warns {
			continue
		}
		if entry[phrasesKey] != nil {
			all[path+phrasesKey] = remark{Text: text.New("This list replaces the main one, and does not follow changes to it.", "这份列表会取代主列表，不随主列表的修改而更新。")}
		}
		for key := range entry {
			replacedFor[key] = append(replacedFor[key], patterns[i])
		}
	}
	for key, models := range replacedFor {
		all[key] = remark{Text: text.New("This does not reach %s: see “For each model”.", "此项对 %s 不生效，见“按模型设置”。", listOf(models))}
	}
	for key, variable := range p.store.Overridden() {
		all[key] = remark{text.New("%s overrides this until dsh is started without it.", "%s 优先于这项设置，去掉它并重启 dsh 后才会生效。", variable), true}
	}
	return all
}

func entryRemark(values schema.Values, index int, list ModelList) remark {
	patterns := values.Patterns()
	// An earlier pattern that matches this one as a name matches all that it does.
	winner := values.ModelEntry(hooks.Model{ID: patterns[index]})
	var names []string
	for _, m := range list.Models {
		if first := values.ModelEntry(m.Model); first == index {
			names = append(names, shownName(m.Model))
		} else if schema.Matches(patterns[index], m.Model) {
			winner = first
		}
	}
	switch {
	case patterns[index] == "": // a fault, and said as one
	case len(names) > 0:
		return remark{Text: text.New("Applies to %s.", "适用于 %s。", listOf(names))}
	case 0 <= winner && winner < index:
		return remark{text.New("“%s” is not used, since “%s” above it matches first.", "“%s”不会生效，因为排在前面的“%s”先匹配。", patterns[index], patterns[winner]), true}
	case len(list.Models) > 0:
		return remark{text.New("“%s” matches none of dsh's models.", "“%s”与 dsh 中的模型都不匹配。", patterns[index]), true}
	}
	return remark{}
}
