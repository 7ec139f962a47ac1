package report

import "testing"

func TestALongTimelineStaysSmallAndKeepsItsMarks(t *testing.T) {
	var timeline Timeline
	for step := 1; step <= 10_000; step++ {
		timeline.Add(1, step, step%100)
		if step == 777 {
			timeline.Mark(1, step, Looping)
			timeline.Mark(1, step, Stopped)
		}
	}
	if len(timeline.bars) > maxBars || len(timeline.bars) < maxBars/2 {
		t.Fatalf("%d bars", len(timeline.bars))
	}
	for i, got := range timeline.bars {
		marked := i == 776>>timeline.doubling
		if marked != (got.mark != Healthy) || marked && got != (bar{chars: 99, turn: 1, step: 777, mark: Looping}) {
			t.Errorf("bar %d: %+v", i, got)
		}
	}
}
