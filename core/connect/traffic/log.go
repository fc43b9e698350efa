package traffic

import (
	"context"
	"slices"
	"sync"

	"a2adesk/core/base/event"
	"a2adesk/core/base/secret"
)

// Capture says how the exchanges that are made under a context are recorded.
type Capture struct {
	// Agent is a saved agent's id, or else its name.
	Agent string
	// Topic is an optional second key under which the exchanges are listed.
	Topic string
	// Routine exchanges are listed only if their outcome differs from the previous one's, so that health
	// checks do not bury the rest.
	Routine bool
	// OnUpdate is called when an exchange begins, gets its response and ends. A run sets it to store the exchange.
	OnUpdate func(Exchange)
	// Bodies is set if the bodies are stored elsewhere already. It is called as each exchange begins.
	Bodies func() Bodies
}

type captureKey struct{}

// WithCapture returns a context whose exchanges are recorded as the capture says.
func WithCapture(ctx context.Context, capture Capture) context.Context {
	return context.WithValue(ctx, captureKey{}, capture)
}

// WithAgent returns a context whose exchanges are recorded as an agent's.
func WithAgent(ctx context.Context, agent string) context.Context {
	return WithCapture(ctx, Capture{Agent: agent})
}

func captureOf(ctx context.Context) Capture {
	capture, _ := ctx.Value(captureKey{}).(Capture)
	return capture
}

// Beyond these limits the log drops its oldest exchanges. A run keeps its own exchanges regardless.
const (
	maxExchanges = 5000
	maxLogBytes  = 128 << 20
)

// Log holds the exchanges since the program started. Its zero value is ready, and it is safe for
// concurrent use once its fields are set.
type Log struct {
	Secrets secret.Keeper
	// Events is told of each change. It may be nil.
	Events *event.Bus
	// Print, if it is set, is given each step of each exchange as text, from any goroutine.
	Print func(text string)

	mu         sync.Mutex
	recordings []*Recording
	lastID     int
	bytes      int
}

// LogChanged is published when an exchange is added to the log, updated or removed.
type LogChanged struct{ event.Base }

// ExchangeEnded is published when an exchange is over.
type ExchangeEnded struct {
	event.Base
	// Agent is that of the exchange's capture.
	Agent    string
	Exchange Exchange
}

// Mask returns the mask for the context's agent.
func (l *Log) Mask(ctx context.Context) secret.Mask {
	return l.Secrets.MaskFor(captureOf(ctx).Agent)
}

// GivenMask is like Mask, but has only the secrets that we were given.
func (l *Log) GivenMask(ctx context.Context) secret.Mask {
	return l.Secrets.GivenMask(captureOf(ctx).Agent)
}

// Protect adds to the secrets of the context's agent.
func (l *Log) Protect(ctx context.Context, secrets ...string) {
	l.Secrets.Protect(captureOf(ctx).Agent, secrets...)
}

// MaskReply returns a masked copy of a whole response from the context's agent.
func (l *Log) MaskReply(ctx context.Context, reply string) string {
	return l.Secrets.MaskReceived(captureOf(ctx).Agent, reply)
}

// WatchPasswordFields registers password fields of the context's agent, so that their values are masked.
func (l *Log) WatchPasswordFields(ctx context.Context, fields []string) {
	l.Secrets.Watch(captureOf(ctx).Agent, fields...)
}

// Records returns the exchanges of an agent or a topic, oldest first.
func (l *Log) Records(agentOrTopic string) []Record {
	var records []Record
	l.each(agentOrTopic, func(r *Recording) {
		records = append(records, r.record)
	})

	return records
}

// Count counts the exchanges of an agent or a topic.
func (l *Log) Count(agentOrTopic string) int {
	count := 0
	l.each(agentOrTopic, func(*Recording) { count++ })

	return count
}

func (l *Log) each(agentOrTopic string, visit func(*Recording)) {
	l.mu.Lock()
	defer l.mu.Unlock()

	for _, r := range l.recordings {
		hasTopic := agentOrTopic != "" && r.capture.Topic == agentOrTopic
		if r.capture.Agent == agentOrTopic || hasTopic {
			visit(r)
		}
	}
}

// Clear forgets an agent's exchanges that are over.
func (l *Log) Clear(agent string) {
	l.update(func() {
		for _, r := range l.recordings {
			if r.capture.Agent == agent && r.record.Over {
				l.unlist(r)
			}
		}

		l.recordings = slices.DeleteFunc(l.recordings, func(r *Recording) bool { return !r.listed })
	})
}

// update makes a change under the lock, and publishes it.
func (l *Log) update(change func()) {
	l.mu.Lock()
	change()
	l.mu.Unlock()

	l.Events.Publish(LogChanged{})
}

// add lists a recording. Like the methods below, it needs the lock to be held.
func (l *Log) add(r *Recording) {
	l.lastID++
	r.record.ID = l.lastID
	r.listed = true
	l.recordings = append(l.recordings, r)

	// What it collected while it was not listed is counted again, this time in the log's total too.
	size := r.bytes + len(r.request)
	r.bytes = 0
	l.addBytes(r, size)
}

// unlist takes a recording out of the log's total. The caller removes it from the list.
func (l *Log) unlist(r *Recording) {
	r.listed = false
	l.bytes -= r.bytes
}

// isRepeat reports whether an exchange ended like the agent's previous one with the same method and URL.
func (l *Log) isRepeat(r *Recording) bool {
	current := &r.record
	for _, other := range slices.Backward(l.recordings) {
		previous := &other.record
		if other.capture.Agent == r.capture.Agent && previous.URL == current.URL && previous.Method == current.Method {
			return previous.Outcome() == current.Outcome() && previous.Bytes == current.Bytes
		}
	}

	return false
}

// addBytes counts more bytes that a recording holds, and drops the oldest recordings to make room.
func (l *Log) addBytes(r *Recording, bytes int) {
	r.bytes += bytes
	if r.listed {
		l.bytes += bytes
	}

	for l.isOverLimit() {
		l.unlist(l.recordings[0])
		l.recordings[0] = nil
		l.recordings = l.recordings[1:]
	}
}

func (l *Log) isOverLimit() bool {
	tooLarge := l.bytes > maxLogBytes && len(l.recordings) > 1
	return tooLarge || len(l.recordings) > maxExchanges
}
