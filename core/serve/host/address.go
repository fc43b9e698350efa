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

// localAuthority returns the host and port at which this machine reaches the server.
func (p ListenConfig) localAuthority() string {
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

// refuseWebPages stops a web page from calling the agents, either directly or by DNS rebinding.
func (p ListenConfig) refuseWebPages(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		pageOrigin := r.Header.Get("Origin")
		isCrossOrigin := pageOrigin != "" && pageOrigin != "http://"+r.Host
		if !p.allowsHost(hostnameOf(r.Host)) || isCrossOrigin {
			http.Error(w, "This agent does not answer web pages, or to that host name.", http.StatusForbidden)
			return
		}

		next.ServeHTTP(w, r)
	})
}

// addressRewriter returns a replacer from the server's local addresses to the address that a remote caller used,
// which its later calls must use too. It returns nil for a caller on this machine.
func (p ListenConfig) addressRewriter(r *http.Request) *strings.Replacer {
	local := p.localAuthority()
	requested := r.Host

	// Some tunnels put localhost in Host.
	if forwarded := r.Header.Get("X-Forwarded-Host"); p.hasName(hostnameOf(forwarded)) {
		requested = forwarded
	}

	if origin.IsLoopback(hostnameOf(requested)) || requested == local {
		return nil
	}

	if r.Header.Get("X-Forwarded-Proto") == "https" {
		return strings.NewReplacer(
			"http://"+local, "https://"+requested,
			"ws://"+local, "wss://"+requested,
			local, requested,
		)
	}
	return strings.NewReplacer(local, requested)
}

func hostnameOf(authority string) string {
	address := url.URL{Host: authority}
	return address.Hostname()
}
