// Package client finds an agent's card and exchanges frames with the agent, over any binding.
package client

import (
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

	sockets sockets
}

// New returns a client that gives the program's version in its requests.
func New(version string) *Client {
	userAgent := "a2adesk/" + version
	plain := transport.New(userAgent)
	return &Client{Version: version, HTTP: plain, Public: transport.NewPublic(userAgent), Accounts: auth.Accounts{HTTP: plain}}
}

// Close drops idle connections, and closes the WebSockets.
func (c *Client) Close() {
	c.sockets.close()
	c.Accounts.Close()
	c.HTTP.Close()
	c.Public.Close()
}
