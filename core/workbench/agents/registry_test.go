package agents_test

import (
	"strings"
	"testing"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/spec/card"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench/agents"
)

func TestAddedAgentsSurviveARestartInTheirOrder(t *testing.T) {
	f := newFixture(t)
	server := startAgent(t, "Served")

	served := f.add(server.URL)
	file := f.add(writeCardFile(t, newCard("File")))
	pasted := f.add(newCard("Pasted"))
	f.edit(file.ID, func(r *agents.Record) { r.Nickname = "Renamed" })

	assertEqual(t, "the card's URL", server.URL+cardPath, served.CardURL)
	assertEqual(t, "the protocol", "1.0", served.Protocol)
	assertEqual(t, "the served agent's reach", agents.Reachable, served.Reachability)
	assertEqual(t, "the file's reach", agents.NotChecked, file.Reachability)
	assertEqual(t, "the pasted card's reach", agents.NotChecked, pasted.Reachability)

	server.Stop()
	f.restart()

	assertEqual(t, "the names", []string{"Served", "Renamed", "Pasted"}, f.names())
	assertEqual(t, "the stored card", "Served", f.card(served.ID).Name)
	assertEqual(t, "the reach after a restart", agents.NotChecked, f.get(served.ID).Reachability)
	assertEqual(t, "a listed agent's name", "Renamed", f.NameOf(file.ID, "Former"))
	assertEqual(t, "an unknown agent's name", "Former", f.NameOf("unknown", "Former"))
}

func TestAddingAnAgentAgainKeepsItsEntry(t *testing.T) {
	f := newFixture(t)
	server := startAgent(t, "Weather")

	first := f.add(server.URL)
	f.edit(first.ID, func(r *agents.Record) {
		r.Nickname = "Mine"
		r.PublicOnly = true
	})

	viaLocalhost := strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	for _, address := range []string{server.URL, server.URL + "/", server.URL + cardPath, viaLocalhost} {
		again := f.add(address)

		assertEqual(t, "the id for "+address, first.ID, again.ID)
		assertEqual(t, "the address for "+address, server.URL, again.Ref.URL)
		assertEqual(t, "the card's account for "+address, first.AccountID(), f.card(first.ID).AccountID)
	}

	assertEqual(t, "the names", []string{"Mine"}, f.names())
	assertEqual(t, "PublicOnly, once the user has given the address", false, f.get(first.ID).PublicOnly)
}

func TestEachPastedCardIsAnAgentWithItsOwnAccount(t *testing.T) {
	f := newFixture(t)

	first := f.add(newCard("Twin"))
	second := f.add(newCard("Twin"))

	assertEqual(t, "the names", []string{"Twin", "Twin"}, f.names())
	assertEqual(t, "the first card's account", first.AccountID(), f.card(first.ID).AccountID)
	if first.AccountID() == second.AccountID() {
		t.Errorf("both have the account %q", first.AccountID())
	}
}

func TestMatchFindsAnAgentByWhereItsCardComesFrom(t *testing.T) {
	f := newFixture(t)
	server := startAgent(t, "Served")
	path := writeCardFile(t, newCard("File"))

	f.add(newCard("Pasted"))
	f.add(server.URL)
	f.add(path)

	viaLocalhost := strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	tests := []struct {
		name    string
		ref     client.Ref
		cardURL string
		want    string
	}{
		{name: "its address", ref: client.Ref{URL: server.URL}, want: "Served"},
		{name: "localhost", ref: client.Ref{URL: viaLocalhost}, want: "Served"},
		{name: "its card's URL", cardURL: server.URL + cardPath, want: "Served"},
		{name: "its file", ref: client.Ref{File: path}, want: "File"},
		{name: "another path", ref: client.Ref{URL: server.URL + "/other"}},
		{name: "a pasted card", ref: client.Ref{Pasted: newCard("Pasted")}},
		{name: "nothing"},
	}

	for _, test := range tests {
		agent, found := f.Match(test.ref, test.cardURL)
		assertEqual(t, test.name, test.want, agent.Name())
		assertEqual(t, test.name+" is found", test.want != "", found)
	}
}

func TestAFailedAddStoresNothing(t *testing.T) {
	f := newFixture(t)

	stopped := startAgent(t, "Stopped")
	empty := startCardServer(t, "/elsewhere", "")
	stopped.Stop()

	for address, want := range map[string]fault.Code{
		stopped.URL: fault.Unreachable,
		empty.URL:   fault.CardNotFound,
		`{"name":`:  fault.CardInvalid,
	} {
		_, err := f.Add(t.Context(), parseRef(t, address))
		assertEqual(t, "the fault for "+address, want, codeOf(fault.From(err)))
	}

	assertEqual(t, "the names", nil, f.names())
	assertEqual(t, "stored keys", 0, f.storedKeys())
}

func TestAChangeThatCannotBeStoredIsNotListed(t *testing.T) {
	f := newFixture(t)
	agent := f.add(newCard("Weather"))

	onFullDisk := func(name string) kv.Bucket { return fullBucket{f.store.Bucket(name)} }

	var err error
	f.Registry, err = agents.NewRegistry(f.client, onFullDisk, f.store.AgentSettings())
	must(t, err)

	_, err = f.Add(t.Context(), parseRef(t, newCard("Another")))
	assertErrorHas(t, err, "no space left")

	err = f.Edit(agent.ID, func(r *agents.Record) { r.Nickname = "Mine" })
	assertErrorHas(t, err, "no space left")

	assertEqual(t, "the names", []string{"Weather"}, f.names())
}

func TestACredentialInAnAddressIsNotStoredWithTheAgent(t *testing.T) {
	f := newFixture(t)
	server := startAgent(t, "Weather")

	agent := f.add(server.URL + "?api_key=planted-key")

	for _, name := range []string{"agents", "cards"} {
		stored, err := f.store.Bucket(name).Get(agent.ID)
		must(t, err)

		if len(stored) == 0 || strings.Contains(string(stored), "planted-key") {
			t.Errorf("the bucket %s holds %s", name, stored)
		}
	}

	assertEqual(t, "signed in", true, f.client.Accounts.For(agent.AccountID()).Profile().SignedIn())
}

func TestRemoveDeletesAllOfOneAgent(t *testing.T) {
	f := newFixture(t)

	kept := f.add(newCard("Kept"))
	keysBefore := f.storedKeys()

	server := startCardServer(t, cardPath, newCard("Old"))
	removed := f.add(server.URL)
	server.serve(cardPath, newCard("New"))
	f.refresh(removed.ID)

	must(t, f.Remove(removed.ID))

	assertEqual(t, "the names", []string{"Kept"}, f.names())
	assertEqual(t, "stored keys", keysBefore, f.storedKeys())
	assertEqual(t, "the other's versions", []string{"Kept"}, f.versionNames(kept.ID, 10))

	// A view may still hold its id, and must not bring it back.
	assertErrorHas(t, f.Edit(removed.ID, func(*agents.Record) {}), "has been removed")
	assertErrorHas(t, f.AttachSchemas(removed.ID, "s", func(*agents.Schemas) {}), "has been removed")
	assertErrorHas(t, f.FetchSchemas(t.Context(), removed.ID), "has been removed")
	f.Refresh(t.Context(), removed.ID, false)

	f.restart()
	assertEqual(t, "the names after a restart", []string{"Kept"}, f.names())
}

func TestEachChangeIsPublishedAndLeavesEarlierListsAlone(t *testing.T) {
	f := newFixture(t)
	changes := event.NewInbox[agents.Changed](f.client.Events)

	agent := f.add(newCard("Weather"))
	assertEqual(t, "events for an add", 1, len(changes.Take()))

	earlier := f.List()

	f.edit(agent.ID, func(r *agents.Record) { r.Nickname = "Mine" })
	assertEqual(t, "events for an edit", 1, len(changes.Take()))

	must(t, f.Remove(agent.ID))
	assertEqual(t, "events for a removal", 1, len(changes.Take()))

	assertEqual(t, "the name in the earlier list", "Weather", earlier[0].Name())
}

const (
	cardsSchema = `{"type":"object","required":["city"]}`
	usersSchema = `{"type":"object","required":["town"]}`
)

func TestAnAttachedSchemaReplacesTheCardsUntilItIsRemoved(t *testing.T) {
	f := newFixture(t)
	text := agenttest.WithSkill(`"inputSchema":` + cardsSchema + `,"outputSchema":` + cardsSchema)
	server := startCardServer(t, cardPath, text)

	before := f.add(server.URL)
	id := before.ID

	assertAttached := func(when string) {
		t.Helper()

		skill := f.card(id).Skill("s")
		assertEqual(t, "the input "+when, usersSchema, skill.Input.Doc.String())
		assertEqual(t, "its origin "+when, card.Attached, skill.Input.Origin)
		assertEqual(t, "the output "+when, cardsSchema, skill.Output.Doc.String())
	}

	f.attachInput(id, "s", jsondoc.MustParse(usersSchema))
	assertAttached("at once")
	assertEqual(t, "the revision", before.Revision+1, f.get(id).Revision)
	assertEqual(t, "the versions", 1, f.get(id).VersionCount)

	server.serve(cardPath, strings.Replace(text, "Stand-in", "Renamed", 1))
	assertEqual(t, "the new name", "Renamed", f.refresh(id).Name())
	assertAttached("after the card has changed")

	f.restart()
	assertAttached("after a restart")

	public, err := f.PublicCard(f.get(id))
	must(t, err)
	assertEqual(t, "the public card's input", cardsSchema, public.Skill("s").Input.Doc.String())

	f.attachInput(id, "s", nil)
	assertEqual(t, "the input once it is removed", cardsSchema, f.card(id).Skill("s").Input.Doc.String())
}

func TestAttachingChangesOneSchemaOfOneSkill(t *testing.T) {
	f := newFixture(t)
	id := f.add(newCard("Pair", newSkill("a", "A", ""), newSkill("b", "B", ""))).ID

	f.attachInput(id, "a", jsondoc.MustParse(usersSchema))
	earlier := f.get(id)

	must(t, f.AttachSchemas(id, "a", func(s *agents.Schemas) { s.Output = jsondoc.MustParse(cardsSchema) }))

	skill := f.card(id).Skill("a")
	assertEqual(t, "the input", usersSchema, skill.Input.Doc.String())
	assertEqual(t, "the output", cardsSchema, skill.Output.Doc.String())

	if f.card(id).Skill("b").Input != nil {
		t.Error("the other skill has an input schema")
	}
	if earlier.Attached["a"].Output != nil {
		t.Error("an earlier copy of the agent was changed")
	}
}

func TestWithAttachedKeepsTheMediaTypeAndLeavesTheOriginalAlone(t *testing.T) {
	input := card.NewContract(jsondoc.MustParse(cardsSchema), card.Inline)
	input.MediaType = "application/x-trip+json"
	original := client.Found{Card: &card.Card{Skills: []card.Skill{{ID: "s", Input: input}}}}

	record := agents.Record{Attached: map[string]agents.Schemas{"s": {Input: jsondoc.MustParse(usersSchema)}}}
	amended := record.WithAttachedSchemas(original).Card.Skills[0].Input

	assertEqual(t, "the schema", usersSchema, amended.Doc.String())
	assertEqual(t, "the media type", input.MediaType, amended.MediaType)
	assertEqual(t, "the original's schema", cardsSchema, original.Card.Skills[0].Input.Doc.String())
}
