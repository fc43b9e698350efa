// Package event tells subscribers what has changed. Each service declares the types of its own events.
package event

import (
	"slices"
	"sync"
)

// Event is a struct that embeds Base.
type Event interface{ isEvent() }

// Base makes a struct an Event.
type Base struct{}

func (Base) isEvent() {}

// Bus delivers events. Its zero value is ready, and it is safe for concurrent use.
type Bus struct {
	mu sync.Mutex
	// subscribers is replaced and never changed, so that Publish need not hold the lock while it calls them.
	subscribers []*subscriber
}

type subscriber struct{ handle func(Event) }

// Publish calls every subscriber on the calling goroutine. A nil bus has none.
func (b *Bus) Publish(e Event) {
	if b == nil {
		return
	}

	b.mu.Lock()
	subscribers := b.subscribers
	b.mu.Unlock()

	for _, s := range subscribers {
		s.handle(e)
	}
}

// Subscribe calls handle with each event of type E, or with every event if E is Event.
// Any goroutine may publish, so handle must be safe for concurrent use and must not block.
func Subscribe[E Event](b *Bus, handle func(E)) (unsubscribe func()) {
	added := &subscriber{handle: func(e Event) {
		if wanted, ok := e.(E); ok {
			handle(wanted)
		}
	}}

	b.mu.Lock()
	defer b.mu.Unlock()

	b.subscribers = append(slices.Clip(b.subscribers), added)

	return func() { b.remove(added) }
}

func (b *Bus) remove(removed *subscriber) {
	b.mu.Lock()
	defer b.mu.Unlock()

	b.subscribers = slices.DeleteFunc(slices.Clone(b.subscribers), func(s *subscriber) bool { return s == removed })
}
