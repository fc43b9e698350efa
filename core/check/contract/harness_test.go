package contract

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"a2adesk/core/base/finding"
	"a2adesk/core/base/jsondoc"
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

// harness is one agent under test, and the reporter of its trials.
type harness struct {
	*testing.T
	client *client.Client
	runs   *run.Manager
	card   *card.Card

	mu       sync.Mutex
	expected int
	calls    int
	trials   []finding.Trial
	// preference picks the interface that is checked.
	preference client.Preference
}

func newHarness(t *testing.T, address string, credentials ...auth.Credential) *harness {
	t.Helper()
	h := &harness{T: t, client: client.New("test")}
	h.runs, _ = run.NewManager(h.client, nil)

	t.Cleanup(func() {
		h.runs.Close()
		h.client.Close()
	})

	found, err := h.client.FindCard(t.Context(), client.Ref{URL: address})
	h.card = found.Card
	if err == nil && credentials != nil {
		err = h.client.Accounts.For(h.card.AccountID).UseTemporarily(t.Context(), auth.Profile{Credentials: credentials})
	}
	if err != nil {
		t.Fatal(err)
	}

	return h
}

func (h *harness) Expect(trials int) { h.expected += trials }

func (h *harness) Report(trial finding.Trial) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.trials = append(h.trials, trial)
}

func (h *harness) check(ctx context.Context, options Options) []finding.Trial {
	h.Helper()
	target, _ := client.ChooseTarget(h.card, h.preference)

	h.expected = 0
	h.trials = nil
	h.calls = 0

	// No limit on time is reached by accident, however slow the machine.
	options.TaskTimeout = cmp.Or(options.TaskTimeout, time.Hour)
	options.Budget.Time = cmp.Or(options.Budget.Time, time.Hour)
	options.Topic = "check"
	options.OnCall = func() { h.calls++ }

	Check(ctx, h.runs, request.Recipient{Card: h.card, Target: target}, options, h)
	if h.expected != len(h.trials) {
		h.Errorf("expected %d trials, and got %d", h.expected, len(h.trials))
	}

	return h.trials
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

// withSecondSkill repeats a card's skill under the id "other".
func withSecondSkill(text string) string {
	doc := jsondoc.MustParse(text)
	skill := doc.At("/skills/0")

	return doc.With("skills", jsondoc.NewArray(skill, skill.With("id", jsondoc.NewString("other")))).String()
}

type behaviour func(agenttest.Reply)

func completes(parts string) behaviour {
	return func(r agenttest.Reply) {
		r.Stream(agenttest.Task("WORKING"), agenttest.Artifact("a", parts, false), agenttest.Status("COMPLETED", ""))
	}
}

func ends(state string) behaviour { return endsSaying(state, "No room") }

func endsSaying(state, text string) behaviour {
	return func(r agenttest.Reply) {
		r.Stream(agenttest.Task("WORKING"), agenttest.Status(state, agenttest.TextParts(text)))
	}
}

func errs(code int) behaviour {
	return page(http.StatusOK, fmt.Sprintf(`{"jsonrpc":"2.0","id":"1","error":{"code":%d,"message":"No room"}}`, code))
}

func page(status int, body string) behaviour {
	return func(r agenttest.Reply) { r.Respond(status, body) }
}

func chats(r agenttest.Reply) {
	r.Result(`{"message":{"messageId":"m","role":"ROLE_AGENT","parts":[{"text":"Hm"}]}}`)
}

func hangs(r agenttest.Reply) {
	r.Stream(agenttest.Task("WORKING"))
	<-r.Disconnected
}

var (
	works      = completes(`[{"data":{"total":5}}]`)
	wrongTotal = completes(`[{"data":{"total":"5"}}]`)
)

// serve starts an agent that behaves in one way if its own schema passes the input, and otherwise in another.
func serve(t *testing.T, published, own string, valid, invalid behaviour) *agenttest.Agent {
	s := load(t, own)
	return agenttest.Start(t, published, func(request agenttest.Request, reply agenttest.Reply) {
		problems, _ := s.Validate(request.At("/params/message/parts/0/data"), nil)

		switch {
		case request.Method() == "CancelTask":
			reply.Result(`{"id":"t1","contextId":"c1","status":{"state":"TASK_STATE_CANCELED"}}`)
		case len(problems) == 0:
			valid(reply)
		default:
			invalid(reply)
		}
	})
}
