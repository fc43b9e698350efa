package relay

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"a2adesk/core/base/limit"
	"a2adesk/core/serve/tap/relay/http1"
	"a2adesk/core/serve/tap/relay/peer"
)

const (
	callerBufferBytes = 8 << 10
	// lingerTime is how long a caller's last bytes are waited for. Closing with some unread would reset the connection,
	// and the caller could lose its answer.
	lingerTime = time.Second
)

// proxyHeaders are meant for the next hop alone.
var proxyHeaders = []string{"Proxy-Authorization", "Proxy-Connection"}

// http1Side serves one connection in HTTP/1. Its goroutine reads the requests and writes them to the agent, on a link
// that no other caller shares. The link's own goroutine passes the answers back. So neither waits for the other
// during a call, and each notices at once when its end hangs up.
type http1Side struct {
	relay  *Relay
	caller *callerConn
	link   *link
	// held is the request as it is to be sent.
	held bytes.Buffer

	// agentProcess is that of processUpstream, when the link to it was last new.
	agentProcess    *peer.Process
	processUpstream *upstream
}

// http1Exchange is an exchange in HTTP/1.
type http1Exchange struct {
	exchange
	conn *callerConn
	head *http1.Head
	body *http1.Body
	// hasContinued is set if the relay itself has told the caller to send its body.
	hasContinued bool
	isUpgrade    bool
	// isAnswering is set once the head of the agent's answer has come.
	isAnswering atomic.Bool
	// wroteAfterHangUp is set if some of the answer was written to a caller that had gone.
	wroteAfterHangUp bool

	// done is closed when the link has finished with the exchange, and has set the fields after it.
	done chan struct{}
	// keepsOpen is set if the connection can carry another request.
	keepsOpen bool
	// handshake is the response that has made the connection a WebSocket.
	handshake *http.Response
}

func (s *http1Side) serve() {
	for s.serveRequest() {
		if s.held.Cap() > limit.KeptBuffer {
			s.held = bytes.Buffer{}
		}
	}

	s.dropLink()
	s.caller.stopWriting()
	_, _ = io.Copy(io.Discard, s.caller.in) // Any error ends it as well.
	drop(s.caller)
}

// stopWriting tells the caller that nothing more will come, and soon ends any read.
func (c *callerConn) stopWriting() {
	closeWrite(c.Conn)
	_ = c.SetReadDeadline(time.Now().Add(lingerTime)) // It fails only on a closed connection.
}

func closeWrite(conn net.Conn) {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite() // It fails only if the other end has gone.
	}
}

// passClose closes a connection, or only stops writing to it.
func passClose(conn net.Conn, isWhole bool) {
	if isWhole {
		drop(conn)
	} else {
		closeWrite(conn)
	}
}

// serveRequest reports whether another request may follow.
func (s *http1Side) serveRequest() bool {
	x, err := s.readRequest()
	if errors.Is(err, http1.ErrMalformed) {
		x.send(textResponse(http.StatusBadRequest, "The tap cannot pass on "+err.Error()+"."))
	}
	if err != nil {
		return false
	}

	if refusal := x.route(x.head.Target); refusal != nil {
		x.keepsOpen = x.mayKeepOpen()
		return x.send(refusal) && x.keepsOpen
	}

	s.held.Reset()
	x.body.Copy = &s.held
	if x.endpoint != nil {
		s.beginCall(x)
	}

	x.keepsOpen = x.mayKeepOpen()
	if hasEnded, isWhole := x.holdsBack(); hasEnded {
		return isWhole && x.keepsOpen
	}
	return s.forward(x)
}

// readRequest returns an exchange that can be answered, even with an error.
func (s *http1Side) readRequest() (*http1Exchange, error) {
	x := &http1Exchange{conn: s.caller}
	x.relay = s.relay
	x.caller = &http1Writer{request: x}

	var err error
	x.head, err = http1.ReadRequest(s.caller.in)
	if err != nil {
		return x, err
	}

	x.started = time.Now()
	x.method = x.head.Method
	x.header = x.head.Header()
	x.isUpgrade = x.method == http.MethodGet && x.head.HasToken("Upgrade", "websocket")

	if hosts := x.header["Host"]; len(hosts) == 1 {
		x.authority = hosts[0]
	}
	delete(x.header, "Host")

	x.body, err = http1.RequestBody(x.head, s.caller.in)
	return x, err
}

// mayKeepOpen reports whether the request leaves its connection fit for another.
func (x *http1Exchange) mayKeepOpen() bool {
	return x.body.HasEnded() && x.head.Protocol == "HTTP/1.1" && !x.head.Closes()
}

// beginCall reads a call's body, which the director needs before the agent is given any of it.
func (s *http1Side) beginCall(x *http1Exchange) {
	if !x.body.HasEnded() && x.head.HasToken("Expect", "100-continue") {
		x.hasContinued = true
		_, _ = io.WriteString(s.caller, "HTTP/1.1 100 Continue\r\n\r\n") // The next read reports a failure.
	}

	x.ends = s.processes(x.to.upstream)
	x.begin(readRequestText(x.body, x.header))
}

func (s *http1Side) processes(to *upstream) processes {
	if s.processUpstream != to || s.link == nil || s.link.isBroken() {
		s.processUpstream = to
		s.agentProcess = to.server.Process()
	}

	return processes{caller: s.caller.peer.Process(), agent: s.agentProcess}
}

// forward sends a request to the agent, and waits until it has been answered.
func (s *http1Side) forward(x *http1Exchange) bool {
	if x.socketEndpoint() != nil {
		x.ends = s.processes(x.to.upstream)
	}

	x.done = make(chan struct{})
	head := x.headForAgent()

	if err := s.handToLink(x); err != nil {
		if x.socketEndpoint() != nil && s.relay.hasMocks() {
			s.serveSocketAlone(x, err)
			return false
		}

		x.observeFailedHandshake()
		return x.answerFailure(err) && x.keepsOpen
	}

	x.held.Store(int64(time.Since(x.started)))
	err := s.link.send(head, s.held.Bytes(), x.body)
	isSent := err == nil
	if isSent {
		_, err = s.caller.in.Peek(1)
	}
	if err != nil {
		s.passEnd(x, err)
	}

	<-x.done
	if x.handshake != nil {
		s.serveSocket(x)
	}
	return x.keepsOpen && isSent
}

// headForAgent returns the request's head with the few changes that the next hop needs.
func (x *http1Exchange) headForAgent() *http1.Head {
	head := x.head
	head.SetTarget(x.to.path + x.to.query)
	head.Set("Host", x.to.url.Host)
	head.Delete(proxyHeaders...)

	if x.carriesCard() {
		head.Delete(encodingHeaders...)
	}

	// After any other upgrade, such as Java's to h2c, the relay could neither see the calls nor keep them to the agent.
	if !x.isUpgrade && x.header["Upgrade"] != nil {
		head.Delete("Upgrade", "Http2-Settings")
		if !head.Closes() {
			head.Delete("Connection")
		}
	}

	return head
}

// passEnd lets the agent know that nothing more will come from the caller.
func (s *http1Side) passEnd(x *http1Exchange, err error) {
	select {
	case <-x.done:
		return
	default:
	}

	switch {
	case errors.Is(err, errAgentNotReading), errors.Is(err, os.ErrDeadlineExceeded), errors.Is(err, net.ErrClosed):
		// It is not the caller's doing, and the link knows why.
	case errors.Is(err, http1.ErrMalformed):
		closeWrite(s.link.conn)
	case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		x.hasHungUp.Store(true)
		drop(s.link.conn)
	default:
		// A caller that only stops writing usually does so straight after its request.
		hasClosed, isKnown := peer.HasClosed(s.caller)
		x.hasHungUp.Store(hasClosed || (!isKnown && x.isAnswering.Load()))

		passClose(s.link.conn, hasClosed)
	}
}
