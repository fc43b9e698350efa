package card

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/origin"
)

var webSchemes = []string{"http", "https", "ws", "wss"}

// usableAddress replaces an address that can only be right on the agent's own machine.
func (r *reader) usableAddress(found Interface, pointer string) string {
	if found.URL == "" {
		if r.from == nil {
			return ""
		}
		return BaseOf(r.from).String()
	}

	spelt := found.URL
	prefix := ""
	if !strings.Contains(spelt, "://") && !strings.HasPrefix(spelt, "/") {
		prefix = "//" // A bare host and port, as gRPC addresses often are.
	}

	address, err := url.Parse(prefix + spelt)
	if err != nil || address.Host == "" && r.from == nil {
		r.report(ruleAddress, pointer, "%q is not an absolute URL", spelt)
		return spelt
	}

	why := ""
	switch host, _ := netip.ParseAddr(address.Hostname()); {
	case address.Host == "":
		why = "is relative"
		address = r.from.ResolveReference(address)
	case host.IsUnspecified() && r.from == nil:
		why = "is a wildcard address"
		address.Host = withPort("localhost", address.Port())
	case host.IsUnspecified():
		why = "is a wildcard address"
		address = AtOrigin(address, found.Binding, r.from)
	case r.from != nil && origin.IsLoopback(address.Hostname()) && !origin.IsLoopback(r.from.Hostname()):
		why = "names localhost in a remote card"
		address = AtOrigin(address, found.Binding, r.from)
	case prefix != "" && found.Binding != GRPC:
		why = "has no scheme"
		address.Scheme = SchemeFor(address.Hostname())
	case prefix == "" && slices.Contains([]Binding{JSONRPC, REST, Site}, found.Binding) && !slices.Contains(webSchemes, address.Scheme):
		r.report(ruleAddress, pointer, "%s does not run over %s", found.Binding.Title(), address.Scheme)
		return spelt
	default:
		return spelt
	}

	usable := strings.TrimPrefix(address.String(), "//")
	r.report(ruleAddress, pointer, "%s %s; %s is used instead", spelt, why, usable)
	return usable
}

// AtOrigin moves an address to the origin that served the card. gRPC keeps its own port.
func AtOrigin(address *url.URL, binding Binding, origin *url.URL) *url.URL {
	moved := *address
	switch binding {
	case GRPC:
		moved.Host = withPort(origin.Hostname(), address.Port())
	case WebSocket:
		moved.Scheme = strings.Replace(origin.Scheme, "http", "ws", 1)
		moved.Host = origin.Host
	default:
		moved.Scheme = origin.Scheme
		moved.Host = origin.Host
	}

	return &moved
}

func withPort(host, port string) string { return strings.TrimSuffix(net.JoinHostPort(host, port), ":") }

// SchemeFor picks the scheme of a bare host: https, unless no public certificate could name it.
func SchemeFor(host string) string {
	address, err := netip.ParseAddr(host)
	if origin.IsLoopback(host) || address.IsPrivate() || err != nil && (!strings.Contains(host, ".") || strings.HasSuffix(host, ".local")) {
		return "http"
	}
	return "https"
}

// Paths lists where cards are served under an agent's address, most likely first.
var Paths = []string{
	"/.well-known/agent-card.json", "/.well-known/agent.json", "/agent-card.json",
	"/agentCard/v1.0", "/agentCard/v0.3", // Azure AI Foundry
}

// BaseOf returns the agent's address that a card's URL lies under.
func BaseOf(cardURL *url.URL) *url.URL {
	base := *cardURL
	for _, path := range Paths {
		if trimmed, ok := strings.CutSuffix(base.Path, path); ok {
			base.Path = trimmed
			base.RawPath = ""
			break
		}
	}
	return &base
}
