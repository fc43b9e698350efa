package cli_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/hosttest"
)

func TestTheSpecificationsPartFlags(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)

	t.stdin = `{"from":"stdin"}`
	t.json("send", "-a", agent.URL, "--wait",
		"--text-part", "a",
		"--file-part", t.writeFile("b.bin", "b"), "--media-type", "a/b",
		"--file-part", "https://example.com/c",
		"--data-part", t.writeFile("d.json", `{"from":"file"}`),
		"--data-part", "-",
		"--data-part", `{"from":"flag"}`)

	const want = `[{"text":"a"},{"raw":"Yg==","mediaType":"a/b","filename":"b.bin"},{"url":"https://example.com/c"},` +
		`{"data":{"from":"file"}},{"data":{"from":"stdin"}},{"data":{"from":"flag"}}]`
	if got := agent.Requests()[0].At("/params/message/parts").String(); got != want {
		t.Errorf("sent %s", got)
	}

	t.expect(2, "--data-part is not valid JSON", "send", "-a", agent.URL, "--data-part", `{"a":`)
	t.expect(2, "Cannot send missing.json", "send", "-a", agent.URL, "--data-part", "missing.json")
	t.expect(2, "Cannot send missing.pdf", "send", "-a", agent.URL, "--file-part", "missing.pdf")
	t.expect(2, "async wait", "send", "-a", agent.URL, "hi", "--wait", "--no-wait")
}

func TestAnEndpointNeedsNoCardOnAnyBinding(test *testing.T) {
	t := newTerminal(test)
	interfaces := t.json("card", "inspect", "-a", hosttest.Start(test)).Get("interfaces")
	if interfaces.Len() < len(everyTransport) {
		t.Fatalf("the agent offers only %s", interfaces)
	}

	for _, offered := range interfaces.Items() {
		flags := []string{"-e", offered.Get("url").Str(), "--transport", offered.Get("binding").Str()}
		if version := offered.Get("version").Str(); version != "1.0" {
			flags = append(flags, "--a2a-version", version)
		}

		task := t.json(append([]string{"send", "task", "--request-metadata", `{"r":1}`}, flags...)...).Get("task")
		t.expect(0, completed, append([]string{"task", "get", task.Get("id").Str(), "--watch"}, flags...)...)
	}
}

func TestAnEndpointWithNoCardGetsOneRequestWithTheCredentials(test *testing.T) {
	requests := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- r.RequestURI + " " + r.Header.Get("Authorization") + " " + string(body)

		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"jsonrpc":"2.0","id":"1","result":`+agenttest.Task("INPUT_REQUIRED")+`}`)
	}))
	defer server.Close()

	t := newTerminal(test)
	endpoint := server.URL + "/rpc?api_key=query-secret-1"

	t.expect(2, "exactly one --transport", "send", "-e", endpoint, "hi")
	t.expect(2, "exactly one --transport", "send", "-e", endpoint, "--transport", "rest,grpc", "hi")
	got := t.expect(0, "a2adesk send --endpoint ", "send", "-e", endpoint, "--transport", "jsonrpc",
		"--bearer", "bearer-secret-2", "--skill", "book", "hi", "--record")

	if len(requests) != 1 {
		t.Fatalf("the server got %d requests", len(requests))
	}

	sent := <-requests
	wanted := []string{"/rpc?api_key=query-secret-1 Bearer bearer-secret-2", "SendMessage", `"skillId":"book"`}
	for _, want := range wanted {
		if !strings.Contains(sent, want) {
			t.Errorf("%s is not in %s", want, sent)
		}
	}

	if shown := got.stderr + t.keptText(); strings.Contains(shown, "-secret-") {
		t.Errorf("a secret is in %s", shown)
	}
}

func TestAFlagBeatsAVariableWhichBeatsTheConfigFile(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)

	config := t.writeFile("a.env", "\ufeff# A comment\r\nexport A2ACLI_AGENT_CARD="+agent.URL+" # here\r\n\r\n"+
		"A2ACLI_BEARER='a$b #c='\nA2ACLI_TENANT=\"file\"\nA2ACLI_CONTEXT_ID=file\nA2ACLI_TASK_ID=file\nOTHER=1")
	t.Setenv("A2ACLI_CONTEXT_ID", "variable")
	t.Setenv("A2ACLI_TASK_ID", "variable")
	t.Setenv("A2ACLI_OUTPUT", "json")

	t.expect(0, `"task": {`, "send", "hi", "--config", config, "--task-id", "flag")

	requests := agent.Requests()
	sent := requests[len(requests)-1]
	got := strings.Join([]string{
		sent.At("/params/message/taskId").Str(),
		sent.At("/params/message/contextId").Str(),
		sent.At("/params/tenant").Str(),
		sent.Header.Get("Authorization"),
	}, ", ")
	if got != "flag, variable, file, Bearer a$b #c=" {
		t.Errorf("sent %s", got)
	}

	t.expect(0, completed, "send", "hi", "--config", config, "-o", "text")
	t.expect(2, `"code":"A2ACLI_ERR_USAGE"`, "send", "--no-such-flag")
}

func TestATypedFlagBeatsTheVariableOfItsRival(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	elsewhere := agenttest.Start(test, "", agenttest.CompleteAtOnce)

	t.Setenv("A2ACLI_ASYNC", "true")
	t.Setenv("A2ACLI_ENDPOINT", elsewhere.URL+"/rpc")
	t.Setenv("A2ACLI_TRANSPORT", "jsonrpc")

	t.json("send", "hi")
	t.json("send", "hi", "-a", agent.URL, "--wait")

	const pointer = "/params/configuration/returnImmediately"
	if sent := elsewhere.Requests(); len(sent) != 1 || !sent[0].At(pointer).IsTrue() {
		t.Errorf("the variables sent %v", sent)
	}
	if sent := agent.Requests(); len(sent) != 1 || sent[0].At(pointer) != nil {
		t.Errorf("the flags sent %v", sent)
	}
}

func TestAVariableThatCannotApplyIsNamed(test *testing.T) {
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)

	for _, bad := range []struct {
		name, value, command, says string
		code                       int
	}{
		{"A2ACLI_TIMEOUT", "soon", "send hi", "A2ACLI_TIMEOUT is not a valid --timeout", 2},
		{"A2ACLI_OUTPUT", "xml", "task list", "A2ACLI_OUTPUT is text or json, not xml", 2},
		{"A2ACLI_STREAM", "true", "send hi", "A2ACLI_STREAM is ignored", 0},
		{"A2ACLI_INSECURE", "true", "auth login --bearer abc", "A2ACLI_INSECURE is ignored", 0},
	} {
		test.Run(bad.name, func(test *testing.T) {
			test.Setenv(bad.name, bad.value)
			newTerminal(test).expect(bad.code, bad.says, append(strings.Fields(bad.command), "-a", agent.URL)...)
		})
	}

	if calls := agent.Calls(); strings.Contains(calls, "Stream") {
		test.Errorf("the agent got %s", calls)
	}
}

func TestABadConfigFileIsExplainedWithoutItsContent(test *testing.T) {
	t := newTerminal(test)
	t.expect(2, "--config cannot be read|missing.env", "send", "hi", "--config", "missing.env")

	for _, line := range []string{"hunter22", `A2ACLI_BEARER="hunter22`, `A2ACLI_BEARER="a"hunter22`} {
		got := t.expect(2, "line 2 of", "send", "hi", "--config", t.writeFile("a.env", "\n"+line))
		if strings.Contains(got.stderr, "hunter22") {
			t.Errorf("printed %s", got.stderr)
		}
	}
}

func TestVerboseShowsEachPartOnStderr(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Result(`{"task":{"id":"t1","contextId":"c1","status":{"state":"TASK_STATE_COMPLETED"},"artifacts":` +
			`[{"artifactId":"a","parts":[{"text":"one\u001b[2J","metadata":{"lang":"en"}},` +
			`{"raw":"aGk=","filename":"f"}]}]}}`)
	})

	for command, sent := range map[string]string{
		`send hello --request-metadata {"user":"u-1"}`: `Sent|"user": "u-1"|Text: hello|`,
		"task get t1": "",
	} {
		args := append(strings.Fields(command), "-a", agent.URL)
		quiet := t.run(args...)
		got := t.expect(0, sent+`Received|Part 1|"lang": "en"|Part 2|File name: f`, append([]string{"-v"}, args...)...)

		if got.stdout != quiet.stdout || quiet.stderr != "" || strings.Contains(got.stderr, "\x1b") {
			t.Errorf("without the flag: %+v\nwith it: %+v", quiet, got)
		}
	}
}

func TestCardGetValidates(test *testing.T) {
	t := newTerminal(test)
	flawed := t.writeFile("card.json", `{"name":"A","url":"http://localhost:1","skills":[{"name":"No id"}]}`)

	t.expect(0, `"name"`, "card", "get", "-a", hosttest.Start(test), "--validate", "--transport", "rest")
	t.expect(0, "No id", "card", "get", "-a", flawed)
	t.expect(1, "A2ACLI_ERR_CARD_INVALID|/skills/0", "card", "get", "-a", flawed, "--validate", "-o", "json")
}
