package mock_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/mock"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
	"a2adesk/core/testkit/hosttest"
	"a2adesk/core/testkit/official"
	"a2adesk/core/workbench"
	"a2adesk/storage"
)

func openWorkbench(t *testing.T) *workbench.Workbench {
	t.Helper()
	store, err := storage.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}

	c := client.New("test")
	t.Cleanup(c.Close)

	bench, err := workbench.Open(store, c)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = bench.Close() })

	return bench
}

// talk has a conversation with an agent.
func talk(bench *workbench.Workbench, url string, texts ...string) *run.Run {
	var r *run.Run
	for _, text := range texts {
		var out run.Outgoing
		out.Message.Parts = append(out.Message.Parts, protocol.Part{Content: text})
		if r == nil {
			target := client.Target{Interface: card.Interface{URL: url, Binding: card.JSONRPC, Version: "1.0"}}
			r = bench.Runs.Start(run.Setup{Delivery: run.Stream, Target: target}, out, nil)
		} else {
			r.Reply(out)
		}

		<-r.Done()
	}

	return r
}

// record has a conversation with an agent, and reads it back as a script.
func record(t *testing.T, url string, texts ...string) (mock.Script, error) {
	t.Helper()
	bench := openWorkbench(t)
	return mock.ScriptFromRun(bench.Runs, talk(bench, url, texts...).ID)
}

func converse(t *testing.T, caller official.Client, texts []string) string {
	t.Helper()
	var all []a2a.Event
	var task a2a.TaskID

	for _, text := range texts {
		all = append(all, caller.Stream(t, official.NewRequest(task, a2a.NewTextPart(text)))...)
		task = all[0].TaskInfo().TaskID
	}
	return summarize(all)
}

func TestAReplaySaysWhatTheAgentSaid(t *testing.T) {
	original := hosttest.Start(t)
	for _, conversation := range []string{"hello", "task", "chunks", "fail", "ask,Lisbon"} {
		t.Run(conversation, func(t *testing.T) {
			t.Parallel()
			texts := strings.Split(conversation, ",")
			script, err := record(t, original, texts...)
			if err != nil {
				t.Fatal(err)
			}

			want := converse(t, official.Dial(t, original)[0], texts)
			official.ForEachInterface(t, serve(t, plain, mock.Behaviour{}, script).URL, func(t *testing.T, caller official.Client) {
				if got := converse(t, caller, []string{"anything", "else"}[:len(texts)]); got != want || got == "" {
					t.Errorf("got  %s\nwant %s", got, want)
				}
			})
		})
	}
}

func TestAReplayOfAnUnfinishedRunSaysWhereItEnds(t *testing.T) {
	script, err := record(t, hosttest.Start(t), "ask")
	if err != nil {
		t.Fatal(err)
	}

	got := converse(t, official.Dial(t, serve(t, plain, mock.Behaviour{}, script).URL)[0], []string{"a", "b"})
	if !strings.Contains(got, "input_required") || !strings.HasSuffix(got, "failed The recorded run ends here, before its task did.") {
		t.Error(got)
	}
}

func TestARunWithNoAnswerCannotBeReplayed(t *testing.T) {
	if _, err := record(t, hosttest.Start(t)+"-gone", "task"); err == nil || !strings.Contains(err.Error(), "no answer to replay") {
		t.Error(err)
	}
}

func TestAReplayOfAFrameworksAgentGivesTheSameAnswer(t *testing.T) {
	const byWriter = `{"adk_author":"writer","adk_partial":true}`
	completed := agenttest.Status("COMPLETED", "")

	for name, test := range map[string]struct {
		events []string
		want   string
	}{
		"a first chunk that appends": {
			events: []string{
				agenttest.WithMember(agenttest.Artifact("a", agenttest.TextParts("It is "), true), "metadata", byWriter),
				agenttest.Artifact("a", agenttest.TextParts("cold."), true),
				completed,
			},
			want: "completed: It is cold. by writer",
		},
		"tokens in the history": {
			events: []string{
				agenttest.WithHistory(agenttest.Task("COMPLETED"), agenttest.TextParts("It is "), agenttest.TextParts("cold.")),
			},
			want: "completed: It is cold. by ",
		},
		"a question in the history": {
			events: []string{agenttest.WithHistory(agenttest.Task("INPUT_REQUIRED"), agenttest.TextParts("Which city?"))},
			want:   "input-required: Which city? by ",
		},
		"a stream of messages": {
			events: []string{
				agenttest.Message("m", agenttest.TextParts("It is ")),
				agenttest.Message("m", agenttest.TextParts("cold.")),
			},
			want: "completed: It is cold. by ",
		},
	} {
		original := agenttest.Start(t, "", func(_ agenttest.Request, reply agenttest.Reply) { reply.Stream(test.events...) })
		script, err := record(t, original.URL, "go")
		if err != nil {
			t.Fatal(err)
		}

		r := talk(openWorkbench(t), serve(t, plain, mock.Behaviour{}, script).URL, "go")
		said := r.Answer()

		got := fmt.Sprintf("%s: %s by %s", r.Snapshot().State, cmp.Or(said.Text(), said.Line()), said.Author)
		if got != test.want {
			t.Errorf("%s: it is %q", name, got)
		}
	}
}
