package host

import (
	"net/http"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// Agent describes an agent to serve. It has either an Executor or a Site.
type Agent struct {
	// Path is the agent's path under the server's address, such as "hotels".
	Path string

	// Card is the agent's card. The server adds the addresses, the capabilities that it provides itself, and
	// the 0.3 form of the security fields. URLPlaceholder may appear anywhere in its text.
	Card *jsondoc.Value
	// CurrentCard, if set, returns the latest card, for an agent whose skills change. It must be quick, and must
	// return the same pointer for as long as the card is unchanged.
	CurrentCard func() *jsondoc.Value
	// ExtendedCard, if set, is the extended card. The server completes it as it does Card.
	ExtendedCard *jsondoc.Value
	// Signed makes the server sign both cards, with a key that it generates at startup and publishes under
	// the agent's path.
	Signed bool

	// Guard, if set, checks the credentials of every call.
	Guard *Guard
	// Routes, if set, is called with the agent's URL at startup. It returns extra handlers, keyed by their path
	// under that URL, such as "/oauth/". They see paths relative to the agent's, and the Guard does not apply.
	Routes func(agentURL string) (map[string]http.Handler, error)
	// Middleware, if set, wraps the handler of the whole server, for an agent that interferes with connections.
	Middleware func(http.Handler) http.Handler

	// Executor does the agent's work. It can identify the caller with CallerOf. An execution ends at
	// auth-required, just as it does at input-required.
	Executor a2asrv.AgentExecutor
	// Interceptors see each call that passed the Guard and the checks against the card, and its result.
	Interceptors []a2asrv.CallInterceptor
	// ResumesTasks makes working tasks survive a restart. The Executor then gets each task's last message again,
	// with the stored task. It must send an event at once, and carry on.
	ResumesTasks bool
	// Interfaces are the ways to reach the Executor, in the card's order. The default is JSON-RPC in both versions.
	Interfaces []Interface

	// Site handles the requests of a site agent. It sees paths relative to the agent's, and must return once a
	// request's context ends.
	Site http.Handler
}

// URLPlaceholder is a placeholder for the agent's URL in a card, which is written before the port is known.
const URLPlaceholder = "{agent-url}"

// Name returns the name on the agent's card.
func (a Agent) Name() string {
	return a.Card.Get("name").Str()
}

func (a Agent) offeredInterfaces() []Interface {
	if len(a.Interfaces) == 0 {
		return []Interface{JSONRPC, LegacyJSONRPC}
	}
	return a.Interfaces
}

func (a Agent) offers(iface Interface) bool {
	return slices.Contains(a.offeredInterfaces(), iface)
}

func (a Agent) offersGRPC() bool {
	return a.offers(GRPC) || a.offers(LegacyGRPC)
}

// Interface is a binding in one version of the protocol.
type Interface struct {
	binding card.Binding
	version a2a.ProtocolVersion
}

// The interfaces that can be served. The legacy ones speak 0.3, and the others 1.0.
var (
	JSONRPC       = Interface{binding: card.JSONRPC, version: a2a.Version}
	REST          = Interface{binding: card.REST, version: a2a.Version}
	GRPC          = Interface{binding: card.GRPC, version: a2a.Version}
	WebSocket     = Interface{binding: socketBinding, version: a2a.Version}
	LegacyJSONRPC = Interface{binding: card.JSONRPC, version: a2av0.Version}
	LegacyREST    = Interface{binding: card.REST, version: a2av0.Version}
	LegacyGRPC    = Interface{binding: card.GRPC, version: a2av0.Version}
)

// AllInterfaces returns all the interfaces that can be served, newest first.
func AllInterfaces() []Interface {
	return []Interface{JSONRPC, REST, GRPC, WebSocket, LegacyJSONRPC, LegacyREST, LegacyGRPC}
}
