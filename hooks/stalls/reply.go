// Package stalls judges a step that ended with no tool call: is it an answer, or did it stop short?
package stalls

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"dsh-repeat-guard/hooks/rule"
)

// How many bytes are judged, from the end. The answer's window holds any song that is too short to have been cut.
const answerWindow, reasoningWindow = 32 << 10, 4 << 10

// Facts are what is known of a step besides its text.
type Facts struct {
	Request                        Request
	AfterToolResult, AtOutputLimit bool
}

// Reply follows the text of one step. The zero value is ready.
type Reply struct{ reasoning, answer ending }

// Read takes the next piece of the reasoning or the answer.
func (r *Reply) Read(where rule.Where, piece string) {
	switch where {
	case rule.Reasoning:
		r.reasoning.add(piece, reasoningWindow)
	case rule.Answer:
		r.answer.add(piece, answerWindow)
	}
}

// Placeholder reports whether the answer is blank or a mere placeholder.
func (r *Reply) Placeholder() bool {
	answer, whole := r.answer.last(answerWindow)
	return !r.answer.spoke || whole && isPlaceholder(answer)
}

// Judge returns how a step that made no call stopped short, or nil for a real answer.
func (r *Reply) Judge(facts Facts, off rule.Off) *rule.Finding {
	answer, whole := r.answer.last(answerWindow)
	unanswered := r.Placeholder()
	found := &rule.Finding{Certain: true}
	switch {
	case !off.Has(rule.TextCall) && !facts.Request.AboutCallMarkup && r.wroteCall(unanswered):
		found.Rule = rule.TextCall
	case unanswered:
		found.Rule = r.whyUnanswered(facts, answer)
	case facts.AtOutputLimit || facts.Request.WantsGivenWords:
	case whole && !facts.Request.WantsRepetition && findSong(answer, found):
		found.Rule = rule.NoAnswer
	case announces(proseOf(answer, whole), facts.Request):
		found.Rule, found.Certain = rule.Announced, false
	}
	if found.Rule == nil || off.Has(found.Rule) {
		return nil
	}
	return found
}

func (r *Reply) wroteCall(unanswered bool) bool {
	if answer := proseOf(r.answer.last(answerWindow)); holdsCall(answer) || endsInCallTag(answer) {
		return true
	}
	// Thought may draft a call and move on. One at its very end was meant to run.
	thought := proseOf(r.reasoning.last(reasoningWindow))
	return endsInCallTag(thought) && (unanswered || holdsCall(thought))
}

func (r *Reply) whyUnanswered(facts Facts, answer string) *rule.Rule {
	switch {
	case facts.AtOutputLimit && r.reasoning.spoke:
		return rule.OutputLimit
	case facts.Request.WantsSilence:
		return nil
	case r.reasoning.spoke && !r.answer.spoke:
		return rule.Unfinished
	case facts.AfterToolResult:
		return rule.NoAnswer
	case r.answer.spoke && !facts.Request.WantsGivenWords && strings.Trim(answer, " \r\n.-") != "", strings.Contains(answer, "..."):
		// With no tool result before it, "." or "-" may be the answer, and dsh itself retries an empty reply.
		return rule.NoAnswer
	}
	return nil
}

// ending keeps the end of a text, in the same way however the text is split.
type ending struct {
	kept    []byte
	dropped bool
	spoke   bool // it holds more than white space
}

func (e *ending) add(piece string, window int) {
	e.spoke = e.spoke || strings.TrimFunc(piece, isInvisible) != ""
	if len(piece) > window {
		e.kept, e.dropped, piece = e.kept[:0], true, piece[len(piece)-window:]
	}
	if len(e.kept)+len(piece) > 2*window {
		e.kept, e.dropped = append(e.kept[:0], e.kept[len(e.kept)-window:]...), true
	}
	e.kept = append(e.kept, piece...)
}

// last returns the text's last bytes, and whether they are all of it.
func (e *ending) last(window int) (end string, whole bool) {
	return string(e.kept[max(0, len(e.kept)-window):]), !e.dropped && len(e.kept) <= window
}

func isInvisible(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// "None", "null" and "OK" can be answers, so words count only in brackets.
var placeholder = pattern(`(?i)^(?:[\s\p{Cf}\p{Zs}.…。·⋯*_"“”—-]|</?think(?:ing)?>|<[|｜][^<>]{1,30}[|｜]>|` +
	`[(\[<（【](?:no (?:content|response|reply|output|answer|text|message)|(?:empty|blank)(?: \w+)?|placeholder|[.…]+|空|空白|无内容|无回复|无输出|占位符?)[)\]>）】])*$`)

func isPlaceholder(answer string) bool { return placeholder().MatchString(answer) }
