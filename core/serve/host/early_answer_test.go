package host

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/kv"
	"a2adesk/core/spec/protocol"
)

// slowBucket keeps nothing, and is as slow to write as the test wants.
type slowBucket struct {
	kv.Bucket
	written chan struct{}
}

func (b slowBucket) Put(string, []byte) error {
	<-b.written
	return nil
}

func (slowBucket) Delete(...string) error { return nil }

func TestAQuestionCanBeAnsweredAsSoonAsItCanBeRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := &Server{lifetime: newLifetime()}
		defer server.lifetime.end()

		ask := TurnFunc(func(_ context.Context, turn *Turn) {
			if turn.EarlierMessages == nil {
				turn.SendStatus(protocol.InputRequired)
			} else {
				turn.SendStatus(protocol.Completed)
			}
		})

		disk := slowBucket{written: make(chan struct{})}
		handler, err := server.newSDKHandler(Agent{Executor: ask}, nil, disk)
		if err != nil {
			t.Fatal(err)
		}

		send := func(id a2a.TaskID, config *a2a.SendMessageConfig) (a2a.SendMessageResult, error) {
			message := a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart("Oslo"))
			message.TaskID = id

			ctx, _ := a2asrv.NewCallContext(t.Context(), nil)
			return handler.SendMessage(ctx, &a2a.SendMessageRequest{Message: message, Config: config})
		}

		started, err := send("", &a2a.SendMessageConfig{ReturnImmediately: true})
		if err != nil {
			t.Fatal(err)
		}
		id := started.TaskInfo().TaskID

		synctest.Wait()
		polled, err := handler.GetTask(t.Context(), &a2a.GetTaskRequest{ID: id})
		if err != nil || polled.Status.State != a2a.TaskStateInputRequired {
			t.Fatalf("got %+v, %v", polled, err)
		}

		go func() {
			synctest.Wait() // The answer has gone as far as it can.
			close(disk.written)
		}()

		result, err := send(id, nil)
		if task, _ := result.(*a2a.Task); task == nil || task.Status.State != a2a.TaskStateCompleted {
			t.Errorf("got %+v, %v", result, err)
		}
		<-disk.written
	})
}
