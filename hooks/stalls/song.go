package stalls

import (
	"slices"
	"strings"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/rule"
)

const (
	// A song is a few short phrases, each sung several times, after at most a sentence or two.
	fewestRepeats = 8
	mostPhrases   = 12
	longestPhrase = 40
	longestLeadIn = 300
	// In a language whose filler we do not know, sentences must also come round in one order, and more often.
	fewestRepeatsInOrder = 16
)

var (
	// Labels, moves and figures repeat in real answers. Only filler announces or urges.
	filler = pattern(`(?i)^\W*((ok(ay)?|now|so|alright|right)\W+)?(let me|let['’]s|i['’]ll|i will|i['’]m going|here (we|i) go|doing it|go(ing)?\W*$|hmm)|` +
		`^(ok(ay)?|alright|now|wait)[.!…]|[让讓]我|我[来來去先]|[开開]始|[执執]行|[继繼][续續]|[马馬]上|[动動]手|^(好的?|嗯|做|走|行|来)[。！…]`)
	sentence = pattern(`^\pL[\pL\pM\s,，、'’]*[.!。！…]+$`)
)

// findSong reports an answer that ends in a song and holds little else, and says in found where the repeats begin.
func findSong(answer string, found *rule.Finding) bool {
	if strings.Contains(answer, "```") {
		return false
	}
	answer = strings.TrimRightFunc(answer, isInvisible)
	var repeats []string // the phrases since the last new one
	seen, begins := map[string]bool{}, 0
	for rest := answer; rest != ""; {
		var phrase string
		phrase, rest = cutPhrase(rest)
		brokenOff := rest == "" && slices.ContainsFunc(repeats, func(sung string) bool { return strings.HasPrefix(sung, phrase) })
		switch {
		case seen[phrase]:
			repeats = append(repeats, phrase)
		case !brokenOff:
			seen[phrase], repeats, begins = true, repeats[:0], len(answer)-len(rest)
			if len(seen) > 2*mostPhrases {
				return false
			}
		}
	}

	sung := map[string]bool{}
	fillers, sentences, sungChars := 0, 0, 0
	for _, phrase := range repeats {
		if utf8.RuneCountInString(phrase) > longestPhrase {
			return false
		}
		if !sung[phrase] {
			sung[phrase] = true
			sungChars += utf8.RuneCountInString(phrase)
		}
		if filler().MatchString(phrase) {
			fillers++
		}
		if sentence().MatchString(phrase) {
			sentences++
		}
	}
	keep := utf8.RuneCountInString(answer[:begins])
	if len(repeats) < max(fewestRepeats, 2*len(sung)) || len(sung) > mostPhrases || keep-sungChars > longestLeadIn ||
		3*fillers < len(repeats) && (sentences < max(len(repeats), fewestRepeatsInOrder) || !keepsOrder(repeats)) {
		return false
	}
	found.Where, found.Keep, found.At = rule.Answer, keep, utf8.RuneCountInString(answer)
	found.Sample, found.Times = repeats[0], len(repeats)
	return true
}

// cutPhrase splits off the first line or sentence.
func cutPhrase(s string) (phrase, rest string) {
	const stops = ".!。！…"
	s = strings.TrimLeftFunc(s, isInvisible)
	if end := strings.IndexAny(s, stops+"\n"); end >= 0 {
		rest = strings.TrimLeft(s[end:], stops)
	}
	return strings.TrimSpace(s[:len(s)-len(rest)]), rest
}

// keepsOrder reports whether phrases come round in a fixed order. One alone must come far more often,
// since "Yes." may answer each of many questions.
func keepsOrder(phrases []string) bool {
	for period := 1; period <= min(mostPhrases, len(phrases)/3); period++ {
		if slices.Equal(phrases[period:], phrases[:len(phrases)-period]) {
			return period > 1 || len(phrases) >= 3*fewestRepeatsInOrder
		}
	}
	return false
}
