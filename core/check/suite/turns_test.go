package suite_test

import (
	"context"
	"strings"
	"sync"
	"testing"

	"a2adesk/core/base/variable"
	"a2adesk/core/check/suite"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	a "a2adesk/core/testkit/agenttest"
	"a2adesk/storage"
)

const remembering = `name: Remembers
each: people.csv
repeat: 2
turns:
  - text: remember {{name}}
  - text: recall
    expect: {matches: ['^You are {{name}}\.$'], notText: [stranger]}
  - text: recall
    newContext: true
    expect: {notText: "{{name}}"}`

func TestEachRowAndRepeatIsAConversationOfItsOwn(t *testing.T) {
	f := newFixture(t)
	f.write("people.csv", "name\nAda\nC++ (the language)\n")

	verdict := f.run(remembering)
	if !verdict.Passed() || verdict.Trials[1].Subject != "Remembers (row 3)" || f.contexts != 8 {
		t.Errorf("%d contexts gave %+v", f.contexts, verdict)
	}

	f.expect(strings.Replace(remembering, "true", "false", 1), "suite-pass-rate: Row 2: 0 of 2 runs passed, and 2 must\n"+
		`suite-text: Row 2: Turn 3: The result has "Ada"`)
}

func TestAPassRateCountsTheRepeatsOrElseTheRows(t *testing.T) {
	f := newFixture(t) // One in five of its counts is bad.
	f.write("words.csv", "word\na\nb\na\na\n")

	for source, want := range map[string]string{
		`{text: count, repeat: 10, passRate: 0.8, expect: {text: good}}`:             "",
		`{text: count, repeat: 5, passRate: 80%, expect: {text: good}}`:              "",
		`{text: count, repeat: 10, passRate: 0.81, expect: {text: good}}`:            "suite-pass-rate: 8 of 10 runs passed, and 9 must",
		`{text: count, repeat: 5, expect: {text: good}}`:                             "suite-pass-rate: 4 of 5 runs passed, and 5 must",
		`{text: hi, passRate: 0.1, expect: {text: good}}`:                            "suite-text",
		`{text: "say {{word}}", each: words.csv, passRate: 0.75, expect: {text: a}}`: "",

		`{text: "say {{word}}", each: words.csv, passRate: 0.8, expect: {text: a}}`: "suite-pass-rate: " +
			"3 of 4 runs passed, and 4 must\nsuite-text: Row 3: ",
		`{text: "say {{word}}", each: words.csv, repeat: 2, passRate: 0.5, expect: {text: a}}`: "suite-pass-rate: " +
			"Row 3: 0 of 2 runs passed",
	} {
		f.expect(source, want)
	}
}

func TestRepeatsThatAreStoppedDoNotPass(t *testing.T) {
	f := newFixture(t)
	script, err := f.prepare(`{text: hi, repeat: 10, passRate: 0.1}`)
	if err != nil {
		t.Fatal(err)
	}

	ctx, stop := context.WithCancel(t.Context())
	defer stop()

	started := 0
	verdict := script.Run(ctx, f.runs, suite.Options{OnRun: func(int, *run.Run) {
		started++
		if started == 3 {
			stop()
		}
	}})[0]

	if verdict.Skipped == "" || verdict.Findings != nil || started != 3 {
		t.Errorf("after %d runs, the verdict is %+v", started, verdict)
	}
}

func TestAKeptValueGoesIntoLaterTurnsAsItIs(t *testing.T) {
	f := newFixture(t)
	f.to.Variables = variable.NewSet(nil).With(variable.FromText("private", "mine", ""))

	f.expect(`turns:
  - text: hi
    keep: {price: /price, zip: /zip, cents: '\.(\d+)'}
  - text: say \{{private}}
    keep: {said: .+}
  - text: echo {{said}}
    newContext: true
    data: {price: "{{price}}", zip: "{{zip}}", note: "{{cents}} cents"}
    expect:
      values: {/price: 9.5, /zip: "007", /note: 50 cents}
      ranges: {/price: {min: "{{price}}", max: "{{cents}}"}}`, "")

	if got := f.sent(); got != "hi|say {{private}}|echo {{private}}" {
		t.Errorf("the agent got %s", got)
	}

	for _, source := range []string{
		`turns: [{text: "{{id}}"}, {text: hi, keep: {id: /zip}}]`,
		`turns: [{text: hi, keep: {id: /zip}}, {files: "{{id}}"}]`,
	} {
		if _, err := f.prepare(source); err == nil || !strings.Contains(err.Error(), "There is no variable {{id}}") {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestAScenarioCanBeAttemptedByManyAtOnce(t *testing.T) {
	f := newFixture(t)
	f.write("people.csv", "name\nAda\nGrace\n")
	f.write("note.txt", "hello")

	script, err := f.prepare(`each: people.csv
turns:
  - {text: "remember {{name}}", files: note.txt, keep: {known: 'are (\w+)'}}
  - {text: recall, files: note.txt, expect: {text: "{{known}}", notText: Grace}}`)
	if err != nil {
		t.Fatal(err)
	}

	var users sync.WaitGroup
	for i := range 16 {
		users.Go(func() {
			attempt := script.Scenarios()[i%2].Attempt(t.Context(), f.runs, suite.Options{})
			if len(attempt.Findings) != i%2 || len(attempt.Runs) != 2 {
				t.Errorf("attempt %d gave %v", i, attempt.Findings)
			}
		})
	}
	users.Wait()
}

func TestToolsAndTokensAreThoseOfEachTurn(t *testing.T) {
	usage := func(update string) string {
		return a.WithMember(update, "metadata", `{"adk_usage_metadata":{"totalTokenCount":30}}`)
	}
	ask := func(reply a.Reply) {
		calls := a.Parts(a.ToolCall("1", "look_up", "{}"), a.ToolResult("1", "look_up", "{}"), a.ToolCall("2", "refund", "{}"))
		question := a.Status("INPUT_REQUIRED", a.Parts(a.Confirmation("2", "refund", "{}")))

		reply.Stream(a.Task("WORKING"), usage(a.Status("WORKING", calls)), question)
	}
	finish := func(reply a.Reply) {
		result := a.Status("WORKING", a.Parts(a.ToolResult("2", "refund", `{"ok":true}`)))
		reply.Stream(usage(result), a.Status("COMPLETED", a.TextParts("Done")))
	}

	for decision, tools := range map[string]string{"true": "tools: refund, notTools: look_up", "false": "tools: []"} {
		f := newFixture(t)
		f.use(a.Start(t, a.WithSkill(""), a.Script(ask, finish)))

		f.expect(`turns:
  - {text: hi, expect: {tools: [look_up, refund], tokens: {min: 30, max: 30}}}
  - {approve: `+decision+`, expect: {`+tools+`, tokens: {min: 30, max: 30}}}`, "")
	}
}

func TestARecordedCaseSendsItsFilesAgainAndSaysWhatItLacks(t *testing.T) {
	f := newFixture(t)
	f.write("note.txt", "hello")

	store, err := storage.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()

	f.runs, err = run.NewManager(f.runs.Client(), store)
	if err != nil {
		t.Fatal(err)
	}
	defer f.runs.Close()

	var runs []*run.Run
	f.options.OnRun = func(_ int, started *run.Run) { runs = append(runs, started) }
	f.expect(`turns: [{text: think, files: note.txt}, {text: ask, answers: [{text: red}]}]`, "")
	f.expect(`{text: quit, expect: {state: canceled}}`, "")
	f.options.OnRun = nil

	_, omitted, err := suite.CaseFromRuns(runs, suite.Destination{})
	if err != nil || !strings.HasPrefix(omitted, "Its files were left out. Turn 3 was left out") {
		t.Errorf("got %q, %v", omitted, err)
	}

	keep := func(file protocol.Part) (string, error) {
		f.write("kept-"+file.Filename, file.Content)
		return "kept-" + file.Filename, nil
	}

	recorded, _, err := suite.CaseFromRuns(runs, suite.Destination{KeepFile: keep})
	source := recorded.Value().String()
	if err != nil || !strings.Contains(source, `"text":["It is mild"],"tools":["look_up"]`) {
		t.Fatalf("got %s, %v", source, err)
	}

	before := len(f.agent.Requests())
	f.expect(source, "")

	if again := f.agent.Requests()[before]; again.At("/params/message/parts/1/raw").Str() != "aGVsbG8=" {
		t.Errorf("the agent got %s", again.Body)
	}
}
