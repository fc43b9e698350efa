//go:build e2e

package e2e

import (
	"cmp"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/manualtest"
)

const (
	foundryPath  = "/api/projects/PROJECT/agents/NAME/endpoint/protocols/a2a"
	foundryToken = "entra-token-of-the-tester"
)

// az prints what the Azure CLI does, but only when it is asked for Foundry's resource.
const az = `#!/bin/sh
test "$*" = "account get-access-token --resource https://ai.azure.com" || { echo "az: unexpected $*" >&2; exit 2; }
cat <<END
{
  "accessToken": "` + foundryToken + `",
  "expiresOn": "2099-01-01 00:00:00.000000",
  "expires_on": 4070908800,
  "tokenType": "Bearer"
}
END
`

// foundry behaves as the page that the recipe links to describes.
func foundry(w http.ResponseWriter, r *http.Request) {
	header := r.Header.Get("A2A-Version")
	query := r.URL.Query().Get("a2a-version")
	version := cmp.Or(header, query, "0.3")
	endpoint := `"http://` + r.Host + foundryPath + `"`
	const described = `"name":"Helper","description":"Answers questions","version":"1.0","capabilities":{"streaming":false},
		"defaultInputModes":["text/plain"],"defaultOutputModes":["text/plain"],"skills":[{"id":"qa","name":"Answers","description":"d","tags":["t"]}]`
	reply := agenttest.Reply{ResponseWriter: w}
	w.Header().Set("Content-Type", "application/json")

	call := r.Method + " " + r.URL.Path
	switch {
	case r.Header.Get("Authorization") != "Bearer "+foundryToken:
		reply.Respond(http.StatusUnauthorized, "")
	case header != "" && query != "" && header != query:
		reply.Respond(http.StatusBadRequest, `{"type":"version-ambiguous"}`)
	case call == "GET "+foundryPath+"/agentCard/v1.0":
		interfaces := `[{"url":` + endpoint + `,"protocolBinding":"JSONRPC","protocolVersion":"1.0"}]`
		reply.Respond(http.StatusOK, `{`+described+`,"supportedInterfaces":`+interfaces+`}`)
	case call == "GET "+foundryPath+"/agentCard/v0.3":
		reply.Respond(http.StatusOK, `{`+described+`,"url":`+endpoint+`,"preferredTransport":"JSONRPC","protocolVersion":"0.3"}`)
	case call == "POST "+foundryPath:
		body, _ := io.ReadAll(r.Body)
		request, _ := jsondoc.ParseFile(body)
		answerAsFoundry(version, request, reply)
	default:
		http.NotFound(w, r)
	}
}

// answerAsFoundry takes only text, and does not stream.
func answerAsFoundry(version string, request *jsondoc.Value, reply agenttest.Reply) {
	parts := request.At("/params/message/parts").Items()
	isText := !slices.ContainsFunc(parts, func(part *jsondoc.Value) bool { return part.Get("text") == nil })
	call := version + " " + request.Get("method").Str()

	switch {
	case call == "1.0 SendMessage" && isText:
		reply.Result(agenttest.TaskWithArtifact("COMPLETED", "Answered in 1.0"))
	case call == "0.3 message/send" && isText:
		reply.Result(`{"kind":"message","messageId":"m","role":"agent","parts":[{"kind":"text","text":"Answered in 0.3"}]}`)
	default:
		reply.Respond(http.StatusOK, `{"jsonrpc":"2.0","id":"1","error":{"code":-32004,"message":"Not supported: `+call+`"}}`)
	}
}

// follow pastes one section of the recipes, with stand-ins for what it names, and returns what that printed.
func (r *reader) follow(section string, standIns ...string) (printed string) {
	for _, block := range manualtest.Read(r, "docs/recipes.md").Blocks {
		if block.Section == section && block.IsShell() {
			block.Value = strings.NewReplacer(standIns...).Replace(block.Value)
			printed += r.paste(block)
		}
	}
	return printed
}

func TestTheFoundryRecipe(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(foundry))
	defer server.Close()

	address, _ := url.Parse(server.URL)
	reader := newReader(t)
	reader.ports[address.Port()] = address.Port()
	reader.mentions = "https://ai.azure.com"
	reader.must(os.WriteFile(filepath.Join(reader.bin, "az"), []byte(az), 0o700))

	printed := reader.follow("an-azure-ai-foundry-agent", "https://ACCOUNT.services.ai.azure.com", server.URL)
	if !strings.Contains(printed, foundryPath+"/agentCard/v1.0") || !strings.Contains(printed, "Answered in 1.0") {
		t.Errorf("the recipe printed:\n%s", printed)
	}

	for _, c := range []struct{ command, says string }{
		{`send hi -a "$AGENT/agentCard/v0.3"`, "Answered in 0.3"},
		{`send hi -a "$AGENT" --a2a-version 0.3`, "Answered in 0.3"},
		{`send hi -a "$AGENT" --endpoint "$AGENT?a2a-version=0.3"`, "Answered in 0.3"},
		{`send hi -a "$AGENT/agentCard/v0.3?a2a-version=0.3"`, "Answered in 0.3"},
		{`send hi -a "$AGENT" --stream`, "Answered in 1.0"},
		{`send hi -a "$AGENT" --debug`, "Authorization: Bearer ••••••"},
		{`agents add "$AGENT"`, "Helper"},
		{`auth logout -a "$AGENT"`, "Signed in: no"},
		{`card get -a "$AGENT" # exits 4`, "401"},
	} {
		printed := reader.paste(manualtest.Block{Text: manualtest.Text{Value: "a2adesk " + c.command, Page: t.Name()}})
		if !strings.Contains(printed, c.says) || strings.Contains(printed, foundryToken) {
			t.Errorf("%s should say %q, and show no token:\n%s", c.command, c.says, printed)
		}
	}
}
