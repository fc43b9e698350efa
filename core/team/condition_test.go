package team_test

import (
	"fmt"
	"strings"
	"testing"

	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

// awaitIdle waits until no step of a run is working.
func awaitIdle(t testing.TB, r *team.Run) (view team.View) {
	t.Helper()
	teamtest.Eventually(t, "the run has nothing to do", func() bool {
		view = r.View()
		return !view.State.Active()
	})
	return view
}

func TestAConditionDecidesWhetherAStepRuns(t *testing.T) {
	const runs, skipped = "input-required", "skipped"
	const data = `{"ok":true,"bad":false,"n":10,"price":"9.50","word":"Rain or Snow",` +
		`"tags":["a",2],"none":null,"empty":[],"a/b":{"c":[1]}}`

	f := newFixture(t,
		&agent{Name: "Data", Turns: turns{teamtest.GivesData(data)}},
		&agent{Name: "Text", Turns: turns{teamtest.Says("No")}},
		&agent{Name: "Coded", Turns: turns{teamtest.Says(`{"n": 3}`)}},
		&agent{Name: "Broken", Turns: turns{teamtest.Fails("Out of order")}})

	cases := []struct{ when, want string }{
		{"data/ok", runs},
		{"data/bad", skipped},
		{"not data/bad", runs},
		{"!data/missing", runs},
		{"data/none", skipped},
		{"data/empty", skipped},
		{"data/bad == False", runs},
		{"data/ok = true", runs},
		{"data/ok != true", skipped},
		{"data/none == null", runs},
		{"data/n == 10.0", runs},
		{"data/n>9", runs},
		{"data/n < 10", skipped},
		{"data/n <= 10", runs},
		{"data/n >= 1e2", skipped},
		{"data/price < 10", runs},
		{"data/price == 9.5", runs},
		{"data/a~1b/c/0 == 1", runs},
		{`data/word == "rain or snow"`, runs},
		{"data/word == “Rain or Snow”", runs},
		{"data/word contains rain", runs},
		{"data/word contains sun", skipped},
		{"data/tags contains 2", runs},
		{"data/tags contains b", skipped},
		{"text", skipped},
		{"text == no", runs},
		{"text/$text contains N", runs},
		{"coded/n == 3", runs},
		{"broken/$state == failed", runs},
		{"broken/$state == completed", skipped},
		{"broken/ok", "blocked"},
		{"data/missing == 1", "failed: Its condition could not be tested: the result of data has no /missing"},
		{"data/word > 1", `failed: Its condition could not be tested: data/word is "Rain or Snow", which is not a number`},
	}

	steps := "{agent: Data}, {agent: Text}, {agent: Coded}, {agent: Broken}"
	for _, c := range cases {
		steps += fmt.Sprintf(", {ask: Well, when: %q}", c.when)
	}

	for i, p := range awaitIdle(t, f.start(steps, "")).Steps[4:] {
		if got := string(p.State) + ": " + p.Note; !strings.HasPrefix(got, cases[i].want) {
			t.Errorf("%s gives %q, not %q", p.When, got, cases[i].want)
		}
	}
}

func TestValuesAreTakenFromEarlierResults(t *testing.T) {
	taker := &agent{Name: "Taker", Input: `{"type":"object","properties":{"n":{"type":"integer"},"note":{"type":"string"}}}`}
	plain := &agent{Name: "Plain"}
	f := newFixture(t, &agent{Name: "Data", Turns: turns{teamtest.GivesData(`{"rows":[{"id":42}],"word":"x"}`)}}, taker, plain)
	r := f.start(`{id: taker, agent: Taker, skill: work, take: {n: data/rows/0/id, note: person}},
		{agent: Data}, {ask: Why, take: {Word: data/word}},
		{agent: Plain, take: {all: data}}, {id: gone, agent: Plain, take: {n: data/rows/1}},
		{id: unfit, agent: Taker, skill: work, take: {n: data/word}},
		{id: never, agent: Plain, when: not data/word}, {id: nor, agent: Plain, take: {n: never}}`, "")
	assertEqual(t, "the question", "Why\n\nWord: x", awaitIdle(t, r).Steps[1].Question)
	r.Answer("person", "Because")
	view := f.await(r, "partial: data completed, person completed, plain completed, "+
		"gone failed, unfit failed, never skipped, nor skipped, taker completed")
	assertReceived(t, taker, `Do the job | {"n":42,"note":"Because"}`)
	assertReceived(t, plain, "Do the job\n\n"+`all: {"rows":[{"id":42}],"word":"x"}`)
	assertContains(t, strings.Join(view.DescribeMissing(), "\n"),
		"the result of data has no /rows/1 to take", "the value taken from data/word does not fit")
}
