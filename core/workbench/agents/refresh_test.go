package agents_test

import (
	"context"
	"net/http"
	"os"
	"strings"
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/workbench/agents"
)

func TestAnOfflineAgentKeepsItsLastCard(t *testing.T) {
	f := newFixture(t)
	server := startAgent(t, "Weather")
	before := f.add(server.URL)

	server.Stop()
	after := f.refresh(before.ID)

	assertEqual(t, "the reach", agents.Offline, after.Reachability)
	assertEqual(t, "the fault", fault.Unreachable, codeOf(after.Fault))
	assertEqual(t, "still checking", false, after.Checking)
	assertEqual(t, "the time of the last fetch", before.Fetched, after.Fetched)
	assertEqual(t, "the card", "Weather", f.card(before.ID).Name)
}

func TestAnAgentThatAnswersWithoutACardIsFaultyUntilItRecovers(t *testing.T) {
	f := newFixture(t)
	server := startCardServer(t, cardPath, newCard("Weather"))
	id := f.add(server.URL).ID

	failures := map[string]func(){
		"a refusal":   func() { server.failWith(http.StatusForbidden) },
		"no card":     func() { server.failWith(http.StatusNotFound) },
		"broken JSON": func() { server.serve(cardPath, `{"name":`) },
	}

	for name, fail := range failures {
		fail()
		agent := f.refresh(id)
		assertEqual(t, "the reach with "+name, agents.Faulty, agent.Reachability)
		assertEqual(t, "a fault with "+name, true, agent.Fault != nil)
		assertEqual(t, "the card with "+name, "Weather", f.card(id).Name)

		server.serve(cardPath, newCard("Weather"))
		agent = f.refresh(id)
		assertEqual(t, "the reach after "+name, agents.Reachable, agent.Reachability)
		assertEqual(t, "the fault after "+name, "", codeOf(agent.Fault))
	}
}

func TestACancelledRefreshIsNotTheAgentsFault(t *testing.T) {
	f := newFixture(t)
	id := f.add(startAgent(t, "Weather").URL).ID

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	f.Refresh(ctx, id, false)

	agent := f.get(id)
	assertEqual(t, "the reach", agents.Reachable, agent.Reachability)
	assertEqual(t, "the fault", "", codeOf(agent.Fault))
	assertEqual(t, "still checking", false, agent.Checking)
}

func TestRefreshingAnUnchangedCardTakesOneRequestAndNoRevision(t *testing.T) {
	f := newFixture(t)
	server := startCardServer(t, legacyCardPath, newCard("Weather"))
	before := f.add(server.URL)

	server.serve(legacyCardPath, newCard("Weather"))
	after := f.refresh(before.ID)

	assertEqual(t, "the requests", legacyCardPath, server.requestedPaths())
	assertEqual(t, "the revision", before.Revision, after.Revision)
	assertEqual(t, "the versions", 1, after.VersionCount)
}

func TestRefreshLooksForACardThatHasMoved(t *testing.T) {
	const base = "/weather"

	tests := []struct {
		name      string
		newPath   string
		newName   string
		isTheSame bool
	}{
		{name: "within its address", newPath: base + legacyCardPath, newName: "Renamed", isTheSame: true},
		{name: "to the origin, with its name", newPath: cardPath, newName: "Weather", isTheSame: true},
		{name: "another agent at the origin", newPath: cardPath, newName: "Billing"},
	}

	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t)
			server := startCardServer(t, base+cardPath, newCard("Weather"))
			before := f.add(server.URL + base)

			server.serve(test.newPath, newCard(test.newName))
			after := f.refresh(before.ID)

			if test.isTheSame {
				assertEqual(t, "the reach", agents.Reachable, after.Reachability)
				assertEqual(t, "the name", test.newName, after.Name())
				assertEqual(t, "the card's URL", server.URL+test.newPath, after.CardURL)
				return
			}

			assertEqual(t, "the reach", agents.Faulty, after.Reachability)
			assertEqual(t, "the name", "Weather", after.Name())
			assertEqual(t, "the card's URL", before.CardURL, after.CardURL)
		})
	}
}

func TestADemoAgentIsFollowedToItsNewPort(t *testing.T) {
	f := newFixture(t)
	oldServer := startAgent(t, "Weather")
	newServer := startAgent(t, "Weather")

	id := f.add(oldServer.URL).ID
	oldServer.Stop()
	f.edit(id, func(r *agents.Record) {
		r.Demo = "weather"
		r.Ref = client.Ref{URL: newServer.URL}
	})

	agent := f.refresh(id)
	assertEqual(t, "the reach", agents.Reachable, agent.Reachability)
	assertEqual(t, "the card's URL", newServer.URL+cardPath, agent.CardURL)
	assertEqual(t, "the endpoint", newServer.URL+"/rpc", f.card(id).Interfaces[0].URL)
}

func TestRefreshReadsACardFileAgain(t *testing.T) {
	f := newFixture(t)
	path := writeCardFile(t, newCard("Old"))
	id := f.add(path).ID

	must(t, os.WriteFile(path, []byte(newCard("New")), 0o600))
	agent := f.refresh(id)
	assertEqual(t, "the name", "New", agent.Name())
	assertEqual(t, "the reach", agents.NotChecked, agent.Reachability)

	must(t, os.Remove(path))
	assertEqual(t, "the fault once it is gone", fault.CardNotFound, codeOf(f.refresh(id).Fault))
	assertEqual(t, "the last card", "New", f.card(id).Name)
}

func TestRefreshLeavesAPastedCardAsItIs(t *testing.T) {
	f := newFixture(t)
	id := f.add(newCard("Pasted")).ID

	f.Refresh(t.Context(), id, false)

	agent := f.get(id)
	assertEqual(t, "the fault", "", codeOf(agent.Fault))
	assertEqual(t, "the reach", agents.NotChecked, agent.Reachability)
	assertEqual(t, "the versions", []string{"Pasted"}, f.versionNames(id, 10))
}

func TestTheExtendedCardIsFetchedWhenSignedInAndIsNeverPublic(t *testing.T) {
	public := strings.Replace(newCard("Shop"), `"streaming":true`, `"extendedAgentCard":true`, 1)
	extended := jsondoc.MustParse(newCard("Shop", newSkill("refund", "Refund", "For staff"))).String()
	server := agenttest.Start(t, public, func(_ agenttest.Request, reply agenttest.Reply) {
		reply.Result(extended)
	})

	f := newFixture(t)
	id := f.add(server.URL).ID
	assertEqual(t, "calls while signed out", 0, len(server.Requests()))

	agent := f.add(server.URL + "?api_key=planted-key")
	assertEqual(t, "the fault", "", codeOf(agent.ExtendedFault))
	assertEqual(t, "calls once signed in", 1, len(server.Requests()))

	f.refresh(id)
	assertEqual(t, "calls after a routine refresh", 1, len(server.Requests()))
	assertEqual(t, "the skills", 1, len(f.card(id).Skills))

	f.Refresh(t.Context(), id, false)
	assertEqual(t, "calls after the user's refresh", 2, len(server.Requests()))

	publicCard, err := f.PublicCard(f.get(id))
	must(t, err)
	assertEqual(t, "the public skills", 0, len(publicCard.Skills))
	assertEqual(t, "the versions", 1, f.get(id).VersionCount)

	// An agent that is first added while signed in must not store its extended card as a version either.
	must(t, f.Remove(id))
	id = f.add(server.URL).ID
	assertEqual(t, "the skills when added again", 1, len(f.card(id).Skills))

	versions, err := f.CardVersions(id, 1)
	must(t, err)
	assertEqual(t, "the version's extended card", "", string(versions[0].Source.Extended))
}
