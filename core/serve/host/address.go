package host

import (
	"cmp"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/origin"
)

// ListenConfig says where a server listens. It is stored as JSON.
type ListenConfig struct {
	// Address is empty for loopback.
	Address string `json:"address,omitempty"`
	// Port is 0 for any free port.
	Port int `json:"port,omitempty"`
	// Names are host names that callers may use for the server, besides its addresses.
	Names []string `json:"names,omitempty"`
}

const loopbackIP = "127.0.0.1"

// IsExposed reports whether other machines can reach the server.
func (p ListenConfig) IsExposed() bool {
	return p.listensEverywhere() || !origin.IsLoopback(p.hostname())
}

func (p ListenConfig) hostname() string {
	return cmp.Or(strings.Trim(p.Address, "[] "), loopbackIP)
}

func (p ListenConfig) listensEverywhere() bool {
	address, _ := netip.ParseAddr(p.hostname())
	return address.IsUnspecified()
}

// LocalAuthority returns the host and port at which this machine reaches the server.
func (p ListenConfig) LocalAuthority() string {
	hostname := p.hostname()
	if p.listensEverywhere() {
		hostname = loopbackIP
	}
	return net.JoinHostPort(hostname, strconv.Itoa(p.Port))
}

func (p ListenConfig) hasName(name string) bool {
	if name == "" {
		return false
	}
	return slices.ContainsFunc(p.Names, func(own string) bool { return strings.EqualFold(own, name) })
}

// allowsHost refuses unknown host names, which a web page could have pointed at this machine (DNS rebinding).
// A page cannot do that with an IP address.
func (p ListenConfig) allowsHost(name string) bool {
	if origin.IsLoopback(name) || p.hasName(name) {
		return true
	}
	if !p.IsExposed() {
		return false
	}

	_, err := netip.ParseAddr(name)
	isIP := err == nil
	machineName, _ := os.Hostname()
	return isIP || strings.EqualFold(p.hostname(), name) || strings.EqualFold(machineName, name)
}

// WebPageRefusal is the text of the 403 for a request that is not allowed.
const WebPageRefusal = "This agent does not answer web pages, or to that host name."

// Allows reports whether a request with these Host and Origin headers may be answered. It stops a web page from
// calling the agents, either directly or by DNS rebinding.
func (p ListenConfig) Allows(authority, pageOrigin string) bool {
	isCrossOrigin := pageOrigin != "" && pageOrigin != "http://"+authority
	return p.allowsHost(hostnameOf(authority)) && !isCrossOrigin
}

func (p ListenConfig) refuseWebPages(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !p.Allows(r.Host, r.Header.Get("Origin")) {
			http.Error(w, WebPageRefusal, http.StatusForbidden)
			return
		}

		next.ServeHTTP(w, r)
	})
}

// addressRewriter returns a replacer from the server's local addresses to the address that a remote caller used,
// which its later calls must use too. It returns nil for a caller on this machine.
func (p ListenConfig) addressRewriter(r *http.Request) *strings.Replacer {
	local := p.LocalAuthority()
	requested, isSecure := p.RequestedAuthority(r.Host, r.Header)
	if origin.IsLoopback(hostnameOf(requested)) || requested == local {
		return nil
	}

	if isSecure {
		return strings.NewReplacer(
			"http://"+local, "https://"+requested,
			"ws://"+local, "wss://"+requested,
			local, requested,
		)
	}
	return strings.NewReplacer(local, requested)
}

// RequestedAuthority returns the host and port that a caller used, and whether it used TLS to reach a tunnel.
func (p ListenConfig) RequestedAuthority(hostHeader string, header http.Header) (authority string, isSecure bool) {
	authority = hostHeader

	// Some tunnels put localhost in Host.
	if forwarded := header.Get("X-Forwarded-Host"); p.hasName(hostnameOf(forwarded)) {
		authority = forwarded
	}

	return authority, header.Get("X-Forwarded-Proto") == "https" && !origin.IsLoopback(hostnameOf(authority))
}

func hostnameOf(authority string) string {
	address := url.URL{Host: authority}
	return address.Hostname()
}
