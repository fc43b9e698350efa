package host

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"strings"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/limit"
	"a2adesk/core/serve/host/sdkfix"
	"a2adesk/core/serve/host/wire"
	"a2adesk/core/spec/protocol"
)

// newRPCHandler serves both versions of JSON-RPC at one address.
func newRPCHandler(agent Agent, handler a2asrv.RequestHandler, extended sdkfix.VerbatimExtendedCard) http.HandlerFunc {
	sdkHandlers := map[Interface]http.Handler{
		JSONRPC:       extended.WrapJSONRPC(a2a.Version, a2asrv.NewJSONRPCHandler(handler)),
		LegacyJSONRPC: extended.WrapJSONRPC(a2av0.Version, a2av0.NewJSONRPCHandler(handler)),
	}

	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			w.Header().Set("Allow", http.MethodPost)
			http.Error(w, "JSON-RPC requests are sent with POST.", http.StatusMethodNotAllowed)
			return
		}

		body, err := io.ReadAll(r.Body)
		if err != nil {
			tooLarge := &limit.Error{Size: limit.Frame}
			http.Error(w, "The request was cut short, or is "+tooLarge.Error()+".", http.StatusRequestEntityTooLarge)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))

		var call wire.Envelope
		_ = json.Unmarshal(body, &call) // The SDK reports a malformed body.

		version := string(wire.RequestedVersion(r))
		iface := JSONRPC
		if strings.HasPrefix(version, "0.") {
			iface = LegacyJSONRPC
		}

		w.Header().Set("Content-Type", "application/json") // The SDK's 0.3 handler leaves it off errors.

		switch {
		case !agent.offers(iface):
			message := "This agent does not speak version " + version + " of the protocol"
			wire.WriteReply(w, wire.ErrorReply(call.ID, wire.VersionNotSupported, message))
		case iface == LegacyJSONRPC && call.Method == "tasks/list":
			wire.WriteReply(w, sdkfix.ListLegacyTasks(r.Context(), handler, call))
		case protocol.OperationForMethod(call.Method) == protocol.DeletePush:
			sdkfix.AddDeleteResult(iface.version, sdkHandlers[iface]).ServeHTTP(w, r)
		default:
			sdkHandlers[iface].ServeHTTP(w, r)
		}
	}
}
