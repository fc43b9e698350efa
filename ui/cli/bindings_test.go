package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/serve/demo"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/hosttest"
)

func TestAllThatAMessageCanCarry(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	t.json("send", "-a", agent.URL, "--url", " https://example.com/a.pdf ", "--skill", "s", "--metadata", `{"k":1.0}`, "--accept", "a/b,c/d", "--history", "0",
		"--extension", "urn:a", "--extension", "urn:b", "--reference", "r,1", "--tenant", "acme")
	sent := agent.Requests()[0]
	want := `"parts":[{"url":"https://example.com/a.pdf","mediaType":"application/pdf","filename":"a.pdf"}],"metadata":{"k":1.0,"skillId":"s"},` +
		`"extensions":["urn:a","urn:b"],"referenceTaskIds":["r,1"]},"configuration":{"acceptedOutputModes":["a/b","c/d"],"historyLength":0}}}`
	if !strings.HasSuffix(sent.Body, want) || sent.At("/params/tenant").Str() != "acme" || sent.Header.Get("A2A-Extensions") != "urn:a,urn:b" {
		t.Errorf("sent %v %s", sent.Header, sent.Body)
	}
}

func TestAFileComesBackWholeOnEveryBinding(test *testing.T) {
	t := newTerminal(test)
	agent := hosttest.Start(test)
	path := filepath.Join(t.TempDir(), "a.bin")
	if err := os.WriteFile(path, []byte{0xff, 0, 1}, 0o600); err != nil {
		t.Fatal(err)
	}

	for _, flags := range []string{"jsonrpc", "rest", "grpc", "websocket", "jsonrpc --a2a-version 0.3"} {
		reply := t.json(append([]string{"send", "-a", agent, "--file", path, "--url", "https://example.com/f", "--transport"}, strings.Fields(flags)...)...)
		parts := reply.At("/task/artifacts/0/parts")
		hasFile := parts.At("/0/raw").Str() == "/wAB" && parts.At("/0/filename").Str() == "a.bin"
		if !hasFile || parts.At("/1/url").Str() == "" {
			t.Errorf("%s: got %s", flags, reply)
		}
	}
}

func TestAStreamThatIsFoundAgainPrintsEachWordOnce(test *testing.T) {
	for _, format := range []string{"text", "json"} {
		t := newTerminal(test)
		agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.Script(
			func(r agenttest.Reply) {
				r.Stream(agenttest.Task("WORKING"), agenttest.Artifact("a", agenttest.TextParts("alpha "), false))
			},
			func(r agenttest.Reply) { r.Stream(agenttest.TaskWithArtifact("COMPLETED", "alpha beta")) }))

		got := t.run("send", "-a", agent.URL, "go", "--stream", "-o", format)
		eachOnce := strings.Count(got.stdout, "alpha") == 1 && strings.Count(got.stdout, "beta") == 1
		if got.code != 0 || !eachOnce || !strings.Contains(got.stderr, "Gap: The stream ended") {
			t.Errorf("got %+v", got)
		}
	}
}

func TestDebugPrintsWhatTheHistoryKeeps(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Header().Set("X-Odd", "a\u009b2J")
		reply.Frame("\x1b[2J")
		reply.Stream(agenttest.Task("COMPLETED"))
	})

	for _, printed := range []string{t.run("send", "-a", agent.URL, "go", "--stream", "--debug", "--record").stderr, t.run("history", "traffic", "1").stdout} {
		wanted := []string{
			"> POST " + agent.URL + "/rpc", "> A2a-Version: 1.0", `"text":"go"`,
			"< HTTP/1.1 200 OK", "< ␛[2J", "TASK_STATE_COMPLETED", "first byte",
		}
		for _, want := range wanted {
			if !strings.Contains(printed, want) || strings.ContainsAny(printed, "\x1b\u009b") {
				t.Errorf("no %s in:\n%s", want, printed)
			}
		}
	}

	if entries := t.json("history", "traffic", "1").At("/log/entries"); entries.Len() != 1 || entries.At("/0/response/status").Text() != "200" {
		t.Errorf("archived %s", entries)
	}
}

func TestTheBookshopTakesTasksAndOffers(test *testing.T) {
	server, err := host.Start(0, nil, demo.Agents()...)
	if err != nil {
		test.Fatal(err)
	}
	defer server.Close()

	t := newTerminal(test)
	shop := server.URL(server.Agents[4])
	t.stdin = `{"query":"Austen"}`
	task := t.json("send", "-a", shop, "--skill", "search_books", "--data", "-", "--constraints", `{"max_price":10}`).Get("task")
	again := t.json("task", "get", "-a", shop, task.Get("id").Str())
	if books := task.At("/artifacts/0/parts/0/data/books"); books.Len() != 1 || !jsondoc.Equal(again.Get("artifacts"), task.Get("artifacts")) {
		t.Errorf("got %s, then %s", task, again)
	}

	t.stdin = `{"capability":"nothing"}`
	if got := t.run("send", "-a", shop, "--body", "-"); got.code != 1 || !strings.Contains(got.stderr, "400 Bad Request") {
		t.Errorf("got %+v", got)
	}

	t.stdin = "\ufeff{\"type\":\"offer\",\"title\":\"Emma\",\"price\":12}\r\n\r\nnot json\r\n"
	got := t.run("console", "-a", shop, "--linger", "300ms", "--record")
	lines := strings.Split(strings.TrimSpace(got.stdout), "\n")
	if got.code != 0 || len(lines) != 3 ||
		!strings.Contains(lines[1], "accepted") || !strings.Contains(lines[2], "error") {
		t.Errorf("got %+v", got)
	}
	if recorded := t.json("history", "list").At("/0"); recorded.Get("state").Str() != "disconnected" || recorded.Get("events").Text() != "3" {
		t.Errorf("recorded %s", recorded)
	}
}
