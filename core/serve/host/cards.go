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

// published is an agent's documents as they are served. Only the card is always there.
type published struct{ card, extended, keys *jsondoc.Value }

func (s *Server) publish(agent Agent) (docs published, err error) {
	docs.card = s.complete(agent.Card, agent)
	if agent.Extended != nil {
		docs.extended = s.complete(agent.Extended, agent)
	}
	if agent.Signed {
		err = docs.sign(s.life.ctx, s.URL(agent)+keysPath)
	}
	return docs, err
}

func serveJSON(doc *jsondoc.Value) http.HandlerFunc {
	served := doc.Indented()
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = fmt.Fprintln(w, served) // The client has gone.
	}
}

// serveCurrentCard completes a card again only when it has changed.
func (s *Server) serveCurrentCard(agent Agent, first *jsondoc.Value) http.HandlerFunc {
	var mu sync.Mutex
	source := agent.Card
	doc := first
	serve := serveCard(first)
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		if agent.Current != nil {
			if now := agent.Current(); now != source {
				source = now
				doc = s.complete(now, agent)
				serve = serveCard(doc)
			}
		}

		current := serve
		if moved := s.asCalled(r); moved != nil {
			current = serveCard(jsondoc.MustParse(moved.Replace(doc.String())))
		}
		mu.Unlock()

		current(w, r)
	}
}

// serveCard lets a card be cached, though not for long: the next server on this port may have another.
func serveCard(doc *jsondoc.Value) http.HandlerFunc {
	served := doc.Indented() + "\n"
	digest := sha256.Sum256([]byte(served))
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Cache-Control", "max-age=60")
		w.Header().Set("ETag", fmt.Sprintf(`"%x"`, digest[:12]))
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(served))
	}
}

// complete adds the interfaces in the spelling of each version offered, so that clients of either can call.
func (s *Server) complete(doc *jsondoc.Value, agent Agent) *jsondoc.Value {
	doc = jsondoc.MustParse(strings.ReplaceAll(doc.String(), OwnURL, s.URL(agent)))
	if agent.Site != nil {
		return doc.With("url", jsondoc.NewString(s.URL(agent)))
	}

	var all, legacy []*jsondoc.Value
	for _, at := range agent.offered() {
		address := jsondoc.Pair("url", jsondoc.NewString(s.addressOf(agent, at)))
		binding := jsondoc.NewString(string(at.binding))
		all = append(all, jsondoc.NewObject(address, jsondoc.Pair("protocolBinding", binding), jsondoc.Pair("protocolVersion", jsondoc.NewString(string(at.version)))))
		if at.version == a2av0.Version {
			legacy = append(legacy, jsondoc.NewObject(address, jsondoc.Pair("transport", binding)))
		}
	}

	var extended *jsondoc.Value
	capabilities := doc.Get("capabilities").With("pushNotifications", jsondoc.NewBool(true))
	if agent.Extended != nil {
		extended = jsondoc.NewBool(true)
		capabilities = capabilities.With("extendedAgentCard", extended)
	}

	doc = doc.With("capabilities", capabilities)
	if len(all) > len(legacy) {
		doc = doc.With("supportedInterfaces", jsondoc.NewArray(all...))
	}

	if len(legacy) > 0 {
		doc = withLegacySecurity(doc).With("url", legacy[0].Get("url")).With("preferredTransport", legacy[0].Get("transport")).
			With("protocolVersion", jsondoc.NewString(string(a2av0.Version))).With("supportsAuthenticatedExtendedCard", extended)
	}

	if len(legacy) > 1 {
		doc = doc.With("additionalInterfaces", jsondoc.NewArray(legacy...))
	}

	return doc
}
