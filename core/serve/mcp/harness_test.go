package mcp

import (
	"fmt"
	"iter"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/dlclark/regexp2"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/goleak"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/official"
)

func TestMain(m *testing.M) {
	if len(os.Args) >= 3 && os.Args[1] == "as-server" {
		play(os.Args[2])
		return
	}

	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock"), goleak.Cleanup(func(code int) {
		regexp2.StopTimeoutClock()
		os.Exit(code)
	}))
}

func listen(t *testing.T, handler http.Handler) *httptest.Server {
	server := httptest.NewServer(handler)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	return server
}

// inProcess returns a test server whose sessions end with the test.
func inProcess(t *testing.T) func(*http.Request) *sdk.Server {
	server := testServer(t.Context().Done())
	t.Cleanup(func() {
		for session := range server.Sessions() {
			_ = session.Close()
		}
	})
	return func(*http.Request) *sdk.Server { return server }
}

func streamable(t *testing.T) http.Handler { return sdk.NewStreamableHTTPHandler(inProcess(t), nil) }

// onEachTransport runs a subtest on each transport.
func onEachTransport(t *testing.T, test func(*testing.T, *bridged)) {
	t.Run("command", func(t *testing.T) { test(t, start(t, command("sound"))) })
	for name, handler := range map[string]http.Handler{
		"streamable": streamable(t),
		"stateless":  sdk.NewStreamableHTTPHandler(inProcess(t), &sdk.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true}),
		"sse":        sdk.NewSSEHandler(inProcess(t), nil),
	} {
		t.Run(name, func(t *testing.T) { test(t, start(t, Source{URL: listen(t, handler).URL})) })
	}
}

func newClient(t *testing.T) *client.Client {
	c := client.New("test")
	t.Cleanup(c.Close)
	return c
}

// bridged is a bridge that is being served, with a caller.
type bridged struct {
	t       *testing.T
	agent   host.Agent
	stop    func() error
	url     string
	client  official.Client
	changes chan struct{}
}

func start(t *testing.T, source Source) *bridged {
	t.Helper()
	return startWith(t, newClient(t), source)
}

func startWith(t *testing.T, c *client.Client, source Source) *bridged {
	t.Helper()
	b := &bridged{t: t, changes: make(chan struct{}, 100)}
	bridge, err := Open(t.Context(), source, c, func() { b.changes <- struct{}{} })
	if err != nil {
		t.Fatalf("%#v", err)
	}

	b.agent = bridge.Agent()
	b.stop = bridge.Stop
	t.Cleanup(func() { _ = b.stop() })
	server, err := host.Start(0, nil, b.agent)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = server.Close() })
	b.url = server.URL(b.agent)
	b.client = official.Dial(t, b.url)[0]
	return b
}

// message holds data if the input is a JSON object or list, and else text.
func message(task a2a.TaskID, tool, input string) *a2a.SendMessageRequest {
	part := a2a.NewTextPart(input)
	if value, _ := jsondoc.Parse(input); value.Kind() == jsondoc.Object || value.Kind() == jsondoc.Array {
		part = host.NewDataPart(value)
	}

	request := official.NewRequest(task, part)
	if tool != "" {
		request.Message.Metadata = map[string]any{"skillId": tool}
	}
	return request
}

// outcome words a task as its state, and then each part of its status and its artifacts.
func outcome(task *a2a.Task) string {
	var parts []*a2a.Part
	if task.Status.Message != nil {
		parts = task.Status.Message.Parts
	}

	for _, artifact := range task.Artifacts {
		parts = append(parts, artifact.Parts...)
	}

	words := []string{strings.TrimPrefix(string(task.Status.State), "TASK_STATE_")}
	for _, part := range host.FromSDKMessage(a2a.NewMessage(a2a.MessageRoleAgent, parts...)).Parts {
		words = append(words, strings.Join(strings.Fields(fmt.Sprint(part.Content, " ", part.MediaType, " ", part.Filename)), " "))
	}

	return strings.Join(words, " | ")
}

func (b *bridged) send(task a2a.TaskID, tool, input string) *a2a.Task {
	b.t.Helper()
	result, err := b.client.SendMessage(b.t.Context(), message(task, tool, input))
	if err != nil {
		b.t.Fatal(err)
	}
	return result.(*a2a.Task)
}

// want checks a task's outcome, in which … stands for any text.
func want(t *testing.T, task *a2a.Task, pattern string) {
	t.Helper()
	got := outcome(task)
	if matches, _ := regexp2.MustCompile("^"+strings.ReplaceAll(regexp2.Escape(pattern), "…", ".*")+"$", 0).MatchString(got); !matches {
		t.Errorf("got %.600s\nwant %s", got, pattern)
	}
}

func (b *bridged) expect(tool, input, pattern string) {
	b.t.Helper()
	want(b.t, b.send("", tool, input), pattern)
}

// startWaiting starts the tool that waits, and returns once its progress has come. Finish waits for the task's end.
func (b *bridged) startWaiting(label string) (id a2a.TaskID, finish func() *a2a.Task) {
	b.t.Helper()
	next, stop := iter.Pull2(b.client.SendStreamingMessage(b.t.Context(), message("", "wait", label)))
	b.t.Cleanup(stop)

	for id == "" {
		event, err, ok := next()
		if err != nil || !ok {
			b.t.Fatalf("no progress came: %v", err)
		}

		if update, _ := event.(*a2a.TaskStatusUpdateEvent); update != nil && update.Status.Message != nil {
			id = update.TaskID
			if update.Status.Message.Parts[0].Text() != label+" (1 of 2)" {
				b.t.Fatalf("%s was told %q", label, update.Status.Message.Parts[0].Text())
			}
		}
	}

	return id, func() *a2a.Task {
		for more := true; more; {
			_, _, more = next()
		}

		task, err := b.client.GetTask(b.t.Context(), &a2a.GetTaskRequest{ID: id})
		if err != nil {
			b.t.Fatal(err)
		}
		return task
	}
}
