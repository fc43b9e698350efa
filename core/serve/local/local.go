// Package local starts the agents that the user runs on this machine: mocks, MCP bridges and WASM modules.
package local

import (
	"context"
	"errors"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/mcp"
	"a2adesk/core/serve/mock"
	"a2adesk/core/serve/wasm"
	"a2adesk/core/spec/card"
)

// Kind is a kind of local agent.
type Kind string

// The kinds.
const (
	Mock Kind = "mock"
	MCP  Kind = "mcp"
	WASM Kind = "wasm"
)

// Spec says what to serve, and where. It is stored as JSON, and only the user's own input ever makes one.
type Spec struct {
	Kind Kind `json:"kind"`
	host.Place
	// Card is a mock's, or optionally a module's, in any version.
	Card      *jsondoc.Value `json:"card,omitempty"`
	Behaviour mock.Behaviour `json:"behaviour,omitzero"`
	// Replay is the run that a mock plays, if it is not zero.
	Replay run.ID      `json:"replay,omitempty"`
	MCP    mcp.Source  `json:"mcp,omitzero"`
	Module string      `json:"module,omitempty"`
	Limits wasm.Limits `json:"limits,omitzero"`
	// Stopped keeps it from being started with the window.
	Stopped bool `json:"stopped,omitempty"`
}

// Agent is one that is ready to be served, or is being served.
type Agent struct {
	Name string
	// URL and Port are set by Listen.
	URL  string
	Port int
	// Mock is nil for the other kinds.
	Mock *mock.Mock

	served  host.Agent
	options host.Options
	server  *host.Server
	release func() error
}

// Options are what starting takes besides the spec.
type Options struct {
	Client *client.Client
	// Topic is what the requests that it receives are under, in the client's traffic.
	Topic  string
	Script mock.Script
	// Changed is called when its card may have changed, and must not block.
	Changed func()
}

var interfaces = []host.Interface{host.JSONRPC, host.REST, host.LegacyJSONRPC, host.LegacyREST}

// Open does the slow part of starting, and all that can fail but for the port. The caller must Stop the agent.
func Open(ctx context.Context, spec Spec, options Options) (*Agent, error) {
	a := &Agent{release: func() error { return nil }, options: host.Options{Log: &options.Client.Traffic, Topic: options.Topic}}
	read, err := servable(spec.Card)
	switch {
	case err != nil:
	case spec.Kind == MCP:
		a.served, a.release, err = mcp.Open(ctx, spec.MCP, options.Client.HTTP, options.Changed)
	case spec.Kind == WASM:
		a.served, a.release, err = wasm.Open(ctx, spec.Module, read.Doc, spec.Limits)
	case read.Doc == nil:
		err = fault.New(fault.Usage, "A mock needs a card")
	default:
		a.Mock = mock.New(read, spec.Behaviour, options.Script)
		a.served = a.Mock.Agent()
	}

	if err != nil {
		return nil, err
	}

	a.served.Interfaces, a.Name = interfaces, a.served.Name()
	options.Client.Traffic.Secrets.Watch(options.Topic, read.Passwords...)
	return a, nil
}

// Listen returns the agent as it is served at a place. The two share what Open made, so only one is to be stopped.
func (a Agent) Listen(place host.Place) (_ *Agent, err error) {
	a.options.Place = place
	a.server, err = host.Serve(a.options, a.served)
	if err != nil {
		return nil, err
	}

	a.URL = a.server.URL(a.served)
	a.Port = a.server.Port
	return &a, nil
}

// Unlisten ends its tasks and frees its port. It can Listen again.
func (a *Agent) Unlisten() error {
	if a.server == nil {
		return nil
	}
	return a.server.Close()
}

// Stop also ends its MCP server, or frees its module.
func (a *Agent) Stop() error { return errors.Join(a.Unlisten(), a.release()) }

// Start opens an agent and listens. If that fails, nothing is left running.
func Start(ctx context.Context, spec Spec, options Options) (*Agent, error) {
	opened, err := Open(ctx, spec, options)
	if err != nil {
		return nil, err
	}

	served, err := opened.Listen(spec.Place)
	if err != nil {
		return nil, errors.Join(err, opened.Stop())
	}
	return served, nil
}

// servable reads a card as 1.0, without its addresses and the promises that only its own agent could keep.
// It has no Doc if there was none.
func servable(doc *jsondoc.Value) (*card.Card, error) {
	if doc == nil {
		return new(card.Card), nil
	}

	given, err := card.Read(card.Source{Data: []byte(doc.String())})
	if err != nil {
		return nil, err
	}

	doc, _ = cardedit.ToV1(given)
	capabilities := doc.Get("capabilities").With("streaming", jsondoc.NewBool(true)).With("extendedAgentCard", nil)
	capabilities = capabilities.With("extensions", capabilities.Get("extensions").MapChildren(func(_ string, extension *jsondoc.Value) *jsondoc.Value {
		return extension.With("required", nil)
	}))
	doc = doc.With("capabilities", capabilities)

	for _, key := range []string{"supportedInterfaces", "url", "additionalInterfaces", "preferredTransport", "protocolVersion", "signatures"} {
		doc = doc.With(key, nil)
	}

	return card.Read(card.Source{Data: []byte(doc.String())})
}

// FindCard gets the card that a file, a URL or a host has.
func FindCard(ctx context.Context, c *client.Client, text string) (*jsondoc.Value, error) {
	ref, err := client.ParseRef(text)
	if err != nil {
		return nil, err
	}

	found, err := c.Find(ctx, ref)
	if err != nil {
		return nil, err
	}
	return found.Card.Doc, nil
}
