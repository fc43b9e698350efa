package card

import (
	"cmp"
	"slices"
	"strings"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

const maxInterfaces = 100

// bindingKeywords maps a word in a transport's name to its binding. The first that matches wins.
var bindingKeywords = []struct {
	keyword string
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

// vagueBindings are transport names that do not identify a binding.
var vagueBindings = []string{"http", "https", "a2a", "sse"}

func (r *reader) readInterfaces() {
	if r.isSite {
		r.addInterface(r.findString(r.scopes, "url"), Interface{Binding: Site, Version: "site"})
		return
	}

	stated := r.findString(r.scopes, "protocolVersion")
	statedVersion := majorMinor(stated.text())

	supported := r.findArray(r.scopes, "supportedInterfaces")
	for item := range supported.items {
		scope := []node{item}
		ownVersion := majorMinor(r.findString(scope, "protocolVersion").text())
		r.addInterface(r.findInterfaceURL(item), Interface{
			Binding: r.findBinding(scope, "protocolBinding"),
			Version: cmp.Or(ownVersion, statedVersion, string(protocol.V10)),
			Tenant:  item.child("tenant").text(),
		})
	}

	version := statedVersion
	if version == "" {
		version = r.impliedVersion()
	}

	address := r.findString(r.scopes, "url")
	r.claim = r.inferClaim(stated, supported, address, version)

	alsoOffersV03 := address.exists() && protocol.DialectOf(stated.text()) == protocol.V03
	if len(r.card.Interfaces) == 0 || alsoOffersV03 {
		r.readLegacyInterfaces(address, version)
	}
}

// readLegacyInterfaces reads the fields that describe interfaces before 1.0.
func (r *reader) readLegacyInterfaces(address node, version string) {
	preferred := r.findBinding(r.scopes, "preferredTransport")
	r.addInterface(address, Interface{Binding: preferred, Version: version})

	for item := range r.findArray(r.scopes, "additionalInterfaces").items {
		binding := r.findBinding([]node{item}, "transport")
		r.addInterface(r.findInterfaceURL(item), Interface{Binding: binding, Version: version})
	}
}

func (f fieldFinder) findInterfaceURL(item node) node {
	if item.Kind() == jsondoc.String {
		return item
	}
	return f.findString([]node{item}, "url")
}

func (f fieldFinder) findBinding(scopes []node, name string) Binding {
	return parseBinding(f.findString(scopes, name).text())
}

// impliedVersion guesses the version of a card that states none. Only 0.1 had authentication.schemes.
func (r *reader) impliedVersion() string {
	hasV01Field := r.root.path("authentication/schemes").exists()
	hasLaterField := r.root.hasAny("securitySchemes", "preferredTransport")
	hasLaterPath := strings.Contains(r.source.URL, "agent-card.json")
	if hasV01Field && !hasLaterField && !hasLaterPath {
		return string(protocol.V01)
	}
	return string(protocol.V03)
}

// majorMinor shortens a version such as "v0.3.0" to "0.3". It returns "" for an unknown version.
func majorMinor(version string) string {
	if protocol.DialectOf(version) == "" {
		return ""
	}

	numbers := strings.Split(strings.TrimPrefix(version, "v"), ".")
	if len(numbers) == 1 {
		return numbers[0] + ".0"
	}
	return numbers[0] + "." + numbers[1]
}

// parseBinding returns the binding that a transport's name means, or "" if the name leaves it open.
func parseBinding(name string) Binding {
	lower := strings.ToLower(name)
	for _, known := range bindingKeywords {
		if strings.Contains(lower, known.keyword) {
			return known.binding
		}
	}

	if slices.Contains(vagueBindings, lower) {
		return ""
	}
	return Binding(name)
}

func (r *reader) addInterface(address node, iface Interface) {
	iface.URL = address.text()
	if strings.HasPrefix(iface.URL, "ws://") || strings.HasPrefix(iface.URL, "wss://") {
		iface.Binding = WebSocket
	}
	if iface.Binding == "" {
		iface.Binding = JSONRPC
	}

	iface.URL = r.usableAddress(iface, address.pointer)
	if address.Str() != "" {
		r.addresses = append(r.addresses, Address{Interface: iface, node: address})
	}

	if iface.URL != "" && len(r.card.Interfaces) < maxInterfaces && !slices.Contains(r.card.Interfaces, iface) {
		r.card.Interfaces = append(r.card.Interfaces, iface)
	}
}

// versionClaim says which protocol versions a card offers, and so is checked against.
type versionClaim struct {
	// isCurrent is set if the card offers 1.0.
	isCurrent bool
	// legacyVersion is the version before 1.0 that it offers, if any.
	legacyVersion string
	// stated is the card's protocolVersion field.
	stated node
}

// isOnlyV01 reports whether the card offers only 0.1, which required less.
func (c versionClaim) isOnlyV01() bool {
	return !c.isCurrent && c.legacyVersion == string(protocol.V01)
}

// inferClaim combines the stated version with the evidence of which fields hold the addresses.
// Version is the one that the card states or implies.
func (r *reader) inferClaim(stated, supported, address node, version string) versionClaim {
	dialect := protocol.DialectOf(stated.text())
	statesLegacy := dialect != "" && dialect != protocol.V10

	var listsInterfaces bool
	switch {
	case !supported.exists():
		listsInterfaces = false
	case supported.pointer == r.root.child("supportedInterfaces").pointer:
		listsInterfaces = !address.exists() || !isEmptyList(supported.Value)
	default: // The list is under an alias, which is weaker evidence.
		listsInterfaces = !address.exists() && !statesLegacy
	}

	claim := versionClaim{isCurrent: listsInterfaces || dialect == protocol.V10, stated: stated}
	if !claim.isCurrent || (statesLegacy && address.exists()) {
		claim.legacyVersion = version
	}
	return claim
}
