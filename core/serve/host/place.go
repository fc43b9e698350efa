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

// Place is where a server listens. It is stored as JSON.
type Place struct {
	// Address is empty for loopback, and Port 0 for any that is free.
	Address string `json:"address,omitempty"`
	Port    int    `json:"port,omitempty"`
	// Names are those that callers may know the server by, besides its addresses.
	Names []string `json:"names,omitempty"`
}

const loopback = "127.0.0.1"

func (p Place) hostname() string { return cmp.Or(strings.Trim(p.Address, "[] "), loopback) }

// IsOpen reports whether other machines can call.
func (p Place) IsOpen() bool {
	address, _ := netip.ParseAddr(p.hostname())
	return address.IsUnspecified() || !origin.IsLoopback(p.hostname())
}

// authority is what this machine calls the server by.
func (p Place) authority() string {
	name := p.hostname()
	if address, _ := netip.ParseAddr(name); address.IsUnspecified() {
		name = loopback
	}
	return net.JoinHostPort(name, strconv.Itoa(p.Port))
}

func (p Place) isNamed(name string) bool {
	return name != "" && slices.ContainsFunc(p.Names, func(own string) bool { return strings.EqualFold(own, name) })
}

// answersTo refuses any other name, which a web page could have pointed here. No page can do that with an address.
func (p Place) answersTo(name string) bool {
	is := func(own string) bool { return strings.EqualFold(own, name) }
	if origin.IsLoopback(name) || p.isNamed(name) {
		return true
	}

	_, err := netip.ParseAddr(name)
	machine, _ := os.Hostname()
	return p.IsOpen() && (err == nil || is(p.hostname()) || is(machine))
}

// asCalled respells the server's addresses for a caller who is elsewhere, and must call back as it
// called now. It is nil for a caller on this machine.
func (p Place) asCalled(r *http.Request) *strings.Replacer {
	own := p.authority()
	called := r.Host
	if forwarded := r.Header.Get("X-Forwarded-Host"); p.isNamed(nameIn(forwarded)) { // Some tunnels put localhost in Host.
		called = forwarded
	}

	switch {
	case origin.IsLoopback(nameIn(called)) || called == own:
		return nil
	case r.Header.Get("X-Forwarded-Proto") == "https":
		return strings.NewReplacer("http://"+own, "https://"+called, "ws://"+own, "wss://"+called, own, called)
	}

	return strings.NewReplacer(own, called)
}

func nameIn(authority string) string { return (&url.URL{Host: authority}).Hostname() }

// guarding stops a web page from calling the agents, directly or by pointing its own name at them.
func (p Place) guarding(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if origin := r.Header.Get("Origin"); !p.answersTo(nameIn(r.Host)) || origin != "" && origin != "http://"+r.Host {
			http.Error(w, "This agent does not answer web pages, or to that host name.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
