package demo

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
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

func restart(t *testing.T, server *host.Server, waiting *memoryBucket, speed Speed) *host.Server {
	t.Helper()
	if err := server.Close(); err != nil {
		t.Fatal(err)
	}
	return serveOver(t, waiting, speed)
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
			server := serveOver(t, waiting, 8)
			id := beginUntil(t, dial(t, server, path), "Stage 2")
			server = restart(t, server, waiting, 8)
			c := dial(t, server, path)
			if _, err := c.CreateTaskPushConfig(t.Context(), &a2a.PushConfig{TaskID: id, URL: hook.URL}); err != nil {
				t.Fatal(err)
			}

			var states []a2a.TaskState
			for event, err := range c.SubscribeToTask(t.Context(), &a2a.SubscribeToTaskRequest{ID: id}) {
				if err != nil {
					t.Fatal(err)
				}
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

			select {
			case got := <-pushed:
				restart(t, server, waiting, 1)
				if left, _ := waiting.Keys(""); got != string(id) || len(pushed) > 0 || len(left) > 0 {
					t.Errorf("pushed %s and %d more, with %v left to resume", got, len(pushed), left)
				}
			case <-time.After(10 * time.Second):
				t.Error("the webhook was not called")
			}
		})
	}
}

func TestAResumedTaskCanBeReadAndCancelled(t *testing.T) {
	waiting := &memoryBucket{}
	_ = waiting.Put("hr/damaged", []byte("{"))
	server := serveOver(t, waiting, 1)
	id := beginUntil(t, dial(t, server, "hr"), "Stage 1")
	server = restart(t, restart(t, server, waiting, 1), waiting, 1)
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

	server = restart(t, server, waiting, testSpeed)
	if left, _ := waiting.Keys(""); !slices.Equal(left, []string{"it/" + string(asked.ID)}) {
		t.Errorf("the bucket has %v", left)
	}

	dial(t, server, "it").SendForTask(t, say(asked.ID, "Sam Sample"), a2a.TaskStateCompleted)
}
