package team_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/kv"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

func TestARetryCompletesAPartialAnswer(t *testing.T) {
	c := newParty(t)
	c.Catering.AnswerNextWith(teamtest.Fails("The oven is out"))

	view := c.say(firstRequest, "partial: venue; catering failed; quote from 1 result")
	c.assertTotal(view, 200)
	assertEqual(t, "the counts", "2 of 3 done, 1 missing", view.Counts().String())

	view = c.retry("catering", firstPlan)
	c.assertTotal(view, 600)
	c.assertSent(c.Venue)
	assertEqual(t, "the counts", "3 of 3 done", view.Counts().String())
}

func TestAFailedStepIsNeitherKeptNorSentAgainUnasked(t *testing.T) {
	c := newParty(t)
	c.say(firstRequest, firstPlan)

	c.Catering.AnswerNextWith(teamtest.Fails("The oven is out"))
	c.assertTotal(c.say("Vegan", "partial: venue kept from turn 1; catering failed; quote from 1 result"), 200)
	earlier := c.last

	view := c.say("A band", "partial: venue kept from turn 1; catering failed; music joined; quote from 2 results")
	c.assertSent(c.Catering)
	assertContains(t, view.DescribeMissing()[0], "Not done in turn 2: The oven is out")

	earlier.Retry("catering", c.roster)
	assertContains(t, explain(earlier.SaveFault()), "has gone on since")

	view = c.retry("catering", "completed: venue kept from turn 1; catering; music joined; quote from 3 results")
	c.assertSent(c.Catering, `Vegan | {"heads":20}`)
	c.assertTotal(view, 1100)
}

func TestARetryPassesItsChangeOn(t *testing.T) {
	c := newParty(t)
	c.say(firstRequest, firstPlan)

	c.Venue.AnswerNextWith(teamtest.Fails("Closed"))
	c.say("Seat 30", "partial: venue failed; catering kept from turn 1; quote from 1 result")
	c.assertTotal(c.retry("venue", "completed: venue asked: seat; catering changed: heads; quote from 2 results"), 900)
}

func TestACancelLosesOnlyWhatWasAtWork(t *testing.T) {
	c := newParty(t)
	c.say(firstRequest, firstPlan)

	c.Venue.AnswerNextWith(teamtest.Hangs())
	c.must(c.send(team.Turn{Text: "Seat 30"}))
	c.await(c.last, "working: venue working, catering queued, quote queued")
	assertContains(t, explain(c.send(team.Turn{Text: "Vegan"})), "still working")

	c.last.Cancel()
	c.expect("canceled: venue canceled; catering canceled; quote canceled")
	c.say("A band", "partial: venue canceled; catering kept from turn 1; music joined; quote from 2 results")
	c.assertTotal(c.retry("venue", "completed: venue; catering changed: heads; music joined; quote from 3 results"), 1400)
}

func TestASwappedMemberStartsFromTheSettledValues(t *testing.T) {
	c := newParty(t)
	c.say(firstRequest, firstPlan)

	c.Catering.AnswerNextWith(teamtest.Fails("The oven is out"))
	c.say("Vegan", "partial: venue kept from turn 1; catering failed; quote from 1 result")

	second, third := teamtest.NewParty().Catering, teamtest.NewParty().Catering
	teamtest.Start(t, second, third)

	c.roster = c.rosterOf(c.Venue, second, c.Quote)
	c.assertTotal(c.retry("catering", "completed: venue kept from turn 1; catering asked: vegan; quote from 2 results"), 600)
	assertReceived(t, second, `Vegan | {"heads":20}`)

	c.roster = c.rosterOf(c.Venue, third, c.Quote)
	c.say("Seat 30", "completed: venue asked: seat; catering joined; quote from 2 results")
	assertReceived(t, third, team.ChangedValuesText+` | {"heads":30}`)

	for _, newcomer := range []*agent{second, third} {
		if newcomer.Messages()[0].ContextID == c.Catering.Messages()[0].ContextID {
			t.Error("another agent's context was passed on")
		}
	}
}

func TestAConversationOutlastsARestartInTheMiddleOfATurn(t *testing.T) {
	c := newParty(t)
	c.say(firstRequest, firstPlan)
	c.last = c.restart(c.last)

	gate := make(teamtest.Gate)
	c.Venue.AnswerNextWith(c.Venue.Turns[0].WaitingFor(gate))
	c.must(c.send(team.Turn{Text: "Seat 30"}))
	c.await(c.last, "working: venue working, catering queued, quote queued")

	c.last = c.restart(c.last)
	close(gate)

	const want = "completed: venue asked: seat; catering changed: heads; quote from 2 results"
	c.assertTotal(c.expect(want), 900)
	c.assertSent(c.Venue, "Seat 30")
	assertEqual(t, "the messages to Catering", 1, len(c.news(c.Catering)))

	live := c.say("Vegan", "completed: venue kept from turn 2; catering asked: vegan; quote from 2 results")
	c.last = c.restart(c.last)
	stored := c.finished()
	assertEqual(t, "the stored answer", live.Markdown(), stored.Markdown())

	replay := c.last.Replay()
	if first := replay.View(); first.Steps[0].State != "queued" || !team.IsUnfinished(first.State) {
		t.Errorf("the replay begins as %s", outline(first))
	}
	_, err := replay.PlayTo(time.Hour)
	c.must(err)
	assertEqual(t, "the end of the replay", roles(live), roles(replay.View()))

	exported, err := c.teams.ConversationMarkdown(live.Conversation)
	c.must(err)
	assertContains(t, exported, "# Vegan", "*Kept from turn 2*", "# "+firstRequest, "Total 600", "# Seat 30")
}

func TestOnlyTheLastTurnCanBeContinuedOrDeleted(t *testing.T) {
	c := newParty(t)
	first := c.say(firstRequest, firstPlan)
	earlier := c.last
	second := c.say("Vegan", "")

	c.last = earlier
	assertContains(t, explain(c.send(team.Turn{Text: "Roast"})), "has gone on since")
	assertContains(t, explain(c.teams.Delete(first.ID)), "Later turns build on this one")

	c.must(c.teams.Delete(second.ID))
	third := c.say("Roast", "completed: venue kept from turn 1; catering asked: roast; quote from 2 results")
	assertContains(t, explain(c.send(team.Turn{Text: "Vegan", Environment: team.Environment{Name: "live"}})), "environment")

	c.must(c.runs.Delete(third.Steps[0].Run.ID))
	c.last = c.restart(c.last)
	lost := c.last.View()
	assertContains(t, strings.Join(lost.DescribeMissing(), ""), "Venue (interrupted): The result that it kept")

	c.say("Vegan", "partial: venue interrupted; catering asked: vegan; quote from 1 result")
	c.assertTotal(c.retry("venue", "completed: venue; catering asked: vegan; quote from 2 results"), 600)

	c.must(c.teams.DeleteConversation(first.Conversation))
	keys, err := c.store.Bucket("team-runs").Keys("")
	c.must(err)
	if left, _ := c.runs.List(10, nil); len(keys)+len(left) > 0 {
		t.Errorf("%q and %d runs are left", keys, len(left))
	}
}

func TestNoSecretIsSettledOrStored(t *testing.T) {
	const (
		pin    = "correct-horse-9"
		token  = "sk-proj-4f9a8b7c6d5e4f3a2b1c0d9e8f7a6b5c"
		fields = `{"type":"object","properties":{"sum":{"type":"integer"},"token":{"type":"string"},"pin":%s}}`
	)
	bank := &agent{
		Name:  "Bank",
		Input: strings.Replace(fields, "%s", `{"type":"string","format":"password"}`, 1),
		Turns: turns{teamtest.GivesData(`{"sum":5,"token":"` + token + `"}`), teamtest.Says("Your pin is " + pin)},
	}
	audit := &agent{Name: "Audit", Input: strings.Replace(fields, "%s", `{"type":"string"}`, 1)}
	c := newTalk(t, "", bank, audit)

	c.must(c.send(team.Turn{Text: "Ask the bank", Input: jsondoc.MustParse(`{"Bank.pin":"` + pin + `"}`)}))
	c.expect("completed: bank")
	c.say("Audit it", "completed: bank kept from turn 1; audit joined")
	c.assertSent(audit, `Audit it | {"sum":5}`)

	view := c.say("Bank, is my pin "+pin+"?", "completed: bank asked: bank; audit kept from turn 2")
	c.assertSent(bank, "Bank, is my pin "+pin+"?")
	if kept := c.stored() + view.Markdown(); strings.Contains(kept, pin) || strings.Contains(kept, token) {
		t.Errorf("a secret is in\n%s", kept)
	}

	// The password is gone, and its mask must not be sent in its place.
	c.last = c.restart(c.last)
	c.must(c.send(team.Turn{Input: jsondoc.MustParse(`{"sum":6}`)}))
	view = c.expect("partial: bank failed; audit no change")
	assertContains(t, view.Steps[0].Note, "passwords are never stored")
	c.assertSent(bank)
}

func TestMembersThatNeverAgreeAreStopped(t *testing.T) {
	const count = `{"type":"object","properties":{"n":{"type":"integer"}}}`

	next := 0
	raises := teamtest.Decides(func(*protocol.Message) teamtest.Turn {
		next++ // They run one at a time.
		return teamtest.GivesData(`{"n":` + jsondoc.NewInt(next).String() + `}`)
	})
	c := newTalk(t, "", &agent{Name: "Ping", Input: count, Turns: turns{raises}}, &agent{Name: "Pong", Input: count, Turns: turns{raises}})

	c.say("Ping", "completed: ping")
	view := c.say("Pong", "")
	assertContains(t, strings.Join(view.DescribeMissing(), ""), "Its input kept changing")
}

func TestAFollowUpThatAMemberNeverDidIsSaid(t *testing.T) {
	c := newParty(t)
	c.say(firstRequest, firstPlan)

	c.Catering.AnswerNextWith(teamtest.Fails("The oven is out"))
	c.say("Vegan", "partial: venue kept from turn 1; catering failed; quote from 1 result")

	view := c.say("Seat 30", "completed: venue asked: seat; catering changed: heads; quote from 2 results")
	assertEqual(t, "the notices", []string{"Catering failed to do “Vegan” earlier, and has not been asked that again."}, view.Notices())
}

func TestARunFromBeforeConversationsIsOneOfASingleTurn(t *testing.T) {
	maker := &agent{Name: "Maker", Input: object(city), Turns: turns{teamtest.GivesData(`{"part":"cable"}`)}}
	depot, porter := &agent{Name: "Depot"}, &agent{Name: "Porter", Input: object(city)}
	c := newTalk(t, "", maker, depot, porter)

	c.last = c.start("{agent: Maker, skill: work}, {agent: Depot, take: {part: maker/part}}", `{"city":"Oslo"}`)
	id := c.finished().ID

	only := func(v *jsondoc.Value, keys string) *jsondoc.Value {
		for _, key := range v.Keys() {
			if !slices.Contains(strings.Fields(keys), key) {
				v = v.With(key, nil)
			}
		}
		return v
	}

	bucket := c.store.Bucket("team-runs")
	stored, _, err := kv.Load[*jsondoc.Value](bucket, id)
	c.must(err)

	jobs := stored.Get("jobs").MapChildren(func(_ string, j *jsondoc.Value) *jsondoc.Value {
		return only(j, "id agent skill reason take setup schema given attempt begun start")
	})
	c.must(kv.Save(bucket, id, only(stored, "id teamId team request started state planned").With("jobs", jobs)))

	c.last = c.restart(c.last)
	if turns := c.teams.Turns(id); len(turns) != 1 || turns[0].Turn != 1 {
		t.Fatalf("its turns are %+v", turns)
	}

	c.say("Ask the maker and the porter", "completed: maker no change; depot kept from turn 1; porter joined")
	c.assertSent(porter, `Ask the maker and the porter | {"city":"Oslo"}`)
}

func TestATurnsTimeIsPutDownToItsSteps(t *testing.T) {
	c := newParty(t)
	c.say(firstRequest, firstPlan)

	view := c.say("Seat 30", "completed: venue asked: seat; catering changed: heads; quote from 2 results")
	path, _ := view.SlowestPath()

	var ids []string
	for _, step := range path {
		ids = append(ids, step.ID)
	}
	assertEqual(t, "the slowest path", []string{"venue", "catering", "quote"}, ids)
}
