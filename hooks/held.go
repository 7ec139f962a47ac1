package hooks

import (
	"sort"
	"strings"

	"dsh-repeat-guard/hooks/reasoning"
	"dsh-repeat-guard/hooks/stalls"
	"dsh-repeat-guard/hooks/text"
)

// The chat folds all but a turn's last message, and a script or a parent gets only that one.
// So an answer that was cut or questioned is held, and joined with the reply that follows it.

const (
	// leastOverlap is how many bytes must match to show that the model is saying something again.
	leastOverlap = 16
	// roundCheck is how many more bytes must repeat, so that a word inside a round is not taken for it.
	roundCheck = 200
	// A restart may follow an apology of this many bytes. It is known by this many of the answer's first characters.
	longestPreface, openingChars = 400, 24
)

// heldMemo describes the answer that the bridge holds.
type heldMemo struct {
	// Bytes is how much of the bridge's text is the answer. Needed leaves out an end that another reply may replace:
	// a placeholder, a song, call markup, or what was kept of a loop.
	Bytes  int `json:"bytes,omitempty"`
	Needed int `json:"needed,omitempty"`
	// Round is the size of that loop's repeated text. Each cut of it keeps one more.
	Round int `json:"round,omitempty"`
	// Start is where the part that was cut begins, if an earlier, finished part comes before it.
	Start int `json:"start,omitempty"`
	// Cut: the answer breaks off. Questioned: the model has been asked, and has not replied yet.
	Cut        bool `json:"cut,omitempty"`
	Questioned bool `json:"questioned,omitempty"`
	// LeadIn: it only leads to a call, and is let go once one is made.
	LeadIn bool `json:"leadIn,omitempty"`
}

// held is that answer, with its text.
type held struct {
	heldMemo
	text string
}

func (m heldMemo) with(bridges string) held {
	m.Bytes = min(m.Bytes, len(bridges))
	m.Needed = min(m.Needed, m.Bytes)
	m.Start = min(m.Start, m.Needed)
	m.Round = min(m.Round, m.Bytes-m.Needed)
	return held{m, bridges[:m.Bytes]}
}

// holding describes an answer of which the last spare bytes are not needed.
func holding(answer string, spare int) held {
	return held{heldMemo{Bytes: len(answer), Needed: max(0, len(answer)-spare)}, answer}
}

// joined returns the whole answer, once, after the model's next reply. finished says that this reply was not cut too.
func (h held) joined(next string, finished bool) string {
	kept := strings.ToValidUTF8(h.text[:h.Needed+h.Round], "")
	switch {
	case h.Start > 0 && !startsOver(kept, h.text[:h.Needed], next):
		part := held{heldMemo{Needed: h.Needed - h.Start, Round: h.Round, Cut: true}, h.text[h.Start:]}
		return h.text[:h.Start] + part.joined(next, finished)
	case h.chantsOn(next):
		return h.text + next
	case stalls.IsBlank(kept) || startsOver(kept, h.text[:h.Needed], next):
		return next
	case !h.Cut:
		kept = strings.TrimRight(kept, " \n")
		if next = strings.TrimSpace(withoutKnownStart(kept, next)); next == "" {
			return kept
		}
		return kept + "\n\n" + next
	}

	if closer := reasoning.OpenFence(kept); closer != "" {
		// Alone, a reply that goes on inside the block has an odd number of fences.
		standsAlone := strings.Count(next, closer)%2 == 0
		line, rest, _ := strings.Cut(strings.TrimLeft(next, "\n"), "\n")
		switch {
		case strings.HasPrefix(line, closer) && (standsAlone || strings.TrimSpace(line) != closer): // it opens the block again
			next = rest
		case standsAlone && finished:
			kept = closed(kept) + "\n\n"
		}
	}
	next = withoutKnownStart(kept, next)
	return kept + seam(kept, next) + next
}

// chantsOn reports a reply that goes on with the repetition, in which every round then counts.
// If the answer was nothing else, the reply is taken to start over.
func (h held) chantsOn(next string) bool {
	round := h.text[h.Needed : h.Needed+h.Round]
	return round != "" && !stalls.IsBlank(h.text[h.Start:h.Needed]) && strings.HasPrefix(next, round+round)
}

// afterCut returns the answer so far, once a reply has been cut between kept and dropped.
func (h held) afterCut(kept, dropped string) held {
	if !h.Cut && h.Needed > 0 {
		before := strings.TrimRight(h.text[:h.Needed], " \n") + "\n\n"
		h = held{heldMemo{Start: len(before), Needed: len(before), Cut: true}, before}
	}
	whole := h.text + kept
	if !h.chantsOn(kept + dropped) {
		whole = h.joined(kept, false)
	}
	after := heldMemo{Bytes: len(whole), Needed: len(whole), Cut: true}
	if strings.HasPrefix(whole, h.text[:h.Start]) {
		after.Start = h.Start
	}
	round := roundOf(kept, dropped)
	for round != "" && strings.HasSuffix(whole[after.Start:after.Needed], round) {
		after.Needed, after.Round = after.Needed-len(round), len(round)
	}
	return held{after, whole}
}

// startsOver reports a reply that opens as the kept answer does, and says nearly all that is needed of it.
func startsOver(kept, needed, next string) bool {
	kept, needed = strings.TrimSpace(kept), strings.TrimSpace(needed)
	if at := strings.Index(next, kept[:text.Offset(kept, openingChars)]); at < 0 || at > longestPreface || len(next) < len(needed) {
		return false
	}
	// Figures count here: rows that go on with new ones are no restart.
	again, missing := map[string]bool{}, 0
	for sentence := range sentencesOf(next) {
		again[strings.TrimSpace(sentence)] = true
	}
	for sentence := range sentencesOf(needed) {
		if !again[strings.TrimSpace(sentence)] {
			missing += len(sentence)
		}
	}
	return strings.Contains(next, needed) || 3*missing <= len(needed) && len(kept) >= leastOverlap
}

// withoutKnownStart drops what next says again of the end of the kept text, of its start, or of a code block's start.
func withoutKnownStart(kept, next string) string {
	body := strings.TrimLeft(next, "\n")
	known := body[:sort.Search(min(len(body), len(kept)), func(n int) bool { return !strings.Contains(kept, body[:n+1]) })]
	if len(strings.TrimSpace(known)) < min(leastOverlap, len(strings.TrimSpace(kept))) {
		return next
	}
	if strings.HasSuffix(strings.TrimSpace(kept), strings.TrimSpace(known)) {
		return body[len(known):]
	}
	before, _, _ := strings.Cut(kept, known)
	if before = strings.TrimSuffix(before, "\n"); stalls.IsBlank(before) || reasoning.OpenFence(before[strings.LastIndexByte(before, '\n')+1:]) != "" {
		if len(known) == len(body) {
			return ""
		}
		return body[max(strings.LastIndexByte(known, '\n'), strings.LastIndex(known, ". "))+1:]
	}
	return next
}

var opensSentence = text.Regexp(`^[A-Z][a-z]* `)

// seam is what goes between two parts. A model opens its reply with no space, wherever the last one broke off.
func seam(kept, next string) string {
	switch last := text.ClipStart(strings.TrimRight(kept, " "), 1); {
	case next == "" || strings.HasSuffix(kept, "\n") || strings.HasPrefix(next, "\n"):
		return ""
	case strings.ContainsAny(next[:1], "`#|") || strings.ContainsAny(last, ".!?。！？") && reasoning.OpenFence(kept) != "":
		return "\n"
	case strings.ContainsAny(kept[len(kept)-1:], ".!?") && next[0] > '9':
		return " "
	case opensSentence().MatchString(next) && !strings.HasSuffix(kept, " "): // it broke off inside a word
		return "\n"
	}
	return ""
}

// closed returns a text with its last code block closed.
func closed(s string) string {
	if closer := reasoning.OpenFence(s); closer != "" {
		return strings.TrimRight(s, "\n") + "\n" + closer
	}
	return s
}

// alone is the held answer as it is delivered if nothing follows it.
func (h held) alone() string {
	if h.Cut {
		return closed(h.text[:h.Needed+h.Round])
	}
	return h.text
}

// roundOf returns the end of the kept text that the dropped text only repeats, or "".
func roundOf(kept, dropped string) string {
	for size := 1; size <= min(len(kept), len(dropped)); size++ {
		if round := kept[len(kept)-size:]; strings.HasPrefix(dropped, round) && strings.HasPrefix(dropped, dropped[size:min(len(dropped), size+roundCheck)]) {
			return round
		}
	}
	return ""
}
