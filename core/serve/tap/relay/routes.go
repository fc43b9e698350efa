package relay

import (
	"net/netip"
	"net/url"
	"strconv"
	"strings"

	"a2adesk/core/base/origin"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/transport"
	"a2adesk/core/serve/tap/relay/peer"
	"a2adesk/core/spec/card"
)

// ownPrefix begins the paths that are the relay's own. A number after it selects one of the agent's other origins.
const ownPrefix = "/.tap/"

// untappedPath stands in a card for an address that the agent did not have when the relay started.
const untappedPath = ownPrefix + "untapped"

// routes is all that a relay forwards to. It is fixed by the card that the relay starts with.
type routes struct {
	upstreams []*upstream
	endpoints []endpoint
	// main is the origin whose paths are the same on the relay. It is nil for a file that offers only gRPC.
	main *upstream
	// base is the path on it that the relay's root stands for.
	base string
	// cards has the place of the agent's card for each path at which the relay serves it.
	cards map[string]destination
}

// upstream is one of the agent's origins.
type upstream struct {
	// url has only a scheme, which is http or https, and a host.
	url *url.URL
	// prefix comes before its paths on the relay.
	prefix string
	// roots are the paths that pass, each with all that is under it. Like every path here they are escaped, and they
	// have no trailing slash.
	roots  []string
	server peer.Server
}

// endpoint is one of the agent's interfaces.
type endpoint struct {
	client.Target
	upstream *upstream
	path     string
}

// destination is where one request goes. It has no upstream if that is a card which came from a file.
type destination struct {
	*upstream
	path string
	// query is empty, or starts with a question mark.
	query string
}

func newRoutes(agentCard *card.Card) (*routes, error) {
	if _, err := client.ChooseTarget(agentCard, client.Preference{}); err != nil {
		return nil, err
	}

	r := new(routes)
	for _, offered := range agentCard.Interfaces {
		r.addEndpoint(agentCard, offered)
	}
	for _, address := range agentCard.Addresses() {
		if address.IsRoute {
			r.addRoot(address.URL, card.WebSocket)
		} else {
			r.addEndpoint(agentCard, address.Interface)
		}
	}

	r.addCardPaths(agentCard)
	for i, other := range r.upstreams {
		if other != r.main {
			other.prefix = ownPrefix + strconv.Itoa(i+1)
		}
	}

	return r, nil
}

// addEndpoint leaves out an interface that cannot be tapped.
func (r *routes) addEndpoint(agentCard *card.Card, offered card.Interface) {
	offered.URL = withoutCredentials(offered.URL)
	target, err := client.TargetFor(agentCard, offered)
	if err != nil {
		return
	}

	added := endpoint{Target: target}
	switch target.Binding {
	case card.GRPC:
		added.upstream = r.addUpstream(parseAddress(target.URL, card.GRPC))
	case card.Site:
		added.upstream, added.path = r.addRoot(client.SiteRoot(target.URL), card.Site)
	default:
		added.upstream, added.path = r.addRoot(target.URL, target.Binding)
	}

	r.endpoints = append(r.endpoints, added)
	if r.main == nil && target.Binding != card.GRPC {
		r.main = added.upstream
		r.base = added.path
	}
}

func (r *routes) addRoot(text string, binding card.Binding) (*upstream, string) {
	address := parseAddress(text, binding)
	if address == nil {
		return nil, ""
	}

	added := r.addUpstream(address)
	root := strings.TrimSuffix(address.EscapedPath(), "/")
	added.roots = append(added.roots, root)

	return added, root
}

// parseAddress returns an interface's address as an http or https URL with no user, or nil.
func parseAddress(text string, binding card.Binding) *url.URL {
	if client.HasWebSocketScheme(text) {
		binding = card.WebSocket
	}

	address, err := client.ParseEndpoint(withoutCredentials(text), binding)
	if err != nil {
		return nil
	}

	address.Scheme = strings.Replace(address.Scheme, "ws", "http", 1)
	return address
}

func (r *routes) addUpstream(address *url.URL) *upstream {
	if known := r.upstreamOf(address); known != nil {
		return known
	}

	added := &upstream{url: &url.URL{Scheme: address.Scheme, Host: address.Host}}
	added.server.Addresses = localAddresses(address)
	r.upstreams = append(r.upstreams, added)

	return added
}

// upstreamOf goes by host and port, since a card may say http of a port that has TLS.
func (r *routes) upstreamOf(address *url.URL) *upstream {
	hostPort := func(u *url.URL) string { return origin.Of(&url.URL{Host: transport.HostPort(u)}) }

	for _, known := range r.upstreams {
		if hostPort(known.url) == hostPort(address) {
			return known
		}
	}
	return nil
}

// localAddresses returns where an address may be served on this machine, or nil if it is not on loopback.
func localAddresses(address *url.URL) []netip.AddrPort {
	hostPort := transport.HostPort(address)
	if !origin.IsLoopback(address.Hostname()) {
		return nil
	}
	if literal, err := netip.ParseAddrPort(hostPort); err == nil {
		return []netip.AddrPort{literal}
	}

	port := hostPort[strings.LastIndexByte(hostPort, ':'):]
	ipv4, _ := netip.ParseAddrPort("127.0.0.1" + port) // The port has been checked.
	ipv6, _ := netip.ParseAddrPort("[::1]" + port)

	return []netip.AddrPort{ipv4, ipv6}
}

func (r *routes) localPorts() []int {
	var ports []int
	for _, known := range r.upstreams {
		for _, address := range known.server.Addresses {
			ports = append(ports, int(address.Port()))
		}
	}

	return ports
}
