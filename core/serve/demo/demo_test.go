package demo

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"

	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/host"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/schema/sample"
)

const testSpeed Speed = 100

func serve(t *testing.T) *host.Server {
	t.Helper()
	return serveOver(t, nil, testSpeed)
}

func serveOver(t *testing.T, waiting kv.Bucket, speed Speed) *host.Server {
	t.Helper()
	return serveAgents(t, waiting, speed.Agents()...)
}

func serveAgents(t *testing.T, waiting kv.Bucket, agents ...host.Agent) *host.Server {
	t.Helper()
	server, err := host.Start(0, waiting, agents...)
	if err != nil {
		t.Fatal(err)
	}

	t.Cleanup(func() { _ = server.Close() })
	return server
}

func TestEverySkillTurnsItsSampleIntoAResultThatMatches(t *testing.T) {
	server := serve(t)
	c := client.New("test")
	runs, _ := run.NewManager(c, nil)
	for _, agent := range slices.Concat(server.Agents[:3], server.Agents[5:10]) { // Those that speak both versions, and need no sign-in.
		found, err := c.FindCard(t.Context(), client.Ref{URL: server.URL(agent)})
		if err != nil || len(found.Card.Findings()) > 0 {
			t.Fatalf("%s: %v %v", agent.Path, err, found.Card.Findings())
		}

		for _, skill := range found.Card.Skills {
			for version, delivery := range map[string]run.Delivery{"1.0": run.Stream, "0.3": run.Instant} {
				t.Run(skill.ID+" "+version, func(t *testing.T) {
					t.Parallel()
					var out run.Outgoing
					if loaded, _ := skill.Input.Schema(); loaded != nil {
						value, _ := sample.Generate(loaded, 0, time.Now())
						out.Message.Parts = append(out.Message.Parts, skill.Input.Part(value))
					} else {
						out.Message.Parts = append(out.Message.Parts, protocol.Part{Content: skill.Examples[0]})
					}

					out.Message.Metadata = `{"skillId":"` + skill.ID + `"}`
					target, _ := client.ChooseTarget(found.Card, client.Preference{Version: version})
					r := runs.Start(run.NewSetup(found.Card, target, &skill, delivery), out, nil)
					<-r.Done()
					results := r.Answer().Results
					now := r.Snapshot()
					if now.State != "completed" || len(r.Findings()) > 0 ||
						!strings.Contains(results[len(results)-1].Parts[0].Content, sampleNote) {
						t.Errorf("%s, with %v and %v", now.State, now.Fault, r.Findings())
					}
				})
			}
		}
	}
}

func TestTheOfficialClientCanAnswerAQuestion(t *testing.T) {
	server := serve(t)
	served, err := agentcard.DefaultResolver.Resolve(t.Context(), server.URL(server.Agents[0])+"/.well-known/agent-card.json")
	if err != nil {
		t.Fatal(err)
	}

	official, err := a2aclient.NewFromCard(t.Context(), served)
	if err != nil {
		t.Fatal(err)
	}

	var id a2a.TaskID
	for _, step := range []struct {
		text string
		want a2a.TaskState
	}{{"Will it rain?", a2a.TaskStateInputRequired}, {"Oslo", a2a.TaskStateCompleted}} {
		message := a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart(step.text))
		message.TaskID = id
		result, err := official.SendMessage(t.Context(), &a2a.SendMessageRequest{Message: message})
		task, _ := result.(*a2a.Task)
		if err != nil || task.Status.State != step.want {
			t.Fatalf("%q: got %+v, %v", step.text, result, err)
		}

		id = task.ID
	}
}

func TestAWebPageCannotCallTheAgents(t *testing.T) {
	server := serve(t)
	for _, disguise := range []func(*http.Request){
		func(r *http.Request) { r.Host = "rebound.test" },
		func(r *http.Request) { r.Header.Set("Origin", "https://page.test") },
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL(server.Agents[0]), nil)
		disguise(request)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}

		_ = response.Body.Close()
		if response.StatusCode != http.StatusForbidden {
			t.Errorf("got %s", response.Status)
		}
	}
}
