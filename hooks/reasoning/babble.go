package reasoning

import (
	"math/bits"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/rule"
)

const (
	// Text is looked at in samples of about this many characters.
	babbleSample = 256
	// babbleStock is the most different characters in a sample. Prose in any script has more.
	babbleStock = 12
	// babbleWords is the most different words or ideographs in all of a flood.
	babbleWords = 24
	// It may have more if none has a capital. A chain of names is work.
	plainWords   = 96
	babbleLength = 2000
)

// babbleRule follows a few words, emoji or marks in random order, in which no passage ever comes twice.
type babbleRule struct {
	run
	since       int32 // the vocabulary's clock when the run began
	sampleStart int   // position in the history
}

// judgeBabble takes the stretch that ends a sample.
func (d *Detector) judgeBabble(s *stretch, at int) {
	b := &d.babble
	sample := *s
	sample.size, b.sampleStart = s.end-b.sampleStart, s.end
	by := rule.Flood
	switch {
	case isMush(&d.history) || mixesScripts(&d.history):
		by, sample.weight = rule.Gibberish, proseWeight
	case d.isFewWords():
		sample.weight = proseWeight
	case !hasFewCharacters(&d.history):
		b.run, b.since = run{}, d.vocabulary.clock
		return
	}
	if d.fence.open() && by == rule.Flood {
		sample.weight = dataWeight
	}
	// A flood with a period is the cycle rule's, which knows where it began.
	if b.rise(sample.weighted(), &sample); !b.reaches(babbleLength*d.scale) || d.cycle.length >= babbleSample {
		return
	}
	if by == rule.Gibberish {
		d.reportGibberish(b.run, at)
	} else {
		d.report(loop{rule: by, run: b.run, from: b.from, end: at, unit: babbleStock, sampleSize: 2 * babbleStock, sampleBack: 2 * babbleStock})
	}
}

// hasFewCharacters leaves text with digits or Latin letters alone: bits, genes and boards have small alphabets too.
func hasFewCharacters(past *history) bool {
	alphabet := make([]rune, 0, babbleStock)
	for n := 1; n <= babbleSample; n++ {
		r := past.back(n)
		if slices.Contains(alphabet, r) {
			continue
		}
		if k := kindOf(r); len(alphabet) == babbleStock || k == kindDigit || k == kindLetter && r < 0x80 {
			return false
		}
		alphabet = append(alphabet, r)
	}
	return true
}

// isFewWords reports whether the sample is a few words with only commas or spaces between. Cells of one letter are not.
func (d *Detector) isFewWords() bool {
	past, width, words, most := &d.history, 0, 0, int32(plainWords)
	for n := 1; n < babbleSample; n++ {
		switch r := past.back(n); {
		case kindOf(r).isWord():
			if 'A' <= r && r <= 'Z' {
				most = babbleWords
			}
			if width += kindOf(r).width(); !kindOf(past.back(n + 1)).isWord() {
				words++
			}
		case !strings.ContainsRune(" ,，、", r):
			return false
		}
	}
	return words > babbleStock*2 && width > words*latinWidth*3/2 && d.vocabulary.distinctSince(d.babble.since) <= most
}

// isMush reports whether the sample is the punctuation of prose, without the prose. Drawings and Morse neither ask nor exclaim.
func isMush(past *history) bool {
	const mostOthers = babbleSample / 8
	marks := make([]rune, 0, 2*babbleStock)
	others := 0
	for n := 1; n <= babbleSample && others <= mostOthers; n++ {
		r := narrow(past.back(n))
		if k := kindOf(r); k != kindSpace && k != kindStop && k != kindPunctuation && r != '(' && r != ')' && r != ';' {
			others++
		} else if !slices.Contains(marks, r) {
			marks = append(marks, r)
		}
	}
	return others <= mostOthers && len(marks) > 4 && slices.ContainsFunc(marks, func(r rune) bool { return strings.ContainsRune("?!…", r) })
}

// mixesScripts reports whether the sample has three scripts, glued together. A table of translations keeps them apart,
// and a lesson about one language in another has clauses.
func mixesScripts(past *history) bool {
	const probeStep, leastJoints, mostClauses = 8, 4, 3
	// A glance at every few characters clears nearly all text.
	var scripts uint
	for n := 1; n <= babbleSample; n += probeStep {
		scripts |= scriptOf(past.back(n))
	}
	if scripts&(otherAlphabet|hangul) == 0 || bits.OnesCount(scripts) < 2 {
		return false
	}
	joints, clauses, after := 0, 0, uint(0)
	for n := 1; n <= babbleSample && clauses < mostClauses; n++ {
		r := past.back(n)
		script := scriptOf(r)
		if r == '，' || r == '。' || r == '、' {
			clauses++
		}
		if script != after && script*after != 0 {
			joints++
		}
		scripts, after = scripts|script, script
	}
	return clauses < mostClauses && bits.OnesCount(scripts) >= 3 && joints >= leastJoints
}

const (
	latin = 1 << iota // with the Greek of formulas
	otherAlphabet
	han // with kana
	hangul
)

// scriptOf returns 0 for all but letters and ideographs.
func scriptOf(r rune) uint {
	switch {
	case !kindOf(r).isWord():
		return 0
	case r < 'Ѐ' || 'Ḁ' <= r && r <= 'ῼ':
		return latin
	case !isDense(r):
		return otherAlphabet
	case r < '가':
		return han
	}
	return hangul
}
