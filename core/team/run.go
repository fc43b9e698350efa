package team

import (
	"sync"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
)

// Run is one request being carried out by a team. It is safe for concurrent use.
type Run struct {
	ID      string
	manager *Manager
	// metadata goes with every message.
	metadata string
	// plan has the request and the team's input, which a restart loses.
	plan *Plan

	// mu is only ever held briefly, so the window may take it.
	mu       sync.Mutex
	record   record
	children []children
	// given holds each job's values with their passwords, which a restart loses.
	given []*jsondoc.Value
	// resumed is when this process took the run over. A deadline that passed meanwhile waits for news first.
	resumed   time.Duration
	unsaved   bool
	saveFault *fault.Fault
	asks      int
	moved     chan struct{}
	alarm     clock.Timer
	// One goroutine at a time advances the run, again if it is poked meanwhile.
	advancing, poked bool
}

func (r *Run) now() time.Duration { return r.manager.clock.Since(r.record.Started) }

// Watch returns how the run stands, and a channel that is closed when that may have changed.
func (r *Run) Watch() (View, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.record.view(r.children, r.now()), r.moved
}

// View returns how the run stands.
func (r *Run) View() View {
	view, _ := r.Watch()
	return view
}

// SaveFault is why the run could not be stored, if it could not.
func (r *Run) SaveFault() *fault.Fault {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.saveFault
}

// change edits the record as it stands, then moves the run on.
func (r *Run) change(edit func(View)) {
	r.mu.Lock()
	edit(r.record.view(r.children, r.now()))
	r.unsaved = true
	r.mu.Unlock()
	r.poke()
}

// end is for one who holds the lock.
func (r *Run) end(place int, outcome timeline.State, note string) {
	j := &r.record.Jobs[place]
	j.Outcome = outcome
	j.Note = note
	j.End = r.now()
	r.unsaved = true
}

// Answer answers a step that asks the user.
func (r *Run) Answer(stepID, text string) {
	r.change(func(v View) {
		for i := range v.Steps {
			if p := &v.Steps[i]; p.ID == stepID && p.Asks() && p.Run == nil {
				r.record.Jobs[i].Answer = text
				r.end(i, completed, "")
			}
		}
	})
}

// Cancel cancels the task of every step that has one, and starts no more.
func (r *Run) Cancel() {
	r.change(func(v View) {
		for i := range v.Steps {
			if p := &v.Steps[i]; !p.Over() || p.State == timeline.Interrupted {
				r.record.Canceled = true
				r.stopChildren(i)
				if p.Run == nil {
					r.end(i, canceled, "")
				}
			} else if p.FollowUpRun != nil {
				p.FollowUpRun.CancelOnceNamed()
			}
		}
	})
}

func (r *Run) stopChildren(place int) {
	for _, child := range []*run.Run{r.children[place].main, r.children[place].followUp} {
		if child != nil {
			child.CancelOnceNamed()
		}
	}
}
