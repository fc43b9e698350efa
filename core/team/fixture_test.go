package team_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/team"
	"a2adesk/core/testkit/clocktest"
	"a2adesk/core/testkit/teamtest"
	"a2adesk/storage"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.IgnoreAnyFunction("github.com/dlclark/regexp2.runClock"))
}

type (
	agent = teamtest.Agent
	turns = []teamtest.Turn
)

// fixture is the teams' manager over a real store.
type fixture struct {
	testing.TB
	teams  *team.Manager
	runs   *run.Manager
	store  *storage.Store
	client *client.Client
	roster team.Roster
	folder string
	close  func()
	ended  *event.Inbox[team.RunEnded]
	// clock replaces the real one from the next restart on, if it is set.
	clock *clocktest.Clock
}

// newFixture also serves the agents, which outlast its restarts.
func newFixture(t testing.TB, agents ...*agent) *fixture {
	t.Helper()
	teamtest.Start(t, agents...)
	f := &fixture{TB: t, folder: t.TempDir(), close: func() {}}
	f.reopen()
	t.Cleanup(func() { f.close() })

	var members []team.Member
	for _, a := range agents {
		members = append(members, team.Member{Agent: a.URL})
	}

	f.roster = team.FetchRoster(t.Context(), members, teamtest.NewFinder(f.client, nil))
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(explain(err))
	}
}

func (f *fixture) reopen() {
	f.close()
	var err error
	f.store, err = storage.Open(f.folder)
	f.must(err)
	f.client = client.New("test")
	if f.clock != nil {
		f.client.Clock = f.clock
	}

	f.ended = event.NewInbox[team.RunEnded](f.client.Events)
	f.runs, err = run.NewManager(f.client, f.store)
	f.must(err)
	f.teams, err = team.NewManager(f.runs, f.store.Bucket("team-runs"))
	f.must(err)

	f.close = func() {
		f.close = func() {}
		f.teams.Close()
		f.runs.Close()
		f.client.Close()
		f.must(f.store.Close())
	}
}

// restart returns a run as the next start of the program finds it.
func (f *fixture) restart(r *team.Run) *team.Run {
	f.Helper()
	f.reopen()
	f.must(f.teams.Resume())
	r, err := f.teams.Open(r.ID)
	f.must(err)
	return r
}

// start carries out steps, given as YAML, or else the plan that the cards make of "Do the job".
func (f *fixture) start(steps, input string) *team.Run {
	f.Helper()
	r, err := f.teams.Start(team.Order{TeamID: "t", Team: "Testers", Plan: planOf(f, f.roster, steps, input), Roster: f.roster})
	f.must(err)
	return r
}

// await follows a run as a view would, until its outline is the one wanted.
func (f *fixture) await(r *team.Run, want string) team.View {
	f.Helper()

	timeout := time.After(20 * time.Second)
	for {
		view, changed := r.Watch()
		if outline(view) == want {
			return view
		}

		select {
		case <-changed:
		case <-timeout:
			f.Fatalf("the run is %q, not %q; %q", outline(view), want, view.DescribeMissing())
		}
	}
}

// outline is the state of a run, then of each step.
func outline(view team.View) string {
	var steps []string
	for _, p := range view.Steps {
		steps = append(steps, p.ID+" "+string(p.State))
	}
	return string(view.State) + ": " + strings.Join(steps, ", ")
}

func planOf(t testing.TB, roster team.Roster, steps, input string) team.Plan {
	t.Helper()
	parsed, err := team.Parse([]byte("name: Testers\nsteps: [" + steps + "]"))
	if err != nil {
		t.Fatal(err)
	}

	values, _ := jsondoc.Parse(input)
	return team.DraftPlan(parsed, roster, "Do the job", values)
}

// rosterOf reads the cards of agents that are not served, for plans that are not run.
func rosterOf(t testing.TB, agents ...*agent) team.Roster {
	t.Helper()
	specialists := make([]team.Specialist, len(agents))
	for i, a := range agents {
		read, err := card.Read(card.Source{Data: []byte(a.Card().With("url", jsondoc.NewString("http://agent.invalid")).String())})
		if err != nil {
			t.Fatal(err)
		}
		specialists[i].Card = read
	}

	return team.NewRoster(specialists)
}

// explain is all that a fault tells the user.
func explain(err error) string {
	if f := fault.From(err); f != nil {
		return strings.Join(append([]string{f.Message}, f.Details...), "\n")
	}
	return ""
}

func assertEqual[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func assertContains(t testing.TB, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q is wanted, and this came:\n%s", want, got)
		}
	}
}

// assertReceived checks all that an agent has been sent.
func assertReceived(t testing.TB, a *agent, want ...string) {
	t.Helper()
	assertEqual(t, "what "+a.Name+" received", want, a.ReceivedTexts())
}
