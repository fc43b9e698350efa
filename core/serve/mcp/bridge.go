// Package mcp serves the tools of an MCP server as the skills of an A2A agent.
package mcp

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/transport"
	"a2adesk/core/serve/host"
)

// Source is where the server is. Exactly one field is set.
type Source struct {
	// Command is a program with its arguments, which speaks MCP on its standard input and output. No shell reads it.
	Command []string
	URL     string
}

// relistPause keeps a server that announces changes without end from using up a core.
const relistPause = 200 * time.Millisecond

// bridge keeps one session with a server, and opens another when a task finds it gone.
type bridge struct {
	source  Source
	http    *transport.Client
	changed func()
	catalog atomic.Pointer[catalog]

	life     context.Context
	end      context.CancelFunc
	watchers sync.WaitGroup

	// turn is a lock on session that a cancelled task can stop waiting for.
	turn    chan struct{}
	session *session
}

// Open connects to a server and reads its tools. The context bounds only that, and the error is a *fault.Fault.
// Changed, which must not block, is called when the card changes and when the server is lost or is back.
// Stop fails the open tasks, and returns once the server's processes have ended.
func Open(ctx context.Context, source Source, http *transport.Client, changed func()) (agent host.Agent, stop func() error, err error) {
	if (len(source.Command) == 0) == (source.URL == "") {
		return agent, nil, fault.New(fault.Usage, "An MCP server needs either a command or a URL")
	}

	b := &bridge{source: source, http: http, changed: changed, turn: make(chan struct{}, 1)}
	b.life, b.end = context.WithCancel(context.Background())
	if err := b.connect(ctx); err != nil {
		b.end()
		return agent, nil, err
	}

	current := func() *jsondoc.Value { return b.catalog.Load().doc }
	return host.Agent{Path: "mcp", Card: current(), Current: current, Executor: host.Work(b.work)}, b.stop, nil
}

func (b *bridge) stop() error {
	b.end()
	b.turn <- struct{}{} // A task may be starting the server.
	defer func() { <-b.turn }()

	b.watchers.Wait()
	return nil
}

func (b *bridge) connect(ctx context.Context) error {
	s, tools, err := dial(ctx, b.life, b.source, b.http)
	if err != nil {
		return err
	}

	b.session = s
	b.publish(tools)
	b.watchers.Go(func() { b.watch(s) })
	return nil
}

// connected returns a session that is open, as far as is known.
func (b *bridge) connected(ctx context.Context) (*session, error) {
	select {
	case b.turn <- struct{}{}:
		defer func() { <-b.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	if b.session.life.Err() == nil {
		return b.session, nil
	}

	b.watchers.Wait() // The old server may hold a port or a file that the new one needs.
	if b.life.Err() != nil {
		return nil, stopped()
	}
	if err := b.connect(ctx); err != nil {
		return nil, err
	}

	b.changed()
	return b.session, nil
}

// publish reports whether the card is a new one.
func (b *bridge) publish(tools *catalog) bool {
	if old := b.catalog.Load(); old != nil && old.doc.String() == tools.doc.String() {
		return false
	}
	b.catalog.Store(tools)
	return true
}

// watch follows a session's tools for as long as it lasts, and then clears it away.
func (b *bridge) watch(s *session) {
	for s.life.Err() == nil {
		select {
		case <-s.life.Done():
		case <-s.stale:
			b.relist(s)
		}
	}

	_ = s.close() // Its tasks tell why.
	if b.life.Err() == nil {
		b.changed()
	}
}

// relist keeps the last good list if the new one cannot be read.
func (b *bridge) relist(s *session) {
	ctx, cancel := context.WithTimeout(s.life, patience)
	defer cancel()

	if tools, err := s.list(ctx); err == nil && b.publish(tools) {
		b.changed()
	}

	select {
	case <-s.life.Done():
	case <-time.After(relistPause):
	}
}

func stopped() *fault.Fault { return fault.New(fault.Stopped, "The MCP bridge was stopped") }
