package client_test

import (
	"testing"

	"github.com/gorilla/websocket"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
)

func TestNotificationsAreIgnored(t *testing.T) {
	target := socketAgent(t, client.Subprotocol, func(conn *websocket.Conn, _ int) {
		request := next(conn)
		say(conn, `{"jsonrpc":"2.0","method":"ws/ReauthenticationRequired","params":{"expiresAt":"2099-01-01T00:00:00Z"}}`)
		say(conn, `{"jsonrpc":"2.0","id":null,"method":"x/News","params":{"error":"none"}}`)
		say(conn, `{"jsonrpc":"2.0","method":"ws/StreamEnd","params":{"id":"of no stream"}}`)
		say(conn, `{"jsonrpc":"2.0","id":%s,"result":%s}`, request.Get("id"), agenttest.Task("COMPLETED"))
		next(conn)
	})

	frames, err := exchange(t.Context(), newClient(t), target, protocol.Send, "", func() {})
	if err != nil || len(frames) != 1 {
		t.Errorf("got %q, %v", frames, err)
	}
}

func closeWith(code int) func(*websocket.Conn, int) {
	return func(conn *websocket.Conn, _ int) {
		next(conn)
		_ = conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, "because"))
		next(conn)
	}
}

func refuseWith(reason string) func(*websocket.Conn, int) {
	return func(conn *websocket.Conn, _ int) {
		say(conn, `{"id":%s,"error":{"code":-32000,"message":"No","data":[{"reason":%q}]}}`, next(conn).Get("id"), reason)
		next(conn)
	}
}

func TestASocketsRefusalsAreNamed(t *testing.T) {
	for name, c := range map[string]struct {
		talk     func(*websocket.Conn, int)
		code     fault.Code
		inFlight bool
	}{
		"4001":            {talk: closeWith(4001), code: fault.SignInNeeded, inFlight: true},
		"4002":            {talk: closeWith(4002), code: protocol.VersionNotSupported},
		"1011":            {talk: closeWith(1011), code: fault.Interrupted},
		"expired":         {talk: refuseWith("WS_CREDENTIALS_EXPIRED"), code: fault.SignInNeeded, inFlight: true},
		"unauthenticated": {talk: refuseWith("WS_UNAUTHENTICATED"), code: fault.SignInNeeded},
		"denied":          {talk: refuseWith("WS_PERMISSION_DENIED"), code: fault.SignInNeeded},
	} {
		target := socketAgent(t, client.Subprotocol, c.talk)
		_, err := exchange(t.Context(), newClient(t), target, protocol.Send, "", func() {})

		if failure := fault.From(err); failure == nil || failure.Code != c.code || failure.InFlight != c.inFlight {
			t.Errorf("%s: got %#v", name, failure)
		}
	}
}
