package teamagent_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/dlclark/regexp2"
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
	goleak.VerifyTestMain(m, goleak.Cleanup(func(int) { regexp2.StopTimeoutClock() }))
}

type (
	agent = teamtest.Agent
	turns = []teamtest.Turn
)

// office serves teams, and calls them as any client would.
type office struct {
	*testing.T
	runs  *run.Manager
	teams *team.Manager
	find  team.Finder
}

func newOffice(t *testing.T, agents ...*agent) *office {
	teamtest.Start(t, agents...)
	c := client.New("test")
	o := &office{T: t, find: teamtest.Fetch(c, nil)}
	o.runs, _ = run.NewManager(c, nil)
	o.teams, _ = team.NewManager(o.runs, nil)

	t.Cleanup(func() {
		o.teams.Close()
		o.runs.Close()
		c.Close()
	})

	return o
}

func (o *office) team(name, steps string, members ...string) team.Team {
	parsed, err := team.Parse(fmt.Appendf(nil, "name: %s\nmembers: [%s]\nsteps: [%s]", name, strings.Join(members, ", "), steps))
	if err != nil {
		o.Fatal(err)
	}
	return parsed
}

func (o *office) serve(name, steps string, members ...string) (url string, port int) {
	hosted, _, err := teamagent.Agent(o.Context(), o.team(name, steps, members...), o.find, o.teams, 0)
	if err != nil {
		o.Fatal(err)
	}
	server := teamtest.Serve(o, 0, hosted)
	return server.URL(hosted), server.Port
}

func (o *office) cardAt(url string) *card.Card {
	found := team.Gather(o.Context(), []team.Member{{Agent: url}}, o.find)[0]
	if found.Card == nil {
		o.Fatal(found.Fault)
	}
	return found.Card
}

func message(text string, more ...protocol.Part) run.Outgoing {
	return run.Outgoing{Message: protocol.Message{Parts: append([]protocol.Part{{Content: text}}, more...)}}
}

func (o *office) send(url string, out run.Outgoing) *run.Run {
	read := o.cardAt(url)
	target, _ := client.Choose(read, client.Preference{})
	return o.runs.Start(run.NewSetup(read, target, nil, run.Stream), out, nil)
}

// expect waits for the turn to end, and checks the task's state and what it has said.
func (o *office) expect(r *run.Run, state timeline.State, texts ...string) {
	o.Helper()
	teamtest.Eventually(o, "the turn ends", func() bool { return !r.Snapshot().Live })
	now := r.Snapshot()
	said := now.Status.Message.Text()
	for _, result := range r.Results(100) {
		said += "\n" + result.Title + " = " + (&protocol.Message{Parts: result.Parts}).Text()
	}

	if now.State != state || len(now.Findings) > 0 || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(said, text) }) {
		o.Fatalf("wanted %s with %q; got %s, %v, %+v:\n%s", state, texts, now.State, now.Fault, now.Findings, said)
	}
}

func (o *office) heard(a *agent, want ...string) {
	o.Helper()
	if got := a.Heard(); !slices.Equal(got, want) {
		o.Errorf("%s heard %q, not %q", a.Name, got, want)
	}
}

const cityInput = `{"type":"object","properties":{"city":{"type":"string"}}}`

func TestATeamAnswersAsOneAgent(t *testing.T) {
	sky := &agent{Name: "Sky", Input: cityInput}
	inn := &agent{Name: "Inn", Turns: turns{teamtest.Fails("No rooms")}}
	o := newOffice(t, sky, inn)
	url, _ := o.serve("Travel", "", sky.URL, inn.URL)
	read := o.cardAt(url)
	if skill := read.Skills[0]; !slices.Equal(skill.Tags, []string{"Sky", "job", "Inn"}) || skill.Input.Doc.At("/properties/city") == nil ||
		slices.ContainsFunc(read.Findings(), func(f finding.Finding) bool { return f.Severity == finding.Error }) {
		t.Errorf("the card is %s, with %+v", read.Doc, read.Findings())
	}

	o.expect(o.send(url, message("Write a poem")), "rejected", "No member of the team has a skill")
	o.expect(o.send(url, message("Do the job", protocol.Part{Kind: protocol.FilePart, Content: "x"})), "rejected", "cannot pass on files")
	o.expect(o.send(url, message("Do the job", protocol.Part{Kind: protocol.DataPart, Content: `{"city":7}`})), "rejected", "/city")
	o.heard(sky)
	o.expect(o.send(url, message("Do the job", protocol.Part{Kind: protocol.DataPart, Content: `{"city":"Oslo"}`})),
		"completed", "Missing: Inn (failed): No rooms", "= Sky is done", "answer = # Do the job")
	o.heard(sky, `Do the job | {"city":"Oslo"}`)
	o.expect(o.send(url, message("An inn")), "failed", "No rooms")
}

func TestQuestionsPassUpThroughTeamsAndAnswersDown(t *testing.T) {
	inn := &agent{Name: "Inn", Input: cityInput, Turns: turns{teamtest.Asks("Which area?"), teamtest.Asks("Which floor?"), teamtest.Says("Booked")}}
	bank := &agent{Name: "Bank"}
	o := newOffice(t, inn, bank)
	inner, _ := o.serve("Travel", "{agent: Inn, skill: work}, {ask: Happy, after: inn}", inn.URL)
	outer, _ := o.serve("Company", "", inner, bank.URL)
	r := o.send(outer, message("Find an inn", protocol.Part{Kind: protocol.DataPart, Content: `{"city":"Oslo"}`}))
	for _, turn := range [][2]string{{"Which area?", "Downtown"}, {"Which floor?", "Top"}, {"Happy", "Very"}} {
		o.expect(r, "input-required", "Travel asks:", turn[0])
		r.Reply(message(turn[1]))
	}

	o.expect(r, "completed", "= Booked", "= Very")
	o.heard(inn, `Find an inn | {"city":"Oslo"}`, "Downtown", "Top")
	o.heard(bank)
}

func TestTwoQuestionsComeOneAfterTheOther(t *testing.T) {
	asks := turns{teamtest.Asks("Well?"), teamtest.Says("Good")}
	a := &agent{Name: "A", Turns: asks}
	b := &agent{Name: "B", Turns: asks}
	o := newOffice(t, a, b)
	url, _ := o.serve("Pair", "", a.URL, b.URL)
	r := o.send(url, message("Do the job"))
	for range 2 {
		o.expect(r, "input-required", "Well?")
		r.Reply(message("For " + r.Snapshot().Status.Message.Text()[:1]))
	}

	o.expect(r, "completed")
	o.heard(a, "Do the job", "For A")
	o.heard(b, "Do the job", "For B")
}

func TestCancelReachesTheMembersOfMembers(t *testing.T) {
	for state, turn := range map[timeline.State]teamtest.Turn{"working": teamtest.Hangs(), "input-required": teamtest.Asks("Well?")} {
		t.Run(string(state), func(t *testing.T) {
			a := &agent{Name: "A", Turns: turns{turn}}
			o := newOffice(t, a)
			inner, _ := o.serve("Inner", "", a.URL)
			outer, _ := o.serve("Outer", "", inner)
			r := o.send(outer, message("Do the job"))
			teamtest.Eventually(t, "the member has it", func() bool { return len(a.Heard()) == 1 && r.Snapshot().State == state })
			r.Cancel()
			teamtest.Eventually(t, "all are cancelled", func() bool { return a.Cancels() == 1 && r.Snapshot().State == "canceled" })
		})
	}
}

func TestATeamThatWouldHoldItselfIsNotServed(t *testing.T) {
	a := &agent{Name: "A"}
	o := newOffice(t, a)
	inner, port := o.serve("Inner", "", a.URL+"?api_key=hunter22")
	outer, _ := o.serve("Outer", "", inner)
	for _, member := range []string{inner, outer} {
		if _, _, err := teamagent.Agent(t.Context(), o.team("Again", "", member), o.find, o.teams, port); !strings.Contains(fmt.Sprint(err), "that is a cycle") {
			t.Errorf("with %s: %v", member, err)
		}
	}

	if _, _, err := teamagent.Agent(t.Context(), o.team("Wrong", "{agent: B}", a.URL), o.find, o.teams, 0); err == nil {
		t.Error("a team whose steps cannot run was served")
	}
	if doc := o.cardAt(outer).Doc.String(); strings.Contains(doc, "hunter22") || !strings.Contains(doc, a.URL) {
		t.Errorf("the card is %s", doc)
	}
}

func TestACycleThatFormsLaterIsCutAtItsFirstReturn(t *testing.T) {
	a := &agent{Name: "A"}
	o := newOffice(t, a)
	var moved atomic.Value
	moved.Store(a.URL)
	fetch := o.find
	o.find = func(ctx context.Context, s *team.Specialist) error {
		if s.Agent == "moving" {
			s.Agent = moved.Load().(string)
		}
		return fetch(ctx, s)
	}

	first, _ := o.serve("First", "", "moving")
	second, _ := o.serve("Second", "", first, a.URL)
	moved.Store(second)
	o.expect(o.send(first, message("Do the job")), "completed", "First was asked by a team that it had asked itself")
	o.heard(a, "Do the job")
}
