package socket

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"a2adesk/core/testkit/official"
)

func TestASocketLastsAsLongAsItsPingsAreAnswered(t *testing.T) {
	const answered = 3
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		Serve(w, r, Options{PingInterval: 600 * time.Millisecond}, func(_ context.Context, conn *Conn) {
			for message := range conn.Messages {
				conn.Send(message)
			}
		})
	}))
	defer server.Close()

	ws := official.OpenSocket(t, server.URL)
	pings := 0
	pong := ws.PingHandler()
	ws.SetPingHandler(func(data string) error {
		pings++
		if pings > answered {
			return nil
		}
		return pong(data)
	})

	ws.ExpectClose(websocket.CloseGoingAway)
	if pings <= answered {
		t.Errorf("closed after %d pings", pings)
	}
}
