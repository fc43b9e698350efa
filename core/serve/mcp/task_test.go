package mcp

import (
	"strconv"
	"strings"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"

	"a2adesk/core/serve/host"
	"a2adesk/core/spec/question"
)

func TestResultsBecomeArtifacts(t *testing.T) {
	onEachTransport(t, func(t *testing.T, b *bridged) {
		b.expect("echo", `{"text":"<hello>"}`, "COMPLETED | <hello>")
		b.expect("addNumbers", `{"z":2,"a":3}`, `COMPLETED | {"total":{"a":3,…"z":2}} application/json`)
		b.expect("gallery", "{}", "COMPLETED | Look | png image/png | wave audio/wav | "+
			"# Note text/markdown note.md | bytes a.bin | demo://x/1 application/pdf report")
		b.expect("complain", "{}", "FAILED | The disk is full")
		b.expect("refuse", "{}", "FAILED | The request to the MCP server failed: no such luck")
		large := strings.Repeat("x", 1<<20)
		if task := b.send("", "echo", large); task.Artifacts[0].Parts[0].Text() != large {
			t.Error("a large text came back changed")
		}
	})
}

func TestATaskFindsItsToolAndArguments(t *testing.T) {
	b := start(t, command("sound"))
	for _, c := range []struct{ tool, input, want string }{
		{"echo", "plain words", "COMPLETED | plain words"},
		{"", "please echo this", "COMPLETED | please echo this"},
		{"", "read the file", "COMPLETED | read the file"},
		{"", "show me the gallery", "COMPLETED | Look…"},
		{"", "the file", "REJECTED | Several tools fit the message. … delete_file, read_file."},
		{"", "bake a cake", "REJECTED | No tool fits the message. … addNumbers, cancelled, … wait."},
		{"nope", "{}", `REJECTED | There is no tool "nope". The tools are: addNumbers, …`},
		{"addNumbers", `{"z":"two","a":1}`, "REJECTED | The arguments do not fit addNumbers: …/a: Must be at least 1.5…"},
		{"addNumbers", `{"z":"two"}`, "REJECTED | The arguments do not fit addNumbers: …/z: …"},
		{"addNumbers", `[1]`, "REJECTED | The arguments of addNumbers must be a JSON object."},
	} {
		b.expect(c.tool, c.input, c.want)
	}
}

func TestMissingArgumentsAreAskedFor(t *testing.T) {
	b := start(t, command("sound"))
	task := b.send("", "", "add some numbers")
	want(t, task, "INPUT_REQUIRED | addNumbers needs: z, a. | …")
	task = b.send(task.ID, "", `{"a":4}`)
	want(t, task, "INPUT_REQUIRED | addNumbers needs: z. | …")

	asked := question.FromMessage(host.FromSDKMessage(task.Status.Message)).Contract.Doc
	if asked.Get("properties").Len() != 1 || asked.Get("required").String() != `["z"]` {
		t.Errorf("the form is %s", asked)
	}

	want(t, b.send(task.ID, "", "5"), `COMPLETED | {"total":{"a":4,…"z":5}}…`)
}

func TestParallelTasksKeepTheirOwnProgressAndResults(t *testing.T) {
	onEachTransport(t, func(t *testing.T, b *bridged) {
		var finishes []func() *a2a.Task
		for i := range 8 {
			_, finish := b.startWaiting("job " + strconv.Itoa(i))
			finishes = append(finishes, finish)
		}

		b.expect("release", "{}", "COMPLETED | release returned nothing.")
		for i, finish := range finishes {
			want(t, finish(), "COMPLETED | job "+strconv.Itoa(i))
		}
	})
}

func TestCancelReachesTheTool(t *testing.T) {
	onEachTransport(t, func(t *testing.T, b *bridged) {
		_, finishOther := b.startWaiting("other")
		id, finish := b.startWaiting("unwanted")
		if _, err := b.client.CancelTask(t.Context(), &a2a.CancelTaskRequest{ID: id}); err != nil {
			t.Fatal(err)
		}

		want(t, finish(), "CANCELED")
		b.expect("cancelled", "{}", "COMPLETED | unwanted")
		b.send("", "release", "{}")
		want(t, finishOther(), "COMPLETED | other")
	})
}

func TestAFloodOfProgressIsThinned(t *testing.T) {
	if events := start(t, command("sound")).client.Stream(t, message("", "flood", "{}")); len(events) > 100 {
		t.Errorf("500 notifications became %d events", len(events))
	}
}

func TestAnOddServerIsReadLeniently(t *testing.T) {
	for _, mode := range []string{"odd", "modern"} {
		b := start(t, command(mode))
		b.expect("", "anything", `COMPLETED | {…"type":"hologram"} application/json`)
		wantCleanCard(t, b)
	}
}

func TestAToolThatRunsOnlyAsAnMCPTaskIsLeftOutAndSaidToBe(t *testing.T) {
	b := start(t, command("tasks"))
	served := b.agent.Card
	if served.Get("skills").Len() != 1 || !strings.Contains(served.Get("description").Str(), "Left out: run_research, because") {
		t.Errorf("the card is %s", served)
	}

	const refusal = "REJECTED | run_research is left out, because … only as an MCP task…"
	b.expect("run_research", "{}", refusal)
	b.expect("", "run some research", refusal)
	b.expect("nope", "{}", "REJECTED | … The tools are: wipe_disk.")
	b.expect("wipe_disk", "{}", "COMPLETED | …")
}
