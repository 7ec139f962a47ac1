package hooks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"dsh-repeat-guard/hooks/dshtools"
	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/stalls"
	"dsh-repeat-guard/hooks/toolcalls"

	"github.com/cespare/xxhash/v2"
)

const (
	// A model writes one block at a time, or two interleaved; older ones are no longer judged.
	blocksPerStep = 2
	// Longer arguments are told apart by their digest alone.
	readableArguments = 8 << 10
	// answerSample is how much of an answer shows whether it is new.
	answerSample = 16 << 10
)

// step is one reply while it streams.
type step struct {
	session *session
	judge   *Judge
	// template is what each block is judged with, but for its Where.
	template reasoning.Block
	detour   bool
	blocks   []*block // by index

	reply  stalls.Reply
	answer strings.Builder
	script scriptCount
	batch  toolcalls.Batch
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
	case len(r.Model) > maxNameBytes:
		return Opened{}, fmt.Errorf("%w: model must have at most %d bytes", ErrInvalid, maxNameBytes)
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
	g.wake(s)
	g.place(s, r)
	if r.Step != s.Turn.Step { // not a retry
		s.Turn.Step = r.Step
		s.Turn.Steps++
		s.Spell.Steps++
	}
	next := s.Next
	s.requests++
	s.Next, s.thisStep, s.proposals = nextMemo{}, callsOfStep{}, nil
	settings, mode := g.settings(s)
	if mode == ModeOff {
		return Opened{}, nil
	}

	st := &step{session: s, judge: g.judge(settings), template: reasoning.Block{
		Context: &s.context,
		// After an outage, a filler may lie far behind healthy thought that a cut would discard.
		SustainedOnly: sparesFillers(settings, s.Spell.Resumes) || r.Host.DropsReasoning || r.Rejoined,
	}}
	if rebuilt := s.Spell.Rebuilt; !s.Spell.Endless {
		st.template.Rebuilt = slices.DeleteFunc(rebuilt[:], func(fingerprint uint32) bool { return fingerprint == 0 })
	}
	g.steps[r.Stream] = st
	opened := Opened{Watch: true, ReadUpTo: s.readUpTo}
	if limit := s.limit(settings); limit != nil && !r.Rejoined {
		opened.Verdict = g.propose(s, s.ending(limit, rule.Limit))
	}
	if mode == ModeGuard {
		opened.SendCleaned = settings.CleanContext
		if s.offers(settings, RungClean) {
			opened.CleanLoops, opened.CleanNotices = next.CleanLoops, next.CleanNotices
		}
		opened.ThinkingOff, st.detour = next.Detour == RungThinkingOff, next.Detour != ""
		if next.Detour == RungFallback {
			opened.Model = settings.FallbackModel
		}
	}
	return opened, nil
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
		return g.propose(st.session, st.stopCall(flood, nil))
	}
	if b.finding != nil || b.Feed(part.Text) == nil {
		return Verdict{}
	}
	return g.propose(st.session, st.cut(b, b.finding))
}

func (st *step) blockFor(part Part) *block {
	at, known := slices.BinarySearchFunc(st.blocks, part.Block, func(b *block, index int) int { return cmp.Compare(b.index, index) })
	if known {
		return st.blocks[at]
	}
	// A block that was let go cannot come back: its offsets would start from the middle.
	if at == 0 && len(st.blocks) == blocksPerStep {
		return nil
	}
	facts := st.template
	facts.Where = part.Where
	b := &block{BlockJudge: st.judge.Block(facts), index: part.Block}
	if part.Where == rule.Arguments {
		b.tool, b.digest, st.call = dshtools.ToolName(part.Tool), xxhash.New(), b
	} else {
		b.listen = st.listen
	}
	if st.blocks = slices.Insert(st.blocks, at, b); len(st.blocks) > blocksPerStep {
		st.blocks = slices.Delete(st.blocks, 0, 1)
	}
	return b
}

func (st *step) listen(where rule.Where, piece string) {
	st.reply.Read(where, piece)
	st.script.add(piece)
	if where == rule.Answer {
		st.answer.WriteString(piece[:min(len(piece), answerSample-st.answer.Len())])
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
	flood := st.batch.Add(st.judge.settings.ToolConfig(), dshtools.Call(previous.tool, arguments))
	st.callsFlood = flood != nil
	return flood
}

// cut plans the remedy for a loop in one block.
func (st *step) cut(b *block, f *rule.Finding) *proposal {
	cut := &Cut{Block: b.index, Keep: f.Keep}
	if f.Where == rule.Arguments {
		f.Tool = b.tool
		return st.stopCall(f, cut)
	}
	p := st.interrupt(f)
	p.Cut = cut
	if f.Where != b.block.Where {
		p.Rewrite.Closing = thinkClosing
	}
	return p
}

// stopCall plans to end the reply inside its last call, which then does not run.
func (st *step) stopCall(f *rule.Finding, cut *Cut) *proposal {
	p := st.interrupt(f)
	p.Cut, p.Refusal = cut, Marker+" "+callStopped.In(st.session.Lang())
	return p
}

func (st *step) interrupt(f *rule.Finding) *proposal {
	st.noteLanguage()
	p := st.session.resume(st.judge.settings, f, rule.Cut, true)
	if p.Rung == RungStop && st.call != nil { // a call's result must follow it
		p.endsAtNextRequest()
	}
	return p
}

func (st *step) noteLanguage() {
	st.session.ModelLang = cmp.Or(st.script.language(), st.session.ModelLang)
}
