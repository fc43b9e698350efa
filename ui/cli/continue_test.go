package cli_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
)

// startTalker starts an agent that keeps a message's context, or gives it a new one. It asks for approval when it is
// told to delete, and otherwise completes.
func startTalker(t *testing.T) *agenttest.Agent {
	var mu sync.Mutex
	var contexts int
	var task string

	return agenttest.Start(t, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		mu.Lock()
		defer mu.Unlock()

		if request.Method() == "GetTask" {
			reply.Result(jsondoc.MustParse(task).Get("task").String())
			return
		}

		context := request.At("/params/message/contextId").Str()
		if context == "" {
			contexts++
			context = fmt.Sprint("context-", contexts)
		}

		text := request.At("/params/message/parts/0/text").Str()
		task = agenttest.TaskWithArtifact("COMPLETED", "You said "+text)
		if text == "delete" {
			question := agenttest.Parts(agenttest.Confirmation("1", "delete", "{}"))
			task = agenttest.AsTask(agenttest.Status("INPUT_REQUIRED", question))
		}
		task = strings.ReplaceAll(task, `"c1"`, `"`+context+`"`)

		if request.Method() == "SendStreamingMessage" {
			reply.Stream(task)
		} else {
			reply.Result(task)
		}
	})
}

// lastSettings describes the last message that an agent got, but for its parts.
func lastSettings(agent *agenttest.Agent) string {
	requests := agent.Requests()
	last := requests[len(requests)-1]

	settings := []string{last.Method(), last.Header.Get("A2A-Extensions")}
	for _, field := range []string{"message/contextId", "message/taskId", "message/metadata", "metadata"} {
		settings = append(settings, last.At("/params/"+field).Text())
	}

	return strings.Join(slices.DeleteFunc(settings, func(setting string) bool { return setting == "" }), " ")
}

func (t *terminal) expectSent(agent *agenttest.Agent, want string, args ...string) {
	t.Helper()
	t.expect(0, "State: ", append([]string{"send", "-a", agent.URL}, args...)...)
	if got := lastSettings(agent); got != want {
		t.Errorf("%q sent\n%s, not\n%s", args, got, want)
	}
}

func (t *terminal) expectConversations(want string, args ...string) {
	t.Helper()

	var got []string
	for _, c := range t.json(append([]string{"history", "conversations"}, args...)...).Items() {
		fields := []string{c.Get("id").Str(), c.Get("contextId").Str(), c.Get("title").Str(), c.Get("turns").String()}
		got = append(got, strings.Join(fields, " "))
	}
	if strings.Join(got, "; ") != want {
		t.Errorf("%q listed %q, not %q", args, got, want)
	}
}

func TestContinueCarriesEachSettingUntilAFlagReplacesIt(test *testing.T) {
	t := newTerminal(test)
	agent := startTalker(test)

	t.expect(2, "no recorded conversation|--record", "send", "-a", agent.URL, "--continue", "Hi")
	t.expect(0, completed, "send", "-a", agent.URL, "--record", "Hi", "--stream", "--skill", "s",
		"--metadata", `{"user":1}`, "--request-metadata", `{"run":2}`, "--extension", "urn:x")

	const all = `SendStreamingMessage urn:x context-1 {"user":1,"skillId":"s"} {"run":2}`
	t.expectSent(agent, all, "--continue", "Two")
	t.expectSent(agent, all, "--continue", "Three")

	const changed = `SendMessage urn:y context-1 {"user":3} {"run":2}`
	t.expectSent(agent, changed, "--continue", "Four",
		"--wait", "--skill", "", "--metadata", `{"user":3}`, "--extension", "urn:y")
	t.expectSent(agent, changed, "--continue", "Five")

	t.expectSent(agent, "SendMessage context-1", "--continue", "Six",
		"--metadata", "", "--request-metadata", "{}", "--extension", "")
	t.expectSent(agent, "SendMessage context-1", "--continue", "Seven")
	t.expectConversations("1 context-1 Hi 7")
}

func TestContinueFindsTheConversationByAddress(test *testing.T) {
	t := newTerminal(test)
	agent := startTalker(test)
	namesake := startTalker(test)

	t.expectSent(agent, "SendMessage", "--record", "First")
	t.expect(2, "no recorded conversation", "send", "-a", namesake.URL, "--continue", "Hi")
	t.expect(2, "no recorded conversation", "send", "-a", agent.URL+"?assistant_id=other", "--continue", "Hi")
	t.expectSent(agent, "SendMessage", "--record", "Second")
	t.expectSent(namesake, "SendMessage", "--record", "Elsewhere")

	t.expect(0, "", "agents", "add", agent.URL)
	t.expectSent(agent, "SendMessage context-2", "--continue", "Again")
	t.expectSent(agent, "SendMessage context-1", "--continue", "--context-id", "context-1", "Back")
	t.expectConversations("1 context-1 First 2; 2 context-2 Second 2; 3 context-1 Elsewhere 1")

	other := newTerminal(test)
	other.stdin = t.run("history", "export").stdout
	other.expect(0, "Imported 5 runs", "history", "import", "-")
	other.expect(2, "no recorded conversation", "send", "-a", agent.URL, "--continue", "Hi")
}

func TestContinueKeepsToTheConversationsEndpoint(test *testing.T) {
	t := newTerminal(test)
	agent := startTalker(test)
	staging := startTalker(test)

	t.expect(0, completed, "send", "-a", agent.URL, "--endpoint", staging.URL, "--tenant", "t", "--record", "Hi")
	t.expect(0, "Using the conversation's interface", "send", "-a", agent.URL, "--continue", "Two")
	if sent := staging.Requests(); len(sent) != 2 || sent[1].At("/params/tenant").Str() != "t" || agent.Calls() != "" {
		t.Errorf("staging got %s, and the card's endpoint %s", staging.Calls(), agent.Calls())
	}

	// The endpoint was not typed this time, so that does not approve it.
	t.expect(4, "", "send", "-a", agent.URL, "--continue", "Three", "--bearer", "a-token-for-the-card")
	t.expectSent(agent, "SendMessage context-1", "--continue", "Four", "--endpoint", agent.URL)

	bare := []string{"send", "--endpoint", staging.URL, "--transport", "jsonrpc", "Hi"}
	t.expect(0, "context-2", append(bare, "--record")...)
	t.expect(0, "context-2", append(bare, "--continue")...)
}

func TestContinueAnswersOnTheSameTask(test *testing.T) {
	t := newTerminal(test)
	agent := startTalker(test)

	t.expect(0, "input-required", "send", "-a", agent.URL, "--record", "delete", "--metadata", `{"user":1}`)
	t.expectSent(agent, `SendMessage context-1 t1 {"user":1}`, "--continue", "--approve")
	if runs := t.json("history", "list"); runs.Len() != 1 || runs.Items()[0].Get("state").Str() != "completed" {
		t.Errorf("the answer did not join the run that asked: %s", runs)
	}
	t.expect(2, "not waiting for an approval", "send", "-a", agent.URL, "--continue", "--reject")

	t.expectSent(agent, `SendMessage context-1 {"user":1}`, "--continue", "delete")
	t.expectSent(agent, `SendStreamingMessage context-1 t1 {"user":1}`, "--continue", "--reject", "--stream")
	t.expect(0, "Approved delete|Rejected delete|## Turn 4", "history", "transcript", "1")

	// A question that was answered without being recorded is not answered twice.
	t.expect(0, "input-required", "send", "-a", agent.URL, "--continue", "delete")
	t.expect(0, completed, "send", "-a", agent.URL, "--task-id", "t1", "--approve")
	t.expectSent(agent, `SendStreamingMessage context-1 {"user":1}`, "--continue", "Thanks")
}

func TestContinueNeverSendsAMask(test *testing.T) {
	const secret = `{"password":"correct-horse-battery"}`

	for _, flag := range []string{"--metadata", "--request-metadata"} {
		t := newTerminal(test)
		agent := startTalker(test)

		t.expect(0, completed, "send", "-a", agent.URL, "--record", "Hi", flag, secret)
		t.expect(2, "held a secret|again with "+flag, "send", "-a", agent.URL, "--continue", "Two", "--no-validate")
		if len(agent.Requests()) != 1 {
			t.Errorf("%s: the agent got %s", flag, agent.Calls())
		}

		t.expectSent(agent, "SendMessage context-1 "+secret, "--continue", "Two", flag, secret)
	}
}

func TestConversationsAreNamedSearchedAndPrunedWhole(test *testing.T) {
	t := newTerminal(test)
	agent := startTalker(test)
	t.expectConversations("")

	t.expectSent(agent, "SendMessage", "--record", "Rain in Rome")
	t.expectSent(agent, "SendMessage", "--record", "Rain in Oslo")
	t.expectSent(agent, "SendMessage context-2", "--continue", "delete")

	t.expect(0, "Nordic trip", "history", "rename", "3", "Nordic", "trip")
	t.expect(0, "TURNS|Nordic trip|input-required", "history", "conversations")
	t.expect(0, "# Nordic trip|> You said Rain in Oslo", "history", "transcript", "2")
	t.expect(1, "no conversation", "history", "transcript", "9")

	const trip = "2 context-2 Nordic trip 2"
	t.expectConversations(trip, "nordic")
	t.expectConversations(trip, "said rain in oslo")
	t.expectConversations(trip, "--state", "input-required")
	t.expect(0, "Input, word by word:\n  Rain in [-Rome-]{+Oslo+}", "history", "compare", "2")
	t.expect(2, "No earlier run", "history", "compare", "1")

	t.expect(0, "Deleted 1 run", "history", "prune", "--keep", "1")
	t.expectConversations(trip)
}
