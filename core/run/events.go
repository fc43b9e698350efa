package run

import "a2adesk/core/base/event"

// Changed is published after each change to a run, and when runs are deleted.
type Changed struct {
	event.Base
	// Team is the run's place in a team's run, if it has one.
	Team Link
}

// Ended is published when a run ends, or comes to need the user.
type Ended struct {
	event.Base
	Summary
}
