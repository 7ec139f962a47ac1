package reasoning

const (
	// The limit is in letters. Sound thought on a small puzzle goes thousands with no new word.
	rewordingLimit = 6500
	// A new word undoes this many letters. So does any name or number, since work combines known ones anew.
	newWordCost = 320
	// wornTimes is how often the run must have used its average word. A second draft has no new word either, but many different ones.
	wornTimes = 6
)

// rewordingRule follows sentences that go on with the same words, however they are put together.
type rewordingRule struct {
	run
	since   int32 // the vocabulary's clock when that began
	isWorn  bool
	newsEnd int // offset after the latest sentence that added something
}

// read takes a finished sentence, and reports whether that makes a loop.
func (w *rewordingRule) read(sentence *sentence, s *stretch, v *vocabulary, at int, scale float32) bool {
	w.fall(float32(v.news))
	isStale := v.news == 0
	if v.news = 0; !isStale {
		w.newsEnd = at
	}
	if w.chars == 0 {
		if w.since, w.isWorn = v.clock, false; !isStale {
			return false
		}
	}
	w.rise(float32(sentence.width)/latinWidth*s.weight, s)
	if !isStale || !w.reaches(rewordingLimit*scale) {
		return false
	}
	w.isWorn = w.isWorn || v.clock-w.since >= wornTimes*v.distinctSince(w.since)
	return w.isWorn
}
