package workbench

import (
	"cmp"
	"crypto/rand"
	"maps"
	"slices"
	"sync"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/run/trace"
	"a2adesk/core/serve/tap/faults"
	"a2adesk/core/serve/tap/recorder"
	"a2adesk/core/spec/card"
)

// TapsChanged is published when a tap is added, changed, started, stopped or deleted, and each second while its
// counts change.
type TapsChanged struct{ event.Base }

// TapState is one of the user's taps at one moment.
type TapState struct {
	ID     string
	Name   string
	Agents []TappedAgent
	Faults []faults.Rule
	// Hits has the number of calls that each fault has applied to.
	Hits []int
	// MockedTrace is the trace that the mocked agents answer from, if any.
	MockedTrace trace.ID

	// IsRecording is set while any process runs it.
	IsRecording bool
	// IsElsewhere is set while another window or command runs it, so that this one can only watch.
	IsElsewhere bool
	Counts      recorder.Counts
	// DemoRequest is set for the demo's tap, which can send that request through itself.
	DemoRequest string
}

// TappedAgent is one agent of a tap.
type TappedAgent struct {
	// ID is empty unless the agent is a saved one.
	ID   string
	Name string
	// Address is the agent's own, masked.
	Address string
	// URL is the address to hand to its callers. It stays the same when the tap is started again.
	URL         string
	CardChanges []string
	Skills      []TappedSkill
	IsMocked    bool
	// HasMaskedAnswers is set if its mock answers with masks, where the agent had sent secrets.
	HasMaskedAnswers bool
	// IsCardOld is set if the agent did not answer as the tap started, so that its stored card is used.
	IsCardOld bool
	// Fault says why the tap has no relay for the agent.
	Fault *fault.Fault
}

// TappedSkill is a skill that a fault can be limited to.
type TappedSkill struct {
	ID   string `json:"id"`
	Name string `json:"name,omitempty"`
}

// Taps starts, stops and stores the user's taps. It is safe for concurrent use.
// Only List and Get may be called on the UI thread.
type Taps struct {
	bench   *Workbench
	records kv.Records[tapRecord]
	// cards has each agent's last public card, by tapCardKey.
	cards kv.Records[card.Source]
	// process tells this process's records from those that another, or an earlier one, wrote.
	process string

	// changeMu serializes changes, and is held while they are written to disk.
	changeMu sync.Mutex

	// mu guards byID, and is only held briefly.
	mu   sync.Mutex
	byID map[string]tapEntry

	// closed is closed with changeMu held.
	closed       chan struct{}
	startSharing sync.Once
	sharing      sync.WaitGroup
}

// tapEntry is a tap's record, with what only this process knows.
type tapEntry struct {
	tapRecord
	// running is nil unless this process runs the tap.
	running     *runningTap
	isElsewhere bool
}

func newTaps(w *Workbench) *Taps {
	return &Taps{
		bench:   w,
		records: kv.Records[tapRecord]{Bucket: w.Store.Bucket(tapsBucket)},
		cards:   kv.Records[card.Source]{Bucket: w.Store.Bucket("tap-cards")},
		process: rand.Text(),
		byID:    map[string]tapEntry{},
		closed:  make(chan struct{}),
	}
}

// List returns the taps, oldest first.
func (t *Taps) List() []TapState {
	var states []TapState
	for _, entry := range t.entries() {
		states = append(states, entry.state())
	}

	return states
}

// Get returns one tap.
func (t *Taps) Get(id string) (TapState, bool) {
	entry, exists := t.entry(id)
	return entry.state(), exists
}

func (t *Taps) entries() []tapEntry {
	t.mu.Lock()
	defer t.mu.Unlock()

	return slices.SortedFunc(maps.Values(t.byID), func(a, b tapEntry) int { return cmp.Compare(a.ID, b.ID) })
}

func (t *Taps) entry(id string) (tapEntry, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()

	entry, exists := t.byID[id]
	return entry, exists
}

func (e tapEntry) state() TapState {
	e.takeCounts()

	state := TapState{
		ID:          e.ID,
		Name:        e.Name,
		Faults:      slices.Clone(e.Faults),
		Hits:        make([]int, len(e.Faults)),
		MockedTrace: e.MockedTrace,
		IsRecording: e.running != nil || e.isElsewhere,
		IsElsewhere: e.isElsewhere,
		Counts:      recorder.Counts{Calls: e.Calls, Missed: e.Missed, Fault: e.MissedFault},
		DemoRequest: e.DemoRequest,
	}
	copy(state.Hits, e.Hits)

	for _, agent := range e.Agents {
		shown := agent.state()
		shown.HasMaskedAnswers = e.running != nil && e.running.Mocks().HasMasks(agent.Name)
		state.Agents = append(state.Agents, shown)
	}

	return state
}

// takeCounts copies a running tap's counts into its record.
func (e *tapEntry) takeCounts() {
	if e.running == nil {
		return
	}

	counts := e.running.Counts()
	e.Calls = counts.Calls
	e.Missed = counts.Missed
	e.MissedFault = counts.Fault
	e.Hits = e.running.Faults.Hits()
}
