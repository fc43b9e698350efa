package requests_test

import (
	"strings"
	"testing"

	"a2adesk/core/check"
	"a2adesk/core/check/suite"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
	"a2adesk/storage"
)

// name is the file whose verdicts are tested.
const name = "requests/a.yaml"

// desk is a workbench in a new workspace.
type desk struct {
	*testing.T
	*workbench.Workbench
	workspace *workspace.Workspace
}

func open(t *testing.T, files map[string]string) desk {
	t.Helper()
	store, err := storage.Open(t.TempDir())
	must(t, err)

	bench, err := workbench.Open(store, client.New("test"))
	must(t, err)
	t.Cleanup(func() { must(t, bench.Close()) })

	w, err := bench.Workspaces.Create(t.TempDir())
	must(t, err)
	bench.Workspaces.Use(w.EnvironmentOrEmpty("dev"))

	for name, text := range files {
		must(t, w.Folder.Create(name, text))
	}

	return desk{T: t, Workbench: bench, workspace: w}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// records gives each case of a file an outcome.
func (d desk) records(name string, outcomes ...check.Outcome) {
	d.Helper()
	path := d.workspace.Folder.Path(name)
	whole, err := suite.ReadFile(path)
	must(d.T, err)

	results := map[int]requests.Result{}
	for i, outcome := range outcomes {
		results[i] = requests.Result{Outcome: outcome}
	}
	must(d.T, d.Requests.Verdicts.Record(d.Workspaces.Current(), path, whole, results))
}

// shows compares the current verdicts of a file's cases, with "-" for none.
func (d desk) shows(want string) {
	d.Helper()
	verdicts, err := d.Requests.Verdicts.In(d.Workspaces.Current())
	must(d.T, err)

	var got []string
	for _, c := range d.Requests.Read(d.workspace.Folder, name).Cases {
		if verdict := verdicts[c.Ref]; verdict.IsCurrent(c) {
			got = append(got, string(verdict.Outcome))
		} else {
			got = append(got, "-")
		}
	}

	if strings.Join(got, " ") != want {
		d.Errorf("%s shows %v, want %s", name, got, want)
	}
}

func TestAVerdictIsOfOneVersionOfACaseInOneEnvironment(t *testing.T) {
	const text = "agent: a.test\ncases:\n  - {name: Same, text: one}\n  - {name: Same, text: two}\n"

	d := open(t, map[string]string{name: text})
	d.records(name, check.Passed, check.Failed)
	d.records(name, check.Skipped)
	d.shows("passed failed")

	changed := "# A comment\n" + strings.Replace(text, "two", "three", 1)
	must(t, d.workspace.Save(name, text, changed))
	d.shows("passed -")

	must(t, d.workspace.Save(name, changed, strings.Replace(text, "a.test", "b.test", 1)))
	d.shows("- -")

	must(t, d.workspace.Edit(name, func(string) (string, error) { return text, nil }))
	d.Workspaces.Use(d.workspace.EnvironmentOrEmpty("staging"))
	d.shows("- -")
}
