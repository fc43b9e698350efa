// Package origin finds the origin of a URL, and tells whether a host is this machine.
package origin

import (
	"net"
	"net/netip"
	"net/url"
	"strings"
)

// Of returns a URL's scheme, host and port in a canonical form. A WebSocket URL has the origin of its
// HTTP handshake, localhost becomes 127.0.0.1, and the scheme's default port is left out.
func Of(address *url.URL) string {
	scheme := strings.Replace(address.Scheme, "ws", "http", 1)

	host := normalizeHost(address.Hostname())
	if host == "localhost" {
		host = "127.0.0.1"
	}

	port := address.Port()
	if port == defaultPorts[scheme] {
		port = ""
	}

	// JoinHostPort brackets an IPv6 address, but leaves a colon when there is no port.
	return scheme + "://" + strings.TrimSuffix(net.JoinHostPort(host, port), ":")
}

var defaultPorts = map[string]string{"http": "80", "https": "443"}

// IsLoopback reports whether a host name or IP address means this machine.
func IsLoopback(host string) bool {
	if ip, err := netip.ParseAddr(host); err == nil && (ip.IsLoopback() || ip.IsUnspecified()) {
		return true
	}

	host = normalizeHost(host)
	return host == "localhost" || strings.HasSuffix(host, ".localhost")
}

func normalizeHost(host string) string {
	return strings.ToLower(strings.TrimSuffix(host, "."))
}

// WithoutLocalhost writes localhost in an address as 127.0.0.1, so that the two compare as equal.
func WithoutLocalhost(address string) string {
	return strings.Replace(address, "://localhost:", "://127.0.0.1:", 1)
}
