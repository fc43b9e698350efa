package card

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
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
		version := r.typed(scope, "protocolVersion", jsondoc.String)
		r.addInterface(r.interfaceURL(item), Interface{
			Binding: bindingNamed(r.typed(scope, "protocolBinding", jsondoc.String)),
			Version: cmp.Or(majorMinor(version.text()), majorMinor(claimed.text()), string(protocol.V10)),
			Tenant:  item.child("tenant").text(),
		})
	}

	address := r.typed(r.scopes, "url", jsondoc.String)
	version := cmp.Or(majorMinor(claimed.text()), r.impliedVersion())
	r.claim = r.claimOf(claimed, supported, address, version)
	if len(r.card.Interfaces) > 0 && (address.Value == nil || !isLegacy(claimed.text())) {
		return
	}

	preferred := bindingNamed(r.typed(r.scopes, "preferredTransport", jsondoc.String))
	r.addInterface(address, Interface{Binding: preferred, Version: version})
	additional := r.typed(r.scopes, "additionalInterfaces", jsondoc.Array)
	for i := range additional.Items() {
		item := additional.item(i)
		binding := bindingNamed(r.typed([]place{item}, "transport", jsondoc.String))
		r.addInterface(r.interfaceURL(item), Interface{Binding: binding, Version: version})
	}
}

func isLegacy(version string) bool { return protocol.DialectOf(version) == protocol.V03 }

func (r *reader) interfaceURL(item place) place {
	if item.Kind() == jsondoc.String {
		return item
	}
	return r.typed([]place{item}, "url", jsondoc.String)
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

// bindingNamed returns "" if the card leaves it open.
func bindingNamed(name place) Binding {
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

	return binding
}

func (r *reader) addInterface(address place, found Interface) {
	found.URL = address.text()
	if strings.HasPrefix(found.URL, "ws://") || strings.HasPrefix(found.URL, "wss://") {
		found.Binding = WebSocket
	}

	found.Binding = cmp.Or(found.Binding, JSONRPC)
	if address.Str() != "" {
		r.addresses = append(r.addresses, address)
	}

	found.URL = r.usableAddress(found, address.at)
	if found.URL != "" && len(r.card.Interfaces) < 100 && !slices.Contains(r.card.Interfaces, found) {
		r.card.Interfaces = append(r.card.Interfaces, found)
	}
}
