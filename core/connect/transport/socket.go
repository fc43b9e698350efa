package transport

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/spec/protocol"
)

// PingInterval is how often a socket is pinged. A socket that receives nothing between two pings is dead.
// Tests shorten it.
var PingInterval = 20 * time.Second

// ErrClosed is what Read returns once the other end has closed the socket normally.
var ErrClosed = fault.New(fault.Interrupted, "The agent closed the WebSocket")

// The close codes of A2A's WebSocket binding.
const (
	closeUnauthenticated     = 4001
	closeVersionNotSupported = 4002
)

// Socket is a WebSocket that notices when the other end has gone.
type Socket struct {
	conn    *websocket.Conn
	address *url.URL
	buffer  bytes.Buffer
	writeMu sync.Mutex

	// silent is set by each ping, and cleared by anything that arrives.
	silent      atomic.Bool
	dead        atomic.Bool
	stopPinging context.CancelFunc
}

// Dial opens a WebSocket. If a response came, it is returned even with an error.
func (c *Client) Dial(ctx context.Context, address *url.URL, header http.Header) (*Socket, *http.Response, error) {
	c.setUserAgent(header)

	httpScheme := strings.Replace(address.Scheme, "ws", "http", 1)
	dialer := websocket.Dialer{
		NetDialContext:   c.router.tunnelDialer(httpScheme),
		TLSClientConfig:  c.router.tls,
		HandshakeTimeout: limit.ConnectTimeout,
		ReadBufferSize:   readSize,
	}

	ctx, certificateRequested := trackCertificateRequest(ctx)
	conn, response, err := dialer.DialContext(ctx, address.String(), header)
	switch {
	case errors.Is(err, websocket.ErrBadHandshake):
		body, _ := io.ReadAll(response.Body) // The library has buffered the start of it.
		response.Request = &http.Request{URL: address}
		return nil, response, ExplainResponse(response, body)
	case err != nil && certificateRequested.Load() && ctx.Err() == nil:
		return nil, response, explainAfterCertificateRequest(address, err, false)
	case err != nil:
		return nil, response, Explain(address, err)
	}

	return newSocket(conn, address), response, nil
}

func newSocket(conn *websocket.Conn, address *url.URL) *Socket {
	ctx, cancel := context.WithCancel(context.Background())
	s := &Socket{conn: conn, address: address, stopPinging: cancel}

	conn.SetReadLimit(int64(limit.Frame.Bytes))
	conn.SetPongHandler(func(string) error {
		s.silent.Store(false)
		return nil
	})

	go s.keepAlive(ctx, PingInterval)
	return s
}

func (s *Socket) keepAlive(ctx context.Context, interval time.Duration) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()

	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}

		wasSilent := s.silent.Swap(true)
		if wasSilent {
			s.dead.Store(true)
			_ = s.conn.Close() // Read reports it.
			return
		}

		// If this fails, no pong comes, and the next tick notices.
		_ = s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(interval))
	}
}

// Write sends a text message. Its error is a *fault.Fault.
func (s *Socket) Write(text string) error {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()

	if err := s.conn.WriteMessage(websocket.TextMessage, []byte(text)); err != nil {
		return Explain(s.address, err)
	}

	return nil
}

// activityReader counts each piece of a message as a sign of life, since a pong waits behind a large message.
type activityReader struct {
	io.Reader
	silent *atomic.Bool
}

func (r activityReader) Read(p []byte) (int, error) {
	r.silent.Store(false)
	return r.Reader.Read(p)
}

// Read returns the next message. Only one goroutine may call it at a time. Its error is a *fault.Fault.
func (s *Socket) Read() (string, error) {
	_, message, err := s.conn.NextReader()
	s.buffer.Reset()
	if err != nil {
		return "", s.explainRead(err)
	}

	_, err = s.buffer.ReadFrom(activityReader{Reader: message, silent: &s.silent})
	if err != nil {
		return "", s.explainRead(err)
	}

	return s.buffer.String(), nil
}

func (s *Socket) explainRead(err error) *fault.Fault {
	if s.dead.Load() {
		return fault.New(fault.Interrupted, "%s stopped answering pings", s.address.Host)
	}
	if errors.Is(err, websocket.ErrReadLimit) {
		return Explain(s.address, &limit.Error{Size: limit.Frame})
	}

	if closeErr, ok := errors.AsType[*websocket.CloseError](err); ok {
		return ExplainClose(s.address, closeErr)
	}

	return Explain(s.address, err)
}

// ExplainClose returns the fault of a call that was open when the agent closed its WebSocket.
func ExplainClose(address *url.URL, closeErr *websocket.CloseError) *fault.Fault {
	closedFault := func(code fault.Code, reason string) *fault.Fault {
		return fault.New(code, "%s closed the WebSocket, as %s", address.Host, reason).WithDetails(closeErr.Error())
	}

	switch closeErr.Code {
	case websocket.CloseNormalClosure, websocket.CloseNoStatusReceived:
		return ErrClosed
	case websocket.CloseAbnormalClosure:
		return Explain(address, io.EOF)
	case closeUnauthenticated:
		failure := closedFault(fault.SignInNeeded, "it wants new credentials")
		failure.InFlight = true
		return failure
	case closeVersionNotSupported:
		return closedFault(protocol.VersionNotSupported, "it does not speak this A2A version")
	default:
		return Explain(address, closeErr)
	}
}

// Close sends a close message and closes the connection. Any goroutine may call it, more than once.
func (s *Socket) Close() {
	s.stopPinging()

	// The socket is unusable afterwards, whether or not these succeed.
	message := websocket.FormatCloseMessage(websocket.CloseNormalClosure, "")
	_ = s.conn.WriteControl(websocket.CloseMessage, message, time.Now().Add(time.Second))
	_ = s.conn.Close()
}
