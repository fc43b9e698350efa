package relay

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/serve/tap/relay/http1"
)

const agentBufferBytes = 32 << 10

// errAgentNotReading ends the sending of a request. The agent may have answered it early.
var errAgentNotReading = errors.New("the agent has stopped reading")

// link is a connection to the agent in HTTP/1.
type link struct {
	upstream *upstream
	conn     net.Conn
	in       *bufio.Reader
	// stopWatching lets the connection outlive the relay, so it is called only once that is closed.
	stopWatching func() bool
	// toAgent and toCaller belong to the caller's goroutine and to the link's.
	toAgent  headWriter
	toCaller headWriter

	mu sync.Mutex
	// waiting is the exchange whose answer comes next.
	waiting  *http1Exchange
	hasEnded bool
}

// handToLink has a link wait for the answer to an exchange. If the last link has ended, nothing has been sent on it.
func (s *http1Side) handToLink(x *http1Exchange) error {
	if s.link != nil && s.link.upstream == x.to.upstream && s.link.expect(x) {
		return nil
	}
	s.dropLink()

	conn, err := s.relay.transport.Connect(s.relay.ctx, x.to.url)
	if err != nil {
		return err
	}
	if err := s.relay.refuseSelf(conn); err != nil {
		drop(conn)
		return err
	}

	s.link = &link{
		upstream:     x.to.upstream,
		conn:         conn,
		in:           bufio.NewReaderSize(conn, agentBufferBytes),
		stopWatching: context.AfterFunc(s.relay.ctx, func() { drop(conn) }),
		toAgent:      headWriter{conn: conn, failure: errAgentNotReading},
		toCaller:     headWriter{conn: s.caller.Conn, failure: errHungUp},
		waiting:      x,
	}
	s.relay.work.Go(s.link.passAnswers)

	return nil
}

func (s *http1Side) dropLink() {
	if s.link != nil {
		drop(s.link.conn)
		s.link.stopWatching()
		s.link = nil
	}
}

func (l *link) expect(x *http1Exchange) bool {
	l.mu.Lock()
	defer l.mu.Unlock()

	l.waiting = x
	return !l.hasEnded
}

// take returns the exchange that is waiting. If there is none, the agent has closed or has spoken out of turn.
func (l *link) take() *http1Exchange {
	l.mu.Lock()
	defer l.mu.Unlock()

	x := l.waiting
	l.waiting = nil
	l.hasEnded = x == nil

	return x
}

func (l *link) markEnded() {
	l.mu.Lock()
	defer l.mu.Unlock()

	l.hasEnded = true
}

func (l *link) isBroken() bool {
	l.mu.Lock()
	defer l.mu.Unlock()

	return l.hasEnded
}

// send writes a request's head with the part of its body that has been held, and then the rest as it comes.
func (l *link) send(head *http1.Head, held []byte, body *http1.Body) error {
	l.toAgent.head = head.AppendTo(l.toAgent.head)
	if _, err := l.toAgent.Write(held); err != nil || body.HasEnded() {
		return err
	}

	body.Copy = &l.toAgent
	_, err := io.Copy(io.Discard, body)
	return err
}

func (l *link) passAnswers() {
	for {
		_, err := l.in.Peek(1)
		x := l.take()
		if x == nil {
			drop(l.conn)
			return
		}

		isReusable := l.passAnswer(x, err)
		if !isReusable {
			l.markEnded()
		}

		// Each of these wakes the caller's goroutine, which is reading.
		switch {
		case x.handshake != nil:
			_ = x.conn.SetReadDeadline(time.Now()) // It fails only on a closed connection.
		case !x.keepsOpen:
			x.conn.stopWriting()
		}

		if !isReusable && x.handshake == nil {
			drop(l.conn)
		}

		close(x.done)
		if !isReusable {
			return
		}
	}
}

// passAnswer passes on the answer to an exchange, or the error that came instead. It reports whether the link can
// carry another.
func (l *link) passAnswer(x *http1Exchange, err error) bool {
	var head *http1.Head
	if err == nil {
		head, err = l.readFinalHead(x)
	}
	if err != nil || head.Status != http.StatusSwitchingProtocols {
		x.observeFailedHandshake()
	}
	if errors.Is(err, http1.ErrMalformed) {
		err = fault.New(fault.BadReply, "%s sent %v", l.upstream.url.Host, err)
	}
	if err != nil {
		x.answerFailure(err)
		return false
	}

	x.isAnswering.Store(true)
	body := http1.ResponseBody(head, x.method, l.in)
	response := &http.Response{
		Proto:         head.Protocol,
		Status:        statusText(head.Status),
		StatusCode:    head.Status,
		Header:        head.Header(),
		ContentLength: -1,
	}
	response.Body = &agentBody{Body: body, response: response}

	if head.Status == http.StatusSwitchingProtocols {
		l.passUpgrade(x, head, response)
		return false
	}

	var isWhole bool
	if x.carriesCard() || x.plan.Cuts {
		isWhole = x.answer(response) && x.head.Protocol == "HTTP/1.1"
	} else {
		isWhole = l.passVerbatim(x, head, response, body) && !head.Closes() && !body.LastsUntilClose()
	}

	x.keepsOpen = isWhole && !x.head.Closes()
	return x.keepsOpen && body.HasEnded() && !head.Closes()
}

// readFinalHead passes on any interim responses, and returns the head that follows them.
func (l *link) readFinalHead(x *http1Exchange) (*http1.Head, error) {
	for {
		head, err := http1.ReadResponse(l.in)
		if err != nil || head.Status >= http.StatusOK || head.Status == http.StatusSwitchingProtocols {
			return head, err
		}

		if head.Status != http.StatusContinue || !x.hasContinued {
			if _, err := l.toCaller.Write(head.AppendTo(nil)); err != nil {
				return nil, err
			}
		}
	}
}

func (l *link) passUpgrade(x *http1Exchange, head *http1.Head, response *http.Response) {
	if !x.isUpgrade || x.observation != nil {
		x.answerFailure(fault.New(fault.BadReply, "%s switched protocols unasked", l.upstream.url.Host))
		return
	}

	if _, err := l.toCaller.Write(head.AppendTo(nil)); err == nil {
		x.handshake = response
	}
}

// passVerbatim passes a response on as it came, and reports whether it was whole.
func (l *link) passVerbatim(x *http1Exchange, head *http1.Head, response *http.Response, body *http1.Body) bool {
	x.rewriteLocations(response.Header, head.Set)
	l.toCaller.head = head.AppendTo(l.toCaller.head)
	body.Copy = &l.toCaller

	// The head goes with the start of the body, if that is here.
	var err error
	if l.in.Buffered() == 0 || body.HasEnded() {
		_, err = l.toCaller.Write(nil)
	} else {
		body.Prefetch()
	}
	if err == nil {
		err = x.follow(response, response.Body)
	}

	switch {
	case errors.Is(err, http1.ErrMalformed): // The caller may make more of it, and must see it either way.
		_, _ = l.toCaller.Write(nil)
		_, _ = io.Copy(&l.toCaller, l.in)
		err = fault.New(fault.BadReply, "%s sent %v", l.upstream.url.Host, err)
	case err != nil && body.LastsUntilClose():
		reset(x.conn.Conn) // Closing it would look like the end of the body.
	}

	x.end(err)
	return err == nil
}

func reset(conn net.Conn) {
	if tcp, ok := conn.(*net.TCPConn); ok {
		_ = tcp.SetLinger(0) // Failing that, it is closed in the usual way.
	}
	drop(conn)
}

// agentBody gives its response the trailers when it ends, as the body of net/http does.
type agentBody struct {
	*http1.Body
	response *http.Response
}

func (b *agentBody) Read(p []byte) (int, error) {
	n, err := b.Body.Read(p)
	if err != nil {
		b.response.Trailer = b.Trailer()
	}
	return n, err
}

func (b *agentBody) Close() error { return nil }

// headWriter writes a head together with the bytes that follow it, to save a system call.
type headWriter struct {
	conn net.Conn
	head []byte
	// failure stands for any error of the connection.
	failure error
}

func (w *headWriter) Write(p []byte) (int, error) {
	var err error
	switch {
	case len(w.head) > 0 && len(p) > agentBufferBytes:
		_, err = (&net.Buffers{w.head, p}).WriteTo(w.conn)
	case len(w.head) > 0:
		w.head = append(w.head, p...)
		_, err = w.conn.Write(w.head)
	case len(p) > 0:
		_, err = w.conn.Write(p)
	}

	w.head = w.head[:0]
	if err != nil {
		return 0, w.failure
	}
	return len(p), nil
}
