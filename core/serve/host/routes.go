package host

import (
	"net/http"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/serve/host/sdkfix"
	"a2adesk/core/serve/host/wire"
)

const siteCardPath = "/agent-card.json"

// wellKnownPaths include the path from before 0.3, which is where Copilot Studio looks.
var wellKnownPaths = []string{"/.well-known/agent-card.json", "/.well-known/agent.json"}

// mount registers all of an agent's routes.
func (s *Server) mount(mux *http.ServeMux, agent Agent, unfinished kv.Bucket) error {
	docs, err := s.buildDocuments(agent)
	if err != nil {
		return fault.New(fault.Internal, "Cannot sign the card of %s: %v", agent.Name(), err)
	}

	if agent.Site != nil {
		mountSite(mux, agent)
	} else {
		handler, err := s.startRequestHandler(agent, docs, unfinished)
		if err != nil {
			return err
		}
		mountBindings(mux, agent, handler, docs.extended)
	}

	s.mountDocuments(mux, agent, docs)
	return s.mountExtraRoutes(mux, agent)
}

// trimTrailingSlash serves a path the same with a slash at its end, which many clients add.
func trimTrailingSlash(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" || !strings.HasSuffix(r.URL.EscapedPath(), "/") {
			mux.ServeHTTP(w, r)
			return
		}

		trimmed := r.Clone(r.Context())
		trimmed.URL.Path = strings.TrimSuffix(r.URL.Path, "/")
		trimmed.URL.RawPath = strings.TrimSuffix(r.URL.RawPath, "/")

		// The root of a subtree keeps its slash, or the mux would redirect to it forever.
		if _, pattern := mux.Handler(trimmed); pattern != r.URL.Path {
			r = trimmed
		}
		mux.ServeHTTP(w, r)
	})
}

func mountSite(mux *http.ServeMux, agent Agent) {
	root := "/" + agent.Path
	mux.Handle(root+"/", agent.Guard.requireCaller(http.StripPrefix(root, agent.Site)))
}

func mountBindings(mux *http.ServeMux, agent Agent, handler a2asrv.RequestHandler, extendedDoc *jsondoc.Value) {
	root := "/" + agent.Path
	handler = intercept(handler, sdkfix.SwapLargeData())
	extended := sdkfix.VerbatimExtendedCard{Doc: extendedDoc, Handler: handler}
	handleGuarded := func(pattern string, binding http.Handler) {
		mux.Handle(pattern, agent.Guard.requireCaller(binding))
	}

	if agent.offers(JSONRPC) || agent.offers(LegacyJSONRPC) {
		handleGuarded(root, sdkfix.StashJSON(newRPCHandler(agent, handler, extended)))
	}

	if agent.offers(REST) {
		rest := extended.WrapREST(a2a.Version, sdkfix.RefuseStreamsWithStatus(a2asrv.NewRESTHandler(handler)))
		handleGuarded(root+"/", http.StripPrefix(root, sdkfix.StashJSON(rest)))
	}

	if agent.offers(LegacyREST) {
		rest := extended.WrapREST(a2av0.Version, sdkfix.RefuseStreamsWithStatus(a2av0.NewRESTHandler(handler)))
		handleGuarded(root+a2av0.RESTPathPrefix+"/", http.StripPrefix(root, sdkfix.StashJSON(rest)))
	}

	if agent.offers(WebSocket) {
		handleGuarded("GET "+root+socketPath, newSocketHandler(agent.Guard, handler, extended))
	}

	if agent.offersGRPC() {
		mountGRPC(mux, agent, handler)
	}
}

func (s *Server) mountDocuments(mux *http.ServeMux, agent Agent, docs documents) {
	root := "/" + agent.Path
	cardPaths := wellKnownPaths
	if agent.Site != nil {
		cardPaths = []string{siteCardPath}
	}

	handler := newCardHandler(s, agent, docs.card)
	for _, path := range cardPaths {
		mux.Handle("GET "+root+path, handler)
	}

	if docs.keys != nil {
		mux.Handle("GET "+root+keysPath, wire.JSONHandler(docs.keys))
	}
}

func (s *Server) mountExtraRoutes(mux *http.ServeMux, agent Agent) error {
	if agent.Routes == nil {
		return nil
	}

	routes, err := agent.Routes(s.URL(agent))
	if err != nil {
		return err
	}

	root := "/" + agent.Path
	for path, handler := range routes {
		mux.Handle(root+path, http.StripPrefix(root, handler))
	}
	return nil
}
