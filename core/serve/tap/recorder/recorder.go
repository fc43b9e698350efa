// Package recorder makes runs of the calls that a tap's relays pass on, without ever holding those up.
package recorder

import (
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/run"
	"a2adesk/core/serve/tap/relay"
)

// Judge finds flaws in what callers do. It is called off the traffic's path, one call at a time, in the order of events.
type Judge interface {
	// Begin returns the id of the skill that a call is for, or "", and the call's flaws.
	Begin(*relay.Call) (skillID string, findings []finding.Finding)
	// Answered is told of each call's response.
	Answered(*relay.Call, relay.Response)
}

// Counts say how the recording has gone so far.
type Counts struct {
	Calls int
	// Missed counts the calls that were passed on, but are not wholly in the record.
	Missed int
	// Fault says why, for the last of them.
	Fault *fault.Fault
}

// Recorder is a relay.Observer.
type Recorder struct{}

// New returns a recorder whose runs carry a tap's id.
func New(*run.Manager, string, Judge) *Recorder { return &Recorder{} }

// Observe implements relay.Observer.
func (r *Recorder) Observe(*relay.Call, relay.Plan) relay.Observation { return r }

// Counts is cheap, and never waits for the disk.
func (r *Recorder) Counts() Counts { return Counts{} }

// Close records what is still waiting. The relays must have been closed.
func (r *Recorder) Close() {}

func (r *Recorder) Response(relay.Response)    {}
func (r *Recorder) Frames(time.Time, []string) {}
func (r *Recorder) Note(finding.Finding)       {}
func (r *Recorder) Hole(*fault.Fault)          {}
func (r *Recorder) End(relay.Ending)           {}
