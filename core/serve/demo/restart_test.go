package demo

import (
	"context"
	"io"
	"iter"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/serve/host"
)

type memoryBucket struct{ records sync.Map }

func (s *memoryBucket) Get(key string) ([]byte, error) {
	record, _ := s.records.Load(key)
	value, _ := record.([]byte)
	return value, nil
}

func (s *memoryBucket) Put(key string, value []byte) error {
	s.records.Store(key, value)
	return nil
}

func (s *memoryBucket) Delete(keys ...string) error {
	for _, key := range keys {
		s.records.Delete(key)
	}
	return nil
}

func (s *memoryBucket) Keys(prefix string) (keys []string, _ error) {
	for key := range s.records.Range {
		if strings.HasPrefix(key.(string), prefix) {
			keys = append(keys, key.(string))
		}
	}

	slices.Sort(keys)
	return keys, nil
}

// heldExecutor keeps each task from reporting a stage, until it is released or stopped. A test can then act on a task
// that is under way, however slow the machine is.
type heldExecutor struct {
	a2asrv.AgentExecutor
	stage    string
	released <-chan struct{}
}

func (e heldExecutor) Execute(ctx context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		for event, err := range e.AgentExecutor.Execute(ctx, request) {
			if reportsStage(event, e.stage) {
				select {
				case <-e.released:
				case <-ctx.Done():
					return
				}
			}

			if !yield(event, err) {
				return
			}
		}
	}
}

func reportsStage(event a2a.Event, stage string) bool {
	update, _ := event.(*a2a.TaskStatusUpdateEvent)
	return update != nil && update.Status.Message != nil && strings.HasPrefix(textOf(update.Status.Message), stage)
}

// serveHeld serves the demo agents, whose long tasks wait before a stage. With a nil channel they wait for good.
func serveHeld(t *testing.T, waiting kv.Bucket, stage string, released <-chan struct{}) *host.Server {
	t.Helper()

	agents := testSpeed.Agents()
	for i, agent := range agents {
		if agent.ResumesTasks {
			agents[i].Executor = heldExecutor{AgentExecutor: agent.Executor, stage: stage, released: released}
		}
	}

	return serveAgents(t, waiting, agents...)
}

func stop(t *testing.T, server *host.Server) {
	t.Helper()
	if err := server.Close(); err != nil {
		t.Fatal(err)
	}
}

func TestALongTaskCarriesOnFromItsStageAfterARestart(t *testing.T) {
	for _, path := range []string{"it", "hr", "facilities"} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			pushed := make(chan string, 100)
			hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				data, _ := io.ReadAll(r.Body)
				if body, _ := jsondoc.ParseFile(data); body.At("/statusUpdate/status/state").Str() == string(a2a.TaskStateCompleted) {
					pushed <- body.At("/statusUpdate/taskId").Str()
				}
			}))
			defer hook.Close()

			waiting := &memoryBucket{}
			server := serveHeld(t, waiting, "Stage 3", nil)
			id := beginUntil(t, dial(t, server, path), "Stage 2")
			stop(t, server)

			subscribed := make(chan struct{})
			release := sync.OnceFunc(func() { close(subscribed) })
			server = serveHeld(t, waiting, "Stage 3", subscribed)
			c := dial(t, server, path)
			if _, err := c.CreateTaskPushConfig(t.Context(), &a2a.PushConfig{TaskID: id, URL: hook.URL}); err != nil {
				t.Fatal(err)
			}

			var states []a2a.TaskState
			for event, err := range c.SubscribeToTask(t.Context(), &a2a.SubscribeToTaskRequest{ID: id}) {
				if err != nil {
					t.Fatal(err)
				}

				release()
				if update, ok := event.(*a2a.TaskStatusUpdateEvent); ok && update.Status.State != a2a.TaskStateWorking {
					states = append(states, update.Status.State)
				}
			}

			done, err := c.GetTask(t.Context(), &a2a.GetTaskRequest{ID: id})
			if err != nil || !slices.Equal(states, []a2a.TaskState{a2a.TaskStateCompleted}) {
				t.Fatalf("went through %v: %v", states, err)
			}

			said := progressOf(done)
			if _, result := outputOf(t, path, done); result.Get("employee").Str() != "Sam Sample" || len(done.Artifacts) != 2 ||
				len(done.History) != len(said)+1 || !slices.IsSorted(said) {
				t.Errorf("got %s after %q", result, said)
			}

			got := <-pushed
			stop(t, server)
			if left, _ := waiting.Keys(""); got != string(id) || len(pushed) > 0 || len(left) > 0 {
				t.Errorf("pushed %s and %d more, with %v left to resume", got, len(pushed), left)
			}
		})
	}
}

func TestAResumedTaskCanBeReadAndCancelled(t *testing.T) {
	waiting := &memoryBucket{}
	_ = waiting.Put("hr/damaged", []byte("{"))
	server := serveHeld(t, waiting, "Stage 2", nil)
	id := beginUntil(t, dial(t, server, "hr"), "Stage 1")
	for range 2 {
		stop(t, server)
		server = serveHeld(t, waiting, "Stage 2", nil)
	}

	c := dial(t, server, "hr")
	if task, err := c.GetTask(t.Context(), &a2a.GetTaskRequest{ID: id}); err != nil || task.Status.State != a2a.TaskStateWorking {
		t.Fatalf("got %+v, %v", task, err)
	}

	checkProgressReply(t, c, id, "is still under way")
	if task, err := c.CancelTask(t.Context(), &a2a.CancelTaskRequest{ID: id}); err != nil || task.Status.State != a2a.TaskStateCanceled {
		t.Fatalf("got %+v, %v", task, err)
	}
	if left, _ := waiting.Keys(""); !slices.Equal(left, []string{"hr/damaged"}) {
		t.Errorf("the bucket has %v", left)
	}
}

func TestARestartKeepsAQuestionButNotAShortTask(t *testing.T) {
	waiting := &memoryBucket{}
	server := serveOver(t, waiting, 1)
	asked := dial(t, server, "it").SendForTask(t, say("", "Onboard a tester"), a2a.TaskStateInputRequired)
	short := say("", "The VPN is down")
	short.Config = &a2a.SendMessageConfig{ReturnImmediately: true}
	if _, err := dial(t, server, "runbook").SendMessage(t.Context(), short); err != nil {
		t.Fatal(err)
	}

	stop(t, server)
	server = serveOver(t, waiting, testSpeed)
	if left, _ := waiting.Keys(""); !slices.Equal(left, []string{"it/" + string(asked.ID)}) {
		t.Errorf("the bucket has %v", left)
	}

	dial(t, server, "it").SendForTask(t, say(asked.ID, "Sam Sample"), a2a.TaskStateCompleted)
}
