package relay

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// resolve returns where a path on the relay leads. Nothing but the card chooses the origin.
func (r *routes) resolve(ownPath string) (to destination, ok bool) {
	if !strings.HasPrefix(ownPath, ownPrefix) {
		return r.resolveOnMain(ownPath)
	}

	for _, other := range r.upstreams {
		if other != r.main && card.IsUnder(ownPath, other.prefix) {
			agentPath := "/" + strings.TrimPrefix(ownPath[len(other.prefix):], "/")
			return destination{upstream: other, path: agentPath}, other.passes(agentPath)
		}
	}
	return destination{}, false
}

func (r *routes) resolveOnMain(ownPath string) (to destination, ok bool) {
	to = destination{upstream: r.main, path: ownPath}
	switch {
	case r.main == nil:
		return to, false
	case slices.ContainsFunc(r.main.roots, func(root string) bool { return card.IsUnder(ownPath, root) }):
	case ownPath == "/":
		to.path = r.base
	default:
		to.path = r.base + ownPath
	}

	return to, r.main.passes(to.path)
}

// passes reports whether a path is under a root, and stays there however the agent's server may resolve it.
func (u *upstream) passes(agentPath string) bool {
	return slices.ContainsFunc(u.roots, func(root string) bool {
		return root == "" || (card.IsUnder(agentPath, root) && !climbs(agentPath[len(root):]))
	})
}

// dotSpellings are the ways in which some server lets a path spell its dots and slashes, or end a segment.
var dotSpellings = strings.NewReplacer("%2e", ".", "%2f", "/", "%5c", "/", `\`, "/", "..;", "../", "..#", "../")

// climbs reports whether a relative path leads above its start.
func climbs(relative string) bool {
	plain := dotSpellings.Replace(dotSpellings.Replace(strings.ToLower(relative)))
	return strings.Contains(plain, "..") && card.IsUnder(path.Clean("./"+plain), "..")
}

// resolveGRPC returns the gRPC interface for a path such as /package.Service/Method, or nil.
// Such a path can have no prefix, so the service's version chooses among the interfaces.
func (r *routes) resolveGRPC(method string) *endpoint {
	service, name, _ := strings.Cut(strings.TrimPrefix(method, "/"), "/")
	if !strings.Contains(service, ".") || name == "" || strings.ContainsAny(name, "/.%") || climbs(service) {
		return nil
	}

	isGRPC := func(e *endpoint) bool { return e.Binding == card.GRPC }
	return r.choose(isGRPC, []protocol.Version{protocol.GRPCVersion(method)})
}

// choose returns the first endpoint that fits and has one of some versions, or else the first that fits, or nil.
func (r *routes) choose(fits func(*endpoint) bool, versions []protocol.Version) *endpoint {
	var first *endpoint
	for i := range r.endpoints {
		candidate := &r.endpoints[i]
		switch {
		case !fits(candidate):
		case slices.Contains(versions, candidate.Dialect()):
			return candidate
		case first == nil:
			first = candidate
		}
	}

	return first
}

// ownPathOf returns the path on the relay that leads to one of the agent's addresses.
func (r *routes) ownPathOf(address *url.URL) (ownPath string, ok bool) {
	known := r.upstreamOf(address)
	if known == nil || !known.passes(address.EscapedPath()) {
		return "", false
	}

	return known.prefix + address.EscapedPath(), true
}

// address returns the agent's own address for the request.
func (d destination) address() *url.URL {
	address := *d.url
	address.Path, _ = url.PathUnescape(d.path) // It is only shown.
	address.RawPath = d.path
	address.RawQuery = strings.TrimPrefix(d.query, "?")

	return &address
}

func (d destination) String() string { return d.url.Scheme + "://" + d.url.Host + d.path + d.query }
