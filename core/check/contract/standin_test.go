package contract

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"a2adesk/core/base/finding"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/agenttest"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock"))
}

// bench is one agent under test, and the reporter of its trials.
type bench struct {
	*testing.T
	client *client.Client
	runs   *run.Manager
	card   *card.Card

	mu       sync.Mutex
	expected int
	trials   []finding.Trial
	// preference picks the interface that is checked.
	preference client.Preference
}

func newBench(t *testing.T, address string, credentials ...auth.Credential) *bench {
	t.Helper()
	b := &bench{T: t, client: client.New("test")}
	b.runs, _ = run.NewManager(b.client, nil)

	t.Cleanup(func() {
		b.runs.Close()
		b.client.Close()
	})

	found, err := b.client.Find(t.Context(), client.Ref{URL: address})
	b.card = found.Card
	if err == nil && credentials != nil {
		err = b.client.Accounts.For(b.card.Home).Lend(t.Context(), auth.Profile{Credentials: credentials})
	}
	if err != nil {
		t.Fatal(err)
	}

	return b
}

func (b *bench) Expect(trials int) { b.expected += trials }

func (b *bench) Report(trial finding.Trial) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.trials = append(b.trials, trial)
}

func (b *bench) check(ctx context.Context, options Options) []finding.Trial {
	b.Helper()
	target, _ := client.Choose(b.card, b.preference)

	b.expected = 0
	b.trials = nil
	options.Topic = "check"
	Check(ctx, b.runs, request.Recipient{Card: b.card, Target: target}, options, b)
	if b.expected != len(b.trials) {
		b.Errorf("expected %d trials, and got %d", b.expected, len(b.trials))
	}

	return b.trials
}

// verdicts lists the distinct ends of some trials: a rule, "passed" or "skipped".
func verdicts(trials []finding.Trial) string {
	seen := map[string]bool{}
	for _, trial := range trials {
		for _, found := range trial.Findings {
			seen[strings.TrimPrefix(found.Rule, "contract-")] = true
		}

		if trial.Skipped != "" {
			seen["skipped"] = true
		} else if len(trial.Findings) == 0 {
			seen["passed"] = true
		}
	}

	return strings.Join(slices.Sorted(maps.Keys(seen)), " ")
}

const (
	stayInput = `{"type":"object","required":["nights"],"properties":{
		"nights":{"type":"integer","minimum":1,"maximum":9,"default":2},"from":{"type":"string","format":"date"}}}`
	stayOutput = `{"type":"object","required":["total"],"properties":{"total":{"type":"number"}}}`
)

var stayCard = agenttest.WithSkill(`"inputSchema":` + stayInput + `,"outputSchema":` + stayOutput)

type behaviour func(agenttest.Reply)

func completes(parts string) behaviour {
	return func(r agenttest.Reply) {
		r.Stream(agenttest.Task("WORKING"), agenttest.Artifact("a", parts, false), agenttest.Status("COMPLETED", ""))
	}
}

func ends(state string) behaviour {
	return func(r agenttest.Reply) {
		r.Stream(agenttest.Task("WORKING"), agenttest.Status(state, agenttest.Text("No room")))
	}
}

func errs(code int) behaviour {
	return page(http.StatusOK, fmt.Sprintf(`{"jsonrpc":"2.0","id":"1","error":{"code":%d,"message":"No room"}}`, code))
}

func page(status int, body string) behaviour { return func(r agenttest.Reply) { r.Page(status, body) } }

func chats(r agenttest.Reply) {
	r.Result(`{"message":{"messageId":"m","role":"ROLE_AGENT","parts":[{"text":"Hm"}]}}`)
}

func hangs(r agenttest.Reply) {
	r.Stream(agenttest.Task("WORKING"))
	<-r.Gone
}

var works = completes(`[{"data":{"total":5}}]`)

// serve starts an agent that behaves in one way if its own schema passes the input, and otherwise in another.
func serve(t *testing.T, published, own string, valid, invalid behaviour) *agenttest.Agent {
	s := load(t, own)
	return agenttest.Start(t, published, func(request agenttest.Request, reply agenttest.Reply) {
		switch problems, _ := s.Validate(request.At("/params/message/parts/0/data"), nil); {
		case request.Method() == "CancelTask":
			reply.Result(`{"id":"t1","contextId":"c1","status":{"state":"TASK_STATE_CANCELED"}}`)
		case len(problems) == 0:
			valid(reply)
		default:
			invalid(reply)
		}
	})
}
