// Package host serves agents from this machine: A2A agents on the official Go SDK's server, and site agents.
package host

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"time"

	sdklog "github.com/a2aproject/a2a-go/v2/log"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/traffic"
)

// Server serves agents on one port.
type Server struct {
	Agents []Agent
	Place

	http *http.Server
	life *lifetime
}

// Options say how agents are served.
type Options struct {
	Place
	// Waiting, if it is not nil, keeps the tasks that wait for an answer, which then outlive the server,
	// as do the working tasks of an agent that Resumes.
	Waiting kv.Bucket
	// Log, if it is not nil, is given each request that comes, under the Topic.
	Log   *traffic.Log
	Topic string
}

// ErrCannotListen is the cause of a fault about the port or the address.
var ErrCannotListen = errors.New("cannot listen")

// Start serves agents on a loopback port.
func Start(port int, waiting kv.Bucket, agents ...Agent) (*Server, error) {
	return Serve(Options{Place: Place{Port: port}, Waiting: waiting}, agents...)
}

// Serve serves the agents, of which at most one may offer gRPC.
func Serve(options Options, agents ...Agent) (*Server, error) {
	if err := checkOneGRPC(agents); err != nil {
		return nil, err
	}

	listener, err := net.Listen("tcp", net.JoinHostPort(options.hostname(), strconv.Itoa(options.Port)))
	if err != nil {
		return nil, fault.New(fault.Internal, "Cannot listen on port %d of %s: %v", options.Port, options.hostname(), errors.Unwrap(err)).
			WithHint("Choose another port; 0 picks a free one.").Because(ErrCannotListen)
	}

	s := &Server{Agents: agents, Place: options.Place, life: newLifetime()}
	s.Port = listener.Addr().(*net.TCPAddr).Port
	mux := http.NewServeMux()
	for _, agent := range agents {
		if err := s.mount(mux, agent, options.Waiting); err != nil {
			s.life.end()
			return nil, errors.Join(err, listener.Close())
		}
	}

	handler := withoutPatch(mux)
	for _, agent := range agents {
		if agent.Around != nil {
			handler = agent.Around(handler)
		}
	}

	var protocols http.Protocols
	protocols.SetHTTP1(true)
	protocols.SetUnencryptedHTTP2(true) // For gRPC.

	s.http = &http.Server{
		Handler:           s.life.handler(http.MaxBytesHandler(recording(options.Log, options.Topic, s.guarding(handler)), int64(limit.Frame.Bytes))),
		Protocols:         &protocols,
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return sdklog.AttachLogger(s.life.ctx, quiet) },
	}

	s.life.spawn(func() { _ = s.http.Serve(listener) }) // It only returns once closed.
	return s, nil
}

// The SDK logs every request, which would bury a command's own output.
var quiet = slog.New(slog.DiscardHandler)

// Close drops the server's connections, stops the tasks that are running, and waits for both.
func (s *Server) Close() error {
	err := s.http.Close()
	s.life.end()
	return err
}
