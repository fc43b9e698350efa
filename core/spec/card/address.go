package card

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/origin"
)

var (
	webSchemes   = []string{"http", "https", "ws", "wss"}
	httpBindings = []Binding{JSONRPC, REST, Site}
)

// usableAddress returns an interface's URL. It repairs and reports one that works only on the agent's own machine.
func (r *reader) usableAddress(iface Interface, pointer string) string {
	given := iface.URL
	if given == "" {
		if r.cardURL == nil {
			return ""
		}
		return BaseURL(r.cardURL).String()
	}

	toParse := given
	isBareHost := !strings.Contains(given, "://") && !strings.HasPrefix(given, "/") // As gRPC addresses often are.
	if isBareHost {
		toParse = "//" + given
	}

	address, err := url.Parse(toParse)
	if err != nil || (address.Host == "" && r.cardURL == nil) {
		r.report(ruleAddress, pointer, "%q is not an absolute URL", given)
		return given
	}

	ip, _ := netip.ParseAddr(address.Hostname())
	isRemoteCard := r.cardURL != nil && !origin.IsLoopback(r.cardURL.Hostname())

	var problem string
	switch {
	case address.Host == "":
		problem = "is relative"
		address = r.cardURL.ResolveReference(address)
	case ip.IsUnspecified() && r.cardURL == nil:
		problem = "is a wildcard address"
		address.Host = joinHostPort("localhost", address.Port())
	case ip.IsUnspecified():
		problem = "is a wildcard address"
		address = MoveToOrigin(address, iface.Binding, r.cardURL)
	case isRemoteCard && origin.IsLoopback(address.Hostname()):
		problem = "names localhost in a remote card"
		address = MoveToOrigin(address, iface.Binding, r.cardURL)
	case isBareHost && iface.Binding != GRPC:
		problem = "has no scheme"
		address.Scheme = DefaultURLScheme(address.Hostname())
	case slices.Contains(httpBindings, iface.Binding) && !slices.Contains(webSchemes, address.Scheme):
		r.report(ruleAddress, pointer, "%s does not run over %s", iface.Binding.Title(), address.Scheme)
		return given
	default:
		return given
	}

	repaired := strings.TrimPrefix(address.String(), "//")
	r.report(ruleAddress, pointer, "%s %s; %s is used instead", given, problem, repaired)
	return repaired
}

// MoveToOrigin moves an address to the origin that served the card, and under the path that the agent is mounted
// at there. gRPC keeps its own port, and has no path.
func MoveToOrigin(address *url.URL, binding Binding, cardURL *url.URL) *url.URL {
	moved := *address
	if binding == GRPC {
		moved.Host = joinHostPort(cardURL.Hostname(), address.Port())
		return &moved
	}

	moved.Host = cardURL.Host
	moved.Scheme = cardURL.Scheme
	if binding == WebSocket {
		moved.Scheme = strings.Replace(cardURL.Scheme, "http", "ws", 1)
	}

	moved.RawPath = underPrefix(mountPath(cardURL), address.EscapedPath())
	moved.Path, _ = url.PathUnescape(moved.RawPath) // Both of its halves are escaped paths.
	return &moved
}

// mountPath returns the escaped path under which an agent serves its card, or "" if the card's URL does not show one.
func mountPath(cardURL *url.URL) string {
	path := cardURL.EscapedPath()
	if prefix, _, found := strings.Cut(path, "/.well-known/"); found {
		return prefix
	}
	if prefix, found := strings.CutSuffix(path, RESTCardPath); found {
		return prefix
	}

	return ""
}

// underPrefix puts a path under a prefix. The path may already start with the prefix, or with its last segments.
func underPrefix(prefix, path string) string {
	for i := range prefix {
		if prefix[i] == '/' && IsUnder(path, prefix[i:]) {
			return prefix[:i] + path
		}
	}

	return prefix + path
}

// IsUnder reports whether a path is a parent, which has no trailing slash, or is below it.
func IsUnder(path, parent string) bool {
	return strings.HasPrefix(path+"/", parent+"/")
}

// joinHostPort is like net.JoinHostPort, but allows an empty port.
func joinHostPort(host, port string) string {
	return strings.TrimSuffix(net.JoinHostPort(host, port), ":")
}

// DefaultURLScheme picks the scheme for a bare host: https, unless the host cannot have a public certificate.
func DefaultURLScheme(host string) string {
	if isPrivateHost(host) {
		return "http"
	}
	return "https"
}

func isPrivateHost(host string) bool {
	if origin.IsLoopback(host) {
		return true
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.IsPrivate()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local")
}

// WellKnownPaths lists where cards are served under an agent's address, most likely first.
var WellKnownPaths = []string{
	"/.well-known/agent-card.json", "/.well-known/agent.json", "/agent-card.json",
	"/agentCard/v1.0", "/agentCard/v0.3", // Azure AI Foundry
}

// RESTCardPath is the card's route in 0.3's REST binding. Vertex AI Agent Engine serves it nowhere else.
const RESTCardPath = "/v1/card"

// BaseURL returns an agent's base URL, given the URL of its card.
func BaseURL(cardURL *url.URL) *url.URL {
	base := *cardURL
	for _, path := range WellKnownPaths {
		if trimmed, ok := strings.CutSuffix(base.Path, path); ok {
			base.Path = trimmed
			base.RawPath = ""
			break
		}
	}
	return &base
}
