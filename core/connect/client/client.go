// Package client finds an agent's card and exchanges frames with the agent, over any binding.
package client

import (
	"a2adesk/core/base/clock"
	"a2adesk/core/base/event"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/transport"
)

// Client talks to agents.
type Client struct {
	// Version is the program's.
	Version string
	// HTTP reaches the addresses that the user gives, and the endpoints in their cards.
	HTTP *transport.Client
	// Public reaches the schemas that cards name.
	Public   *transport.Client
	Accounts auth.Accounts
	Traffic  traffic.Log
	// Events carries the events of the client, and of every service that is built on it.
	Events *event.Bus
	// Clock times retries and polling. Tests replace it before they use the client.
	Clock clock.Clock

	sockets socketPool
}

// New returns a client that gives the program's version in its requests.
func New(version string) *Client {
	userAgent := "a2adesk/" + version
	httpClient := transport.New(userAgent)
	events := &event.Bus{}

	return &Client{
		Version:  version,
		HTTP:     httpClient,
		Public:   transport.NewPublic(userAgent),
		Accounts: auth.Accounts{HTTP: httpClient, Events: events},
		Traffic:  traffic.Log{Events: events},
		Events:   events,
		Clock:    clock.System,
	}
}

// Close drops idle connections, and closes the WebSockets.
func (c *Client) Close() {
	c.sockets.close()
	c.Accounts.Close()
	c.HTTP.Close()
	c.Public.Close()
}
