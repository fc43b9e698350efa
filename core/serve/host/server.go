// Package host serves agents from this machine: A2A agents on the official Go SDK's server, and site agents.
// The workarounds for that SDK are in package sdkfix.
package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	sdklog "github.com/a2aproject/a2a-go/v2/log"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/serve/host/sdkfix"
	"a2adesk/core/spec/card"
)

// Server serves agents on one port.
type Server struct {
	Agents []Agent
	ListenConfig

	http     *http.Server
	lifetime *lifetime
}

// Options configure a Server.
type Options struct {
	ListenConfig
	// UnfinishedTasks, if set, stores the tasks that must survive a restart: those that wait for an answer, and the
	// working tasks of an agent that resumes them.
	UnfinishedTasks kv.Bucket
	// Log, if set, records each incoming request under Topic.
	Log   *traffic.Log
	Topic string
}

// ErrCannotListen is the cause of a fault about the port or the address.
var ErrCannotListen = errors.New("cannot listen")

// discardLogger silences the SDK, which logs every request and would bury a command's own output.
var discardLogger = slog.New(slog.DiscardHandler)

// Start serves agents on a loopback port. The bucket, which may be nil, is as in Options.
func Start(port int, unfinished kv.Bucket, agents ...Agent) (*Server, error) {
	return Serve(Options{ListenConfig: ListenConfig{Port: port}, UnfinishedTasks: unfinished}, agents...)
}

// Serve serves the agents, of which at most one may offer gRPC.
func Serve(options Options, agents ...Agent) (*Server, error) {
	if err := checkOneGRPCAgent(agents); err != nil {
		return nil, err
	}

	listener, err := options.Listen()
	if err != nil {
		return nil, err
	}

	s := &Server{Agents: agents, ListenConfig: options.ListenConfig, lifetime: newLifetime()}
	s.Port = listener.Addr().(*net.TCPAddr).Port

	mux := http.NewServeMux()
	for _, agent := range agents {
		if err := s.mount(mux, agent, options.UnfinishedTasks); err != nil {
			s.lifetime.end()
			return nil, errors.Join(err, listener.Close())
		}
	}

	var protocols http.Protocols
	protocols.SetHTTP1(true)
	protocols.SetUnencryptedHTTP2(true) // For gRPC.

	s.http = &http.Server{
		Handler:           s.withMiddleware(trimTrailingSlash(mux), options),
		Protocols:         &protocols,
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext: func(net.Listener) context.Context {
			return sdklog.AttachLogger(s.lifetime.ctx, discardLogger)
		},
	}

	s.lifetime.spawn(func() {
		_ = s.http.Serve(listener) // It returns only once the server is closed.
	})
	return s, nil
}

// Listen opens the port. The cause of its fault is ErrCannotListen.
func (p ListenConfig) Listen() (net.Listener, error) {
	hostname := p.hostname()
	port := p.Port

	listener, err := net.Listen("tcp", net.JoinHostPort(hostname, strconv.Itoa(port)))
	if err != nil {
		return nil, fault.New(fault.Internal, "Cannot listen on port %d of %s: %v", port, hostname, errors.Unwrap(err)).
			WithHint("Choose another port; 0 picks a free one.").
			WithCause(ErrCannotListen)
	}
	return listener, nil
}

// withMiddleware adds the layers that every request passes through, from the innermost outwards.
func (s *Server) withMiddleware(handler http.Handler, options Options) http.Handler {
	handler = sdkfix.TrimPatchVersion(handler)
	for _, agent := range s.Agents {
		if agent.Middleware != nil {
			handler = agent.Middleware(handler)
		}
	}

	handler = s.refuseWebPages(handler)
	handler = recordTraffic(options.Log, options.Topic, handler)
	handler = http.MaxBytesHandler(handler, int64(limit.Frame.Bytes))
	return s.lifetime.trackRequests(handler)
}

// Close drops the server's connections, stops the running tasks, and waits for both to end.
func (s *Server) Close() error {
	err := s.http.Close()
	s.lifetime.end()
	return err
}

// URL returns an agent's base URL. Its card is under it.
func (s *Server) URL(agent Agent) string {
	return fmt.Sprintf("http://%s/%s", s.LocalAuthority(), agent.Path)
}

// URLForPath returns the URL of the agent at a path.
func (s *Server) URLForPath(path string) (string, error) {
	var paths []string
	for _, agent := range s.Agents {
		if agent.Path == path {
			return s.URL(agent), nil
		}
		paths = append(paths, agent.Path)
	}

	return "", fault.New(fault.CardNotFound, "There is no built-in agent %q", path).
		WithHint("There is " + human.JoinOr(paths) + ".")
}

// interfaceURL returns the address that a card gives for one of an agent's interfaces.
func (s *Server) interfaceURL(agent Agent, iface Interface) string {
	switch iface.binding {
	case card.GRPC:
		return s.LocalAuthority()
	case socketBinding:
		return fmt.Sprintf("ws://%s/%s%s", s.LocalAuthority(), agent.Path, socketPath)
	}
	return s.URL(agent)
}
