package host_test

import (
	"net/http"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/official"
)

// serveControlled serves the scripted agent under a control, and a neighbour whose path starts with the same letters.
func serveControlled(t *testing.T) (control *host.Control, url, neighbourURL string) {
	control = host.NewControl()
	agent := control.Apply(hosttest.Agent())

	neighbour := hosttest.Agent()
	neighbour.Path += "-too"
	neighbour.Interfaces = []host.Interface{host.JSONRPC}

	server, err := host.Start(0, nil, agent, neighbour)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Close() })

	return control, server.URL(agent), server.URL(neighbour)
}

func TestAStoppedAgentAnswersOnNoInterfaceUntilItIsStarted(t *testing.T) {
	control, url, neighbourURL := serveControlled(t)
	clients := official.Dial(t, url)

	control.SetStopped(true)
	for _, c := range clients {
		if reply, err := c.SendMessage(c.Context(t), say("task")); err == nil {
			t.Errorf("%s got %+v", c.Name, reply)
		}
	}
	if response, err := http.Get(url + "/.well-known/agent-card.json"); err == nil {
		_ = response.Body.Close()
		t.Errorf("its card is %s", response.Status)
	}
	official.Dial(t, neighbourURL)[0].SendForTask(t, say("task"), a2a.TaskStateCompleted)

	control.SetStopped(false)
	for _, c := range clients {
		c.SendForTask(t, say("task"), a2a.TaskStateCompleted)
	}
}

// streamAndAct calls act after the first event of a task, and returns the task's last state.
func streamAndAct(t *testing.T, url, text string, act func()) (state a2a.TaskState) {
	c := official.Dial(t, url)[0]

	for event, err := range c.SendStreamingMessage(c.Context(t), say(text)) {
		if err != nil {
			t.Fatal(err)
		}

		switch event := event.(type) {
		case *a2a.Task:
			act()
		case *a2a.TaskStatusUpdateEvent:
			state = event.Status.State
		}
	}

	return state
}

func TestStoppingAnAgentFailsItsTask(t *testing.T) {
	control, url, _ := serveControlled(t)

	if state := streamAndAct(t, url, "slow", func() { control.SetStopped(true) }); state != a2a.TaskStateFailed {
		t.Errorf("the task is %s", state)
	}
}
