package traffic

import (
	"context"
	"slices"
	"sync"

	"a2adesk/core/base/event"
	"a2adesk/core/base/secret"
)

// Tap says whose exchanges are made under a context.
type Tap struct {
	// Agent is a saved agent's id, or else its name.
	Agent string
	// Topic, if it is set, is a second heading that they can be found under.
	Topic string
	// Routine exchanges are listed only if they turn out unlike the one before, so that checking on an
	// agent does not bury the rest.
	Routine bool
	// Keep is told of the exchange as it begins, is answered and ends, if a run is to store it.
	Keep func(Exchange)
	// Bodies is set if they are stored elsewhere already. It is called as each exchange begins.
	Bodies func() Bodies
}

type tapKey struct{}

// With returns a context whose exchanges are recorded as the tap says.
func With(ctx context.Context, tap Tap) context.Context { return context.WithValue(ctx, tapKey{}, tap) }

// For returns a context whose exchanges are an agent's.
func For(ctx context.Context, agent string) context.Context { return With(ctx, Tap{Agent: agent}) }

// The log lets go of its oldest exchanges beyond these. Those of runs stay with their runs.
const (
	keptExchanges = 5000
	keptBytes     = 128 << 20
	keptPage      = 1 << 20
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
	// Agent is that of the exchange's tap.
	Agent    string
	Exchange Exchange
}

func tapOf(ctx context.Context) Tap {
	tap, _ := ctx.Value(tapKey{}).(Tap)
	return tap
}

// Mask returns the mask for the agent that a context is about.
func (l *Log) Mask(ctx context.Context) secret.Mask { return l.Secrets.Of(tapOf(ctx).Agent) }

// Protect adds to the secrets of the agent that a context is about.
func (l *Log) Protect(ctx context.Context, secrets ...string) {
	l.Secrets.Protect(tapOf(ctx).Agent, secrets...)
}

// Learn returns the mask for some frames from the agent that a context is about, which may add to it.
func (l *Log) Learn(ctx context.Context, frames []string) secret.Mask {
	return l.Secrets.Learn(tapOf(ctx).Agent, frames...)
}

// Watch names password fields of the agent that a context is about.
func (l *Log) Watch(ctx context.Context, fields []string) {
	l.Secrets.Watch(tapOf(ctx).Agent, fields...)
}

// Of returns the exchanges of an agent or a topic, oldest first.
func (l *Log) Of(agent string) (records []Record) {
	l.each(agent, func(r *Recording) { records = append(records, r.record) })
	return records
}

// Count counts an agent's exchanges.
func (l *Log) Count(agent string) (count int) {
	l.each(agent, func(*Recording) { count++ })
	return count
}

func (l *Log) each(agent string, visit func(*Recording)) {
	l.mu.Lock()
	defer l.mu.Unlock()

	for _, r := range l.recordings {
		if r.tap.Agent == agent || r.tap.Topic == agent && agent != "" {
			visit(r)
		}
	}
}

// Clear forgets an agent's exchanges that are over.
func (l *Log) Clear(agent string) {
	l.change(func() {
		l.recordings = slices.DeleteFunc(l.recordings, func(r *Recording) bool {
			r.listed = r.tap.Agent != agent || !r.record.Over
			if !r.listed {
				l.bytes -= r.bytes
			}
			return !r.listed
		})
	})
}

func (l *Log) change(change func()) {
	l.mu.Lock()
	change()
	l.mu.Unlock()

	l.Events.Publish(LogChanged{})
}

func (l *Log) add(added *Recording) {
	l.lastID++
	held := added.bytes + len(added.request)
	added.record.ID = l.lastID
	added.listed = true
	added.bytes = 0
	l.recordings = append(l.recordings, added)
	l.charge(added, held)
}

// repeats reports whether an exchange went as the agent's last one with the same address did.
func (l *Log) repeats(r *Recording) bool {
	for _, earlier := range slices.Backward(l.recordings) {
		if a, b := &earlier.record, &r.record; earlier.tap.Agent == r.tap.Agent && a.URL == b.URL && a.Method == b.Method {
			return a.Outcome() == b.Outcome() && a.Bytes == b.Bytes
		}
	}
	return false
}

// charge counts bytes that a recording holds, and makes room for them.
func (l *Log) charge(r *Recording, bytes int) {
	r.bytes += bytes
	if r.listed {
		l.bytes += bytes
	}

	for len(l.recordings) > keptExchanges || l.bytes > keptBytes && len(l.recordings) > 1 {
		oldest := l.recordings[0]
		l.recordings[0], l.recordings = nil, l.recordings[1:]
		oldest.listed = false
		l.bytes = l.bytes - oldest.bytes
	}
}
