package cli_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/hosttest"
)

// says fails the test unless a command exits with a code, and prints each text.
func (t *terminal) says(got outcome, code int, texts ...string) {
	t.Helper()
	for _, text := range append(texts, "") {
		if got.code != code || !strings.Contains(got.stdout+got.stderr, text) {
			t.Fatalf("want exit %d with %q, got %+v", code, text, got)
		}
	}
}

// cardWith returns a card whose interfaces are each a binding, a version and a URL.
func cardWith(interfaces ...string) string {
	var entries []string
	for _, text := range interfaces {
		words := strings.Fields(text)
		const format = `{"url":%q,"protocolBinding":%q,"protocolVersion":%q}`
		entries = append(entries, fmt.Sprintf(format, words[2], words[0], words[1]))
	}

	const usual = `{"url":"URL","protocolBinding":"JSONRPC","protocolVersion":"1.0"}`
	return strings.Replace(agenttest.WithSkill(""), usual, strings.Join(entries, ","), 1)
}

func deadAddress() string {
	server := httptest.NewServer(nil)
	server.Close()

	return server.URL
}

func (t *terminal) tempFile(name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}

	return path
}

func TestNothingGoesToAnotherAgentOnTheHost(test *testing.T) {
	t := newTerminal(test)
	host := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	support := host.URL + "/support"
	cardURL := host.URL + "/.well-known/agent-card.json"

	t.says(t.run("agents", "add", host.URL), 0, "Added")
	t.says(t.run("agents", "add", support), 0, "Added", "may be another agent's")

	for _, command := range []string{"send hi", "send hi --record", "task get t1", "task cancel t1", "check --live"} {
		got := t.run(append(strings.Fields(command), "-a", support)...)
		t.says(got, 2, "may be another agent's", "--endpoint "+support, "-a "+cardURL)
	}
	t.says(t.run("team", "run", "--member", support, "--text", "Skill"), 2, "may be another agent's", cardURL)
	t.says(t.run("card", "get", "-a", support), 0, "Stand-in")

	if calls := host.Calls(); calls != "" {
		t.Fatalf("the other agent got %s", calls)
	}

	t.says(t.run("send", "hi", "-a", support, "--endpoint", support), 0)
	t.says(t.run("send", "hi", "-a", cardURL), 0)
	if sent := host.Requests(); sent[0].Line != "POST /support" || sent[1].Line != "POST /rpc" {
		t.Errorf("sent %s and %s", sent[0].Line, sent[1].Line)
	}
}

func TestAWrongVersionInTheCardHasAWayForward(test *testing.T) {
	t := newTerminal(test)
	speaksOnly03 := func(request agenttest.Request, reply agenttest.Reply) {
		switch {
		case request.Method() == "message/send" || strings.Contains(request.Line, "/v1/"):
			reply.Result(agenttest.Task("COMPLETED"))
		case request.Method() == "":
			reply.Respond(http.StatusNotFound, `{"detail":"Not Found"}`)
		default:
			reply.Respond(http.StatusOK, `{"jsonrpc":"2.0","id":"1","error":{"code":-32601,"message":"No such method"}}`)
		}
	}

	for _, binding := range []string{"JSONRPC", "HTTP+JSON"} {
		agent := agenttest.Start(test, cardWith(binding+" 1.0 URL"), speaksOnly03)
		t.says(t.run("send", "hi", "-a", agent.URL), 1, "add --a2a-version 0.3")
		if len(agent.Requests()) != 1 {
			t.Errorf("the message was sent again: %s", agent.Calls())
		}

		t.says(t.run("task", "get", "t1", "-a", agent.URL), 1, "add --a2a-version 0.3")
		t.says(t.run("send", "hi", "-a", agent.URL, "--a2a-version", "0.3"), 0, "completed")
	}
}

func TestAnInterfaceIsSentItsOwnVersion(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, cardWith("JSONRPC 1.1 URL", "JSONRPC 1.0 /rpc/old"), agenttest.CompleteAtOnce)
	t.json("send", "hi", "-a", agent.URL)
	t.json("send", "hi", "-a", agent.URL, "--a2a-version", "1.0")

	for i, want := range []string{"POST /rpc 1.1", "POST /rpc/old 1.0"} {
		sent := agent.Requests()[i]
		if got := sent.Line + " " + sent.Header.Get("A2A-Version"); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAStrictRESTServerGetsItsMediaType(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, cardWith("HTTP+JSON 1.0 URL"), func(request agenttest.Request, reply agenttest.Reply) {
		switch {
		case request.At("/message/parts/0/text").Str() == "a bad part":
			reply.Respond(415, `{"error":{"message":"No such parts","details":[{"reason":"CONTENT_TYPE_NOT_SUPPORTED"}]}}`)
		case request.Header.Get("Content-Type") != "application/a2a+json":
			reply.Respond(415, "")
		default:
			reply.Respond(200, agenttest.Task("COMPLETED"))
		}
	})

	t.says(t.run("send", "a bad part", "-a", agent.URL), 1, "No such parts")
	if len(agent.Requests()) != 1 {
		t.Errorf("the message was sent again: %s", agent.Calls())
	}

	t.says(t.run("send", "hi", "-a", agent.URL), 0, "completed")
}

func TestADeadInterfaceFallsBackToTheNext(test *testing.T) {
	t := newTerminal(test)
	live := hosttest.Start(test)
	dead := deadAddress()
	text := cardWith("JSONRPC 1.0 "+dead, "WEBSOCKET 1.0 "+live+"/no-socket", "HTTP+JSON 0.3 "+live)
	agent := agenttest.Start(test, text, agenttest.CompleteAtOnce).URL

	const detour = "refused the connection. REST · 0.3 at "
	sent := t.run("send", "--data", t.tempFile("a.json", `{"n":1}`), "-a", agent, "--stream", "--record")
	t.says(sent, 0, "completed", `"n": 1`, detour+live)

	// The stored run is read as REST's frames, in which data has a wrapper.
	t.says(t.run("history", "export", "1"), 0, `"url":"`+live+`","binding":"HTTP+JSON"`, "interface-unreachable")
	shown := t.run("history", "show", "1")
	t.says(shown, 0, "completed")
	if strings.Contains(shown.stdout, `"data"`) {
		t.Errorf("got %+v", shown)
	}

	taskID := t.json("history", "list").At("/0/taskId").Str()
	t.says(t.run("task", "get", taskID, "-a", agent), 0, "completed", detour)
	t.says(t.run("send", "hello", "-a", agent, "--transport", "jsonrpc"), 3, "refused the connection")

	allDead := t.tempFile("card.json", cardWith("JSONRPC 1.0 "+dead, "GRPC 1.0 "+deadAddress()))
	t.says(t.run("send", "hello", "-a", allDead), 3, strings.TrimPrefix(dead, "http://"), "gRPC · 1.0 was tried too")
}

func TestAFallbackGetsNeitherASentMessageNorCredentials(test *testing.T) {
	t := newTerminal(test)
	spare := agenttest.Start(test, "", agenttest.CompleteAtOnce)
	hangsUp := agenttest.Start(test, cardWith("JSONRPC 1.0 URL", "JSONRPC 1.0 "+spare.URL),
		func(agenttest.Request, agenttest.Reply) { panic(http.ErrAbortHandler) })
	t.says(t.run("send", "hi", "-a", hangsUp.URL), 1, "broke")

	path := t.tempFile("card.json", cardWith("JSONRPC 1.0 "+deadAddress(), "JSONRPC 1.0 "+spare.URL))
	t.says(t.run("send", "hi", "-a", path, "--bearer", "made-up-token-123456"), 4, spare.URL)

	if calls := spare.Calls(); calls != "" {
		t.Errorf("the second interface got %s", calls)
	}
}

func TestARequiredExtensionIsNamed(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.RequiringExtension("urn:pay"), agenttest.DemandExtension("urn:pay"))

	refused := t.run("send", "hi", "-a", agent.URL)
	before, after, _ := strings.Cut(refused.stderr, "Error:")
	if !strings.Contains(before, "Add --extension urn:pay") || !strings.Contains(after, "Add --extension urn:pay") {
		t.Errorf("got %+v", refused)
	}

	if got := t.run("send", "hi", "-a", agent.URL, "--extension", "urn:pay"); got.code != 0 || got.stderr != "" {
		t.Errorf("got %+v", got)
	}
}

func TestAFileOnTheProtobufOf03ArrivesWholeOrIsNotSent(test *testing.T) {
	t := newTerminal(test)
	goSDK := hosttest.Start(test)
	picture := t.tempFile("a.png", "\x89PNG\r\n\x1a\n\x00\xff")

	for _, binding := range []string{"rest", "grpc"} {
		send := []string{"send", "-a", goSDK, "--a2a-version", "0.3", "--transport", binding}
		t.says(t.run(append(send, "hi", "--reference", "t0")...), 2, "no field for referenced tasks", "Nothing was sent")
		t.says(t.run(append(send, "--file", picture)...), 2, "Nothing was sent", "--file-bytes base64")

		echo := t.json(append(send, "--file", picture, "--file-bytes", "base64")...)
		if got := echo.At("/task/artifacts/0/parts/0/raw").Str(); got != "iVBORw0KGgoA/w==" {
			t.Errorf("%s: got %s", binding, echo)
		}
	}
}

func TestAnExpressServerGetsAFileRaw(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, "", agenttest.CompleteAtOnce)
	express := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("X-Powered-By", "Express")
		_, _ = w.Write([]byte(cardWith("HTTP+JSON 0.3 " + agent.URL)))
	}))
	defer express.Close()

	t.json("send", "-a", express.URL, "--file", t.tempFile("a.bin", "\xff\x00\x01"))
	if got := agent.Requests()[0].At("/message/content/0/file/fileWithBytes").Str(); got != "/wAB" {
		t.Errorf("got %q", got)
	}
}
