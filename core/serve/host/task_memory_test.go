package host

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/a2aproject/a2a-go/v2/a2asrv/taskstore"
	"pgregory.net/rapid"

	"a2adesk/core/base/limit"
	"a2adesk/core/serve/host/wire"
	"a2adesk/core/spec/protocol"
)

// keeper is a real request handler, with what it keeps for each task in sight.
type keeper struct {
	t        *testing.T
	handler  a2asrv.RequestHandler
	server   *Server
	executor retiringExecutor
}

func newKeeper(t *testing.T) *keeper {
	k := &keeper{t: t, server: &Server{lifetime: newLifetime()}}
	t.Cleanup(k.server.lifetime.end)

	work := TurnFunc(func(_ context.Context, turn *Turn) {
		switch turn.Message.Text() {
		case "ask":
			turn.SendStatus(protocol.InputRequired)
		case "chat":
			turn.SendMessage(protocol.Part{Content: "Hello"})
		default:
			turn.SendStatus(protocol.Completed)
		}
	})

	memory := newTaskMemory()
	hooks := newWebhooks(memory, newPushSender(k.server.lifetime))
	k.executor = k.server.newExecutor(Agent{Executor: work}, memory, hooks)
	k.handler = a2asrv.NewHandler(k.executor, a2asrv.WithTaskStore(memory), a2asrv.WithPushNotifications(hooks, hooks))

	return k
}

// send returns once the message's execution has ended.
func (k *keeper) send(text, webhookURL string) a2a.TaskID {
	request := &a2a.SendMessageRequest{
		Message: a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart(text)),
		Config:  &a2a.SendMessageConfig{PushConfig: &a2a.PushConfig{URL: webhookURL}},
	}

	ctx, _ := a2asrv.NewCallContext(k.t.Context(), nil)
	result, err := k.handler.SendMessage(ctx, request)
	if err != nil {
		k.t.Fatal(err)
	}

	work := k.server.lifetime
	work.changed.L.Lock()
	defer work.changed.L.Unlock()

	for work.running > 0 {
		work.changed.Wait()
	}

	return result.TaskInfo().TaskID
}

func finishTask(t rapid.TB, m *taskMemory, id a2a.TaskID, text string) {
	task := &a2a.Task{
		ID:      id,
		Status:  a2a.TaskStatus{State: a2a.TaskStateCompleted},
		History: []*a2a.Message{a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart(text))},
	}
	if _, err := m.Create(context.Background(), task); err != nil {
		t.Fatal(err)
	}

	m.retire(id)
}

func TestOnlyTheOldestFinishedTasksAreDroppedWithTheirWebhooks(t *testing.T) {
	receiver := httptest.NewServer(http.NotFoundHandler())
	defer receiver.Close()

	k := newKeeper(t)
	memory := k.executor.tasks
	hooks := k.executor.webhooks

	waiting := k.send("ask", receiver.URL)
	oldest := k.send("work", receiver.URL)
	k.send("chat", receiver.URL)
	for i := range limit.FinishedTasks - 1 {
		finishTask(t, memory, a2a.TaskID(fmt.Sprint(i)), "")
	}

	if _, err := memory.Get(t.Context(), oldest); err != nil {
		t.Fatalf("it was dropped within the limit: %v", err)
	}
	newest := k.send("work", receiver.URL)

	for id, want := range map[a2a.TaskID]error{waiting: nil, oldest: a2a.ErrTaskNotFound, "0": nil, newest: nil} {
		if _, err := k.handler.GetTask(t.Context(), &a2a.GetTaskRequest{ID: id}); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", id, err, want)
		}
	}

	configs, _ := hooks.List(t.Context(), oldest)
	if len(configs) != 0 || len(hooks.isLegacy) != 2 || len(memory.tasks) != limit.FinishedTasks+1 {
		t.Errorf("left are %v, %v and %d tasks", configs, hooks.isLegacy, len(memory.tasks))
	}
}

func TestLargeTasksAreDroppedSooner(t *testing.T) {
	memory := newTaskMemory()
	text := strings.Repeat("a", limit.FinishedTaskBytes/16)
	for i := range 18 {
		finishTask(t, memory, a2a.TaskID(fmt.Sprint(i)), text)
	}

	if len(memory.tasks) != 15 || memory.tasks["2"] != nil || memory.tasks["17"] == nil {
		t.Errorf("left are %v", memory.finished)
	}
}

func TestTasksAreListedAsTheSDKListsThem(t *testing.T) {
	states := rapid.SampledFrom([]a2a.TaskState{a2a.TaskStateUnspecified, a2a.TaskStateWorking, a2a.TaskStateFailed})
	contexts := rapid.SampledFrom([]string{"", "a", "b"})
	times := rapid.Map(rapid.Int64Range(0, 3), func(seconds int64) time.Time { return time.Unix(seconds, 0) })

	rapid.Check(t, func(t *rapid.T) {
		var now time.Time
		stores := []taskstore.Store{newTaskMemory(), taskstore.NewInMemory(&taskstore.InMemoryStoreConfig{
			Authenticator: func(context.Context) (string, error) { return taskOwner, nil },
			TimeProvider:  func() time.Time { return now },
		})}

		for i := range rapid.IntRange(0, 6).Draw(t, "count") {
			now = times.Draw(t, "time")
			task := &a2a.Task{
				ID:        a2a.TaskID(fmt.Sprint(i)),
				ContextID: contexts.Draw(t, "context"),
				Status:    a2a.TaskStatus{State: states.Draw(t, "state"), Timestamp: new(now)},
				History:   []*a2a.Message{{ID: "first"}, {ID: "second"}},
				Artifacts: []*a2a.Artifact{{ID: "result"}},
			}
			for _, store := range stores {
				if _, err := store.Create(t.Context(), task); err != nil {
					t.Fatal(err)
				}
			}
		}

		request := a2a.ListTasksRequest{
			ContextID:            contexts.Draw(t, "wanted context"),
			Status:               states.Draw(t, "wanted state"),
			StatusTimestampAfter: rapid.Ptr(times, true).Draw(t, "after"),
			PageSize:             rapid.IntRange(0, 3).Draw(t, "page size"),
			HistoryLength:        rapid.Ptr(rapid.IntRange(-1, 3), true).Draw(t, "history"),
			IncludeArtifacts:     rapid.Bool().Draw(t, "artifacts"),
		}

		if got, want := listPages(t, stores[0], request), listPages(t, stores[1], request); !slices.Equal(got, want) {
			t.Fatalf("got %q\nwant %q", got, want)
		}
	})
}

// listPages returns each page as JSON, without its token.
func listPages(t *rapid.T, store taskstore.Store, request a2a.ListTasksRequest) []string {
	var pages []string
	for {
		page, err := store.List(t.Context(), &request)
		if err != nil {
			t.Fatal(err)
		}

		request.PageToken = page.NextPageToken
		page.NextPageToken = ""
		pages = append(pages, string(wire.Encode(page)))

		if request.PageToken == "" {
			return pages
		}
	}
}
