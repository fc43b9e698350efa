package client

import (
	"context"
	"net/http"
	"net/url"
	"sync"

	"github.com/tidwall/gjson"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/protocol"
)

// Subprotocol marks a WebSocket that speaks A2A's draft binding.
const Subprotocol = "a2a.v1"

// NotA2ASocket is the fault of a WebSocket that speaks something else, which a console can still talk to.
const NotA2ASocket fault.Code = "A2ADESK_ERR_NOT_A2A_SOCKET"

// sockets keeps one connection for each agent, address and set of headers. One that has ended is made again
// by the next call.
type sockets struct {
	mu   sync.Mutex
	open map[string]*socketSlot
}

type socketSlot struct {
	// dialing is a lock that a caller can stop waiting for.
	dialing chan struct{}
	link    *link
	opener  opener
}

// opener is who opened a socket.
type opener struct {
	client  *transport.Client
	request string
}

func (s *sockets) slot(key string) *socketSlot {
	s.mu.Lock()
	defer s.mu.Unlock()

	if s.open == nil {
		s.open = map[string]*socketSlot{}
	}
	if s.open[key] == nil {
		s.open[key] = &socketSlot{dialing: make(chan struct{}, 1)}
	}
	return s.open[key]
}

func (s *sockets) close() {
	s.mu.Lock()
	defer s.mu.Unlock()

	for _, slot := range s.open {
		slot.dialing <- struct{}{}
		if slot.link != nil {
			slot.link.close()
		}
		<-slot.dialing
	}
}

// dial opens a socket, and records its handshake.
func dial(ctx context.Context, r Request, recording *traffic.Recording) (*transport.Socket, *http.Response, error) {
	address, err := url.Parse(r.URL)
	if err != nil {
		return nil, nil, fault.New(fault.Usage, "%v", err)
	}

	socket, response, err := r.pass.HTTP.Dial(ctx, address, r.Header.Clone())
	recording.Answered(response)
	return socket, response, err
}

func (c *Client) linkFor(ctx context.Context, r Request, recording *traffic.Recording) (*link, error) {
	address, _ := url.Parse(r.URL) // It has been read before.
	header := r.Header.Clone()
	for _, name := range r.pass.Headers() {
		header.Del(name)
	}

	slot := c.sockets.slot(r.Home + " " + r.pass.Strip(address).String() + " " + url.Values(header).Encode())
	opener := opener{r.pass.HTTP, r.URL + " " + url.Values(r.Header).Encode()}
	select {
	case slot.dialing <- struct{}{}:
		defer func() { <-slot.dialing }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}

	if slot.link != nil && slot.opener != opener { // The credentials have changed. Its calls may finish.
		slot.link.retire()
		slot.link = nil
	}

	if slot.link != nil && slot.link.alive() {
		recording.Answered(slot.link.handshake)
		return slot.link.borrow(), nil
	}

	socket, response, err := dial(ctx, r, recording) //nolint:bodyclose // A handshake's response has no body.
	if why := fault.From(err); why != nil && why.WireCode != http.StatusBadRequest {
		return nil, err
	}

	if err != nil || response.Header.Get("Sec-WebSocket-Protocol") != r.Header.Get("Sec-WebSocket-Protocol") {
		why := fault.New(NotA2ASocket, "%s did not accept A2A %s on its WebSocket (%s)", secret.Mask(nil).URL(r.URL), r.Header.Get("A2A-Version"), Subprotocol).WithHint("The console can send it frames of your own.")
		if err != nil {
			return nil, why.WithDetails(err.Error()).WithDetails(fault.From(err).Details...)
		}
		socket.Close()
		return nil, why
	}

	slot.link = newLink(socket, response)
	slot.opener = opener
	return slot.link.borrow(), nil
}

func (c *Client) overSocket(ctx context.Context, r Request, recording *traffic.Recording, deliver func(frames []string)) error {
	l, err := c.linkFor(ctx, r, recording)
	if err != nil {
		return err
	}
	defer l.update(func() { l.borrowers-- })

	streams := protocol.OperationNamed(gjson.Get(r.Body, "method").Str).Streams() // The user may have written it.
	return l.call(ctx, gjson.Get(r.Body, "id"), r.Body, streams, deliver)
}
