package wasm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"go.uber.org/goleak"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/official"
)

// longTimeLimit keeps a busy machine from tripping the time limit.
var longTimeLimit = Limits{Time: time.Hour}

// builds holds the Go modules until the tests end.
var builds string

func TestMain(m *testing.M) {
	var err error
	builds, err = os.MkdirTemp("", "wasm")
	if err != nil {
		panic(err)
	}

	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		_ = os.RemoveAll(builds)
		os.Exit(code)
	}))
}

func build(source string) (string, error) {
	path := filepath.Join(builds, filepath.Base(source)+".wasm")
	command := exec.Command("go", "build", "-buildvcs=false", "-o", path, source)
	command.Env = append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm", "CGO_ENABLED=0")
	if output, err := command.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, output)
	}
	return path, nil
}

// sharedGuest is compiled once and never stopped, so the leak check also shows that an idle agent runs nothing.
var sharedGuest = sync.OnceValues(func() (host.Agent, error) {
	path, buildErr := build("./testdata/guest")
	agent, _, err := Open(context.Background(), path, nil, longTimeLimit)
	return agent, errors.Join(buildErr, err)
})

func guest(t *testing.T) caller {
	t.Helper()
	agent, err := sharedGuest()
	if err != nil {
		t.Fatal(err)
	}
	return dial(t, serve(t, agent))
}

func open(t testing.TB, path string, card *jsondoc.Value, limits Limits) (host.Agent, func() error) {
	t.Helper()
	agent, stop, err := Open(t.Context(), path, card, limits)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() {
		if err := stop(); err != nil {
			t.Error(err)
		}
	})

	return agent, stop
}

func serve(t testing.TB, agent host.Agent) (url string) {
	t.Helper()
	server, err := host.Start(0, nil, agent)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = server.Close() })
	return server.URL(agent)
}

// caller talks to an agent with the SDK's client.
type caller struct {
	official.Client
	t *testing.T
}

func dial(t *testing.T, url string) caller { return caller{official.Dial(t, url)[0], t} }

func textRequest(text string) *a2a.SendMessageRequest {
	return official.NewRequest("", a2a.NewTextPart(text))
}

// result is the artifact of a task that must complete.
func (c caller) result(text string) *a2a.Part {
	c.t.Helper()
	return c.SendForTask(c.t, textRequest(text), a2a.TaskStateCompleted).Artifacts[0].Parts[0]
}

// wantFailure checks how the message of a failed task starts.
func (c caller) wantFailure(text, want string) {
	c.t.Helper()
	task := c.SendForTask(c.t, textRequest(text), a2a.TaskStateFailed)
	if got := statusText(task.Status); !strings.HasPrefix(got, want) || len(task.Artifacts) > 0 {
		c.t.Errorf("%s: got %q and %d artifacts, want %q", text, got, len(task.Artifacts), want)
	}
}

// begin starts a task, and leaves it once it has a status that passes.
func (c caller) begin(text string, reached func(a2a.TaskStatus) bool) a2a.TaskID {
	c.t.Helper()
	for event, err := range c.SendStreamingMessage(c.Context(c.t), textRequest(text)) {
		if err != nil {
			c.t.Fatal(err)
		}
		if update, ok := event.(*a2a.TaskStatusUpdateEvent); ok && reached(update.Status) {
			return update.TaskID
		}
	}

	c.t.Fatalf("%s ended too soon", text)
	return ""
}

func (c caller) cancel(id a2a.TaskID) {
	c.t.Helper()
	if task, err := c.CancelTask(c.Context(c.t), &a2a.CancelTaskRequest{ID: id}); err != nil || task.Status.State != a2a.TaskStateCanceled {
		c.t.Fatalf("got %+v, %v", task, err)
	}
}

func statusText(status a2a.TaskStatus) string {
	if status.Message == nil {
		return ""
	}
	return status.Message.Parts[0].Text()
}

func updates(events []a2a.Event) (lines []string) {
	for _, event := range events {
		if e, ok := event.(*a2a.TaskStatusUpdateEvent); ok && e.Status.State == a2a.TaskStateWorking && e.Status.Message != nil {
			lines = append(lines, statusText(e.Status))
		}
	}
	return lines
}
