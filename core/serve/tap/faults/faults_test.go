package faults_test

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/connect/client"
	"a2adesk/core/serve/tap/faults"
	"a2adesk/core/serve/tap/relay"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

const billingCard = `{"name":"Billing","url":"http://localhost:1","protocolVersion":"0.3.0","skills":[
{"id":"refund","name":"Refund","tags":["refund"],"inputSchema":{"type":"object","required":["amount"]}},
{"id":"invoice","name":"Find an invoice","tags":["invoice"],"inputSchema":{"type":"object","required":["number"]}}]}`

func agents(t rapid.TB) []*relay.Agent {
	parsed, err := card.Read(card.Source{Data: []byte(billingCard)})
	if err != nil {
		t.Fatal(err)
	}

	found := client.Found{Card: parsed}
	return []*relay.Agent{{Name: "Billing", Found: found}, {Name: "EU/West: 2", Found: found}}
}

func rulesOf(t rapid.TB, text string) ([]faults.Rule, error) {
	typed, err := faults.Parse(text)
	if err != nil {
		return nil, err
	}

	return typed.For(agents(t))
}

func TestTypedFaults(t *testing.T) {
	for text, want := range map[string]string{
		"hang":                                    "Billing A hang; EU/West: 2 A hang",
		"billing:503":                             "Billing HTTP 503",
		" Billing : HTTP 503 , First = 2, ":       "Billing HTTP 503, for the first 2 calls",
		"Billing:retry-after=1.5s,http=429":       "Billing HTTP 429 with Retry-After 2s",
		"Billing/find an invoice:delay=2 seconds": "Billinginvoice A delay of 2s",
		"EU/West: 2/refund:cut":                   "EU/West: 2refund A cut after 1 event",
		"Billing:error=task_not_found,polls":      "Billing TaskNotFoundError, for every poll",
		"Billing:error=-32602,first=1":            "Billing InvalidParamsError, for the first call",
		"":                                        "It does not say what goes wrong",
		"Billing:200":                             "An HTTP error's status is from 400 to 599, not 200",
		"delay=2":                                 `"2" is not a length of time with its unit, such as 30s, 5m or 2d`,
		"delay=2d":                                "A fault's time can be a day at most",
		"hang,first=0":                            `first takes a whole number from 1 up, not "0"`,
		"hang,cut":                                "It names two faults",
		"hang,retry-after=1":                      "retry-after goes with an HTTP error, such as 429 or 503",
		"slow":                                    `There is no fault or option "slow"`,
		"error=Oops":                              `There is no protocol error "Oops"`,
		"Bills:hang":                              `The tap has no agent named "Bills"`,
		"Billing/pay:hang":                        `Billing has no skill "pay"`,
		"Billing/refund:hang,polls":               "A poll does not say which skill it is for",
	} {
		rules, err := rulesOf(t, text)

		var got []string
		for _, rule := range rules {
			got = append(got, rule.Agent+rule.Skill+" "+rule.String())
		}
		if err != nil {
			got = []string{err.Error()}
		}

		if strings.Join(got, "; ") != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func callWith(t rapid.TB, members string) *relay.Call {
	agent := agents(t)[0]
	body := `{"jsonrpc":"2.0","id":1,"method":"message/send","params":{"message":{` + members + `}}}`

	return &relay.Call{Agent: agent, Target: client.AllTargets(agent.Card)[0], Operation: protocol.Send, Body: body}
}

func TestAFaultFindsItsSkill(t *testing.T) {
	var set faults.Set
	set.Replace([]faults.Rule{{Agent: "Billing", Skill: "refund", Kind: faults.Hang}})

	for members, want := range map[string]bool{
		`"metadata":{"skillId":"refund"},"parts":[{"text":"an invoice"}]`: true,
		`"metadata":{"skillId":"invoice"},"parts":[{"text":"a refund"}]`:  false,
		`"parts":[{"data":{"amount":1}}]`:                                 true,
		`"parts":[{"data":{"number":1}},{"text":"a refund"}]`:             false,
		`"parts":[{"data":{"number":1,"amount":1}},{"text":"a refund"}]`:  true,
		`"parts":[{"text":"I want a refund"}]`:                            true,
		`"parts":[{"text":"Hello"}]`:                                      false,
		`"taskId":"t","parts":[{"text":"I want a refund"}]`:               false,
		`broken`: false,
	} {
		if got := set.Direct(callWith(t, members)).Hangs; got != want {
			t.Errorf("%s: got %t", members, got)
		}
	}
}

func TestLimitedRulesTakeTurnsExactlyUnderConcurrency(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const callers, callsEach = 8, 10
		limits := rapid.SliceOfN(rapid.IntRange(1, 50), 1, 4).Draw(t, "limits")

		var rules []faults.Rule
		for i, first := range limits {
			rules = append(rules, faults.Rule{Agent: "Billing", Kind: faults.HTTPError, Status: 500 + i, First: first})
		}

		var set faults.Set
		set.Replace(rules)

		call := callWith(t, "")
		seen := make([]atomic.Int64, len(limits))

		var all sync.WaitGroup
		for range callers {
			all.Go(func() {
				for range callsEach {
					if reply := set.Direct(call).Reply; reply != nil {
						seen[reply.Status-500].Add(1)
					}
					set.Replace(rules)
				}
			})
		}
		all.Wait()

		left := callers * callsEach
		for i, first := range limits {
			want := min(first, left)
			left -= want

			if got := int(seen[i].Load()); got != want || set.Hits()[i] != want {
				t.Fatalf("rule %d applied %d times and counted %d, want %d", i, got, set.Hits()[i], want)
			}
		}
	})
}

func TestARuleThatIsSwitchedOnAgainStartsAfresh(t *testing.T) {
	on := faults.Rule{Agent: "Billing", Kind: faults.Hang, First: 1}
	off := on
	off.IsOff = true

	var set faults.Set
	var hangs []bool
	for _, rule := range []faults.Rule{on, on, off, on} {
		set.Replace([]faults.Rule{rule})
		hangs = append(hangs, set.Direct(callWith(t, "")).Hangs)

		if set.Hits()[0] != 1 {
			t.Errorf("the hits are %v", set.Hits())
		}
	}

	if !slices.Equal(hangs, []bool{true, false, false, true}) {
		t.Errorf("got %v", hangs)
	}
}
