package event

import "sync"

// inboxSize bounds an inbox that nothing is emptying. The oldest events are dropped.
const inboxSize = 100

// Inbox collects events for a reader that takes them at its own pace, such as the UI thread.
type Inbox[E Event] struct {
	mu     sync.Mutex
	events []E
}

// NewInbox subscribes to the events of type E, for as long as the bus lives.
func NewInbox[E Event](b *Bus) *Inbox[E] {
	inbox := &Inbox[E]{}
	Subscribe(b, inbox.add)

	return inbox
}

func (in *Inbox[E]) add(e E) {
	in.mu.Lock()
	defer in.mu.Unlock()

	if len(in.events) == inboxSize {
		in.events = in.events[1:]
	}
	in.events = append(in.events, e)
}

// Take returns the events that have come since it was last called, oldest first.
func (in *Inbox[E]) Take() []E {
	in.mu.Lock()
	defer in.mu.Unlock()

	taken := in.events
	in.events = nil

	return taken
}
