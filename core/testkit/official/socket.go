package official

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"a2adesk/core/base/jsondoc"
)

const socketBinding = "https://a2a-protocol.org/bindings/experimental-websocket/v1"

// socketTransport sends each request of the SDK's JSON-RPC client over a new WebSocket. The SDK has no client for
// that binding.
type socketTransport struct{}

func (socketTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	call, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}

	dialer := websocket.Dialer{Subprotocols: []string{"a2a.v1"}}
	conn, handshake, err := dialer.DialContext(r.Context(), r.URL.String(), r.Header)
	if errors.Is(err, websocket.ErrBadHandshake) {
		return handshake, nil
	}
	if err != nil {
		return nil, err
	}

	isStream := strings.Contains(r.Header.Get("Accept"), "text/event-stream")
	contentType := "application/json"
	if isStream {
		contentType = "text/event-stream"
	}

	response := &http.Response{
		StatusCode: http.StatusOK,
		Header:     http.Header{"Content-Type": {contentType}},
		Body:       &socketBody{conn: conn, isStream: isStream},
	}
	return response, conn.WriteMessage(websocket.TextMessage, call)
}

// socketBody reads the replies to one call as an HTTP body.
type socketBody struct {
	conn     *websocket.Conn
	isStream bool

	ended  bool
	unread bytes.Buffer
}

func (b *socketBody) Read(p []byte) (int, error) {
	if b.unread.Len() == 0 && !b.ended {
		_, message, err := b.conn.ReadMessage()
		if err != nil {
			return 0, err
		}

		reply, _ := jsondoc.ParseFile(message)
		if reply.Get("method").Str() == "ws/StreamEnd" {
			return 0, io.EOF
		}

		b.ended = !b.isStream || reply.Get("error") != nil
		if b.isStream {
			message = fmt.Appendf(nil, "data: %s\n\n", message)
		}

		b.unread.Write(message)
	}

	return b.unread.Read(p)
}

func (b *socketBody) Close() error { return b.conn.Close() }

// Socket is a WebSocket on which any failure fails the test.
type Socket struct {
	*websocket.Conn
	t *testing.T
}

// OpenSocket opens a WebSocket at an http URL, and closes it when the test ends.
func OpenSocket(t *testing.T, url string, subprotocols ...string) Socket {
	t.Helper()
	return OpenSocketWithHeader(t, url, nil, subprotocols...)
}

// OpenSocketWithHeader is like OpenSocket, but sends headers with the upgrade request.
func OpenSocketWithHeader(t *testing.T, url string, header http.Header, subprotocols ...string) Socket {
	t.Helper()

	dialer := websocket.Dialer{Subprotocols: subprotocols}
	socketURL := strings.Replace(url, "http", "ws", 1)
	conn, _, err := dialer.DialContext(t.Context(), socketURL, header) //nolint:bodyclose // The dialer has read it.
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })

	if err := conn.SetReadDeadline(time.Now().Add(time.Minute)); err != nil {
		t.Fatal(err)
	}

	return Socket{Conn: conn, t: t}
}

// Send sends a text message.
func (s Socket) Send(text string) {
	s.t.Helper()
	if err := s.WriteMessage(websocket.TextMessage, []byte(text)); err != nil {
		s.t.Fatal(err)
	}
}

// ReadNext reads a JSON message.
func (s Socket) ReadNext() *jsondoc.Value {
	s.t.Helper()
	_, message, err := s.ReadMessage()
	if err != nil {
		s.t.Fatal(err)
	}
	return jsondoc.MustParse(string(message))
}

// ExpectClose reads until the socket closes, and checks the close code.
func (s Socket) ExpectClose(code int) {
	s.t.Helper()
	var err error
	for err == nil {
		_, _, err = s.ReadMessage()
	}

	if !websocket.IsCloseError(err, code) {
		s.t.Errorf("got %v, want close code %d", err, code)
	}
}
