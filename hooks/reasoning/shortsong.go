package reasoning

import (
	"slices"
	"strings"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const (
	// A short song is a few short lines, each sung several times, after at most a sentence or two.
	fewestRepeats = 8
	longestIntro  = 400
	// In a language whose fillers we do not know, it takes this many sentences, which come round in one order.
	fewestRepeatsInOrder = 16
)

var (
	songLine      = text.Regexp(`(?:[^.!。！…\n]+[.!。！…]*|[.!。！…]+)\s*`)
	plainSentence = text.Regexp(`^\pL[\pL\pM\s,，、'’]*[.!。！…]+$`)
)

// Song judges a finished answer that was too short to be cut as it streamed. It returns a finding if
// that ends in a song that nobody asked for, and holds little else. Keep is where the repeats begin.
func (r *Rules) Song(b Block, answer string) *rule.Finding {
	var lines, repeats []string // the different ones, and those since the last new one
	intro, rest := 0, strings.TrimFunc(answer, isInvisible)
	for rest != "" {
		place := songLine().FindStringIndex(rest)
		line := strings.TrimSpace(rest[:place[1]])
		rest = rest[place[1]:]
		isBrokenOff := rest == "" && slices.ContainsFunc(repeats, func(sung string) bool { return strings.HasPrefix(sung, line) })
		if slices.Contains(lines, line) {
			repeats = append(repeats, line)
		} else if !isBrokenOff {
			lines, repeats, intro = append(lines, line), nil, len(strings.TrimRightFunc(answer, isInvisible))-len(rest)
		}
		if intro > utf8.UTFMax*longestIntro {
			return nil
		}
	}
	keep := utf8.RuneCountInString(answer[:intro])
	if keep > longestIntro || strings.Contains(answer, "```") || !isSong(repeats) || len(repeats) <= b.Context.timesAsked()*len(lines)*2 {
		return nil
	}
	return &rule.Finding{
		Rule: rule.NoAnswer, Certain: true, Where: rule.Answer, Keep: keep, At: utf8.RuneCountInString(answer), Sample: repeats[0], Times: len(repeats),
	}
}

// isSong takes lines that have all come before. Labels, moves and figures repeat in real answers too.
func isSong(repeats []string) bool {
	different := slices.Compact(slices.Sorted(slices.Values(repeats)))
	isLong := func(line string) bool { return utf8.RuneCountInString(line)*latinWidth > shortSentence }
	if len(repeats) < max(fewestRepeats, 2*len(different)) || slices.ContainsFunc(different, isLong) {
		return false
	}
	isLabel := func(line string) bool {
		return !strings.ContainsFunc(line, func(r rune) bool { return kindOf(r) != kindLetter })
	}
	if areFillers(slices.DeleteFunc(slices.Clone(different), isLabel)) {
		return true
	}
	// One sentence alone may answer each of many questions.
	round := len(different)
	return round > 1 && len(repeats) >= fewestRepeatsInOrder && slices.Equal(repeats[round:], repeats[:len(repeats)-round]) &&
		!slices.ContainsFunc(different, func(line string) bool { return !plainSentence().MatchString(line) })
}
