package agents_test

import (
	"testing"

	"a2adesk/core/workbench/agents"
)

// search returns each match as its agent's name and the reason.
func (f *fixture) search(query string) []string {
	var matches []string
	for _, match := range f.Search(query) {
		matches = append(matches, match.Agent.Name()+": "+match.DescribeHits())
	}
	return matches
}

func TestSearchRanksNamesThenSkillsThenTagsThenDescriptions(t *testing.T) {
	f := newFixture(t)
	f.add(newCard("D", newSkill("s", "Book", "Finds a hotel")))
	f.add(newCard("C", newSkill("s", "Book", "Finds a hotel", "hotel")))
	f.add(newCard("B", newSkill("s", "Book", "", "hotel"), newSkill("t", "Rate a hotel", "")))
	f.add(newCard("Hotels", newSkill("s", "Hotel", "")))
	f.add(newCard("Hotel desk"))
	f.add(newCard("Flights", newSkill("s", "Fly", "")))

	assertEqual(t, "the matches", []string{
		"Hotels: name Hotels",
		"Hotel desk: name Hotel desk",
		"B: skill Rate a hotel",
		"C: tag hotel",
		"D: description of Book",
	}, f.search("hotel"))
}

func TestSearchNeedsEveryWordAndIgnoresCaseAndAccents(t *testing.T) {
	f := newFixture(t)
	trips := f.add(newCard("Trips", newSkill("book-room", "Réserver", "", "Hôtel")))
	f.add(newCard("Billing"))
	f.edit(trips.ID, func(r *agents.Record) { r.Nickname = "Mine" })

	for query, want := range map[string][]string{
		" ":             {"Mine: ", "Billing: "},
		"mine":          {"Mine: name Mine"},
		"trips":         {"Mine: name Trips"},
		"HOTEL reserv":  {"Mine: tag Hôtel, skill Réserver"},
		"book room":     {"Mine: skill Réserver"},
		"hotel billing": nil,
	} {
		assertEqual(t, "the matches for "+query, want, f.search(query))
	}

	want := []agents.Hit{{Field: agents.InTag, Text: "Hôtel", SkillID: "book-room"}}
	assertEqual(t, "the hits", want, f.Search("hotel")[0].Hits)
}

func TestSearchFollowsARefreshARenameAndARemoval(t *testing.T) {
	f := newFixture(t)
	server := startCardServer(t, cardPath, newCard("A", newSkill("s", "Old", "")))
	id := f.add(server.URL).ID
	assertEqual(t, "at first", []string{"A: skill Old"}, f.search("old"))

	server.serve(cardPath, newCard("A", newSkill("s", "New", "")))
	f.refresh(id)
	assertEqual(t, "the old skill", nil, f.search("old"))
	assertEqual(t, "the new skill", []string{"A: skill New"}, f.search("new"))

	f.edit(id, func(r *agents.Record) { r.Nickname = "Mine" })
	assertEqual(t, "the new name", []string{"Mine: name Mine"}, f.search("mine"))

	must(t, f.Remove(id))
	assertEqual(t, "after removal", nil, f.search("new"))
}

func TestAnAgentWithADamagedCardIsStillFoundByName(t *testing.T) {
	f := newFixture(t)
	id := f.add(newCard("Weather", newSkill("s", "Forecast", ""))).ID

	must(t, f.store.Bucket("cards").Put(id, []byte("{")))

	assertEqual(t, "by name", []string{"Weather: name Weather"}, f.search("weather"))
	assertEqual(t, "by skill", nil, f.search("forecast"))
}
