package toolcalls

// remembered is how many entries a memory always holds. Twice as many may be held.
const remembered = 512

// memory forgets what was put longest ago, a generation at a time.
type memory[V any] struct{ recent, older map[uint64]V }

func (m *memory[V]) get(key uint64) (V, bool) {
	value, ok := m.recent[key]
	if !ok {
		value, ok = m.older[key]
	}
	return value, ok
}

func (m *memory[V]) put(key uint64, value V) {
	if m.recent == nil || len(m.recent) >= remembered {
		m.older, m.recent = m.recent, map[uint64]V{}
	}
	m.recent[key] = value
}
