// Package agenttest is a stand-in agent on a real loopback socket, whose replies a test writes itself.
package agenttest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"a2adesk/core/base/jsondoc"
)

// Request is one call that the agent received.
type Request struct {
	Header http.Header
	// Line is the HTTP method and what followed it, such as "GET /rpc/tasks/t1".
	Line string
	Body string
	*jsondoc.Value
}

// Method is the JSON-RPC method.
func (r Request) Method() string { return r.Get("method").Str() }

// Reply writes the answer to one call.
type Reply struct {
	http.ResponseWriter
	// Gone is closed when the client hangs up.
	Gone <-chan struct{}
}

func envelope(result string) string { return `{"jsonrpc":"2.0","id":"1","result":` + result + `}` }

// Stream sends results as events.
func (r Reply) Stream(results ...string) {
	for _, result := range results {
		r.Frame(envelope(result))
	}
}

// Frame sends one event exactly as it is given.
func (r Reply) Frame(data string) {
	r.Header().Set("Content-Type", "text/event-stream")
	_, _ = fmt.Fprintf(r, "data: %s\n\n", data)
	_ = http.NewResponseController(r.ResponseWriter).Flush()
}

// Result sends one reply.
func (r Reply) Result(result string) { r.Page(http.StatusOK, envelope(result)) }

// Page sends a body with a status.
func (r Reply) Page(status int, body string) {
	r.WriteHeader(status)
	_, _ = io.WriteString(r, body)
}

// Agent is the stand-in.
type Agent struct {
	*httptest.Server
	mu       sync.Mutex
	requests []Request
}

// Card is a sound 1.0 card. SKILLS is to be replaced, and the agent replaces URL.
const Card = `{"name":"Stand-in","description":"For tests","version":"1","capabilities":{"streaming":true},
"supportedInterfaces":[{"url":"URL","protocolBinding":"JSONRPC","protocolVersion":"1.0"}],
"defaultInputModes":["text/plain"],"defaultOutputModes":["text/plain"],"skills":[SKILLS]}`

// WithSkill returns a card with one skill, whose id is "s" and which has the given members too.
func WithSkill(members string) string {
	return strings.Replace(Card, "SKILLS", `{"id":"s","name":"Skill","description":"d","tags":["t"]`+strings.TrimSuffix(","+members, ",")+`}`, 1)
}

// Start serves a card, and answers calls until the test ends.
func Start(t testing.TB, card string, answer func(Request, Reply)) *Agent {
	t.Helper()
	a := new(Agent)
	a.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := Reply{w, r.Context().Done()}
		switch {
		case r.Method == http.MethodPost || strings.HasPrefix(r.URL.Path, "/rpc/"):
			body, _ := io.ReadAll(r.Body)
			value, _ := jsondoc.ParseFile(body)
			request := Request{r.Header, r.Method + " " + r.RequestURI, string(body), value}
			a.mu.Lock()
			a.requests = append(a.requests, request)
			a.mu.Unlock()

			answer(request, reply)
		case r.URL.Path == "/.well-known/agent-card.json":
			reply.Page(http.StatusOK, strings.ReplaceAll(card, `"URL"`, `"http://`+r.Host+`/rpc"`))
		default:
			http.NotFound(w, r)
		}
	}))

	t.Cleanup(a.Stop)
	return a
}

// Stop takes the agent off the network, cutting any stream.
func (a *Agent) Stop() {
	a.CloseClientConnections()
	a.Close()
}

// Requests returns the calls so far.
func (a *Agent) Requests() []Request {
	a.mu.Lock()
	defer a.mu.Unlock()
	return append([]Request(nil), a.requests...)
}

// Calls names the calls so far: by their JSON-RPC method, or else by their line.
func (a *Agent) Calls() string {
	var names []string
	for _, request := range a.Requests() {
		names = append(names, cmp.Or(request.Method(), request.Line))
	}
	return strings.Join(names, ", ")
}

// Snapshot is a 1.0 task "t1" with the text of its one artifact, "a".
func Snapshot(state, text string) string {
	return strings.TrimSuffix(Task(state), "}}") + `,"artifacts":[{"artifactId":"a","name":"a","parts":` + Text(text) + `}]}}`
}

// Script is an agent that gives its answers in order, and then the last one again and again.
func Script(answers ...func(Reply)) func(Request, Reply) {
	var calls atomic.Int64
	return func(_ Request, reply Reply) { answers[min(int(calls.Add(1)), len(answers))-1](reply) }
}

// Done is an agent that completes every task at once.
func Done(_ Request, reply Reply) { reply.Result(Task("COMPLETED")) }

// Echo is an agent that gives each message's parts back as an artifact.
func Echo(request Request, reply Reply) {
	reply.Stream(Task("SUBMITTED"), Artifact("echo", request.At("/params/message/parts").String(), false), Status("COMPLETED", ""))
}

// Task is a 1.0 result holding the task "t1".
func Task(state string) string {
	return `{"task":{"id":"t1","contextId":"c1","status":{"state":"TASK_STATE_` + state + `"}}}`
}

// Status is a 1.0 status update, with a message if there are parts.
func Status(state, parts string) string {
	message := ""
	if parts != "" {
		message = `,"message":{"messageId":"m","role":"ROLE_AGENT","parts":` + parts + `}`
	}
	return `{"statusUpdate":{"taskId":"t1","contextId":"c1","status":{"state":"TASK_STATE_` + state + `"` + message + `}}}`
}

// Artifact is a 1.0 artifact update.
func Artifact(id, parts string, appended bool) string {
	return fmt.Sprintf(`{"artifactUpdate":{"taskId":"t1","contextId":"c1","append":%t,"artifact":{"artifactId":%q,"name":%[2]q,"parts":%s}}}`, appended, id, parts)
}

// Text is a list of one text part.
func Text(text string) string { return `[{"text":` + jsondoc.NewString(text).String() + `}]` }
