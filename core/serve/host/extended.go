package host

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
)

// extendedCard serves an extended card as it is written. The SDK would serve its own typed card, which
// drops inline schemas and so breaks the signature; only gRPC has to make do with that.
type extendedCard struct {
	doc     *jsondoc.Value
	handler a2asrv.RequestHandler
}

var extendedMethods = map[a2a.ProtocolVersion]string{a2a.Version: "GetExtendedAgentCard", a2av0.Version: "agent/getAuthenticatedExtendedCard"}

// allows asks the handler, which applies the guard. Whatever it refuses is left to the SDK to word.
func (e extendedCard) allows(r *http.Request, version a2a.ProtocolVersion) bool {
	if versionOf(r) != version {
		return false
	}
	_, err := e.handler.GetExtendedAgentCard(r.Context(), new(a2a.GetExtendedAgentCardRequest))
	return err == nil
}

func (e extendedCard) overREST(version a2a.ProtocolVersion, path string, sdk http.Handler) http.Handler {
	if e.doc == nil {
		return sdk
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && r.URL.Path == path && e.allows(r, version) {
			serveJSON(e.doc)(w, r)
		} else {
			sdk.ServeHTTP(w, r)
		}
	})
}

// overRPC is given only requests whose bodies are already in memory.
func (e extendedCard) overRPC(version a2a.ProtocolVersion, sdk http.Handler) http.Handler {
	if e.doc == nil {
		return sdk
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		var call envelope
		if json.Unmarshal(body, &call) == nil && call.JSONRPC == rpcVersion && call.Method == extendedMethods[version] && e.allows(r, version) {
			_, _ = w.Write(encode(envelope{JSONRPC: rpcVersion, ID: or(call.ID, "null"), Result: json.RawMessage(e.doc.String())}))
			return
		}

		r.Body = io.NopCloser(bytes.NewReader(body))
		sdk.ServeHTTP(w, r)
	})
}
