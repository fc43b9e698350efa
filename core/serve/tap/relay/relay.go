package relay

import (
	"errors"

	"a2adesk/core/connect/client"
	"a2adesk/core/serve/host"
)

// Options say where a relay listens, and who is told of its calls.
type Options struct {
	host.ListenConfig
	// Client lends its TLS and proxy settings, and never its credentials.
	Client   *client.Client
	Director Director
	Observer Observer
}

// Relay serves one agent's card and interfaces on one port.
type Relay struct {
	Agent *Agent
	// URL is the address to hand to the agent's callers.
	URL  string
	Port int
	// CardChanges says in sentences how the card that it serves differs from the agent's own.
	CardChanges []string
}

// Listen starts a relay.
func Listen(*Agent, Options) (*Relay, error) { return nil, errors.ErrUnsupported }

// Close drops the relay's connections, and waits until each of their calls has ended.
func (r *Relay) Close() error { return nil }
