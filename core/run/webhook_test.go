package run_test

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/testkit/agenttest"
)

// call calls a webhook as an agent would, and returns the status.
func call(t *testing.T, address, header, token, body string) int {
	t.Helper()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, address, strings.NewReader(body))
	request.Header.Set(header, token)
	request.Close = true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Error(err)
		return 0
	}
	defer response.Body.Close()

	return response.StatusCode
}

func hookIn(request agenttest.Request) (address, token string) {
	config := request.At("/params/configuration/taskPushNotificationConfig")
	if config == nil {
		config = request.Get("params")
	}
	return config.Get("url").Str(), config.Get("token").Str()
}

func TestAWebhookTakesOnlyItsOwnTokenAndEachCallOnce(t *testing.T) {
	working := agenttest.Status("WORKING", agenttest.TextParts("early"))
	agent := agenttest.Start(t, "", func(request agenttest.Request, reply agenttest.Reply) {
		address, token := hookIn(request)
		call(t, address, "A2A-Notification-Token", token, working) // It overtakes the answer.
		reply.Result(agenttest.Task("SUBMITTED"))
	})

	d := newDesk(t)
	r := d.Start(setupFor(agent, run.Push), say("go"), nil)
	d.waitForWork(r)
	other := d.Start(setupFor(agent, run.Push), say("go"), nil)
	d.waitForWork(other)
	address, token := hookIn(agent.Requests()[0])
	_, otherToken := hookIn(agent.Requests()[1])
	forged := agenttest.TaskWithArtifact("COMPLETED", "forged")
	statuses := fmt.Sprint(
		call(t, address, "Authorization", "Bearer "+otherToken, forged),
		call(t, address, "Accept", "*/*", forged),
		call(t, address+"x", "Authorization", "Bearer "+token, forged),
		call(t, address, "Authorization", "Bearer "+token, working),
		call(t, address, "Authorization", token, strings.Replace(forged, "t1", "t2", 1)),
		call(t, address, "Authorization", token, agenttest.Task("SUBMITTED")),
		call(t, address, "X-A2A-Notification-Token", token, agenttest.TaskWithArtifact("COMPLETED", "yours was "+token)),
	)

	<-r.Done()
	if statuses != "401 401 404 200 200 200 200" ||
		outcome(r) != "completed [yours was ••••••] webhook-rejected webhook-other-task" ||
		d.kinds(r) != "sent status status finding finding status" ||
		agent.Calls() != "SendMessage, SendMessage" ||
		!strings.HasPrefix(address, "http://127.0.0.1:") {
		t.Errorf("%s; %s; %s; %s", statuses, outcome(r), d.kinds(r), agent.Calls())
	}

	d.restart()
	r, _ = d.Open(r.ID)
	archive, err := traffic.HAR(r.Traffic(), "1")
	if err != nil || strings.Contains(archive, token) || strings.Contains(archive, otherToken) ||
		!strings.Contains(archive, "A duplicate") || strings.Count(archive, "forged") != 3 {
		t.Errorf("%v: %s", err, archive)
	}
}

func TestAfterARestartTheAgentIsGivenANewWebhook(t *testing.T) {
	agent := agenttest.Start(t, "", agenttest.Script(
		replies(agenttest.Task("WORKING")),
		replies("{}"),
		replies(agenttest.Task("WORKING")),
		replies(agenttest.TaskWithArtifact("COMPLETED", "left out")),
	))
	d := newDesk(t)
	r := d.Start(setupFor(agent, run.Push), say("go"), nil)
	d.waitForWork(r)
	d.restart()

	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	local := listener.Addr().(*net.TCPAddr)
	_ = listener.Close()
	d.Webhooks.Configure(webhook.Settings{PublicURL: "https://tunnel.invalid/in", Port: uint16(local.Port)})
	r, _ = d.Open(r.ID)

	r.Resume()
	for r.Snapshot().Events < 2 {
		time.Sleep(time.Millisecond)
	}

	address, token := hookIn(agent.Requests()[1])
	address = strings.Replace(address, "https://tunnel.invalid/in/", "http://"+local.String()+"/", 1)
	call(t, address, "A2A-Notification-Token", token, `{"kind":"task","id":"t1","status":{"state":"completed"}}`)
	<-r.Done()
	if outcome(r) != "completed [left out]" ||
		agent.Calls() != "SendMessage, CreateTaskPushNotificationConfig, GetTask, GetTask" ||
		len(d.TakeEnded()) != 1 {
		t.Errorf("%s after %s", outcome(r), agent.Calls())
	}
}

func TestAWebhookThatIsNeverCalledDoesNotLoseTheTask(t *testing.T) {
	d := newDesk(t)
	agent := agenttest.Start(t, "", agenttest.Script(replies(agenttest.Task("WORKING")), replies(agenttest.Task("COMPLETED"))))
	setup := setupFor(agent, run.Push)
	setup.PollInterval = 10 * time.Millisecond

	r := d.finish(setup, say("go"))
	if outcome(r) != "completed" || !strings.Contains(d.rows(r)[3].Summary, "found by polling") {
		t.Errorf("%s: %s", outcome(r), d.kinds(r))
	}

	sent := jsondoc.MustParse(agent.Requests()[0].Body)
	if !sent.At("/params/configuration/returnImmediately").IsTrue() {
		t.Errorf("sent %s", sent)
	}

	err := (webhook.Settings{}).CheckReachableFrom("https://agent.invalid/a2a")
	if err == nil || !strings.Contains(err.Error(), "loopback") {
		t.Errorf("a remote agent was to call loopback: %v", err)
	}
}
