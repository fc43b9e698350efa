package host

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"

	"a2adesk/core/base/jsondoc"
)

// documents are an agent's documents as they are served.
type documents struct {
	card *jsondoc.Value
	// extended is nil if the agent has no extended card.
	extended *jsondoc.Value
	// keys is nil if the cards are not signed.
	keys *jsondoc.Value
}

// buildDocuments completes an agent's cards, and signs them if the agent asks for that.
func (s *Server) buildDocuments(agent Agent) (documents, error) {
	docs := documents{card: s.completeCard(agent.Card, agent)}
	if agent.ExtendedCard != nil {
		docs.extended = s.completeCard(agent.ExtendedCard, agent)
	}

	if !agent.Signed {
		return docs, nil
	}
	return signDocuments(s.lifetime.ctx, docs, s.URL(agent)+keysPath)
}

// completeCard adds the agent's interfaces in the form of each version that it offers, so that clients of
// either version can call it.
func (s *Server) completeCard(doc *jsondoc.Value, agent Agent) *jsondoc.Value {
	doc = jsondoc.MustParse(strings.ReplaceAll(doc.String(), URLPlaceholder, s.URL(agent)))
	if agent.Site != nil {
		return doc.With("url", jsondoc.NewString(s.URL(agent)))
	}

	var interfaces, legacyInterfaces []*jsondoc.Value
	for _, iface := range agent.offeredInterfaces() {
		url := jsondoc.Pair("url", jsondoc.NewString(s.interfaceURL(agent, iface)))
		binding := jsondoc.NewString(string(iface.binding))
		version := jsondoc.NewString(string(iface.version))

		interfaces = append(interfaces, jsondoc.NewObject(
			url,
			jsondoc.Pair("protocolBinding", binding),
			jsondoc.Pair("protocolVersion", version),
		))
		if iface.version == a2av0.Version {
			legacyInterfaces = append(legacyInterfaces, jsondoc.NewObject(url, jsondoc.Pair("transport", binding)))
		}
	}

	var hasExtended *jsondoc.Value // Nil leaves the member out.
	capabilities := doc.Get("capabilities").With("pushNotifications", jsondoc.NewBool(true))
	if agent.ExtendedCard != nil {
		hasExtended = jsondoc.NewBool(true)
		capabilities = capabilities.With("extendedAgentCard", hasExtended)
	}
	doc = doc.With("capabilities", capabilities)

	if len(interfaces) > len(legacyInterfaces) {
		doc = doc.With("supportedInterfaces", jsondoc.NewArray(interfaces...))
	}

	if len(legacyInterfaces) > 0 {
		preferred := legacyInterfaces[0]
		doc = withLegacySecurity(doc).
			With("url", preferred.Get("url")).
			With("preferredTransport", preferred.Get("transport")).
			With("protocolVersion", jsondoc.NewString(string(a2av0.Version))).
			With("supportsAuthenticatedExtendedCard", hasExtended)
	}
	if len(legacyInterfaces) > 1 {
		doc = doc.With("additionalInterfaces", jsondoc.NewArray(legacyInterfaces...))
	}

	return doc
}

// cardHandler serves an agent's latest card. It completes the card again only when it has changed.
type cardHandler struct {
	server *Server
	agent  Agent

	mu sync.Mutex
	// source is the card as the agent gave it, and completed the card as it is served to this machine.
	source    *jsondoc.Value
	completed *jsondoc.Value
	static    http.Handler
}

func newCardHandler(server *Server, agent Agent, completed *jsondoc.Value) *cardHandler {
	return &cardHandler{
		server:    server,
		agent:     agent,
		source:    agent.Card,
		completed: completed,
		static:    staticCardHandler(completed),
	}
}

func (h *cardHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.handlerFor(r).ServeHTTP(w, r)
}

func (h *cardHandler) handlerFor(r *http.Request) http.Handler {
	h.mu.Lock()
	defer h.mu.Unlock()

	if h.agent.CurrentCard != nil {
		if latest := h.agent.CurrentCard(); latest != h.source {
			h.source = latest
			h.completed = h.server.completeCard(latest, h.agent)
			h.static = staticCardHandler(h.completed)
		}
	}

	rewriter := h.server.addressRewriter(r)
	if rewriter == nil {
		return h.static
	}

	rewritten := rewriter.Replace(h.completed.String())
	return staticCardHandler(jsondoc.MustParse(rewritten))
}

// staticCardHandler lets clients cache a card only briefly, because the next server on this port may have another.
func staticCardHandler(doc *jsondoc.Value) http.HandlerFunc {
	body := doc.Indented() + "\n"
	digest := sha256.Sum256([]byte(body))

	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "max-age=60")
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, digest[:12]))
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(body))
	}
}
