// Package socket is the server's end of a WebSocket that carries text messages.
package socket

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/gorilla/websocket"

	"a2adesk/core/base/limit"
)

// Options says how to accept a socket.
type Options struct {
	// Subprotocol, if not empty, is one that the client must ask for.
	Subprotocol string
	// PingEvery is 30 seconds unless set. A client has a third as long again to answer.
	PingEvery time.Duration
}

// Conn is an open socket.
type Conn struct {
	ws       *websocket.Conn
	patience time.Duration
	writing  sync.Mutex
}

// Serve upgrades a request and runs talk on it. The context ends, and the socket closes, when talk
// returns or the request's context ends.
func Serve(w http.ResponseWriter, r *http.Request, options Options, talk func(context.Context, *Conn)) {
	var upgrader websocket.Upgrader
	if wanted := options.Subprotocol; wanted != "" {
		if !slices.Contains(websocket.Subprotocols(r), wanted) {
			http.Error(w, "Open a WebSocket with the subprotocol "+wanted+".", http.StatusBadRequest)
			return
		}
		upgrader.Subprotocols = []string{wanted}
	}

	ws, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // The upgrader has answered.
	}

	interval := cmp.Or(options.PingEvery, 30*time.Second)
	c := &Conn{ws: ws, patience: interval + interval/3}
	ws.SetReadLimit(int64(limit.Frame.Bytes))
	ws.SetPongHandler(func(string) error { return c.extend() })

	ctx, cancel := context.WithCancel(r.Context())
	var pinging sync.WaitGroup
	defer pinging.Wait()
	defer cancel()

	pinging.Go(func() { c.keepAlive(ctx, interval) })
	talk(ctx, c)
}

func (c *Conn) extend() error { return c.ws.SetReadDeadline(time.Now().Add(c.patience)) }

func (c *Conn) keepAlive(ctx context.Context, interval time.Duration) {
	for {
		select {
		case <-ctx.Done():
			c.close(websocket.CloseGoingAway, "")
			return
		case <-time.After(interval):
			c.control(websocket.PingMessage, nil)
		}
	}
}

// control ignores a failure, which Messages soon meets as well.
func (c *Conn) control(kind int, data []byte) {
	_ = c.ws.WriteControl(kind, data, time.Now().Add(time.Second))
}

func (c *Conn) close(code int, reason string) {
	c.control(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason))
	_ = c.ws.Close() // It may be closed already.
}

// Messages yields what the client sends, until the socket closes. A message that is not text closes it.
func (c *Conn) Messages(yield func([]byte) bool) {
	for c.extend() == nil {
		kind, message, err := c.ws.ReadMessage()
		switch {
		case err != nil:
		case kind != websocket.TextMessage:
			c.close(websocket.CloseUnsupportedData, "Send text messages.")
		case !utf8.Valid(message):
			c.close(websocket.CloseInvalidFramePayloadData, "Send UTF-8.")
		case yield(message):
			continue
		}

		return
	}
}

// Send writes a message from any goroutine. If it cannot, the socket closes, which ends Messages.
func (c *Conn) Send(message []byte) {
	c.writing.Lock()
	defer c.writing.Unlock()

	if c.ws.SetWriteDeadline(time.Now().Add(c.patience)) != nil || c.ws.WriteMessage(websocket.TextMessage, message) != nil {
		_ = c.ws.Close() // It may be closed already.
	}
}
