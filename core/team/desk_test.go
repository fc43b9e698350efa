package team_test

import (
	"strings"
	"testing"
	"time"

	"github.com/dlclark/regexp2"
	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/core/team"
	"a2adesk/core/testkit/teamtest"
	"a2adesk/storage"
)

func TestMain(m *testing.M) {
	goleak.VerifyTestMain(m, goleak.Cleanup(func(int) { regexp2.StopTimeoutClock() }))
}

type (
	agent = teamtest.Agent
	turns = []teamtest.Turn
)

// desk is the teams' manager over a real store.
type desk struct {
	testing.TB
	teams  *team.Manager
	runs   *run.Manager
	store  *storage.Store
	client *client.Client
	roster team.Roster
	folder string
	close  func()
	ended  *event.Inbox[team.RunEnded]
}

// newDesk also serves the agents, which outlast its restarts.
func newDesk(t testing.TB, agents ...*agent) *desk {
	t.Helper()
	teamtest.Start(t, agents...)
	d := &desk{TB: t, folder: t.TempDir(), close: func() {}}
	d.reopen()
	t.Cleanup(func() { d.close() })
	var members []team.Member

	for _, a := range agents {
		members = append(members, team.Member{Agent: a.URL})
	}

	d.roster = team.Gather(t.Context(), members, teamtest.Fetch(d.client, nil))
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(explain(err))
	}
}

func (d *desk) reopen() {
	d.close()
	var err error
	d.store, err = storage.Open(d.folder)
	d.must(err)
	d.client = client.New("test")
	d.ended = event.NewInbox[team.RunEnded](d.client.Events)
	d.runs, err = run.NewManager(d.client, d.store)
	d.must(err)
	d.teams, err = team.NewManager(d.runs, d.store.Bucket("team-runs"))
	d.must(err)

	d.close = func() {
		d.close = func() {}
		d.teams.Close()
		d.runs.Close()
		d.client.Close()
		d.must(d.store.Close())
	}
}

// restart returns a run as the next start of the program finds it.
func (d *desk) restart(r *team.Run) *team.Run {
	d.Helper()
	d.reopen()
	d.must(d.teams.Resume())
	r, err := d.teams.Open(r.ID)
	d.must(err)
	return r
}

// start carries out steps, given as YAML, or else the plan that the cards make of "Do the job".
func (d *desk) start(steps, input string) *team.Run {
	d.Helper()
	r, err := d.teams.Start(team.Order{TeamID: "t", Team: "Testers", Plan: planOf(d, d.roster, steps, input), Roster: d.roster})
	d.must(err)
	return r
}

// await follows a run as a view would, until its outline is the one wanted.
func (d *desk) await(r *team.Run, want string) team.View {
	d.Helper()
	for patience := time.After(20 * time.Second); ; {
		view, moved := r.Watch()
		if outline(view) == want {
			return view
		}

		select {
		case <-moved:
		case <-patience:
			d.Fatalf("the run is %q, not %q; %q", outline(view), want, view.Shortfall())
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
	return team.Draft(parsed, roster, "Do the job", values)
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
	if why := fault.From(err); why != nil {
		return strings.Join(append([]string{why.Message}, why.Details...), "\n")
	}
	return ""
}

func same[T any](t testing.TB, what string, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func says(t testing.TB, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%q is wanted, and this came:\n%s", want, got)
		}
	}
}

// heard checks all that an agent has been sent.
func heard(t testing.TB, a *agent, want ...string) {
	t.Helper()
	same(t, "what "+a.Name+" heard", want, a.Heard())
}
