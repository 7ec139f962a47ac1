package hooks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/agents"
	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/toolcalls"

	"github.com/cespare/xxhash/v2"
)

const (
	// A model writes one block at a time, or two interleaved; older ones are no longer judged.
	blocksPerStep = 2
	// Longer arguments are told apart by their digest alone.
	readableArguments = 8 << 10
	// maxAnswerBytes is past any output limit, and keeps a held answer within one message to the engine.
	maxAnswerBytes = 2 << 20
	// thoughtWindow is how many bytes are kept of the end of the reasoning.
	thoughtWindow = 16 << 10
	// After this many resumes only a sustained loop cuts: a harmless tic must not cost the turn.
	resumesForFillers = 2
)

// step is one reply while it streams.
type step struct {
	session *session
	judge   *Judge
	// template is what each block is judged with, but for its Where.
	template reasoning.Block
	detour   Rung
	tools    []string
	held     held
	blocks   []*block // by index

	thought []byte
	answer  strings.Builder
	batch   toolcalls.Batch
	// call is the latest one, which is complete once another begins.
	call       *block
	callsFlood bool
}

type block struct {
	*BlockJudge
	index     int
	tool      string
	arguments strings.Builder
	digest    *xxhash.Digest
}

// Open starts on a request.
func (g *Guard) Open(r StepStart) (Opened, error) {
	switch {
	case max(len(r.Model.ID), len(r.Model.Provider), len(r.Model.Name)) > maxNameBytes:
		return Opened{}, fmt.Errorf("%w: a model's names must have at most %d bytes", ErrInvalid, maxNameBytes)
	case g.steps[r.Stream] != nil:
		return Opened{}, fmt.Errorf("%w: stream %d is already open", ErrInvalid, r.Stream)
	case len(g.steps) >= maxStreams:
		return Opened{}, fmt.Errorf("%w: at most %d streams can be open at once", ErrLimit, maxStreams)
	}
	s, err := g.session(r.Session)
	if err != nil {
		return Opened{}, err
	}
	defer g.remember(s)
	next := g.beginStep(s, r)
	settings, mode := g.settings(s)
	if mode == ModeOff {
		return Opened{}, nil
	}

	since := s.SinceProgress
	st := &step{session: s, judge: g.judge(settings), tools: r.Tools, held: s.Turn.Held.with(r.Held), template: reasoning.Block{
		Context: &s.context,
		// After an outage, a filler may lie far behind healthy thought that a cut would discard.
		SustainedOnly: sparesFillers(settings, since.Resumes) || r.Host.DropsReasoning || r.Rejoined,
	}}
	if since.OutputLimits == 0 { // a text that has run to the output limit has shown that it does not end
		st.template.EarlierCuts = slices.DeleteFunc(since.Cuts[:], func(fingerprint uint32) bool { return fingerprint == 0 })
	}
	g.steps[r.Stream] = st
	opened := Opened{Watch: true, ReadUpTo: s.readUpTo}
	if limit := s.limit(settings); limit != nil && !r.Rejoined {
		opened.Verdict = g.propose(s, st.withFindings(s.ending(limit, rule.Limit), st.held))
	}
	if mode == ModeGuard {
		opened.SendCleaned = settings.CleanContext
		if settings.CleanContext && r.Host.CanEditHistory {
			opened.CleanLoops, opened.CleanNotices = next.CleanLoops, next.CleanNotices
		}
		opened.ThinkingOff, st.detour = next.Detour == RungThinkingOff, next.Detour
		if next.Detour == RungFallback {
			opened.Model, s.writer = settings.FallbackModel, Model{ID: settings.FallbackModel}
		}
	}
	return opened, nil
}

func sparesFillers(settings *Settings, resumes int) bool {
	return resumes >= min(resumesForFillers, settings.MaxResumes)
}

// Feed judges the next part of a reply. One for a stream that is not open is ignored: it may have just ended.
func (g *Guard) Feed(part Part) Verdict {
	st := g.steps[part.Stream]
	if st == nil {
		return Verdict{}
	}
	previousCall := st.call
	b := st.blockFor(part)
	if b == nil {
		return Verdict{}
	}
	if flood := st.readCall(b, previousCall, part.Text); flood != nil {
		return g.propose(st.session, st.stopCall(flood, rule.Cut))
	}
	found := b.finding != nil
	f := b.Feed(part.Text)
	if st.detour == RungThinkingOff && len(st.thought) > len(placeholder) { // the provider has no such switch
		g.NoEffect(NoEffect{st.session.id})
	}
	if f == nil || found || len(st.held.text)+st.answer.Len() >= maxAnswerBytes {
		return Verdict{}
	}
	return g.propose(st.session, st.cut(b, f))
}

func (st *step) blockFor(part Part) *block {
	at, known := slices.BinarySearchFunc(st.blocks, part.Block, func(b *block, index int) int { return cmp.Compare(b.index, index) })
	if known {
		return st.blocks[at]
	}
	// A block that was let go cannot come back: its offsets would start from the middle.
	if at == 0 && len(st.blocks) == blocksPerStep {
		st.listen(part.Where, part.Text)
		return nil
	}
	facts := st.template
	facts.Where = part.Where
	b := &block{BlockJudge: st.judge.Block(facts), index: part.Block}
	if b.listen = st.listen; part.Where == rule.Arguments {
		b.tool, b.digest, st.call = agents.ToolName(part.Tool), xxhash.New(), b
	}
	if part.Where == rule.Answer && st.answer.Len() > 0 {
		st.answer.WriteString("\n\n")
	}
	if st.blocks = slices.Insert(st.blocks, at, b); len(st.blocks) > blocksPerStep {
		st.blocks = slices.Delete(st.blocks, 0, 1)
	}
	return b
}

func (st *step) listen(where rule.Where, piece string) {
	switch where {
	case rule.Answer:
		st.answer.WriteString(piece[:max(0, min(len(piece), maxAnswerBytes-st.answer.Len()))])
	case rule.Reasoning:
		if len(st.thought) > 2*thoughtWindow {
			st.thought = append(st.thought[:0], st.thought[len(st.thought)-thoughtWindow:]...)
		}
		st.thought = append(st.thought, piece...)
	}
}

// readCall takes a piece of arguments, and returns a finding if the calls before it have begun to rotate.
func (st *step) readCall(b, previous *block, piece string) *rule.Finding {
	if b.digest == nil {
		return nil
	}
	_, _ = b.digest.WriteString(piece)
	b.arguments.WriteString(piece[:min(len(piece), readableArguments-b.arguments.Len())])
	if previous == nil || previous == st.call || st.callsFlood {
		return nil
	}
	arguments := previous.arguments.String()
	if len(arguments) == readableArguments {
		arguments = fmt.Sprint(previous.digest.Sum64())
	}
	flood := st.batch.Add(st.session.toolConfig(st.judge.settings), st.session.describe(previous.tool, arguments))
	st.callsFlood = flood != nil
	return flood
}
