package workbench_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/requests"
	"a2adesk/storage"
)

// withRequests is a store that the last version without workspaces wrote. It has requests, suites, teams and runs.
const withRequests = "format-2-requests.db.gz"

var savedID = regexp.MustCompile(`saved:[0-9a-f-]+`)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inStore uses a data folder's store without a workbench, so that nothing is moved.
func inStore(t *testing.T, home string, use func(*storage.Store)) {
	t.Helper()
	store, err := storage.Open(home)
	succeed(t, err)

	use(store)
	succeed(t, store.Close())
}

func inWorkbench(t *testing.T, home string, use func(*workbench.Workbench)) {
	t.Helper()
	store, err := storage.Open(home)
	succeed(t, err)

	bench, err := workbench.Open(store, client.New("test"))
	succeed(t, err)

	use(bench)
	succeed(t, bench.Close())
}

// savedRequests describes each file of the default workspace.
func savedRequests(t *testing.T, bench *workbench.Workbench) (lines []string) {
	t.Helper()
	files, err := bench.Requests.ReadAll(bench.Workspaces.DefaultFolder())
	succeed(t, err)

	for _, file := range files {
		var names []string
		for _, c := range file.Cases {
			names = append(names, c.Name)
		}

		agent := savedID.ReplaceAllString(file.Agent, "saved")
		line := fmt.Sprintf("%s, for %s: %s", file.Name, agent, strings.Join(names, ", "))
		if file.Problem != nil {
			line = file.Name + " is broken"
		}
		lines = append(lines, line)
	}

	return lines
}

// requestTexts returns the files under the default workspace's requests, by name.
func requestTexts(t *testing.T, home string) map[string]string {
	t.Helper()
	folder := os.DirFS(filepath.Join(home, "workspace", "requests"))
	entries, err := fs.ReadDir(folder, ".")
	succeed(t, err)

	texts := map[string]string{}
	for _, entry := range entries {
		text, err := fs.ReadFile(folder, entry.Name())
		succeed(t, err)
		texts[entry.Name()] = string(text)
	}

	return texts
}

func TestAStoreFromBeforeWorkspacesOpensWithEveryRequestSuiteTeamAndRun(t *testing.T) {
	home := unpack(t, withRequests)

	var got []string
	inWorkbench(t, home, func(bench *workbench.Workbench) {
		got = savedRequests(t, bench)

		bench.Teams.Reload()
		for _, saved := range bench.Teams.List() {
			got = append(got, fmt.Sprintf("team %s of %d", saved.Name, len(saved.Members)))
		}

		runs, _ := bench.Runs.List(10, nil)
		for _, summary := range runs {
			r, err := bench.Runs.Open(summary.ID)
			succeed(t, err)
			got = append(got, fmt.Sprintf("run of %s, %s", summary.Agent, r.Snapshot().State))
		}

		hotels, _ := bench.Agents.Find(func(a agents.Agent) bool { return a.Demo == "hotels" })
		drafts, err := bench.Drafts.Latest(hotels.ID)
		succeed(t, err)

		originals, err := bench.Originals().All("")
		succeed(t, err)
		for _, original := range originals {
			got = append(got, fmt.Sprintf("original of %s, %t", original.File, strings.Contains(original.Text, "made-up")))
		}

		teamRuns := bench.TeamRuns.List(10, "")
		got = append(got, fmt.Sprintf("%d team run, draft %q, %v", len(teamRuns), drafts[0].Text, bench.Unmoved))
	})

	if diff := cmp.Diff([]string{
		"requests/a-b-odd.yaml, for saved: Odd",
		"requests/a-b-odd-suite.yaml, for saved: Signed, Braces",
		"requests/con-agent.yaml, for saved: Upper",
		"requests/con-agent-2.yaml, for saved: Lower",
		"requests/con-agent-suite.yaml, for saved: Ping",
		"requests/flights-suite.yaml is broken",
		"requests/hotels.yaml, for demo:hotels: Big numbers, Broken extras, Broken JSON, Empty, Everything, " +
			`Half a form, Seattle, Secrets, yes: #1 "quoted" 日本語`,
		"requests/hotels-2.yaml, for http://127.0.0.1:41377/hotels: Seattle",
		"requests/hotels-suite.yaml, for http://127.0.0.1:41377/hotels: Hotels in Oslo",
		"requests/weather.yaml, for demo:weather: Lisbon",
		"requests/weather-suite.yaml, for demo:weather: Forecast",
		"team Day out of 2",
		"team IT ticket of 2",
		"team Onboarding of 3",
		"team Trip planning of 3",
		"run of Hotels, completed",
		"run of Weather, completed",
		"run of Hotels, input-required",
		"original of requests/a-b-odd-suite.yaml, true",
		"original of requests/hotels.yaml, true",
		`1 team run, draft "Only a draft", <nil>`,
	}, got); diff != "" {
		t.Error(diff)
	}

	texts := requestTexts(t, home)
	for name, want := range map[string]string{
		"weather-suite.yaml":   "  - name: Forecast # keep me\n",
		"flights-suite.yaml":   "agent: demo:flights\ncases:\n  - name: Half written\n    data: {from: SEA\n\texpect: [",
		"con-agent-suite.yaml": "x-former-agent: staging.example.com # for CI\n",
		"a-b-odd-suite.yaml":   `access_token: "••••••" # for staging`,
	} {
		if !strings.Contains(texts[name], want) {
			t.Errorf("%s lacks %q:\n%s", name, want, texts[name])
		}
	}

	for name, text := range texts {
		if strings.Contains(text, "made-up") || strings.Contains(text, "madeUp") {
			t.Errorf("%s has a secret:\n%s", name, text)
		}
	}
}

func TestEachMovedRequestOpensAsItWasSaved(t *testing.T) {
	home := unpack(t, withRequests)

	want := map[string]agents.Draft{}
	inStore(t, home, func(store *storage.Store) {
		records := kv.Records[agents.Draft]{Bucket: store.Bucket("requests")}
		keys, err := records.Keys("")
		succeed(t, err)

		for _, key := range keys {
			draft, _, err := records.Load(key)
			succeed(t, err)

			if agentID, _, isSaved := strings.Cut(key, "/saved/"); isSaved && draft.Name != "Secrets" {
				want[agentID+" "+draft.Name] = comparableDraft(draft)
			}
		}
	})

	got := map[string]agents.Draft{}
	inWorkbench(t, home, func(bench *workbench.Workbench) {
		in := bench.Workspaces.Current().Workspace
		files, err := bench.Requests.ReadAll(in.Folder)
		succeed(t, err)

		for _, file := range files {
			for _, c := range file.Cases {
				owner, _, _ := bench.KnownAgent(workbench.Mention{Text: c.Agent})
				draft, err := bench.ReadRequest(in, c.Ref)
				succeed(t, err)

				if !strings.Contains(file.Name, "suite") && c.Name != "Secrets" {
					got[owner.ID+" "+c.Name] = comparableDraft(draft)
				}
			}
		}
	})

	if diff := cmp.Diff(want, got); diff != "" || len(got) != 13 {
		t.Errorf("%d requests: %s", len(got), diff)
	}
}

// comparableDraft leaves out the name, and the white space in JSON.
func comparableDraft(draft agents.Draft) agents.Draft {
	draft.Name = ""
	for _, text := range []*string{&draft.Extras.Metadata, &draft.Extras.Constraints} {
		*text = strings.Join(strings.Fields(*text), "")
	}

	return draft
}

func TestAMoveThatWasKilledIsFinishedWithNoCopies(t *testing.T) {
	whole := unpack(t, withRequests)
	inWorkbench(t, whole, func(*workbench.Workbench) {})
	want := requestTexts(t, whole)

	// A kill leaves some files written whose records are still in the store.
	for _, written := range []func(name string) bool{
		func(string) bool { return true },
		func(name string) bool { return strings.HasPrefix(name, "con") || name == "hotels.yaml" },
	} {
		home := unpack(t, withRequests)
		folder := filepath.Join(home, "workspace", "requests")
		succeed(t, os.MkdirAll(folder, 0o700))

		for name, text := range want {
			if written(name) {
				succeed(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
			}
		}

		inWorkbench(t, home, func(*workbench.Workbench) {})
		if diff := cmp.Diff(want, requestTexts(t, home)); diff != "" {
			t.Error(diff)
		}
	}

	succeed(t, os.Remove(filepath.Join(whole, "workspace", "requests", "hotels.yaml")))
	inWorkbench(t, whole, func(*workbench.Workbench) {})

	left := maps.Clone(want)
	delete(left, "hotels.yaml")
	if diff := cmp.Diff(left, requestTexts(t, whole)); diff != "" {
		t.Error("a deleted file came back:", diff)
	}
}

func TestRequestsThatCannotBeMovedWaitInTheStore(t *testing.T) {
	home := unpack(t, withRequests)
	obstacle := filepath.Join(home, "workspace", "requests")
	succeed(t, os.MkdirAll(filepath.Dir(obstacle), 0o700))
	succeed(t, os.WriteFile(obstacle, nil, 0o600))

	inWorkbench(t, home, func(bench *workbench.Workbench) {
		if bench.Unmoved == nil || !strings.Contains(bench.Unmoved.Message, "saved requests could not be moved") {
			t.Errorf("the workbench says %v", bench.Unmoved)
		}
	})

	succeed(t, os.Remove(obstacle))
	inWorkbench(t, home, func(*workbench.Workbench) {})

	if moved := len(requestTexts(t, home)); moved != 11 {
		t.Errorf("%d files were written", moved)
	}
}

func TestRequestsOverAFilesLimitAreAllMoved(t *testing.T) {
	home := t.TempDir()
	inStore(t, home, func(store *storage.Store) {
		records := kv.Records[agents.Draft]{Bucket: store.Bucket("requests")}
		for name, size := range map[string]int{"a": 600_000, "b": 600_000, "c": 1_100_000} {
			draft := agents.Draft{Name: name, Mode: "text", Text: strings.Repeat("x", size)}
			succeed(t, records.Save("gone/saved/"+name, draft))
		}
	})

	inWorkbench(t, home, func(bench *workbench.Workbench) {
		for name, id := range map[string]string{"requests/agent.yaml": "a", "requests/agent-2.yaml": "b"} {
			_, err := requests.ReadCase(bench.Workspaces.DefaultFolder(), requests.Ref{File: name, ID: id})
			succeed(t, err)
		}
	})

	if strings.Count(requestTexts(t, home)["agent-3.yaml"], "x") < 1_100_000 {
		t.Error("the request that is too large to be read is not in its file")
	}
}

func TestTheDraftOfAWorkspaceInAFolderNamedSavedIsNotMoved(t *testing.T) {
	const owner = "/home/saved/support@concierge"

	home := t.TempDir()
	inWorkbench(t, home, func(bench *workbench.Workbench) {
		succeed(t, bench.Drafts.SaveLatest(owner, agents.Draft{Mode: "text", Text: "Half written"}))
	})

	inWorkbench(t, home, func(bench *workbench.Workbench) {
		if drafts, err := bench.Drafts.Latest(owner); len(drafts) != 1 || savedRequests(t, bench) != nil {
			t.Errorf("the drafts are %v (%v), and the files %v", drafts, err, savedRequests(t, bench))
		}
	})
}
