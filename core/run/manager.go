package run

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"
	"weak"

	"a2adesk/core/base/human"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/spec/protocol"
)

// Manager starts runs and finds old ones. Runs go on whether or not anything is looking at them.
type Manager struct {
	Webhooks *webhook.Receiver
	// Locate, if it is set before any run starts, says where an address of an agent's is now.
	Locate func(agentID, address string) string

	client  *client.Client
	journal Journal // Nil if nothing is to be kept.

	ctx  context.Context
	stop context.CancelCauseFunc
	work sync.WaitGroup

	mu        sync.Mutex
	summaries []Summary // By id.
	// loaded is weak, so a run leaves memory once it is neither live nor shown, and never exists twice.
	loaded map[ID]weak.Pointer[Run]
	// unsaved holds the runs that exist nowhere else.
	unsaved map[ID]*Run
}

// NewManager reads the history.
func NewManager(c *client.Client, journal Journal) (*Manager, error) {
	m := &Manager{client: c, journal: journal, loaded: map[ID]weak.Pointer[Run]{}, unsaved: map[ID]*Run{}, Webhooks: webhook.NewReceiver(&c.Traffic)}
	m.ctx, m.stop = context.WithCancelCause(context.Background())
	var err error
	if journal != nil {
		m.summaries, err = journal.Runs()
	}

	for _, id := range m.IDs(func(s *Summary) bool { return s.Stale }) {
		_, _ = m.Open(id) // Whoever opens it next is told why not.
	}

	return m, err
}

// Close stops following every run, and waits until each has recorded that.
func (m *Manager) Close() {
	m.stop(errClosed)
	m.work.Wait()
	m.Webhooks.Close()
}

func (m *Manager) newRun(id ID, setup Setup, title string, started time.Time) *Run {
	return &Run{
		timeline: setup.timeline(), ID: id, Setup: setup, Started: started, manager: m, title: title, target: setup.Target,
		checker: newChecker(setup), decoder: setup.Target.Decoder(), changed: make(chan struct{}, 1),
	}
}

// open makes a run that has no entries yet.
func (m *Manager) open(setup Setup, title string, listener Listener) *Run {
	r := m.newRun(0, setup, human.Line(title, 120), m.client.Clock.Now())
	r.listener = listener
	if m.journal != nil {
		r.ID = m.journal.NextRunID()
	}

	m.mu.Lock()
	defer m.mu.Unlock()

	m.loaded[r.ID] = weak.Make(r)
	return r
}

// Start sends a message as a new run, in the background. The listener may be nil.
func (m *Manager) Start(setup Setup, out Outgoing, listener Listener) *Run {
	setup.Target.Extensions = slices.Concat(setup.Target.Extensions, out.Message.Extensions)
	m.client.Guard(setup.AgentKey(), setup.Target)
	r := m.open(setup, titleOf(out, m.client.Traffic.Secrets.Of(setup.AgentKey()).With(out.Secrets...)), listener)
	r.original = out
	r.send(out, 0)
	return r
}

// Attach follows a task that was started elsewhere as a new run: by subscribing if the delivery is a
// stream, and otherwise by polling.
func (m *Manager) Attach(setup Setup, taskID string, listener Listener) *Run {
	setup.TaskID = taskID
	r := m.open(setup, "Task "+human.ShortID(taskID), listener)
	if setup.Delivery == Stream {
		r.follow(0, r.callOf(protocol.Subscribe))
	} else {
		r.Resume()
	}
	return r
}

// Client returns the client that the runs use.
func (m *Manager) Client() *client.Client { return m.client }

func (m *Manager) position(id ID) (int, bool) {
	return slices.BinarySearchFunc(m.summaries, id, func(s Summary, id ID) int { return cmp.Compare(s.ID, id) })
}

// update replaces a run's summary, and publishes the change.
func (m *Manager) update(summary Summary) {
	hasEnded := false

	m.mu.Lock()
	if i, found := m.position(summary.ID); found {
		hasEnded = m.summaries[i].State.Active() && !summary.State.Active()
		m.summaries[i] = summary
	} else if _, kept := m.loaded[summary.ID]; kept && m.journal != nil {
		m.summaries = slices.Insert(m.summaries, i, summary)
	}
	m.mu.Unlock()

	m.client.Events.Publish(Changed{Team: summary.Team})
	if hasEnded {
		m.client.Events.Publish(Ended{Summary: summary})
	}
}

// List returns up to limit runs that pass a filter, newest first, and how many pass in all.
func (m *Manager) List(limit int, keep func(*Summary) bool) (runs []Summary, total int) {
	m.mu.Lock()
	defer m.mu.Unlock()

	for i := len(m.summaries) - 1; i >= 0; i-- {
		if keep == nil || keep(&m.summaries[i]) {
			total++
			if total <= limit {
				runs = append(runs, m.summaries[i])
			}
		}
	}

	return runs, total
}

// IDs returns those of the runs that pass a filter, newest first.
func (m *Manager) IDs(keep func(*Summary) bool) (ids []ID) {
	m.List(0, func(s *Summary) bool {
		if keep == nil || keep(s) {
			ids = append(ids, s.ID)
		}
		return false
	})
	return ids
}

// Get returns a run's summary.
func (m *Manager) Get(id ID) (Summary, bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	if i, found := m.position(id); found {
		return m.summaries[i], true
	}
	return Summary{}, false
}
