package host

import (
	"net/http"

	legacygrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v0"
	a2agrpc "github.com/a2aproject/a2a-go/v2/a2agrpc/v1"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"google.golang.org/grpc"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
	"a2adesk/core/serve/host/sdkfix"
)

// checkOneGRPCAgent refuses a second gRPC agent, because a gRPC address has no path to tell agents apart by.
func checkOneGRPCAgent(agents []Agent) error {
	var names []string
	for _, agent := range agents {
		if agent.offersGRPC() {
			names = append(names, agent.Name())
		}
	}

	if len(names) > 1 {
		return fault.New(fault.Internal, "%s and %s cannot both offer gRPC on one port", names[0], names[1]).
			WithHint("Serve one of them on another port.")
	}
	return nil
}

func mountGRPC(mux *http.ServeMux, agent Agent, handler a2asrv.RequestHandler) {
	handler = intercept(handler, sdkfix.ConvertDataForGRPC())

	server := grpc.NewServer(grpc.MaxRecvMsgSize(limit.Frame.Bytes))
	if agent.offers(GRPC) {
		a2agrpc.NewHandler(handler).RegisterWith(server)
	}
	if agent.offers(LegacyGRPC) {
		legacygrpc.NewHandler(handler).RegisterWith(server)
	}

	for service := range server.GetServiceInfo() {
		mux.Handle("/"+service+"/", agent.Guard.identifyCaller(sdkfix.StashGRPC(server)))
	}
}
