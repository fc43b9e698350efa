package demo

import (
	"crypto/sha256"
	"sync"
)

// maxContexts is how many contexts an agent remembers. It forgets the one that was used longest ago.
const maxContexts = 1000

// memory holds what an agent remembers of its latest contexts. It is safe for concurrent use.
type memory[T any] struct {
	// begin returns what a new context starts with. If it is nil, that is the zero value.
	begin func() T

	mu sync.Mutex
	// byContext is keyed by a hash, because the caller chooses a context's id and its length.
	byContext map[[sha256.Size]byte]*remembered[T]
	uses      uint64
}

type remembered[T any] struct {
	value   T
	lastUse uint64
}

// update changes what is remembered of a context, which it begins if there is nothing.
func (m *memory[T]) update(contextID string, change func(*T)) {
	key := sha256.Sum256([]byte(contextID))

	m.mu.Lock()
	defer m.mu.Unlock()

	kept := m.byContext[key]
	if kept == nil {
		kept = m.add(key)
	}

	m.uses++
	kept.lastUse = m.uses
	change(&kept.value)
}

// get returns a copy of what is remembered of a context.
func (m *memory[T]) get(contextID string) T {
	var found T
	m.update(contextID, func(current *T) { found = *current })
	return found
}

func (m *memory[T]) set(contextID string, value T) {
	m.update(contextID, func(current *T) { *current = value })
}

func (m *memory[T]) add(key [sha256.Size]byte) *remembered[T] {
	if m.byContext == nil {
		m.byContext = map[[sha256.Size]byte]*remembered[T]{}
	}
	if len(m.byContext) >= maxContexts {
		m.forgetOldest()
	}

	kept := &remembered[T]{}
	if m.begin != nil {
		kept.value = m.begin()
	}

	m.byContext[key] = kept
	return kept
}

func (m *memory[T]) forgetOldest() {
	var oldestKey [sha256.Size]byte
	oldestUse := m.uses

	for key, kept := range m.byContext {
		if kept.lastUse <= oldestUse {
			oldestKey = key
			oldestUse = kept.lastUse
		}
	}

	delete(m.byContext, oldestKey)
}
