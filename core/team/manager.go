package team

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
	"weak"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/event"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// Manager starts teams' runs and opens old ones. A run continues whether or not anything is watching it.
type Manager struct {
	runs       *run.Manager
	records    recordStore
	events     *event.Bus
	clock      clock.Clock
	goroutines sync.WaitGroup
	// unsubscribe stops following the changes to the steps' runs.
	unsubscribe func()

	// started is when the manager was made, and closing is closed with it.
	started time.Time
	closing chan struct{}
	// continuing has the ids of the conversations that are being given a turn.
	continuing sync.Map

	mu     sync.Mutex
	closed bool
	// summaries is sorted by id, and so by age.
	summaries []Summary
	// loaded holds the runs that are in memory. One stays there only while something else refers to it.
	loaded map[string]weak.Pointer[Run]
	// unfinished keeps the unfinished runs in memory.
	unfinished map[string]*Run
	// elsewhere has the runs that another process is carrying out, and abandoned those that it left at work.
	elsewhere map[string]bool
	abandoned map[string]bool
}

// NewManager reads the history from a bucket. If the bucket is nil, nothing is stored.
func NewManager(runs *run.Manager, bucket kv.Bucket) (*Manager, error) {
	m := &Manager{
		runs:       runs,
		records:    recordStore{Bucket: bucket},
		events:     runs.Client().Events,
		clock:      runs.Client().Clock,
		started:    runs.Client().Clock.Now(),
		closing:    make(chan struct{}),
		loaded:     map[string]weak.Pointer[Run]{},
		unfinished: map[string]*Run{},
		elsewhere:  map[string]bool{},
		abandoned:  map[string]bool{},
	}
	m.unsubscribe = event.Subscribe(m.events, m.onRunChanged)

	if bucket == nil {
		return m, nil
	}

	var err error
	m.summaries, err = m.records.summaries()
	for i := range m.summaries { // They may have been stored under older masking rules.
		summary := &m.summaries[i]
		summary.Request = secret.Mask(nil).Text(summary.Request)

		if IsUnfinished(summary.State) && m.isClaimedElsewhere(summary.ID) {
			m.elsewhere[summary.ID] = true
		}
	}

	return m, err
}

// spawn runs work in a goroutine that Close waits for. Once the manager is closed it does nothing, and returns false.
func (m *Manager) spawn(work func()) bool {
	m.mu.Lock()
	defer m.mu.Unlock()

	if m.closed {
		return false
	}

	m.goroutines.Go(work)
	return true
}

// Close stops starting steps, and waits for writes in progress. Call it before closing the run manager,
// so that the steps that this interrupts are not taken to have failed.
func (m *Manager) Close() {
	m.unsubscribe()

	m.mu.Lock()
	if !m.closed {
		m.closed = true
		close(m.closing)
	}
	m.mu.Unlock()

	m.goroutines.Wait()
}

// onRunChanged advances a team's run when the run of one of its steps changes. It opens a team's run that
// is not in memory, which happens when an interrupted step reconnects.
func (m *Manager) onRunChanged(changed run.Changed) {
	link := changed.Team
	if link == (run.TeamLink{}) {
		return
	}

	m.mu.Lock()
	r := m.loaded[link.Run].Value()
	m.mu.Unlock()

	if changed.IsElsewhere {
		if r != nil {
			r.revisitOthersStep(link)
		}
		return
	}

	if r != nil {
		r.revisit(link.Step)
		return
	}

	m.spawn(func() {
		// If it was deleted, there is nothing to continue.
		if opened, err := m.Open(link.Run); err == nil {
			opened.revisit(link.Step)
		}
	})
}

func (m *Manager) newRun(rec record) *Run {
	count := len(rec.Jobs)
	stepAt := func(i int) *Step { return &rec.Jobs[i].Step }
	rec.indexByID = indexesByID(count, stepAt)
	rec.dependencies = dependencyIndexes(count, stepAt)

	r := &Run{
		ID:       rec.ID,
		manager:  m,
		tracker:  newTracker(&rec),
		record:   rec,
		children: make([]childRuns, count),
		values:   make([]*jsondoc.Value, count),
		timers:   make([]clock.Timer, count),
		status:   Status{State: cmp.Or(rec.State, stateWorking)},
		changed:  make(chan struct{}),
	}
	r.stale.addAll(count)

	return r
}

// activate adds a run to those in memory, and advances it. If another goroutine has loaded the same
// run first, that copy is used and returned instead.
func (m *Manager) activate(r *Run) *Run {
	m.mu.Lock()
	if existing := m.loaded[r.ID].Value(); existing != nil {
		if r.control.release != nil {
			defer r.control.release()
		}
		r = existing
	} else {
		m.loaded[r.ID] = weak.Make(r)
		runtime.AddCleanup(r, forgetUnloaded, loadedEntry{manager: weak.Make(m), id: r.ID})
	}
	m.mu.Unlock()

	r.scheduleAdvance()
	return r
}

// loadedEntry names an entry of Manager.loaded. It is weak, because a manager may refer to the run.
type loadedEntry struct {
	manager weak.Pointer[Manager]
	id      string
}

// forgetUnloaded removes the entry of a run that has left memory, unless it has been loaded again. A served team
// would otherwise keep one for every task.
func forgetUnloaded(entry loadedEntry) {
	m := entry.manager.Value()
	if m == nil {
		return
	}

	m.mu.Lock()
	defer m.mu.Unlock()

	if m.loaded[entry.id].Value() == nil {
		delete(m.loaded, entry.id)
	}
}

// findSummary returns the index that a run's summary has, or would have. The caller holds the lock.
func (m *Manager) findSummary(id string) (index int, found bool) {
	return slices.BinarySearchFunc(m.summaries, id, func(s Summary, id string) int {
		return strings.Compare(s.ID, id)
	})
}

// IsUnfinished reports whether a team's run in this state has more to do.
func IsUnfinished(state timeline.State) bool {
	return state.Active() || state.Task().IsWaiting()
}

// applyUpdate lists a run with its current state, publishes the change, and stores what is unsaved.
func (m *Manager) applyUpdate(r *Run, u update) error {
	defer m.events.Publish(RunChanged{})

	summary := u.summary
	if inHistory := m.track(r, summary); !inHistory {
		return nil
	}

	if u.notify {
		ended := RunEnded{Summary: summary}
		if IsUnfinished(summary.State) {
			ended.State = stateInputRequired
		}
		m.events.Publish(ended)
	}

	if !u.unsaved {
		return nil
	}
	return m.records.save(r.ID, u.changes)
}

// track updates what the manager holds in memory about a run. It returns false if the run is not in the
// history, because it has been deleted or because nothing is stored.
func (m *Manager) track(r *Run, summary Summary) (inHistory bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	delete(m.unfinished, r.ID)
	delete(m.elsewhere, r.ID)
	delete(m.abandoned, r.ID)
	if _, exists := m.loaded[r.ID]; !exists {
		return false
	}

	if IsUnfinished(summary.State) {
		m.unfinished[r.ID] = r
	}

	if m.records.Bucket == nil {
		return false
	}

	m.listLocked(summary)
	return true
}

func (m *Manager) listLocked(summary Summary) {
	if i, found := m.findSummary(summary.ID); found {
		m.summaries[i] = summary
	} else {
		m.summaries = slices.Insert(m.summaries, i, summary)
	}
}

// Get returns a run's line in the history. It never blocks.
func (m *Manager) Get(id string) (summary Summary, exists bool) {
	m.mu.Lock()
	defer m.mu.Unlock()

	index, exists := m.findSummary(id)
	if !exists {
		return Summary{}, false
	}

	return m.shownLocked(index), true
}

// List returns up to limit of a team's runs, newest first. An empty id means every team's.
func (m *Manager) List(limit int, teamID string) []Summary {
	m.mu.Lock()
	defer m.mu.Unlock()

	var runs []Summary
	for i := len(m.summaries) - 1; i >= 0 && len(runs) < limit; i-- {
		if summary := m.shownLocked(i); teamID == "" || summary.TeamID == teamID {
			runs = append(runs, summary)
		}
	}
	return runs
}

// shownLocked returns the summary at an index as it is to be listed.
func (m *Manager) shownLocked(index int) Summary {
	summary := m.summaries[index]
	if m.abandoned[summary.ID] {
		summary.State = timeline.Interrupted
	}
	return summary
}
