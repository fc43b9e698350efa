package client

import (
	"cmp"
	"context"
	"errors"
	"net/http"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// ConsoleURL returns the WebSocket that an agent is likeliest to have, or "" if its card suggests none.
func ConsoleURL(c *card.Card) string {
	for _, i := range c.Interfaces {
		if i.Binding == card.Site {
			i.URL = under(siteRoot(i.URL), "/ws/agent-collaboration", nil)
		}
		if address, err := ParseEndpoint(i.URL, card.WebSocket); err == nil && (i.Binding == card.Site || i.Binding == card.WebSocket) {
			return address.String()
		}
	}
	return ""
}

// ConsoleTarget reads the address of an agent's WebSocket. It has a version if the card, which may be
// nil, says that the socket speaks A2A.
func (c *Client) ConsoleTarget(ctx context.Context, described *card.Card, home, text string) (Target, error) {
	address, err := c.Endpoint(ctx, home, text, card.WebSocket, false)
	target := Target{Interface: card.Interface{URL: address, Binding: card.WebSocket}, Home: home}
	for _, i := range cmp.Or(described, new(card.Card)).Interfaces {
		if own, unusable := ParseEndpoint(i.URL, card.WebSocket); unusable == nil && i.Binding == card.WebSocket && own.String() == text {
			target.Version = i.Version
		}
	}
	return target, err
}

// Console opens a WebSocket of any kind, and delivers its frames until either side hangs up. Once it
// is open, opened is given the way to send a frame.
func (c *Client) Console(ctx context.Context, target Target, opened func(send func(frame string) error), deliver func(frame string)) error {
	r := Request{Title: protocol.Console.String(), Kind: traffic.WebSocket, Method: http.MethodGet, URL: target.URL, Header: http.Header{}, Home: target.Home}
	if target.Version != "" { // Such a socket refuses any other handshake.
		r.Header = target.headers(protocol.Call{})
	}

	return c.signed(ctx, r, func(ctx context.Context, r Request, recording *traffic.Recording) error {
		return c.converse(ctx, r, recording, opened, deliver)
	})
}

func (c *Client) converse(ctx context.Context, r Request, recording *traffic.Recording, opened func(send func(frame string) error), deliver func(frame string)) error {
	socket, _, err := dial(ctx, r, recording) //nolint:bodyclose // A handshake's response has no body.
	if err != nil {
		return err
	}
	defer socket.Close()
	defer context.AfterFunc(ctx, socket.Close)()

	opened(func(frame string) error {
		recording.Sent(frame)
		return socket.Write(frame)
	})

	batches := make(chan []string)
	go func() {
		defer close(batches)

		var frame string
		for frame, err = socket.Read(); err == nil; frame, err = socket.Read() {
			batches <- []string{frame}
		}
	}()

	c.pass(ctx, batches, func(frames []string) {
		for _, frame := range frames {
			recording.Received(frame)
			deliver(frame)
		}
	})

	if why := fault.From(context.Cause(ctx)); why != nil && why.Code == fault.Usage {
		return why
	} else if why != nil || errors.Is(err, transport.ErrClosed) {
		return nil
	}

	return err
}
