package sdkfix

// The SDK serves the extended card from its own struct, which drops inline schemas and so breaks the signature.
//
// We answer those calls ourselves, with the card as it was written. Only gRPC still serves the SDK's struct.

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host/wire"
)

// VerbatimExtendedCard serves an extended card as it was written, and passes all other calls to the SDK.
type VerbatimExtendedCard struct {
	// Doc is the extended card, or nil if the agent has none.
	Doc *jsondoc.Value
	// Handler decides whether a caller may read the card.
	Handler a2asrv.RequestHandler
}

var extendedCardMethods = map[a2a.ProtocolVersion]string{
	a2a.Version:   "GetExtendedAgentCard",
	a2av0.Version: "agent/getAuthenticatedExtendedCard",
}

var extendedCardPaths = map[a2a.ProtocolVersion]string{
	a2a.Version:   "/extendedAgentCard",
	a2av0.Version: a2av0.RESTPathPrefix + "/card",
}

// WrapREST wraps the SDK's REST handler of a version.
func (c VerbatimExtendedCard) WrapREST(version a2a.ProtocolVersion, sdk http.Handler) http.Handler {
	if c.Doc == nil {
		return sdk
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		wantsCard := r.Method == http.MethodGet && r.URL.Path == extendedCardPaths[version]
		if wantsCard && c.allows(r, version) {
			wire.JSONHandler(c.Doc).ServeHTTP(w, r)
			return
		}

		sdk.ServeHTTP(w, r)
	})
}

// WrapJSONRPC wraps the SDK's JSON-RPC handler of a version. Request bodies must already be in memory.
func (c VerbatimExtendedCard) WrapJSONRPC(version a2a.ProtocolVersion, sdk http.Handler) http.Handler {
	if c.Doc == nil {
		return sdk
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // Reading from memory cannot fail.

		var call wire.Envelope
		err := json.Unmarshal(body, &call)
		wantsCard := err == nil && call.JSONRPC == wire.RPCVersion && call.Method == extendedCardMethods[version]
		if wantsCard && c.allows(r, version) {
			wire.WriteReply(w, wire.ResultReply(call.ID, json.RawMessage(c.Doc.String())))
			return
		}

		r.Body = io.NopCloser(bytes.NewReader(body))
		sdk.ServeHTTP(w, r)
	})
}

// allows asks the handler, which applies the guard. A refused request goes on to the SDK, which reports the error.
func (c VerbatimExtendedCard) allows(r *http.Request, version a2a.ProtocolVersion) bool {
	if wire.RequestedVersion(r) != version {
		return false
	}

	_, err := c.Handler.GetExtendedAgentCard(r.Context(), new(a2a.GetExtendedAgentCardRequest))
	return err == nil
}
