// Package hosttest serves a scripted agent on every interface, for the tests of clients.
package hosttest

import (
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
)

const scriptCard = `{
  "name": "Go interop agent",
  "description": "Plays the scenario that a message names.",
  "version": "1.0.0",
  "capabilities": {"streaming": true},
  "defaultInputModes": ["text/plain", "application/json", "text/*", "application/*", "image/*", "audio/*", "video/*"],
  "defaultOutputModes": ["text/plain", "application/json"],
  "skills": [{
    "id": "script",
    "name": "Script",
    "description": "Answers in a fixed way, and echoes data and files.",
    "tags": ["test"],
    "examples": ["hello", "task", "chunks", "ask", "fail", "slow", "flood 100"]
  }]
}`

// Agent returns the scripted agent, for a test that runs the server itself.
func Agent() host.Agent {
	return host.Agent{
		Path:       "script",
		Card:       jsondoc.MustParse(scriptCard),
		Executor:   a2asrv.AgentExecutorFunc(execute),
		Interfaces: host.AllInterfaces(),
	}
}

// Start serves the scripted agent until the test ends, and returns its base URL.
func Start(t testing.TB) (url string) {
	t.Helper()

	agent := Agent()
	server, err := host.Start(0, nil, agent)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() {
		if err := server.Close(); err != nil {
			t.Error(err)
		}
	})

	return server.URL(agent)
}
