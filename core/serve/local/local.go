// Package local starts the agents that the user runs on this machine: mocks, MCP bridges and WASM modules.
package local

import (
	"context"
	"errors"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/mcp"
	"a2adesk/core/serve/mock"
	"a2adesk/core/serve/wasm"
)

// Kind is a kind of local agent.
type Kind string

// The kinds of local agent.
const (
	Mock Kind = "mock"
	MCP  Kind = "mcp"
	WASM Kind = "wasm"
)

// Spec says what to serve, and where. It is stored as JSON, and is only ever made from the user's own input.
type Spec struct {
	Kind Kind `json:"kind"`
	host.ListenConfig
	// Card is a card in any version. A mock needs one, and a WASM module may have one.
	Card      *jsondoc.Value `json:"card,omitempty"`
	Behaviour mock.Behaviour `json:"behaviour,omitzero"`
	// Replay, if not zero, is the run that a mock replays.
	Replay run.ID      `json:"replay,omitempty"`
	MCP    mcp.Source  `json:"mcp,omitzero"`
	Module string      `json:"module,omitempty"`
	Limits wasm.Limits `json:"limits,omitzero"`
	// Stopped keeps the agent from being started when the window opens.
	Stopped bool `json:"stopped,omitempty"`
}

// Agent is a local agent that is ready to be served, or is being served.
type Agent struct {
	Name string
	// URL and Port are set by Listen.
	URL  string
	Port int
	// Mock is nil for the other kinds.
	Mock *mock.Mock

	// bridge is nil for the other kinds.
	bridge      *mcp.Bridge
	hosted      host.Agent
	hostOptions host.Options
	server      *host.Server
	// release frees what Open acquired.
	release func() error
}

// Options hold what starting an agent needs besides its spec.
type Options struct {
	Client *client.Client
	// Topic is the topic under which the agent's incoming requests appear in the client's traffic.
	Topic string
	// Script, if set, is what a mock replays.
	Script mock.Script
	// OnChange is called when the agent's card may have changed. It must not block.
	OnChange func()
}

var servedInterfaces = []host.Interface{host.JSONRPC, host.REST, host.LegacyJSONRPC, host.LegacyREST}

// Start opens an agent and listens. If that fails, nothing is left running.
func Start(ctx context.Context, spec Spec, options Options) (*Agent, error) {
	opened, err := Open(ctx, spec, options)
	if err != nil {
		return nil, err
	}

	listening, err := opened.Listen(spec.ListenConfig)
	if err != nil {
		return nil, errors.Join(err, opened.Stop())
	}
	return listening, nil
}

// Open does the slow part of starting an agent, and everything that can fail except binding the port. The caller
// must Stop the agent.
func Open(ctx context.Context, spec Spec, options Options) (*Agent, error) {
	prepared, err := prepareCard(spec.Card)
	if err != nil {
		return nil, err
	}

	a := &Agent{
		hostOptions: host.Options{Log: &options.Client.Traffic, Topic: options.Topic},
		release:     func() error { return nil },
	}

	switch spec.Kind {
	case MCP:
		a.bridge, err = mcp.Open(ctx, spec.MCP, options.Client, options.OnChange)
		if err == nil {
			a.hosted = a.bridge.Agent()
			a.release = a.bridge.Stop
		}
	case WASM:
		a.hosted, a.release, err = wasm.Open(ctx, spec.Module, prepared.Doc, spec.Limits)
	default:
		if prepared.Doc == nil {
			return nil, fault.New(fault.Usage, "A mock needs a card")
		}
		a.Mock = mock.New(prepared, spec.Behaviour, options.Script)
		a.hosted = a.Mock.Agent()
	}
	if err != nil {
		return nil, err
	}

	a.hosted.Interfaces = servedInterfaces
	a.Name = a.hosted.Name()
	options.Client.Traffic.Secrets.Watch(options.Topic, prepared.PasswordFields...)
	return a, nil
}

// Listen serves the agent at an address, and returns a copy of it with URL and Port set. The copy shares what Open
// acquired with the original, so call Stop on only one of them.
func (a Agent) Listen(address host.ListenConfig) (*Agent, error) {
	a.hostOptions.ListenConfig = address
	server, err := host.Serve(a.hostOptions, a.hosted)
	if err != nil {
		return nil, err
	}

	a.server = server
	a.URL = server.URL(a.hosted)
	a.Port = server.Port
	return &a, nil
}

// Notice says what the agent leaves out of its source, or is "".
func (a *Agent) Notice() string {
	if a.bridge == nil {
		return ""
	}
	return a.bridge.Notice()
}

// StopListening ends the agent's tasks and frees its port. Listen may be called again afterwards.
func (a *Agent) StopListening() error {
	if a.server == nil {
		return nil
	}
	return a.server.Close()
}

// Stop stops listening, and also ends the agent's MCP server or frees its module.
func (a *Agent) Stop() error {
	return errors.Join(a.StopListening(), a.release())
}
