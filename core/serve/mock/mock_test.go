package mock_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"go.uber.org/goleak"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/yamldoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/cardedit"
	"a2adesk/core/serve/local"
	"a2adesk/core/serve/mock"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/schema/sample"
	"a2adesk/core/testkit/official"
	"a2adesk/core/testkit/schematest"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock")) // It winds down by itself.
}

var (
	plain   = cardedit.Templates()[0].Doc
	quotes  = cardedit.Templates()[1].Doc
	guarded = cardedit.Templates()[2].Doc
)

const parcel = `{"destination":"Lisbon","weightKg":2}`

func serve(t *testing.T, doc *jsondoc.Value, behaviour mock.Behaviour, script mock.Script) *local.Agent {
	t.Helper()
	spec := local.Spec{Kind: local.Mock, Card: doc, Behaviour: behaviour}
	agent, err := local.Start(t.Context(), spec, local.Options{Client: client.New("test"), Script: script})
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = agent.Stop() })
	return agent
}

// request sends an object as data, and anything else as text.
func request(skill, content string) *a2a.SendMessageRequest {
	part := a2a.NewTextPart(content)
	if data := map[string]any{}; json.Unmarshal([]byte(content), &data) == nil {
		part = a2a.NewDataPart(data)
	}

	made := official.NewRequest("", part)
	if skill != "" {
		made.Message.Metadata = map[string]any{"skillId": skill}
	}
	return made
}

func contentOf(parts []*a2a.Part) (text string) {
	for _, part := range parts {
		text += part.Text()
		if part.Data() != nil {
			data, _ := json.Marshal(part.Data())
			text += string(data)
		}
	}
	return text
}

// summarize lists a stream's states and artifacts, each with its content.
func summarize(events []a2a.Event) string {
	var lines []string
	for _, event := range events {
		switch e := event.(type) {
		case *a2a.Message:
			lines = append(lines, "message "+contentOf(e.Parts))
		case *a2a.TaskArtifactUpdateEvent:
			lines = append(lines, "artifact "+contentOf(e.Artifact.Parts))
		case *a2a.TaskStatusUpdateEvent:
			line := strings.ToLower(strings.TrimPrefix(string(e.Status.State), "TASK_STATE_"))
			if e.Status.Message != nil {
				line += " " + contentOf(e.Status.Message.Parts)
			}
			lines = append(lines, line)
		}
	}

	return strings.Join(lines, " | ")
}

const (
	progress = "working Reading the request | working Working on it | working Preparing the answer | "
	quoted   = progress + `artifact {"currency":"EUR","days":3,"price":12.5} | completed`
)

func TestAMockChecksAndAnswersOnEveryInterface(t *testing.T) {
	both := quotes.With("skills", jsondoc.NewArray(plain.At("/skills/0"), quotes.At("/skills/0")))
	for name, c := range map[string]struct {
		doc               *jsondoc.Value
		behaviour         mock.Behaviour
		skill, sent, want string
	}{
		"sample": {doc: quotes, skill: "quote", sent: parcel, want: quoted},
		"text":   {doc: quotes, sent: "2 kg to Lisbon", want: quoted},
		"echo":   {doc: plain, sent: "a < b", want: progress + "artifact a < b | completed"},
		"bad data": {
			doc:  quotes,
			sent: `{"destination":"Lisbon","weightKg":31}`,
			want: "rejected The input does not match the schema of Quote a parcel. /weightKg: Must be at most 30",
		},
		"no such skill":   {doc: quotes, skill: "dance", sent: parcel, want: `rejected This agent has no skill "dance".`},
		"chosen by data":  {doc: both, sent: parcel, want: quoted},
		"chosen by words": {doc: both, sent: "Quote a parcel", want: quoted},
		"fits no schema":  {doc: both, sent: `{"a":1}`, want: progress + `artifact {"a":1} | completed`},
		"sign-in":         {doc: guarded, skill: "cancel-order", sent: "1042", want: progress + "artifact 1042 | completed"},
		"fails":           {doc: plain, behaviour: mock.Behaviour{Fails: true}, sent: "a", want: progress + "failed This mock was told to fail."},
	} {
		t.Run(name, func(t *testing.T) {
			official.ForEachInterface(t, serve(t, c.doc, c.behaviour, nil).URL, func(t *testing.T, caller official.Client) {
				if got := summarize(caller.Stream(t, request(c.skill, c.sent))); got != c.want {
					t.Errorf("got  %s\nwant %s", got, c.want)
				}
			})
		})
	}
}

func TestAMockThatAsksThenAnswersTheFirstMessage(t *testing.T) {
	official.ForEachInterface(t, serve(t, plain, mock.Behaviour{AsksQuestion: true}, nil).URL, func(t *testing.T, caller official.Client) {
		asked := caller.SendForTask(t, request("", "first"), a2a.TaskStateInputRequired)
		if got := summarize(caller.Stream(t, official.NewRequest(asked.ID, a2a.NewTextPart("yes")))); got != progress+"artifact first | completed" {
			t.Error(got)
		}
	})
}

func TestASlowTaskCanBeCancelledAndTheNextBeQuick(t *testing.T) {
	agent := serve(t, plain, mock.Behaviour{}, nil)
	official.ForEachInterface(t, agent.URL, func(t *testing.T, caller official.Client) {
		agent.Mock.SetBehaviour(mock.Behaviour{Delay: yamldoc.Span(time.Hour)})
		var events []a2a.Event
		for event, err := range caller.SendStreamingMessage(t.Context(), request("", "a")) {
			events = append(events, event)
			if err == nil && len(events) == 2 {
				_, err = caller.CancelTask(t.Context(), &a2a.CancelTaskRequest{ID: event.TaskInfo().TaskID})
			}
			if err != nil {
				t.Fatal(err)
			}
		}

		if got := summarize(events); got != "working Reading the request | canceled" {
			t.Error(got)
		}

		agent.Mock.SetBehaviour(mock.Behaviour{})
		caller.SendForTask(t, request("", "a"), a2a.TaskStateCompleted)
	})
}

func TestACutStreamLeavesItsTaskAtWork(t *testing.T) {
	official.ForEachInterface(t, serve(t, plain, mock.Behaviour{DropsStream: true}, nil).URL, func(t *testing.T, caller official.Client) {
		t.Parallel()
		var events []a2a.Event
		var broken error

		for event, err := range caller.SendStreamingMessage(t.Context(), request("", "a")) {
			broken = err
			if err == nil {
				events = append(events, event)
			}
		}

		if got := summarize(events); broken == nil || got != "working Reading the request" {
			t.Fatalf("got %q, and then %v", got, broken)
		}

		query := &a2a.GetTaskRequest{ID: events[0].TaskInfo().TaskID}
		for {
			task, err := caller.GetTask(t.Context(), query)
			if err != nil || task.Status.State.Terminal() && len(task.Artifacts) != 1 {
				t.Fatalf("got %+v, %v", task, err)
			}
			if task.Status.State == a2a.TaskStateCompleted {
				return
			}

			time.Sleep(20 * time.Millisecond)
		}
	})
}

// Only the mocks are called, on loopback.
func TestEveryPublicCardCanBeMocked(t *testing.T) {
	_, files := schematest.PublicCards(t)
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			data, _ := os.ReadFile(file)
			read, err := card.Read(card.Source{Data: data})
			if err != nil {
				t.Fatal(err)
			}

			doc, _ := cardedit.ToV1(read) // It numbers repeated ids.
			converted, _ := card.Read(card.Source{Data: []byte(doc.String())})
			for _, caller := range official.Dial(t, serve(t, read.Doc, mock.Behaviour{}, nil).URL) {
				for _, skill := range converted.Skills {
					if err := tryOut(t, caller, &skill); err != nil {
						t.Errorf("%s on %s: %v", skill.ID, caller.Name, err)
					}
				}
			}
		})
	}
}

func tryOut(t *testing.T, caller official.Client, skill *card.Skill) error {
	t.Helper()
	sent := "hello"
	if input, _ := skill.Input.Schema(); input != nil {
		value, err := sample.Generate(input, 0, time.Now())
		if err != nil {
			return err
		}
		sent = value.String()
	}

	task := caller.SendForTask(t, request(skill.ID, sent), a2a.TaskStateCompleted)
	if !skill.Output.IsEnforced() {
		return nil
	}

	answer := contentOf(task.Artifacts[0].Parts)
	if problems, err := skill.Output.Validate(jsondoc.MustParse(answer)); len(problems) > 0 {
		return fmt.Errorf("%s breaks the output schema: %v, %w", answer, problems, err)
	}

	return nil
}
