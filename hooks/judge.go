package hooks

import (
	"strings"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/rule"
)

// Judge finds loops in text, for live turns, scan, check and "Try it" alike. It is safe to share.
type Judge struct {
	settings *Settings
	rules    *reasoning.Rules
}

// NewJudge compiles the settings.
func NewJudge(settings *Settings) *Judge {
	return &Judge{settings, reasoning.Compile(settings.ReasoningConfig())}
}

// FirstBlock judges a text that is too long for Try, piece by piece. context is what the user asked.
func (j *Judge) FirstBlock(where rule.Where, context string) *BlockJudge {
	block := reasoning.Block{Where: where, SustainedOnly: sparesFillers(j.settings, 0)}
	if context != "" {
		block.Context = new(reasoning.Context)
		block.Context.AddRequest(context)
	}
	return j.Block(block)
}

// Block returns a judge for one block of a reply.
func (j *Judge) Block(block reasoning.Block) *BlockJudge {
	return &BlockJudge{judge: j, block: block, tags: thinkTags{possible: block.Where == rule.Answer}}
}

// WithoutLoops returns a finished block with every certain loop taken out.
func (j *Judge) WithoutLoops(block reasoning.Block, whole string) string {
	var kept strings.Builder
	judge := j.Block(block)
	visit := func(where rule.Where, piece string, _ bool) {
		var loops []reasoning.Span
		if block.Where = where; j.settings.Guards(where) {
			loops = j.rules.Loops(block, piece)
		}
		if len(loops) == 0 {
			kept.WriteString(piece)
			return
		}
		characters, from := []rune(piece), 0
		for _, loop := range loops {
			kept.WriteString(string(characters[from:loop.From]))
			from = loop.To
		}
		kept.WriteString(string(characters[from:]))
	}
	judge.tags.split(block.Where, whole, visit)
	judge.tags.flush(block.Where, visit)
	return kept.String()
}

// BlockJudge follows one block as it streams.
type BlockJudge struct {
	judge *Judge
	block reasoning.Block
	tags  thinkTags
	// listen, if set, hears all the text, each piece with the part that it really is.
	listen func(where rule.Where, piece string)

	detector *reasoning.Detector
	where    rule.Where // of the detector
	start    int        // code points before the detector's first
	read     int
	finding  *rule.Finding
}

// Feed reads the next piece. It returns nil until the block should be cut, and from then on that
// same finding. How the text is split never matters.
func (b *BlockJudge) Feed(piece string) *rule.Finding {
	if b.finding == nil || b.listen != nil {
		b.tags.split(b.block.Where, piece, b.visit)
	}
	return b.finding
}

func (b *BlockJudge) visit(where rule.Where, piece string, isTag bool) {
	before := b.read
	b.read += utf8.RuneCountInString(piece)
	if isTag {
		return
	}
	if b.listen != nil {
		b.listen(where, piece)
	}
	if b.finding != nil {
		return
	}
	if where != b.where {
		b.where, b.start, b.detector = where, before, nil
		if b.judge.settings.Guards(where) {
			block := b.block
			block.Where = where
			b.detector = b.judge.rules.Detector(block)
		}
	}
	if b.detector == nil {
		return
	}
	if found := b.detector.Feed(piece); found != nil {
		inBlock := *found
		inBlock.From, inBlock.At, inBlock.Keep = found.From+b.start, found.At+b.start, found.Keep+b.start
		b.finding = &inBlock
	}
}
