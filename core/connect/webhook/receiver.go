// Package webhook receives the webhooks by which agents report on tasks.
package webhook

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"sync"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// shutdownTimeout is how long Close waits for the calls in progress.
const shutdownTimeout = 200 * time.Millisecond

// Receiver listens on loopback, starting when the first hook is opened. It is safe for concurrent use.
type Receiver struct {
	log *traffic.Log

	mu       sync.Mutex
	settings Settings
	// servers is keyed by the requested port. A server outlives its settings, since agents still have its address.
	servers map[uint16]*http.Server
	hooks   map[string]*Hook
	serving sync.WaitGroup
}

// NewReceiver returns a receiver that records its calls in a log.
func NewReceiver(log *traffic.Log) *Receiver {
	return &Receiver{log: log, servers: map[uint16]*http.Server{}, hooks: map[string]*Hook{}}
}

// Settings returns the settings for new hooks.
func (r *Receiver) Settings() Settings {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.settings
}

// Configure changes the settings for new hooks.
func (r *Receiver) Configure(settings Settings) {
	r.mu.Lock()
	defer r.mu.Unlock()

	r.settings = settings
}

// Open makes a hook for one task of the agent at an address. Each call to the hook is passed to onCall.
func (r *Receiver) Open(agent, agentURL string, onCall func(Call)) (*Hook, error) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if err := r.settings.CheckReachableFrom(agentURL); err != nil {
		return nil, err
	}

	baseURL, err := r.listen()
	if err != nil {
		return nil, err
	}

	id := rand.Text()
	token := secret.NewToken()
	hook := &Hook{
		Config: protocol.PushConfig{
			ID:          "a2adesk",
			URL:         baseURL.JoinPath("a2a-push", id).String(),
			Token:       token,
			Scheme:      "Bearer",
			Credentials: token,
		},
		receiver: r,
		id:       id,
		agent:    agent,
		onCall:   onCall,
	}

	r.hooks[id] = hook
	return hook, nil
}

func (r *Receiver) remove(hook *Hook) {
	r.mu.Lock()
	defer r.mu.Unlock()

	delete(r.hooks, hook.id)
}

// listen starts a server for the current settings if there is none, and returns the address that agents call.
func (r *Receiver) listen() (*url.URL, error) {
	isTunnelled := r.settings.PublicURL != ""
	port := r.settings.Port
	if isTunnelled {
		port = r.settings.tunnelPort()
	}

	if r.servers[port] == nil {
		if err := r.startServer(port); err != nil {
			return nil, err
		}
	}

	if isTunnelled {
		return client.ParseURL(r.settings.PublicURL)
	}

	return client.ParseURL(r.servers[port].Addr)
}

func (r *Receiver) startServer(port uint16) error {
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(port))))
	if err != nil {
		return fault.New(fault.Internal, "The webhook cannot listen on port %d: %v", port, errors.Unwrap(err)).
			WithHint("Nothing was sent. Choose another port.")
	}

	server := &http.Server{
		Addr:              listener.Addr().String(),
		Handler:           http.HandlerFunc(r.serve),
		ReadHeaderTimeout: 10 * time.Second,
	}
	r.servers[port] = server
	r.serving.Go(func() { _ = server.Serve(listener) }) // It only returns once closed.

	return nil
}

func (r *Receiver) serve(w http.ResponseWriter, request *http.Request) {
	id := path.Base(request.URL.Path) // A tunnel may add or remove a prefix.

	r.mu.Lock()
	hook := r.hooks[id]
	r.mu.Unlock()

	if hook == nil {
		http.Error(w, "No task is waiting here.", http.StatusNotFound)
		return
	}

	hook.serve(w, request)
}

// Close stops listening, and waits briefly for the calls in progress to be answered.
func (r *Receiver) Close() {
	r.mu.Lock()
	servers := r.servers
	hooks := r.hooks
	r.servers = map[uint16]*http.Server{}
	r.hooks = map[string]*Hook{}
	r.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()

	for _, server := range servers {
		if err := server.Shutdown(ctx); err != nil {
			_ = server.Close() // It stops listening even if this fails.
		}
	}

	for _, hook := range hooks {
		hook.Close()
	}

	r.serving.Wait()
}
