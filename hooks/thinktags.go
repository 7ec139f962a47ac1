package hooks

import (
	"strings"

	"dsh-repeat-guard/hooks/rule"
)

const (
	thinkOpen, thinkClose = "<think>", "</think>"
	// maxBlankLead is how much white space may stand before the opening tag.
	maxBlankLead = 64
)

// thinkTags finds the reasoning that local servers leave between tags at the start of an answer.
type thinkTags struct {
	possible bool // the block may yet open with the tag
	inside   bool
	held     string // text that may turn out to be a tag
}

type pieceVisitor func(where rule.Where, piece string, isTag bool)

// split passes on the next piece of a block, each stretch as the part of the reply that it really is.
func (t *thinkTags) split(where rule.Where, piece string, visit pieceVisitor) {
	piece, t.held = t.held+piece, ""
	if t.possible {
		visible := strings.TrimLeft(piece, " \t\r\n")
		rest, opens := strings.CutPrefix(visible, thinkOpen)
		switch {
		case len(piece)-len(visible) > maxBlankLead:
		case opens:
			visit(where, piece[:len(piece)-len(rest)], true)
			piece, t.inside = rest, true
		case strings.HasPrefix(thinkOpen, visible):
			t.held = piece
			return
		}
		t.possible = false
	}
	if t.inside {
		thought, rest, closes := strings.Cut(piece, thinkClose)
		if last := strings.LastIndexByte(thought, '<'); !closes && last >= 0 && strings.HasPrefix(thinkClose, thought[last:]) {
			thought, t.held = thought[:last], thought[last:]
		}
		visit(rule.Reasoning, thought, false)
		if !closes {
			return
		}
		visit(where, thinkClose, true)
		piece, t.inside = rest, false
	}
	visit(where, piece, false)
}

// flush passes on what is still held at the end of the block.
func (t *thinkTags) flush(where rule.Where, visit pieceVisitor) {
	if t.inside {
		where = rule.Reasoning
	}
	if t.held != "" {
		visit(where, t.held, false)
	}
	t.held, t.possible = "", false
}
