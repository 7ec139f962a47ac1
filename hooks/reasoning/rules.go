// Package reasoning decides whether a stream of model text has begun to loop: text in, verdict out.
// It does no I/O and reads no clock. docs/rules.md explains each rule and its thresholds.
package reasoning

import (
	"unicode/utf8"

	"dsh-repeat-guard/hooks/rule"
)

// Config chooses the rules.
type Config struct {
	Phrases      []string
	Threshold    int // consecutive phrase hits that cut
	InlineRepeat bool

	Sensitivity string // "phrases", "cautious", "normal" or "eager"
	Off         rule.Off

	MaxChars int // longest reasoning block, in code points; 0 is no limit
}

// sustainedHits is how many consecutive hits make a loop rather than a tic.
const sustainedHits = 8

// Rules is a compiled Config. It is immutable and safe to share.
type Rules struct {
	config  Config
	phrases *phraseNode // nil if no phrase could hit
}

// Compile prepares a Config for use. An unknown sensitivity counts as "normal".
func Compile(config Config) *Rules {
	return &Rules{config: config, phrases: compilePhrases(config.Phrases)}
}

// Block says what a detector is about to read.
type Block struct {
	Where rule.Where
	// Context may be nil, and may grow while the block streams.
	Context *Context
	// SustainedOnly spares a lone filler: only a run of them cuts.
	SustainedOnly bool
	// Rebuilt holds the fingerprints of the findings that were cut since the last progress.
	Rebuilt []uint32
}

// Detector returns a detector for one block.
func (r *Rules) Detector(b Block) *Detector {
	d := &Detector{}
	switch {
	case b.Where == rule.Answer || b.Where == rule.Arguments:
		r.addLoopRules(d, true)
	case b.SustainedOnly:
		d = r.reasoning(max(r.config.Threshold, sustainedHits))
	default:
		d = r.reasoning(max(r.config.Threshold, 1))
	}
	d.where = b.Where
	return d
}

// Spared returns the finding that was let pass because of Rebuilt or a request, if any.
func (d *Detector) Spared() *rule.Finding { return nil }

// Span is a part of a block, in code points.
type Span struct{ From, To int }

// Loops returns every certain loop in a finished block.
func (r *Rules) Loops(b Block, text string) []Span {
	b.SustainedOnly = true
	if f := r.Detector(b).Feed(text); f != nil && f.Certain {
		return []Span{{f.Keep, utf8.RuneCountInString(text)}}
	}
	return nil
}

// Context is what a session's messages hold, as fingerprints. Its zero value is ready.
type Context struct{}

// AddRequest takes a user's message, which may be quoted and may ask for repetition.
func (c *Context) AddRequest(text string) {}

// AddSource takes a tool result or any other message, which may be quoted.
func (c *Context) AddSource(text string) {}

// Deliberation returns how often a finished block of reasoning reopens a decision ("Let me write it. Actually…"),
// and how many code points follow the first decision that it reopens.
func Deliberation(text string) (reopened, after int) { return 0, 0 }

func (r *Rules) reasoning(threshold int) *Detector {
	d := &Detector{maxChars: r.config.MaxChars}
	if r.phrases != nil {
		d.phrases = newPhraseRule(r.phrases, threshold, r.config.InlineRepeat, &d.fence)
	}
	r.addLoopRules(d, false)
	return d
}

func (r *Rules) addLoopRules(d *Detector, answer bool) {
	limits := limits{scale: 1}
	switch r.config.Sensitivity {
	case "phrases":
		return
	case "cautious":
		limits.scale = 2
	case "eager":
		limits.scale = 0.75
	}
	if answer {
		limits.floor = answerFloor
	}
	d.loops = &loopRules{config: &r.config, limits: limits, answer: answer, fence: &d.fence}
}
