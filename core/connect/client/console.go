package client

import (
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
	if FindMismatch(c) != nil {
		return ""
	}

	for _, offered := range c.Interfaces {
		if offered.Binding != card.Site && offered.Binding != card.WebSocket {
			continue
		}

		endpoint := offered.URL
		if offered.Binding == card.Site {
			endpoint = joinURL(SiteRoot(endpoint), card.SiteSocketPath, nil)
		}

		if address, err := ParseEndpoint(endpoint, card.WebSocket); err == nil {
			return withGivenQuery(c, address).String()
		}
	}

	return ""
}

// ConsoleTarget parses the address of an agent's WebSocket. The target has a version if the card, which may be
// nil, says that the socket speaks A2A.
func (c *Client) ConsoleTarget(ctx context.Context, agentCard *card.Card, accountID, text string) (Target, error) {
	endpoint, err := c.ResolveEndpoint(ctx, accountID, text, card.WebSocket, false)
	target := Target{
		Interface: card.Interface{URL: endpoint, Binding: card.WebSocket, Version: socketVersion(agentCard, text)},
		AccountID: accountID,
	}

	return target, err
}

// socketVersion returns the version that a card gives for a WebSocket, or "".
func socketVersion(agentCard *card.Card, endpoint string) string {
	if agentCard == nil {
		return ""
	}

	version := ""
	for _, offered := range agentCard.Interfaces {
		if offered.Binding != card.WebSocket {
			continue
		}

		address, err := ParseEndpoint(offered.URL, card.WebSocket)
		if err == nil && (address.String() == endpoint || withGivenQuery(agentCard, address).String() == endpoint) {
			version = offered.Version
		}
	}

	return version
}

// Console opens a WebSocket of any kind, and delivers its frames until either side closes it. Once it
// is open, onOpen is given the function that sends a frame.
func (c *Client) Console(
	ctx context.Context, target Target, onOpen func(send func(frame string) error), deliver func(frame string),
) error {
	request := Request{
		Title:     protocol.Console.String(),
		Kind:      traffic.WebSocket,
		Method:    http.MethodGet,
		URL:       target.URL,
		Header:    http.Header{},
		AccountID: target.AccountID,
	}
	if target.Version != "" { // A socket that speaks A2A refuses a handshake without its headers.
		request.Header = target.headers(protocol.Call{})
	}

	return c.sendSigned(ctx, request, func(ctx context.Context, r Request, recording recorder) error {
		socket, _, err := dialSocket(ctx, r, recording) //nolint:bodyclose // A handshake's response has no body.
		if err != nil {
			return err
		}
		defer socket.Close()

		stop := context.AfterFunc(ctx, socket.Close)
		defer stop()

		onOpen(func(frame string) error {
			recording.Sent(frame)
			return socket.Write(frame)
		})

		return readConsole(ctx, socket, func(frame string) {
			recording.Received(frame)
			deliver(frame)
		})
	})
}

// readConsole delivers a socket's frames until it closes. A normal close by either side is not an error.
func readConsole(ctx context.Context, socket *transport.Socket, deliver func(frame string)) error {
	frame, readErr := socket.Read()
	for readErr == nil {
		deliver(frame)
		frame, readErr = socket.Read()
	}

	cause := fault.From(context.Cause(ctx))
	switch {
	case cause != nil && cause.Code == fault.Usage:
		return cause
	case cause != nil || errors.Is(readErr, transport.ErrClosed):
		return nil
	default:
		return readErr
	}
}
