package demo

import (
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
)

// progressOf lists what the agent said while it worked.
func progressOf(done *a2a.Task) []string {
	var said []string
	for _, message := range done.History {
		if message.Role == a2a.MessageRoleAgent {
			said = append(said, textOf(message))
		}
	}
	return said
}

func TestRunbookRunsTheStepsForTheProblem(t *testing.T) {
	c := dial(t, serve(t), "runbook")
	for _, want := range []struct {
		problem, topic string
		solved         bool
	}{
		{"My laptop won't connect to the VPN", "VPN", false},
		{"I forgot my email password", "Password", true},
		{"Nothing prints", "Printer", true},
		{"The WiFi drops", "Wi-Fi", true},
		{"My inbox is stuck", "Email", true},
		{"My computer is slow", "Slow computer", false},
		{"The sprint board is blank", "General", false},
	} {
		done := c.SendForTask(t, say("", want.problem), a2a.TaskStateCompleted)
		_, result := outputOf(t, "runbook", done)
		if result.Get("topic").Str() != want.topic || result.Get("solved").IsTrue() != want.solved ||
			!jsondoc.Equal(result.Get("steps"), jsondoc.NewStrings(progressOf(done)...)) {
			t.Errorf("%q: got %s after %q", want.problem, result, progressOf(done))
		}
	}
}

func TestATicketIsOpenUnlessSolved(t *testing.T) {
	server := serve(t)
	for text, want := range map[string]string{
		"My laptop won't connect to the VPN\n\nSteps: [\"a\",\"b\"]\nSolved: false": `open high ["a","b"]`,
		"I forgot my password\n\nSteps: [\"a\"]\nSolved: true":                      `resolved low ["a"]`,
		"The screen flickers\n\nSteps: []":                                          `open normal []`,
	} {
		_, result := complete(t, server, "tickets", text)
		if got := result.Get("status").Str() + " " + result.Get("priority").Str() + " " + result.Get("stepsTried").String(); got != want {
			t.Errorf("%q: got %s", text, result)
		}
	}
}

func TestTicketsAsksForTheSteps(t *testing.T) {
	c := dial(t, serve(t), "tickets")
	asked := c.SendForTask(t, say("", "The screen flickers"), a2a.TaskStateInputRequired)
	_, result := outputOf(t, "tickets", c.SendForTask(t, say(asked.ID, "Restarted it; changed the cable"), a2a.TaskStateCompleted))
	if textOf(asked.Status.Message) != "I still need: steps." || result.Get("stepsTried").String() != `["Restarted it","changed the cable"]` {
		t.Errorf("asked %q, and got %s", textOf(asked.Status.Message), result)
	}
}
