//go:build e2e

package e2e

import (
	"bufio"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/hosttest"
)

// digest reduces a reply, or a stream, to its final state, all its content, and its task's id.
func digest(events []*jsondoc.Value) (state, content, taskID string) {
	add := func(holder *jsondoc.Value) {
		for _, part := range holder.Get("parts").Items() {
			content += part.Get("text").Str() + part.Get("data").String()
		}
	}

	for i, event := range events {
		body := event.Members()[0].Value
		add(body)
		add(body.Get("artifact"))

		for _, artifact := range body.Get("artifacts").Items() {
			add(artifact)
		}

		if i == len(events)-1 {
			add(body.At("/status/message"))
			state = strings.TrimPrefix(body.At("/status/state").Str(), "TASK_STATE_")
			taskID = body.Get("id").Str() + body.Get("taskId").Str()
		}
	}

	return state, content, taskID
}

// caller runs commands against one interface of a scripted agent.
type caller struct {
	*testing.T
	home
	binding string
	version string
	flags   []string
}

func (c caller) run(args ...string) []*jsondoc.Value {
	c.Helper()
	return c.lines(c, `{"a":[1.5,true,"é"]}`, append(args, c.flags...)...)
}

// fails runs a command that must exit with 1, and returns the error's code.
func (c caller) fails(args ...string) string {
	c.Helper()
	command := c.command(headless, slices.Concat(args, c.flags, []string{"-o", "json"})...)
	output, _ := command.Output()
	if command.ProcessState.ExitCode() != 1 {
		c.Errorf("%q exited with %d: %s", args, command.ProcessState.ExitCode(), output)
	}

	reply, _ := jsondoc.ParseFile(output)
	return reply.At("/error/code").Str()
}

func (c caller) messages(delivery []string) {
	send := func(want string, args ...string) (taskID string, events int) {
		c.Helper()
		reply := c.run(slices.Concat([]string{"send", "--record"}, delivery, args)...)
		state, content, taskID := digest(reply)
		if got := state + " " + content; got != want {
			c.Errorf("%q %q: got %q, want %q", delivery, args, got, want)
		}
		return taskID, len(reply)
	}

	send(" hi", "hello")
	send("COMPLETED done", "task", "--metadata", `{"k":1}`, "--accept", "text/plain", "--history", "1", "--extension", "urn:x")
	send("COMPLETED alpha beta gamma", "chunks")
	send("FAILED Failed on request.", "fail")
	send(`COMPLETED {"a":[1.5,true,"é"]}`, "--data", "-")
	asked, _ := send("INPUT_REQUIRED Which city?", "ask")
	if answered, _ := send("COMPLETED ok Oslo", "Oslo", "--task-id", asked); answered != asked {
		c.Errorf("the answer went to %s, not %s", answered, asked)
	}

	_, events := send("COMPLETED ", "flood 30")
	if slices.Equal(delivery, []string{"--stream"}) && events != 32 {
		c.Errorf("the flood had %d events", events)
	}
}

func (c caller) operations() {
	state, _, id := digest(c.run("send", "slow", "--async"))
	if id == "" || state == "COMPLETED" {
		c.Fatalf("--async gave the task %q as %s", id, state)
	}
	if task := c.run("task", "get", id, "--history", "1")[0]; task.Get("id").Str() != id || task.Get("history").Len() > 1 {
		c.Errorf("got %s", task)
	}

	c.pushConfigs(id)
	if c.version == "1.0" {
		c.listing(id)
	}

	subscriber := c.command(headless, slices.Concat([]string{"task", "subscribe", id, "--stream", "-o", "json"}, c.flags)...)
	stdout, _ := subscriber.StdoutPipe()
	if err := subscriber.Start(); err != nil {
		c.Fatal(err)
	}

	var events []*jsondoc.Value
	for lines := bufio.NewScanner(stdout); lines.Scan(); {
		events = append(events, jsondoc.MustParse(lines.Text()))
		if len(events) == 2 { // The task, and a live update.
			if got := c.run("task", "cancel", id)[0].At("/status/state").Str(); got != "TASK_STATE_CANCELED" {
				c.Errorf("cancelled, the task is %s", got)
			}
		}
	}

	state, _, _ = digest(events)
	if subscriber.Wait() != nil || state != "CANCELED" {
		c.Errorf("the subscriber saw %s", events)
	}

	for _, follow := range [][]string{{"task", "get", "--wait", id}, {"task", "subscribe", id}} {
		if got := c.run(follow...)[0].At("/status/state").Str(); got != "TASK_STATE_CANCELED" {
			c.Errorf("%q found the task %s", follow, got)
		}
	}

	for _, operation := range []string{"get", "cancel", "subscribe"} {
		if code := c.fails("task", operation, "no such?task%"); code != "TaskNotFoundError" {
			c.Errorf("%s of an unknown task gave %s", operation, code)
		}
	}
}

func (c caller) pushConfigs(id string) {
	sink := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer sink.Close()

	created := c.run("task", "push-config", "create", id, "--url", sink.URL, "--id", "mine", "--token", "s3cret")[0]
	got := c.run("task", "push-config", "get", id, "mine")[0]
	listed := c.run("task", "push-config", "list", id)[0].Get("configs")
	if created.Get("url").Str() != sink.URL || got.Get("id").Str() != "mine" || listed.Len() != 1 || listed.At("/0/taskId").Str() != id {
		c.Errorf("created %s, got %s, listed %s", created, got, listed)
	}

	c.run("task", "push-config", "delete", id, "mine")
	if left := c.run("task", "push-config", "list", id)[0].Get("configs"); left.Len() != 0 {
		c.Errorf("left %s", left)
	}
}

func (c caller) listing(working string) {
	conversation := c.run("task", "get", working)[0].Get("contextId").Str()
	for range 3 {
		c.run("send", "task", "--context-id", conversation)
	}

	list := func(args ...string) *jsondoc.Value {
		return c.run(append([]string{"task", "list", "--context-id", conversation}, args...)...)[0]
	}
	if all := list(); all.Get("tasks").Len() != 4 {
		c.Errorf("the context has %s", all)
	}

	// The working task is left out of the pages, because each of its updates changes the order.
	first := list("--status", "completed", "--page-size", "2")
	rest := list("--status", "completed", "--page-size", "2", "--page-token", first.Get("nextPageToken").Str())
	if first.Get("tasks").Len() != 2 || rest.Get("tasks").Len() != 1 {
		c.Errorf("the pages are %s and %s", first, rest)
	}

	done := list("--status", "completed", "--page-size", "1", "--all", "--artifacts")
	if done.Get("tasks").Len() != 3 || done.At("/tasks/1/artifacts/0/parts/0/text").Str() != "done" {
		c.Errorf("completed: %s", done)
	}

	if none := list("--after", "1 Jan 2999"); none.Get("tasks").Len() != 0 {
		c.Errorf("from the future: %s", none)
	}
}

func (c caller) playScenarios() {
	for _, delivery := range [][]string{nil, {"--stream"}, {"--poll"}, {"--push"}, {"--push", "--stream"}} {
		c.messages(delivery)
	}

	for _, run := range c.lines(c, "", "history", "list")[0].Items() {
		if state := run.Get("state").Str(); state == "interrupted" || state == "error" {
			c.Errorf("recorded as %s", run)
		}
	}

	c.operations()
}

func TestTheOfficialAgentsPassEveryScenario(t *testing.T) {
	forEachOfficialInterface(t, func(c caller, agent string) {
		c.flags = append(c.flags, "-a", agent)
		c.playScenarios()
	})
}

// forEachOfficialInterface runs a subtest for each interface of each SDK's agent. The caller's flags lack the agent.
func forEachOfficialInterface(t *testing.T, test func(c caller, agent string)) {
	for name, start := range map[string]func(testing.TB) string{
		"go":     hosttest.Start,
		"js-1.0": func(t testing.TB) string { return interopAgent(t, "v1") },
		"js-0.3": func(t testing.TB) string { return interopAgent(t, "v03") },
	} {
		agent := start(t)
		interfaces := home("").lines(t, "", "card", "inspect", "-a", agent)[0].Get("interfaces").Items()
		if len(interfaces) < 3 {
			t.Errorf("%s offers only %s", name, interfaces)
		}

		for _, i := range interfaces {
			binding := i.Get("binding").Str()
			version := i.Get("version").Str()
			t.Run(name+" "+binding+" "+version, func(t *testing.T) {
				t.Parallel()
				c := caller{
					T:       t,
					home:    home(t.TempDir()),
					binding: binding,
					version: version,
					flags:   []string{"--transport", binding, "--a2a-version", version, "--timeout", "8s"},
				}
				test(c, agent)
			})
		}
	}
}
