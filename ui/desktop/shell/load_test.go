package shell_test

import (
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/testkit/agenttest"
)

// fillsPlan types into the fields of the Load tab, from the first on.
func (d *desk) fillsPlan(text string) {
	d.Helper()
	d.Clicks("10")
	d.Types(text)
}

func TestTheLastMessageIsSentUnderLoadAndAFailedTaskOpens(t *testing.T) {
	var calls atomic.Int64
	agent := agenttest.Start(t, agenttest.WithSkill(`"tags":[]`), func(_ agenttest.Request, reply agenttest.Reply) {
		if calls.Add(1)%4 == 0 {
			reply.Stream(agenttest.Task("WORKING"), agenttest.Status("FAILED", agenttest.TextParts("Out of rooms")))
		} else {
			reply.Stream(agenttest.TaskWithArtifact("COMPLETED", "done"))
		}
	})

	d := open(t, agent.URL)
	d.Clicks("Load")
	d.Sees("Nothing to send yet")
	d.Clicks("Write a message")

	for _, text := range []string{"Hello", "Two nights"} {
		d.Types(text)
		d.Clicks("Send")
		d.titled("Stand-in · completed")
	}

	d.Clicks("Load")
	d.Sees("The last message: Two nights", "No load yet")

	d.fillsPlan("3\t\tsoon\t20")
	d.Clicks("Start")
	d.Sees("Duration: give a time")

	d.Clicks("soon")
	d.Shortcut(&fyne.ShortcutSelectAll{})
	d.Types("1 min")
	d.Clicks("Start")
	d.Sees("20 tasks with 3 users", "finished in", "5 (25%)", "Out of rooms")

	requests := agent.Requests()
	if last := requests[len(requests)-1].Body; len(requests) != 22 || strings.Contains(last, "contextId") {
		t.Errorf("the agent got %d requests, and lastly %s", len(requests), last)
	}

	d.ClicksFirst(regexp.MustCompile(`failed · .*`).FindString(d.ScreenText()))
	d.titled("Stand-in · failed")
}

func TestALoadCanBeStopped(t *testing.T) {
	var calls atomic.Int64
	agent := agenttest.Start(t, agenttest.WithSkill(`"tags":[]`), func(_ agenttest.Request, reply agenttest.Reply) {
		if calls.Add(1) == 1 {
			reply.Stream(agenttest.TaskWithArtifact("COMPLETED", "done"))
		} else {
			<-reply.Disconnected
		}
	})

	d := open(t, agent.URL)
	d.Types("Hello")
	d.Clicks("Send")
	d.titled("Stand-in · completed")

	d.Clicks("Load")
	d.fillsPlan("2\t\t1h")
	d.Clicks("Start")
	d.Sees("2 open")

	d.Clicks("Stop")
	d.Sees("stopped after", "Start")
}
