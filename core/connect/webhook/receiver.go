// Package webhook receives the webhooks by which agents report on tasks.
package webhook

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"sync"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/origin"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/protocol"
)

// TunnelPort is where the receiver listens behind a public URL, unless it is told otherwise.
const TunnelPort = 41301

// Settings say how agents reach the receiver. They are stored as JSON.
type Settings struct {
	// PublicURL is a tunnel's address, which leads to the port. Without one, only this machine can call.
	PublicURL string `json:"publicUrl,omitempty"`
	// Port is zero for any free one, or for TunnelPort behind a public URL.
	Port uint16 `json:"port,omitempty"`
}

// Reaches says why an agent at an address could not call the receiver, if it could not.
func (s Settings) Reaches(agentURL string) error {
	if s.PublicURL != "" && !strings.Contains(s.PublicURL, "://") {
		return fault.New(fault.Usage, "The webhook's public URL %q does not start with https:// or http://", s.PublicURL).WithHint("Nothing was sent.")
	}

	if s.PublicURL != "" {
		_, err := client.ParseURL(s.PublicURL)
		return err
	}

	if agent, err := url.Parse(agentURL); err == nil && !origin.IsLoopback(agent.Hostname()) {
		return fault.New(fault.Usage, "%s cannot reach a webhook on this machine's loopback address", agent.Hostname()).
			WithHint("Nothing was sent. Open a tunnel to port " + strconv.Itoa(int(cmp.Or(s.Port, TunnelPort))) + ", and give its public URL.")
	}

	return nil
}

// Receiver listens on loopback, from when a hook is first asked for. It is safe for concurrent use.
type Receiver struct {
	log *traffic.Log

	mu       sync.Mutex
	settings Settings
	// servers are by the port that was asked for. An old one stays, since agents still have its address.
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

// Open makes a hook for one task of the agent at an address. Called is told of each call to it.
func (r *Receiver) Open(agent, agentURL string, called func(Call)) (*Hook, error) {
	r.mu.Lock()
	defer r.mu.Unlock()

	if err := r.settings.Reaches(agentURL); err != nil {
		return nil, err
	}

	base, err := r.listen()
	if err != nil {
		return nil, err
	}

	id := rand.Text()
	token := secret.NewToken()
	hook := &Hook{receiver: r, id: id, agent: agent, called: called, Config: protocol.PushConfig{
		ID: "a2adesk", URL: base.JoinPath("a2a-push", id).String(), Token: token, Scheme: "Bearer", Credentials: token,
	}}
	r.hooks[id] = hook
	return hook, nil
}

// listen returns the address by which agents reach the receiver.
func (r *Receiver) listen() (*url.URL, error) {
	port := r.settings.Port
	if r.settings.PublicURL != "" {
		port = cmp.Or(port, TunnelPort)
	}

	if r.servers[port] == nil {
		listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(port))))
		if err != nil {
			return nil, fault.New(fault.Internal, "The webhook cannot listen on port %d: %v", port, errors.Unwrap(err)).WithHint("Nothing was sent. Choose another port.")
		}

		server := &http.Server{Addr: listener.Addr().String(), Handler: http.HandlerFunc(r.serve), ReadHeaderTimeout: 10 * time.Second}
		r.servers[port] = server
		r.serving.Go(func() { _ = server.Serve(listener) }) // It only returns once closed.
	}

	return client.ParseURL(cmp.Or(r.settings.PublicURL, r.servers[port].Addr))
}

func (r *Receiver) serve(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	hook := r.hooks[path.Base(request.URL.Path)] // A tunnel may add to the path, or take from it.
	r.mu.Unlock()

	if hook == nil {
		http.Error(w, "No task is waiting here.", http.StatusNotFound)
		return
	}

	hook.serve(w, request)
}

// Close stops listening, and waits a moment for the calls in hand to be answered.
func (r *Receiver) Close() {
	r.mu.Lock()
	servers := r.servers
	hooks := r.hooks
	r.servers = map[uint16]*http.Server{}
	r.hooks = map[string]*Hook{}
	r.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond)
	defer cancel()

	for _, server := range servers {
		if server.Shutdown(ctx) != nil {
			_ = server.Close() // It is gone either way.
		}
	}

	for _, hook := range hooks {
		hook.Close()
	}

	r.serving.Wait()
}
