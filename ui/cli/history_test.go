package cli_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/storage"
)

// recorded has an agent echo each text in a run of its own.
func recorded(test *testing.T, texts ...string) *terminal {
	test.Helper()
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(""), agenttest.Echo)
	for _, text := range texts {
		t.expect(0, "completed", "send", "-a", agent.URL, "--stream", "--record", "--skill", "s", "--text", text)
	}
	return t
}

// lists wants a history command to print a list with these values of a member.
func (t *terminal) lists(member, want string, args ...string) {
	t.Helper()
	var values []string
	for _, item := range t.json(append([]string{"history"}, args...)...).Items() {
		values = append(values, item.Get(member).Text())
	}

	if got := strings.Join(values, " "); got != want {
		t.Errorf("%q: got %q, want %q", args, got, want)
	}
}

func TestHistoryIsSearchedComparedAndSummedUp(test *testing.T) {
	t := recorded(test, "Café in Rome\nat nine", "café in Oslo\nat nine")
	t.lists("id", "2 2 1 1", "search", "CAFÉ", "in")
	t.lists("id", "2", "search", "café", "--limit", "1")
	t.lists("id", "", "search", "café", "--state", "failed")
	t.expect(0, "1:0\tStand-in\tCafé in Rome at nine", "history", "search", "rome")
	t.expect(0, "Nothing was found in 2 runs", "history", "search", "zebra")
	t.expect(2, "nothing to search for", "history", "search", " ")
	t.expect(0, "Input:\n- Café in Rome\n+ café in Oslo\n  at nine|Result:\n- Café|Took", "history", "compare", "1", "#2")
	t.expect(0, "Input: the same|Result: the same", "history", "compare", "1", "1")
	t.expect(1, `There is no run "3"`, "history", "compare", "1", "3")
	t.lists("completed", "2", "latency")
	t.lists("id", "2 1", "list", "--agent", "STAND-IN", "--skill", "s", "--state", "TASK_STATE_COMPLETED")
	t.lists("id", "", "list", "--agent", "Another")
	t.expect(2, "the states are completed", "history", "list", "--state", "fine")
}

func TestHistoryIsPinnedDeletedPrunedAndCompacted(test *testing.T) {
	t := recorded(test, "one", "two", "three", "four")
	t.expect(0, "", "history", "pin", "1")
	t.lists("id", "1", "list", "--pinned")
	t.expect(2, "Run 1 is pinned, so nothing was deleted", "history", "delete", "2", "1")
	t.expect(1, "There is no run", "history", "delete", "2", "9")
	t.expect(2, "Say which runs", "history", "prune")
	t.expect(2, "with its unit", "history", "prune", "--older-than", "30")
	t.lists("id", "", "prune", "--older-than", "30 days")
	t.lists("id", "3 2", "prune", "--keep", "1", "--dry-run")
	t.lists("id", "2", "prune", "--keep", "2")
	t.expect(0, "", "history", "unpin", "1")
	t.expect(0, "", "history", "delete", "1", "4")
	t.expect(0, "now takes", "history", "compact")
	t.lists("title", "three", "list")
}

func TestRunsAreHandedOverInAFile(test *testing.T) {
	from := recorded(test, "one", "two")
	to := newTerminal(test)
	file := filepath.Join(test.TempDir(), "runs.jsonl")
	if err := os.WriteFile(file, []byte("\ufeff"+strings.ReplaceAll(from.run("history", "export", "2").stdout, "\n", "\r\n")), 0o600); err != nil {
		test.Fatal(err)
	}

	to.lists("title", "two", "import", file)
	to.stdin = from.run("history", "export").stdout
	to.expect(0, "Imported 1 run; 1 here already", "history", "import", "-")
	if got, want := to.run("history", "show", "1", "-o", "json"), from.run("history", "show", "2", "-o", "json"); got != want || got.stdout == "" {
		test.Errorf("shown as %+v, not %+v", got, want)
	}

	to.stdin = agenttest.Card
	to.expect(2, "not a file of exported runs", "history", "import", "-")
	to.expect(2, "cannot be read", "history", "import", file+"x")
}

func TestSinceAndUntilAsPeopleTypeThem(test *testing.T) {
	t := newTerminal(test)
	now := time.Now()
	local := func(day, hour int) time.Time { return time.Date(2024, 3, day, hour, 0, 0, 0, time.Local) }
	t.stdin = `{"format":"a2adesk-runs","version":1,"runs":5}`

	for _, started := range []time.Time{local(14, 23), local(15, 0), local(15, 18), local(16, 0), now.Add(-90 * time.Minute)} {
		t.stdin += fmt.Sprintf("\n"+`{"started":%s,"entries":1}`+"\n"+`{"kind":"sent"}`, jsondoc.NewString(started.Format(time.RFC3339)))
	}

	t.expect(0, "Imported 5 runs", "history", "import", "-")
	for _, day := range []string{"2024-03-15", "2024/3/15", "15.03.2024", "3/15/2024", "15 March 2024", "Mar 15, 2024", " 20240315 "} {
		t.lists("id", "3 2", "list", "--since", day, "--until", day)
	}

	moments := []string{
		"2024-03-15 12:00", "2024-03-15T12:00:00", "15 Mar 2024 1:30 pm", "15 Mar 2024 1pm",
		local(15, 12).UTC().Format(time.RFC3339),
	}
	for _, moment := range moments {
		t.lists("id", "5 4 3", "list", "--since", moment)
		t.lists("id", "2 1", "list", "--until", moment)
	}

	for since, want := range map[string]string{"2h": "5", "2 hours": "5", "2 hours ago": "5", "1h": "", "1 week": "5", "Yesterday": "5", "2 weeks": "5"} {
		t.lists("id", want, "list", "--since", since)
	}

	t.lists("id", "5 4 3 2 1", "list", "--until", "today")
	t.expect(2, "could mean", "history", "list", "--since", "01/02/2024")
	t.expect(2, "--since|an age", "history", "list", "--since", "soon")
}

func TestARepairIsReported(test *testing.T) {
	t := recorded(test, "one")
	file, err := os.OpenFile(filepath.Join(t.home, storage.FileName), os.O_WRONLY, 0)
	if err == nil {
		_, err = file.Write(make([]byte, 100))
	}
	if err = errors.Join(err, file.Close()); err != nil {
		test.Fatal(err)
	}

	t.expect(0, "has been repaired|1 run|is kept as|completed", "history", "list")
}

func TestImportedRunsKeepTheirAge(test *testing.T) {
	t := recorded(test, "one", "two")
	thisYear := fmt.Sprintf(`"started":"%d`, time.Now().Year())
	t.stdin = strings.ReplaceAll(t.run("history", "export").stdout, thisYear, `"started":"2020`)

	store, err := storage.Open(t.home)
	if err != nil {
		t.Fatal(err)
	}
	if err = errors.Join(store.Bucket("settings").Put("retention", []byte(`{"runs":3}`)), store.Close()); err != nil {
		t.Fatal(err)
	}

	t.expect(0, "Imported 2 runs|Your retention rule will delete 1 of the imported runs", "history", "import", "-")
	t.lists("id", "2 1 4 3", "list")
	t.lists("id", "4 3", "prune", "--older-than", "30d", "--dry-run")
	t.lists("id", "4 3", "prune", "--keep", "2")
}
