package team_test

import (
	"cmp"
	"testing"

	"a2adesk/core/serve/demo"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

// builtIn returns a fixture with a built-in team's roster, after any change to the team.
func builtIn(t *testing.T, name string, change func(*team.Team)) (*fixture, team.Team) {
	t.Helper()
	server := teamtest.Serve(t, 0, demo.Speed(50).Agents()...)
	f := newFixture(t)
	loaded, err := team.Load(team.DemoPrefix + name)
	f.must(err)
	if change != nil {
		change(&loaded)
	}

	f.roster = team.FetchRoster(t.Context(), loaded.Members, teamtest.NewFinder(f.client, server.URLForPath))
	return f, loaded
}

func (f *fixture) ask(t team.Team, request string) *team.Run {
	f.Helper()
	r, err := f.teams.Start(team.Order{Team: t.Name, Plan: team.DraftPlan(t, f.roster, cmp.Or(request, t.Request), nil), Roster: f.roster})
	f.must(err)
	return r
}

func TestBuiltInTeamsAreSound(t *testing.T) {
	for _, name := range team.BuiltInNames {
		f, loaded := builtIn(t, name, nil)
		plan := team.DraftPlan(loaded, f.roster, loaded.Request, nil)
		assertContains(t, explain(plan.Check(f.roster)), "")
		if len(loaded.Steps) == 0 {
			assertEqual(t, "overlaps in "+name, nil, f.roster.DescribeOverlaps(loaded))
		}

		saved := loaded.WithPlan(plan, f.roster).YAML()
		assertEqual(t, "the saved plan", saved, parse(t, saved).YAML())
	}
}

func TestTheTripPlanFollowsTheMembers(t *testing.T) {
	hostel := &agent{Name: "Hostel"}
	teamtest.Start(t, hostel)
	for _, c := range []struct {
		name, request string
		change        func(*team.Team)
		want          []string
	}{
		{"as it is", "", nil, []string{"Weather forecast", "Flights search-flights", "Hotels search-hotels"}},
		{"one wish", "Will it rain in Oslo?", nil, []string{"Weather forecast"}},
		{"one refusal", "Plan a trip to Oslo without a hotel", nil, []string{"Weather forecast", "Flights search-flights"}},
		{"no card's words", "Oslo for two", nil, []string{"Weather forecast", "Flights search-flights", "Hotels search-hotels"}},
		{
			"with a car", "Oslo for two, with a rental car", nil,
			[]string{"Weather forecast", "Flights search-flights", "Hotels search-hotels", "Car rental search-cars"},
		},
		{
			"with another inn", "Plan a trip to Oslo, with a hostel", func(t *team.Team) { t.Members[2].Agent = hostel.URL },
			[]string{"Weather forecast", "Flights search-flights", "Hostel work"},
		},
	} {
		f, loaded := builtIn(t, "trip", c.change)
		var got []string
		for _, step := range team.DraftPlan(loaded, f.roster, cmp.Or(c.request, loaded.Request), nil).Steps {
			got = append(got, step.Agent+" "+step.Skill)
		}
		assertEqual(t, c.name, append(c.want, "Itinerary make-itinerary"), got)
	}
}

func TestTheTripComesBackAsOneAnswer(t *testing.T) {
	t.Parallel()
	f, loaded := builtIn(t, "trip", nil)
	view := awaitIdle(t, f.ask(loaded, ""))
	assertEqual(t, "the run", "completed: weather completed, flights completed, hotels completed, itinerary completed", outline(view))
	assertContains(t, view.Markdown(), "# Plan a trip to Seattle next week", "completed*\n\n## Itinerary", "## Flights", "## Hotels")
}

func TestATicketGoesToAPersonOnlyIfTheRunbookFails(t *testing.T) {
	t.Parallel()
	f, loaded := builtIn(t, "ticket", nil)
	r := f.ask(loaded, "")
	view := f.await(r, "input-required: runbook completed, ticket completed, person input-required")
	assertContains(t, view.Steps[2].Question, "What should be done next?\n\nFinding: ", "\nTicket: ")
	r.Answer("person", "Swap the laptop")
	view = f.await(r, "completed: runbook completed, ticket completed, person completed")
	assertContains(t, view.Markdown(), "> Swap the laptop")
	f.await(f.ask(loaded, "I forgot my password"), "completed: runbook completed, ticket completed, person skipped")
}

func TestOnboardingSurvivesARestart(t *testing.T) {
	t.Parallel()
	f, loaded := builtIn(t, "onboarding", func(t *team.Team) { t.Steps[1].Late /= 50 })
	r := f.ask(loaded, "")
	teamtest.Eventually(t, "HR is asked after", func() bool {
		later := r.View().Steps[1].FollowUpRun
		return later != nil && later.Snapshot().State == "completed"
	})

	// On a slow machine the last step may have begun. Without a task id, it could not be resumed.
	f.teams.Close()
	teamtest.Eventually(t, "every step that has begun has a task", func() bool {
		last := r.View().Steps[2].Run
		return last == nil || last.Snapshot().TaskID != ""
	})

	view := f.await(f.restart(r), "completed: it completed, hr completed, facilities completed")
	assertContains(t, view.Markdown(), "Sam Sample")
	_, children := f.runs.List(0, nil)
	assertEqual(t, "the runs, with the follow-up", 4, children)
}
