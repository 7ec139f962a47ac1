package text

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestAWordingFindsWhatItsExpressionsFindTogether(t *testing.T) {
	expressions := []string{`\b(?:let me|i['’]ll) (?:re)?(?:ask|see)s?\b`, `[计計][划劃]{1,2}|先(?:别)*不`, `^OK\W+(?:so)?`, `(?-i:ask)+ [kK]`}
	together := regexp.MustCompile("(?i)(?:" + strings.Join(expressions, ")|(?:") + ")")
	pieces := []string{"Let me ", "LET ME ", "I’ll ", "re", "ask", "aſK", "see", "s", " ", "計", "划", "先", "别", "不", "OK", "so", "k", "\xff"}
	wording, random, matches := NewWording(expressions...), rand.New(rand.NewPCG(1, 0)), 0
	for range 20_000 {
		var s string
		for range random.IntN(7) {
			s += pieces[random.IntN(len(pieces))]
		}
		want := together.FindStringIndex(s)
		if got := wording.Find(s); !slices.Equal(got, want) {
			t.Fatalf("%q: got %v, want %v", s, got, want)
		}
		if want != nil {
			matches++
		}
	}
	if matches < 500 {
		t.Errorf("only %d texts matched", matches)
	}
}
