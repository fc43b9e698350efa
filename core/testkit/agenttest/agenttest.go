// Package agenttest runs a fake agent on a real loopback socket. The test writes the agent's replies.
package agenttest

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"a2adesk/core/base/jsondoc"
)

// Request is one call that the agent received.
type Request struct {
	Header http.Header
	// Line is the HTTP method and the request URI, such as "GET /rpc/tasks/t1".
	Line string
	Body string
	*jsondoc.Value
}

// Method returns the JSON-RPC method.
func (r Request) Method() string { return r.Get("method").Str() }

// Reply writes the response to one call.
type Reply struct {
	http.ResponseWriter
	// Disconnected is closed when the client disconnects.
	Disconnected <-chan struct{}
}

func envelope(result string) string {
	return `{"jsonrpc":"2.0","id":"1","result":` + result + `}`
}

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
func (r Reply) Result(result string) { r.Respond(http.StatusOK, envelope(result)) }

// Respond sends a body with a status.
func (r Reply) Respond(status int, body string) {
	r.WriteHeader(status)
	_, _ = io.WriteString(r, body)
}

// Agent is the fake agent.
type Agent struct {
	*httptest.Server
	mu       sync.Mutex
	requests []Request
}

// Card is a valid 1.0 card with two placeholders. The test replaces SKILLS, and the agent replaces URL.
const Card = `{"name":"Stand-in","description":"For tests","version":"1","capabilities":{"streaming":true},
"supportedInterfaces":[{"url":"URL","protocolBinding":"JSONRPC","protocolVersion":"1.0"}],
"defaultInputModes":["text/plain"],"defaultOutputModes":["text/plain"],"skills":[SKILLS]}`

// WithSkill returns a card with one skill, whose id is "s" and which also has the given JSON members.
func WithSkill(members string) string {
	skill := `{"id":"s","name":"Skill","description":"d","tags":["t"],` + members
	skill = strings.TrimSuffix(skill, ",") + `}`
	return strings.Replace(Card, "SKILLS", skill, 1)
}

// Start serves a card, and answers calls until the test ends.
func Start(t testing.TB, card string, answer func(Request, Reply)) *Agent {
	t.Helper()

	a := new(Agent)
	a.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		reply := Reply{ResponseWriter: w, Disconnected: r.Context().Done()}
		switch {
		case r.Method == http.MethodPost || strings.HasPrefix(r.URL.Path, "/rpc/"):
			answer(a.record(r), reply)
		case r.URL.Path == "/.well-known/agent-card.json":
			reply.Respond(http.StatusOK, strings.ReplaceAll(card, `"URL"`, `"http://`+r.Host+`/rpc"`))
		default:
			http.NotFound(w, r)
		}
	}))

	t.Cleanup(a.Stop)
	return a
}

// record reads a call and adds it to the agent's requests.
func (a *Agent) record(r *http.Request) Request {
	body, _ := io.ReadAll(r.Body)
	value, _ := jsondoc.ParseFile(body)
	request := Request{
		Header: r.Header,
		Line:   r.Method + " " + r.RequestURI,
		Body:   string(body),
		Value:  value,
	}

	a.mu.Lock()
	defer a.mu.Unlock()

	a.requests = append(a.requests, request)
	return request
}

// Stop shuts the agent down, and breaks any open stream.
func (a *Agent) Stop() {
	a.CloseClientConnections()
	a.Close()
}

// Requests returns the calls so far.
func (a *Agent) Requests() []Request {
	a.mu.Lock()
	defer a.mu.Unlock()

	return slices.Clone(a.requests)
}

// Calls lists the calls so far, each by its JSON-RPC method or, if it has none, by its Line.
func (a *Agent) Calls() string {
	var names []string
	for _, request := range a.Requests() {
		names = append(names, cmp.Or(request.Method(), request.Line))
	}
	return strings.Join(names, ", ")
}

// TaskWithArtifact returns the 1.0 task "t1" with one artifact, "a", that holds the given text.
func TaskWithArtifact(state, text string) string {
	artifacts := `"artifacts":[{"artifactId":"a","name":"a","parts":` + TextParts(text) + `}]`
	return strings.TrimSuffix(Task(state), "}}") + "," + artifacts + "}}"
}

// Script answers calls with the given functions in order, and then keeps repeating the last one.
func Script(answers ...func(Reply)) func(Request, Reply) {
	var calls atomic.Int64
	return func(_ Request, reply Reply) {
		index := int(calls.Add(1)) - 1
		if index >= len(answers) {
			index = len(answers) - 1
		}
		answers[index](reply)
	}
}

// CompleteAtOnce answers every call with a completed task.
func CompleteAtOnce(_ Request, reply Reply) { reply.Result(Task("COMPLETED")) }

// Echo answers with a stream that returns the message's parts as an artifact.
func Echo(request Request, reply Reply) {
	parts := request.At("/params/message/parts").String()
	reply.Stream(Task("SUBMITTED"), Artifact("echo", parts, false), Status("COMPLETED", ""))
}

// Task returns a 1.0 result holding the task "t1".
func Task(state string) string {
	return `{"task":{"id":"t1","contextId":"c1","status":{"state":"TASK_STATE_` + state + `"}}}`
}

// Status returns a 1.0 status update, with a message if there are parts.
func Status(state, parts string) string {
	message := ""
	if parts != "" {
		message = `,"message":{"messageId":"m","role":"ROLE_AGENT","parts":` + parts + `}`
	}

	status := `{"state":"TASK_STATE_` + state + `"` + message + `}`
	return `{"statusUpdate":{"taskId":"t1","contextId":"c1","status":` + status + `}}`
}

// Artifact returns a 1.0 artifact update.
func Artifact(id, parts string, appended bool) string {
	const format = `{"artifactUpdate":{"taskId":"t1","contextId":"c1","append":%t,"artifact":%s}}`
	artifact := fmt.Sprintf(`{"artifactId":%q,"name":%q,"parts":%s}`, id, id, parts)
	return fmt.Sprintf(format, appended, artifact)
}

// Push calls the webhook that a 1.0 message came with. The delivery id is left out if it is empty.
func (r Request) Push(t testing.TB, deliveryID, body string) {
	t.Helper()
	config := r.At("/params/configuration/taskPushNotificationConfig")

	call, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, config.Get("url").Str(), strings.NewReader(body))
	call.Close = true
	call.Header.Set("A2A-Notification-Token", config.Get("token").Str())
	if deliveryID != "" {
		call.Header.Set("Idempotency-Key", deliveryID)
	}

	response, err := http.DefaultClient.Do(call)
	if err != nil {
		t.Error(err)
		return
	}
	_ = response.Body.Close()
}

// Chunks returns the updates that send the artifact "a" in pieces.
func Chunks(pieces ...string) (updates []string) {
	for i, piece := range pieces {
		updates = append(updates, Artifact("a", TextParts(piece), i > 0))
	}
	return updates
}

// Remark returns an update of a working task with a text. An empty id or timestamp is left out.
func Remark(text, id, timestamp string) string {
	update := Status("WORKING", TextParts(text))
	if timestamp != "" {
		update = strings.Replace(update, `"state"`, `"timestamp":"`+timestamp+`","state"`, 1)
	}
	if id == "" {
		return strings.Replace(update, `"messageId":"m",`, "", 1)
	}
	return strings.Replace(update, `"messageId":"m"`, `"messageId":"`+id+`"`, 1)
}

// AsTask turns a status update into the task that has that status.
func AsTask(update string) string {
	return strings.Replace(update, `"statusUpdate":{"taskId"`, `"task":{"id"`, 1)
}

// TextParts returns a list of one text part.
func TextParts(text string) string { return `[{"text":` + jsondoc.NewString(text).String() + `}]` }
