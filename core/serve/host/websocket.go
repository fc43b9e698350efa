package host

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host/sdkfix"
	"a2adesk/core/serve/host/socket"
	"a2adesk/core/serve/host/wire"
	"a2adesk/core/spec/card"
)

// The A2A project's draft WebSocket binding, and its path under an agent.
const (
	socketBinding     = card.Binding("https://a2a-protocol.org/bindings/experimental-websocket/v1")
	socketSubprotocol = "a2a.v1"
	socketPath        = "/ws"
)

// newSocketHandler serves the WebSocket binding. It passes each message to the SDK's JSON-RPC handler, because
// the two bindings have the same methods and errors.
func newSocketHandler(guard *Guard, handler a2asrv.RequestHandler, extended sdkfix.VerbatimExtendedCard) http.Handler {
	// Calls run in their own goroutines, where the HTTP server does not recover from a panic.
	recoverPanics := a2asrv.WithTransportPanicHandler(func(any) error { return a2a.ErrInternalError })

	rpc := a2asrv.NewJSONRPCHandler(handler, recoverPanics)
	rpc = extended.WrapJSONRPC(a2a.Version, rpc)
	rpc = sdkfix.StashJSON(rpc)
	rpc = sdkfix.TrimPatchVersion(rpc)
	rpc = guard.identifyCaller(rpc) // On each call, since a token may expire while the socket is open.

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if wire.RequestedVersion(r) != a2a.Version {
			const message = "Send A2A-Version: 1.0 with the upgrade, as a header or in the query."
			http.Error(w, message, http.StatusBadRequest)
			return
		}

		options := socket.Options{Subprotocol: socketSubprotocol}
		socket.Serve(w, r, options, func(ctx context.Context, conn *socket.Conn) {
			m := &multiplexer{
				conn:     conn,
				rpc:      rpc,
				upgrade:  r,
				inFlight: map[string]context.CancelFunc{},
			}
			m.run(ctx)
		})
	})
}

// multiplexer runs the calls of one socket concurrently.
type multiplexer struct {
	conn    *socket.Conn
	rpc     http.Handler
	upgrade *http.Request
	calls   sync.WaitGroup

	mu sync.Mutex
	// inFlight maps the idKey of each open call to the function that cancels it, which is nil unless it streams.
	inFlight map[string]context.CancelFunc
}

// run handles messages until the socket closes. It then cancels the open calls, and waits for them.
func (m *multiplexer) run(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer m.calls.Wait()
	defer cancel()

	for message := range m.conn.Messages {
		m.receive(ctx, message)
	}
}

func (m *multiplexer) send(message wire.Envelope) {
	m.conn.Send(wire.Encode(message))
}

func (m *multiplexer) sendError(id json.RawMessage, code wire.ErrorCode, message string) {
	m.send(wire.ErrorReply(id, code, message))
}

func (m *multiplexer) receive(ctx context.Context, message []byte) {
	var call socketCall
	err := json.Unmarshal(message, &call)

	switch {
	case err != nil && !json.Valid(message):
		m.sendError(nil, wire.ParseError, "The message is not JSON: "+err.Error())
	case call.ID == nil && call.Method != "":
		m.handleNotification(call)
	case idKey(call.ID) == "":
		m.sendError(nil, wire.InvalidRequest, "Send one JSON-RPC object, whose id is a string or a number")
	case err != nil:
		m.sendError(call.ID, wire.InvalidRequest, "jsonrpc, method and each of the serviceParams must be strings")
	default:
		m.startCall(ctx, call)
	}
}

// handleNotification never replies, even to a notification that is invalid.
func (m *multiplexer) handleNotification(call socketCall) {
	if call.Method != "ws/CancelStream" {
		return
	}

	var stream streamParams
	if err := json.Unmarshal(call.Params, &stream); err != nil {
		return
	}

	m.mu.Lock()
	defer m.mu.Unlock()

	if cancel := m.inFlight[idKey(stream.ID)]; cancel != nil {
		cancel()
	}
}

func (m *multiplexer) startCall(socketCtx context.Context, call socketCall) {
	header, ok := call.header(m.upgrade)
	if !ok {
		m.sendError(call.ID, wire.InvalidRequest, "Two of the serviceParams differ only in case")
		return
	}

	ctx, cancel := context.WithCancel(socketCtx)
	var cancelStream context.CancelFunc
	if call.isStreaming() {
		cancelStream = cancel
	}

	key := idKey(call.ID)
	if !m.claimID(key, cancelStream) {
		cancel()
		m.sendError(call.ID, wire.InvalidRequest, "A request with this id is still in flight")
		return
	}

	m.calls.Go(func() {
		defer cancel()

		last := m.relay(ctx, call, header)

		// The client may reuse the id as soon as it gets the last message.
		m.releaseID(key)
		if socketCtx.Err() == nil {
			m.send(last)
		}
	})
}

// claimID registers a call. It returns false if another call with that id is in flight.
func (m *multiplexer) claimID(key string, cancelStream context.CancelFunc) bool {
	m.mu.Lock()
	defer m.mu.Unlock()

	if _, taken := m.inFlight[key]; taken {
		return false
	}

	m.inFlight[key] = cancelStream
	return true
}

func (m *multiplexer) releaseID(key string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	delete(m.inFlight, key)
}

// idKey returns a map key for a JSON-RPC id, or "" if the id is neither a string nor a number. The ids 1 and "1"
// get different keys, but two ways of escaping one string get the same key.
func idKey(id json.RawMessage) string {
	value, _ := jsondoc.Parse(string(id))

	switch value.Kind() {
	case jsondoc.String:
		return `"` + value.Str()
	case jsondoc.Number:
		return value.String()
	}
	return ""
}
