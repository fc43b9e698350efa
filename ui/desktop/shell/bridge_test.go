package shell_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"
)

// guardedTools is an MCP server that wants a token. One of its two tools runs only as an MCP task.
func guardedTools(token string) http.HandlerFunc {
	results := map[string]string{
		"initialize": `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"Toolbox"}}`,
		"tools/list": `{"tools":[{"name":"shout"},{"name":"research","execution":{"taskSupport":"required"}}]}`,
	}

	return func(w http.ResponseWriter, r *http.Request) {
		var call struct {
			ID     json.RawMessage
			Method string
		}
		_ = json.NewDecoder(r.Body).Decode(&call)

		switch {
		case r.Header.Get("Authorization") != "Bearer "+token:
			w.WriteHeader(http.StatusUnauthorized)
		case r.Method != http.MethodPost:
			w.WriteHeader(http.StatusMethodNotAllowed)
		case call.ID == nil:
			w.WriteHeader(http.StatusAccepted)
		default:
			answer := `"error":{"code":-32601,"message":"no such method"}`
			if result := results[call.Method]; result != "" {
				answer = `"result":` + result
			}

			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write([]byte(`{"jsonrpc":"2.0","id":` + string(call.ID) + "," + answer + "}"))
		}
	}
}

func TestABridgeSignsInToItsServerAndSaysWhatItLeavesOut(t *testing.T) {
	const token = "made-up-7f3a9c1e5b"
	server := httptest.NewServer(guardedTools(token))
	t.Cleanup(server.Close)

	d := open(t, "")
	d.Clicks("Bridge MCP…")
	d.Types(server.URL + "/mcp\n")
	d.Sees("The MCP server wants you to sign in")
	d.Clicks("Sign in…")
	d.Sees("Bearer token")
	d.Types(token + "\n")
	d.Sees("Serving", "Toolbox", "Left out: research")
	d.DoesNotSee(token)

	d.restart("")
	d.WaitFor("the bridge", func() bool {
		state, _ := d.bench.Local(d.bench.Agents.List()[0].ID)
		return state.Agent != nil
	})

	signIns := filepath.Join(d.home, "sign-ins", "*")
	if kept, _ := filepath.Glob(signIns); kept == nil {
		t.Fatal("no sign-in was kept")
	}
	if err := d.bench.RemoveAgent(d.bench.Agents.List()[0].ID); err != nil {
		t.Fatal(err)
	}
	if left, _ := filepath.Glob(signIns); left != nil {
		t.Errorf("%s is left", left)
	}
}
