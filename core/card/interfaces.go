package card

import (
	"cmp"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/jsondoc"
	"a2adesk/core/protocol"
)

// bindingSigns maps a word in a transport's name to its binding. The first that matches wins.
var bindingSigns = []struct {
	sign    string
	binding Binding
}{
	{"jsonrpc", JSONRPC},
	{"json-rpc", JSONRPC},
	{"json_rpc", JSONRPC},
	{"grpc", GRPC},
	{"websocket", WebSocket},
	{"rest", REST},
	{"http+json", REST},
	{"http_json", REST},
	{"http-json", REST},
}

// vagueBindings are transport names that say no more than "the usual one".
var vagueBindings = []string{"http", "https", "a2a", "sse"}

func (r *reader) interfaces() {
	if r.site {
		r.addInterface(r.typed(r.scopes, "url", jsondoc.String), Interface{Binding: Site, Version: "site"})
		return
	}
	claimed := r.typed(r.scopes, "protocolVersion", jsondoc.String)
	supported := r.typed(r.scopes, "supportedInterfaces", jsondoc.Array)
	for i := range supported.Items() {
		item := supported.item(i)
		scope := []place{item}
		version := r.require(r.typed(scope, "protocolVersion", jsondoc.String))
		r.addInterface(r.interfaceURL(item), Interface{
			Binding: r.binding(r.require(r.typed(scope, "protocolBinding", jsondoc.String))),
			Version: cmp.Or(majorMinor(version.text()), majorMinor(claimed.text()), string(protocol.V10)),
			Tenant:  item.child("tenant").text(),
		})
	}
	address := r.typed(r.scopes, "url", jsondoc.String)
	if len(r.card.Interfaces) > 0 && (address.Value == nil || !isLegacy(claimed.text())) {
		return
	}
	version := majorMinor(claimed.text())
	if version == "" {
		version = r.impliedVersion()
		r.report(ruleNoVersion, claimed.at, "The card states no protocol version that is known; %s is assumed", version)
	}
	preferred := r.binding(r.typed(r.scopes, "preferredTransport", jsondoc.String))
	r.addInterface(r.require(address), Interface{Binding: preferred, Version: version})
	additional := r.typed(r.scopes, "additionalInterfaces", jsondoc.Array)
	for i := range additional.Items() {
		item := additional.item(i)
		binding := r.binding(r.require(r.typed([]place{item}, "transport", jsondoc.String)))
		r.addInterface(r.interfaceURL(item), Interface{Binding: binding, Version: version})
	}
}

func isLegacy(version string) bool { return protocol.DialectOf(version) == protocol.V03 }

func (r *reader) interfaceURL(item place) place {
	if item.Kind() == jsondoc.String {
		return item
	}
	return r.require(r.typed([]place{item}, "url", jsondoc.String))
}

// impliedVersion goes by the one field that only 0.1 had.
func (r *reader) impliedVersion() string {
	if r.root.path("authentication/schemes").Value != nil && r.root.child("securitySchemes").Value == nil &&
		r.root.child("preferredTransport").Value == nil && !strings.Contains(r.source.URL, "agent-card.json") {
		return string(protocol.V01)
	}
	return string(protocol.V03)
}

func majorMinor(version string) string {
	if protocol.DialectOf(version) == "" {
		return ""
	}
	numbers := append(strings.Split(strings.TrimPrefix(version, "v"), "."), "0")
	return numbers[0] + "." + numbers[1]
}

// binding returns "" if the card leaves it open.
func (r *reader) binding(name place) Binding {
	spelt := name.text()
	lower := strings.ToLower(spelt)
	binding := Binding(spelt)
	if slices.Contains(vagueBindings, lower) {
		binding = ""
	}
	for _, known := range bindingSigns {
		if strings.Contains(lower, known.sign) {
			binding = known.binding
			break
		}
	}
	if spelt != "" && !strings.Contains(spelt, "://") && !slices.Contains([]Binding{JSONRPC, REST, GRPC}, Binding(spelt)) {
		r.report(ruleBinding, name.at, "%q is not the name of a standard binding", spelt)
	}
	return binding
}

func (r *reader) addInterface(address place, found Interface) {
	found.URL = address.text()
	if strings.HasPrefix(found.URL, "ws://") || strings.HasPrefix(found.URL, "wss://") {
		found.Binding = WebSocket
	}
	found.Binding = cmp.Or(found.Binding, JSONRPC)
	if found.URL = r.usableAddress(found, address.at); found.URL != "" && len(r.card.Interfaces) < 100 && !slices.Contains(r.card.Interfaces, found) {
		r.card.Interfaces = append(r.card.Interfaces, found)
	}
}

// usableAddress replaces an address that can only be right on the agent's own machine.
func (r *reader) usableAddress(found Interface, pointer string) string {
	if found.URL == "" {
		if r.from == nil {
			return ""
		}
		return BaseOf(r.from).String()
	}
	spelt, prefix := found.URL, ""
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
		why, address = "is relative", r.from.ResolveReference(address)
	case host.IsUnspecified() && r.from == nil:
		why, address.Host = "is a wildcard address", withPort("localhost", address.Port())
	case host.IsUnspecified():
		why, address = "is a wildcard address", AtOrigin(address, found.Binding, r.from)
	case r.from != nil && IsLoopback(address.Hostname()) && !IsLoopback(r.from.Hostname()):
		why, address = "names localhost in a remote card", AtOrigin(address, found.Binding, r.from)
	case prefix != "" && found.Binding != GRPC:
		why, address.Scheme = "has no scheme", SchemeFor(address.Hostname())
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
		moved.Scheme, moved.Host = strings.Replace(origin.Scheme, "http", "ws", 1), origin.Host
	default:
		moved.Scheme, moved.Host = origin.Scheme, origin.Host
	}
	return &moved
}

func withPort(host, port string) string { return strings.TrimSuffix(net.JoinHostPort(host, port), ":") }

// IsLoopback reports whether a host name means this machine.
func IsLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	host = strings.ToLower(strings.TrimSuffix(host, "."))
	return address.IsLoopback() || address.IsUnspecified() || host == "localhost" || strings.HasSuffix(host, ".localhost")
}

// SchemeFor picks the scheme of a bare host: https, unless no public certificate could name it.
func SchemeFor(host string) string {
	address, err := netip.ParseAddr(host)
	if IsLoopback(host) || address.IsPrivate() || err != nil && (!strings.Contains(host, ".") || strings.HasSuffix(host, ".local")) {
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
			base.Path, base.RawPath = trimmed, ""
			break
		}
	}
	return &base
}
