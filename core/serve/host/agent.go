package host

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
)

// Agent is something to serve. It has either an Executor or a Site.
type Agent struct {
	// Path is the agent's place under the server's address, such as "hotels".
	Path string
	// Card lacks only what the server adds: the addresses, the capabilities that are the server's doing,
	// and 0.3's spelling of its security. OwnURL may stand anywhere in its text.
	Card *jsondoc.Value
	// Current, if set, gives the card as it is now, for an agent whose skills come and go. It must be quick,
	// and return the same value for as long as nothing changes.
	Current func() *jsondoc.Value
	// Extended, if set, is the extended card. It is written and completed as Card is.
	Extended *jsondoc.Value
	// Signed has both cards signed, with a key that is made at the start and published under the agent's path.
	Signed bool
	// Guard, if set, checks the credentials of every call.
	Guard *Guard
	// Routes, if set, is given the agent's URL at the start. It returns handlers by their place under it,
	// such as "/oauth/". They see the paths under the agent's own, and the Guard does not apply to them.
	Routes func(agentURL string) (map[string]http.Handler, error)
	// Around, if set, wraps all that the server answers, for an agent that meddles with connections.
	Around func(http.Handler) http.Handler
	// Executor can tell who called with CallerOf. An execution ends at auth-required, as at input-required.
	Executor a2asrv.AgentExecutor
	// Interceptors see each call that has been admitted, and what comes of it.
	Interceptors []a2asrv.CallInterceptor
	// Resumes has working tasks outlive the server. After a restart the Executor gets each one's last
	// message again, with the stored task, and must send an event at once and carry on.
	Resumes bool
	// Interfaces are the ways to reach the Executor, in the card's order. None means JSON-RPC in both versions.
	Interfaces []Interface
	// Site answers for a site agent. It sees the paths under the agent's own, and must return once a
	// request's context ends.
	Site http.Handler
}

// OwnURL stands for the agent's URL in a card, which is written before the port is known.
const OwnURL = "{agent-url}"

// Name is the name on the agent's card.
func (a Agent) Name() string { return a.Card.Get("name").Str() }

func (a Agent) offered() []Interface {
	if len(a.Interfaces) == 0 {
		return []Interface{JSONRPC, LegacyJSONRPC}
	}
	return a.Interfaces
}

func (a Agent) offers(i Interface) bool { return slices.Contains(a.offered(), i) }

// Interface is a binding in one version of the protocol.
type Interface struct {
	binding card.Binding
	version a2a.ProtocolVersion
}

// The interfaces that can be served. The legacy ones speak 0.3, and the others 1.0.
var (
	JSONRPC       = Interface{card.JSONRPC, a2a.Version}
	REST          = Interface{card.REST, a2a.Version}
	GRPC          = Interface{card.GRPC, a2a.Version}
	WebSocket     = Interface{socketBinding, a2a.Version}
	LegacyJSONRPC = Interface{card.JSONRPC, a2av0.Version}
	LegacyREST    = Interface{card.REST, a2av0.Version}
	LegacyGRPC    = Interface{card.GRPC, a2av0.Version}
)

// EveryInterface lists them all, newest first.
func EveryInterface() []Interface {
	return []Interface{JSONRPC, REST, GRPC, WebSocket, LegacyJSONRPC, LegacyREST, LegacyGRPC}
}

// URL is where an agent answers. Its card is under it.
func (s *Server) URL(agent Agent) string {
	return fmt.Sprintf("http://%s/%s", s.authority(), agent.Path)
}

func (s *Server) addressOf(agent Agent, at Interface) string {
	switch at.binding {
	case card.GRPC:
		return s.authority()
	case socketBinding:
		return fmt.Sprintf("ws://%s/%s%s", s.authority(), agent.Path, socketPath)
	}
	return s.URL(agent)
}
