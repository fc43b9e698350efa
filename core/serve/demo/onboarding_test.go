package demo

import (
	"strings"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/official"
)

const onboardSam = "Onboard a data analyst named Sam Sample, starting next Monday"

func TestWhatPlainTextSaysOfAHire(t *testing.T) {
	saturday := time.Date(2027, 1, 2, 15, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		said []string
		want string
	}{
		{[]string{onboardSam}, `{"startDate":"2027-01-04","employee":"Sam Sample","role":"data analyst"}`},
		{
			[]string{"Onboard Sam de Sample as a QA engineer on 12 January"},
			`{"startDate":"2027-01-12","employee":"Sam de Sample","role":"QA engineer"}`,
		},
		{
			[]string{"Prepare a desk for our new designer called pat placeholder starting tomorrow"},
			`{"startDate":"2027-01-03","employee":"pat placeholder","role":"designer"}`,
		},
		{
			[]string{"Please onboard Pat Q. Placeholder, a tester, Monday"},
			`{"startDate":"2027-01-04","employee":"Pat Q. Placeholder","role":"tester"}`,
		},
		{[]string{"Onboard a tester next week"}, `{"startDate":"2027-01-04","role":"tester"}`},
		{[]string{"Onboard someone", "I don't know", "It's Sam Sample, in Oslo"}, `{"employee":"Sam Sample"}`},
	} {
		input := jsondoc.NewObject()
		for i, text := range c.said {
			input = hireSlots.fill(input, text, i > 0, saturday)
		}

		if input.String() != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.said, input, c.want)
		}
	}
}

func TestOnboardingGoesThroughItsStages(t *testing.T) {
	server := serve(t)
	for path, stages := range map[string][]stage{"it": equipmentStages, "hr": enrolmentStages, "facilities": deskStages} {
		done := dial(t, server, path).SendForTask(t, say("", onboardSam), a2a.TaskStateCompleted)
		_, result := outputOf(t, path, done)
		start, _ := time.Parse(time.DateOnly, result.Get("startDate").Str())
		if result.Get("employee").Str() != "Sam Sample" || result.Get("role").Str() != "data analyst" ||
			start.IsZero() || start.Weekday() != time.Monday || len(progressOf(done)) != len(stages) {
			t.Errorf("%s: got %s after %q", path, result, progressOf(done))
		}
	}
}

func TestFacilitiesAsksWhoAndRepeatsWhatItIsGiven(t *testing.T) {
	c := dial(t, serve(t), "facilities")
	asked := c.SendForTask(t, say("", "Onboard a tester\n\nAsset tag: SAMPLE-PC-1\nEmployee ID: 0042"), a2a.TaskStateInputRequired)
	_, result := outputOf(t, "facilities", c.SendForTask(t, say(asked.ID, "Pat Placeholder"), a2a.TaskStateCompleted))
	if result.Get("employee").Str() != "Pat Placeholder" || result.Get("assetTag").Str() != "SAMPLE-PC-1" || result.Get("employeeId").Str() != "0042" {
		t.Errorf("got %s", result)
	}
}

// beginUntil starts a long task, and returns once it has reached a stage.
func beginUntil(t *testing.T, c official.Client, stage string) a2a.TaskID {
	t.Helper()
	for event, err := range c.SendStreamingMessage(t.Context(), say("", onboardSam)) {
		if err != nil {
			t.Fatal(err)
		}
		if reportsStage(event, stage) {
			return event.TaskInfo().TaskID
		}
	}

	t.Fatalf("the task never reached %s", stage)
	return ""
}

func referring(to a2a.TaskID) *a2a.SendMessageRequest {
	request := say("", onboardSam)
	request.Message.ReferenceTasks = []a2a.TaskID{to}
	return request
}

func checkProgressReply(t *testing.T, c official.Client, id a2a.TaskID, want string) {
	t.Helper()
	result, err := c.SendMessage(t.Context(), referring(id))
	if message, ok := result.(*a2a.Message); !ok || !strings.Contains(textOf(message), string(id)+" "+want) {
		t.Errorf("got %+v, %v; want a message with %q", result, err, want)
	}
}

func TestAFollowUpIsToldHowTheTaskStandsAndStartsNothing(t *testing.T) {
	clients := official.Dial(t, urlOf(serveHeld(t, nil, "Stage 2", nil), "hr"))
	for _, c := range clients {
		id := beginUntil(t, c, "Stage 1")
		checkProgressReply(t, c, id, "is still under way. Stage 1 of 5")
		if _, err := c.CancelTask(t.Context(), &a2a.CancelTaskRequest{ID: id}); err != nil {
			t.Fatal(err)
		}
		checkProgressReply(t, c, id, "was cancelled")
	}

	if page, err := clients[0].ListTasks(t.Context(), &a2a.ListTasksRequest{}); err != nil || len(page.Tasks) != len(clients) {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestAReferenceToAnotherAgentsTaskIsNoFollowUp(t *testing.T) {
	server := serve(t)
	it := dial(t, server, "it")
	id := it.SendForTask(t, say("", onboardSam), a2a.TaskStateCompleted).ID
	checkProgressReply(t, it, id, "is complete")
	dial(t, server, "facilities").SendForTask(t, referring(id), a2a.TaskStateCompleted)
}
