package socket

import (
	"bufio"
	"context"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"

	"github.com/gorilla/websocket"
)

// pipeWriter hands one end of a pipe to a WebSocket.
type pipeWriter struct {
	http.ResponseWriter
	conn net.Conn
}

func (w pipeWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	return w.conn, bufio.NewReadWriter(bufio.NewReader(w.conn), bufio.NewWriter(w.conn)), nil
}

// The test runs on a fake clock, and so over a pipe, because a slow machine would answer a ping too late.
func TestASocketLastsAsLongAsItsPingsAreAnswered(t *testing.T) {
	const answered = 3

	synctest.Test(t, func(t *testing.T) {
		serverEnd, clientEnd := net.Pipe()
		go func() {
			r, err := http.ReadRequest(bufio.NewReader(serverEnd))
			if err != nil {
				t.Error(err)
				return
			}

			w := pipeWriter{ResponseWriter: httptest.NewRecorder(), conn: serverEnd}
			Serve(w, r, Options{}, func(_ context.Context, conn *Conn) {
				for message := range conn.Messages {
					conn.Send(message)
				}
			})
		}()

		dialer := websocket.Dialer{NetDial: func(string, string) (net.Conn, error) { return clientEnd, nil }}
		ws, _, err := dialer.Dial("ws://localhost", nil) //nolint:bodyclose // The dialer has read it.
		if err != nil {
			t.Fatal(err)
		}
		defer ws.Close()

		pings := 0
		pong := ws.PingHandler()
		ws.SetPingHandler(func(data string) error {
			pings++
			if pings > answered {
				return nil
			}
			return pong(data)
		})

		_, _, err = ws.ReadMessage()
		if !websocket.IsCloseError(err, websocket.CloseGoingAway) || pings != answered+1 {
			t.Errorf("got %v after %d pings", err, pings)
		}
	})
}
