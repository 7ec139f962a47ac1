package toolcalls

import "math/bits"

// memory forgets what was put longest ago, a generation at a time. To forget only makes the rules quieter.
type memory[V any] struct{ recent, older map[key]V }

// How many entries a memory always holds. Twice as many may be held.
const rememberedCalls, rememberedKeys = 512, 16384

// key is short, so that many can be saved. A chance match takes one result for old, which alone decides nothing.
type key uint32

func keyOf(a, b uint64) key {
	return key((bits.RotateLeft64(a*0x9E3779B97F4A7C15, 29) ^ b) * 0x9E3779B97F4A7C15 >> 32)
}

func (m *memory[V]) get(k key) (V, bool) {
	value, ok := m.recent[k]
	if !ok {
		value, ok = m.older[k]
	}
	return value, ok
}

func (m *memory[V]) put(k key, value V, size int) {
	if m.recent == nil || len(m.recent) >= size {
		m.older, m.recent = m.recent, map[key]V{}
	}
	m.recent[k] = value
}

type set struct{ memory[struct{}] }

// add reports whether the key is new.
func (s *set) add(k key) bool {
	_, known := s.get(k)
	s.put(k, struct{}{}, rememberedKeys)
	return !known
}
