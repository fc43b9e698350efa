package demo

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/official"
)

// conciergeToday is a Saturday.
var conciergeToday = time.Date(2027, 1, 2, 15, 0, 0, 0, time.UTC)

func serveConcierge(t *testing.T, waiting kv.Bucket) *host.Server {
	t.Helper()

	agent := Speed(10_000).newConcierge()
	agent.Executor.(*concierge).now = func() time.Time { return conciergeToday }

	return serveAgents(t, waiting, agent)
}

// chat is one context of Concierge's.
type chat struct {
	t         *testing.T
	client    official.Client
	contextID string
}

func newChat(t *testing.T, client official.Client) *chat {
	return &chat{t: t, client: client, contextID: a2a.NewContextID()}
}

// heard is one turn, as it came over the wire.
type heard struct {
	events []a2a.Event
	taskID a2a.TaskID
	status a2a.TaskStatus
	// steps has a line for each whole call and response, and answer is the closing copy of the text.
	steps  []string
	answer string
}

func (c *chat) send(taskID a2a.TaskID, parts ...*a2a.Part) heard {
	c.t.Helper()

	request := official.NewRequest(taskID, parts...)
	request.Message.ContextID = c.contextID

	h := heard{events: c.client.Stream(c.t, request)}
	for _, event := range h.events {
		h.taskID = event.TaskInfo().TaskID

		switch event := event.(type) {
		case *a2a.TaskStatusUpdateEvent:
			h.status = event.Status
		case *a2a.TaskArtifactUpdateEvent:
			if event.LastChunk {
				h.addOutput(event.Artifact.Parts[len(event.Artifact.Parts)-1])
			}
		}
	}

	return h
}

func (h *heard) addOutput(part *a2a.Part) {
	switch part.Metadata["adk_type"] {
	case "function_call":
		h.steps = append(h.steps, dataIn(part).Get("name").Str()+dataIn(part).Get("args").String())
	case "function_response":
		h.steps = append(h.steps, "→"+dataIn(part).Get("response").String())
	default:
		h.answer = part.Text()
	}
}

func (c *chat) say(text string) heard {
	c.t.Helper()
	return c.send("", a2a.NewTextPart(text))
}

// openCall returns the call that the task waits on.
func (h heard) openCall() *jsondoc.Value {
	return dataIn(h.status.Message.Parts[0])
}

func responsePart(id, name, response string) *a2a.Part {
	var decoded map[string]any
	_ = json.Unmarshal([]byte(response), &decoded)

	part := a2a.NewDataPart(map[string]any{"id": id, "name": name, "response": decoded})
	part.Metadata = map[string]any{"adk_type": "function_response"}
	return part
}

func (c *chat) respond(asked heard, response string) heard {
	c.t.Helper()

	call := asked.openCall()
	return c.send(asked.taskID, responsePart(call.Get("id").Str(), call.Get("name").Str(), response))
}

// want checks that the turn's state, steps and answer hold each of the texts, or lack those that start with "!".
func (h heard) want(t *testing.T, texts ...string) heard {
	t.Helper()

	all := string(h.status.State) + "\n" + strings.Join(h.steps, "\n") + "\n" + h.answer
	for _, text := range texts {
		text, isUnwanted := strings.CutPrefix(text, "!")
		if strings.Contains(all, text) == isUnwanted {
			t.Errorf("has %q: %t, in\n%s", text, isUnwanted, all)
		}
	}

	return h
}
