// Package run carries out tasks: it sends, follows, answers and cancels, and records all of it.
package run

import (
	"slices"
	"sync"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// Run is one task, or one exchange of messages, from the first message on. It is safe for concurrent use.
type Run struct {
	ID      ID
	Setup   Setup
	Started time.Time

	manager  *Manager
	title    string
	original Outgoing
	listener Listener
	checker  *checker
	// replay is set if this is only a picture of a run, as it stood at some time.
	replay  *replay
	inbox   inbox
	changed chan struct{}

	// starting is held from deciding to begin a turn until it has begun, so that two callers begin only one.
	starting sync.Mutex

	// recording orders whole batches, and is held while a full queue makes the reader wait.
	recording sync.Mutex
	decoder   *protocol.Decoder
	events    []protocol.Event
	news      []*protocol.Event

	// mu is only ever held briefly, so the window may take it.
	mu       sync.Mutex
	timeline timeline.Timeline
	// recent holds the last entries, and all that are not yet on disk.
	recent []timeline.Entry

	saveFault *fault.Fault
	turn      *turn
	// last is the latest message, and refused is set if that was for want of credentials.
	last    sent
	refused bool
	// carrying is set while CarryOn is at work, which a second press must not repeat.
	carrying  bool
	target    client.Target
	sendFrame func(frame string) error
	version   int
}

// Listener is given a run's events as they arrive, less all that only repeats earlier ones. An error
// event marks a gap. It must
// keep neither the slice nor the pointers.
type Listener func([]*protocol.Event)

// Snapshot is how a run stands at one moment.
type Snapshot struct {
	timeline.Totals
	State timeline.State
	// Live is set while the run is being followed.
	Live     bool
	Results  int
	Findings []timeline.Finding
	// SaveFault is why the run could not be stored, if it could not.
	SaveFault *fault.Fault
	// Version changes whenever anything else here does.
	Version int
}

// Snapshot is cheap, whatever the run's size.
func (r *Run) Snapshot() Snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()

	live := r.turn != nil
	return Snapshot{
		Totals: r.timeline.Totals, State: r.timeline.State(live), Live: live, Results: r.timeline.ResultCount(),
		Findings: slices.Clone(r.timeline.Findings), SaveFault: r.saveFault, Version: r.version,
	}
}

// Original returns the first message with its secrets, which only a run started by this process has.
func (r *Run) Original() (out Outgoing, held bool) {
	return r.original, r.original.Message.Parts != nil
}

// Target is where the run's calls go now.
func (r *Run) Target() client.Target {
	r.mu.Lock()
	target := r.target
	r.mu.Unlock()

	if r.manager.Locate != nil {
		target.URL = r.manager.Locate(r.Setup.AgentID, target.URL)
	}
	return target
}

func (r *Run) retarget(target client.Target) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.target = target
}

func (r *Run) clock() clock.Clock { return r.manager.client.Clock }

// wake tells whatever waits on the run that something has happened beside it.
func (r *Run) wake() {
	select {
	case r.changed <- struct{}{}:
	default:
	}
}
