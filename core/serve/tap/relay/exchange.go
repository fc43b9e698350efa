package relay

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
	"a2adesk/core/serve/tap/relay/peer"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// exchange is one request with its answer, in either version of HTTP.
type exchange struct {
	relay   *Relay
	caller  answerWriter
	started time.Time

	method string
	// authority is the request's Host, which its header lacks.
	authority string
	header    http.Header
	ownPath   string

	to     destination
	isGRPC bool
	// isCardFetch is set for a request for the public card.
	isCardFetch bool
	// endpoint is nil unless the request is to one of the agent's interfaces, and so is observed.
	endpoint *endpoint
	request  protocol.Request
	ends     processes

	call        *Call
	plan        Plan
	observation Observation
	// frames counts those of the answer that have been passed on.
	frames int
	ending Ending
	// hasHungUp is set once the caller is taken to have gone.
	hasHungUp atomic.Bool
	// held is the time from its start until it began to go to the agent.
	held atomic.Int64
}

// answerWriter writes an answer in the caller's version of HTTP.
type answerWriter interface {
	// start sends the head. IsWhole is set if nothing is to follow it.
	start(status int, header http.Header, isWhole bool)
	// Write sends a piece of the body at once.
	Write([]byte) (int, error)
	// finish ends the body.
	finish(trailer http.Header)
	// wait reports whether the caller is still there after a time.
	wait(time.Duration) bool
}

// forever is a wait that only the caller ends.
const forever = 100 * 365 * 24 * time.Hour

// newCall returns the call for a request to the exchange's interface, or to another version of it.
func (x *exchange) newCall(request protocol.Request, body string) *Call {
	isAlike := func(e *endpoint) bool {
		if e.Binding == card.REST && x.endpoint.Binding == card.REST { // Each version may have its own path.
			own, isA2A := x.recognizeUnder(e)
			return isA2A && own.Operation == request.Operation
		}
		return e.Binding == x.endpoint.Binding && e.upstream == x.endpoint.upstream && e.path == x.endpoint.path
	}

	target := x.relay.routes.choose(isAlike, request.Versions).Target
	if len(request.Versions) > 0 && !slices.Contains(request.Versions, target.Dialect()) {
		target.Version = string(request.Versions[0])
	}
	target.Guessed = false

	return &Call{
		Agent:     x.relay.Agent,
		Target:    target,
		Operation: request.Operation,
		TaskID:    request.TaskID,
		Started:   x.started,
		Kind:      cmp.Or(trafficKinds[target.Binding], traffic.HTTP),
		Method:    x.method,
		URL:       x.to.String(),
		Header:    x.header,
		Body:      body,

		CallerProcess: x.ends.caller.ID(),
		AgentProcess:  x.ends.agent.ID(),
	}
}

var trafficKinds = map[card.Binding]traffic.Kind{card.GRPC: traffic.GRPC, card.WebSocket: traffic.WebSocket}

// processes are those at the two ends of a call.
type processes struct{ caller, agent *peer.Process }

// begin has a call directed and observed. Hole says why its body could not be read, if it could not.
func (x *exchange) begin(body string, hole error) {
	switch x.endpoint.Binding {
	case card.JSONRPC:
		x.request = protocol.RecognizeJSONRPC(body)
	case card.GRPC:
		x.request = protocol.RecognizeGRPC(x.to.path, body)
	}

	x.call = x.newCall(x.request, body)
	x.plan, x.observation = x.relay.direct(x.call)
	if hole != nil {
		x.observation.Hole(unreadRequest(hole))
	}
}

func unreadRequest(err error) *fault.Fault {
	return fault.New(fault.Usage, "The request could not be recorded: %v", err)
}

// holdsBack carries out as much of the plan as comes before the agent. It reports whether that ended the exchange,
// and if so whether the caller's answer is whole.
func (x *exchange) holdsBack() (hasEnded, isWhole bool) {
	pause := x.plan.Delay
	if x.plan.Hangs {
		pause = forever
	}

	switch {
	case pause > 0 && !x.caller.wait(pause):
		x.end(errHungUp)
		return true, false
	case x.plan.Reply != nil:
		return true, x.answer(x.replyResponse(x.plan.Reply))
	default:
		return false, false
	}
}

// answerFailure tells the caller that the agent gave no answer, and reports whether that was written whole.
func (x *exchange) answerFailure(err error) bool {
	if x.hasHungUp.Load() || x.relay.ctx.Err() != nil {
		x.end(err)
		return false
	}
	if x.isCardFetch {
		return x.send(x.storedCardResponse())
	}

	failure := transport.Explain(x.to.address(), err)
	isWhole := x.send(x.failureResponse(failure))
	x.end(failure)

	return isWhole
}

// carriesCard reports whether the answer is a card, whose addresses must be changed.
func (x *exchange) carriesCard() bool {
	const extendedCardPath = "/agent/authenticatedExtendedCard" // In 0.2 it is fetched like the public one.

	return x.isCardFetch ||
		x.request.Operation == protocol.GetExtendedCard ||
		(x.method == http.MethodGet && strings.HasSuffix(x.ownPath, extendedCardPath))
}

func (x *exchange) ownAddress() ownAddress { return x.relay.addressFor(x.authority, x.header) }

// end ends the observation. Err is what kept the answer from being passed on whole, if anything did.
func (x *exchange) end(err error) {
	if x.observation == nil {
		return
	}

	switch {
	case err == nil:
	case x.relay.ctx.Err() != nil:
		x.ending.Fault = errClosed
	case x.hasHungUp.Load():
		x.ending.Fault = errHungUp
	default:
		x.ending.Fault = transport.Explain(x.to.address(), err)
	}

	x.ending.At = time.Now()
	x.observation.End(x.ending)
}
