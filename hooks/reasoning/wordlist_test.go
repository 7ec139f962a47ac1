package reasoning

import (
	"slices"
	"strings"
	"testing"

	"dsh-repeat-guard/hooks/rule"
)

func TestAnnouncedAndOrderedListsAreSpared(t *testing.T) {
	rules := Compile(defaults())
	lists := map[string]func(w *writer, between string) string{
		"after a colon": func(w *writer, between string) string {
			return w.word() + ":\n\n" + strings.Join(w.vocabulary, between)
		},
		"after a wide colon": func(w *writer, between string) string { return w.word() + "：" + strings.Join(w.vocabulary, between) },
		"in a fence":         func(w *writer, between string) string { return fenced(strings.Join(w.vocabulary, between) + "\n") },
		"in order": func(w *writer, between string) string {
			if isDense(w.letters[0]) {
				return strings.Join(strings.Split(string(w.letters), ""), between)
			}
			return strings.Join(slices.Compact(slices.Sorted(slices.Values(w.vocabulary))), between)
		},
	}
	for name, list := range lists {
		eachScript(t, name, func(t *testing.T, w *writer) {
			for _, between := range []string{" ", ",", ", "} {
				text := w.prose(300) + list(w, between) + "\n\n" + w.prose(3000)
				for _, d := range []*Detector{rules.reasoningBlock(), rules.answerBlock()} {
					if v := d.Feed(text); v != nil {
						t.Errorf("with %q between: cut: %+v", between, v)
					}
				}
			}
		})
	}
}

func TestARunOfIdeographsIsAListOnlyInOrder(t *testing.T) {
	rules, w := Compile(defaults()), newWriter(scripts[1], 1)
	start, table := w.prose(300), span('渀', 3000)
	if v := rules.reasoningBlock().Feed(start + string(table)); v != nil {
		t.Errorf("in order: cut: %+v", v)
	}
	w.Shuffle(len(table), func(a, b int) { table[a], table[b] = table[b], table[a] })
	if v := rules.reasoningBlock().Feed(start + string(table)); v == nil || v.Rule != rule.Gibberish {
		t.Errorf("shuffled: got %+v", v)
	}
}

func TestAnAnswerMayBeNothingButAList(t *testing.T) {
	if v := Compile(defaults()).answerBlock().Feed(strings.Join(newWriter(scripts[0], 1).vocabulary, " ")); v != nil {
		t.Errorf("cut: %+v", v)
	}
}

func TestAnAnswerGetsAsManyWordsAsReasoning(t *testing.T) {
	w := newWriter(scripts[0], 1)
	text := w.prose(300) + strings.Join(w.vocabulary[:900], ", ")
	if v := Compile(defaults()).answerBlock().Feed(text); v != nil {
		t.Errorf("cut: %+v", v)
	}
}

func TestAColonDoesNotExcuseGibberish(t *testing.T) {
	w := newWriter(scripts[0], 1)
	salad := func(size int, between func() string) string {
		return until(size, func(i int) string { return w.vocabulary[i%len(w.vocabulary)] + between() })
	}
	space := func() string { return " " }
	debris := func() string {
		return pick(w, []string{" ", " ", " ", times(2, func(int) string { return string(pick(w, []rune("#$%&()[]{}/+=<>@"))) })})
	}
	for name, text := range map[string]string{
		"a stop comes first":            "It is this: the lock. So " + salad(4500, space),
		"a paragraph comes first":       "It is this:\n\nthe lock\n\nSo " + salad(4500, space),
		"separators are never the same": "It is this:\n" + salad(4500, debris),
	} {
		if v := Compile(defaults()).reasoningBlock().Feed(w.prose(300) + text); v == nil || v.Rule != rule.Gibberish {
			t.Errorf("%s: got %+v", name, v)
		}
	}
}

func TestEvenAListMustEnd(t *testing.T) {
	w := newWriter(scripts[0], 1)
	list := times(longestList+500, func(int) string { return properName(w) + " " })
	if v := Compile(defaults()).reasoningBlock().Feed("They are:\n" + list); v == nil || v.Rule != rule.Gibberish {
		t.Errorf("got %+v", v)
	}
}
