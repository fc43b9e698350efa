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
	// placeholderOrigin is reserved for examples, and so is nobody's.
	placeholderOrigin = "https://agent.example.com"
	webSocketBinding  = "https://a2a-protocol.org/bindings/experimental-websocket/v1"
)

// interfaces writes supportedInterfaces in place of the older fields, and returns the first address.
func (o *object) interfaces(c *card.Card) (first string) {
	from := o.Find("supportedInterfaces", jsondoc.Array)
	written := slices.Clone(o.at(from).Items())
	locate := o.Own // Beside a list of interfaces, a field such as "endpoint" was not read, and is just unknown.
	if len(written) == 0 {
		locate = func(name string) string { return o.Find(name, jsondoc.String) }
		if address := locate("url"); address != "" {
			o.take(from)
			from = address
		}
	}

	for _, old := range []string{locate("url"), locate("preferredTransport"), locate("protocolVersion"), o.Find("additionalInterfaces", jsondoc.Array)} {
		if old != from {
			o.drop(old, "supportedInterfaces says it in 1.0")
		}
	}

	var items []*jsondoc.Value
	upgraded := o.upgrade(c.Interfaces)
	for n, i := range upgraded {
		item := jsondoc.NewObject(
			jsondoc.Pair("url", jsondoc.NewString(i.URL)), jsondoc.Pair("protocolBinding", bindingName(i.Binding)), jsondoc.Pair("protocolVersion", jsondoc.NewString(i.Version)))
		at := slices.IndexFunc(written, func(v *jsondoc.Value) bool { return v.Get("url").Str() == i.URL })
		if at < 0 && len(written) == len(upgraded) && written[n].Kind() == jsondoc.Object { // Its address has been repaired.
			at = n
		}

		if at >= 0 {
			item = o.rewriteInterface(written[at], i)
			written[at] = nil
		} else if !slices.Contains([]string{o.at(from).Str(), placeholderOrigin + "/a2a"}, i.URL) {
			o.note("supportedInterfaces has %s at %s.", human.Line(i.Binding.Title(), 100), human.Line(i.URL, 200))
		}

		items = append(items, item)
	}

	if left := len(slices.DeleteFunc(written, func(v *jsondoc.Value) bool { return v == nil })); left > 0 {
		o.note("%s could not be kept as written.", human.Count(left, "interface"))
	}

	o.put("supportedInterfaces", from, jsondoc.NewArray(items...))
	return upgraded[0].URL
}

// upgrade returns at least one interface. A card that offers 1.0 already keeps its older ones as they are.
func (o *object) upgrade(read []card.Interface) (upgraded []card.Interface) {
	usable := slices.DeleteFunc(slices.Clone(read), func(i card.Interface) bool {
		spelt := i.URL
		if i.Binding == card.GRPC && !strings.Contains(spelt, "://") {
			spelt = "//" + spelt
		}

		address, err := url.Parse(spelt)
		if err == nil && address.Host != "" {
			return false
		}

		o.note("The address %q was dropped: it is not an absolute URL.", human.Line(i.URL, 200))
		return true
	})

	speaksV1 := slices.ContainsFunc(usable, func(i card.Interface) bool { return i.Dialect() == protocol.V10 })
	for _, i := range usable {
		switch {
		case i.Binding == card.Site:
			o.note("A site agent has no binding, so JSON-RPC 1.0 was guessed. The agent itself must be changed to speak it.")
			i.Binding = card.JSONRPC
			i.Version = string(protocol.V10)
		case !speaksV1:
			o.note("The protocol version was %s and is now 1.0. The agent itself must be changed to speak it.", i.Version)
			i.Version = string(protocol.V10)
		}

		if !slices.Contains(upgraded, i) {
			upgraded = append(upgraded, i)
		}
	}

	if upgraded == nil {
		o.note("The card has no address, so %s/a2a stands in for it.", placeholderOrigin)
		return []card.Interface{{URL: placeholderOrigin + "/a2a", Binding: card.JSONRPC, Version: string(protocol.V10)}}
	}

	return upgraded
}

func (o *object) rewriteInterface(written *jsondoc.Value, i card.Interface) *jsondoc.Value {
	item := o.inner(written, "interface", i.URL)
	addressAt := item.Find("url", jsondoc.String)
	item.put("url", addressAt, jsondoc.NewString(i.URL))
	if item.at(addressAt).Str() != i.URL {
		item.note("url was %q, which callers cannot use.", human.Line(item.at(addressAt).Text(), 200))
	}

	from := item.Find("protocolBinding", jsondoc.String)
	if address, err := url.Parse(item.at(from).Str()); err == nil && address.Host != "" { // A binding of its own.
		item.set("protocolBinding", from, item.at(from))
	} else {
		item.set("protocolBinding", from, bindingName(i.Binding))
	}

	item.text("protocolVersion", i.Version)
	item.text("tenant", i.Tenant)
	return item.done()
}

func bindingName(binding card.Binding) *jsondoc.Value {
	if binding == card.WebSocket {
		return jsondoc.NewString(webSocketBinding)
	}
	return jsondoc.NewString(string(binding))
}
