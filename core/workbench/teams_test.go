package workbench_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/team"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/core/workbench/workspace"
	"a2adesk/storage"
)

// storedTeam is a record of the bucket in which earlier versions kept teams.
type storedTeam struct {
	ID      string `json:"id"`
	BuiltIn string `json:"builtIn,omitempty"`
	Source  string `json:"yaml"`
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func describeTeams(teams *teamfiles.Library) (lines []string) {
	teams.Reload()
	for _, saved := range teams.List() {
		lines = append(lines, fmt.Sprintf("%s %s %s", saved.ID, saved.Path, saved.Source))
	}
	return lines
}

func TestStoredTeamsBecomeFilesAndKeepTheirRuns(t *testing.T) {
	moved := 0
	for _, fixture := range []string{"format-1.db.gz", "format-2.db.gz", "format-2-tokens.db.gz"} {
		folder := unpack(t, fixture)
		store := must(storage.Open(folder))
		stored := must(kv.Records[storedTeam]{Bucket: store.Bucket("teams")}.All(""))

		d := deskOver(t, store)
		d.Teams.Reload()
		for _, old := range stored {
			saved, _ := d.Teams.Get(old.ID)
			onDisk, err := os.ReadFile(filepath.Join(folder, "workspace", saved.Path))
			if err != nil || string(onDisk) != old.Source || saved.Fault != nil || saved.BuiltIn != old.BuiltIn {
				t.Errorf("%s: %+v became %+v, %v", fixture, old, saved, err)
			}
			moved++
		}

		for _, summary := range d.TeamRuns.List(10, "") {
			if saved, _ := d.Teams.Get(summary.TeamID); summary.TeamID != "" && saved.Name != summary.Team {
				t.Errorf("%s: the run of %s belongs to %q", fixture, summary.Team, saved.Name)
			}
		}

		left := must(store.Bucket("teams").Keys(""))
		if len(d.Teams.List()) != len(stored) || left != nil {
			t.Errorf("%s: there are %d teams, and %v are left", fixture, len(d.Teams.List()), left)
		}
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	}

	if moved == 0 {
		t.Error("no fixture has a team")
	}
}

// oldStore has teams that want one file name, two of them with one text, and a user's file that has that name.
type oldStore struct {
	*testing.T
	folder string
	teams  kv.Bucket
	ids    kv.Bucket
}

func newOldStore(t *testing.T) oldStore {
	folder := t.TempDir()
	store := must(storage.Open(folder))
	t.Cleanup(func() { _ = store.Close() })

	s := oldStore{T: t, folder: folder, teams: store.Bucket("teams"), ids: store.Bucket("team-ids")}
	for id, source := range []string{"name: A # Ours\n", "name: A # Ours\n", "name: a!\n", "name: [\n"} {
		if err := kv.Save(s.teams, fmt.Sprint(id), storedTeam{ID: fmt.Sprint(id), Source: source}); err != nil {
			t.Fatal(err)
		}
	}
	if err := workspace.Folder(filepath.Join(folder, "workspace")).Create("teams/a.yaml", "name: A\n"); err != nil {
		t.Fatal(err)
	}

	return s
}

func (s oldStore) migrate(teams, ids kv.Bucket) *teamfiles.Library {
	library := teamfiles.NewLibrary(workspace.NewManager(client.New("test"), s.folder), ids, nil)
	library.Migrate(teams)
	return library
}

func (s oldStore) expectMigrated(library *teamfiles.Library) {
	s.Helper()

	want := []string{
		"0 teams/a-2.yaml name: A # Ours\n",
		"1 teams/a-3.yaml name: A # Ours\n",
		"#teams/a.yaml teams/a.yaml name: A\n",
		"2 teams/a-4.yaml name: a!\n",
		"3 teams/team.yaml name: [\n",
	}
	if diff := cmp.Diff(want, describeTeams(library)); diff != "" || must(s.teams.Keys("")) != nil {
		s.Error(diff)
	}
}

// dyingBucket does nothing once it has made some writes, like a process that has been killed.
type dyingBucket struct {
	kv.Bucket
	writesLeft *int
}

var errKilled = errors.New("killed")

func (b dyingBucket) Get(key string) ([]byte, error) {
	if *b.writesLeft < 0 {
		return nil, errKilled
	}
	return b.Bucket.Get(key)
}

func (b dyingBucket) write(write func() error) error {
	*b.writesLeft--
	if *b.writesLeft < 0 {
		return errKilled
	}
	return write()
}

func (b dyingBucket) Put(key string, value []byte) error {
	return b.write(func() error { return b.Bucket.Put(key, value) })
}

func (b dyingBucket) Delete(keys ...string) error {
	return b.write(func() error { return b.Bucket.Delete(keys...) })
}

func TestMovingTeamsSurvivesAKillAtEveryWrite(t *testing.T) {
	const writesPerTeam = 2

	for writes := range 4 * writesPerTeam {
		s := newOldStore(t)
		killed := s.migrate(dyingBucket{Bucket: s.teams, writesLeft: &writes}, dyingBucket{Bucket: s.ids, writesLeft: &writes})

		killed.Reload()
		if _, says := killed.Find(func(s teamfiles.Saved) bool { return s.Name == "Stored teams" }); !says {
			t.Error("the list does not say that teams are missing")
		}

		s.expectMigrated(s.migrate(s.teams, s.ids))
	}
}

func TestSeveralProcessesMoveTeamsAtOnce(t *testing.T) {
	s := newOldStore(t)

	libraries := make([]*teamfiles.Library, 6)
	var starts sync.WaitGroup
	for i := range libraries {
		starts.Go(func() { libraries[i] = s.migrate(s.teams, s.ids) })
	}
	starts.Wait()

	for _, library := range libraries {
		s.expectMigrated(library)
	}
}

// inWorkspace opens a desk in a workspace that is not the default one.
func inWorkspace(t *testing.T, files map[string]string) (desk, workspace.Folder) {
	d := openDesk(t, t.TempDir())
	t.Cleanup(func() { _ = d.Close() })

	w := must(d.Workspaces.Create(t.TempDir()))
	for name, text := range files {
		if err := w.Folder.Create(name, text); err != nil {
			t.Fatal(err)
		}
	}

	d.Workspaces.Use(w.EnvironmentOrEmpty(""))
	d.Teams.Reload()
	return d, w.Folder
}

func TestAnEditToATeamChangesOnlyItsOwnLines(t *testing.T) {
	const source = "# Ours.\r\nname: 'Trip' # Short.\r\nx-owner: me\r\nmembers:\r\n  - a.invalid\r\n  - ../cards/b.json\r\n" +
		"steps:\r\n  - {agent: A, deadline: 5 min}\r\n  # Again.\r\n  - agent: A\r\n  - agent: B\r\n    after: a-2\r\n"

	d, folder := inWorkspace(t, map[string]string{"teams/t.yaml": source, "cards/b.json": "{}", "cards/c.json": "{}"})
	id := d.Teams.List()[0].ID

	want := source
	expect := func(err error, old, replacement string) {
		t.Helper()
		want = strings.Replace(want, old, replacement, 1)
		if got := string(must(os.ReadFile(folder.Path("teams/t.yaml")))); err != nil || got != want {
			t.Fatalf("%v\n%s", err, cmp.Diff(want, got))
		}
	}

	_, err := d.Teams.Rename(id, "Tour")
	expect(err, "Trip", "Tour")

	err = d.Teams.AddMember(id, team.Member{Agent: folder.Path("cards/c.json")})
	expect(err, "steps:", "  - agent: ../cards/c.json\r\nsteps:")

	err = d.Teams.AddMember(id, team.Member{Agent: "@d"})
	expect(err, "steps:", "  - agent: \"@d\"\r\nsteps:")

	_, err = d.Teams.Edit(id, func(t *team.Team) error {
		roster := team.NewRoster(nil)
		*t = t.WithPlan(team.DraftPlan(*t, roster, "", nil), roster)
		t.Steps[2].Text = "{{greeting}}"
		return nil
	})
	expect(err, "    after", "    text: \"{{greeting}}\"\r\n    after")

	// The step that another waits for would now be given the first one's id.
	_, err = d.Teams.Edit(id, func(t *team.Team) error {
		t.Steps = t.Steps[1:]
		return nil
	})
	expect(err, "  - {agent: A, deadline: 5 min}\r\n  # Again.\r\n  - agent: A\r\n", "  # Again.\r\n  - agent: A\r\n    id: a-2\r\n")

	for address, refusal := range map[string]string{
		"https://c.invalid/?api_key=hunter22":   "credential",
		"https://me:hunter22@c.invalid":         "credential",
		filepath.Join(t.TempDir(), "card.json"): "may not read",
	} {
		err := d.Teams.AddMember(id, team.Member{Agent: address})
		got := string(must(os.ReadFile(folder.Path("teams/t.yaml"))))
		if got != want || err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: %v\n%s", address, err, got)
		}
	}
}

func TestANewTeamKeepsItsIdAndGivesItToNoOther(t *testing.T) {
	d, _ := inWorkspace(t, nil)

	first := must(d.Teams.Create())
	renamed := must(d.Teams.Rename(first.ID, "Zürich / Trip"))
	second := must(d.Teams.Create())
	if renamed.ID != first.ID || renamed.Path != "teams/zürich-trip.yaml" || second.Path != first.Path || second.ID == first.ID {
		t.Errorf("%+v became %+v, and then came %+v", first, renamed, second)
	}

	if err := d.Teams.Remove(first.ID); err != nil || len(d.Teams.List()) != 1 {
		t.Errorf("%v, with %v left", err, d.Teams.List())
	}
}

func TestABuiltInTeamHasNoFileUntilItIsChanged(t *testing.T) {
	d, folder := inWorkspace(t, nil)

	err := d.Teams.ListBuiltIn()
	if _, statErr := os.Stat(folder.Path("teams")); err != nil || statErr == nil || len(d.Teams.List()) != 3 {
		t.Fatalf("%v, %v, %v", err, statErr, d.Teams.List())
	}

	trip, _ := d.Teams.Find(func(s teamfiles.Saved) bool { return s.BuiltIn == "trip" })
	err = errors.Join(d.Teams.AddMember(trip.ID, team.Member{Agent: "demo:billing"}), d.Teams.ListBuiltIn())

	changed, _ := d.Teams.Get(trip.ID)
	onDisk, _ := folder.Read("teams/trip-planning.yaml")
	want := strings.Replace(trip.Source, "fallback:", "  - agent: demo:billing\nfallback:", 1)
	if err != nil || onDisk != want || changed.Source != onDisk || len(d.Teams.List()) != 3 {
		t.Errorf("%v: %s", err, describeTeams(d.Teams))
	}
}

func TestAnImportedTeamKeepsItsTextAndItsCards(t *testing.T) {
	const source = "# Theirs.\nmembers:\n  - a.invalid # First.\n  - ./b.json\n"
	d, folder := inWorkspace(t, map[string]string{"old/tour.yaml": source, "old/b.json": "{}"})

	imported := must(d.Teams.Import(folder.Path("old/tour.yaml")))
	const want = "# Theirs.\nname: tour\nmembers:\n  - a.invalid # First.\n  - agent: ../old/b.json\n"
	if imported.Source != want || imported.Members[1].Agent != folder.Path("old/b.json") {
		t.Errorf("got %+v", imported)
	}

	if again := must(d.Teams.Import(folder.Path(imported.Path))); again.ID != imported.ID {
		t.Errorf("the workspace's own team was copied to %s", again.Path)
	}
}
