package agents_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench/agents"
)

func cardWithEndpoint(name, endpoint string) string {
	return strings.Replace(newCard(name), `"URL"`, `"`+endpoint+`"`, 1)
}

// refusal returns the code of the fault that a send to a saved agent would meet.
func (f *fixture) refusal(id string) fault.Code {
	f.t.Helper()

	_, err := client.ChooseTarget(f.card(id), f.get(id).Preference)
	return codeOf(fault.From(err))
}

func TestARefreshDoesNotLeadToAnotherAgent(t *testing.T) {
	f := newFixture(t)
	server := startCardServer(t, cardPath, cardWithEndpoint("Support", "/support"))
	id := f.add(server.URL + "/support").ID
	assertEqual(t, "the refusal at first", "", f.refusal(id))

	server.serve(cardPath, cardWithEndpoint("Billing", "/billing"))
	f.refresh(id)
	assertEqual(t, "the refusal after a refresh", client.OtherAgent, f.refusal(id))

	f.restart()
	assertEqual(t, "the refusal after a restart", client.OtherAgent, f.refusal(id))

	server.serve("/support"+cardPath, cardWithEndpoint("Support", "/support"))
	assertEqual(t, "the name once it has a card of its own", "Support", f.refresh(id).Name())
	assertEqual(t, "the refusal then", "", f.refusal(id))
}

func TestTwoAddressesWithOneCardKeepTheirOwnSettings(t *testing.T) {
	f := newFixture(t)
	server := startCardServer(t, cardPath, cardWithEndpoint("Billing", "/billing"))

	support := f.add(server.URL + "/support")
	f.edit(support.ID, func(r *agents.Record) { r.Preference.Endpoint = server.URL + "/support" })
	billing := f.add(server.URL)
	assertEqual(t, "the host's preference", client.Preference{}, billing.Preference)
	assertEqual(t, "the agent at the card's endpoint", billing.ID, f.add(server.URL+"/billing").ID)

	shared, err := agents.ReadSharedSettings(f.store.AgentSettings())
	must(t, err)

	_, isShared := shared.Match(billing.Ref, billing.CardURL)
	assertEqual(t, "whether a command finds settings for the host", false, isShared)
}

func TestAnAddressThatRedirectsToItsCardStaysUsable(t *testing.T) {
	f := newFixture(t)
	server := startCardServer(t, cardPath, cardWithEndpoint("Billing", "/billing"))
	short := httptest.NewServer(http.RedirectHandler(server.URL+cardPath, http.StatusFound))
	defer short.Close()

	id := f.add(short.URL + "/link").ID
	f.refresh(id)
	f.add(server.URL)
	f.restart()

	assertEqual(t, "the refusal", "", f.refusal(id))
}
