// Package relay passes other programs' calls on to one agent, unchanged, and tells an observer what it sees.
package relay

import (
	"net/http"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// Agent is an agent that a relay stands in front of.
type Agent struct {
	// Found is its public card, with its schemas.
	client.Found
	// ID is empty unless the agent is a saved one.
	ID string
	// Name is unique among the agents of one tap.
	Name        string
	Environment string
}

// Call is one request of a caller, with its true values. On a WebSocket it is one JSON-RPC request.
// Nobody changes a call once a director or an observer has it.
type Call struct {
	Agent *Agent
	// Target is the agent's own interface that the call goes to. Its version is the one that the call is written in.
	Target client.Target
	// Operation is zero for a request that is not A2A, or is too malformed to tell.
	Operation protocol.Operation
	// TaskID is the task that a call other than a message is about.
	TaskID  string
	Started time.Time

	Kind   traffic.Kind
	Method string
	// URL is the agent's, not the relay's.
	URL string
	// Header is the handshake's on a WebSocket.
	Header http.Header
	// Body is JSON even on gRPC.
	Body string

	// CallerProcess and AgentProcess are as in traffic.Relayed.
	CallerProcess int
	AgentProcess  int
}

// Response is the head of the answer to a call.
type Response struct {
	At time.Time
	// Held is as in traffic.Relayed.
	Held     time.Duration
	Protocol string
	Status   int
	Header   http.Header
}

// Ending is how a call ended.
type Ending struct {
	At      time.Time
	Trailer http.Header
	// Page is the start of a body that is not frames, such as a gateway's error.
	Page string
	// Fault is nil if the agent's answer was passed on whole, and its status is that of a success or its body is an
	// A2A error, which is a frame.
	// Its code is fault.Stopped if the caller hung up first.
	Fault *fault.Fault
}

// Observer is told of each call. None of its methods, nor an Observation's, may block.
type Observer interface {
	Observe(*Call, Plan) Observation
}

// Observation follows one call. Its methods are called one at a time, and End is the last.
type Observation interface {
	Response(Response)
	// Frames takes the frames that one read completed, as JSON text on every binding. It may keep the strings only.
	Frames(at time.Time, frames []string)
	// Note takes a finding about the call as a whole.
	Note(finding.Finding)
	// Hole says that something was passed on which could not be read.
	Hole(reason *fault.Fault)
	End(Ending)
}
