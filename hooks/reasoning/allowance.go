package reasoning

import (
	"math"

	"dsh-repeat-guard/hooks/rule"
)

// An allowance is how many characters a loop may run before it is cut. These tables give it for each shape: at first,
// after one cut of the same loop, after two, and so on. The last figure holds from then on. It grows because a model
// that writes the same again may need it, and it is bounded because a looping model writes the same again too.
var (
	inReasoning = [...][]int{
		shapeFiller:    {0, math.MaxInt},
		shapeSong:      {0},
		shapePassage:   {0, 2000, 6000},
		shapeGrid:      {0, 4000, 24000},
		shapeSimilar:   {0, 6000, 16000},
		shapeGibberish: {0, 6000, 16000},
		shapeRows:      {0, 64000},
		shapeNumbers:   {0, 64000},
		shapeTable:     {0, 64000},
	}
	// The first steps are small, since a small model may loop in every reply.
	inAnswer = [...][]int{
		shapeSong:      {800, 3000, 6000, 16000, 32000},
		shapePassage:   {800, 3000, 6000, 16000, 32000},
		shapeGrid:      {2500, 24000, 64000}, // 100 by 100 cells
		shapeSimilar:   {1500, 3000, 6000, 16000, 32000},
		shapeGibberish: {1500, 3000, 6000, 16000, 32000},
		shapeRows:      {4000, 16000, 64000},
		shapeNumbers:   {2000, tableAllowance},
		shapeTable:     {tableAllowance},
	}
)

const (
	// tableAllowance is about 40,000 tokens. New figures are new text, but even a table must end.
	tableAllowance = 128000
	// A call cannot be continued, so a wrong cut costs all of it. One that is sent again is meant:
	// if it really is endless it meets the output limit, and is not run.
	callAllowance, resentCallAllowance = 10500, 1 << 19

	// A request gets this many times what it needs, since models count badly, and never more than the most.
	requestSlack, mostRequested = 2, 4 << 20

	// A loop that was let pass is looked at again this soon, since it may have turned into another.
	recheckAfter = 512
)

func (d *Detector) allowance(s shape, earlierCuts int) int {
	steps, where := inReasoning[s], d.block.Where
	switch {
	case where == rule.Answer:
		steps = inAnswer[s]
	case where == rule.Arguments && (s == shapeTable || s == shapeNumbers || s == shapeGibberish):
		steps = []int{tableAllowance, resentCallAllowance}
	case where == rule.Arguments:
		steps = []int{callAllowance, resentCallAllowance}
	}
	allowed := steps[min(earlierCuts, len(steps)-1)]
	if where == rule.Answer && s < shapeRows && s != shapeGrid && d.endsInChinese() {
		return allowed / 2 // it takes more tokens, and says more, in a character
	}
	return allowed
}

func (d *Detector) endsInChinese() bool {
	dense := 0
	for _, r := range d.history.latest(shapeSample) {
		if isDense(r) {
			dense++
		}
	}
	return dense*2 > shapeSample
}

// askedAllowance is what the count in the user's request needs. Reasoning need not write it out.
func (d *Detector) askedAllowance(l *loop) int {
	if l.blank || d.block.Where == rule.Reasoning {
		return 0
	}
	round := max(l.unit, d.cycle.period)
	if d.lastLine.position >= l.run.start {
		round = max(round, d.lastLine.size)
	}
	if d.block.Where == rule.Arguments { // as written, with escapes and indents
		round = round*(d.at-l.run.from)/max(d.history.size-l.run.start, 1) + 1
	}
	return requestSlack * min(d.block.Context.timesAsked()*round, mostRequested/requestSlack)
}
