// Package authtest provides, on loopback, what stands between a client and a real agent: a gateway, a proxy,
// a certificate authority and an OAuth provider.
package authtest

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"a2adesk/core/connect/transport"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/hosttest"
)

// Options describe a gateway. With none, it lets everyone through to the scripted agent.
type Options struct {
	Agent *host.Agent
	// Host replaces 127.0.0.1 in the gateway's address. Only a Proxy can resolve it.
	Host string
	TLS  *tls.Config
	// Authorize reports whether a request is authorized. Requests for the card always are.
	Authorize func(*http.Request) bool
	// Intercept may answer a request itself, and reports whether it has.
	Intercept func(http.ResponseWriter, *http.Request) bool
	// EditCard edits the card's text.
	EditCard func(string) string
}

// Gateway forwards every binding to an agent of the official SDK.
type Gateway struct {
	Origin string
	// URL is the agent's address, under Origin.
	URL string

	mu sync.Mutex
	// requests holds the request line and headers of each request.
	requests []string
}

var discardLog = log.New(io.Discard, "", 0)

// Start serves an agent behind a gateway until the test ends.
func Start(t testing.TB, options Options) *Gateway {
	t.Helper()

	backend := startBackend(t, options.Agent)
	server := httptest.NewUnstartedServer(nil)
	origin := options.origin(server.Listener)
	g := &Gateway{Origin: origin, URL: origin + backend.Path}

	socketOrigin := "ws" + strings.TrimPrefix(origin, "http")
	addresses := strings.NewReplacer(
		"http://"+backend.Host, origin,
		"ws://"+backend.Host, socketOrigin,
		backend.Host, origin,
	)

	proxy := newReverseProxy(t, backend.Host, func(r *http.Request, body string) string {
		body = addresses.Replace(body)
		if options.EditCard != nil && IsCardRequest(r) {
			return options.EditCard(body)
		}

		return body
	})

	server.Config.Handler = g.handler(options, proxy)
	startServer(t, server, options.TLS)

	return g
}

// startBackend serves an agent, or the scripted one if that is nil, and returns its address.
func startBackend(t testing.TB, agent *host.Agent) *url.URL {
	t.Helper()
	if agent == nil {
		agent = new(hosttest.Agent())
	}

	backend, err := host.Start(0, nil, *agent)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = backend.Close() })

	address, _ := url.Parse(backend.URL(*agent))
	return address
}

func (o Options) origin(listener net.Listener) string {
	scheme := "http"
	if o.TLS != nil {
		scheme = "https"
	}

	_, port, _ := net.SplitHostPort(listener.Addr().String())
	return scheme + "://" + cmp.Or(o.Host, "127.0.0.1") + ":" + port
}

// startServer serves HTTP/1.1 and HTTP/2, with TLS if there is a config.
func startServer(t testing.TB, server *httptest.Server, config *tls.Config) {
	server.Config.ErrorLog = discardLog

	if config != nil {
		server.TLS = config.Clone()
		server.TLS.NextProtos = []string{"h2", "http/1.1"}
		server.EnableHTTP2 = true
		server.StartTLS()
	} else {
		server.Config.Protocols = h2cProtocols()
		server.Config.Protocols.SetHTTP1(true)
		server.Start()
	}

	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
}

func (g *Gateway) handler(options Options, next http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		g.record(r)

		if options.Intercept != nil && options.Intercept(w, r) {
			return
		}
		if options.Authorize != nil && !IsCardRequest(r) && !options.Authorize(r) {
			http.Error(w, "Who are you?", http.StatusUnauthorized)
			return
		}

		next.ServeHTTP(w, r)
	}
}

func (g *Gateway) record(r *http.Request) {
	dump, _ := httputil.DumpRequest(r, false)

	g.mu.Lock()
	defer g.mu.Unlock()

	g.requests = append(g.requests, string(dump))
}

// RequestLog returns the request line and the headers of every request so far.
func (g *Gateway) RequestLog() string {
	g.mu.Lock()
	defer g.mu.Unlock()

	return strings.Join(g.requests, "")
}

// IsCardRequest reports whether a request is for one of the paths where a card may be.
func IsCardRequest(r *http.Request) bool {
	return slices.ContainsFunc(card.WellKnownPaths, func(path string) bool { return strings.HasSuffix(r.URL.Path, path) })
}

// RequireBearer returns a check that passes the requests with a bearer token.
func RequireBearer(token string) func(*http.Request) bool {
	return func(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer "+token }
}

// AddCardMembers returns an edit that adds members to a card.
func AddCardMembers(members string) func(string) string {
	return func(text string) string { return strings.Replace(text, "{", "{"+members+",", 1) }
}

func h2cProtocols() *http.Protocols {
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(true)

	return protocols
}

// backendTransport sends gRPC over HTTP/2, and everything else over HTTP/1.1.
type backendTransport struct {
	grpc  http.Transport
	other http.Transport
}

func (b *backendTransport) RoundTrip(r *http.Request) (*http.Response, error) {
	if transport.IsGRPC(r.Header) {
		return b.grpc.RoundTrip(r)
	}

	return b.other.RoundTrip(r)
}

// newReverseProxy edits each response that is not a stream, since any of them may be an extended card.
func newReverseProxy(t testing.TB, hostPort string, edit func(*http.Request, string) string) http.Handler {
	backend := &backendTransport{grpc: http.Transport{Protocols: h2cProtocols()}}
	t.Cleanup(backend.grpc.CloseIdleConnections)
	t.Cleanup(backend.other.CloseIdleConnections)

	return &httputil.ReverseProxy{
		Transport:     backend,
		ErrorLog:      discardLog,
		FlushInterval: -1,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: hostPort})

			// The body is read first, because an early response would cut it off.
			if r.In.ContentLength > 0 {
				body, _ := io.ReadAll(r.In.Body)
				r.Out.Body = io.NopCloser(bytes.NewReader(body))
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode != http.StatusOK || isStream(response.Header) {
				return nil
			}

			body, err := io.ReadAll(response.Body)
			response.Body.Close()

			edited := edit(response.Request, string(body))
			response.Header.Del("Content-Length")
			response.Body = io.NopCloser(strings.NewReader(edited))
			return err
		},
	}
}

func isStream(header http.Header) bool {
	return transport.IsGRPC(header) || header.Get("Content-Type") == "text/event-stream"
}
