package host_test

import (
	"context"
	"sync"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/official"
	"a2adesk/storage"
)

func TestAWorkingTaskIsResumedAfterARestart(t *testing.T) {
	store, err := storage.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()

	start := func(work host.TurnFunc) (*host.Server, official.Client) {
		agent := hosttest.Agent()
		agent.Executor = work
		agent.ResumesTasks = true

		server, err := host.Start(0, store.Bucket("unfinished"), agent)
		if err != nil {
			t.Fatal(err)
		}
		return server, official.Dial(t, server.URL(agent))[0]
	}

	first, c := start(func(ctx context.Context, turn *host.Turn) {
		turn.SendStatus(protocol.Working)
		<-ctx.Done()
	})

	request := say("carry on")
	request.Config = &a2a.SendMessageConfig{ReturnImmediately: true}
	started, err := c.SendMessage(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	if err := first.Close(); err != nil {
		t.Fatal(err)
	}

	subscribed := make(chan struct{})
	second, c := start(func(_ context.Context, turn *host.Turn) {
		turn.SendStatus(protocol.Working)
		<-subscribed
		turn.SendStatusText(protocol.Completed, turn.Message.Text())
	})
	defer second.Close()

	release := sync.OnceFunc(func() { close(subscribed) })
	defer release()

	var last a2a.Event
	for event, err := range c.SubscribeToTask(t.Context(), &a2a.SubscribeToTaskRequest{ID: started.TaskInfo().TaskID}) {
		if err != nil {
			t.Fatal(err)
		}

		release()
		last = event
	}

	update, _ := last.(*a2a.TaskStatusUpdateEvent)
	if update == nil || update.Status.State != a2a.TaskStateCompleted || update.Status.Message.Parts[0].Text() != "carry on" {
		t.Errorf("it ended with %+v", last)
	}
}
