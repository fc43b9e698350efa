package team_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

// talk is one conversation with a team.
type talk struct {
	*fixture
	teamtest.Party
	team   team.Team
	agents []*agent
	last   *team.Run
	// heard is how many messages each agent had when the last turn began.
	heard map[*agent]int
}

// newTalk serves some agents as a team whose file also has the given lines.
func newTalk(t testing.TB, lines string, agents ...*agent) *talk {
	t.Helper()
	f := newFixture(t, agents...)

	parsed, err := team.Parse([]byte("name: Testers\n" + lines))
	f.must(err)

	return &talk{fixture: f, team: parsed, agents: agents, heard: map[*agent]int{}}
}

func newParty(t testing.TB) *talk {
	t.Helper()
	party := teamtest.NewParty()

	c := newTalk(t, teamtest.PartyFile, party.Agents()...)
	c.Party = party
	return c
}

// send starts a turn, with the parts of it that do not come from the fixture.
func (c *talk) send(turn team.Turn) error {
	turn.TeamID, turn.Team, turn.Roster, turn.Previous = "t", c.team, c.roster, c.last
	c.forgetHeard()

	r, err := c.teams.Converse(turn)
	if err == nil {
		c.last = r
	}
	return err
}

func (c *talk) forgetHeard() {
	for _, a := range c.agents {
		c.heard[a] = len(a.Messages())
	}
}

// finished waits until the last turn has ended, and is stored.
func (c *talk) finished() team.View {
	c.Helper()
	teamtest.Eventually(c, "the turn ends", func() bool {
		status, _ := c.last.WatchStatus()
		return !team.IsUnfinished(status.State) && c.last.View().State == status.State
	})
	return c.last.View()
}

// say carries out a turn, and checks its state and the role of each step.
func (c *talk) say(text, want string) team.View {
	c.Helper()
	c.must(c.send(team.Turn{Text: text}))
	return c.expect(want)
}

func (c *talk) expect(want string) team.View {
	c.Helper()
	view := c.finished()
	if got := roles(view); want != "" && got != want {
		c.Fatalf("after %q the turn is\n%s, not\n%s\n%q", view.Request, got, want, view.DescribeMissing())
	}
	return view
}

// retry retries a step, and waits until it has ended again.
func (c *talk) retry(stepID, want string) team.View {
	c.Helper()
	c.forgetHeard()
	c.last.Retry(stepID, c.roster)
	return c.expect(want)
}

// roles is the state of a turn, and then each step's role, or its state if it has no result.
func roles(view team.View) string {
	var steps []string
	for i := range view.Steps {
		step := &view.Steps[i]

		role := step.DescribeRole()
		if step.State != "completed" && step.Role != team.Left {
			role = string(step.State)
		}
		steps = append(steps, strings.TrimSpace(step.ID+" "+role))
	}
	return string(view.State) + ": " + strings.Join(steps, "; ")
}

// news returns what an agent has been sent since the last turn began.
func (c *talk) news(a *agent) []string { return a.ReceivedTexts()[c.heard[a]:] }

func (c *talk) assertSent(a *agent, want ...string) {
	c.Helper()
	assertEqual(c, "what "+a.Name+" was sent", strings.Join(want, "\n\n"), strings.Join(c.news(a), "\n\n"))
}

func (c *talk) assertTotal(view team.View, want int) {
	c.Helper()
	if lead := view.Lead(); lead == nil {
		c.Fatalf("nothing leads %s", roles(view))
	}
	assertEqual(c, "the total", fmt.Sprint("## Total ", want), view.Lead().Results()[0].Parts[0].Content)
}

const (
	firstRequest = "A party for 20 in Bergen"
	firstPlan    = "completed: venue; catering; quote from 2 results"
)

func TestAFollowUpGoesToThoseItConcernsAndTheRestAreKept(t *testing.T) {
	c := newParty(t)
	view := c.say(firstRequest, firstPlan)
	c.assertTotal(view, 600)
	assertEqual(t, "the summary", "Total 600 · Venue, Catering answered", view.Describe())

	view = c.say("Make it vegan", "completed: venue kept from turn 1; catering asked: vegan; quote from 2 results")
	c.assertSent(c.Venue)
	c.assertSent(c.Catering, "Make it vegan")
	assertEqual(t, "the counts", "3 of 3 done, 1 kept", view.Counts().String())

	sent := c.Catering.Messages()
	if sent[0].ContextID != sent[1].ContextID || sent[0].ContextID == c.Venue.Messages()[0].ContextID {
		t.Error("a member is not in a context of its own")
	}

	// Music has that tag too, and must not join for it.
	view = c.say("Cheaper", "completed: venue asked: cheaper; catering asked: cheaper; quote from 2 results")
	c.assertTotal(view, 300)

	view = c.say("Cheaper", "completed: venue no change; catering no change; quote kept from turn 3")
	c.assertSent(c.Quote)
	assertEqual(t, "the summary", "No change", view.Describe())

	assertEqual(t, "the conversations", []team.Conversation{{ID: view.Conversation, Title: firstRequest, Last: view.Summary}},
		c.teams.Conversations(10, "t"))
	assertEqual(t, "the turns", 4, len(c.teams.Turns(view.Conversation)))
}

func TestAChangedValueReachesThoseThatHaveAFieldForIt(t *testing.T) {
	c := newParty(t)
	c.say(firstRequest, firstPlan)

	view := c.say("Add a band", "completed: venue kept from turn 1; catering kept from turn 1; music joined; quote from 3 results")
	c.assertSent(c.Music, `Add a band | {"city":"Bergen"}`)
	assertEqual(t, "the summary", "Total 1100 · Music joined", view.Describe())

	view = c.say("We must seat 30", "completed: venue asked: seat; catering changed: heads; music kept from turn 2; quote from 3 results")
	c.assertSent(c.Catering, team.ChangedValuesText+` | {"heads":30}`)
	c.assertTotal(view, 1400)

	// Catering is asked too, but does not read "seat".
	view = c.say("Roast, and seat 40", "completed: venue asked: seat; catering changed: heads; music kept from turn 2; quote from 3 results")
	c.assertSent(c.Catering, "Roast, and seat 40", team.ChangedValuesText+` | {"heads":40}`)
	c.assertTotal(view, 1700)
	assertEqual(t, "the quotes", 1, len(c.news(c.Quote)))

	c.must(c.send(team.Turn{Input: jsondoc.MustParse(`{"city":"Rome"}`)}))
	c.expect("completed: venue changed: city; catering kept from turn 4; music changed: city; quote from 3 results")
}

func TestAMemberLeavesAndComesBack(t *testing.T) {
	c := newParty(t)
	c.say("Something for 20 in Bergen, with a jazz band", "completed: venue; catering; music; quote from 3 results")

	view := c.say("No music after all", "completed: venue kept from turn 1; catering kept from turn 1; music left; quote from 2 results")
	c.assertSent(c.Music)
	c.assertTotal(view, 600)
	assertEqual(t, "the counts", "3 of 3 done, 2 kept", view.Counts().String())

	c.say("Cheaper", "completed: venue asked: cheaper; catering asked: cheaper; quote from 2 results")
	c.say("A folk band", "completed: venue kept from turn 3; catering kept from turn 3; music joined; quote from 3 results")

	c.roster = c.rosterOf(c.Venue, c.Music, c.Quote)
	view = c.say("Jazz", "completed: venue kept from turn 3; catering left; music asked: jazz; quote from 2 results")
	c.assertTotal(view, 600)
}

func (c *talk) rosterOf(agents ...*agent) team.Roster {
	var members []team.Member
	for _, a := range agents {
		members = append(members, team.Member{Agent: a.URL})
	}
	return team.FetchRoster(c.Context(), members, teamtest.NewFinder(c.client, nil))
}

func TestARequestThatFitsNobodyLeavesTheLastAnswer(t *testing.T) {
	c := newParty(t)
	c.say(firstRequest, firstPlan)

	const declined = "venue declined, kept from turn 1; catering declined, kept from turn 1"
	view := c.say("Tell me a joke", "rejected: "+declined+"; quote kept from turn 1")
	c.assertTotal(view, 600)
	assertEqual(t, "the members on offer", []string{"Venue", "Catering", "Music"}, view.Members)
	assertContains(t, view.Markdown(), "The last answer stands", "Total 600")

	c.must(c.send(team.Turn{Text: "Whatever you like", Chosen: []string{"Music"}}))
	c.expect("completed: venue kept from turn 1; catering kept from turn 1; music joined; quote from 3 results")

	view = c.say("Make that for 50", "completed: venue asked; catering asked; music declined, kept from turn 3; quote from 3 results")
	c.assertTotal(view, 2000)
}

func TestAFirstRequestThatFitsNobodyIsATurn(t *testing.T) {
	c := newParty(t)
	c.say("Tell me a joke", "rejected: venue rejected; catering rejected; quote blocked")

	c.team.Fallback = nil
	first := c.say("Tell me another", "rejected: ")
	if view := c.say(firstRequest, firstPlan); view.Turn != 3 || view.Conversation != first.Conversation || !first.FitsNobody {
		t.Errorf("%+v follows %+v", view.Summary, first.Summary)
	}
}

func TestAPartThatNobodyTookIsSaid(t *testing.T) {
	c := newParty(t)
	florist := rosterOf(t, &agent{Name: "Florist", Tags: []string{"flowers"}})[0].Card
	outsiders := func(team.Roster) []team.Outsider {
		return []team.Outsider{{Name: "Florist", Agent: "@florist", Card: florist}}
	}

	for request, want := range map[string]string{
		"A party for 20 with a magician":                "Nobody took “a magician”.",
		"A party in Bergen, and flowers on every table": "Nobody took “flowers on every table”. Florist would fit, but is not in the team.",
		"A party for 20, in Bergen, on 3 May and 4 May": "",
		"A party for 20 with my colleagues":             "",
	} {
		c.last = nil
		c.must(c.send(team.Turn{Text: request, Outsiders: outsiders}))
		view := c.finished()
		assertEqual(t, request, want, strings.Join(view.Notices(), "\n"))
	}
}

func TestMembersThatAskTheSameGetOneAnswer(t *testing.T) {
	asks := turns{teamtest.Asks("Which day?"), teamtest.Says("Noted")}
	a, b := &agent{Name: "A", Turns: asks}, &agent{Name: "B", Turns: asks}
	other := &agent{Name: "C", Turns: turns{teamtest.Asks("Which room?"), teamtest.Says("Noted")}}
	c := newTalk(t, "", a, b, other)

	c.must(c.send(team.Turn{Text: "Do the job"}))
	view := c.await(c.last, "input-required: a input-required, b input-required, c input-required")
	if questions := view.Questions(); len(questions) != 2 || len(questions[0].Steps) != 2 || questions[1].Text != "Which room?" {
		t.Fatalf("the questions are %+v", questions)
	}

	c.must(c.send(team.Turn{Text: "Friday"}))
	c.await(c.last, "input-required: a completed, b completed, c input-required")
	assertEqual(t, "the turn", 1, c.say("The attic", "completed: a; b; c").Turn)
	assertReceived(t, b, "Do the job", "Friday")
	assertReceived(t, other, "Do the job", "The attic")
}

func TestAJoinerWithNoSchemaIsToldTheEarlierRequests(t *testing.T) {
	lawyer, clerk := &agent{Name: "Lawyer", Tags: []string{"contract"}}, &agent{Name: "Clerk", Tags: []string{"stamp"}}
	c := newTalk(t, "", lawyer, clerk)
	c.say("Draft a contract for the lease", "completed: lawyer")
	c.say("Stamp it", "completed: lawyer kept from turn 1; clerk joined")
	c.assertSent(clerk, "Stamp it\n\nEarlier in this conversation:\n- Draft a contract for the lease")
}

func TestATeamsOwnStepsAreSentAgainOnlyForANewInput(t *testing.T) {
	triage := &agent{Name: "Triage", Turns: turns{
		teamtest.GivesData(`{"fault":"cable","solved":false}`),
		teamtest.GivesData(`{"fault":"cable","solved":false,"remark":"sorry"}`),
		teamtest.GivesData(`{"fault":"fuse","solved":true}`),
	}}
	depot := &agent{Name: "Depot", Input: `{"type":"object","properties":{"part":{"type":"string"}}}`}
	c := newTalk(t, `steps:
  - {id: triage, agent: Triage}
  - {id: order, agent: Depot, skill: work, text: Send the part, take: {part: triage/fault}}
  - {id: person, ask: "What now?", when: triage/solved == false}`, triage, depot)

	c.must(c.send(team.Turn{Text: "It is dark"}))
	c.await(c.last, "input-required: triage completed, order completed, person input-required")
	c.say("Wait", "completed: triage; order; person")

	view := c.say("Triage it again", "completed: triage asked: triage; order kept from turn 1; person kept from turn 1")
	assertEqual(t, "the kept answer", "Wait", view.Steps[2].Answer)

	c.say("Triage it once more", "completed: triage asked: triage; order no change; person skipped")
	assertReceived(t, depot, `Send the part | {"part":"cable"}`, `Send the part | {"part":"fuse"}`)
}

func TestASavedPlanKeepsItsFinalStepOpenToJoiners(t *testing.T) {
	c := newParty(t)
	plan := team.DraftPlan(c.team, c.roster, firstRequest, nil)
	plan.Steps = slices.Delete(plan.Steps, 1, 2)
	plan.Steps[1].DoWithout("catering")
	c.team = parse(t, c.team.WithPlan(plan, c.roster).YAML())

	c.assertTotal(c.say(firstRequest, "completed: venue; quote from 1 result"), 200)
	c.assertTotal(c.say("A band", "completed: venue kept from turn 1; music joined; quote from 2 results"), 700)
	c.assertTotal(c.say("No music", "completed: venue kept from turn 1; music left; quote from 1 result"), 200)
	c.assertTotal(c.say("Jazz", "completed: venue kept from turn 1; music joined; quote from 2 results"), 700)
}
