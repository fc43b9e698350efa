// Package socket is the server's end of a WebSocket that carries text messages.
package socket

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/gorilla/websocket"

	"a2adesk/core/base/limit"
)

const (
	pingInterval = 30 * time.Second
	// timeout bounds each read and each write. It gives a client 10 seconds to answer a ping.
	timeout = pingInterval + 10*time.Second
)

// Options configure a socket.
type Options struct {
	// Subprotocol, if set, is a subprotocol that the client must ask for.
	Subprotocol string
}

// Conn is an open socket.
type Conn struct {
	ws      *websocket.Conn
	writeMu sync.Mutex
}

// Serve upgrades a request and runs handle on the socket. When handle returns or the request's context ends, the
// socket closes and the context given to handle ends.
func Serve(w http.ResponseWriter, r *http.Request, options Options, handle func(context.Context, *Conn)) {
	var upgrader websocket.Upgrader
	if required := options.Subprotocol; required != "" {
		if !slices.Contains(websocket.Subprotocols(r), required) {
			http.Error(w, "Open a WebSocket with the subprotocol "+required+".", http.StatusBadRequest)
			return
		}
		upgrader.Subprotocols = []string{required}
	}

	ws, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // The upgrader has already sent an error response.
	}

	c := &Conn{ws: ws}
	ws.SetReadLimit(int64(limit.Frame.Bytes))
	ws.SetPongHandler(func(string) error { return c.extendReadDeadline() })

	ctx, cancel := context.WithCancel(r.Context())
	var pinger sync.WaitGroup
	defer pinger.Wait()
	defer cancel()

	pinger.Go(func() { c.keepAlive(ctx) })
	handle(ctx, c)
}

// Messages yields the client's messages until the socket closes. A message that is not text closes it.
func (c *Conn) Messages(yield func([]byte) bool) {
	for {
		message, ok := c.readText()
		if !ok || !yield(message) {
			return
		}
	}
}

// Send writes a message, and is safe for concurrent use. If the write fails, it closes the socket, which ends
// Messages.
func (c *Conn) Send(message []byte) {
	c.writeMu.Lock()
	defer c.writeMu.Unlock()

	if err := c.writeText(message); err != nil {
		_ = c.ws.Close() // It may be closed already.
	}
}

func (c *Conn) readText() (message []byte, ok bool) {
	if err := c.extendReadDeadline(); err != nil {
		return nil, false
	}

	kind, message, err := c.ws.ReadMessage()
	if err != nil {
		return nil, false
	}

	if kind != websocket.TextMessage {
		c.close(websocket.CloseUnsupportedData, "Send text messages.")
		return nil, false
	}
	if !utf8.Valid(message) {
		c.close(websocket.CloseInvalidFramePayloadData, "Send UTF-8.")
		return nil, false
	}
	return message, true
}

func (c *Conn) writeText(message []byte) error {
	if err := c.ws.SetWriteDeadline(time.Now().Add(timeout)); err != nil {
		return err
	}
	return c.ws.WriteMessage(websocket.TextMessage, message)
}

func (c *Conn) extendReadDeadline() error {
	return c.ws.SetReadDeadline(time.Now().Add(timeout))
}

// keepAlive sends pings until ctx ends, and then closes the socket.
func (c *Conn) keepAlive(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			c.close(websocket.CloseGoingAway, "")
			return
		case <-time.After(pingInterval):
			c.writeControl(websocket.PingMessage, nil)
		}
	}
}

// writeControl ignores a failure, because the next read in Messages soon fails too.
func (c *Conn) writeControl(kind int, data []byte) {
	_ = c.ws.WriteControl(kind, data, time.Now().Add(time.Second))
}

func (c *Conn) close(code int, reason string) {
	c.writeControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason))
	_ = c.ws.Close() // It may be closed already.
}
