package relay

import (
	"cmp"
	"net/http"
	"strings"

	"a2adesk/core/serve/host"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// route decides where a request goes. It returns the answer to one that goes nowhere.
func (x *exchange) route(target string) *http.Response {
	if !x.relay.options.Allows(x.authority, x.header.Get("Origin")) {
		return textResponse(http.StatusForbidden, host.WebPageRefusal)
	}
	if x.method == http.MethodConnect || !strings.HasPrefix(target, "/") {
		return textResponse(http.StatusBadRequest, "This is a tap for one agent, and not a proxy.")
	}

	x.ownPath, _, _ = strings.Cut(target, "?")
	query := target[len(x.ownPath):]
	routes := x.relay.routes

	if to, found := routes.cards[x.ownPath]; found && (x.method == http.MethodGet || x.method == http.MethodHead) {
		x.isCardFetch = true
		x.to = to
		x.to.query = cmp.Or(query, to.query)
		if to.upstream == nil || x.relay.hasMocks() {
			return x.storedCardResponse()
		}
		return nil
	}

	if x.isGRPC && x.routeGRPC(query) {
		return nil
	}

	to, ok := routes.resolve(x.ownPath)
	switch {
	case card.IsUnder(x.ownPath, untappedPath):
		const message = "The agent's card now gives an address that the tap was not started for. Tap the agent again."
		return textResponse(http.StatusBadGateway, message)
	case !ok:
		return textResponse(http.StatusNotFound, "The tap forwards only to the paths of its agent.")
	}

	x.to = to
	x.to.query = query
	x.recognizeRoute()
	return nil
}

func (x *exchange) routeGRPC(query string) bool {
	found := x.relay.routes.resolveGRPC(x.ownPath)
	if found == nil {
		return false
	}

	x.to = destination{upstream: found.upstream, path: x.ownPath, query: query}
	if protocol.GRPCVersion(x.ownPath) != "" { // Other services, such as health, are not observed.
		x.endpoint = found
	}
	return true
}

// recognizeRoute finds the interface that a request is for. A call to JSON-RPC's is known only from its body.
func (x *exchange) recognizeRoute() {
	if x.method == http.MethodHead || x.method == http.MethodOptions || x.isGRPC {
		return
	}

	routes := x.relay.routes
	if x.method == http.MethodPost {
		x.endpoint = routes.choose(x.isAt(card.JSONRPC), nil)
	}

	for i := 0; i < len(routes.endpoints) && x.endpoint == nil; i++ {
		candidate := &routes.endpoints[i]
		if request, isA2A := x.recognizeUnder(candidate); isA2A {
			x.endpoint = candidate
			x.request = request
		}
	}
}

func (x *exchange) recognizeUnder(e *endpoint) (request protocol.Request, isA2A bool) {
	switch {
	case e.upstream != x.to.upstream || !card.IsUnder(x.to.path, e.path):
		return request, false
	case e.Binding == card.REST:
		return protocol.RecognizeREST(x.method, x.to.path[len(e.path):])
	case e.Binding == card.Site:
		return protocol.RecognizeSite(x.method, x.to.path[len(e.path):])
	default:
		return request, false
	}
}

// isAt returns a test of whether an interface has a binding, and the very address that the request is for.
func (x *exchange) isAt(binding card.Binding) func(*endpoint) bool {
	return func(e *endpoint) bool {
		return e.Binding == binding && e.upstream == x.to.upstream && e.path == strings.TrimSuffix(x.to.path, "/")
	}
}
