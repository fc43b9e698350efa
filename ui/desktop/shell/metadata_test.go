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

func TestSettingsGoWithEachTurnAndComeBackWithTheConversation(t *testing.T) {
	const metadata = `{"user":"u-7"}`

	agent := agenttest.Start(t, agenttest.WithSkill(""), askOnce)
	d := open(t, agent.URL)
	d.Types("go")
	d.adds("Extensions…")
	d.Types("urn:x")
	d.adds("Message metadata…")
	d.Types(`{"tone":"dry"}`)
	d.adds("Request metadata…")
	d.Types(`{"user":`)
	d.Presses(fyne.KeyReturn)
	d.Sees("The request metadata is not valid JSON")
	d.Types(`"u-7"}`)
	d.Presses(fyne.KeyReturn)
	d.Sees("Which city?", "user: u-7", "message tone: dry", "1 extension")

	d.says("Oslo", "2 turns")
	d.says("Again", "3 turns")

	d.Clicks("New")
	d.Clicks("user: u-7")
	d.Pastes(`{"user":"other"}`)
	d.restart(agent.URL)
	d.Sees("user: other")

	d.opensRun(1)
	d.Sees("user: u-7")
	d.Clicks("Message Stand-in")
	d.says("And again", "4 turns")

	if got := requestMetadataSent(agent); got != strings.TrimSpace(strings.Repeat(metadata+" ", 4)) {
		t.Errorf("the agent got %s", got)
	}

	for _, message := range messagesTo(agent) {
		got := message.At("/metadata").String() + message.At("/extensions").String()
		if got != `{"tone":"dry","skillId":"s"}["urn:x"]` {
			t.Errorf("a turn had %s", got)
		}
	}
}

func TestAResumedConversationNeverSendsTheMaskOfItsMetadata(t *testing.T) {
	const metadata = `{"user":"u-7","apiKey":"hunter22"}`

	agent := agenttest.Start(t, agenttest.WithSkill(""), askOnce)
	d := open(t, agent.URL)
	d.Types("go")
	d.adds("Request metadata…")
	d.Types(metadata)
	d.Presses(fyne.KeyReturn)
	d.Sees("Which city?")
	d.DoesNotSee("hunter22")

	d.restart("")
	d.Sees("Which city?", "apiKey: "+secret.Masked)
	d.Types("Oslo\n")
	d.Sees("in place of a secret", "Oslo")
	d.DoesNotSee("Send it as it is")

	d.Pastes(metadata)
	d.Presses(fyne.KeyReturn)
	d.titled("Stand-in · completed")

	if got := requestMetadataSent(agent); got != metadata+" "+metadata {
		t.Errorf("the agent got %s", got)
	}
}

func TestARunInTheHistoryAsksForTheSecretInItsRequestMetadata(t *testing.T) {
	const metadata = `{"user":"u-7","apiKey":"hunter22"}`

	agent := agenttest.Start(t, agenttest.WithSkill(""), askOnce)
	d := open(t, agent.URL)
	d.Types("go")
	d.adds("Request metadata…")
	d.Types(metadata)
	d.Presses(fyne.KeyReturn)
	d.Sees("Which city?")

	d.restart(agent.URL)
	d.Presses(fyne.KeyJ)
	d.Clicks("go")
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

	d.Clicks("Open the conversation")
	d.Sees("2 turns", "Message Stand-in")
}
