package cardedit

import (
	"net/url"
	"slices"
	"strings"

	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

const (
	// placeholderOrigin is under a domain that is reserved for examples, so it belongs to nobody.
	placeholderOrigin = "https://agent.example.com"
	placeholderURL    = placeholderOrigin + "/a2a"

	webSocketBinding = "https://a2a-protocol.org/bindings/experimental-websocket/v1"
)

// convertInterfaces writes supportedInterfaces in place of the older fields, and returns the first interface's URL.
func convertInterfaces(root *rewriter, c *card.Card) (firstURL string) {
	listAt := root.Find("supportedInterfaces", jsondoc.Array)
	unmatched := slices.Clone(root.valueAt(listAt).Items()) // An item becomes nil once it is matched.
	from := dropLegacyInterfaceFields(root, listAt)

	var items []*jsondoc.Value
	interfaces := upgradeInterfaces(root, c.Interfaces)
	for i, iface := range interfaces {
		match := slices.IndexFunc(unmatched, func(old *jsondoc.Value) bool { return old.Get("url").Str() == iface.URL })
		if match < 0 && len(unmatched) == len(interfaces) && unmatched[i].Kind() == jsondoc.Object {
			match = i // Its URL was repaired, so it is matched by position.
		}

		if match >= 0 {
			items = append(items, rewriteInterface(root, unmatched[match], iface))
			unmatched[match] = nil
			continue
		}

		// Other notes already cover the card's own url and the placeholder.
		if iface.URL != root.valueAt(from).Str() && iface.URL != placeholderURL {
			binding := human.Line(iface.Binding.Title(), 100)
			root.note("supportedInterfaces has %s at %s.", binding, human.Line(iface.URL, 200))
		}
		items = append(items, newInterface(iface))
	}

	if lost := countNonNil(unmatched); lost > 0 {
		root.note("%s could not be kept as written.", human.Count(lost, "interface"))
	}

	root.replace("supportedInterfaces", from, jsondoc.NewArray(items...))
	return interfaces[0].URL
}

// dropLegacyInterfaceFields drops the fields that supportedInterfaces supersedes. It returns the pointer of the field
// that the new list replaces: the old list at listAt or, if that is empty, the card's url.
func dropLegacyInterfaceFields(root *rewriter, listAt string) (from string) {
	hasList := len(root.valueAt(listAt).Items()) > 0

	// If the card has a list, package card ignored aliases such as "endpoint", so they stay as unknown fields.
	findField := func(name string) string {
		if hasList {
			return root.FindStandard(name)
		}
		return root.Find(name, jsondoc.String)
	}

	from = listAt
	urlAt := findField("url")
	if !hasList && urlAt != "" {
		root.remove(listAt)
		from = urlAt
	}

	legacyFields := []string{
		urlAt,
		findField("preferredTransport"),
		findField("protocolVersion"),
		root.Find("additionalInterfaces", jsondoc.Array),
	}
	for _, pointer := range legacyFields {
		if pointer != from {
			root.drop(pointer, "supportedInterfaces says it in 1.0")
		}
	}
	return from
}

// upgradeInterfaces returns at least one interface. A card that already offers 1.0 keeps its older interfaces as
// they are.
func upgradeInterfaces(root *rewriter, parsed []card.Interface) []card.Interface {
	const changeAgent = "The agent itself must be changed to speak it."

	var usable []card.Interface
	for _, iface := range parsed {
		if !hasAbsoluteURL(iface) {
			root.note("The address %q was dropped: it is not an absolute URL.", human.Line(iface.URL, 200))
			continue
		}
		usable = append(usable, iface)
	}

	if len(usable) == 0 {
		root.note("The card has no address, so %s stands in for it.", placeholderURL)
		return []card.Interface{{URL: placeholderURL, Binding: card.JSONRPC, Version: string(protocol.V10)}}
	}

	offersV1 := slices.ContainsFunc(usable, func(iface card.Interface) bool { return iface.Dialect() == protocol.V10 })

	var upgraded []card.Interface
	for _, iface := range usable {
		switch {
		case iface.Binding == card.Site:
			root.note("A site agent has no binding, so JSON-RPC 1.0 was guessed. %s", changeAgent)
			iface.Binding = card.JSONRPC
			iface.Version = string(protocol.V10)
		case !offersV1:
			root.note("The protocol version was %s and is now 1.0. %s", iface.Version, changeAgent)
			iface.Version = string(protocol.V10)
		}

		if !slices.Contains(upgraded, iface) {
			upgraded = append(upgraded, iface)
		}
	}
	return upgraded
}

// hasAbsoluteURL also accepts a bare host and port for gRPC.
func hasAbsoluteURL(iface card.Interface) bool {
	if iface.Binding == card.GRPC && !strings.Contains(iface.URL, "://") {
		return hasHost("//" + iface.URL)
	}
	return hasHost(iface.URL)
}

func hasHost(address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && parsed.Host != ""
}

func newInterface(iface card.Interface) *jsondoc.Value {
	return jsondoc.NewObject(
		jsondoc.Pair("url", jsondoc.NewString(iface.URL)),
		jsondoc.Pair("protocolBinding", bindingName(iface.Binding)),
		jsondoc.Pair("protocolVersion", jsondoc.NewString(iface.Version)),
	)
}

func rewriteInterface(root *rewriter, old *jsondoc.Value, iface card.Interface) *jsondoc.Value {
	r := root.child(old, "interface", iface.URL)

	urlAt := r.Find("url", jsondoc.String)
	r.replace("url", urlAt, jsondoc.NewString(iface.URL))
	if oldURL := r.valueAt(urlAt); oldURL.Str() != iface.URL {
		r.note("url was %q, which callers cannot use.", human.Line(oldURL.Text(), 200))
	}

	bindingAt := r.Find("protocolBinding", jsondoc.String)
	binding := r.valueAt(bindingAt)
	isCustomBinding := hasHost(binding.Str())
	if !isCustomBinding {
		binding = bindingName(iface.Binding)
	}
	r.set("protocolBinding", bindingAt, binding)

	r.setText("protocolVersion", iface.Version)
	r.setText("tenant", iface.Tenant)
	return r.build()
}

func bindingName(binding card.Binding) *jsondoc.Value {
	if binding == card.WebSocket {
		return jsondoc.NewString(webSocketBinding)
	}
	return jsondoc.NewString(string(binding))
}

func countNonNil(values []*jsondoc.Value) int {
	count := 0
	for _, value := range values {
		if value != nil {
			count++
		}
	}
	return count
}
