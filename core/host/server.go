// Package host serves A2A agents from this machine, on the official Go SDK's server.
package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	sdklog "github.com/a2aproject/a2a-go/v2/log"

	"a2adesk/core/card"
	"a2adesk/core/fault"
	"a2adesk/core/jsondoc"
	"a2adesk/core/limit"
	"a2adesk/core/shelf"
)

// Agent is something to serve.
type Agent struct {
	// Path is the agent's place under the server's address, such as "hotels".
	Path string
	// Card lacks only the interfaces, which the server adds.
	Card     *jsondoc.Value
	Executor a2asrv.AgentExecutor
}

// Name is the name on the agent's card.
func (a Agent) Name() string { return a.Card.Get("name").Str() }

// Server serves agents on one loopback port.
type Server struct {
	Agents []Agent
	Port   int

	http    *http.Server
	stopped chan struct{}
}

// Start serves the agents. Port 0 picks a free one. If waiting is not nil, tasks that wait for an
// answer are kept on it, and outlive the server.
func Start(port int, waiting shelf.Shelf, agents ...Agent) (*Server, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return nil, fault.New(fault.Internal, "Cannot listen on port %d: %v", port, errors.Unwrap(err)).WithHint("Choose another port; 0 picks a free one.")
	}
	s := &Server{Agents: agents, Port: listener.Addr().(*net.TCPAddr).Port, stopped: make(chan struct{})}
	mux := http.NewServeMux()
	for _, agent := range agents {
		s.mount(mux, agent, waiting)
	}
	s.http = &http.Server{
		Handler:           localOnly(http.MaxBytesHandler(mux, int64(limit.Frame.Bytes))),
		ReadHeaderTimeout: 10 * time.Second,
		BaseContext:       func(net.Listener) context.Context { return sdklog.AttachLogger(context.Background(), quiet) },
	}
	go func() {
		defer close(s.stopped)
		_ = s.http.Serve(listener) // It only returns once closed.
	}()
	return s, nil
}

// The SDK logs every request, which would bury a command's own output.
var quiet = slog.New(slog.DiscardHandler)

// URL is where an agent answers. Its card is under it.
func (s *Server) URL(agent Agent) string {
	return fmt.Sprintf("http://127.0.0.1:%d/%s", s.Port, agent.Path)
}

func (s *Server) mount(mux *http.ServeMux, agent Agent, waiting shelf.Shelf) {
	handler := a2asrv.NewHandler(agent.Executor, a2asrv.WithLogger(quiet), a2asrv.WithTaskStore(newTaskStore(agent.Path, waiting)))
	current, legacy := a2asrv.NewJSONRPCHandler(handler), a2av0.NewJSONRPCHandler(handler)
	mux.HandleFunc("POST /"+agent.Path, func(w http.ResponseWriter, r *http.Request) {
		if version := r.Header.Get("A2A-Version"); version == "" || strings.HasPrefix(version, "0.") {
			legacy.ServeHTTP(w, r)
		} else {
			current.ServeHTTP(w, r)
		}
	})
	served := s.cardOf(agent).Indented()
	mux.HandleFunc("GET /"+agent.Path+card.Paths[0], func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintln(w, served) // The client has gone.
	})
}

// cardOf adds the interfaces in the spellings of both versions, so that clients of either can call.
func (s *Server) cardOf(agent Agent) *jsondoc.Value {
	address, binding := jsondoc.NewString(s.URL(agent)), jsondoc.NewString(string(card.JSONRPC))
	at := func(version string) *jsondoc.Value {
		return jsondoc.NewObject(jsondoc.Pair("url", address), jsondoc.Pair("protocolBinding", binding), jsondoc.Pair("protocolVersion", jsondoc.NewString(version)))
	}
	return agent.Card.With("supportedInterfaces", jsondoc.NewArray(at("1.0"), at("0.3"))).
		With("url", address).With("preferredTransport", binding).With("protocolVersion", jsondoc.NewString("0.3"))
}

// localOnly stops a web page from calling the agents, directly or by pointing its own name at loopback.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		if !card.IsLoopback((&url.URL{Host: r.Host}).Hostname()) || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "This agent only answers programs on its own machine.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}

// Close stops the server and drops its connections.
func (s *Server) Close() error {
	err := s.http.Close()
	<-s.stopped
	return err
}
