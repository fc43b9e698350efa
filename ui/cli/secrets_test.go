package cli_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/secret"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/authtest"
	"a2adesk/core/workbench"
	"a2adesk/storage"
)

const markedFields = `"inputSchema":{"type":"object","properties":` +
	`{"pin":{"type":"string","format":"password"},"code":{"type":"string","writeOnly":true},"note":{"type":"string"}}}`

// keptText returns all that a data folder's store holds of its runs, exactly as it is stored, and all its exports.
func (t *terminal) keptText() string {
	t.Helper()

	var kept strings.Builder
	var ids []run.ID

	t.withWorkbench(func(bench *workbench.Workbench) {
		summaries, _ := bench.Store.Runs()
		for _, summary := range summaries {
			ids = append(ids, summary.ID)
			setup, _ := bench.Store.Setup(summary.ID)
			fmt.Fprintf(&kept, "%+v\n%+v\n", summary, setup)

			_ = run.EachEntry(bench.Store, summary.ID, func(entry timeline.Entry) error {
				kept.WriteString(entry.Raw + "\n")
				return nil
			})

			stored, _ := bench.Runs.Open(summary.ID)
			for _, result := range stored.Answer().Results {
				fmt.Fprintln(&kept, result.Parts)
			}
		}

		teamRuns := bench.Store.Bucket("team-runs")
		keys, _ := teamRuns.Keys("")
		for _, key := range keys {
			record, _ := teamRuns.Get(key)
			kept.Write(record)
		}
	})

	return kept.String() + t.exportedText(ids...)
}

func (t *terminal) exportedText(ids ...run.ID) string {
	text := t.run("history", "export").stdout + t.run("history", "list").stdout
	for _, id := range ids {
		text += t.run("history", "traffic", id.String(), "-o", "json").stdout
		text += t.run("history", "show", id.String(), "-o", "json").stdout
	}

	return text
}

func (t *terminal) withWorkbench(work func(*workbench.Workbench)) {
	t.Helper()

	store, err := storage.Open(t.home)
	if err != nil {
		t.Fatal(err)
	}

	c := client.New("test")
	defer c.Close()

	bench, err := workbench.Open(store, c)
	if err != nil {
		t.Fatal(err)
	}
	defer bench.Close()

	work(bench)
}

// chunker is an agent that gives one text, in chunks wherever its caller's delivery allows.
type chunker struct {
	chunks []string
}

func (c *chunker) events() []string {
	var events []string
	for i, chunk := range c.chunks {
		events = append(events, agenttest.Artifact("a", agenttest.TextParts(chunk), i > 0))
	}

	return append(events, agenttest.Status("COMPLETED", ""))
}

func (c *chunker) answer(request agenttest.Request, reply agenttest.Reply) {
	webhook := request.At("/params/configuration/taskPushNotificationConfig")

	switch {
	case request.Method() == "SendStreamingMessage":
		reply.Stream(agenttest.Task("SUBMITTED"))
		reply.Stream(c.events()...)
	case webhook != nil:
		for _, event := range c.events() {
			push(webhook, event)
		}
		reply.Result(agenttest.Task("WORKING"))
	case request.At("/params/configuration/returnImmediately").IsTrue():
		reply.Result(agenttest.Task("WORKING"))
	default:
		reply.Result(agenttest.TaskWithArtifact("COMPLETED", strings.Join(c.chunks, "")))
	}
}

func push(webhook *jsondoc.Value, event string) {
	call, _ := http.NewRequest(http.MethodPost, webhook.Get("url").Str(), strings.NewReader(event))
	call.Header.Set("A2A-Notification-Token", webhook.Get("token").Str())
	call.Close = true

	if response, err := http.DefaultClient.Do(call); err == nil {
		_ = response.Body.Close()
	}
}

func drawChunks(t *rapid.T, text string) []string {
	var chunks []string
	for rest := []rune(text); len(rest) > 0; {
		length := rapid.IntRange(1, min(len(rest), 12)).Draw(t, "chunk")
		chunks = append(chunks, string(rest[:length]))
		rest = rest[length:]
	}

	return chunks
}

func TestTheNextAgentGetsWhatTheFirstSentAndNoSecretIsKept(test *testing.T) {
	firstCard := strings.NewReplacer("Stand-in", "First", `"streaming":true`, `"streaming":true,"pushNotifications":true`)
	nextCard := strings.NewReplacer("Stand-in", "Next")

	rapid.Check(test, func(t *rapid.T) {
		pin := rapid.StringMatching(`[1-9]{4}Q|Q[a-z]{2}[1-9"\\é/ ]{2,9}Z`).Draw(t, "pin")
		key := rapid.StringMatching(`K[A-Za-z0-9]{11,30}`).Draw(t, "key")
		minted := rapid.StringMatching(`M[a-z0-9]{11,20}`).Draw(t, "minted")
		delivery := rapid.SampledFrom([]string{"stream", "instant", "poll", "push"}).Draw(t, "delivery")

		phrases := []string{"PIN " + pin + ".", "key=" + key, "DE89-" + pin + "-05", secret.Masked + "1234", "ha", "é\n"}
		said := strings.Join(rapid.SliceOfN(rapid.SampledFrom(phrases), 1, 6).Draw(t, "phrases"), " ")

		// A credential that only its name gives away cannot be recognised in pieces.
		replies := &chunker{chunks: append(drawChunks(t, said), ` "access_token": "`+minted+`"`)}
		first := agenttest.Start(test, firstCard.Replace(agenttest.WithSkill(markedFields)), replies.answer)
		next := agenttest.Start(test, nextCard.Replace(agenttest.WithSkill(markedFields)), agenttest.Echo)
		defer first.Stop()
		defer next.Stop()

		terminal := newTerminal(test)
		team := authtest.WriteFile(test, fmt.Sprintf(
			`{name: T, request: go, members: [{agent: "%s?api_key=%s"}, {agent: "%s"}], steps: [`+
				`{id: one, agent: First, skill: s, delivery: %s}, {id: two, agent: Next, skill: s, take: {note: one/$text}}]}`,
			first.URL, key, next.URL, delivery,
		))
		input := authtest.WriteFile(test, `{"First.pin":`+jsondoc.NewString(pin).String()+`}`)

		got := terminal.run("team", "run", "--file", team, "--data", input, "--record", "--debug")
		if got.code != 0 || len(next.Requests()) != 1 {
			t.Fatalf("%+v", got)
		}

		received := next.Requests()[0].At("/params/message/parts/1/data/note").Str()
		if want := strings.Join(replies.chunks, ""); received != want {
			t.Fatalf("the next agent got %q, and the first sent %q", received, want)
		}

		kept := terminal.keptText() + got.stdout
		quotedPIN := strings.Trim(jsondoc.NewString(pin).String(), `"`)
		for _, leak := range []string{"PIN " + pin, "PIN " + quotedPIN, `"` + quotedPIN + `"`, key, minted} {
			if at := strings.Index(kept, leak); at >= 0 {
				t.Fatalf("%q is kept in …%s", leak, kept[max(at-300, 0):at+len(leak)])
			}
		}

		if !strings.Contains(got.stderr, "this copy differs") {
			t.Fatalf("nothing says that the answer is masked: %s", got.stderr)
		}
	})
}

func TestSecretsInAMessageAreSentButNotKept(test *testing.T) {
	agent := agenttest.Start(test, agenttest.WithSkill(markedFields), agenttest.Echo)

	rapid.Check(test, func(t *rapid.T) {
		value := rapid.StringMatching(`S[a-z]{3}[0-9][A-Za-z0-9_-]{3,30}[a-z]`).Draw(t, "secret")
		terminal := newTerminal(test)

		ways := [][]string{
			{"hi", "--metadata", `{"access_token":"` + value + `"}`},
			{"--data", authtest.WriteFile(test, `{"apiKey":"`+value+`"}`)},
			{"--data", authtest.WriteFile(test, `{"code":"`+value+`"}`)},
			{"--data", authtest.WriteFile(test, `{"nested":[{"client_secret":"`+value+`"}]}`)},
			{"--skill", "s", `{"pin":"` + value + `"}`},
			{"Use this:\n```json\n{\"code\": \"" + value + "\"}\n```"},
			{"--url", "https://files.example/f.pdf?sig=" + value},
			{"Use Authorization: Bearer " + value},
			{"Connect to postgres://app:" + value + "@db.example/main"},
		}
		flags := rapid.SampledFrom(ways).Draw(t, "flags")

		got := terminal.run(append([]string{"send", "-a", agent.URL, "--stream", "--record", "--debug"}, flags...)...)
		requests := agent.Requests()
		if got.code != 0 || !strings.Contains(requests[len(requests)-1].Body, value) {
			t.Fatalf("the agent got %s: %+v", requests[len(requests)-1].Body, got)
		}

		kept := terminal.keptText() + got.stdout + got.stderr
		if at := strings.Index(kept, value); at >= 0 {
			t.Fatalf("it is kept in …%s", kept[max(at-300, 0):at+len(value)])
		}
	})
}

func TestWhatIsNotASecretIsNotMasked(test *testing.T) {
	const said = "contoso-retail pat@example.com 4096 DE89-3704-2027-0532 on 2027-01-02"
	agent := agenttest.Start(test, agenttest.WithSkill(""), func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Result(agenttest.TaskWithArtifact("COMPLETED", said))
	})

	got := newTerminal(test).run("send", "-a", agent.URL+"?max_tokens=4096", "hi",
		"--bearer", "2027", "-H", "X-Tenant:contoso-retail", "-H", "X-User:pat@example.com")
	if !strings.Contains(got.stdout, said) || strings.Contains(got.stderr, "masked") {
		test.Errorf("%+v", got)
	}
}

func TestATaskWhoseIDHoldsACredentialIsFollowed(test *testing.T) {
	const token = "made-up-token-123"
	withID := strings.NewReplacer(`"t1"`, `"`+token+`-42"`)

	agent := agenttest.Start(test, agenttest.WithSkill(""), func(request agenttest.Request, reply agenttest.Reply) {
		switch {
		case request.Method() == "SendMessage" && request.At("/params/message/taskId") == nil:
			reply.Result(withID.Replace(agenttest.Task("WORKING")))
		case strings.Contains(request.Body, token+"-42"):
			reply.Result(withID.Replace(agenttest.TaskWithArtifact("COMPLETED", "found")))
		default:
			reply.Respond(http.StatusOK, `{"jsonrpc":"2.0","id":"1","error":{"code":-32001,"message":"no such task"}}`)
		}
	})

	t := newTerminal(test)
	maskedID := secret.Masked + "-42"

	for _, args := range [][]string{
		{"send", "hi", "--poll", "--record"},
		{"task", "get", maskedID},
		{"task", "get", maskedID, "--wait", "--record"},
		{"send", "more", "--task-id", maskedID, "--record"},
	} {
		got := t.run(append(args, "-a", agent.URL, "--bearer", token)...)
		if !strings.Contains(got.stdout, "found") || !strings.Contains(got.stdout, maskedID) {
			t.Errorf("%q gave %+v", args, got)
		}
	}

	if kept := t.keptText(); strings.Contains(kept, token) {
		t.Errorf("the token is kept in %s", kept)
	}

	before := len(agent.Requests())
	got := t.run("task", "get", maskedID, "-a", agent.URL)
	if got.code != 2 || !strings.Contains(got.stderr, "holds a secret") || len(agent.Requests()) != before {
		t.Errorf("without the token: %+v", got)
	}
}

func TestAMaskIsSentOnlyIfTheUserInsists(test *testing.T) {
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.CompleteAtOnce)
	t := newTerminal(test)

	for _, flags := range [][]string{
		{"Bearer " + secret.Masked},
		{"--data", authtest.WriteFile(test, `{"apiKey":"`+secret.Masked+`"}`)},
		{"hi", "--metadata", `{"access_token":"` + secret.Masked + `"}`},
	} {
		got := t.run(append([]string{"send", "-a", agent.URL}, flags...)...)
		if got.code != 2 || !strings.Contains(got.stderr, "in place of a secret") || len(agent.Requests()) > 0 {
			t.Errorf("%q gave %+v", flags, got)
		}
	}

	t.run("send", "-a", agent.URL, secret.Masked, "--no-validate")
	if len(agent.Requests()) != 1 {
		t.Errorf("%d requests were sent", len(agent.Requests()))
	}
}

func TestChecksJudgeTrueValuesAndReportMaskedOnes(test *testing.T) {
	const outputs = `,"outputSchema":{"properties":{"pin":{"type":"string","pattern":"^[0-9]+$"},"otp":{"writeOnly":true}}}`
	agent := agenttest.Start(test, agenttest.WithSkill(markedFields+outputs), func(_ agenttest.Request, reply agenttest.Reply) {
		const result = `[{"data":{"pin":"773319","otp":"once-55","apiKey":"made-up"}}]`
		reply.Stream(agenttest.Task("SUBMITTED"), agenttest.Artifact("a", result, false), agenttest.Status("COMPLETED", ""))
	})

	t := newTerminal(test)
	suite := authtest.WriteFile(test, `cases:
  - {name: right, data: {pin: "773319"}, expect: {outputSchema: true, values: {/pin: "773319", /apiKey: made-up}}}
  - {name: wrong, data: {pin: "773319"}, expect: {values: {/otp: x, /apiKey: made-down, /none: 1}}}`)

	for _, format := range []string{"text", "json", "junit", "html"} {
		got := t.run("check", "-a", agent.URL, "--suite", suite, "-o", format)
		all := got.stdout + got.stderr
		if got.code != 1 || !strings.Contains(all, "1 passed") {
			t.Errorf("as %s: %+v", format, got)
		}

		for _, leak := range []string{"773319", "once-55", "made-up", "made-down"} {
			if strings.Contains(all, leak) {
				t.Errorf("as %s, the report has %s: %s", format, leak, all)
			}
		}
	}
}

func TestRunsThatWereStoredWithTheirSecretsAreExportedMasked(test *testing.T) {
	const request = `{"jsonrpc":"2.0","id":"1","method":"SendStreamingMessage","params":{"message":{"role":"ROLE_USER",` +
		`"parts":[{"text":"{\"pin\":\"LEAK-as-text\"}"},{"data":{"apiKey":"LEAK-by-name"}}],` +
		`"metadata":{"access_token":"LEAK-metadata"}}}}`

	entries := []timeline.Entry{{Kind: timeline.Sent, Operation: protocol.Stream, Raw: request}}
	for _, event := range (&chunker{chunks: []string{"Your key is LEAK-b", "y-name, and LEAK-as-text is the pin"}}).events() {
		frame := `{"jsonrpc":"2.0","id":"1","result":` + event + `}`
		entries = append(entries, timeline.Entry{Kind: timeline.Received, Operation: protocol.Stream, Raw: frame})
	}

	t := newTerminal(test)
	var id run.ID
	t.withWorkbench(func(bench *workbench.Workbench) {
		id = bench.Store.NextRunID()
		target := client.Target{Interface: card.Interface{Binding: card.JSONRPC, Version: "1.0"}, Passwords: []string{"pin"}}
		stored := make(chan error)

		bench.Store.Append(run.Batch{
			Summary: run.Summary{ID: id, Title: "Use Bearer LEAK-title-0123", Started: time.Now(), Entries: len(entries)},
			Setup:   &run.Setup{Agent: "A", Target: target, Options: protocol.Options{Constraints: `{"apiKey":"LEAK-option"}`}},
			Entries: entries,
			Done:    func(err error) { stored <- err },
		})
		if err := <-stored; err != nil {
			t.Fatal(err)
		}
	})

	exported := t.exportedText(id)
	if strings.Contains(exported, "LEAK") || !strings.Contains(exported, "is the pin") {
		t.Errorf("exported %s", exported)
	}
	if !strings.Contains(t.keptText(), "LEAK-metadata") {
		t.Error("the stored run was changed")
	}
}
