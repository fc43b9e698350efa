package team

import "a2adesk/core/base/event"

// RunChanged is published after each change to a team's run, and when one is deleted.
type RunChanged struct{ event.Base }

// RunEnded is published when a team's run ends, or comes to need the user.
type RunEnded struct {
	event.Base
	Summary
}
