package team_test

import (
	"strings"
	"testing"

	"a2adesk/core/base/variable"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

// phrase is neither named nor shaped like a credential.
const phrase = "purple monkey dishwasher"

func (f *fixture) startWithSecret(environment, steps string) *team.Run {
	f.Helper()

	secret := variable.Variable{Name: "phrase", ReadSecret: func() (string, error) { return phrase, nil }}
	variablesFor := func(...string) *variable.Set { return variable.NewSet(nil).With(secret) }

	r, err := f.teams.Start(team.Order{
		Plan:        planOf(f, f.roster, steps, ""),
		Environment: team.Environment{Name: environment, VariablesFor: variablesFor},
		Roster:      f.roster,
	})
	f.must(err)
	return r
}

// rosterWith serves an agent at another origin than the fixture's.
func (f *fixture) rosterWith(a *agent) team.Roster {
	teamtest.Start(f, a)
	return team.FetchRoster(f.Context(), []team.Member{{Agent: a.URL}}, teamtest.NewFinder(f.client, nil))
}

func TestARetryTakesNoSecretToAnotherOrigin(t *testing.T) {
	first := &agent{Name: "Inn", Turns: turns{teamtest.Fails("No " + phrase)}}
	moved := &agent{Name: "Inn"}
	f := newFixture(t, first)

	r := f.startWithSecret("", `{agent: Inn, text: "Say {{phrase}}"}`)
	f.await(r, "failed: inn failed")
	assertReceived(t, first, "Say "+phrase)

	r.Retry("inn", f.rosterWith(moved))
	view := awaitIdle(t, r)
	assertContains(t, view.Steps[0].Note, "Start a new one")
	assertReceived(t, moved)

	if kept := f.stored() + view.Markdown(); strings.Contains(kept, "monkey") {
		t.Errorf("the secret is in %s", kept)
	}
}

func TestARetryStaysInItsRunsEnvironment(t *testing.T) {
	dev := &agent{Name: "Inn", Turns: turns{teamtest.Fails("No rooms"), teamtest.Says("Booked")}}
	live := &agent{Name: "Inn"}
	f := newFixture(t, dev)

	r := f.startWithSecret("dev", "{agent: Inn}")
	f.await(r, "failed: inn failed")
	r = f.restart(r)

	elsewhere := f.rosterWith(live)
	elsewhere[0].Environment = "live"
	r.Retry("inn", elsewhere)

	assertEqual(t, "the environment", "dev", f.await(r, "completed: inn completed").Environment)
	assertReceived(t, live)
}
