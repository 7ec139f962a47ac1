// Package reasoning decides whether a stream of model text has begun to loop: text in, verdict out.
// It does no I/O and reads no clock. docs/rules.md explains each rule and its thresholds.
package reasoning

// Config chooses the rules. Its zero value cuts nothing.
type Config struct {
	Phrases      []string
	Threshold    int // consecutive phrase hits that cut
	InlineRepeat bool

	Sensitivity                                    string // "phrases", "cautious", "normal" or "eager"
	Singing, Cycles, Floods, NearRepeats, Counters bool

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

// Reasoning returns a detector for one reasoning block.
func (r *Rules) Reasoning() *Detector {
	return r.reasoning(max(r.config.Threshold, 1))
}

// SustainedReasoning is like Reasoning, but a lone filler does not cut: only a run of them does.
func (r *Rules) SustainedReasoning() *Detector {
	return r.reasoning(max(r.config.Threshold, sustainedHits))
}

// Answer returns a detector for one visible answer. A user may have asked for repetition,
// so it is far more patient, and neither phrases nor MaxChars apply.
func (r *Rules) Answer() *Detector {
	d := &Detector{}
	r.addLoopRules(d, true)
	return d
}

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
