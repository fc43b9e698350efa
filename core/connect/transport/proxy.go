package transport

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/proxy"

	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
)

const (
	// proxyConnectOp is how net/http marks a failure to reach a proxy.
	proxyConnectOp = "proxyconnect"
	proxyHint      = "Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY. A proxy's user and password go in its URL."
)

type dialFunc = func(ctx context.Context, network, hostPort string) (net.Conn, error)

// router makes a client's connections, through the environment's proxies if it has any.
type router struct {
	dialer  *net.Dialer
	tls     *tls.Config
	proxies func(*url.URL) (*url.URL, error)
}

// proxyFor returns the proxy for an address, or nil. Loopback names never go through a proxy,
// because credentials are sent to them unencrypted.
func (r router) proxyFor(address *url.URL) (*url.URL, error) {
	if r.proxies == nil || origin.IsLoopback(address.Hostname()) {
		return nil, nil
	}

	return r.proxies(address)
}

// dial connects directly. Names under .localhost never go to DNS, because credentials are sent to them
// unencrypted. Nor does localhost itself, which would go there on a system with no hosts file.
func (r router) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	host, port, _ := net.SplitHostPort(hostPort)
	isLocalhost := origin.IsLoopback(host) && strings.Contains(strings.ToLower(host), "localhost")
	if !isLocalhost {
		return r.dialer.DialContext(ctx, network, hostPort)
	}

	conn, ipv4Err := r.dialer.DialContext(ctx, network, net.JoinHostPort("127.0.0.1", port))
	if ipv4Err == nil {
		return conn, nil
	}

	conn, err := r.dialer.DialContext(ctx, network, net.JoinHostPort("::1", port))
	if err != nil {
		return nil, ipv4Err
	}

	return conn, nil
}

// tunnelDialer dials for what a proxy cannot forward as requests: WebSockets, and HTTP/2 without TLS.
func (r router) tunnelDialer(scheme string) dialFunc {
	return func(ctx context.Context, network, hostPort string) (net.Conn, error) {
		proxyURL, err := r.proxyFor(&url.URL{Scheme: scheme, Host: hostPort})
		if err != nil {
			return nil, err
		}
		if proxyURL == nil {
			return r.dial(ctx, network, hostPort)
		}

		ctx, cancel := context.WithTimeout(ctx, limit.ConnectTimeout)
		defer cancel()

		conn, err := r.openTunnel(ctx, proxyURL, network, hostPort)
		if err != nil {
			return nil, &net.OpError{Op: proxyConnectOp, Net: network, Err: err}
		}

		return conn, nil
	}
}

func (r router) openTunnel(ctx context.Context, proxyURL *url.URL, network, hostPort string) (net.Conn, error) {
	if proxyURL.Scheme == "http" || proxyURL.Scheme == "https" {
		return r.openHTTPTunnel(ctx, proxyURL, hostPort)
	}

	socks, err := proxy.FromURL(proxyURL, r.dialer)
	if err != nil {
		return nil, err
	}

	return socks.(proxy.ContextDialer).DialContext(ctx, network, hostPort)
}

func (r router) openHTTPTunnel(ctx context.Context, proxyURL *url.URL, hostPort string) (net.Conn, error) {
	dial := r.dial
	port := "80"
	if proxyURL.Scheme == "https" {
		tlsDialer := &tls.Dialer{NetDialer: r.dialer, Config: r.tls}
		dial = tlsDialer.DialContext
		port = "443"
	}
	if proxyURL.Port() != "" {
		port = proxyURL.Port()
	}

	conn, err := dial(ctx, "tcp", net.JoinHostPort(proxyURL.Hostname(), port))
	if err != nil {
		return nil, err
	}

	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stop()

	if err := sendConnect(conn, proxyURL, hostPort); err != nil {
		_ = conn.Close() // The first error is the one to report.
		return nil, err
	}

	return conn, nil
}

// sendConnect asks a proxy to turn its connection into a tunnel.
func sendConnect(conn net.Conn, proxyURL *url.URL, hostPort string) error {
	request := &http.Request{
		Method: http.MethodConnect,
		URL:    &url.URL{Opaque: hostPort},
		Host:   hostPort,
		Header: http.Header{},
	}

	if proxyURL.User != nil {
		password, _ := proxyURL.User.Password()
		login := proxyURL.User.Username() + ":" + password
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(login)))
	}

	if err := request.Write(conn); err != nil {
		return err
	}

	reader := bufio.NewReader(oneByteReader{conn})
	response, err := http.ReadResponse(reader, request) //nolint:bodyclose // Its body is the tunnel.
	if err != nil {
		return err
	}

	return checkTunnelResponse(proxyURL, hostPort, response)
}

// oneByteReader keeps a buffer from reading past the proxy's response, since a gRPC server speaks first.
type oneByteReader struct{ io.Reader }

func (r oneByteReader) Read(p []byte) (int, error) {
	return r.Reader.Read(p[:min(len(p), 1)])
}

func checkTunnelResponse(proxyURL *url.URL, hostPort string, response *http.Response) error {
	if response.StatusCode == http.StatusOK {
		return nil
	}

	return unreachable("The proxy %s answered %s for %s", proxyURL.Host, response.Status, hostPort).WithHint(proxyHint)
}
