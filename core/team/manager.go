package team

import (
	"slices"
	"strings"
	"sync"
	"weak"

	"github.com/google/uuid"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/event"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// Manager starts teams' runs and finds old ones. They go on whether or not anything is looking at them.
type Manager struct {
	runs    *run.Manager
	records kv.Records[record] // Its shelf is nil if nothing is to be kept.
	events  *event.Bus
	clock   clock.Clock
	work    sync.WaitGroup
	// unsubscribe stops following the changes to the steps' runs.
	unsubscribe func()

	mu        sync.Mutex
	closed    bool
	summaries []Summary // By id.
	// A run stays in memory while it is unfinished, or while something else holds it.
	loaded     map[string]weak.Pointer[Run]
	unfinished map[string]*Run
}

// NewManager reads the history from a shelf, which may be nil.
func NewManager(runs *run.Manager, kept kv.Bucket) (m *Manager, err error) {
	m = &Manager{
		runs: runs, records: kv.Records[record]{Bucket: kept}, events: runs.Client().Events, clock: runs.Client().Clock,
		loaded: map[string]weak.Pointer[Run]{}, unfinished: map[string]*Run{},
	}

	m.unsubscribe = event.Subscribe(m.events, func(changed run.Changed) {
		if changed.Team != (run.Link{}) {
			m.stepChanged(changed.Team)
		}
	})

	if kept != nil {
		m.summaries, err = kv.Records[Summary]{Bucket: kept}.All("")
	}
	return m, err
}

// spawn reports false once the manager is closed.
func (m *Manager) spawn(work func()) bool {
	m.mu.Lock()
	defer m.mu.Unlock()

	if !m.closed {
		m.work.Go(work)
	}
	return !m.closed
}

// Close starts no more steps, and waits for what is being stored. It comes before the runs' own Close,
// so that their being interrupted is not taken for failure.
func (m *Manager) Close() {
	m.unsubscribe()

	m.mu.Lock()
	m.closed = true
	m.mu.Unlock()
	m.work.Wait()
}

// stepChanged also wakes a run that is not in memory, as when a step that was interrupted is found again.
func (m *Manager) stepChanged(link run.Link) {
	m.mu.Lock()
	r := m.loaded[link.Run].Value()
	m.mu.Unlock()

	if r != nil {
		r.poke()
	} else {
		m.spawn(func() { _, _ = m.Open(link.Run) }) // One that was deleted has nothing to go on with.
	}
}

// Order is a plan to carry out, and for whom.
type Order struct {
	TeamID, Team string
	Plan
	Roster Roster
	// Metadata is JSON to send with every message, or empty.
	Metadata string
}

// Start checks a plan, and carries it out in the background. It may compile and validate schemas.
func (m *Manager) Start(order Order) (*Run, error) {
	began := m.clock.Now()
	if err := order.Check(order.Roster); err != nil {
		return nil, err
	}

	stored := record{Summary: Summary{
		ID: uuid.Must(uuid.NewV7()).String(), TeamID: order.TeamID, Team: order.Team, Request: order.Request, Started: began.Add(-order.Took),
	}}
	var given []*jsondoc.Value
	steps, _ := ordered(order.Steps)
	for _, step := range steps {
		j, values := newJob(&order.Plan, step, order.Roster)
		stored.Jobs = append(stored.Jobs, j)
		given = append(given, values)
	}

	stored.Planned = m.clock.Since(stored.Started)
	r := m.newRun(stored)
	r.plan = &Plan{Request: order.Request, Input: order.Input}
	r.given = given
	r.metadata = order.Metadata
	r.unsaved = true
	return m.adopt(r), nil
}

func (m *Manager) newRun(stored record) *Run {
	count := len(stored.Jobs)
	stored.needs = placesNeeded(count, func(i int) *Step { return &stored.Jobs[i].Step })
	return &Run{ID: stored.ID, manager: m, record: stored, children: make([]children, count), given: make([]*jsondoc.Value, count), moved: make(chan struct{})}
}

// adopt puts a run in memory and moves it on, unless another copy got there first.
func (m *Manager) adopt(r *Run) *Run {
	m.mu.Lock()
	if rival := m.loaded[r.ID].Value(); rival != nil {
		r = rival
	}

	m.loaded[r.ID] = weak.Make(r)
	m.mu.Unlock()

	r.poke()
	return r
}

func (m *Manager) position(id string) (int, bool) {
	return slices.BinarySearchFunc(m.summaries, id, func(s Summary, id string) int { return strings.Compare(s.ID, id) })
}

// Unfinished reports whether a team in this state has more to do.
func Unfinished(state timeline.State) bool { return state.Active() || state.Task().Waiting() }

// keep notes how a run stands, and stores it if asked.
func (m *Manager) keep(r *Run, stored record, store, isNews bool) error {
	defer m.events.Publish(RunChanged{})

	m.mu.Lock()
	_, known := m.loaded[r.ID] // It may have been deleted.
	delete(m.unfinished, r.ID)
	if known && Unfinished(stored.State) {
		m.unfinished[r.ID] = r
	}

	known = known && m.records.Bucket != nil
	if known {
		if i, listed := m.position(r.ID); listed {
			m.summaries[i] = stored.Summary
		} else {
			m.summaries = slices.Insert(m.summaries, i, stored.Summary)
		}
	}
	m.mu.Unlock()

	if known && isNews {
		ended := RunEnded{Summary: stored.Summary}
		if Unfinished(stored.State) {
			ended.State = asking
		}
		m.events.Publish(ended)
	}

	if !known || !store {
		return nil
	}

	return m.records.Save(r.ID, stored)
}

// List returns up to limit of a team's runs or, for an empty id, of all, newest first.
func (m *Manager) List(limit int, teamID string) (runs []Summary) {
	m.mu.Lock()
	defer m.mu.Unlock()

	for i := len(m.summaries) - 1; i >= 0 && len(runs) < limit; i-- {
		if teamID == "" || m.summaries[i].TeamID == teamID {
			runs = append(runs, m.summaries[i])
		}
	}
	return runs
}
