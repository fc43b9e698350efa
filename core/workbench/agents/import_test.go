package agents_test

import (
	"testing"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench/agents"
)

func candidateAt(address string) agents.Candidate {
	return agents.Candidate{Ref: client.Ref{URL: address}}
}

func inlineCandidate(identifier, name string, skills ...string) agents.Candidate {
	return agents.Candidate{
		Ref:        client.Ref{Pasted: newCard(name, skills...)},
		Identifier: identifier,
		CardName:   name,
	}
}

func TestImportAddsNewAgentsInTheirOrder(t *testing.T) {
	f := newFixture(t)
	listed := startAgent(t, "Listed")
	served := startAgent(t, "Served")
	stopped := startAgent(t, "Stopped")

	stopped.Stop()
	f.add(listed.URL)

	renamed := candidateAt(served.URL)
	renamed.Nickname = "Renamed"
	sameName := inlineCandidate("urn:inline", "Inline")
	sameName.Nickname = "Inline"

	candidates := []agents.Candidate{renamed, candidateAt(stopped.URL), candidateAt(listed.URL), sameName}
	reports := make([]int, len(candidates))
	outcomes := f.Import(t.Context(), candidates, func(index int, _ agents.Outcome) { reports[index]++ })

	var added []bool
	var faults []fault.Code
	for _, outcome := range outcomes {
		added = append(added, outcome.Added)
		faults = append(faults, codeOf(outcome.Fault))
	}

	assertEqual(t, "added", []bool{true, false, false, true}, added)
	assertEqual(t, "the faults", []fault.Code{"", fault.Unreachable, "", ""}, faults)
	assertEqual(t, "the reports", []int{1, 1, 1, 1}, reports)
	assertEqual(t, "the id of one that failed", "", outcomes[1].Agent.ID)
	assertEqual(t, "a nickname that is the card's name", "", outcomes[3].Agent.Nickname)
	assertEqual(t, "the names", []string{"Listed", "Renamed", "Inline"}, f.names())

	f.restart()
	assertEqual(t, "the names after a restart", []string{"Listed", "Renamed", "Inline"}, f.names())
	assertEqual(t, "an imported card", "Served", f.card(outcomes[0].Agent.ID).Name)
}

func TestImportAddsAnAgentOnceHoweverItIsNamed(t *testing.T) {
	f := newFixture(t)
	server := startAgent(t, "Weather")

	candidates := []agents.Candidate{
		candidateAt(server.URL),
		candidateAt(server.URL + cardPath),
		candidateAt(server.URL + "/rpc"), // The card at the origin lists this endpoint.
	}
	outcomes := f.Import(t.Context(), candidates, nil)

	assertEqual(t, "the names", []string{"Weather"}, f.names())
	for i, outcome := range outcomes {
		assertEqual(t, "the agent for "+candidates[i].Ref.URL, f.List()[0].ID, outcome.Agent.ID)
	}
}

func TestImportDoesNotTakeTheOriginsCardForAnotherAgent(t *testing.T) {
	f := newFixture(t)
	server := startAgent(t, "Weather")

	outcomes := f.Import(t.Context(), []agents.Candidate{candidateAt(server.URL + "/billing")}, nil)

	assertEqual(t, "it failed", true, outcomes[0].Fault != nil)
	assertEqual(t, "stored keys", 0, f.storedKeys())
}

func TestAnInlineCardIsListedByItsEntryOrByItsContent(t *testing.T) {
	f := newFixture(t)
	f.Import(t.Context(), []agents.Candidate{inlineCandidate("urn:a", "Imported")}, nil)
	f.add(jsondoc.Indent(newCard("Pasted")))

	skill := newSkill("new", "New", "")
	tests := []struct {
		name      string
		candidate agents.Candidate
		want      string
	}{
		{"its entry, with a changed card", inlineCandidate("urn:a", "Imported", skill), "Imported"},
		{"its identifier, for another name", inlineCandidate("urn:a", "Other"), ""},
		{"the same card in another entry", inlineCandidate("urn:b", "Pasted"), "Pasted"},
		{"the same name on another card", inlineCandidate("urn:b", "Pasted", skill), ""},
	}

	for _, test := range tests {
		listed := f.MatchCandidates([]agents.Candidate{test.candidate})
		assertEqual(t, test.name, test.want, listed[0].Name())
	}
}
