// Package origin says which site an address belongs to, and whether that is this machine.
package origin

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"strings"
)

// Of returns an address's scheme, host and port, in one spelling. A WebSocket has that of its
// handshake, and localhost is 127.0.0.1.
func Of(address *url.URL) string {
	scheme := strings.Replace(address.Scheme, "ws", "http", 1)
	host := strings.ToLower(strings.TrimSuffix(address.Hostname(), "."))
	if host == "localhost" {
		host = "127.0.0.1"
	}

	usual := map[string]string{"http": "80", "https": "443"}[scheme]
	return scheme + "://" + strings.TrimSuffix(net.JoinHostPort(host, cmp.Or(address.Port(), usual)), ":"+usual)
}

// IsLoopback reports whether a host name means this machine.
func IsLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	return address.IsLoopback() || address.IsUnspecified() || host == "localhost" || strings.HasSuffix(host, ".localhost")
}
