package team_test

import (
	"cmp"
	"testing"

	"a2adesk/core/serve/demo"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

// builtIn returns a desk with a built-in team's roster, after any change to the team.
func builtIn(t *testing.T, name string, change func(*team.Team)) (*desk, team.Team) {
	t.Helper()
	server := teamtest.Serve(t, 0, demo.Speed(50).Agents()...)
	d := newDesk(t)
	loaded, err := team.Load(team.DemoPrefix + name)
	d.must(err)
	if change != nil {
		change(&loaded)
	}

	d.roster = team.Gather(t.Context(), loaded.Members, teamtest.Fetch(d.client, server.Locate))
	return d, loaded
}

func (d *desk) ask(t team.Team, request string) *team.Run {
	d.Helper()
	r, err := d.teams.Start(team.Order{Team: t.Name, Plan: team.Draft(t, d.roster, cmp.Or(request, t.Request), nil), Roster: d.roster})
	d.must(err)
	return r
}

func TestBuiltInTeamsAreSound(t *testing.T) {
	for _, name := range team.BuiltIn {
		d, loaded := builtIn(t, name, nil)
		plan := team.Draft(loaded, d.roster, loaded.Request, nil)
		says(t, explain(plan.Check(d.roster)), "")
		if len(loaded.Steps) == 0 {
			same(t, "overlaps in "+name, nil, d.roster.Overlaps())
		}

		saved := loaded.WithPlan(plan, d.roster).YAML()
		same(t, "the saved plan", saved, parse(t, saved).YAML())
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
		{
			"with cars", "", func(t *team.Team) { t.Members = append(t.Members, team.Member{Agent: "demo:cars"}) },
			[]string{"Weather forecast", "Flights search-flights", "Hotels search-hotels", "Car rental search-cars"},
		},
		{
			"with another inn", "Plan a trip to Oslo, with a hostel", func(t *team.Team) { t.Members[2].Agent = hostel.URL },
			[]string{"Weather forecast", "Flights search-flights", "Hostel work"},
		},
	} {
		d, loaded := builtIn(t, "trip", c.change)
		var got []string
		for _, step := range team.Draft(loaded, d.roster, cmp.Or(c.request, loaded.Request), nil).Steps {
			got = append(got, step.Agent+" "+step.Skill)
		}
		same(t, c.name, c.want, got)
	}
}

func TestTheTripComesBackAsOneAnswer(t *testing.T) {
	t.Parallel()
	d, loaded := builtIn(t, "trip", nil)
	view := settled(t, d.ask(loaded, ""))
	same(t, "the run", "completed: weather completed, flights completed, hotels completed", outline(view))
	says(t, view.Markdown(), "# Plan a trip to Seattle next week", "## Weather", "## Flights", "## Hotels", "| --- |")
}

func TestATicketGoesToAPersonOnlyIfTheRunbookFails(t *testing.T) {
	t.Parallel()
	d, loaded := builtIn(t, "ticket", nil)
	r := d.ask(loaded, "")
	view := d.await(r, "input-required: runbook completed, ticket completed, person input-required")
	says(t, view.Steps[2].Question, "What should be done next?\n\nFinding: ", "\nTicket: ")
	r.Answer("person", "Swap the laptop")
	view = d.await(r, "completed: runbook completed, ticket completed, person completed")
	says(t, view.Markdown(), "> Swap the laptop")
	d.await(d.ask(loaded, "I forgot my password"), "completed: runbook completed, ticket completed, person skipped")
}

func TestOnboardingSurvivesARestart(t *testing.T) {
	t.Parallel()
	d, loaded := builtIn(t, "onboarding", func(t *team.Team) { t.Steps[1].Late /= 50 })
	r := d.ask(loaded, "")
	teamtest.Eventually(t, "HR is asked after", func() bool {
		later := r.View().Steps[1].FollowUpRun
		return later != nil && later.Snapshot().State == "completed"
	})

	view := d.await(d.restart(r), "completed: it completed, hr completed, facilities completed")
	says(t, view.Markdown(), "Sam Sample")
	_, children := d.runs.List(0, nil)
	same(t, "the runs, with the follow-up", 4, children)
}
