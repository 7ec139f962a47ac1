package text

import (
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"
)

// Wording is a set of regular expressions for prose, which ignore letter case. A long list of words costs Go's matcher
// a microsecond a character, so an expression is compiled and run only for a text that holds the literals which it needs.
type Wording []expression

type expression struct {
	mayMatch func() func(folded string) bool
	compiled func() *regexp.Regexp
}

// NewWording does no work until the wording is used.
func NewWording(expressions ...string) (w Wording) {
	for _, source := range expressions {
		source = "(?i)" + source
		w = append(w, expression{sync.OnceValue(func() func(string) bool {
			parsed, err := syntax.Parse(source, syntax.Perl)
			if err != nil {
				panic(err)
			}
			return holdsLiterals(parsed)
		}), Regexp(source)})
	}
	return w
}

// Find returns where the first match of any expression starts and ends, or nil.
func (w Wording) Find(s string) (first []int) {
	folded := fold(s)
	for _, e := range w {
		if e.mayMatch()(folded) {
			if at := e.compiled().FindStringIndex(s); at != nil && (first == nil || at[0] < first[0]) {
				first = at
			}
		}
	}
	return first
}

// IsIn reports whether any expression matches.
func (w Wording) IsIn(s string) bool { return w.Find(s) != nil }

// RemoveFrom returns s without any match.
func (w Wording) RemoveFrom(s string) string {
	for _, e := range w {
		if e.mayMatch()(fold(s)) {
			s = e.compiled().ReplaceAllString(s, "")
		}
	}
	return s
}

func fold(s string) string { return strings.ToLower(strings.ToUpper(s)) }

// holdsLiterals returns a test that passes at least every text which the expression matches.
func holdsLiterals(re *syntax.Regexp) func(folded string) bool {
	var parts []func(string) bool
	for _, sub := range re.Sub {
		parts = append(parts, holdsLiterals(sub))
	}
	switch re.Op {
	case syntax.OpLiteral:
		literal := fold(string(re.Rune))
		return func(s string) bool { return strings.Contains(s, literal) }
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return func(s string) bool {
			return !slices.ContainsFunc(parts, func(holds func(string) bool) bool { return !holds(s) })
		}
	case syntax.OpAlternate:
		return func(s string) bool {
			return slices.ContainsFunc(parts, func(holds func(string) bool) bool { return holds(s) })
		}
	case syntax.OpCharClass:
		if r := re.Rune; len(r) == 4 && r[0] == r[1] && r[2] == r[3] { // a simplified and a traditional character
			either := fold(string(r))
			return func(s string) bool { return strings.ContainsAny(s, either) }
		}
	}
	return func(string) bool { return true }
}
