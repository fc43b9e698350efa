package team

import (
	"slices"

	"a2adesk/core/run/timeline"
)

// Status is how a run stood when it was last advanced. Unlike a View, it costs the same for any number of steps.
type Status struct {
	State timeline.State
	// Questions is how many steps are waiting for the user.
	Questions int
	// Ended has a step each time that one ends, in that order. A later Status only adds to it.
	Ended []Progress
}

// WatchStatus returns the run's status, and a channel that is closed when that may have changed.
// Code that wakes at every change uses this, and takes a View only when it needs one.
func (r *Run) WatchStatus() (Status, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.status, r.changed
}

// Watch returns the run's current state, and a channel that is closed when that may have changed.
func (r *Run) Watch() (View, <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.viewLocked(), r.changed
}

// View returns the run's current state.
func (r *Run) View() View {
	view, _ := r.Watch()
	return view
}

// viewLocked is View for a caller that holds the lock.
func (r *Run) viewLocked() View {
	return r.record.view(r.children, r.elapsed())
}

func (r *Run) notifyWatchers() {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.status = Status{State: r.record.State, Questions: r.openQuestions, Ended: slices.Clip(r.ended)}

	close(r.changed)
	r.changed = make(chan struct{})
}
