package hooks

import (
	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/rule"
)

// OldBlocks are blocks of the model's earlier replies, to be sent again without their loops.
type OldBlocks struct {
	Session string     `json:"session"`
	Blocks  []OldBlock `json:"blocks"`
}

// OldBlock is one of them.
type OldBlock struct {
	Where rule.Where `json:"where"`
	Text  string     `json:"text"`
}

// CleanedBlocks holds the new text of those that had a loop, by position.
type CleanedBlocks struct {
	Texts map[int]string `json:"texts"`
}

// Clean takes the certain loops out of old blocks. All thought around them stays.
func (g *Guard) Clean(old OldBlocks) (CleanedBlocks, error) {
	s, err := g.session(old.Session)
	if err != nil {
		return CleanedBlocks{}, err
	}
	settings, _ := g.settings(s)
	cleaned := CleanedBlocks{Texts: map[int]string{}}
	for i, b := range old.Blocks {
		kept := g.judge(settings).WithoutLoops(reasoning.Block{Where: b.Where, Context: &s.context, SustainedOnly: true}, b.Text)
		if len(kept) < len(b.Text) {
			cleaned.Texts[i] = kept
		}
	}
	return cleaned, nil
}
