package callers_test

import (
	"cmp"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/finding"
	"a2adesk/core/connect/client"
	"a2adesk/core/serve/tap/callers"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

const (
	address = "http://localhost:1/rpc"
	skills  = `{"id":"refund","name":"Refund","inputSchema":{"type":"object","required":["amount"],
"properties":{"amount":{"type":"number"}}}},
{"id":"invoice","name":"Invoice","inputSchema":{"type":"object","required":["number","year"]}}`

	completed = `{"jsonrpc":"2.0","id":1,"result":{"task":{"id":"t","status":{"state":"TASK_STATE_COMPLETED"}}}}`
	refused   = `{"jsonrpc":"2.0","id":1,"error":{"code":-32603,"message":"No"}}`
)

var start = time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)

func agentWith(tb testing.TB, capabilities string) *relay.Agent {
	tb.Helper()

	parsed, err := card.Read(card.Source{Data: []byte(`{"name":"Billing","capabilities":{` + capabilities + `},
"supportedInterfaces":[{"url":"` + address + `","protocolBinding":"JSONRPC","protocolVersion":"1.0"}],
"skills":[` + skills + `]}`)})
	if err != nil {
		tb.Fatal(err)
	}

	return &relay.Agent{Name: "Billing", Found: client.Found{Card: parsed}}
}

// callOf makes a call as a relay would. Its headers come in pairs.
func callOf(agent *relay.Agent, body string, headers ...string) *relay.Call {
	request := protocol.RecognizeJSONRPC(body)
	call := &relay.Call{
		Agent:     agent,
		Target:    client.AllTargets(agent.Card)[0],
		Operation: request.Operation,
		TaskID:    request.TaskID,
		Started:   start,
		Method:    http.MethodPost,
		URL:       address,
		Header:    http.Header{"A2a-Version": {"1.0"}},
		Body:      body,
	}

	if len(request.Versions) > 0 {
		call.Target.Version = string(request.Versions[0])
	}
	for i := 0; i < len(headers); i += 2 {
		call.Header.Set(headers[i], headers[i+1])
	}

	return call
}

func send(id, members string) string {
	message := fmt.Sprintf(`{"messageId":%q,"role":"ROLE_USER",%s}`, id, members)
	return `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":` + message + `}}`
}

const hello = `"parts":[{"text":"Hello"}]`

func describe(findings []finding.Finding) string {
	var lines []string
	for _, found := range findings {
		lines = append(lines, found.Rule+" "+found.Pointer+": "+found.Message)
	}

	return strings.Join(lines, "\n")
}

func expect(t *testing.T, what string, findings []finding.Finding, want string) {
	t.Helper()

	if got := describe(findings); !strings.Contains(got, want) || (want == "") != (got == "") || len(findings) > 1 {
		t.Errorf("%s:\ngot  %s\nwant %s", what, got, want)
	}
}

func TestTheFlawsOfOneCall(t *testing.T) {
	const refund = `"metadata":{"skillId":"refund"},`
	legacy := strings.NewReplacer("SendMessage", "message/send", "ROLE_USER", "user").Replace(send("m", hello))

	tests := []struct {
		body    string
		headers []string
		want    string
	}{
		{body: send("m", hello)},
		{body: send("m", refund+`"parts":[{"data":{"amount":1}},{"data":{"attached":true}}]`)},
		{body: send("m", refund+`"taskId":"t","parts":[{"data":{"approved":true}}]`)},
		{body: send("m", `"parts":[{"data":{"number":1,"year":2}}]`)},
		{
			body: send("m", refund+`"parts":[{"data":{"amount":"610"}}]`),
			want: "caller-input-schema /amount: The caller's data breaks the input schema of Refund",
		},
		{body: send("m", `"parts":[{"data":{"amount":"610"}}]`), want: "fits no skill, and comes nearest to Refund"},
		{body: send("m", `"metadata":{"skillId":"pay"},`+hello), want: "caller-unknown-skill"},

		{body: send("m", hello), headers: []string{"A2A-Version", "1.0.1"}},
		{body: send("m", hello), headers: []string{"A2A-Version", ""}, want: "sends no A2A-Version"},
		{body: send("m", hello), headers: []string{"A2A-Version", "0.3"}, want: `1.0, but its A2A-Version is "0.3"`},
		{body: legacy, want: `writes A2A 0.3, but its A2A-Version is "1.0"`},
		{body: legacy, headers: []string{"A2A-Version", ""}, want: "the card offers JSON-RPC only in 1.0"},
		{body: strings.Replace(send("m", hello), "ROLE_USER", "user", 1), want: `its role is "user"`},

		{body: `{"jsonrpc":`, want: "caller-malformed : The caller's request is not JSON"},
		{body: `[]`, want: "is a JSON array"},
		{body: `{"jsonrpc":"2.0","id":1,"method":"Send"}`, want: `"Send" is not one of A2A`},
		{body: `{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{}}`, want: "has no message"},
		{body: `{"jsonrpc":"2.0","id":1,"method":"GetTask","params":{}}`, want: "names no task"},
		{body: `{"id":1,"method":"GetTask","params":{"id":"t"}}`, want: "/jsonrpc"},
		{body: send("", hello), want: "/params/message/messageId"},
		{body: send("m", `"parts":[]`), want: "has no parts"},
		{body: send("m", `"parts":[{"txt":"Hello"}]`), want: "A part has no text"},
	}

	agent := agentWith(t, "")
	for _, test := range tests {
		_, findings := callers.NewJudge().Begin(callOf(agent, test.body, test.headers...))
		expect(t, fmt.Sprint(test.body, test.headers), findings, test.want)
	}
}

func TestARequiredExtensionMustBeAskedFor(t *testing.T) {
	agent := agentWith(t, `"extensions":[{"uri":"urn:a","required":true},{"uri":"urn:b"}]`)

	for asked, want := range map[string]string{"urn:b, urn:a": "", "urn:b": "the extension urn:a"} {
		_, findings := callers.NewJudge().Begin(callOf(agent, send("m", hello), "A2A-Extensions", asked))
		expect(t, asked, findings, want)
	}
}

func TestASecondMessage(t *testing.T) {
	const otherTrace = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01"
	agent := agentWith(t, "")

	// The second message is sent 1.1 s after the first.
	tests := []struct {
		name       string
		answeredAt time.Duration
		status     int
		retryAfter string
		frame      string
		fault      fault.Code
		second     string
		headers    []string
		want       string
	}{
		{
			name: "the same id, answered", frame: completed,
			second: send("m", hello), want: "used this message's id 1.10 s earlier",
		},
		{name: "the same content, answered", frame: completed, second: send("n", hello)},
		{name: "refused", frame: refused, second: send("m", hello)},
		{name: "given up", fault: fault.Stopped, second: send("m", hello)},
		{
			name: "the same id, at work", answeredAt: time.Minute,
			second: send("m", hello), want: "again after 1.10 s, while",
		},
		{name: "the same content, at work", answeredAt: time.Minute, second: send("n", hello), want: "with another id"},
		{name: "another context", answeredAt: time.Minute, second: send("n", `"contextId":"c",`+hello)},
		{
			name: "another trace", answeredAt: time.Minute,
			second: send("n", hello), headers: []string{"traceparent", otherTrace},
		},
		{
			name: "another user", answeredAt: time.Minute,
			second: send("n", hello), headers: []string{"Authorization", "Bearer b"},
		},
		{name: "in time", status: 503, retryAfter: "1", second: send("m", hello)},
		{name: "another message", status: 503, retryAfter: "5", second: send("n", `"parts":[{"text":"Bye"}]`)},
		{
			name: "too soon", status: 429, retryAfter: "5",
			second: send("n", hello), want: "after 1.10 s, but Retry-After asked for 5.00 s",
		},
		{
			name: "before a date", status: 503, retryAfter: start.Add(3 * time.Second).Format(http.TimeFormat),
			second: send("m", hello), want: "asked for 3.00 s",
		},
	}

	for _, test := range tests {
		judge := callers.NewJudge()
		first := callOf(agent, send("m", hello))
		judge.Begin(first)

		response := relay.Response{At: start.Add(test.answeredAt), Status: max(test.status, 200), Header: http.Header{}}
		if test.retryAfter != "" {
			response.Header.Set("Retry-After", test.retryAfter)
		}
		judge.Answered(first, response)

		second := callOf(agent, test.second, test.headers...)
		second.Started = start.Add(1100 * time.Millisecond)
		_, findings := judge.Begin(second)

		// The first call's end is often noticed only now.
		ending := relay.Ending{At: second.Started.Add(test.answeredAt + time.Millisecond)}
		if test.fault != "" {
			ending.Fault = fault.New(test.fault, "It ended")
		}
		expect(t, test.name+", the first", judge.Ended(first, ending, test.frame), "")

		expect(t, test.name, append(findings, judge.Ended(second, ending, completed)...), test.want)
	}
}

func judgeOrdinaryCall(judge *callers.Judge, template *relay.Call, body string) {
	call := *template
	call.Body = body

	judge.Begin(&call)
	judge.Answered(&call, relay.Response{At: start, Status: http.StatusOK})
	judge.Ended(&call, relay.Ending{At: start}, completed)
}

func TestMemoryDoesNotGrowWithTheCalls(t *testing.T) {
	judge := callers.NewJudge()
	template := callOf(agentWith(t, ""), send("m", hello))

	heapAfter := func(from, to int) int64 {
		for i := from; i < to; i++ {
			judgeOrdinaryCall(judge, template, send(strconv.Itoa(i), hello))
		}

		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)

		return int64(stats.HeapAlloc)
	}

	early := heapAfter(0, 20_000)
	if growth := heapAfter(20_000, 80_000) - early; growth > 2<<20 {
		t.Errorf("the heap grew by %d bytes", growth)
	}
	runtime.KeepAlive(judge)
}

func BenchmarkJudge(b *testing.B) {
	for name, members := range map[string]string{
		"text": `"parts":[{"text":"Refund my late order, number 2291"}]`,
		"data": `"metadata":{"skillId":"refund"},"parts":[{"data":{"amount":610,"order":2291}}]`,
	} {
		b.Run(name, func(b *testing.B) {
			judge := callers.NewJudge()
			template := callOf(agentWith(b, ""), send("m", members))

			bodies := make([]string, 50_000)
			for i := range bodies {
				bodies[i] = send(fmt.Sprintf("%036d", i), members)
			}

			for i := 0; b.Loop(); i++ {
				judgeOrdinaryCall(judge, template, bodies[i%len(bodies)])
			}
		})
	}
}

func TestTheManualListsEachRule(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/tap.md")
	if err != nil {
		t.Fatal(err)
	}

	for _, rule := range callers.Rules {
		row := fmt.Sprintf("| `%s` | %s | %s | %s |", rule.ID, rule.Severity, cmp.Or(rule.Section, "ours"), rule.Demand)
		if !strings.Contains(string(page), row) {
			t.Errorf("the page lacks %s", row)
		}
	}
}
