package toolcalls

import "time"

// rememberedCalls is how many distinct calls are always remembered. Twice as many may be.
const rememberedCalls = 512

// sameRun is the latest stretch in which one call gave one result with no change in between.
type sameRun struct {
	result          uint64
	first, last     int // call numbers
	times           int
	ended           time.Time
	timeout         time.Duration
	failed, flagged bool
}

// memory forgets the calls that were made longest ago, a generation at a time.
type memory struct{ recent, older map[uint64]sameRun }

func (m *memory) get(call uint64) (sameRun, bool) {
	run, ok := m.recent[call]
	if !ok {
		run, ok = m.older[call]
	}
	return run, ok
}

func (m *memory) put(call uint64, run sameRun) {
	if m.recent == nil || len(m.recent) >= rememberedCalls {
		m.older, m.recent = m.recent, map[uint64]sameRun{}
	}
	m.recent[call] = run
}
