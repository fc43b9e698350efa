package host

import (
	"cmp"
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/spec/card"
)

const siteCardPath = "/agent-card.json"

// wellKnownPaths include the one from before 0.3, which is where Copilot Studio looks.
var wellKnownPaths = []string{"/.well-known/agent-card.json", "/.well-known/agent.json"}

func (s *Server) mount(mux *http.ServeMux, agent Agent, waiting kv.Bucket) error {
	docs, err := s.publish(agent)
	if err != nil {
		return fault.New(fault.Internal, "Cannot sign the card of %s: %v", agent.Name(), err)
	}

	root := "/" + agent.Path
	cardPaths := wellKnownPaths
	if agent.Site != nil {
		cardPaths = []string{siteCardPath}
		mux.Handle(root+"/", agent.Guard.requiring(http.StripPrefix(root, agent.Site)))
	} else {
		handler, err := s.handlerOf(agent, docs.extended, waiting)
		if err != nil {
			return err
		}
		if err := resume(s.life.ctx, agent, handler, waiting); err != nil {
			return err
		}

		declared, err := card.Read(card.Source{Data: []byte(cmp.Or(docs.extended, docs.card).String())})
		if err != nil {
			return err
		}

		handler, err = admitting(declared, handler, agent.Interceptors)
		if err != nil {
			return err
		}

		mountBindings(mux, agent, agent.Guard.checking(handler), docs.extended)
	}

	current := s.serveCurrentCard(agent, docs.card)
	for _, path := range cardPaths {
		mux.HandleFunc("GET "+root+path, current)
	}

	if docs.keys != nil {
		mux.Handle("GET "+root+keysPath, serveJSON(docs.keys))
	}
	if agent.Routes == nil {
		return nil
	}

	routes, err := agent.Routes(s.URL(agent))
	for path, handler := range routes {
		mux.Handle(root+path, http.StripPrefix(root, handler))
	}

	return err
}

// handlerOf makes the one handler that all bindings share, so that a task begun on one can go on on another.
func (s *Server) handlerOf(agent Agent, extended *jsondoc.Value, waiting kv.Bucket) (a2asrv.RequestHandler, error) {
	tasks := revealingStore{newTaskStore(agent, waiting, s.life)}
	hooks := newWebhooks(tasks, newCourier(s.life))
	options := []a2asrv.RequestHandlerOption{
		a2asrv.WithLogger(quiet), a2asrv.WithTaskStore(tasks), a2asrv.WithPushNotifications(hooks, hooks),
		a2asrv.WithExecutorContextInterceptor(&a2asrv.ReferencedTasksLoader{Store: tasks}), a2asrv.WithCallInterceptors(revealer{}, standing{tasks}),
	}

	if extended != nil {
		typed, err := a2av0.NewAgentCardParser()([]byte(extended.String()))
		if err != nil {
			return nil, fault.New(fault.CardInvalid, "The extended card of %s cannot be served: %v", agent.Name(), err)
		}
		options = append(options, a2asrv.WithExtendedAgentCard(typed))
	}

	return a2asrv.NewHandler(mortal{agent.Executor, s.life}, options...), nil
}

func mountBindings(mux *http.ServeMux, agent Agent, handler a2asrv.RequestHandler, extendedDoc *jsondoc.Value) {
	root := "/" + agent.Path
	guarded := agent.Guard.requiring
	extended := extendedCard{extendedDoc, handler}
	if agent.offers(JSONRPC) || agent.offers(LegacyJSONRPC) {
		mux.Handle(root, guarded(newRPCHandler(agent, handler, extended)))
	}

	if agent.offers(REST) {
		rest := extended.overREST(a2a.Version, "/extendedAgentCard", a2asrv.NewRESTHandler(handler))
		mux.Handle(root+"/", guarded(http.StripPrefix(root, rest)))
	}

	if agent.offers(LegacyREST) {
		rest := extended.overREST(a2av0.Version, a2av0.RESTPathPrefix+"/card", a2av0.NewRESTHandler(handler))
		mux.Handle(root+a2av0.RESTPathPrefix+"/", guarded(http.StripPrefix(root, rest)))
	}

	if agent.offers(WebSocket) {
		mux.Handle("GET "+root+socketPath, guarded(newSocketHandler(agent.Guard, handler, extended)))
	}
	if agent.offersGRPC() {
		mountGRPC(mux, agent, handler)
	}
}
