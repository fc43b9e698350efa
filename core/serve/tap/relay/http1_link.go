package relay

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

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
