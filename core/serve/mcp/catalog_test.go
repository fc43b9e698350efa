package mcp

import (
	"net/http"
	"strings"
	"testing"

	"a2adesk/core/base/finding"
	"a2adesk/core/check/live"
	"a2adesk/core/check/static"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/official"
)

// strict fails the test at any error or warning, except those of one rule.
type strict struct {
	t           *testing.T
	allowedRule string
}

func (strict) Expect(int) {}

func (s strict) Report(trial finding.Trial) {
	for _, f := range trial.Findings {
		if f.Severity != finding.Info && f.Rule != s.allowedRule {
			s.t.Errorf("%s %s: %s: %s", trial.Subject, f.Pointer, f.Rule, f.Message)
		}
	}
}

func (b *bridged) card() *card.Card {
	_, served := official.Fetch(b.t, http.MethodGet, b.url+card.WellKnownPaths[0], "")
	read, err := card.Read(card.Source{Data: []byte(served)})
	if err != nil {
		b.t.Fatal(err)
	}
	return read
}

func wantCleanCard(t *testing.T, b *bridged) {
	for _, trial := range static.Check(b.card()) {
		strict{t: t}.Report(trial)
	}
}

func TestToolsBecomeSkillsAsTheyWereSpelt(t *testing.T) {
	onEachTransport(t, func(t *testing.T, b *bridged) {
		served := b.card()
		if served.Name != "Toolbox" || served.Version != "2.1.0" || served.Skills[len(served.Skills)-1].ID != "wait" {
			t.Errorf("the card is %s", served.Doc)
		}

		skill := `{"id":"addNumbers","name":"Adder","description":"Adds up.","tags":["add","numbers"],` +
			`"inputSchema":` + sumFields + `,"outputSchema":` + sumResult + `}`
		if got := served.Doc.At("/skills/0").String(); got != skill {
			t.Errorf("got %s\nwant %s", got, skill)
		}

		wantCleanCard(t, b)
		_, reply := official.Fetch(t, http.MethodPost, b.url,
			`{"jsonrpc":"2.0","id":1,"method":"SendMessage","params":{"message":{"messageId":"m","role":"ROLE_USER",
			"metadata":{"skillId":"addNumbers"},"parts":[{"data":{"z":1,"a":2}}]}}}`, "A2A-Version: 1.0", "Content-Type: application/json")
		if !strings.Contains(reply, `{"z":1,"a":2,"exact":12345678901234567890.10}`) {
			t.Errorf("the result was respelt: %s", reply)
		}
	})
}

func TestTheCardFollowsTheTools(t *testing.T) {
	onEachTransport(t, func(t *testing.T, b *bridged) {
		b.expect("grow", "{}", "COMPLETED | grown")
		<-b.changes
		if b.card().Skill("zebra") == nil || b.agent.CurrentCard() == b.agent.Card {
			t.Error("the new tool is not on the card")
		}
		b.expect("zebra", "stripes", "COMPLETED | stripes")
	})
}

func TestTheBridgePassesTheLiveChecks(t *testing.T) {
	c := client.New("test")
	defer c.Close()

	found, err := c.FindCard(t.Context(), client.Ref{URL: start(t, command("sound")).url})
	if err != nil {
		t.Fatal(err)
	}

	options := live.Options{AllowSend: true, Webhooks: webhook.NewReceiver(&c.Traffic)}
	defer options.Webhooks.Close()

	for _, at := range found.Card.Interfaces {
		target, err := client.ChooseTarget(found.Card, client.Preference{Binding: at.Binding, Version: at.Version})
		if err != nil {
			t.Fatal(err)
		}
		options.Targets = append(options.Targets, target)
	}

	for _, draft := range []struct{ skillID, text, allowedRule string }{
		{},
		{skillID: "addNumbers"},
		{skillID: "addNumbers", text: "asks for more"},
		{skillID: "gallery"},
		{skillID: "complain", allowedRule: "live-result"},
		{text: "fits nothing", allowedRule: "live-result"},
	} {
		options.SkillID = draft.skillID
		options.Text = draft.text
		live.Check(t.Context(), c, found, options, strict{t: t, allowedRule: draft.allowedRule})
	}
}
