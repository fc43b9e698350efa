// Package mcp serves the tools of an MCP server as the skills of an A2A agent.
package mcp

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/host"
)

// Source says where an MCP server is. Exactly one field is set.
type Source struct {
	// Command is a program and its arguments. It is run without a shell, and speaks MCP on stdin and stdout.
	Command []string
	URL     string
}

// AccountID selects the credentials for a server at a URL. It is empty for a command.
func (s Source) AccountID() string {
	if s.URL == "" {
		return ""
	}
	return client.Ref{URL: s.URL}.AccountID()
}

// refreshPause keeps a server that announces changes endlessly from using up a core.
const refreshPause = 200 * time.Millisecond

// Bridge keeps one session with a server, and opens another when a task finds that it has ended.
type Bridge struct {
	source Source
	// secrets are those that the source holds.
	secrets  []string
	client   *client.Client
	onChange func()
	catalog  atomic.Pointer[catalog]

	// ctx ends when the bridge is stopped.
	ctx      context.Context
	cancel   context.CancelFunc
	watchers sync.WaitGroup

	// sessionLock guards session. It is a channel so that a cancelled task can stop waiting for it.
	sessionLock chan struct{}
	session     *session
}

// Open connects to a server and reads its tools. The context bounds only that, and the error is a *fault.Fault.
//
// onChange is called when the card changes, and when the server is lost or comes back. It must not block.
func Open(ctx context.Context, source Source, c *client.Client, onChange func()) (*Bridge, error) {
	hasCommand := len(source.Command) > 0
	hasURL := source.URL != ""
	if hasCommand == hasURL {
		return nil, fault.New(fault.Usage, "An MCP server needs either a command or a URL")
	}

	b := &Bridge{
		source:      source,
		secrets:     source.secrets(),
		client:      c,
		onChange:    onChange,
		sessionLock: make(chan struct{}, 1),
	}
	b.ctx, b.cancel = context.WithCancel(context.Background())

	if err := b.connect(ctx); err != nil {
		b.cancel()
		return nil, b.mask().Error(err)
	}

	return b, nil
}

// Agent returns the bridge as an agent to serve.
func (b *Bridge) Agent() host.Agent {
	return host.Agent{
		Path:        "mcp",
		Card:        b.currentCard(),
		CurrentCard: b.currentCard,
		Executor:    host.TurnFunc(b.handleTurn),
	}
}

func (b *Bridge) currentCard() *jsondoc.Value {
	return b.catalog.Load().doc
}

// Notice says which of the server's tools are not bridged, and why. It is "" if all are.
func (b *Bridge) Notice() string {
	return b.catalog.Load().notice
}

// Stop fails the open tasks, and returns once the server's processes have ended.
func (b *Bridge) Stop() error {
	b.cancel()

	b.sessionLock <- struct{}{} // A task may be starting the server.
	defer func() { <-b.sessionLock }()

	b.watchers.Wait()
	return nil
}

func (b *Bridge) connect(ctx context.Context) error {
	s, tools, err := b.dial(ctx)
	if err != nil {
		return err
	}

	b.session = s
	b.setCatalog(tools)
	b.watchers.Go(func() { b.watch(s) })
	return nil
}

// ensureSession returns the current session, and reconnects first if that is known to have ended.
func (b *Bridge) ensureSession(ctx context.Context) (*session, error) {
	select {
	case b.sessionLock <- struct{}{}:
		defer func() { <-b.sessionLock }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	if b.session.ctx.Err() == nil {
		return b.session, nil
	}

	b.watchers.Wait() // The old server may hold a port or a file that the new one needs.
	if b.ctx.Err() != nil {
		return nil, stoppedFault()
	}
	if err := b.connect(ctx); err != nil {
		return nil, err
	}

	b.onChange()
	return b.session, nil
}

// setCatalog replaces the catalog if the card differs, and reports whether it did.
func (b *Bridge) setCatalog(tools *catalog) bool {
	if old := b.catalog.Load(); old != nil && old.doc.String() == tools.doc.String() {
		return false
	}

	b.catalog.Store(tools)
	return true
}

// watch keeps the catalog up to date until a session ends, and then closes the session.
func (b *Bridge) watch(s *session) {
	for s.ctx.Err() == nil {
		select {
		case <-s.ctx.Done():
		case <-s.toolsChanged:
			b.refreshTools(s)
		}
	}

	_ = s.close() // The session's tasks report why it ended.
	if b.ctx.Err() == nil {
		b.onChange()
	}
}

// refreshTools keeps the last good list if the new one cannot be read.
func (b *Bridge) refreshTools(s *session) {
	ctx, cancel := context.WithTimeout(s.ctx, connectTimeout)
	defer cancel()

	tools, err := s.listTools(ctx)
	if err == nil && b.setCatalog(tools) {
		b.onChange()
	}

	select {
	case <-s.ctx.Done():
	case <-time.After(refreshPause):
	}
}

func stoppedFault() *fault.Fault {
	return fault.New(fault.Stopped, "The MCP bridge was stopped")
}
