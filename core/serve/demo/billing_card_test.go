package demo

import (
	"encoding/json"
	"net/http"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/signature"
	"a2adesk/core/testkit/official"
)

// typedCard reads a card as one of the SDK's versions does.
func typedCard[T any](t *testing.T, agentURL string) (typed T) {
	t.Helper()
	_, body := official.Fetch(t, http.MethodGet, agentURL+card.WellKnownPaths[0], "")
	if err := json.Unmarshal([]byte(body), &typed); err != nil {
		t.Fatal(err)
	}
	return typed
}

func TestBillingsCardsAreSignedAndKeepTheirSchemas(t *testing.T) {
	address := urlOf(serve(t), "billing")
	keys := signature.Keys{CardURL: address + card.WellKnownPaths[0], Fetch: func(at string) ([]byte, string, error) {
		_, body := official.Fetch(t, http.MethodGet, at, "")
		return []byte(body), at, nil
	}}

	ask := func(method, path, version, body string) *jsondoc.Value {
		_, reply := official.Fetch(t, method, address+path, body, "A2A-Version: "+version, "X-API-Key: "+BillingAPIKey)
		return jsondoc.MustParse(reply)
	}

	const call = `{"jsonrpc":"2.0","id":1,"method":"GetExtendedAgentCard"}`
	socket := official.OpenSocketWithHeader(t, address+"/ws?A2A-Version=1.0", http.Header{"X-API-Key": {BillingAPIKey}}, "a2a.v1")
	socket.Send(call)

	for name, doc := range map[string]*jsondoc.Value{
		"public":       fetchCard(t, keys.CardURL).Doc,
		"JSON-RPC 1.0": ask(http.MethodPost, "", "1.0", call).Get("result"),
		"JSON-RPC 0.3": ask(http.MethodPost, "", "0.3", `{"jsonrpc":"2.0","id":1,"method":"agent/getAuthenticatedExtendedCard"}`).Get("result"),
		"REST 1.0":     ask(http.MethodGet, "/extendedAgentCard", "1.0", ""),
		"REST 0.3":     ask(http.MethodGet, "/v1/card", "", ""),
		"WebSocket":    socket.ReadNext().Get("result"),
	} {
		read, err := card.Read(card.Source{Data: []byte(doc.String()), URL: keys.CardURL})
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}

		last := read.Skills[len(read.Skills)-1]
		if len(read.Findings()) > 0 || !read.Extended || len(read.Interfaces) != 5 ||
			last.Input == nil || (last.ID == "revenue-report") == (name == "public") {
			t.Errorf("%s: got %s, with %v", name, doc, read.Findings())
		}
		if got := signature.Verify(doc, keys); got.State != signature.Verified || got.Note != "" {
			t.Errorf("%s: got %+v", name, got)
		}
		if got := signature.Verify(doc.With("version", jsondoc.NewString("2")), keys); got.State != signature.Invalid {
			t.Errorf("%s, changed: got %+v", name, got)
		}
	}
}
