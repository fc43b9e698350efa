// Package transport is the one HTTP client: its limits, its redirect policy, and its errors in plain words.
package transport

import (
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpproxy"

	"a2adesk/core/base/limit"
)

// Client makes requests. A response has no time limit of its own, since a stream may last for days.
type Client struct {
	http *http.Client
	// h2c speaks HTTP/2 without TLS, as gRPC does on a private network.
	h2c       *http.Client
	userAgent string
	router    router
}

var defaultDialer = &net.Dialer{Timeout: limit.ConnectTimeout}

// New returns the client for the addresses that the user gives.
func New(userAgent string) *Client {
	return newProxiedClient(userAgent, newTLSConfig())
}

// NewWithTransport returns a client on the given transport, such as one that trusts a test's certificate.
func NewWithTransport(userAgent string, transport http.RoundTripper) *Client {
	client := &http.Client{Transport: transport, CheckRedirect: checkRedirect}

	return &Client{
		http:      client,
		h2c:       client,
		userAgent: userAgent,
		router:    router{dialer: defaultDialer},
	}
}

// newProxiedClient returns a client that uses the proxies named in the environment.
func newProxiedClient(userAgent string, config *tls.Config) *Client {
	proxies := httpproxy.FromEnvironment().ProxyFunc()
	return newClient(userAgent, router{dialer: defaultDialer, tls: config, proxies: proxies})
}

func newClient(userAgent string, router router) *Client {
	transport := &http.Transport{
		DialContext:         router.dial,
		TLSClientConfig:     router.tls.Clone(), // The transport adds h2 to it, which a WebSocket must not offer.
		ForceAttemptHTTP2:   true,
		TLSHandshakeTimeout: limit.ConnectTimeout,
		// Shorter than the idle timeout of common servers, so that a message is never sent on a connection
		// that is closing. Such a message could not be retried without the risk of sending it twice.
		IdleConnTimeout: time.Second,
	}

	// This is cloned before the proxy is set, because it reaches a proxy through a tunnel.
	h2c := transport.Clone()
	h2c.DialContext = router.tunnelDialer("http")
	h2c.Protocols = new(http.Protocols)
	h2c.Protocols.SetUnencryptedHTTP2(true)

	transport.Proxy = func(request *http.Request) (*url.URL, error) {
		return router.proxyFor(request.URL)
	}
	transport.OnProxyConnectResponse = checkProxyConnect

	return &Client{
		http:      &http.Client{Transport: transport, CheckRedirect: checkRedirect},
		h2c:       &http.Client{Transport: h2c, CheckRedirect: checkRedirect},
		userAgent: userAgent,
		router:    router,
	}
}

func checkProxyConnect(_ context.Context, proxy *url.URL, request *http.Request, response *http.Response) error {
	return checkTunnelResponse(proxy, request.Host, response)
}

// Do sends a request. Its error is a *fault.Fault.
func (c *Client) Do(request *http.Request) (*http.Response, error) {
	c.setUserAgent(request.Header)

	client := c.http
	if request.URL.Scheme == "http" && IsGRPC(request.Header) {
		client = c.h2c
	}

	var connected atomic.Bool
	ctx, certificateRequested := trackCertificateRequest(request.Context())
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	})

	response, err := client.Do(request.WithContext(ctx))
	if err == nil {
		return response, nil
	}

	failure := *Explain(request.URL, err)
	if certificateRequested.Load() && ctx.Err() == nil {
		failure = *explainAfterCertificateRequest(request.URL, err, true)
	}

	failure.Unsent = !connected.Load()
	return nil, &failure
}

// setUserAgent leaves the headers with one User-Agent: the caller's, or else the client's.
func (c *Client) setUserAgent(header http.Header) {
	userAgent := header.Get("User-Agent")
	if userAgent == "" {
		userAgent = c.userAgent
	}

	header.Set("User-Agent", userAgent)
}

// Close drops idle connections.
func (c *Client) Close() {
	c.http.CloseIdleConnections()
	c.h2c.CloseIdleConnections()
}
