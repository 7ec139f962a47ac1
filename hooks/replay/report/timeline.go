package report

import "math"

const maxBars = 160

// Mark is what happened in a step. A higher mark hides a lower one.
type Mark uint8

const (
	Healthy Mark = iota
	Doubtful
	Stopped
	Spinning
	Looping
)

// Timeline is a session's steps as bars. In a long session each bar covers several steps.
type Timeline struct {
	bars     []bar
	steps    int
	doubling int // each bar covers 1<<doubling steps
}

type bar struct {
	chars      uint16 // the longest reasoning. Past 65,535 characters a bar is simply full
	turn, step uint16 // the first step, or the first with the bar's mark
	mark       Mark
}

// Add appends a step.
func (t *Timeline) Add(turn, step, reasoningChars int) {
	if t.steps>>t.doubling == maxBars {
		for i := range maxBars / 2 {
			t.bars[i] = t.bars[2*i].with(t.bars[2*i+1])
		}
		t.bars = t.bars[:maxBars/2]
		t.doubling++
	}
	next := bar{chars: narrow(reasoningChars), turn: narrow(turn), step: narrow(step)}
	if at := t.steps >> t.doubling; at < len(t.bars) {
		t.bars[at] = t.bars[at].with(next)
	} else {
		t.bars = append(t.bars, next)
	}
	t.steps++
}

// Mark marks the latest step.
func (t *Timeline) Mark(turn, step int, mark Mark) {
	if last := len(t.bars) - 1; last >= 0 {
		t.bars[last] = t.bars[last].with(bar{turn: narrow(turn), step: narrow(step), mark: mark})
	}
}

func (b bar) with(other bar) bar {
	chars := max(b.chars, other.chars)
	if other.mark > b.mark {
		b = other
	}
	b.chars = chars
	return b
}

func narrow(n int) uint16 { return uint16(min(n, math.MaxUint16)) }
