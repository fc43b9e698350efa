package teamagent_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"a2adesk/core/base/finding"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/serve/teamagent"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock")) // It winds down by itself.
}

type (
	agent = teamtest.Agent
	turns = []teamtest.Turn
)

// fixture serves teams, and calls them as any client would.
type fixture struct {
	*testing.T
	runs  *run.Manager
	teams *team.Manager
	find  team.Finder
}

func newFixture(t *testing.T, agents ...*agent) *fixture {
	teamtest.Start(t, agents...)
	c := client.New("test")
	f := &fixture{T: t, find: teamtest.NewFinder(c, nil)}
	f.runs, _ = run.NewManager(c, nil)
	f.teams, _ = team.NewManager(f.runs, nil)

	t.Cleanup(func() {
		f.teams.Close()
		f.runs.Close()
		c.Close()
	})

	return f
}

func (f *fixture) team(name, steps string, members ...string) team.Team {
	parsed, err := team.Parse(fmt.Appendf(nil, "name: %s\nmembers: [%s]\nsteps: [%s]", name, strings.Join(members, ", "), steps))
	if err != nil {
		f.Fatal(err)
	}
	return parsed
}

func (f *fixture) serve(name, steps string, members ...string) (url string, port int) {
	hosted, _, err := teamagent.New(f.Context(), f.team(name, steps, members...), team.Environment{}, f.find, f.teams, 0)
	if err != nil {
		f.Fatal(err)
	}
	server := teamtest.Serve(f, 0, hosted)
	return server.URL(hosted), server.Port
}

func (f *fixture) cardAt(url string) *card.Card {
	found := team.FetchRoster(f.Context(), []team.Member{{Agent: url}}, f.find)[0]
	if found.Card == nil {
		f.Fatal(found.Fault)
	}
	return found.Card
}

func message(text string, more ...protocol.Part) run.Outgoing {
	return run.Outgoing{Message: protocol.Message{Parts: append([]protocol.Part{{Content: text}}, more...)}}
}

func (f *fixture) send(url string, out run.Outgoing) *run.Run {
	read := f.cardAt(url)
	target, _ := client.ChooseTarget(read, client.Preference{})
	return f.runs.Start(run.NewSetup(read, target, nil, run.Stream), out, nil)
}

// expect waits for the turn to end, and checks the task's state and what it has said.
func (f *fixture) expect(r *run.Run, state timeline.State, texts ...string) {
	f.Helper()
	teamtest.Eventually(f, "the turn ends", func() bool { return !r.Snapshot().Live })
	now := r.Snapshot()
	said := now.Status.Message.Text()
	for _, result := range r.Answer().Results {
		said += "\n" + result.Title + " = " + (&protocol.Message{Parts: result.Parts}).Text()
	}

	if now.State != state || len(now.Findings) > 0 || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(said, text) }) {
		f.Fatalf("wanted %s with %q; got %s, %v, %+v:\n%s", state, texts, now.State, now.Fault, now.Findings, said)
	}
}

func (f *fixture) assertReceived(a *agent, want ...string) {
	f.Helper()
	if got := a.ReceivedTexts(); !slices.Equal(got, want) {
		f.Errorf("%s heard %q, not %q", a.Name, got, want)
	}
}

const cityInput = `{"type":"object","properties":{"city":{"type":"string"}}}`

func TestATeamAnswersAsOneAgent(t *testing.T) {
	sky := &agent{Name: "Sky", Input: cityInput}
	inn := &agent{Name: "Inn", Turns: turns{teamtest.Fails("No rooms")}}
	f := newFixture(t, sky, inn)
	url, _ := f.serve("Travel", "", sky.URL, inn.URL)
	read := f.cardAt(url)
	if skill := read.Skills[0]; !slices.Equal(skill.Tags, []string{"Sky", "job", "Inn"}) || skill.Input.Doc.At("/properties/city") == nil ||
		slices.ContainsFunc(read.Findings(), func(f finding.Finding) bool { return f.Severity == finding.Error }) {
		t.Errorf("the card is %s, with %+v", read.Doc, read.Findings())
	}

	f.expect(f.send(url, message("Write a poem")), "rejected", "No member of the team has a skill")
	f.expect(f.send(url, message("Do the job", protocol.Part{Kind: protocol.FilePart, Content: "x"})), "rejected", "cannot pass on files")
	f.expect(f.send(url, message("Do the job", protocol.Part{Kind: protocol.DataPart, Content: `{"city":7}`})), "rejected", "/city")
	f.assertReceived(sky)
	f.expect(f.send(url, message("Do the job", protocol.Part{Kind: protocol.DataPart, Content: `{"city":"Oslo"}`})),
		"completed", "Missing: Inn (failed): No rooms", "= Sky is done", "answer = # Do the job")
	f.assertReceived(sky, `Do the job | {"city":"Oslo"}`)
	f.expect(f.send(url, message("An inn")), "failed", "No rooms")
}

func TestQuestionsPassUpThroughTeamsAndAnswersDown(t *testing.T) {
	inn := &agent{Name: "Inn", Input: cityInput, Turns: turns{teamtest.Asks("Which area?"), teamtest.Asks("Which floor?"), teamtest.Says("Booked")}}
	bank := &agent{Name: "Bank"}
	f := newFixture(t, inn, bank)
	inner, _ := f.serve("Travel", "{agent: Inn, skill: work}, {ask: Happy, after: inn}", inn.URL)
	outer, _ := f.serve("Company", "", inner, bank.URL)
	r := f.send(outer, message("Find an inn", protocol.Part{Kind: protocol.DataPart, Content: `{"city":"Oslo"}`}))
	for _, turn := range []struct{ question, answer string }{
		{"Which area?", "Downtown"},
		{"Which floor?", "Top"},
		{"Happy", "Very"},
	} {
		f.expect(r, "input-required", "Travel asks:", turn.question)
		r.Reply(message(turn.answer))
	}

	f.expect(r, "completed", "= Booked", "= Very")
	f.assertReceived(inn, `Find an inn | {"city":"Oslo"}`, "Downtown", "Top")
	f.assertReceived(bank)
}

func TestTwoQuestionsComeOneAfterTheOther(t *testing.T) {
	a := &agent{Name: "A", Turns: turns{teamtest.Asks("Well? When?"), teamtest.Says("Good")}}
	b := &agent{Name: "B", Turns: turns{teamtest.Asks("Well? Where?"), teamtest.Says("Good")}}
	f := newFixture(t, a, b)
	url, _ := f.serve("Pair", "", a.URL, b.URL)
	r := f.send(url, message("Do the job"))
	for range 2 {
		f.expect(r, "input-required", "Well?")
		r.Reply(message("For " + r.Snapshot().Status.Message.Text()[:1]))
	}

	f.expect(r, "completed")
	f.assertReceived(a, "Do the job", "For A")
	f.assertReceived(b, "Do the job", "For B")
}

func TestCancelReachesTheMembersOfMembers(t *testing.T) {
	for state, turn := range map[timeline.State]teamtest.Turn{"working": teamtest.Hangs(), "input-required": teamtest.Asks("Well?")} {
		t.Run(string(state), func(t *testing.T) {
			a := &agent{Name: "A", Turns: turns{turn}}
			f := newFixture(t, a)
			inner, _ := f.serve("Inner", "", a.URL)
			outer, _ := f.serve("Outer", "", inner)
			r := f.send(outer, message("Do the job"))
			teamtest.Eventually(t, "the member has it", func() bool { return len(a.ReceivedTexts()) == 1 && r.Snapshot().State == state })
			r.Cancel()
			teamtest.Eventually(t, "all are cancelled", func() bool { return a.CancelCount() == 1 && r.Snapshot().State == "canceled" })
		})
	}
}

func TestATeamThatWouldHoldItselfIsNotServed(t *testing.T) {
	a := &agent{Name: "A"}
	f := newFixture(t, a)
	inner, port := f.serve("Inner", "", a.URL+"?api_key=hunter22")
	outer, _ := f.serve("Outer", "", inner)
	for _, member := range []string{inner, outer} {
		_, _, err := teamagent.New(t.Context(), f.team("Again", "", member), team.Environment{}, f.find, f.teams, port)
		if !strings.Contains(fmt.Sprint(err), "that is a cycle") {
			t.Errorf("with %s: %v", member, err)
		}
	}

	if _, _, err := teamagent.New(t.Context(), f.team("Wrong", "{agent: B}", a.URL), team.Environment{}, f.find, f.teams, 0); err == nil {
		t.Error("a team whose steps cannot run was served")
	}
	if doc := f.cardAt(outer).Doc.String(); strings.Contains(doc, "hunter22") || !strings.Contains(doc, a.URL) {
		t.Errorf("the card is %s", doc)
	}
}

func TestACycleThatFormsLaterIsCutAtItsFirstReturn(t *testing.T) {
	a := &agent{Name: "A"}
	f := newFixture(t, a)
	var moved atomic.Value
	moved.Store(a.URL)
	fetch := f.find
	f.find = func(ctx context.Context, s *team.Specialist) error {
		if s.Agent == "moving" {
			s.Agent = moved.Load().(string)
		}
		return fetch(ctx, s)
	}

	first, _ := f.serve("First", "", "moving")
	second, _ := f.serve("Second", "", first, a.URL)
	moved.Store(second)
	f.expect(f.send(first, message("Do the job")), "completed", "First was asked by a team that it had asked itself")
	f.assertReceived(a, "Do the job")
}
