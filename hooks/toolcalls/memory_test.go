package toolcalls

import "testing"

// Whole turns are played in package agents, in the words of real tools.

func TestALongTaskIsBoundedAndStillJudged(t *testing.T) {
	var tracker Tracker
	read := func(n, step int) Progress {
		id := uint64(n + 1)
		result := Result{Digest: id, Gist: id, Lines: []uint64{1, 2, 3, 4, 5}}
		_, progress := tracker.Observe(Config{}, Call{Digest: id, Subject: id, Effect: Reads}, result, Attempt{Step: step})
		return progress
	}
	const calls = 30_000
	for n := range calls {
		if read(n, n) != Advanced {
			t.Fatalf("new read %d was no progress", n)
		}
	}
	for n := calls - 3000; n < calls; n++ {
		if read(n, calls+n) != Stale {
			t.Fatalf("read %d was forgotten", n)
		}
	}
	held := len(tracker.runs.recent) + len(tracker.runs.older) + len(tracker.results.recent) + len(tracker.results.older) +
		len(tracker.lines.recent) + len(tracker.lines.older)
	if held > 2*(rememberedCalls+2*rememberedKeys) {
		t.Errorf("%d entries are held", held)
	}
}
