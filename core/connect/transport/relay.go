package transport

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/url"

	"a2adesk/core/base/limit"
)

// HostPort returns the host and port that an http or https address connects to.
func HostPort(address *url.URL) string {
	defaultPort := "80"
	if address.Scheme == "https" {
		defaultPort = "443"
	}

	return net.JoinHostPort(address.Hostname(), cmp.Or(address.Port(), defaultPort))
}

// Connect opens a connection to the origin of an http or https address, for a caller that writes HTTP/1.1 itself.
// Its error is a *fault.Fault.
func (c *Client) Connect(ctx context.Context, address *url.URL) (net.Conn, error) {
	return c.connect(ctx, address, "http/1.1")
}

func (c *Client) connect(ctx context.Context, address *url.URL, protocol string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, limit.ConnectTimeout)
	defer cancel()

	conn, err := c.router.tunnelDialer(address.Scheme)(ctx, "tcp", HostPort(address))
	if err != nil {
		return nil, Explain(address, err)
	}
	if address.Scheme != "https" {
		return conn, nil
	}

	config := cmp.Or(c.router.tls, newTLSConfig()).Clone()
	config.ServerName = address.Hostname()
	config.NextProtos = []string{protocol}

	secure := tls.Client(conn, config)
	if err := secure.HandshakeContext(ctx); err != nil {
		_ = conn.Close() // The first error is the one to report.
		return nil, Explain(address, err)
	}

	return secure, nil
}

// BareHTTP2 returns a transport that speaks only HTTP/2, with TLS or without, and neither asks for compression nor
// undoes it. Each new connection must pass a check before it is used.
func (c *Client) BareHTTP2(check func(net.Conn) error) *http.Transport {
	dialer := func(scheme string) dialFunc {
		return func(ctx context.Context, _, hostPort string) (net.Conn, error) {
			conn, err := c.connect(ctx, &url.URL{Scheme: scheme, Host: hostPort}, "h2")
			if err != nil {
				return nil, err
			}

			if err := check(conn); err != nil {
				_ = conn.Close() // Nothing has been sent on it.
				return nil, err
			}
			return conn, nil
		}
	}

	protocols := new(http.Protocols)
	protocols.SetHTTP2(true)
	protocols.SetUnencryptedHTTP2(true)

	return &http.Transport{
		DialContext:        dialer("http"),
		DialTLSContext:     dialer("https"),
		Protocols:          protocols,
		DisableCompression: true,
	}
}
