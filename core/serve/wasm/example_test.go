package wasm

import (
	"encoding/json"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/check/live"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/serve/host"
	"a2adesk/core/testkit/official"
)

var builtExample = sync.OnceValues(func() (string, error) { return build("./example") })

func example(t testing.TB) (path string, card *jsondoc.Value) {
	t.Helper()
	path, err := builtExample()
	if err != nil {
		t.Fatal(err)
	}

	text, err := os.ReadFile("example/agent-card.json")
	if err != nil {
		t.Fatal(err)
	}

	return path, jsondoc.MustParse(string(text))
}

func TestTheExampleCountsWords(t *testing.T) {
	path, card := example(t)
	agent, _ := open(t, path, card, longTimeLimit)
	url := serve(t, agent)
	official.ForEachInterface(t, url, func(t *testing.T, c official.Client) {
		request := official.NewRequest("", a2a.NewDataPart(map[string]any{"text": "To be, or not", "top": 1}), a2a.NewTextPart("to be"))
		got, _ := json.Marshal(c.SendForTask(t, request, a2a.TaskStateCompleted).Artifacts[0].Parts[0].Data())
		if want := `{"distinct":4,"top":[{"count":2,"word":"be"}],"words":6}`; string(got) != want {
			t.Errorf("got %s", got)
		}
		if got := updates(c.Stream(t, textRequest("one"))); !slices.Equal(got, []string{"Reading part 1 of 1"}) {
			t.Errorf("got %q", got)
		}

		c.SendForTask(t, official.NewRequest("", a2a.NewDataPart(map[string]any{"top": 0})), a2a.TaskStateRejected)
		caller{c, t}.wantFailure("?", "The module exited with code 1.\nReading part 1 of 1\nthe message has no words")
	})

	wantClean(t, agent, "")
}

func TestAModuleWithoutACardIsClean(t *testing.T) {
	agent, err := sharedGuest()
	if err != nil || agent.Name() != "guest" {
		t.Fatal(agent.Name(), err)
	}
	wantClean(t, agent, "print hello")
}

// strict fails a test at any finding.
type strict struct{ *testing.T }

func (strict) Expect(int) {}

func (s strict) Report(trial finding.Trial) {
	for _, f := range trial.Findings {
		s.Errorf("%s on %s: %s", f.Rule, trial.Subject, f.Message)
	}
	if trial.Rule.ID == "live-send-waits" && trial.Skipped != "" {
		s.Errorf("nothing was sent on %s: %s", trial.Subject, trial.Skipped)
	}
}

// wantClean checks an agent's card, and the agent itself with messages.
func wantClean(t *testing.T, agent host.Agent, text string) {
	t.Helper()
	c := client.New("test")
	defer c.Close()

	found, err := c.FindCard(t.Context(), client.Ref{URL: serve(t, agent)})
	if err != nil {
		t.Fatal(err)
	}

	for _, f := range found.Card.Findings() {
		t.Errorf("the card: %+v", f)
	}

	options := live.Options{AllowSend: true, Text: text, Webhooks: webhook.NewReceiver(&c.Traffic)}
	defer options.Webhooks.Close()

	for _, at := range found.Card.Interfaces {
		target, err := client.ChooseTarget(found.Card, client.Preference{Binding: at.Binding, Version: at.Version})
		if err != nil {
			t.Fatal(err)
		}
		options.Targets = append(options.Targets, target)
	}

	live.Check(t.Context(), c, found, options, strict{t})
}

// BenchmarkTask times the example over a socket: from its file to a first answer, and each answer after that.
func BenchmarkTask(b *testing.B) {
	path, card := example(b)
	start := func(b *testing.B) (send func()) {
		agent, _ := open(b, path, card, longTimeLimit)
		c, err := a2aclient.NewFromEndpoints(b.Context(), []*a2a.AgentInterface{a2a.NewAgentInterface(serve(b, agent), a2a.TransportProtocolJSONRPC)})
		if err != nil {
			b.Fatal(err)
		}

		return func() {
			result, err := c.SendMessage(b.Context(), textRequest("To be, or not to be"))
			if task, _ := result.(*a2a.Task); task == nil || task.Status.State != a2a.TaskStateCompleted {
				b.Fatal(result, err)
			}
		}
	}

	b.Run("first", func(b *testing.B) {
		for b.Loop() {
			start(b)()
		}
	})

	b.Run("warm", func(b *testing.B) {
		send := start(b)
		send()
		for b.Loop() {
			send()
		}
	})
}
