package catalog_test

import (
	"fmt"
	"strings"
	"testing"

	"a2adesk/core/connect/catalog"
	"a2adesk/core/spec/protocol"
)

func TestReferralsAreFoundWithFewFalseAlarms(t *testing.T) {
	const address = "https://hr.corp.test/.well-known/agent-card.json"
	text := func(content string) protocol.Part { return protocol.Part{Content: content} }
	data := func(content string) protocol.Part { return protocol.Part{Kind: protocol.DataPart, Content: content} }
	for _, test := range []struct {
		part protocol.Part
		want string
	}{
		{text("Ask (" + address + "), or " + address + "."), "hr.corp.test " + address},
		{text("Try [**HR**](" + address + ` "title").`), "HR " + address},
		{text("[https://bank.test](" + address + ")"), "hr.corp.test " + address},
		{text("请看" + address + "。"), "hr.corp.test " + address},
		{text("<http://u:p@[::1]:9/a/agentCard/v1.0?api-version=1&key=k>"), "[::1]:9/a http://[::1]:9/a/agentCard/v1.0?api-version=1"},
		{text("Here:\n```json\n" + inlineCard + "\n```"), "Inner pasted JSON"},
		{protocol.Part{Kind: protocol.LinkPart, Content: "https://a.test/1", MediaType: catalog.CardType}, "a.test/1 https://a.test/1"},
		{protocol.Part{Kind: protocol.FilePart, Content: "\ufeff" + inlineCard, Filename: "a.json"}, "Inner pasted JSON"},
		{data(`{"agents":[` + inlineCard + `,{"name":"HR","agent_card_url":"https://a.test/hr"}]}`), "Inner pasted JSON, HR https://a.test/hr"},
		{data(of(agent("A", "https://a.test/a"), entry("text/html", "B", "https://a.test/b"))), "A https://a.test/a"},

		{text("Cards are at https://agent.example.com/.well-known/agent-card.json, https://your-host/agent-card.json or https://{host}/agent-card.json"), ""},
		{text("See https://a.test/agent.json, https://a.test/agent-card.json.html and https://git.test/r/blob/main/agent-card.json"), ""},
		{data(`{"name":"A candidate","url":"https://cv.test","skills":["Go"],"cardUrl":"https://pay.test/card"}`), ""},
		{data(`{"agentCardUrl":"file:///agent-card.json","url":"agent-card.json"}`), ""},
		{protocol.Part{Kind: protocol.FilePart, Content: address, MediaType: "image/png"}, ""},
		{text(strings.Repeat(" ", 1<<20) + address), ""},
	} {
		var got []string
		for _, referral := range catalog.Referrals([]protocol.Part{test.part}) {
			got = append(got, referral.Name+" "+referral.Ref.String())
			if referral.Ref.Credentials() != nil {
				t.Errorf("%s holds credentials", referral.Ref)
			}
		}

		if strings.Join(got, ", ") != test.want {
			t.Errorf("%.200s: got %q", test.part.Content, got)
		}
	}
}

func TestReferralsAreBounded(t *testing.T) {
	parts := make([]protocol.Part, 1000)
	for i := range parts {
		parts[i].Content = fmt.Sprintf("https://a.test/%d/agent-card.json", i)
	}

	if got := len(catalog.Referrals(parts)); got != 20 {
		t.Errorf("got %d", got)
	}
}
