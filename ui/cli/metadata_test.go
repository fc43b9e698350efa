package cli_test

import (
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/testkit/agenttest"
)

func TestEachMetadataFlagHasItsOwnPlace(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)

	t.json("send", "-a", agent.URL,
		"--text", "first", "--part-metadata", `{"p": 1.0}`,
		"--url", "urn:plain",
		"last", "--part-metadata", `{"p":3}`,
		"--metadata", `{"m":1}`, "--request-metadata", `{"r":9007199254740993}`)

	const want = `"parts":[{"text":"first","metadata":{"p":1.0}},{"url":"urn:plain"},` +
		`{"text":"last","metadata":{"p":3}}],"metadata":{"m":1}},"metadata":{"r":9007199254740993}}}`
	if sent := agent.Requests()[0].Body; !strings.HasSuffix(sent, want) {
		t.Errorf("sent %s", sent)
	}
}

func TestMetadataThatCannotBeSentIsRefused(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	file := t.writeFile("a.txt", "a")

	const masked = `{"token":"` + secret.Masked + `"}`
	for _, bad := range []struct {
		says string
		args []string
	}{
		{"--request-metadata is not valid JSON", []string{"hi", "--request-metadata", "{"}},
		{"--part-metadata must be a JSON object", []string{"hi", "--part-metadata", "[]"}},
		{"must follow the part", []string{"--part-metadata", `{"password":"hunter22"}`, "--text", "hi"}},
		{"once", []string{"hi", "--part-metadata", "{}", "--part-metadata", "{}"}},
		{"in place of a secret", []string{"hi", "--request-metadata", masked}},
		{"in place of a secret", []string{"--file", file, "--part-metadata", masked}},
		{"no place for request metadata", []string{"hi", "--transport", "site", "--request-metadata", "{}"}},
		{"no place for a part's metadata", []string{"hi", "--transport", "site", "--part-metadata", "{}"}},
		{"--body is the whole request", []string{"--body", file, "--request-metadata", "{}"}},
		{"9007199254740993", []string{
			"hi", "-e", agent.URL, "--transport", "grpc", "--request-metadata", `{"id":9007199254740993}`,
		}},
	} {
		got := t.expect(2, bad.says, append([]string{"send", "-a", agent.URL}, bad.args...)...)
		if strings.Contains(got.stderr, "hunter22") {
			t.Errorf("%q printed its secret: %s", bad.args, got.stderr)
		}
	}

	if sent := agent.Requests(); len(sent) > 0 {
		t.Errorf("sent %v", sent)
	}
}

func TestSecretsInMetadataReachOnlyTheAgent(test *testing.T) {
	const requestMetadata = `{"user":"u-1","apiKey":"request-secret-1","copy":"request-secret-1"}`
	const partMetadata = `{"password":"part-secret-22"}`

	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		echo := "You sent " + request.At("/params/metadata/apiKey").Str()
		reply.Result(agenttest.AsTask(agenttest.Status("INPUT_REQUIRED", agenttest.TextParts(echo))))
	})

	got := t.expect(0, `--request-metadata '{"user":"u-1","apiKey":"`+secret.Masked,
		"send", "-a", agent.URL, "hi", "--part-metadata", partMetadata, "--request-metadata", requestMetadata,
		"--record", "--debug", "--verbose")

	params := agent.Requests()[0].Get("params")
	sentWithPart := params.At("/message/parts/0/metadata").String()
	if params.Get("metadata").String() != requestMetadata || sentWithPart != partMetadata {
		t.Errorf("sent %s", params)
	}

	suite := t.expect(0, "requestMetadata:|partMetadata:|secrets were replaced", "history", "suite", "1")
	if shown := got.stdout + got.stderr + suite.stdout + t.keptText(); strings.Contains(shown, "-secret-") {
		t.Errorf("a secret is in %s", shown)
	}

	t.expect(1, "in place of a secret", "check", "-a", agent.URL, "--suite", t.writeFile("suite.yaml", suite.stdout))
	if sent := agent.Requests(); len(sent) != 1 {
		t.Errorf("the suite sent a mask: %v", sent)
	}
}

func TestARecordedSuiteSendsTheSameMetadata(test *testing.T) {
	for _, version := range []string{"1.0", "0.3"} {
		t := newTerminal(test)
		agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)

		t.json("send", "-a", agent.URL, "--a2a-version", version, "--record", "--request-metadata", `{"user":"u-1"}`,
			"--text", "hi", "--part-metadata", `{"t":1}`,
			"--data-part", "{}", "--part-metadata", `{"d":2}`,
			"--url", "urn:a",
			"--url", "urn:b", "--part-metadata", `{"u":3}`)

		suite := t.writeFile("suite.yaml", t.run("history", "suite", "1").stdout)
		t.expect(0, "", "check", "-a", agent.URL, "--a2a-version", version, "--suite", suite)

		sent := agent.Requests()
		for _, pointer := range []string{"/params/metadata", "/params/message/parts"} {
			if len(sent) != 2 || !jsondoc.Equal(sent[0].At(pointer), sent[1].At(pointer)) {
				t.Errorf("%s differs on %s: %v", pointer, version, sent)
			}
		}
	}
}

func TestASuitesAnswersCarryTheRequestMetadataUntilOneReplacesIt(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		text := request.At("/params/message/parts/0/text").Str()
		if text == "d" {
			reply.Stream(agenttest.Status("COMPLETED", ""))
			return
		}

		question := agenttest.Status("INPUT_REQUIRED", agenttest.TextParts("After "+text+"?"))
		reply.Stream(agenttest.Status("WORKING", ""), question)
	})

	const suite = "cases: [{text: a, requestMetadata: {n: 1}, " +
		"answers: [{text: b}, {text: c, requestMetadata: {n: 2}}, {text: d}]}]"
	t.expect(0, "", "check", "-a", agent.URL, "--suite", t.writeFile("suite.yaml", suite))

	got := ""
	for _, request := range agent.Requests() {
		got += request.At("/params/metadata/n").Text()
	}
	if got != "1122" {
		t.Errorf("the messages had the metadata %s", got)
	}
}

func TestASuiteRefusesMetadataForAPartThatItLacks(test *testing.T) {
	t := newTerminal(test)
	for message, says := range map[string]string{
		"data: {}, partMetadata: {text: {a: 1}}":  "has no text",
		"text: a, partMetadata: {data: {a: 1}}":   "has no data",
		"text: a, partMetadata: {urls: [{a: 1}]}": "more urls",
		"text: a, partMetadata: {user: 1}":        "user",
		"text: a, requestMetadata: 1":             "line 1",
	} {
		t.expect(2, says, "check", "--suite", t.writeFile("suite.yaml", "cases: [{"+message+"}]"))
	}
}
