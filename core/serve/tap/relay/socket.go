package relay

import (
	"crypto/sha1"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/serve/tap/relay/peer"
	"a2adesk/core/serve/tap/relay/wsframe"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// socket is a WebSocket between a caller and the agent, which carries many calls at once.
type socket struct {
	// opening is the exchange of the handshake, and handshake is its response.
	opening   *http1Exchange
	handshake *http.Response
	toAgent   *wsframe.Pipe
	toCaller  *wsframe.Pipe
	// agent is nil if the agent is down, and unreachable then says why.
	agent       net.Conn
	unreachable *fault.Fault
	// plans counts the goroutines that carry out plans.
	plans sync.WaitGroup

	// mu guards the rest, and the calls with their observations.
	mu sync.Mutex
	// calls has the open calls by their ids. A careless caller may have several under one.
	calls map[string][]*socketCall
	// newest is the call that began last.
	newest *socketCall
	// unreported has the calls with frames that the observer has yet to be given.
	unreported []*socketCall
	// changing counts the open calls whose answers are not simply passed on.
	changing int
	// closing is why the socket ends. The first reason is the true one.
	closing *fault.Fault
}

// socketEndpoint returns the interface that a request opens a WebSocket to, or nil.
func (x *http1Exchange) socketEndpoint() *endpoint {
	if !x.isUpgrade || x.observation != nil {
		return nil
	}
	return x.relay.routes.choose(x.isAt(card.WebSocket), nil)
}

// observeFailedHandshake begins to observe a handshake that no call will follow, since it stands for those calls.
func (x *http1Exchange) observeFailedHandshake() {
	if found := x.socketEndpoint(); found != nil {
		x.endpoint = found
		x.call = x.newCall(protocol.Request{}, "")
		x.observation = x.relay.observe(x.call, Plan{})
	}
}

func newSocket(x *http1Exchange, toAgent io.Writer) *socket {
	x.endpoint = x.socketEndpoint()

	return &socket{
		opening:   x,
		handshake: x.handshake,
		toAgent:   wsframe.NewPipe(toAgent, true),
		toCaller:  wsframe.NewPipe(&headWriter{conn: x.conn.Conn, failure: errHungUp}, false),
		calls:     map[string][]*socketCall{},
	}
}

// serveSocket passes on a WebSocket that the agent has accepted, until it ends.
func (s *http1Side) serveSocket(x *http1Exchange) {
	_ = s.caller.SetReadDeadline(time.Time{}) // It fails only on a closed connection, which the next read reports.

	link := s.link
	ws := newSocket(x, &link.toAgent)
	ws.agent = link.conn

	var fromAgent sync.WaitGroup
	fromAgent.Go(func() {
		err := ws.toCaller.Run(link.in, agentMessages{ws})
		ws.noteClosing(transport.Explain(x.to.address(), err))
		s.caller.stopWriting()
		drop(link.conn)
	})

	ws.passEnd(ws.toAgent.Run(s.caller.in, callerMessages{ws}))
	fromAgent.Wait()
	ws.endCalls()
}

// passEnd lets the agent know that nothing more will come from the caller.
func (ws *socket) passEnd(err error) {
	if errors.Is(err, errAgentNotReading) { // The other direction finds out why.
		return
	}

	hasClosed, isKnown := peer.HasClosed(ws.opening.conn)
	hasClosed = hasClosed || !errors.Is(err, io.EOF)
	if hasClosed || !isKnown {
		ws.noteClosing(errHungUp)
	}

	passClose(ws.agent, hasClosed)
}

// serveSocketAlone accepts a WebSocket in place of an agent that is down, so that mocks can answer its calls.
func (s *http1Side) serveSocketAlone(x *http1Exchange, dialErr error) {
	const keySuffix = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11" // From RFC 6455.

	digest := sha1.Sum([]byte(x.header.Get("Sec-WebSocket-Key") + keySuffix))
	header := http.Header{"Upgrade": {"websocket"}, "Connection": {"Upgrade"}}
	header.Set("Sec-WebSocket-Accept", base64.StdEncoding.EncodeToString(digest[:]))
	if x.head.HasToken("Sec-Websocket-Protocol", client.Subprotocol) {
		header.Set("Sec-WebSocket-Protocol", client.Subprotocol)
	}

	x.handshake = &http.Response{Proto: "HTTP/1.1", StatusCode: http.StatusSwitchingProtocols, Header: header}
	x.caller.start(x.handshake.StatusCode, header, true)

	ws := newSocket(x, io.Discard)
	ws.unreachable = transport.Explain(x.to.address(), dialErr)

	_ = ws.toAgent.Run(s.caller.in, callerMessages{ws}) // However it ends, the caller has gone.
	ws.noteClosing(errHungUp)
	s.caller.stopWriting()
	ws.endCalls()
}

func (ws *socket) noteClosing(reason *fault.Fault) {
	ws.mu.Lock()
	defer ws.mu.Unlock()

	switch {
	case ws.closing != nil:
	case ws.opening.relay.ctx.Err() != nil:
		ws.closing = errClosed
	default:
		ws.closing = reason
	}
}

// cut breaks the connection with no close frame, once what has been passed on is written.
func (ws *socket) cut() {
	ws.noteClosing(errCut)
	_ = ws.toCaller.Flush() // The connection ends either way.

	ws.opening.conn.stopWriting()
	if ws.agent != nil {
		drop(ws.agent)
	}
}

// endCalls ends the calls that are still open when the socket has ended.
func (ws *socket) endCalls() {
	ws.mu.Lock()
	ws.report()
	for _, call := range ws.openCalls() {
		ws.end(call, ws.closing)
	}
	ws.mu.Unlock()

	ws.plans.Wait()
}
