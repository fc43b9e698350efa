// Package transport is the one HTTP client: its limits, its redirect policy, and its errors in plain words.
package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"

	"a2adesk/core/base/limit"
)

// Client makes requests. A response has no time limit of its own, since a stream may last for days.
type Client struct {
	http      *http.Client
	userAgent string
	// cleartext speaks HTTP/2 without TLS, as gRPC does on a private network.
	cleartext *http.Client
	route     router
}

// New returns the client for the addresses that the user gives.
func New(userAgent string) *Client {
	return newClient(userAgent, direct, true, &tls.Config{GetClientCertificate: offering(new(tls.Certificate))})
}

var direct = &net.Dialer{Timeout: limit.Connect}

// NewPublic returns the client for addresses that an agent chooses. It reaches public hosts only,
// and so uses no proxy, behind which it could not tell.
func NewPublic(userAgent string) *Client {
	return newClient(userAgent, &net.Dialer{Timeout: limit.Connect, Control: refusePrivate}, false, nil)
}

// NewWith returns a client on the given transport, such as one that trusts a test's certificate.
func NewWith(userAgent string, transport http.RoundTripper) *Client {
	client := &http.Client{Transport: transport, CheckRedirect: checkRedirect}
	return &Client{http: client, cleartext: client, userAgent: userAgent, route: router{dialer: direct}}
}

func newClient(userAgent string, dialer *net.Dialer, proxied bool, config *tls.Config) *Client {
	route := router{dialer: dialer, tls: config}
	if proxied {
		route.proxies = httpproxy.FromEnvironment().ProxyFunc()
	}

	transport := &http.Transport{
		DialContext:         route.dial,
		TLSClientConfig:     config.Clone(), // The transport adds h2 to it, which a WebSocket must not offer.
		ForceAttemptHTTP2:   true,
		TLSHandshakeTimeout: limit.Connect,
		// Shorter than common servers keep a connection, so that a message is never sent into one
		// that is closing: it could not be sent again without the risk of sending it twice.
		IdleConnTimeout: time.Second,
	}

	bare := transport.Clone()
	bare.Protocols = new(http.Protocols)
	bare.DialContext = route.tunnel("http")
	bare.Protocols.SetUnencryptedHTTP2(true)
	transport.Proxy = func(request *http.Request) (*url.URL, error) { return route.proxyFor(request.URL) }
	transport.OnProxyConnectResponse = func(_ context.Context, proxy *url.URL, request *http.Request, response *http.Response) error {
		return tunnelRefusal(proxy, request.Host, response)
	}
	c := NewWith(userAgent, transport)
	c.cleartext = &http.Client{Transport: bare, CheckRedirect: checkRedirect}
	c.route = route
	return c
}

// Do sends a request. Its error is a *fault.Fault.
func (c *Client) Do(request *http.Request) (*http.Response, error) {
	request.Header.Set("User-Agent", cmp.Or(request.UserAgent(), c.userAgent))
	client := c.http
	if request.URL.Scheme == "http" && IsGRPC(request.Header) {
		client = c.cleartext
	}

	ctx, asked := noteAsking(request.Context())
	response, err := client.Do(request.WithContext(ctx))
	if err != nil && asked.Load() && ctx.Err() == nil {
		return nil, explainAsked(request.URL, err, true)
	}
	if err != nil {
		return nil, Explain(request.URL, err)
	}

	return response, nil
}

// Close drops idle connections.
func (c *Client) Close() {
	c.http.CloseIdleConnections()
	c.cleartext.CloseIdleConnections()
}

type redirectError string

func (e redirectError) Error() string { return string(e) }

type redirectKey struct{}

// OnRedirect returns a context whose requests go through prepare before they follow a redirect.
func OnRedirect(ctx context.Context, prepare func(next *http.Request) error) context.Context {
	return context.WithValue(ctx, redirectKey{}, prepare)
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	switch first := earlier[0]; {
	case len(earlier) > limit.Redirects:
		return redirectError(fmt.Sprintf("redirects more than the limit of %d times", limit.Redirects))
	case earlier[len(earlier)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return redirectError("redirects from https to " + Shown(next.URL))
	case next.Method != first.Method:
		return redirectError("redirects to " + Shown(next.URL) + " in a way that drops the message")
	}

	next.Header.Del("Referer") // It would tell the next host the last one's query.
	if prepare, _ := next.Context().Value(redirectKey{}).(func(*http.Request) error); prepare != nil {
		return prepare(next)
	}

	return nil
}

var errPrivate = errors.New("it is not a public address")

// notPublic lists the ranges that are global in form only, or that can carry a private address inside.
var notPublic = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"), netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"), netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("64:ff9b::/32"), netip.MustParsePrefix("2002::/16"),
}

// refusePrivate runs after the name is resolved, for every connection, so a redirect cannot get round it.
func refusePrivate(_, hostPort string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(hostPort)
	address := target.Addr().Unmap()
	if err != nil || !address.IsGlobalUnicast() || address.IsPrivate() ||
		slices.ContainsFunc(notPublic, func(p netip.Prefix) bool { return p.Contains(address) }) {
		return errPrivate
	}
	return nil
}
