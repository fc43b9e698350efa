package run

import "a2adesk/core/base/event"

// Changed is published after each change to a run, and when runs are deleted.
type Changed struct {
	event.Base
	// Team is set if the run is a step in a team's run.
	Team TeamLink
	// IsElsewhere is set if another process made the change.
	IsElsewhere bool
}

// Ended is published when a run that this process follows ends, or starts waiting for the user.
type Ended struct {
	event.Base
	Summary
}
