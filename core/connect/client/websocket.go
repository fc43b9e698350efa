package client

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/protocol"
)

// Subprotocol marks a WebSocket that speaks A2A's draft binding.
const Subprotocol = "a2a.v1"

// NotA2ASocket is the fault of a WebSocket that speaks something else, which a console can still talk to.
const NotA2ASocket fault.Code = "A2ADESK_ERR_NOT_A2A_SOCKET"

// socketPool keeps one connection for each account, address and set of headers.
// If a connection has ended, the next call opens another.
type socketPool struct {
	mu    sync.Mutex
	slots map[string]*socketSlot
}

type socketSlot struct {
	// dialing guards the slot. It is a channel so that a caller can stop waiting for it.
	dialing  chan struct{}
	conn     *socketConn
	identity socketIdentity
}

// socketIdentity is the TLS settings and the credentials that a socket was opened with.
type socketIdentity struct {
	client *transport.Client
	// handshake is the signed URL and headers.
	handshake string
}

// send makes a call on the connection for a request.
func (p *socketPool) send(ctx context.Context, r Request, recording recorder, deliver deliverFunc) error {
	conn, err := p.acquire(ctx, r, recording)
	if err != nil {
		return err
	}
	defer conn.release()

	// The method is read from the body, because the user may have written the request.
	method := gjson.Get(r.Body, "method").Str
	operation := protocol.OperationForMethod(method)

	err = conn.call(ctx, r.Body, operation.IsStreaming(), deliver)
	if failure := fault.From(err); failure != nil && failure.InFlight && operation.IsReadOnly() {
		refusal := *failure                             // Every call on the connection has the same fault.
		refusal.WireCode = protocol.UnauthenticatedCode // As after a 401, a read is repeated with a new token.
		return &refusal
	}

	return err
}

// acquire returns the connection for a request, and opens it if need be. The caller must release it.
func (p *socketPool) acquire(ctx context.Context, r Request, recording recorder) (*socketConn, error) {
	slot := p.slot(poolKey(r))
	select {
	case slot.dialing <- struct{}{}:
		defer func() { <-slot.dialing }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}

	identity := socketIdentity{client: r.signer.HTTP, handshake: r.URL + " " + url.Values(r.Header).Encode()}
	if slot.conn != nil && slot.identity != identity {
		// The credentials have changed. The calls on the old connection may finish.
		go slot.conn.closeWhenIdle()
		slot.conn = nil
	}

	if slot.conn != nil && slot.conn.isAlive() {
		recording.SetResponse(slot.conn.handshake)
	} else {
		conn, err := dialA2A(ctx, r, recording)
		if err != nil {
			failure := *fault.From(err)
			failure.Unsent = true // A handshake carries no call.
			return nil, &failure
		}

		slot.conn = conn
		slot.identity = identity
	}

	slot.conn.acquire()
	return slot.conn, nil
}

// poolKey is a request's account, address and headers, without the credentials.
func poolKey(r Request) string {
	address, _ := url.Parse(r.URL) // It has been parsed before.
	address = r.signer.Strip(address)

	header := r.Header.Clone()
	for _, name := range r.signer.Headers() {
		header.Del(name)
	}

	return r.AccountID + " " + address.String() + " " + url.Values(header).Encode()
}

func (p *socketPool) slot(key string) *socketSlot {
	p.mu.Lock()
	defer p.mu.Unlock()

	if p.slots == nil {
		p.slots = map[string]*socketSlot{}
	}
	if p.slots[key] == nil {
		p.slots[key] = &socketSlot{dialing: make(chan struct{}, 1)}
	}

	return p.slots[key]
}

// drop closes and forgets the connection that has a request id among its headers. Its one call must be over.
func (p *socketPool) drop(requestID string) {
	var conn *socketConn

	p.mu.Lock()
	for key, slot := range p.slots {
		if strings.Contains(key, requestID) {
			conn = slot.conn
			delete(p.slots, key)
		}
	}
	p.mu.Unlock()

	if conn != nil {
		conn.close()
	}
}

func (p *socketPool) close() {
	p.mu.Lock()
	defer p.mu.Unlock()

	for _, slot := range p.slots {
		slot.dialing <- struct{}{}
		if slot.conn != nil {
			slot.conn.close()
		}
		<-slot.dialing
	}
}

// dialSocket opens a socket, and records its handshake.
func dialSocket(
	ctx context.Context, r Request, recording recorder,
) (*transport.Socket, *http.Response, error) {
	address, err := url.Parse(r.URL)
	if err != nil {
		return nil, nil, fault.New(fault.Usage, "%v", err)
	}

	header, err := r.sealedHandshake(ctx, address)
	if err != nil {
		return nil, nil, err
	}

	socket, response, err := r.signer.HTTP.Dial(ctx, address, header)
	recording.SetResponse(response)

	return socket, response, err
}

// dialA2A opens a socket, and checks that it has accepted the subprotocol.
func dialA2A(ctx context.Context, r Request, recording recorder) (*socketConn, error) {
	socket, response, err := dialSocket(ctx, r, recording) //nolint:bodyclose // A handshake's response has no body.
	if err != nil {
		failure := fault.From(err)
		if failure.WireCode != http.StatusBadRequest {
			return nil, err
		}
		return nil, notA2ASocket(r).WithDetails(err.Error()).WithDetails(failure.Details...)
	}

	if response.Header.Get("Sec-WebSocket-Protocol") != r.Header.Get("Sec-WebSocket-Protocol") {
		socket.Close()
		return nil, notA2ASocket(r)
	}

	return newSocketConn(socket, response), nil
}

func notA2ASocket(r Request) *fault.Fault {
	address := secret.Mask(nil).URL(r.URL)
	version := r.Header.Get("A2A-Version")

	return fault.New(NotA2ASocket, "%s did not accept A2A %s on its WebSocket (%s)", address, version, Subprotocol).
		WithHint("The console can send it frames of your own.")
}
