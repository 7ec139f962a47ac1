package hooks

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"dsh-repeat-guard/hooks/rule"
	"dsh-repeat-guard/hooks/stalls"
	"dsh-repeat-guard/hooks/text"
)

// longestLeadIn is the size, in bytes, from which an answer is a report and not a mere lead-in to a call.
const longestLeadIn = 400

// cut plans the remedy for a loop in one block.
func (st *step) cut(b *block, f *rule.Finding) *proposal {
	var p *proposal
	switch past := b.read - f.Keep; f.Where {
	case rule.Arguments:
		f.Tool = b.tool
		p = st.stopCall(f, rule.Cut)
	case rule.Answer:
		kept, dropped := splitEnd(st.answer.String(), past)
		if !f.Certain { // what follows is only the rest of a chunk
			dropped = ""
		}
		p = st.interrupt(f, rule.Cut, string(st.thought), st.heldAfterCut(kept, dropped))
	default:
		thought, _ := splitEnd(string(st.thought), past)
		answer := st.held
		if st.answer.Len() >= longestLeadIn { // a few words before more thought are no answer
			answer = st.heldAfterCut(st.answer.String(), "")
		}
		p = st.interrupt(f, rule.Cut, thought, answer)
	}
	p.Cut = &Cut{Block: b.index, Keep: f.Keep}
	if f.Where != b.block.Where {
		p.Rewrite.Closing = thinkClosing
	}
	return p
}

// splitEnd splits a text before its last n code points.
func splitEnd(s string, n int) (start, end string) {
	at := text.Offset(s, utf8.RuneCountInString(s)-n)
	return s[:at], s[at:]
}

// heldAfterCut is the answer so far, once this step's part of it has broken off.
func (st *step) heldAfterCut(kept, dropped string) held {
	if stalls.IsPlaceholder(kept) {
		return st.held
	}
	if unindented := strings.TrimRight(kept, " \t"); strings.HasSuffix(unindented, "\n") { // the next reply brings its own indent
		kept, dropped = unindented, kept[len(unindented):]+dropped
	}
	h := st.held.afterCut(kept, dropped)
	h.LeadIn = h.Bytes < longestLeadIn && stalls.Announces(h.text, st.session.Task.Request)
	return h
}

// stopCall plans to end the reply inside its last call, which then does not run.
func (st *step) stopCall(f *rule.Finding, action rule.Action) *proposal {
	p := st.interrupt(f, action, string(st.thought), st.heldAfterCalls())
	p.Refusal = st.session.refusalWords(callStopped, f)
	return p
}

// interrupt plans to end the reply as it stands, and to resume. thought and answer are what is kept.
func (st *step) interrupt(f *rule.Finding, action rule.Action, thought string, answer held) *proposal {
	s := st.session
	st.noteLanguage(thought, answer.text)
	s.said.addThought(strings.ToValidUTF8(thought, ""))
	p := s.resume(st.judge.settings, f, action)
	switch {
	case p.Rung == RungStop && st.call == nil:
		return st.withFindings(p, answer)
	case p.Rung == RungStop:
		p = endingAtNextRequest(f, action)
	case s.request.Host.DropsReasoning:
		p.Notice.Parts = slices.Insert(p.Notice.Parts, 0, NoticePart{Text: recapHeading.In(s.Lang()) + "\n\n", Recap: true})
	}
	p.Rewrite = &Rewrite{}
	return p.holding(answer)
}

func (st *step) noteLanguage(thought, answer string) {
	st.session.ModelLang = cmp.Or(languageOf(text.ClipStart(thought+answer, languageSample)), st.session.ModelLang)
}

// withFindings adds to an ending what the model had found: its answer so far, or else its words or its thought.
func (st *step) withFindings(ending *proposal, answer held) *proposal {
	found := answer.alone()
	if stalls.IsPlaceholder(found) {
		found = st.session.said.found()
	}
	if !stalls.IsPlaceholder(found) {
		ending.Rewrite.Answer += "\n\n" + foundHeading.In(st.session.Lang()) + "\n\n" + found
	}
	return ending
}
