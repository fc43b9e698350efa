package relay

import (
	"net/http"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
)

// Director decides what becomes of a call, before any of it has gone to the agent.
type Director interface {
	Direct(*Call) Plan
}

// Plan is what a relay does with a call. The zero plan passes it on.
type Plan struct {
	// Delay passes before anything else is done.
	Delay time.Duration
	// Hangs leaves the call unanswered until the caller hangs up. The agent does not get it.
	Hangs bool
	// Reply, if it is set, is the answer. The agent does not get the call.
	Reply *Reply
	// Cuts breaks the connection once CutAfter frames of the answer have been passed on.
	Cuts     bool
	CutAfter int

	// Injected and IsMocked are as in traffic.Relayed.
	Injected string
	IsMocked bool
	// Findings are what the director has to say about the call, for its record.
	Findings []finding.Finding
}

// Reply is an answer that the relay writes itself, in the call's binding and version. It has either an HTTP status,
// an error or frames.
type Reply struct {
	// Status is that of an HTTP error with no A2A error in it. gRPC and WebSocket get their nearest equivalent.
	Status int
	// Error is an A2A error. Its code is one of those in package protocol.
	Error *fault.Fault
	// Frames are written as the call's binding frames them. On JSON-RPC and WebSocket they get the call's id.
	Frames []Frame
	// Header is added to the response's, as for Retry-After.
	Header http.Header
}

// Frame is one frame of a reply, as an Observation would be given it.
type Frame struct {
	// After is the pause before it.
	After time.Duration
	// Until, if it is set, holds the frame back until it is closed.
	Until <-chan struct{}
	Text  string
}

// await waits until the frame is due, and reports whether the caller is still there. Only waiting shows that.
func (f Frame) await(wait func(time.Duration) bool) bool {
	const checkInterval = 10 * time.Millisecond

	for f.Until != nil {
		select {
		case <-f.Until:
			f.Until = nil
		default:
			if !wait(checkInterval) {
				return false
			}
		}
	}

	return f.After <= 0 || wait(f.After)
}
