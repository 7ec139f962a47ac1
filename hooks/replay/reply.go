package replay

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/replay/dshlog"
	"dsh-repeat-guard/hooks/replay/report"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/text"
)

const excerptLength = 200

// reply is one response of the model, as it was sent.
type reply struct {
	blocks   []dshlog.Block // reasoning and text, up to the first tool call
	streamed func() dshlog.Streamed

	calls, answers bool
	// trimmed: dsh stored less than the model sent, so something cut it.
	trimmed bool
	// givesUp: it holds the guard's own last word, which is left out of blocks.
	givesUp bool
}

func readReply(e *dshlog.Event) reply {
	r := reply{streamed: sync.OnceValue(e.Stream.Decode)}
	stored := e.Blocks
	if call := slices.IndexFunc(stored, func(b dshlog.Block) bool { return b.Type == "tool-call" }); call >= 0 {
		r.calls, stored = true, stored[:call]
	}
	stored = slices.DeleteFunc(stored, func(b dshlog.Block) bool { return b.Type != "reasoning" && b.Type != "text" })
	// A model may quote the marker too, but then it has usage and the guard had no stalled thought to end.
	if !r.calls && (!e.HasUsage || len(stored) > 1) {
		stored, r.givesUp = withoutEnding(stored)
	}
	r.blocks = stored
	// Usage comes last, so only a reply without it can have been cut.
	if !e.HasUsage && !r.calls {
		var sent []dshlog.Block
		for _, block := range r.streamed().Blocks {
			sent = append(sent, block.Block)
		}
		sent, _ = withoutEnding(sent)
		r.trimmed = e.Kind == dshlog.Reply && !e.Interrupted && characters(sent) > characters(stored)
		if r.trimmed || e.Kind == dshlog.Attempt {
			r.blocks = sent
		}
	}
	r.answers = !r.trimmed && e.Kind == dshlog.Reply &&
		slices.ContainsFunc(r.blocks, func(b dshlog.Block) bool { return b.Type == "text" && strings.TrimSpace(b.Text) != "" })
	return r
}

func withoutEnding(blocks []dshlog.Block) ([]dshlog.Block, bool) {
	last := len(blocks) - 1
	if last >= 0 && blocks[last].Type == "text" && startsWithMarker(blocks[last].Text) {
		return blocks[:last], true
	}
	return blocks, false
}

// characters leaves out U+FFFD, which is what each half of a character split between deltas decodes to.
func characters(blocks []dshlog.Block) (n int) {
	for _, block := range blocks {
		n += utf8.RuneCountInString(block.Text) - strings.Count(block.Text, "\uFFFD")
	}
	return n
}

func (r *replay) reply(e *dshlog.Event) {
	reply := readReply(e)
	if len(reply.blocks) == 0 && !reply.calls && (e.Kind == dshlog.Attempt || reply.givesUp) {
		if reply.givesUp { // in place of a request, so no step of the model's
			r.totals.Messages++
			r.gaveUp()
		}
		return
	}
	r.stepFollows()
	thought := 0
	for _, block := range reply.blocks {
		r.totals.OutputChars += utf8.RuneCountInString(block.Text)
		if block.Type == "reasoning" {
			thought += utf8.RuneCountInString(block.Text)
		}
	}
	r.countStep(e, thought)

	loop := r.judge(reply)
	r.extendThought(e, thought, loop)
	if reply.calls || reply.answers {
		r.endThought()
	}
	if e.Kind == dshlog.Reply && !e.Interrupted {
		r.afterReply(reply, loop)
	}
}

func (r *replay) countStep(e *dshlog.Event, thought int) {
	if e.Kind == dshlog.Reply {
		r.totals.Messages++
	}
	r.totals.Steps++
	r.totals.ReasoningChars += thought
	// A step that was cut or stopped has no usage, and those are the very steps that looped.
	r.contextTokens = cmp.Or(e.ContextTokens, r.contextTokens)
	r.model = cmp.Or(text.Excerpt(e.Model, nameLength), r.model)
	r.step = &step{place: r.place, rates: [2]*report.Rate{
		rateOf(r.totals.byModel, cmp.Or(r.model, report.Unknown)), rateOf(r.totals.byContext, contextBand(r.contextTokens)),
	}}
	for _, rate := range r.step.rates {
		rate.Steps++
	}
	r.session.Timeline.Add(e.Turn, e.Step, thought)
}

func (r *replay) extendThought(e *dshlog.Event, thought int, loop *report.Finding) {
	if r.thought.Chars == 0 {
		r.thought = report.Thought{Place: r.place}
	}
	r.thought.Chars += thought
	r.thought.Loop = r.thought.Loop || loop != nil && loop.Confidence != rule.Low
	if !r.stepStarted.IsZero() {
		r.thought.Ms += max(0, e.Time.Sub(r.stepStarted).Milliseconds())
	}
	if e.Kind == dshlog.Attempt { // the retry is part of the same step
		r.stepStarted = e.Time
	}
}

// judge finds the reply's loop. It reports one at most, since the guard would have cut there.
func (r *replay) judge(reply reply) *report.Finding {
	for _, block := range reply.blocks {
		var verdict, loop *rule.Finding
		var kind *rule.Rule
		switch {
		case block.Type == "reasoning":
			if verdict = r.text.Detector(reasoning.Block{Where: rule.Reasoning}).Feed(block.Text); verdict != nil {
				kind, loop = r.classify(block.Text, verdict)
			}
			if loop == nil && !reply.trimmed {
				r.healthy.addLines(block.Text)
			}
		case r.settings.GuardAnswers:
			verdict = r.text.Detector(reasoning.Block{Where: rule.Answer}).Feed(block.Text)
			kind, loop = report.AnswerLoop, verdict
		}
		if verdict == nil {
			continue
		}
		shown := cmp.Or(loop, verdict)
		onset := text.Offset(block.Text, shown.Keep)
		f := &report.Finding{Rule: verdict.Rule.ID, Action: "cut", At: verdict.At, Keep: verdict.Keep}
		f.Reason.Text = shown.Reason()
		f.Excerpt = cmp.Or(text.Excerpt(block.Text[onset:], excerptLength), ending(block.Text))
		if loop != nil {
			f.LoopChars, f.LoopMs = utf8.RuneCountInString(block.Text[onset:]), reply.millisecondsFrom(block, onset)
			if block.Type == "reasoning" {
				r.totals.addLoopLines(block.Text[onset:])
			}
		}
		return r.found(f, kind, report.Looping)
	}
	return nil
}

// classify uses hindsight, which the live guard lacks: it reads on to see whether a filler became a loop.
func (r *replay) classify(text string, verdict *rule.Finding) (kind *rule.Rule, loop *rule.Finding) {
	loop = verdict
	if verdict.Rule.ID == "phrase" {
		loop = r.text.Detector(reasoning.Block{Where: rule.Reasoning, SustainedOnly: true}).Feed(text)
	}
	switch {
	case verdict.Rule.ID == "length":
		return rule.Length, nil
	case loop == nil || loop.Rule.ID == "length":
		return report.Filler, nil
	case loop.Rule.ID == "phrase":
		return rule.Singing, loop
	}
	return loop.Rule, loop
}

func (r reply) millisecondsFrom(block dshlog.Block, offset int) int64 {
	// Of several blocks of one type, the one nearest in length is this one.
	var nearest dshlog.StreamedBlock
	distance := func(b dshlog.StreamedBlock) int {
		return max(len(b.Text)-len(block.Text), len(block.Text)-len(b.Text))
	}
	for _, streamed := range r.streamed().Blocks {
		if streamed.Type == block.Type && distance(streamed) < distance(nearest) {
			nearest = streamed
		}
	}
	return nearest.Since(offset).Milliseconds()
}

// ending returns the end of a text as one line. It masks before it clips, as text.Excerpt does.
func ending(s string) string {
	return text.ClipStart(strings.Join(strings.Fields(text.Mask(text.ClipStart(s, 8*excerptLength))), " "), excerptLength)
}
