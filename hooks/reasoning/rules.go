// Package reasoning decides whether a stream of model text has begun to loop: text in, finding out.
// It does no I/O and reads no clock.
//
// Each rule follows a run of text and reports a loop once that is long enough for reasoning. Its allowance
// then decides, by what the text is, where it stands and what the session holds, whether the loop may go on.
package reasoning

import (
	"cmp"

	"dsh-repeat-guard/hooks/rule"
)

// Config chooses the rules.
type Config struct {
	Phrases      []string
	Threshold    int // consecutive phrase hits that cut
	InlineRepeat bool

	Sensitivity string // "phrases", "cautious", "normal" or "eager"
	MaxChars    int    // longest reasoning block, in code points; 0 is no limit
	Off         rule.Off
}

// Rules is a compiled Config. It is immutable and safe to share.
type Rules struct {
	config  Config
	phrases *phraseNode // nil if no phrase could hit
	scale   float32     // multiplies every rule's limit
}

// Compile prepares a Config for use. An unknown sensitivity counts as "normal".
func Compile(config Config) *Rules {
	scale := cmp.Or(map[string]float32{"cautious": 2, "eager": 0.75}[config.Sensitivity], 1)
	return &Rules{config: config, phrases: compilePhrases(config.Phrases), scale: scale}
}

func (r *Rules) isOff(by *rule.Rule) bool {
	return by != rule.Phrase && r.config.Sensitivity == "phrases" || r.config.Off.Has(by)
}

// Block says what a detector is about to read.
type Block struct {
	Where rule.Where
	// Context may be nil, and may grow while the block streams.
	Context *Context
	// SustainedOnly spares a lone filler: only a run of them cuts.
	SustainedOnly bool
	// EarlierCuts holds the fingerprint of each cut since the last progress, newest first.
	EarlierCuts []uint32
}

// Detector returns a detector for one block. Phrases and MaxChars apply to reasoning alone.
// Arguments are read as the JSON that they stream in, and offsets count its escapes as written.
func (r *Rules) Detector(b Block) *Detector {
	b.Where = cmp.Or(b.Where, rule.Reasoning)
	d := &Detector{rules: r, block: b, scale: r.scale, cutAfter: never}
	if b.Where != rule.Reasoning {
		d.scale /= 2             // there the allowance decides, so a rule need only speak up before that runs out
		d.gibberish.list.await() // an answer may be nothing but a list
		return d
	}
	if r.config.MaxChars > 0 {
		d.pending, d.cutAfter = rule.Finding{Rule: rule.Length, Where: b.Where}, r.config.MaxChars
	}
	if r.phrases != nil {
		threshold := max(r.config.Threshold, 1)
		if b.SustainedOnly {
			threshold = max(threshold, sustainedHits)
		}
		d.phrases = phraseRule{root: r.phrases, threshold: threshold, inline: r.config.InlineRepeat, matches: []phraseMatch{{node: r.phrases}}}
	}
	return d
}
