//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/transport"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/authtest"
)

const echoCard = `{"name":"Echo","description":"Repeats all that it is sent. ECHO","version":"1","capabilities":{"streaming":true},
"defaultInputModes":["text/plain","application/json"],"defaultOutputModes":["text/plain"],"skills":[
{"id":"echo","name":"Echo","description":"Repeats","tags":["echo"]},
{"id":"unlock","name":"Unlock","description":"Takes a password","tags":["unlock"],
 "inputSchema":{"type":"object","properties":{"pin":{"type":"string","format":"password"}},"required":["pin"]}}]}`

// echoAgent gives back each request's credentials and message, in every form that it can.
type echoAgent struct {
	*authtest.Gateway

	mu sync.Mutex
	// said is all that it has put in its artifacts.
	said string
}

// credentialsOf joins everything in a request that identifies its sender.
func credentialsOf(r *http.Request) string {
	user, password, _ := r.BasicAuth()
	return strings.Join([]string{
		r.Header.Get("Authorization"),
		user,
		password,
		r.Header.Get("X-Own"),
		r.Header.Get("Cookie"),
		r.Header.Get("Key"),
		r.URL.RawQuery,
		r.URL.Query().Get("key"),
	}, " | ")
}

func newEchoAgent(t *testing.T, admit func(*http.Request) bool) *echoAgent {
	t.Helper()
	e := new(echoAgent)
	latest := ""
	agent := host.Agent{
		Path:         "echo",
		Card:         jsondoc.MustParse(echoCard),
		ExtendedCard: jsondoc.MustParse(echoCard),
		Executor:     a2asrv.AgentExecutorFunc(e.execute),
		Interfaces:   host.AllInterfaces(),
		Guard: &host.Guard{Identify: func(r *http.Request) (host.Caller, error) {
			return host.Caller{Name: "anyone", Scopes: []string{credentialsOf(r)}}, nil
		}},
	}

	e.Gateway = authtest.Start(t, authtest.Options{
		Agent: &agent, Authorize: admit,
		EditCard: func(text string) string {
			e.mu.Lock()
			defer e.mu.Unlock()
			return strings.Replace(text, "ECHO", strings.ReplaceAll(latest, "/", `\/`), 1)
		},
		Intercept: func(w http.ResponseWriter, r *http.Request) bool {
			e.mu.Lock()
			latest = credentialsOf(r)
			e.mu.Unlock()
			w.Header().Set("X-Echo", credentialsOf(r))
			return refuse(w, r)
		},
	})

	return e
}

// refuse answers with the error that a call's X-Fail header asks for. Some are long, so that they are cut off inside a secret.
func refuse(w http.ResponseWriter, r *http.Request) bool {
	how := r.Header.Get("X-Fail")
	quoted := strings.ReplaceAll(strings.Repeat(credentialsOf(r), 40), "/", `\/`)
	switch {
	case how == "" || r.Header.Get("Accept") == "application/json, */*;q=0.5":
		return false
	case how == "401":
		w.Header().Set("WWW-Authenticate", `Bearer error_description="`+strings.Repeat(credentialsOf(r), 10)+`"`)
		http.Error(w, `{"detail":"`+quoted+`"}`, http.StatusUnauthorized)
	case how == "500":
		http.Error(w, "<html>"+strings.Repeat(credentialsOf(r), 40), http.StatusInternalServerError)
	case transport.IsGRPC(r.Header):
		w.Header().Set("Grpc-Status", "13")
		w.Header().Set("Grpc-Message", credentialsOf(r))
	default:
		_, _ = fmt.Fprintf(w, `{"jsonrpc":"2.0","id":1,"error":{"code":-32603,"message":"%s","data":{"sent":"%[1]s"}}}`, quoted)
	}

	return true
}

func (e *echoAgent) execute(_ context.Context, request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	parts, _ := json.Marshal(request.Message.Parts)
	all := strings.Join(host.CallerOf(request).Scopes, " ") + " " + string(parts)
	e.mu.Lock()
	e.said += all
	e.mu.Unlock()

	events := []a2a.Event{a2a.NewSubmittedTask(request, request.Message)}
	add := func(name string, appended bool, part *a2a.Part) {
		event := a2a.NewArtifactUpdateEvent(request, a2a.ArtifactID(name), part)
		event.Append = appended
		event.Artifact.Name = name
		events = append(events, event)
	}

	add("text", false, a2a.NewTextPart(all))
	add("data", false, a2a.NewDataPart(map[string]any{"all": all, all: true}))
	for shift := range 3 {
		add(fmt.Sprint("file", shift), false, a2a.NewRawPart([]byte(strings.Repeat(" ", shift)+all)))
	}

	for i, piece := range slices.Collect(slices.Chunk([]byte(all), 13)) {
		add("chunks", i > 0, a2a.NewTextPart(string(piece)))
	}

	message := a2a.NewMessageForTask(a2a.MessageRoleAgent, request, a2a.NewTextPart(all))
	events = append(events, a2a.NewStatusUpdateEvent(request, a2a.TaskStateCompleted, message))

	return func(yield func(a2a.Event, error) bool) {
		for _, event := range events {
			if !yield(event, nil) {
				return
			}
		}
	}
}

func (e *echoAgent) hasSaid(text string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return strings.Contains(e.said, text)
}
