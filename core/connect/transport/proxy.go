package transport

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"golang.org/x/net/proxy"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/base/origin"
)

const (
	// proxyConnect is how net/http marks a failure to reach a proxy.
	proxyConnect = "proxyconnect"
	proxyHint    = "Check HTTPS_PROXY, HTTP_PROXY and NO_PROXY. A proxy's user and password go in its URL."
)

// router makes a client's connections, through the environment's proxies if it has any.
type router struct {
	dialer  *net.Dialer
	tls     *tls.Config
	proxies func(*url.URL) (*url.URL, error)
}

// proxyFor keeps every name of this machine from the proxy, since credentials go to them unencrypted.
func (r router) proxyFor(address *url.URL) (*url.URL, error) {
	if r.proxies == nil || origin.IsLoopback(address.Hostname()) {
		return nil, nil
	}
	return r.proxies(address)
}

// dial does not leave a name under .localhost to DNS, for the same reason. Nor localhost itself, which
// would go there on a system that has no hosts file.
func (r router) dial(ctx context.Context, network, hostPort string) (net.Conn, error) {
	if host, port, _ := net.SplitHostPort(hostPort); origin.IsLoopback(host) && strings.Contains(strings.ToLower(host), "localhost") {
		conn, err := r.dialer.DialContext(ctx, network, net.JoinHostPort("127.0.0.1", port))
		if err != nil {
			if conn, err := r.dialer.DialContext(ctx, network, net.JoinHostPort("::1", port)); err == nil {
				return conn, nil
			}
		}
		return conn, err
	}

	return r.dialer.DialContext(ctx, network, hostPort)
}

// tunnel dials for what a proxy cannot forward as requests: WebSockets, and HTTP/2 without TLS.
func (r router) tunnel(scheme string) func(ctx context.Context, network, hostPort string) (net.Conn, error) {
	return func(ctx context.Context, network, hostPort string) (conn net.Conn, err error) {
		via, err := r.proxyFor(&url.URL{Scheme: scheme, Host: hostPort})
		if err != nil {
			return nil, err
		}
		if via == nil {
			return r.dial(ctx, network, hostPort)
		}

		ctx, stop := context.WithTimeout(ctx, limit.Connect)
		defer stop()

		if via.Scheme == "http" || via.Scheme == "https" {
			conn, err = r.connect(ctx, via, hostPort)
		} else if socks, unknown := proxy.FromURL(via, r.dialer); unknown != nil {
			err = unknown
		} else {
			conn, err = socks.(proxy.ContextDialer).DialContext(ctx, network, hostPort)
		}

		if err != nil {
			return nil, &net.OpError{Op: proxyConnect, Net: network, Err: err}
		}

		return conn, nil
	}
}

func (r router) connect(ctx context.Context, via *url.URL, hostPort string) (net.Conn, error) {
	dial := r.dial
	port := "80"
	if via.Scheme == "https" {
		dial = (&tls.Dialer{NetDialer: r.dialer, Config: r.tls}).DialContext
		port = "443"
	}

	conn, err := dial(ctx, "tcp", net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), port)))
	if err != nil {
		return nil, err
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()

	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: hostPort}, Host: hostPort, Header: http.Header{}}
	if password, _ := via.User.Password(); via.User != nil {
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(via.User.Username()+":"+password)))
	}

	var response *http.Response
	err = request.Write(conn)
	if err == nil {
		response, err = http.ReadResponse(bufio.NewReader(byByte{conn}), request) //nolint:bodyclose // Its body is the tunnel.
	}
	if err == nil {
		err = tunnelRefusal(via, hostPort, response)
	}

	if err != nil {
		_ = conn.Close() // It is of no use.
		return nil, err
	}

	return conn, nil
}

// byByte keeps a buffer from reading past the proxy's answer, as a gRPC server speaks first.
type byByte struct{ io.Reader }

func (b byByte) Read(p []byte) (int, error) { return b.Reader.Read(p[:min(len(p), 1)]) }

func tunnelRefusal(via *url.URL, hostPort string, response *http.Response) error {
	if response.StatusCode == http.StatusOK {
		return nil
	}
	return fault.New(fault.Unreachable, "The proxy %s answered %s for %s", via.Host, response.Status, hostPort).WithHint(proxyHint)
}
