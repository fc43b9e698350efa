package cli_test

import (
	"fmt"
	"strings"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/testkit/agenttest"
)

// largeRecords returns about 1 MB of records, in which one has a mark.
func largeRecords(marked int) string {
	records := make([]string, 40_000)
	for i := range records {
		records[i] = fmt.Sprintf(`{"z":%d,"a":"é%s"}`, i, "\u0085`")
	}

	records[marked] = `{"mark":9007199254740993}`
	return `{"list":[` + strings.Join(records, ",") + `]}`
}

func TestLargeDataIsPrintedWhole(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(`"tags":["x"]`), agenttest.Echo)
	t.stdin = largeRecords(7)
	want := jsondoc.MustParse(t.stdin)

	got := t.json("send", "-a", agent.URL, "--data", "-")
	if !jsondoc.Equal(got.At("/task/artifacts/0/parts/0/data"), want) {
		t.Errorf("send printed %.200s", got)
	}

	card := agenttest.WithSkill(`"tags":["records"]`)
	giver := agenttest.Start(test, card, func(_ agenttest.Request, r agenttest.Reply) {
		artifact := agenttest.Artifact("a", `[{"data":`+t.stdin+`}]`, false)
		r.Stream(agenttest.Task("SUBMITTED"), artifact, agenttest.Status("COMPLETED", ""))
	})

	report := t.json("team", "run", "--member", giver.URL, "--text", "records")
	if !jsondoc.Equal(report.At("/steps/0/artifacts/0/parts/0/data"), want) {
		t.Errorf("the team's steps are %.200s", report.Get("steps"))
	}

	answer := report.Get("answer").Str()
	if !strings.Contains(answer, `{"z":39999,`) || !strings.HasSuffix(answer, "```\n") {
		t.Errorf("the team's answer is %.200s", answer)
	}
}

func TestLargeDataIsComparedByItsChanges(test *testing.T) {
	t := newTerminal(test)
	agent := agenttest.Start(test, agenttest.WithSkill(`"tags":["x"]`), agenttest.Echo)
	reordered := `{"b":1,` + largeRecords(7)[1:]
	inOrder := strings.TrimSuffix(largeRecords(7), "}") + `,"b":1}`
	for _, data := range []string{inOrder, largeRecords(30_000), reordered} {
		t.stdin = data
		t.json("send", "-a", agent.URL, "--data", "-", "--record")
	}

	different := t.run("history", "compare", "1", "2").stdout
	if len(different) > 100_000 || strings.Count(different, "9007199254740993") != 4 {
		t.Errorf("the differences take %d bytes: %.500s", len(different), different)
	}

	same := t.json("history", "compare", "1", "3").Get("result")
	if same.Len() != 1 || !same.At("/0/differs").IsFalse() {
		t.Errorf("the order of keys made %d passages", same.Len())
	}
}
