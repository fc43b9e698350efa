package hosttest

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/google/go-cmp/cmp"

	"a2adesk/core/testkit/official"
)

func summary(events []a2a.Event) string {
	var lines []string
	for _, event := range events {
		switch e := event.(type) {
		case *a2a.Message:
			lines = append(lines, "message "+e.Parts[0].Text())
		case *a2a.Task:
			lines = append(lines, "task")
		case *a2a.TaskArtifactUpdateEvent:
			lines = append(lines, fmt.Sprintf("%s %q %t %t", e.Artifact.Name, e.Artifact.Parts[0].Text(), e.Append, e.LastChunk))
		case *a2a.TaskStatusUpdateEvent:
			line := strings.TrimPrefix(string(e.Status.State), "TASK_STATE_")
			if e.Status.Message != nil {
				line += " " + e.Status.Message.Parts[0].Text()
			}
			lines = append(lines, line)
		}
	}

	return strings.Join(lines, "; ")
}

func TestTheScriptPlaysAlikeOnEveryInterface(t *testing.T) {
	official.ForEachInterface(t, Start(t), func(t *testing.T, c official.Client) {
		var asking a2a.TaskID
		for _, step := range []struct{ text, want string }{
			{"hello", "message hi"},
			{"task", `task; WORKING; result "done" false true; COMPLETED`},
			{"chunks", `task; WORKING; result "alpha " false false; result "beta " true false; result "gamma" true true; COMPLETED`},
			{"fail", "task; WORKING; FAILED Failed on request."},
			{"flood 2", "task; WORKING step 1; WORKING step 2; COMPLETED"},
			{"what", "task; WORKING; REJECTED Say hello, task, chunks, ask, fail, slow or flood N."},
			{"ask", "task; WORKING; INPUT_REQUIRED Which city?"},
			{"Oslo", `task; WORKING; result "ok Oslo" false true; COMPLETED`},
		} {
			events := c.Stream(t, official.NewRequest(asking, a2a.NewTextPart(step.text)))
			if got := summary(events); got != step.want {
				t.Fatalf("%s:\n got %s\nwant %s", step.text, got, step.want)
			}
			if step.text == "ask" {
				asking = events[0].TaskInfo().TaskID
			}
		}
	})
}

func TestDataAndFilesAreEchoed(t *testing.T) {
	data := a2a.NewDataPart(map[string]any{"n": 1.5, "none": nil, "list": []any{"a", nil, map[string]any{}}})
	file := a2a.NewRawPart([]byte{0, 255, 7})
	link := a2a.NewFileURLPart("https://files.example/a.png", "image/png")
	file.Filename = "noise.bin"
	file.MediaType = "application/octet-stream"

	official.ForEachInterface(t, Start(t), func(t *testing.T, c official.Client) {
		task := c.SendForTask(t, official.NewRequest("", data, file, link), a2a.TaskStateCompleted)
		files := task.Artifacts[0].Parts
		if got := files[0]; !bytes.Equal(got.Raw(), file.Raw()) || got.Filename != file.Filename || got.MediaType != file.MediaType {
			t.Errorf("got %d bytes of %s, %s", len(got.Raw()), got.Filename, got.MediaType)
		}
		if diff := cmp.Diff([]*a2a.Part{link, data}, []*a2a.Part{files[1], task.Artifacts[1].Parts[0]}); diff != "" {
			t.Error(diff)
		}

		c.SendForTask(t, official.NewRequest("", link), a2a.TaskStateCompleted)
	})
}

func TestASlowTaskCanBeFollowedAndCancelled(t *testing.T) {
	official.ForEachInterface(t, Start(t), func(t *testing.T, c official.Client) {
		t.Parallel()
		request := official.NewRequest("", a2a.NewTextPart("slow"))
		request.Config = &a2a.SendMessageConfig{ReturnImmediately: true}
		started, err := c.SendMessage(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}

		id := started.TaskInfo().TaskID
		last := ""
		for event, err := range c.SubscribeToTask(t.Context(), &a2a.SubscribeToTaskRequest{ID: id}) {
			if err != nil {
				t.Fatal(err)
			}

			last = summary([]a2a.Event{event})
			if strings.HasPrefix(last, "WORKING second") {
				if _, err := c.CancelTask(t.Context(), &a2a.CancelTaskRequest{ID: id}); err != nil {
					t.Fatal(err)
				}
			}
		}

		task, err := c.GetTask(t.Context(), &a2a.GetTaskRequest{ID: id})
		if err != nil || task.Status.State != a2a.TaskStateCanceled || last != "CANCELED" {
			t.Errorf("the stream ended in %s, and the task is %+v, %v", last, task, err)
		}
	})
}
