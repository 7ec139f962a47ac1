package hooks

import (
	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/rule"
)

// A model writes one block at a time, or two interleaved; older ones are no longer judged.
const blocksPerStream = 2

// Part is the next piece of one block's text.
type Part struct {
	Stream int64 `json:"stream"`
	Block  int   `json:"block"`
	// Answer is set for visible text, and unset for reasoning.
	Answer bool   `json:"answer"`
	Text   string `json:"text"`
}

// Cut proposes to end a stream, keeping Keep code points of Block.
type Cut struct {
	Stream int64  `json:"stream"`
	Block  int    `json:"block"`
	Rule   string `json:"rule"`
	At     int    `json:"at"`
	Keep   int    `json:"keep"`
	// Plan is nil in observe mode: the bridge confirms at the point where it would cut, and lets the stream run.
	Plan *Plan `json:"plan,omitempty"`
}

// Excerpt confirms a cut, with the text on either side of the cut point.
type Excerpt struct {
	Stream int64  `json:"stream"`
	Block  int    `json:"block"`
	Before string `json:"before"`
	After  string `json:"after"`
}

type block struct {
	index int
	// detector is nil once it has given its verdict.
	detector *reasoning.Detector
	// record is set from a proposal until its confirmation. Where there is a plan, it is the plan's own.
	record *Record
	plan   *Plan
}

// Judge feeds text to the rules. Text for a stream that is not open is ignored: it may have just closed.
func (g *Guard) Judge(parts []Part) []Cut {
	var cuts []Cut
	for _, part := range parts {
		st := g.streams[part.Stream]
		if st == nil {
			continue
		}
		st.script.add(part.Text)
		b := st.blockFor(part)
		if b == nil || b.detector == nil {
			continue
		}
		if verdict := b.detector.Feed(part.Text); verdict != nil {
			b.detector = nil
			if g.propose(st, b, *verdict, part.Answer) {
				cuts = append(cuts, Cut{part.Stream, part.Block, verdict.Rule.ID, verdict.At, verdict.Keep, b.plan})
			}
		}
	}
	return cuts
}

func (st *stream) find(index int) *block {
	for _, b := range st.blocks {
		if b.index == index {
			return b
		}
	}
	return nil
}

func (st *stream) blockFor(part Part) *block {
	if b := st.find(part.Block); b != nil {
		return b
	}
	if part.Answer && st.skipAnswers {
		return nil
	}
	if len(st.blocks) == blocksPerStream {
		oldest := 0
		if st.blocks[1].index < st.blocks[0].index {
			oldest = 1
		}
		// A block that was let go cannot come back: its offsets would start from the middle.
		if part.Block < st.blocks[oldest].index {
			return nil
		}
		st.blocks = []*block{st.blocks[1-oldest]}
	}
	b := &block{index: part.Block}
	switch {
	case part.Answer:
		b.detector = st.rules.Detector(reasoning.Block{Where: rule.Answer})
	case st.sustainedOnly:
		b.detector = st.rules.Detector(reasoning.Block{Where: rule.Reasoning, SustainedOnly: true})
	default:
		b.detector = st.rules.Detector(reasoning.Block{Where: rule.Reasoning})
	}
	st.blocks = append(st.blocks, b)
	return b
}

// propose prepares the block's cut, and reports false if the guard has been turned off meanwhile.
func (g *Guard) propose(st *stream, b *block, verdict rule.Finding, inAnswer bool) bool {
	s := st.session
	settings, mode := g.modeOf(s)
	if mode == ModeOff {
		return false
	}
	s.chinese = st.script.chinese()
	b.record = &Record{Kind: rule.Cut, Rule: verdict.Rule.ID, Reason: verdict.Reason()}
	if verdict.Rule.ID == "phrase" {
		b.record.Phrase = verdict.Sample
	}
	if mode == ModeObserve {
		return true
	}
	var notice Notice
	notice.Text, notice.Summary = settings.Resume(s.chinese)
	switch {
	case inAnswer && s.request.LastMessageOnly:
		notice.Text = answerAgainPrompt.in(s.chinese)
	case inAnswer:
		notice.Text = answerOnPrompt.in(s.chinese)
	}
	b.plan = s.resumeOrEnd(settings, *b.record, notice, keptLooping.with(s.Strikes))
	b.record = &b.plan.record
	return true
}

// ConfirmCut counts a proposed cut, once.
func (g *Guard) ConfirmCut(e Excerpt) {
	st := g.streams[e.Stream]
	if st == nil {
		return
	}
	b := st.find(e.Block)
	if b == nil || b.record == nil {
		return
	}
	b.record.Before, b.record.After = e.Before, e.After
	if b.plan == nil {
		g.observe(st.session, *b.record)
	} else {
		g.confirm(st.session, b.plan)
	}
	b.record, st.plan = nil, nil
	g.remember(st.session)
}
