package relay

import (
	"bytes"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/limit"
	"a2adesk/core/connect/transport"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/grpcjson"
	"a2adesk/core/spec/protocol"
)

// cardParameters choose among the cards at one path. They are all that is used of the query that the user gave,
// since any other parameter could be a key.
var cardParameters = []string{"api-version", "a2a-version", "assistant_id"}

// addCardPaths adds the well-known paths under the relay's root, the agent's base and each interface, and the path at
// which the card was found.
func (r *routes) addCardPaths(agentCard *card.Card) {
	var found destination
	foundBase := ""
	r.cards = map[string]destination{}

	if cardURL := parseAddress(agentCard.URL, card.JSONRPC); cardURL != nil {
		found = destination{upstream: r.addUpstream(cardURL), path: cardURL.EscapedPath(), query: cardQuery(cardURL)}
		foundBase = strings.TrimSuffix(card.BaseURL(cardURL).EscapedPath(), "/")
		r.cards[found.path] = found
	}

	isWellKnown := slices.Contains(card.WellKnownPaths, strings.TrimPrefix(found.path, foundBase))
	if isWellKnown && (r.main == nil || r.main == found.upstream) {
		r.main = found.upstream
		r.base = foundBase
		r.main.roots = append(r.main.roots, foundBase)
	}

	parents := []string{""}
	if r.main != nil {
		parents = append(parents, r.main.roots...)
	}

	for _, name := range card.WellKnownPaths {
		to := found
		if isWellKnown { // An agent may serve another version of its card under each name.
			to.path = foundBase + name
		}

		for _, parent := range parents {
			r.cards[parent+name] = to
		}
	}
}

func cardQuery(cardURL *url.URL) string {
	parameters := slices.DeleteFunc(strings.Split(cardURL.RawQuery, "&"), func(parameter string) bool {
		name, _, _ := strings.Cut(parameter, "=")
		return !slices.Contains(cardParameters, strings.ToLower(name))
	})

	return strings.TrimSuffix("?"+strings.Join(parameters, "&"), "?")
}

// encodingHeaders would get a card in a form whose addresses could not be changed.
var encodingHeaders = []string{"Accept-Encoding", "Range", "If-Range"}

// digestHeaders describe the bytes of a body, and are untrue of a card whose addresses have been changed.
var digestHeaders = []string{"Content-Encoding", "Content-Length", "Content-Digest", "Repr-Digest", "Digest"}

// storedCard returns the public card that the relay was started with.
func (r *Relay) storedCard() *card.Card {
	if public := r.Agent.Card.Public; public != nil {
		return public
	}
	return r.Agent.Card
}

// storedCardResponse is the answer to a request for the card that the agent does not answer itself.
func (x *exchange) storedCardResponse() *http.Response {
	stored := x.relay.storedCard()

	// Clients take a card under this name for one of 0.3 or later.
	isV01 := len(stored.Interfaces) > 0 && stored.Interfaces[0].Dialect() == protocol.V01
	if isV01 && strings.HasSuffix(x.ownPath, "agent-card.json") {
		return textResponse(http.StatusNotFound, "This agent's card is at /.well-known/agent.json.")
	}

	text := stored.RewriteAddresses(func(address card.Address) string {
		return withoutCredentials(x.relay.routes.rewrite(address, x.ownAddress())) // They may be the user's own.
	})

	response := newResponse(http.StatusOK, "application/json", text)
	response.Header.Set("Cache-Control", "no-store")
	return response
}

// servesStoredCard reports whether the stored card takes the place of the agent's answer to a request for its card.
// While the agent is up, it alone decides who may read a card that is not open to all.
func (r *Relay) servesStoredCard(status int) bool {
	isDown := status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
	isRedirect := status/100 == 3 && status != http.StatusNotModified
	isElsewhere := isRedirect || status == http.StatusNotFound

	return isDown || (isElsewhere && !r.isSignedIn)
}

// rewriteCard returns a body with the addresses of the card in it changed. It returns nil if there is no card in it.
// Either way, the response's body can be read again.
func (x *exchange) rewriteCard(response *http.Response) []byte {
	wire := &wireReader{body: response.Body}
	body, err := limit.Document.ReadAll(wire)
	response.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), wire))

	switch {
	case x.method == http.MethodHead:
		response.Header.Del("Content-Length") // It is that of the agent's own card.
		return nil
	case err != nil:
		return nil
	case transport.IsGRPC(response.Header):
		return x.rewriteGRPCCard(body, response.Header)
	}

	decoded, err := decodeContent(bytes.NewReader(body), response.Header)
	if err != nil {
		return nil
	}
	defer decoded.Close()

	text, err := limit.Document.ReadAll(decoded)
	if err != nil {
		return nil
	}

	rewritten := x.relay.rewriteCard(text, x.ownAddress())
	if rewritten != nil {
		for _, name := range digestHeaders {
			response.Header.Del(name)
		}
		response.Header.Set("Content-Length", strconv.Itoa(len(rewritten)))
	}
	return rewritten
}

// readCard reads a card that the agent has just served, alone or as a JSON-RPC result. Any other text gives nil.
func (r *Relay) readCard(text []byte) *card.Card {
	served, _ := card.Read(card.Source{Data: text, URL: r.Agent.Card.URL})
	return served
}

func (r *Relay) rewriteCard(text []byte, own ownAddress) []byte {
	served := r.readCard(text)
	if served == nil {
		return nil
	}

	return []byte(served.RewriteAddresses(func(address card.Address) string { return r.routes.rewrite(address, own) }))
}

func (x *exchange) rewriteGRPCCard(body []byte, header http.Header) []byte {
	message, err := readGRPCMessage(bytes.NewReader(body), header)
	if err != nil {
		return nil
	}

	method, _ := grpcjson.FindMethod(x.to.path) // The call has been recognised.
	served := x.relay.readCard([]byte(method.DecodeReply(message)))
	if served == nil {
		return nil
	}

	replacements := map[string]string{}
	for _, address := range served.Addresses() {
		replacements[address.Pointer()] = x.relay.routes.rewrite(address, x.ownAddress())
	}

	header.Del("Content-Length")
	message = method.ReplaceInReply(message, replacements)
	return append(transport.GRPCPrefix(len(message)), message...)
}
