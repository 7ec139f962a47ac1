package toolcalls

import "math/bits"

// How many entries a memory always holds. Twice as many may be held. To forget only makes the rules quieter.
const (
	rememberedCalls   = 512
	rememberedResults = 12288 // a call takes up to three
	rememberedLines   = 16384
)

// memory forgets what was put longest ago, a generation at a time.
type memory[V any] struct{ recent, older map[uint64]V }

func (m *memory[V]) get(key uint64) (V, bool) {
	value, ok := m.recent[key]
	if !ok {
		value, ok = m.older[key]
	}
	return value, ok
}

func (m *memory[V]) put(key uint64, value V, room int) {
	if m.recent == nil || len(m.recent) >= room {
		m.older, m.recent = m.recent, map[uint64]V{}
	}
	m.recent[key] = value
}

type set struct{ memory[struct{}] }

// add reports whether the key is new.
func (s *set) add(key uint64, room int) bool {
	_, known := s.get(key)
	s.put(key, struct{}{}, room)
	return !known
}

// pair makes one key of two digests.
func pair(a, b uint64) uint64 { return bits.RotateLeft64(a*0x9E3779B97F4A7C15, 29) ^ b }
