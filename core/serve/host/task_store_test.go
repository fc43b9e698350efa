package host_test

import (
	"context"
	"testing"
	"time"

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

	second, c := start(func(_ context.Context, turn *host.Turn) {
		turn.SendStatusText(protocol.Completed, turn.Message.Text())
	})
	defer second.Close()

	query := &a2a.GetTaskRequest{ID: started.TaskInfo().TaskID}
	deadline := time.Now().Add(10 * time.Second)
	for {
		task, err := c.GetTask(t.Context(), query)
		if err != nil || time.Now().After(deadline) {
			t.Fatalf("got %+v, %v", task, err)
		}

		if task.Status.State == a2a.TaskStateCompleted {
			if got := task.Status.Message.Parts[0].Text(); got != "carry on" {
				t.Errorf("it was resumed with %q", got)
			}
			return
		}

		time.Sleep(10 * time.Millisecond)
	}
}
