package relay

import (
	"bufio"
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/tap/relay/peer"
)

// Options say where a relay listens, and who is told of its calls.
type Options struct {
	host.ListenConfig
	// Client lends its TLS and proxy settings, and never its credentials.
	Client *client.Client
	// Director and Observer may be nil.
	Director Director
	Observer Observer
	// HasMocks, if it is set, reports whether the director is answering in place of agents. The relay then accepts
	// a WebSocket even if the agent is down, and serves the card that it was started with.
	HasMocks func() bool
}

// Relay serves one agent's card and interfaces on one port.
type Relay struct {
	Agent *Agent
	// URL is the address to hand to the agent's callers.
	URL  string
	Port int
	// CardChanges says in sentences how the card that it serves differs from the agent's own.
	CardChanges []string

	options   Options
	routes    *routes
	transport *transport.Client
	listener  net.Listener
	http2     *http2Side
	// isSignedIn is set if the stored card may have been fetched with the user's credentials.
	isSignedIn bool

	// ctx ends when the relay is closed. Once it has, under mu, no more work is counted.
	ctx    context.Context
	cancel context.CancelFunc
	mu     sync.Mutex
	work   sync.WaitGroup
}

// Listen starts a relay. The agent need not be up.
func Listen(agent *Agent, options Options) (*Relay, error) {
	routes, err := newRoutes(agent.Card)
	if err != nil {
		return nil, err
	}

	profile, _ := options.Client.Accounts.For(agent.Card.AccountID).Load() // A damaged profile has no settings.
	outward, err := transportFor(profile, options.Client)
	if err != nil {
		return nil, err
	}

	listener, err := listenWithoutLoop(options.ListenConfig, routes)
	if err != nil {
		return nil, err
	}

	options.Port = portOf(listener.Addr())
	r := &Relay{
		Agent:     agent,
		URL:       "http://" + options.LocalAuthority(),
		Port:      options.Port,
		options:   options,
		routes:    routes,
		transport: outward,
		listener:  listener,

		isSignedIn: profile.SignedIn(),
	}
	r.CardChanges = r.describeCardChanges()
	r.ctx, r.cancel = context.WithCancel(context.Background())
	r.http2 = newHTTP2Side(r)

	for _, upstream := range routes.upstreams {
		upstream.server.Find()
	}

	r.work.Go(r.accept)
	return r, nil
}

// transportFor returns a client that trusts what the agent's account trusts. A client certificate is a credential,
// so it has none.
func transportFor(profile *auth.Profile, c *client.Client) (*transport.Client, error) {
	settings := transport.TLSSettings{CA: profile.TLS.CA, Insecure: profile.TLS.Insecure}
	if settings == (transport.TLSSettings{}) {
		return c.HTTP, nil
	}

	return c.HTTP.WithTLS(settings)
}

func (r *Relay) accept() {
	const pauseAfterError = 50 * time.Millisecond // As when the process has run out of file descriptors.

	for {
		conn, err := r.listener.Accept()
		switch {
		case errors.Is(err, net.ErrClosed):
			return
		case err != nil:
			time.Sleep(pauseAfterError)
		default:
			r.work.Go(func() { r.serve(conn) })
		}
	}
}

// callerConn is a connection from a caller.
type callerConn struct {
	net.Conn
	in   *bufio.Reader
	peer peer.Caller
}

func (c *callerConn) Read(p []byte) (int, error) { return c.in.Read(p) }

// serve tells the versions of HTTP apart by a connection's first bytes.
func (r *Relay) serve(conn net.Conn) {
	stopWatching := context.AfterFunc(r.ctx, func() { drop(conn) })
	defer stopWatching()

	caller := &callerConn{Conn: conn, in: bufio.NewReaderSize(conn, callerBufferBytes), peer: peer.Caller{Conn: conn}}
	if start, _ := caller.in.Peek(len(http2Start)); string(start) == http2Start {
		r.http2.take(caller)
		return
	}

	(&http1Side{relay: r, caller: caller}).serve()
}

// drop closes a connection of which nothing more is wanted.
func drop(conn net.Conn) { _ = conn.Close() }

// beginWork counts something that Close must wait for. It reports false if the relay has been closed.
func (r *Relay) beginWork() bool {
	r.mu.Lock()
	defer r.mu.Unlock()

	if r.ctx.Err() == nil {
		r.work.Add(1)
	}
	return r.ctx.Err() == nil
}

// Close drops the relay's connections, and waits until each of their calls has ended.
func (r *Relay) Close() error {
	r.mu.Lock()
	wasClosed := r.ctx.Err() != nil
	r.cancel()
	r.mu.Unlock()

	if wasClosed {
		return nil
	}

	forgetPort(r.Port)
	err := errors.Join(r.listener.Close(), r.http2.server.Close())
	r.work.Wait()
	r.http2.dropAgentConns()

	return err
}

// The faults of calls that the agent has no part in ending. They are shared, so nobody changes them.
var (
	errHungUp = fault.New(fault.Stopped, "The caller hung up")
	errClosed = fault.New(fault.Interrupted, "The tap was stopped")
	errCut    = fault.New(fault.Interrupted, "The tap cut the connection, as an injected fault")
)

// direct asks what is to become of a call, and begins its observation.
func (r *Relay) direct(call *Call) (Plan, Observation) {
	var plan Plan
	if r.options.Director != nil {
		plan = r.options.Director.Direct(call)
	}

	return plan, r.observe(call, plan)
}

func (r *Relay) observe(call *Call, plan Plan) Observation {
	if r.options.Observer == nil {
		return unobserved{}
	}
	return r.options.Observer.Observe(call, plan)
}

func (r *Relay) hasMocks() bool {
	return r.options.HasMocks != nil && r.options.HasMocks()
}

// addressFor returns the relay's address as a caller knows it, which its later calls must use too.
func (r *Relay) addressFor(hostHeader string, header http.Header) ownAddress {
	authority, isSecure := r.options.RequestedAuthority(hostHeader, header)
	return ownAddress{authority: authority, isSecure: isSecure}
}
