package reasoning

import (
	"cmp"
	"math"
	"slices"

	"dsh-repeat-guard/hooks/rule"
)

// rooms holds how many characters a loop of each shape may run. In reasoning that is none, until the model
// rebuilds what was cut: then the guard suspects itself, and only what is really endless is cut again.
var rooms = [...]struct{ answer, arguments, rebuilt int }{
	shapeFiller: {rebuilt: math.MaxInt},
	shapeSong:   {answer: 1000, arguments: argumentsRoom},
	shapeMoves:  {answer: 3500, arguments: argumentsRoom},
	shapeProse:  {answer: 8000, arguments: argumentsRoom, rebuilt: 16000},
	shapeRows:   {answer: 64000, arguments: argumentsRoom, rebuilt: 64000}, // 100 by 100 cells
	shapeTable:  {answer: tableRoom, arguments: tableRoom, rebuilt: 64000},
	shapeSalad:  {answer: 4000, arguments: tableRoom, rebuilt: 16000},
}

const (
	argumentsRoom = 10500
	// tableRoom is about 40,000 tokens. New figures are new text, but even a table must end.
	tableRoom = 128000
	// rebuiltMoves is the room of short sentences, as a count: it is also what an unknown song costs.
	rebuiltMoves = 400
	// rebuiltTimes multiplies the room of an answer that is written again.
	rebuiltTimes = 4
	// A call that is sent again is meant. One that is really endless meets the output limit, and is not run.
	resentRoom = 1 << 19

	// A loop that was let pass is looked at again this soon, since it may have turned into another.
	recheckAfter = 512
)

// room is what a detector remembers of the loops that it has let pass.
type room struct {
	spared   *rule.Finding
	watches  []watch
	resent   bool    // the call is one that was stopped before
	retraced bool    // a rebuilt cycle was let pass, which the looser rules will find too
	spans    *[]Span // set in hindsight, where a loop is noted and the reading goes on
}

// watch is what is remembered of one rule's loop.
type watch struct {
	rule       *rule.Rule
	start      int  // of its run
	quietUntil int  // offset
	noted      bool // in hindsight: the run is a certain loop

	widest, widestAt int // the most room that its shape has had, and where it last did
}

func (r *room) watchOf(l *loop) *watch {
	i := slices.IndexFunc(r.watches, func(w watch) bool { return w.rule == l.rule })
	if i < 0 {
		i, r.watches = len(r.watches), append(r.watches, watch{rule: l.rule})
	}
	w := &r.watches[i]
	if w.start != l.run.keep {
		w.start, w.quietUntil, w.noted = l.run.keep, 0, false
	}
	return w
}

// propose cuts a loop, unless it has room left.
func (d *Detector) propose(l loop) {
	w := d.room.watchOf(&l)
	switch {
	case d.finding != nil || d.at < w.quietUntil:
	case w.noted:
		d.note(&l)
	case d.rules.isOff(l.rule):
		d.standBack(l.rule)
	default:
		if left := d.judge(&l, w); l.rule != rule.Phrase { // each hit is judged
			w.quietUntil = d.at + min(left, recheckAfter)
		}
	}
}

// judge returns how much room a loop has left, and acts on one that has none.
func (d *Detector) judge(l *loop, w *watch) (left int) {
	shape, certain := d.describe(l)
	size, usual := d.measure(l, shape, w)
	if size < usual {
		return usual - size
	}
	if quoted := d.quotedRoom(l); size < quoted {
		return quoted - size
	}
	f := d.findingFor(l, shape, certain)
	rebuilt := d.rebuiltRoom(l, f, shape, usual)
	switch left = max(d.askedRoom(l, shape), rebuilt) - size; {
	case left > 0:
		d.room.spared = cmp.Or(d.room.spared, f)
	case d.room.spans == nil:
		f.Certain = certain || rebuilt > 0
		d.cut(f)
	case shape == shapeTable:
		return recheckAfter
	default:
		w.noted = true
		d.note(l)
	}
	return left
}

func (d *Detector) findingFor(l *loop, s shape, certain bool) *rule.Finding {
	f := &rule.Finding{Rule: l.rule, Certain: certain, Times: l.times, Where: d.block.Where, At: d.at, Keep: d.keepFor(l)}
	switch {
	case l.rule == rule.Phrase:
		f.Sample = d.phrases.phrase
	case l.blank:
		f.Sample = " "
	default:
		f.Sample = d.history.safeQuote(l.sampleBack, l.sampleSize)
	}
	f.Fingerprint = d.fingerprint(l, s, certain)
	return f
}

// keepFor makes sure that an answer loses only what it has already said.
func (d *Detector) keepFor(l *loop) int {
	switch {
	case d.block.Where != rule.Answer || l.rule == rule.Singing:
		return l.keep
	case l.rule == rule.Gibberish:
		return l.end
	}
	return max(l.keep, d.newsEnd.stretch)
}

// measure returns how far a loop has run, and how far one of its shape may in this part of a reply.
func (d *Detector) measure(l *loop, s shape, w *watch) (size, room int) {
	switch d.block.Where {
	case rule.Answer:
		size, room = l.run.chars, rooms[s].answer
	case rule.Arguments:
		size, room = d.at-min(l.keep, l.run.keep), rooms[s].arguments
	default:
		return l.run.chars, 0
	}
	if room >= w.widest || w.widestAt < l.run.keep {
		w.widest, w.widestAt = room, d.at
	} else if size < w.widest { // a song that follows a grid is measured from there
		size = min(size, d.at-w.widestAt)
	}
	// Rows that still bring new words are a table, however much of each is the same.
	if (l.rule == rule.NearRepeat || l.rule == rule.Rewording) && size < tableRoom {
		size = min(size, d.at-d.newsEnd.word)
	}
	return size, room
}

func (d *Detector) rebuiltRoom(l *loop, f *rule.Finding, s shape, usual int) int {
	isRebuilt := slices.Contains(d.block.Rebuilt, f.Fingerprint) || d.room.retraced && !f.Certain
	d.room.resent = d.room.resent || isRebuilt && d.block.Where == rule.Arguments
	switch {
	case d.room.resent:
		return resentRoom
	case isRebuilt && goesThroughStates(l, s):
		d.room.retraced = true
	case f.Certain || !isRebuilt && d.room.spans == nil:
		return 0
	case s == shapeMoves:
		return max(rebuiltMoves*l.sentence, rebuiltTimes*usual)
	}
	return max(rooms[s].rebuilt, rebuiltTimes*usual)
}

// goesThroughStates reports a round of several sentences, which is also how a run of an automaton reads.
func goesThroughStates(l *loop, s shape) bool {
	return s == shapeProse && l.rule == rule.Cycle && 2*l.unit > 3*l.sentence
}

// askedRoom is the room that the user's request needs. A song, or any prose in reasoning, must be the text that it names.
func (d *Detector) askedRoom(l *loop, s shape) (room int) {
	if d.block.Context == nil || l.blank {
		return 0
	}
	round := max(l.unit, d.cycle.period, d.latestLine(l))
	if d.block.Where == rule.Arguments { // as written, with escapes and indents
		round = round*(d.at-l.run.keep)/max(d.history.size-l.run.start, 1) + 1
	}
	mustBeNamed := s <= shapeSong || d.block.Where == rule.Reasoning && (s == shapeProse || s == shapeMoves)
	for _, r := range d.block.Context.requests {
		if !mustBeNamed || r.names(string(d.history.latest(min(l.run.chars, shapeSample)))) {
			room = max(room, r.room(round))
		}
	}
	return room
}
