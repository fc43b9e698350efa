package host

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host/socket"
	"a2adesk/core/spec/card"
)

// The A2A project's draft WebSocket binding, and its place under an agent.
const (
	socketBinding     = card.Binding("https://a2a-protocol.org/bindings/experimental-websocket/v1")
	socketSubprotocol = "a2a.v1"
	socketPath        = "/ws"
)

// newSocketHandler passes each message to the SDK's JSON-RPC handler, whose methods and errors the binding shares.
func newSocketHandler(guard *Guard, handler a2asrv.RequestHandler, extended extendedCard) http.HandlerFunc {
	// Calls run outside the HTTP server's own recovery.
	rpc := a2asrv.NewJSONRPCHandler(handler, a2asrv.WithTransportPanicHandler(func(any) error { return a2a.ErrInternalError }))
	// Each call is checked, since a token may expire while the socket is open.
	rpc = guard.identifying(withoutPatch(extended.overRPC(a2a.Version, rpc)))
	return func(w http.ResponseWriter, r *http.Request) {
		if versionOf(r) != a2a.Version {
			http.Error(w, "Send A2A-Version: 1.0 with the upgrade, as a header or in the query.", http.StatusBadRequest)
			return
		}

		socket.Serve(w, r, socket.Options{Subprotocol: socketSubprotocol}, func(ctx context.Context, conn *socket.Conn) {
			m := &multiplexer{conn: conn, rpc: rpc, upgrade: r, inFlight: map[string]context.CancelFunc{}}
			ctx, cancel := context.WithCancel(ctx)
			defer m.calls.Wait()
			defer cancel()

			for message := range conn.Messages {
				m.receive(ctx, message)
			}
		})
	}
}

// multiplexer runs the calls of one socket side by side.
type multiplexer struct {
	conn    *socket.Conn
	rpc     http.Handler
	upgrade *http.Request
	calls   sync.WaitGroup

	mu sync.Mutex
	// inFlight holds, by id, what ws/CancelStream does to a call.
	inFlight map[string]context.CancelFunc
}

type socketCall struct {
	envelope
	ServiceParams map[string]string `json:"serviceParams"`
}

type streamRef struct {
	ID json.RawMessage `json:"id"`
}

// keyOf tells 1 from "1", but not two spellings of one string. It is empty for what cannot be an id.
func keyOf(id json.RawMessage) string {
	switch value, _ := jsondoc.Parse(string(id)); value.Kind() {
	case jsondoc.String:
		return `"` + value.Str()
	case jsondoc.Number:
		return value.String()
	}
	return ""
}

func (m *multiplexer) send(message envelope) { m.conn.Send(encode(message)) }

func (m *multiplexer) receive(ctx context.Context, message []byte) {
	var call socketCall
	switch err := json.Unmarshal(message, &call); {
	case err != nil && !json.Valid(message):
		m.send(failure(nil, parseError, "The message is not JSON: "+err.Error()))
	case call.ID == nil && call.Method != "":
		m.notify(call)
	case keyOf(call.ID) == "":
		m.send(failure(nil, invalidRequest, "Send one JSON-RPC object, whose id is a string or a number"))
	case err != nil:
		m.send(failure(call.ID, invalidRequest, "jsonrpc, method and each of the serviceParams must be strings"))
	default:
		m.start(ctx, call)
	}
}

// notify never answers, whatever is wrong with a notification.
func (m *multiplexer) notify(call socketCall) {
	var stream streamRef
	if call.Method != "ws/CancelStream" || json.Unmarshal(call.Params, &stream) != nil {
		return
	}

	m.mu.Lock()
	defer m.mu.Unlock()

	if cancel := m.inFlight[keyOf(stream.ID)]; cancel != nil {
		cancel()
	}
}

func (m *multiplexer) start(open context.Context, call socketCall) {
	header, distinct := call.header(m.upgrade)
	if !distinct {
		m.send(failure(call.ID, invalidRequest, "Two of the serviceParams differ only in case"))
		return
	}

	ctx, cancel := context.WithCancel(open)
	key := keyOf(call.ID)
	cancelStream := cancel
	if !call.streams() {
		cancelStream = nil
	}

	if !m.claim(key, cancelStream) {
		cancel()
		m.send(failure(call.ID, invalidRequest, "A request with this id is still in flight"))
		return
	}

	m.calls.Go(func() {
		defer cancel()

		last := relay(ctx, m.rpc, call, m.upgrade.URL, header, m.send)
		m.release(key) // Before the client hears of the end, and may use the id again.
		if open.Err() == nil {
			m.send(last)
		}
	})
}

func (m *multiplexer) claim(key string, cancelStream context.CancelFunc) bool {
	m.mu.Lock()
	defer m.mu.Unlock()

	_, taken := m.inFlight[key]
	if !taken {
		m.inFlight[key] = cancelStream
	}
	return !taken
}

func (m *multiplexer) release(key string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.inFlight, key)
}
