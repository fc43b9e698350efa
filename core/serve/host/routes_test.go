package host_test

import (
	"errors"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/official"
)

const (
	version10 = "A2A-Version: 1.0"
	version03 = "A2A-Version: 0.3"
)

func TestATrailingSlashIsAccepted(t *testing.T) {
	url := hosttest.Start(t)
	legacyMessage := `{"message":{"kind":"message","messageId":"m","role":"user","parts":[{"kind":"text","text":"hello"}]}}`

	for _, c := range []struct{ method, path, version, body, want string }{
		{http.MethodPost, "/", version10, call("1", "SendMessage", sendParams("hello")), `"hi"`},
		{http.MethodPost, "/?a=b", version10, call("1", "SendStreamingMessage", sendParams("hello")), `"hi"`},
		{http.MethodPost, "/", version03, call("1", "message/send", legacyMessage), `"hi"`},
		{http.MethodPost, "/message:send/", version10, sendParams("hello"), `"hi"`},
		{http.MethodGet, "/tasks/", version10, "", `"tasks"`},
		{http.MethodGet, "/v1/tasks/", version03, "", `{`},
		{http.MethodGet, "/.well-known/agent-card.json/", version10, "", `"skills"`},
	} {
		status, reply := official.Fetch(t, c.method, url+c.path, c.body, c.version)
		if status != http.StatusOK || !strings.Contains(reply, c.want) {
			t.Errorf("%s %s: got %d %s", c.method, c.path, status, reply)
		}
	}

	official.OpenSocket(t, url+"/ws/?A2A-Version=1.0", "a2a.v1")
}

func TestATrailingSlashNeedsCredentialsToo(t *testing.T) {
	agent := hosttest.Agent()
	agent.Interfaces = nil
	agent.Guard = &host.Guard{Identify: func(*http.Request) (host.Caller, error) {
		return host.Caller{}, host.ErrNoCredentials
	}}

	server, err := host.Start(0, nil, agent)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	status, reply := official.Fetch(t, http.MethodPost, server.URL(agent)+"/", call("1", "ListTasks", "{}"), version10)
	if status != http.StatusUnauthorized {
		t.Errorf("got %d %s", status, reply)
	}
}

func TestARESTStreamIsRefusedWithAStatus(t *testing.T) {
	url := hosttest.Start(t)
	done := string(official.Dial(t, url)[0].SendForTask(t, say("task"), a2a.TaskStateCompleted).ID)

	for _, c := range []struct {
		path, version, body string
		want                int
	}{
		{"/tasks/none:subscribe", version10, "", http.StatusNotFound},
		{"/tasks/" + done + ":subscribe", version10, "", http.StatusBadRequest},
		{"/message:stream", version10, `{"message":{"messageId":"m","role":"ROLE_USER"}}`, http.StatusBadRequest},
		{"/message:stream", "A2A-Version: 9.0", sendParams("hello"), http.StatusBadRequest},
		{"/v1/tasks/none:subscribe", version03, "", http.StatusNotFound},
		{"/v1/message:stream", version03, `{"message":{"messageId":"m","role":"ROLE_USER"}}`, http.StatusBadRequest},
	} {
		status, header, reply := official.FetchWithHeaders(t, http.MethodPost, url+c.path, c.body, c.version)

		refusal, _ := jsondoc.Parse(reply)
		isJSON := header.Get("Content-Type") == "application/json"
		if status != c.want || !isJSON || refusal.At("/error/code").String() != strconv.Itoa(c.want) {
			t.Errorf("%s: got %d, %v, %s", c.path, status, header, reply)
		}
	}

	official.ForEachInterface(t, url, func(t *testing.T, c official.Client) {
		var refusal error
		for _, err := range c.SubscribeToTask(t.Context(), &a2a.SubscribeToTaskRequest{ID: "none"}) {
			refusal = err
		}

		if !errors.Is(refusal, a2a.ErrTaskNotFound) {
			t.Errorf("got %v", refusal)
		}
	})
}

func TestTheRootOfASubtreeKeepsItsSlash(t *testing.T) {
	site := host.Agent{Path: "site", Card: jsondoc.MustParse(`{"name":"Site"}`)}
	site.Site = http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })

	server, err := host.Start(0, nil, site)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()

	if status, reply := official.Fetch(t, http.MethodGet, server.URL(site)+"/", ""); status != http.StatusNoContent {
		t.Errorf("got %d %s", status, reply)
	}
	if status, reply := official.Fetch(t, http.MethodGet, strings.TrimSuffix(server.URL(site), "site"), ""); status != http.StatusNotFound {
		t.Errorf("the server's root: got %d %s", status, reply)
	}
}
