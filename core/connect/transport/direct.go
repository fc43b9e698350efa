package transport

import (
	"bufio"
	"cmp"
	"context"
	"io"
	"math"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync/atomic"
	"time"
)

const (
	maxHeaderBytes = 1 << 20
	// maxDirectPause is the longest time between two requests for which the second is made directly. No one watches
	// an idle direct connection, so it must not rest long enough for the server to close it.
	maxDirectPause = 100 * time.Millisecond
)

// ForOneUser returns a client with the same settings and connections of its own, for one of many simultaneous users.
func (c *Client) ForOneUser() *Client {
	own := newClient(c.userAgent, c.router)
	own.http.Transport = &directTransport{router: c.router, standard: own.http.Transport.(*http.Transport)}

	return own
}

// directTransport makes plain HTTP/1.1 requests on the caller's goroutine, and keeps one connection for the next.
// The standard transport hands each request to two others, which doubles the cost of a call to a fast agent.
type directTransport struct {
	router router
	// standard takes what goes over TLS or through a proxy, and what comes after a pause.
	standard *http.Transport
	idle     atomic.Pointer[directConn]
	// lastStart is when the last request began, in Unix nanoseconds.
	lastStart atomic.Int64
}

type directConn struct {
	net.Conn
	host string
	// limited is under reader, and bounds a response's headers.
	limited   io.LimitedReader
	reader    *bufio.Reader
	writer    *bufio.Writer
	idleSince time.Time
}

// RoundTrip implements http.RoundTripper. Like the standard one, it never sends a message twice.
func (t *directTransport) RoundTrip(request *http.Request) (*http.Response, error) {
	now := time.Now().UnixNano()
	pause := time.Duration(now - t.lastStart.Swap(now))

	proxy, err := t.router.proxyFor(request.URL)
	if pause > maxDirectPause || request.URL.Scheme != "http" || proxy != nil || err != nil {
		return t.standard.RoundTrip(request)
	}

	ctx := request.Context()
	conn, err := t.connect(ctx, request)
	if err != nil {
		return nil, err
	}

	if trace := httptrace.ContextClientTrace(ctx); trace != nil && trace.GotConn != nil {
		trace.GotConn(httptrace.GotConnInfo{Conn: conn})
	}

	stopWatching := context.AfterFunc(ctx, conn.drop)
	response, err := conn.exchange(request)
	if err != nil {
		stopWatching()
		conn.drop()
		return nil, cmp.Or(context.Cause(ctx), err)
	}

	response.Body = &directBody{
		body:         response.Body,
		transport:    t,
		conn:         conn,
		mayReuse:     !response.Close,
		stopWatching: stopWatching,
	}

	return response, nil
}

func (t *directTransport) connect(ctx context.Context, request *http.Request) (*directConn, error) {
	if conn := t.idle.Swap(nil); conn != nil {
		if conn.host == request.URL.Host && time.Since(conn.idleSince) < maxDirectPause {
			return conn, nil
		}
		conn.drop()
	}

	dialed, err := t.router.dial(ctx, "tcp", HostPort(request.URL))
	if err != nil {
		return nil, err
	}

	conn := &directConn{Conn: dialed, host: request.URL.Host, writer: bufio.NewWriter(dialed)}
	conn.limited.R = dialed
	conn.reader = bufio.NewReader(&conn.limited)

	return conn, nil
}

// CloseIdleConnections is called by http.Client's.
func (t *directTransport) CloseIdleConnections() {
	t.keep(nil)
	t.standard.CloseIdleConnections()
}

func (t *directTransport) keep(conn *directConn) {
	if replaced := t.idle.Swap(conn); replaced != nil {
		replaced.drop()
	}
}

func (c *directConn) drop() { _ = c.Close() } // Nothing more is wanted of it.

// exchange reads the response even if the request could not be written whole, since a server may refuse it early.
func (c *directConn) exchange(request *http.Request) (*http.Response, error) {
	writeErr := cmp.Or(request.Write(c.writer), c.writer.Flush())

	c.limited.N = maxHeaderBytes
	for {
		response, err := http.ReadResponse(c.reader, request)
		if err != nil {
			return nil, cmp.Or(writeErr, err)
		}

		if response.StatusCode >= http.StatusOK {
			c.limited.N = math.MaxInt64
			response.Close = response.Close || writeErr != nil
			return response, nil
		}
	}
}

// directBody gives its connection back when it is closed, if it was read to its end.
type directBody struct {
	body      io.Reader
	transport *directTransport
	// conn is nil once the body is closed.
	conn         *directConn
	mayReuse     bool
	hasEnded     bool
	stopWatching func() bool
}

func (b *directBody) Read(buffer []byte) (int, error) {
	n, err := b.body.Read(buffer)
	b.hasEnded = err == io.EOF

	return n, err
}

func (b *directBody) Close() error {
	conn := b.conn
	b.conn = nil

	switch {
	case conn == nil:
	case b.stopWatching() && b.hasEnded && b.mayReuse && conn.reader.Buffered() == 0:
		conn.idleSince = time.Now()
		b.transport.keep(conn)
	default:
		conn.drop()
	}

	return nil
}
