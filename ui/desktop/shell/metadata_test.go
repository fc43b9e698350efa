package shell_test

import (
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/secret"
	"a2adesk/core/testkit/agenttest"
)

// askOnce asks a question about the text "go", and completes the task for any other.
func askOnce(request agenttest.Request, reply agenttest.Reply) {
	question := agenttest.Status("INPUT_REQUIRED", agenttest.TextParts("Which city?"))

	switch {
	case request.Method() == "GetTask":
		reply.Result(agenttest.AsTask(question))
	case request.At("/params/message/parts/0/text").Str() == "go":
		reply.Stream(agenttest.Task("SUBMITTED"), question)
	default:
		reply.Stream(agenttest.Status("COMPLETED", ""))
	}
}

// requestMetadataSent lists the request metadata of each message that an agent has received.
func requestMetadataSent(agent *agenttest.Agent) string {
	var all []string
	for _, request := range agent.Requests() {
		if request.At("/params/message") != nil {
			all = append(all, request.At("/params/metadata").String())
		}
	}

	return strings.Join(all, " ")
}

func TestRequestMetadataGoesWithEachReplyAndComesBackToTheComposer(t *testing.T) {
	const metadata = `{"user":"u-7"}`

	agent := agenttest.Start(t, agenttest.WithSkill(""), askOnce)
	d := open(t, agent.URL)
	d.Types("go")
	d.Clicks("+ Request metadata")
	d.Types(`{"user":`)
	d.Presses(fyne.KeyReturn)
	d.Sees("The request metadata is not valid JSON")
	d.Types(`"u-7"}`)
	d.Presses(fyne.KeyReturn)

	d.Clicks("Your answer")
	d.Types("Oslo\n")
	d.titled("Stand-in · completed")
	d.Clicks("Continue this conversation")
	d.Types("Again\n")
	d.WaitFor("the second run", func() bool {
		second, _ := d.bench.Runs.Get(2)
		return second.State.Task().IsTerminal()
	})

	if got := requestMetadataSent(agent); got != metadata+" "+metadata+" "+metadata {
		t.Errorf("the agent got %s", got)
	}

	d.restart(agent.URL)
	d.Sees(metadata)
	d.Clicks("Remove the request metadata")
	d.DoesNotSee(metadata)

	d.Clicks("Stand-in · Again")
	d.Clicks("More for this run")
	d.Clicks("Open in the composer")
	d.Sees(metadata)
}

func TestAStoredRunAsksForTheSecretInItsRequestMetadata(t *testing.T) {
	const metadata = `{"user":"u-7","apiKey":"hunter22"}`

	agent := agenttest.Start(t, agenttest.WithSkill(""), askOnce)
	d := open(t, agent.URL)
	d.Types("go")
	d.Clicks("+ Request metadata")
	d.Types(metadata)
	d.Presses(fyne.KeyReturn)
	d.Sees("Your answer")

	d.restart(agent.URL)
	d.Sees(`"apiKey":"` + secret.Masked)
	d.DoesNotSee("hunter22")

	d.Clicks("Stand-in · go")
	d.Clicks("Your answer")
	d.Types("Oslo\n")
	d.Clicks("Send with this metadata")
	d.Sees("in place of a secret")

	d.Shortcut(&fyne.ShortcutSelectAll{})
	d.Types(metadata)
	d.Clicks("Send with this metadata")
	d.titled("Stand-in · completed")

	if got := requestMetadataSent(agent); got != metadata+" "+metadata {
		t.Errorf("the agent got %s", got)
	}
}
