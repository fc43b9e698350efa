// Package authtest is what stands between a client and a real agent, on loopback: a gateway, a proxy,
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
	// Host is its name in place of 127.0.0.1, which only a Proxy can resolve.
	Host string
	TLS  *tls.Config
	// Admit says who may call. The card is open to all.
	Admit func(*http.Request) bool
	// Intercept reports whether it has answered a request itself.
	Intercept func(http.ResponseWriter, *http.Request) bool
	// Card edits the card's text.
	Card func(string) string
}

// Gateway passes every binding on to an agent of the official SDK.
type Gateway struct {
	// URL is the agent's, under Origin.
	Origin, URL string

	mu    sync.Mutex
	heads []string
}

var quiet = log.New(io.Discard, "", 0)

// Start serves an agent behind a gateway until the test ends.
func Start(t testing.TB, o Options) *Gateway {
	t.Helper()
	agent := *cmp.Or(o.Agent, new(hosttest.Agent()))
	backend, err := host.Start(0, nil, agent)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = backend.Close() })
	inner, _ := url.Parse(backend.URL(agent))
	front := httptest.NewUnstartedServer(nil)
	_, port, _ := net.SplitHostPort(front.Listener.Addr().String())
	g := &Gateway{Origin: map[bool]string{true: "http://", false: "https://"}[o.TLS == nil] + cmp.Or(o.Host, "127.0.0.1") + ":" + port}
	g.URL = g.Origin + inner.Path

	rename := strings.NewReplacer("http://"+inner.Host, g.Origin, "ws://"+inner.Host, "ws"+g.Origin[len("http"):], inner.Host, g.Origin)
	relay := relayTo(t, inner.Host, func(r *http.Request, text string) string {
		text = rename.Replace(text)
		if o.Card != nil && IsCard(r) {
			return o.Card(text)
		}
		return text
	})

	front.Config.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		head, _ := httputil.DumpRequest(r, false)
		g.mu.Lock()
		g.heads = append(g.heads, string(head))
		g.mu.Unlock()

		switch {
		case o.Intercept != nil && o.Intercept(w, r):
		case o.Admit == nil || IsCard(r) || o.Admit(r):
			relay.ServeHTTP(w, r)
		default:
			http.Error(w, "Who are you?", http.StatusUnauthorized)
		}
	})

	front.Config.ErrorLog = quiet
	if o.TLS != nil {
		front.TLS = o.TLS.Clone()
		front.EnableHTTP2 = true
		front.TLS.NextProtos = []string{"h2", "http/1.1"}
		front.StartTLS()
	} else {
		front.Config.Protocols = cleartext()
		front.Config.Protocols.SetHTTP1(true)
		front.Start()
	}

	t.Cleanup(func() {
		front.CloseClientConnections()
		front.Close()
	})

	return g
}

// IsCard reports whether a request is one of those that look for a card.
func IsCard(r *http.Request) bool {
	return slices.ContainsFunc(card.Paths, func(path string) bool { return strings.HasSuffix(r.URL.Path, path) })
}

func cleartext() *http.Protocols {
	protocols := new(http.Protocols)
	protocols.SetUnencryptedHTTP2(true)
	return protocols
}

type byBinding struct{ grpc, rest http.Transport }

func (b *byBinding) RoundTrip(r *http.Request) (*http.Response, error) {
	if transport.IsGRPC(r.Header) {
		return b.grpc.RoundTrip(r)
	}
	return b.rest.RoundTrip(r)
}

// relayTo edits each reply that is not a stream, any of which may be an extended card.
func relayTo(t testing.TB, hostPort string, edit func(*http.Request, string) string) http.Handler {
	bindings := &byBinding{grpc: http.Transport{Protocols: cleartext()}}
	t.Cleanup(bindings.grpc.CloseIdleConnections)
	t.Cleanup(bindings.rest.CloseIdleConnections)

	return &httputil.ReverseProxy{
		Transport: bindings, ErrorLog: quiet, FlushInterval: -1,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: hostPort})
			if r.In.ContentLength > 0 { // Or an early answer would cut the body off.
				body, _ := io.ReadAll(r.In.Body)
				r.Out.Body = io.NopCloser(bytes.NewReader(body))
			}
		},
		ModifyResponse: func(response *http.Response) error {
			if response.StatusCode != http.StatusOK || transport.IsGRPC(response.Header) || response.Header.Get("Content-Type") == "text/event-stream" {
				return nil
			}

			served, err := io.ReadAll(response.Body)
			response.Body.Close()
			response.Header.Del("Content-Length")
			response.Body = io.NopCloser(strings.NewReader(edit(response.Request, string(served))))
			return err
		},
	}
}

// Seen returns the line and the headers of every request so far.
func (g *Gateway) Seen() string {
	g.mu.Lock()
	defer g.mu.Unlock()
	return strings.Join(g.heads, "")
}

// Bearer admits those who have a token.
func Bearer(token string) func(*http.Request) bool {
	return func(r *http.Request) bool { return r.Header.Get("Authorization") == "Bearer "+token }
}

// With returns an edit that adds members to a card.
func With(members string) func(string) string {
	return func(text string) string { return strings.Replace(text, "{", "{"+members+",", 1) }
}
