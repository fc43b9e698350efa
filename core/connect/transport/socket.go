package transport

import (
	"bytes"
	"cmp"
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
)

// PingEvery is how often a socket is pinged. One that says nothing from one ping to the next is dead.
// Tests shorten it.
var PingEvery = 20 * time.Second

// Socket is a WebSocket that notices when the other end has gone.
type Socket struct {
	conn    *websocket.Conn
	address *url.URL
	buffer  bytes.Buffer
	writing sync.Mutex
	// quiet is set by each ping, and cleared by anything that arrives.
	quiet, dead atomic.Bool
	closed      context.Context
	stop        context.CancelFunc
}

// Dial opens a WebSocket. The response is there whenever one came, even with an error.
func (c *Client) Dial(ctx context.Context, address *url.URL, header http.Header) (*Socket, *http.Response, error) {
	header.Set("User-Agent", cmp.Or(header.Get("User-Agent"), c.userAgent))
	dialer := websocket.Dialer{
		NetDialContext: c.route.tunnel(strings.Replace(address.Scheme, "ws", "http", 1)), TLSClientConfig: c.route.tls, HandshakeTimeout: limit.Connect, ReadBufferSize: readSize,
	}
	ctx, asked := noteAsking(ctx)
	conn, response, err := dialer.DialContext(ctx, address.String(), header)
	switch {
	case errors.Is(err, websocket.ErrBadHandshake):
		body, _ := io.ReadAll(response.Body) // The library has kept the start of it.
		response.Request = &http.Request{URL: address}
		return nil, response, Refusal(response, body)
	case err != nil && asked.Load() && ctx.Err() == nil:
		return nil, response, explainAsked(address, err, false)
	case err != nil:
		return nil, response, Explain(address, err)
	}

	s := &Socket{conn: conn, address: address}
	s.closed, s.stop = context.WithCancel(context.Background())
	conn.SetReadLimit(int64(limit.Frame.Bytes))

	conn.SetPongHandler(func(string) error {
		s.quiet.Store(false)
		return nil
	})

	go s.watch(PingEvery)
	return s, response, nil
}

func (s *Socket) watch(every time.Duration) {
	ticker := time.NewTicker(every)
	defer ticker.Stop()

	for {
		select {
		case <-s.closed.Done():
			return
		case <-ticker.C:
		}

		if s.quiet.Swap(true) {
			s.dead.Store(true)
			_ = s.conn.Close() // Read reports it.
			return
		}

		_ = s.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(every)) // The missing pong will tell.
	}
}

// Write sends a text message. Its error is a *fault.Fault.
func (s *Socket) Write(text string) error {
	s.writing.Lock()
	defer s.writing.Unlock()

	if err := s.conn.WriteMessage(websocket.TextMessage, []byte(text)); err != nil {
		return Explain(s.address, err)
	}
	return nil
}

// heard counts each piece of a message as a sign of life, since a pong has to wait behind a large one.
type heard struct {
	io.Reader
	quiet *atomic.Bool
}

func (h heard) Read(p []byte) (int, error) {
	h.quiet.Store(false)
	return h.Reader.Read(p)
}

// ErrClosed is what Read returns once the other end has said goodbye in good order.
var ErrClosed = fault.New(fault.Interrupted, "The agent closed the WebSocket")

// Read returns the next message, for one goroutine at a time. Its error is a *fault.Fault.
func (s *Socket) Read() (string, error) {
	_, message, err := s.conn.NextReader()
	s.buffer.Reset()
	if err == nil {
		_, err = s.buffer.ReadFrom(heard{message, &s.quiet})
	}

	goodbye, _ := errors.AsType[*websocket.CloseError](err)
	switch {
	case err == nil:
		return s.buffer.String(), nil
	case s.dead.Load():
		return "", fault.New(fault.Interrupted, "%s stopped answering pings", s.address.Host)
	case errors.Is(err, websocket.ErrReadLimit):
		err = &limit.Error{Size: limit.Frame}
	case goodbye == nil:
	case goodbye.Code == websocket.CloseNormalClosure || goodbye.Code == websocket.CloseNoStatusReceived:
		return "", ErrClosed
	case goodbye.Code == websocket.CloseAbnormalClosure:
		err = io.EOF
	}

	return "", Explain(s.address, err)
}

// Close says goodbye and hangs up. Any goroutine may call it, more than once.
func (s *Socket) Close() {
	s.stop()
	_ = s.conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""), time.Now().Add(time.Second))
	_ = s.conn.Close() // It is gone either way.
}
