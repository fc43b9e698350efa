package requests_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"a2adesk/core/check"
	"a2adesk/core/check/suite"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
)

const (
	refundsFile = "requests/refunds.yaml"
	refunds     = `# Refunds, by the book.
agent: "@billing"
x-owner: finance
cases:
  # The usual one.
  - name: Late
    skill: refund
    data:
      order: A-1 # a real order
      amount: 1.50
    metadata: {token: "{{token}}"}
    x-ticket: 17
    expect: {text: refunded}

  - text: Here is my receipt
    files: [receipt.txt]
`
)

var late = requests.Ref{File: refundsFile, ID: "Late"}

func openRefunds(t *testing.T) desk {
	return open(t, map[string]string{refundsFile: refunds, "requests/receipt.txt": "paid"})
}

func (d desk) has(name, want string) {
	d.Helper()
	if got, err := d.workspace.Folder.Read(name); got != want {
		d.Errorf("%s has (%v):\n%s\nwant:\n%s", name, err, got, want)
	}
}

func (d desk) outcomeOf(ref requests.Ref) check.Outcome {
	d.Helper()
	verdicts, err := d.Requests.Verdicts.In(d.Workspaces.Current())
	must(d.T, err)

	return verdicts[ref].Outcome
}

func (d desk) refuses(err error, want string) {
	d.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		d.Errorf("got %v, want %q", err, want)
	}
}

func TestAOneFieldChangeIsAOneLineDiff(t *testing.T) {
	d := openRefunds(t)
	shown, err := d.ReadRequest(d.workspace, late)
	must(t, err)

	// A form has its own order, adds a default, and keeps what the text box had.
	shown.Data = `{"reason": "late", "amount": 1.50, "order": "A-1"}`
	edited := shown
	edited.Data = `{"reason": "late", "amount": 1.50, "order": "B-2"}`
	edited.Mode = "json"
	edited.Text = "left in the other box"

	must(t, d.SaveRequest(d.workspace, late, shown, edited))
	d.has(refundsFile, strings.Replace(refunds, "A-1", "B-2", 1))
}

func TestARequestIsAddedOnlyToItsAgentsFile(t *testing.T) {
	d := openRefunds(t)
	in := d.Workspaces.Current()
	weather := agents.Agent{Record: agents.Record{ID: "w", Demo: "weather", CardName: "Refunds"}}
	draft := agents.Draft{Name: "Oslo", Mode: "text", Text: "Weather in Oslo", Data: `{"unsent": 1}`}

	_, err := d.AddRequest(in, refundsFile, weather, draft)
	d.refuses(err, "go to another agent, @billing")

	name := d.FilesFor(in, weather)[0]
	_, err = d.AddRequest(in, name, weather, draft)
	must(t, err)
	d.has("requests/refunds-2.yaml", "agent: demo:weather\ncases:\n  - name: Oslo\n    text: Weather in Oslo\n")

	_, err = d.AddRequest(in, name, weather, draft)
	d.refuses(err, "has a case named “Oslo” already")

	must(t, d.Requests.AddFile(d.workspace, "requests/new.yaml", ""))
	_, err = d.AddRequest(in, "requests/new.yaml", weather, draft)
	must(t, err)
	d.has("requests/new.yaml", "agent: demo:weather\ncases:\n  - name: Oslo\n    text: Weather in Oslo\n")
}

func TestACaseKeepsItsCommentsAndVerdictAsItIsRenamedAndMoved(t *testing.T) {
	d := openRefunds(t)
	d.records(refundsFile, check.Failed, check.Passed)

	renamed, err := d.Requests.RenameCase(d.workspace, late, " Very late ")
	must(t, err)
	d.has(refundsFile, strings.Replace(refunds, "name: Late", "name: Very late", 1))

	const other = "requests/deep/other.yaml"
	moved, err := d.Requests.MoveCase(d.workspace, renamed, other)
	must(t, err)

	// The unnamed one is the first now.
	_, err = d.Requests.MoveCase(d.workspace, requests.Ref{File: refundsFile, ID: "Case 1"}, other)
	must(t, err)

	d.has(other, `agent: "@billing"
cases:
  # The usual one.
  - name: Very late
    skill: refund
    data:
      order: A-1 # a real order
      amount: 1.50
    metadata: {token: "{{token}}"}
    x-ticket: 17
    expect: {text: refunded}
  - text: Here is my receipt
    files: [../receipt.txt]
    name: Case 1
`)

	if d.outcomeOf(moved) != check.Failed || len(d.Requests.Read(d.workspace.Folder, refundsFile).Cases) != 0 {
		t.Error("the verdict or a case was left behind")
	}
}

func TestAMovedFileKeepsItsPathsVerdictsAndUnsavedEdits(t *testing.T) {
	d := openRefunds(t)
	d.records(refundsFile, check.Passed)
	drafts := d.Requests.UnsavedDrafts(d.workspace)
	must(t, drafts.Keep(late.Path(), "", workspace.Edits{Text: "mine"}))

	must(t, d.Requests.Move(d.workspace, requests.Entry{Name: refundsFile}, "requests/a/refunds.yaml"))
	must(t, d.Requests.Move(d.workspace, requests.Entry{Name: "requests/a", IsFolder: true}, "requests/b/c"))

	moved := requests.Ref{File: "requests/b/c/refunds.yaml", ID: "Late"}
	d.has(moved.File, strings.Replace(refunds, "receipt.txt", "../../receipt.txt", 1))

	if edits, _, _ := drafts.Load(moved.Path(), ""); edits.Text != "mine" || d.outcomeOf(moved) != check.Passed {
		t.Errorf("the edits are %+v, and the verdict %v", edits, d.outcomeOf(moved))
	}

	copied, err := d.Requests.Duplicate(d.workspace, moved.File)
	must(t, err)
	d.refuses(d.Requests.Move(d.workspace, requests.Entry{Name: copied}, moved.File), "exists already")
	d.refuses(d.Requests.Move(d.workspace, requests.Entry{Name: "requests/b"}, "requests/b/c/b"), "into itself")
}

func TestDeletingAFolderSparesWhatIsNoSuite(t *testing.T) {
	d := open(t, map[string]string{
		"requests/a/one.yaml":   refunds,
		"requests/a/b/two.yaml": refunds,
		"requests/a/people.csv": "name\n",
	})

	d.refuses(d.Requests.Remove(d.workspace, requests.Entry{Name: "requests/a", IsFolder: true}), "has other files")
	d.has("requests/a/people.csv", "name\n")

	if entries, _ := requests.List(d.workspace.Folder, requests.Root); len(entries) != 1 {
		t.Errorf("%v are left", entries)
	}
}

func TestAnImportedSuiteKeepsItsTextAndRefusesASecret(t *testing.T) {
	d := open(t, nil)
	file := filepath.Join(t.TempDir(), "My Suite.yml")

	must(t, os.WriteFile(file, []byte("\ufeff"+strings.ReplaceAll(refunds, "\n", "\r\n")), 0o600))
	name, err := d.Requests.Import(d.workspace, requests.Root, file)
	must(t, err)
	d.has("requests/my-suite.yaml", refunds)

	must(t, os.WriteFile(file, []byte(strings.Replace(refunds, "{{token}}", "made-up-0815-4711", 1)), 0o600))
	_, err = d.Requests.Import(d.workspace, requests.Root, file)
	d.refuses(err, "has a secret")
	d.has(name, refunds)
}

func TestATypedPathStaysUnderTheRequests(t *testing.T) {
	for typed, want := range map[string]string{
		"smoke / Día 1": "requests/smoke/Día 1.yaml",
		`a\b.YML`:       "requests/a/b.YML",
		"../teams/x":    "",
		"/etc/x":        "",
		".hidden":       "",
		"a:b":           "",
		"Con.yaml":      "",
		"":              "",
	} {
		if got, err := requests.FilePath(requests.Root, typed); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q, %v", typed, got, err)
		}
	}
}

func TestArrangingCasesLosesNoneAndInventsNone(t *testing.T) {
	d := open(t, nil)
	round := 0

	rapid.Check(t, func(t *rapid.T) {
		round++
		files := []string{fmt.Sprintf("requests/%d-a.yaml", round), fmt.Sprintf("requests/%d-b.yaml", round)}
		names := rapid.SampledFrom([]string{"a", "b", "yes", "# 1", "x: y", "日本", "007", "Case 2"})

		// want has the text of each case that there should be.
		want := map[requests.Ref]string{}
		var refs []requests.Ref

		for step := range rapid.IntRange(1, 5).Draw(t, "steps") {
			file := rapid.SampledFrom(files).Draw(t, "file")
			name := names.Draw(t, "name")

			var from, to requests.Ref
			text := fmt.Sprint("text ", step)
			action := "add"
			if len(refs) > 0 {
				from = rapid.SampledFrom(refs).Draw(t, "case")
				action = rapid.SampledFrom([]string{"add", "rename", "move", "duplicate", "remove"}).Draw(t, "action")
			}

			var err error
			switch action {
			case "add":
				added := suite.Case{Name: name}
				added.Text = text
				to, err = requests.AddCase(d.workspace, file, "demo:weather", added)
			case "rename":
				to, err = d.Requests.RenameCase(d.workspace, from, name)
			case "move":
				to, err = d.Requests.MoveCase(d.workspace, from, file)
			case "duplicate":
				to, err = d.Requests.DuplicateCase(d.workspace, from)
			default:
				err = d.Requests.RemoveCase(d.workspace, from)
			}

			if errors.Is(err, requests.ErrNameTaken) {
				continue
			}
			if err != nil {
				t.Fatal(err)
			}

			if action != "add" {
				text = want[from]
			}
			if action != "add" && action != "duplicate" {
				delete(want, from)
				refs = slices.DeleteFunc(refs, func(ref requests.Ref) bool { return ref == from })
			}
			if action != "remove" {
				want[to] = text
				refs = append(refs, to)
			}
		}

		got := map[requests.Ref]string{}
		for _, file := range files {
			whole, _ := requests.ReadSuite(d.workspace.Folder, file) // It may never have been made.
			for i, ref := range requests.RefsOf(file, whole) {
				got[ref] = whole.Cases[i].Text
			}
		}

		if !maps.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
