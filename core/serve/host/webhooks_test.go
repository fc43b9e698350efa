package host_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/official"
)

func webhook(t *testing.T, handle func(w http.ResponseWriter, r *http.Request, body *jsondoc.Value)) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		body, _ := jsondoc.ParseFile(data)
		handle(w, r, body)
	}))

	t.Cleanup(server.Close)
	return server.URL
}

func pushingTo(config a2a.PushConfig, text string) *a2a.SendMessageRequest {
	request := say(text)
	request.Config = &a2a.SendMessageConfig{PushConfig: &config}
	return request
}

func receive(t *testing.T, received <-chan string) string {
	t.Helper()
	select {
	case got := <-received:
		return got
	case <-time.After(time.Minute):
		t.Fatal("the webhook received nothing")
		return ""
	}
}

func TestAWebhookHearsInItsOwnVersion(t *testing.T) {
	url := hosttest.Start(t)
	driver := official.Dial(t, url)[0]
	official.ForEachInterface(t, url, func(t *testing.T, c official.Client) {
		pointer := "/statusUpdate/status/state"
		header := "A2A-Notification-Token"
		want := "TASK_STATE_COMPLETED t Bearer secret"
		if c.Legacy {
			pointer = "/status/state"
			header = "X-A2A-Notification-Token"
			want = "completed t Bearer secret"
		}

		received := make(chan string, 20)
		config := a2a.PushConfig{ID: "hook", Token: "t", Auth: &a2a.PushAuthInfo{Scheme: "Bearer", Credentials: "secret"}}
		config.URL = webhook(t, func(_ http.ResponseWriter, r *http.Request, body *jsondoc.Value) {
			if state := body.At(pointer).Str(); strings.HasSuffix(strings.ToLower(state), "completed") {
				received <- state + " " + r.Header.Get(header) + " " + r.Header.Get("Authorization")
			}
		})

		c.SendForTask(t, pushingTo(config, "task"), a2a.TaskStateCompleted)
		if got := receive(t, received); got != want {
			t.Errorf("sent with the message: got %s", got)
		}

		config.TaskID = driver.SendForTask(t, say("ask"), a2a.TaskStateInputRequired).ID
		if _, err := c.CreateTaskPushConfig(t.Context(), &config); err != nil {
			t.Fatal(err)
		}

		driver.SendForTask(t, official.NewRequest(config.TaskID, a2a.NewTextPart("Oslo")), a2a.TaskStateCompleted)
		if got := receive(t, received); got != want {
			t.Errorf("added later: got %s", got)
		}

		query := &a2a.GetTaskPushConfigRequest{TaskID: config.TaskID, ID: config.ID}
		if got, err := c.GetTaskPushConfig(t.Context(), query); err != nil || got.URL != config.URL {
			t.Errorf("got %+v, %v", got, err)
		}
		if err := c.DeleteTaskPushConfig(t.Context(), &a2a.DeleteTaskPushConfigRequest{TaskID: config.TaskID, ID: config.ID}); err != nil {
			t.Error(err)
		}
		if left, err := c.ListTaskPushConfigs(t.Context(), &a2a.ListTaskPushConfigRequest{TaskID: config.TaskID}); err != nil || len(left) > 0 {
			t.Errorf("after deleting: got %v, %v", left, err)
		}
	})
}

func TestABrokenWebhookNeitherFailsNorSlowsATask(t *testing.T) {
	var followed atomic.Bool
	elsewhere := webhook(t, func(http.ResponseWriter, *http.Request, *jsondoc.Value) { followed.Store(true) })
	for name, misbehave := range map[string]http.HandlerFunc{
		"hangs":     func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"hangs up":  func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"redirects": http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP,
	} {
		t.Run(name, func(t *testing.T) {
			received := make(chan string, 30)
			hook := webhook(t, func(w http.ResponseWriter, r *http.Request, body *jsondoc.Value) {
				received <- body.Members()[0].Key
				misbehave(w, r)
			})

			c := official.Dial(t, hosttest.Start(t))[0]
			c.SendForTask(t, pushingTo(a2a.PushConfig{URL: hook}, "flood 25"), a2a.TaskStateCompleted)
			if name == "hangs" && len(received) >= 25 {
				t.Error("the task waited for each notification")
			}
			if got := receive(t, received) + " " + receive(t, received); got != "task statusUpdate" || followed.Load() {
				t.Errorf("received %s; a redirect was followed: %t", got, followed.Load())
			}
		})
	}
}

func TestAWebhookThatCannotBeCalledIsRefused(t *testing.T) {
	url := hosttest.Start(t)
	_, err := official.Dial(t, url)[0].SendMessage(t.Context(), pushingTo(a2a.PushConfig{URL: strings.Replace(url, "http", "ftp", 1)}, "task"))
	if !errors.Is(err, a2a.ErrInvalidParams) {
		t.Errorf("got %v", err)
	}
}
