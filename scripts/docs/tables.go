package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"

	"dsh-repeat-guard/configform/schema"
	"dsh-repeat-guard/hooks"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"

	"github.com/invopop/jsonschema"
)

var tables = map[string]func() string{
	"settings": settings, "phrases": phrases, "rules": rules, "kinds": kinds, "prompts": prompts, "advice": advice,
}

func row(cells ...string) string {
	for i, cell := range cells {
		cells[i] = strings.NewReplacer("|", `\|`, "<", "&lt;", "\n", "<br>").Replace(cell)
	}
	return "| " + strings.Join(cells, " | ") + " |\n"
}

func heading(cells ...string) string {
	return row(cells...) + strings.Repeat("|---", len(cells)) + "|\n"
}

func code[T any](items ...T) string {
	var spans []string
	for _, item := range items {
		spans = append(spans, fmt.Sprintf("`%v`", item))
	}
	return strings.Join(spans, " ")
}

func settings() string {
	type group struct {
		ID    string
		Label text.Text
	}
	var fields jsonschema.Schema // keeps their order, but not the form's words
	var form struct {
		Groups     []group `json:"x-groups"`
		Properties map[string]struct {
			Default json.RawMessage
			Words   struct {
				Group       string
				Label, Help text.Text
			} `json:"x-form"`
		}
	}
	if err := cmp.Or(json.Unmarshal(schema.JSON(), &fields), json.Unmarshal(schema.JSON(), &form)); err != nil {
		log.Fatal(err)
	}
	var sections []string
	for _, g := range append([]group{{Label: text.Text{En: "General"}}}, form.Groups...) {
		section := "### " + g.Label.En + "\n\n" + heading("Key", "On the page", "Default", "Values", "Meaning")
		for key, field := range fields.Properties.FromOldest() {
			property := form.Properties[key]
			words, initial := property.Words, code(string(property.Default))
			if key == "phrases" {
				initial = "[a list](rules.md#phrases)"
			}
			if words.Group == g.ID {
				section += row(code(key), words.Label.En+"\n"+words.Label.Zh, initial, values(field), words.Help.En)
			}
		}
		sections = append(sections, section)
	}
	return strings.Join(sections, "\n")
}

func values(field *jsonschema.Schema) string {
	switch {
	case field.Enum != nil:
		return code(field.Enum...)
	case field.Maximum != "":
		return fmt.Sprintf("%s to %s", field.Minimum, field.Maximum)
	case field.MaxLength != nil:
		return fmt.Sprintf("up to %d characters", *field.MaxLength)
	case field.MaxItems != nil:
		return strings.TrimSuffix(fmt.Sprintf("up to %d entries of %s", *field.MaxItems, values(field.Items)), " of ")
	}
	return ""
}

func phrases() string { return code(hooks.Defaults().Phrases...) + "\n" }

func rules() string {
	table := heading("Rule", "Finds", "First action", "Grade", "Switch")
	order := []rule.Action{rule.Cut, rule.Note, rule.Refusal, rule.Continuation, rule.Limit}
	byAction := func(a, b *rule.Rule) int { return slices.Index(order, a.Action) - slices.Index(order, b.Action) }
	for _, r := range slices.SortedStableFunc(slices.Values(rule.All()), byAction) {
		table += row(code(r.ID), r.Meaning.En, string(r.Action), string(r.Confidence), strings.TrimPrefix(code(r.Switch), "``"))
	}
	return table
}

func kinds() string {
	table := heading("Kind", "Meaning", "Grade")
	for _, kind := range report.Kinds() {
		if rule.Named(kind.ID) == nil {
			table += row(code(kind.ID), kind.Meaning.En, string(kind.Confidence))
		}
	}
	return table
}

func prompts() string {
	table := heading("When", "English", "Chinese")
	for _, p := range hooks.Prompts() {
		table += row(p.When.En, p.Words.En, p.Words.Zh)
	}
	return table + row("The folded row of a resume (`foldSummary`)", hooks.BuiltInSummary.En, hooks.BuiltInSummary.Zh)
}

func advice() string {
	const anyCount = 987654
	blank := strings.NewReplacer(strconv.Itoa(anyCount), "*N*").Replace
	table := heading("Rule", "English", "Chinese")
	add := func(when string, words text.Text) { table += row(when, blank(words.En), blank(words.Zh)) }
	for _, r := range rule.All() {
		if r.Advise == nil {
			continue
		}
		sure := r.Advise(rule.Finding{Rule: r, Tool: "*tool*", Times: anyCount, Certain: true})
		add(code(r.ID), sure)
		if unsure := r.Advise(rule.Finding{Rule: r, Tool: "*tool*", Times: anyCount}); unsure != sure {
			add(code(r.ID)+", when not certain", unsure)
		}
	}
	for _, r := range []*rule.Rule{rule.Repeat, rule.FutileRetry, rule.Polling} {
		add("A refusal for "+code(r.ID), rule.RefusalAdvice(rule.Finding{Rule: r, Tool: "*tool*", Times: anyCount, Certain: true}))
	}
	return table
}
