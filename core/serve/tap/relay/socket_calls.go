package relay

import (
	"maps"
	"slices"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/spec/protocol"
)

// socketCall is one JSON-RPC request on a socket. The methods in this file need the socket's lock.
type socketCall struct {
	*Call
	request     protocol.Request
	id          string
	plan        Plan
	observation Observation
	// ended is closed when the observation ends.
	ended chan struct{}

	// isAnswered is set once the last message of its answer has come.
	isAnswered  bool
	hasResponse bool
	// frames counts those that have been passed on, and unreported has the last of them.
	frames     int
	unreported []string
}

// isChanging reports whether the agent's messages for the call must be looked at before they are passed on.
func (c *socketCall) isChanging() bool {
	return c.plan.Cuts || c.Operation == protocol.GetExtendedCard
}

func (c *socketCall) isCutDue() bool { return c.plan.Cuts && c.frames >= c.plan.CutAfter }

func (c *socketCall) hasEnded() bool {
	select {
	case <-c.ended:
		return true
	default:
		return false
	}
}

func (ws *socket) add(call *socketCall) {
	// A call with no id may get an error or nothing at all, so only the last few are kept waiting.
	const maxWithoutID = 16
	if withoutID := ws.calls[""]; call.id == "" && len(withoutID) >= maxWithoutID {
		ws.end(withoutID[0], nil)
	}

	ws.calls[call.id] = append(ws.calls[call.id], call)
	ws.newest = call

	if call.isChanging() {
		ws.changing++
	}
}

func (ws *socket) openCalls() []*socketCall {
	return slices.Concat(slices.Collect(maps.Values(ws.calls))...)
}

// find returns the call that a message from the agent belongs to, or nil.
func (ws *socket) find(frame protocol.SocketFrame) *socketCall {
	sharing := ws.calls[frame.ID]

	switch {
	case frame.Notification != "" && frame.Notification != protocol.StreamEnd:
		return nil
	case len(sharing) > 0 && frame.IsError && frame.HasID: // An id that is in use gets its second call refused.
		return sharing[len(sharing)-1]
	case len(sharing) > 0:
		return sharing[0]
	case !frame.HasID && ws.newest != nil && !ws.newest.isAnswered: // So that it is seen.
		return ws.newest
	default:
		return nil
	}
}

// noteFrame counts a frame that has been passed on. An empty one only ends the call.
func (ws *socket) noteFrame(call *socketCall, frame string, isLast bool) {
	if call.isAnswered {
		return
	}
	if len(call.unreported) == 0 {
		ws.unreported = append(ws.unreported, call)
	}

	if frame != "" {
		call.frames++
		call.unreported = append(call.unreported, frame)
	}
	if isLast && !call.isCutDue() {
		ws.remove(call)
	}
}

// remove frees a call's id.
func (ws *socket) remove(call *socketCall) {
	if call.isAnswered {
		return
	}
	call.isAnswered = true

	ws.calls[call.id] = slices.DeleteFunc(ws.calls[call.id], func(other *socketCall) bool { return other == call })
	if len(ws.calls[call.id]) == 0 {
		delete(ws.calls, call.id)
	}
	if call.isChanging() {
		ws.changing--
	}
}

// report tells the observer of the frames that have been written, and of the calls that those have ended.
func (ws *socket) report() {
	for _, call := range ws.unreported {
		ws.reportFrames(call)
		if call.isAnswered {
			ws.end(call, nil)
		}
	}

	clear(ws.unreported)
	ws.unreported = ws.unreported[:0]
}

func (ws *socket) reportFrames(call *socketCall) {
	if len(call.unreported) == 0 {
		return
	}

	now := time.Now()
	if !call.hasResponse {
		call.hasResponse = true
		head := ws.handshake
		call.observation.Response(Response{At: now, Protocol: head.Proto, Status: head.StatusCode, Header: head.Header})
	}

	call.observation.Frames(now, call.unreported)
	call.unreported = call.unreported[:0]
}

func (ws *socket) end(call *socketCall, failure *fault.Fault) {
	if call.hasEnded() {
		return
	}

	ws.reportFrames(call)
	ws.remove(call)
	close(call.ended)
	call.observation.End(Ending{At: time.Now(), Fault: failure})
}

// locked runs a change under the lock.
func (ws *socket) locked(change func()) {
	ws.mu.Lock()
	defer ws.mu.Unlock()

	change()
}
