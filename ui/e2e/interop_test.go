//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"a2adesk/core/jsondoc"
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
			state, taskID = strings.TrimPrefix(body.At("/status/state").Str(), "TASK_STATE_"), body.Get("id").Str()+body.Get("taskId").Str()
		}
	}
	return state, content, taskID
}

func TestTheOfficialAgentsPassEveryScenario(t *testing.T) {
	for _, version := range []string{"v1", "v03"} {
		agent := interopAgent(t, version)
		for _, delivery := range []string{"--stream=false", "--stream"} {
			t.Run(version+delivery, func(t *testing.T) {
				t.Parallel()
				h := home(t.TempDir())
				send := func(want string, args ...string) (taskID string, events int) {
					t.Helper()
					reply := h.lines(t, `{"z":"a < b","a":[1.5,null]}`, append([]string{"send", "-a", agent, delivery, "--record"}, args...)...)
					state, content, taskID := digest(reply)
					if got := state + " " + content; got != want {
						t.Errorf("%q: got %q, want %q", args, got, want)
					}
					return taskID, len(reply)
				}
				send(" hi", "hello")
				send("COMPLETED done", "task")
				send("COMPLETED alpha beta gamma", "chunks")
				send("FAILED Failed on request.", "fail")
				send(`COMPLETED {"z":"a < b","a":[1.5,null]}`, "--data", "-")
				asked, _ := send("INPUT_REQUIRED Which city?", "ask")
				if answered, _ := send("COMPLETED ok Oslo", "Oslo", "--task-id", asked); answered != asked {
					t.Errorf("the answer went to %s, not %s", answered, asked)
				}
				if _, events := send("COMPLETED ", "flood 300"); events != map[string]int{"--stream=false": 1, "--stream": 302}[delivery] {
					t.Errorf("the flood had %d events", events)
				}
				if delivery == "--stream" {
					send("COMPLETED ", "slow")
				} else if state, _, id := digest(h.lines(t, "", "send", "-a", agent, "slow", "--async")); id == "" || state == "COMPLETED" {
					t.Errorf("--async gave the task %q as %s", id, state)
				}
				for _, run := range h.lines(t, "", "history", "list")[0].Items() {
					if state := run.Get("state").Str(); state == "interrupted" || state == "error" {
						t.Errorf("recorded as %s", run)
					}
				}
			})
		}
	}
}
