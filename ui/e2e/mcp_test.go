//go:build e2e

package e2e

import (
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/live"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/host"
	"a2adesk/core/serve/mcp"
)

var everything = filepath.Join("testdata", "mcp", "node_modules", "@modelcontextprotocol", "server-everything", "dist", "index.js")

// everythingAt starts the MCP project's reference server on one of its HTTP transports.
func everythingAt(t *testing.T, transport, path string) mcp.Source {
	ready := func(line string) bool { return strings.HasPrefix(line, "ready ") }
	lines := serve(t, ready, "node", "--import", "./testdata/mcp/loopback.mjs", everything, transport)
	return mcp.Source{URL: strings.TrimPrefix(lines[len(lines)-1], "ready ") + path}
}

// Only the tools named here are called: others reach the network, or print the environment.
func TestTheBridgeServesTheReferenceMCPServer(t *testing.T) {
	for name, source := range map[string]func(*testing.T) mcp.Source{
		"stdio":      func(*testing.T) mcp.Source { return mcp.Source{Command: []string{"node", everything, "stdio"}} },
		"streamable": func(t *testing.T) mcp.Source { return everythingAt(t, "streamableHttp", "/mcp") },
		"sse":        func(t *testing.T) mcp.Source { return everythingAt(t, "sse", "/sse") },
	} {
		t.Run(name, func(t *testing.T) {
			c := client.New("test")
			t.Cleanup(c.Close)
			bridge, err := mcp.Open(t.Context(), source(t), c, func() {})
			if err != nil {
				t.Fatal(err)
			}

			t.Cleanup(func() { _ = bridge.Stop() })
			agent := bridge.Agent()
			server, err := host.Start(0, nil, agent)
			if err != nil {
				t.Fatal(err)
			}

			t.Cleanup(func() { _ = server.Close() })

			endpoint := a2a.NewAgentInterface(server.URL(agent), a2a.TransportProtocolJSONRPC)
			caller, err := a2aclient.NewFromEndpoints(t.Context(), []*a2a.AgentInterface{endpoint})
			if err != nil {
				t.Fatal(err)
			}

			checkToolResults(t, caller)
			checkToolProgress(t, caller)
			checkBridgeConforms(t, c, server.URL(agent))
		})
	}
}

func toolRequest(tool, input string) *a2a.SendMessageRequest {
	message := a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart(input))
	if data, _ := jsondoc.Parse(input); data != nil {
		message.Parts[0] = host.NewDataPart(data)
	}
	message.Metadata = map[string]any{"skillId": tool}
	return &a2a.SendMessageRequest{Message: message}
}

func checkToolResults(t *testing.T, caller *a2aclient.Client) {
	call := func(tool, input string) []*a2a.Part {
		result, err := caller.SendMessage(t.Context(), toolRequest(tool, input))
		task, _ := result.(*a2a.Task)
		if task == nil || task.Status.State != a2a.TaskStateCompleted {
			t.Fatalf("%s gave %+v, %v", tool, result, err)
		}
		return task.Artifacts[0].Parts
	}

	if got := call("echo", "hello")[0].Text(); got != "Echo: hello" {
		t.Errorf("echo gave %q", got)
	}
	if got := call("get-sum", `{"a":2,"b":40}`)[0].Text(); !strings.Contains(got, "42") {
		t.Errorf("get-sum gave %q", got)
	}

	picture := call("get-tiny-image", "{}")[1]
	script, err := os.ReadFile(filepath.Join(filepath.Dir(everything), "tools", "get-tiny-image.js"))
	quoted := `"` + base64.StdEncoding.EncodeToString(picture.Raw()) + `"`
	if len(picture.Raw()) == 0 || !strings.Contains(string(script), quoted) || picture.MediaType != "image/png" {
		t.Errorf("the image is %d bytes of %s, and not the server's own (%v)", len(picture.Raw()), picture.MediaType, err)
	}

	weather := call("get-structured-content", `{"location":"Chicago"}`)
	data, _ := weather[0].Data().(map[string]any)
	if len(weather) != 1 || data["temperature"] == nil {
		t.Errorf("the structured content is %d parts, starting with %v", len(weather), weather[0].Content)
	}
}

// checkToolProgress cancels at the second step of many.
func checkToolProgress(t *testing.T, caller *a2aclient.Client) {
	var progress []string
	var state a2a.TaskState
	for event, err := range caller.SendStreamingMessage(t.Context(), toolRequest("trigger-long-running-operation", `{"duration":100,"steps":500}`)) {
		if err != nil {
			t.Fatal(err)
		}

		update, _ := event.(*a2a.TaskStatusUpdateEvent)
		if update == nil {
			continue
		}

		state = update.Status.State
		if update.Status.Message == nil {
			continue
		}

		progress = append(progress, update.Status.Message.Parts[0].Text())
		if len(progress) == 2 {
			if _, err := caller.CancelTask(t.Context(), &a2a.CancelTaskRequest{ID: update.TaskID}); err != nil {
				t.Fatal(err)
			}
		}
	}

	if state != a2a.TaskStateCanceled || slices.ContainsFunc(progress, func(text string) bool { return !strings.HasSuffix(text, " of 500") }) {
		t.Errorf("the task ended in %s after %q", state, progress)
	}
}

func checkBridgeConforms(t *testing.T, c *client.Client, url string) {
	found, err := c.FindCard(t.Context(), client.Ref{URL: url})
	if err != nil {
		t.Fatal(err)
	}

	got := new(flaws)
	for _, f := range found.Card.Findings() {
		got.lines = append(got.lines, fmt.Sprint(f))
	}

	target, err := client.ChooseTarget(found.Card, client.Preference{})
	if err != nil {
		t.Fatal(err)
	}

	for _, tool := range []string{"echo", "get-structured-content"} {
		live.Check(t.Context(), c, found, live.Options{AllowSend: true, SkillID: tool, Targets: []client.Target{target}}, got)
	}

	if len(got.lines) > 0 {
		t.Errorf("findings:\n%s", strings.Join(got.lines, "\n"))
	}
}
