package answer_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/framework"
	"a2adesk/core/spec/protocol"
	a "a2adesk/core/testkit/agenttest"
)

var (
	submitted = a.Task("SUBMITTED")
	completed = a.Status("COMPLETED", "")

	weatherCall   = a.ToolCall("c1", "weather", `{"city":"Oslo"}`)
	weatherResult = a.ToolResult("c1", "weather", `{"temp":4}`)
)

func working(parts ...string) string { return a.Status("WORKING", a.Parts(parts...)) }

func artifact(id string, parts ...string) string {
	return `{"artifactUpdate":{"taskId":"t1","artifact":{"artifactId":"` + id + `","parts":` + a.Parts(parts...) + `}}}`
}

func messages(texts ...string) (results []string) {
	for _, text := range texts {
		results = append(results, a.Message("m", a.TextParts(text)))
	}
	return results
}

func then(results ...string) []string { return results }

func TestTheAnswerIsKeptApartFromAllElse(t *testing.T) {
	tests := map[string]struct {
		events []string
		want   string
		// told is what a reader of the stream is told, and rows how many rows follow the message's.
		told string
		rows int
	}{
		"a thought in the artifact": {
			events: then(artifact("a", a.Thought("Maybe the total is 7"), a.Text("42 euros")), completed),
			want:   "thought: Maybe the total is 7 | answer: 42 euros",
			told:   "42 euros",
			rows:   2,
		},
		"tokens in statuses": {
			events: append(a.Tokens("Sunny", " in", " Lis", "bon"), completed),
			want:   "answer: Sunny in Lisbon",
			told:   "Sunny in Lisbon",
			rows:   2,
		},
		"tokens, a closing status and a closing artifact": {
			events: slices.Concat(
				then(working(a.Thought("Be ")), working(a.Thought("brief."))),
				a.Tokens("It ", "is ", "cold."),
				then(working(a.Thought("Be brief."), a.Text("It is cold."))),
				then(artifact("a", a.Thought("Be brief."), a.Text("It is cold.\n")), completed),
			),
			want: "thought: Be brief. | answer: It is cold.\n",
			told: "It is cold.",
			rows: 4,
		},
		"tokens, and their copy in the last status": {
			events: append(a.Tokens("4", "2"), a.Status("COMPLETED", a.TextParts("42"))),
			want:   "answer: 42",
			told:   "42",
			rows:   2,
		},
		"the last token in the last status": {
			events: append(a.Tokens("It is ", "cold in "), a.Status("COMPLETED", a.TextParts("Oslo."))),
			want:   "answer: It is cold in Oslo.",
			told:   "It is cold in Oslo.",
			rows:   2,
		},
		"tokens and a closing word": {
			events: append(a.Tokens("It ", "is ", "cold"), a.Status("COMPLETED", a.TextParts("Done"))),
			want:   "answer: It is cold | note: Done",
			told:   "It is cold\nDone",
			rows:   2,
		},
		"the text so far in each status": {
			events: append(a.Tokens("It", "It is", "It is cold"), completed),
			want:   "answer: It is cold",
			told:   "It is cold",
			rows:   2,
		},
		"a word that is said twice": {
			events: append(a.Tokens("very ", "very ", "very ", "cold"), completed),
			want:   "answer: very very very cold",
			told:   "very very very cold",
			rows:   2,
		},
		"progress before an artifact": {
			events: append(a.Tokens("Searching flights", "Found 3 flights.", "step 3"), artifact("a", `{"data":[1]}`), completed),
			want:   "progress: Searching flights | progress: Found 3 flights. | progress: step 3 | answer: [1]",
			told:   "Searching flights\nFound 3 flights.\nstep 3\n[1]",
			rows:   5,
		},
		"progress around and among tokens": {
			events: append(a.Tokens("Looking it up", "It ", "is ", "Checking the source...", "cold.", "All finished"), completed),
			want:   "progress: Looking it up | progress: Checking the source... | progress: All finished | answer: It is cold.",
			told:   "Looking it up\nIt is \nChecking the source...cold.\nAll finished",
			rows:   5,
		},
		"nothing but statuses that stand alone": {
			events: append(a.Tokens("Looking it up.", "It is cold.", "It will snow."), completed),
			want:   "progress: Looking it up. | progress: It is cold. | answer: It is cold.\nIt will snow.",
			told:   "Looking it up.\nIt is cold.\nIt will snow.",
			rows:   4,
		},
		"tokens beside data": {
			events: slices.Concat(a.Tokens("Three ", "flights"), then(artifact("a", `{"data":[1]}`), completed)),
			want:   "answer: Three flights | answer: [1]",
			told:   "Three flights\n[1]",
			rows:   3,
		},
		"words before a tool call, in statuses": {
			events: slices.Concat(
				a.Tokens("Let ", "me ", "look."), then(working(weatherCall), working(weatherResult)),
				a.Tokens("It ", "is ", "4."), then(completed),
			),
			want: "weather(city: Oslo) → temp: 4 in 1s | progress: Let me look. | answer: It is 4.",
			told: "Let me look.\nIt is 4.",
			rows: 5,
		},
		"words before a tool call, in artifacts": {
			events: then(
				artifact("a", a.Text("Let me look."), weatherCall), artifact("b", weatherResult),
				artifact("c", a.Text("It is 4.")), completed,
			),
			want: "weather(city: Oslo) → temp: 4 in 1s | progress: Let me look. | answer: It is 4.",
			told: "Let me look.\nIt is 4.",
			rows: 4,
		},
		"chunks and their closing copy": {
			events: append(a.Chunks("Sunny ", "tod"), a.Artifact("a", a.TextParts("Sunny today"), false), completed),
			want:   "answer: Sunny today",
			told:   "Sunny today",
			rows:   2,
		},
		"chunks, and their copy in the last status": {
			events: append(a.Chunks("Sunny ", "today"), a.Status("COMPLETED", a.TextParts("Sunny today"))),
			want:   "answer: Sunny today",
			told:   "Sunny today",
			rows:   2,
		},
		"chunks, and the whole task": {
			events: append(a.Chunks("Sunny ", "today"), a.TaskWithArtifact("COMPLETED", "Sunny today")),
			want:   "answer: Sunny today",
			told:   "Sunny today",
			rows:   2,
		},
		"messages with one id": {
			events: messages("Sun", "ny in Lis", "bon"),
			want:   "answer: Sunny in Lisbon",
			told:   "Sunny in Lisbon",
			rows:   1,
		},
		"whole messages": {
			events: messages("Looking it up...", "It is cold.", "It will snow."),
			want:   "progress: Looking it up... | answer: It is cold. | answer: It will snow.",
			told:   "Looking it up...\nIt is cold.\nIt will snow.",
			rows:   3,
		},
		"a question in tokens": {
			events: append(a.Tokens("Which", " city?"), a.Status("INPUT_REQUIRED", "")),
			want:   "question: Which city?",
			told:   "Which city?",
			rows:   2,
		},
		"a failure after some tokens": {
			events: append(a.Tokens("It ", "is "), a.Status("FAILED", a.TextParts("out of quota"))),
			want:   "answer: It is  | failure: out of quota",
			told:   "It is \nout of quota",
			rows:   2,
		},
		"a failure with no reason": {
			events: append(a.Tokens("Looking it up"), a.Status("FAILED", "")),
			want:   "progress: Looking it up",
			told:   "Looking it up",
			rows:   2,
		},
		"an error that only the framework reports": {
			events: then(a.WithMember(working(a.Text("out of quota")), "metadata", `{"adk_error_code":"429"}`), completed),
			want:   "progress: out of quota | failure: out of quota (429)",
			told:   "out of quota",
			rows:   2,
		},
		"an answer in the history": {
			events: then(a.WithHistory(a.Task("COMPLETED"), a.TextParts("Sunny"), a.TextParts(" today"))),
			want:   "answer: Sunny today",
			told:   "Sunny today",
			rows:   1,
		},
		"a question in the history": {
			events: then(a.WithHistory(a.Task("INPUT_REQUIRED"), a.TextParts("Which city?"))),
			want:   "question: Which city?",
			told:   "Which city?",
			rows:   1,
		},
		"a file in a data: URI": {
			events: then(artifact("a", `{"url":"data:text/plain;base64,U3Vubnk="}`, `{"url":"data:,a%20b"}`), completed),
			want:   "answer: Sunny | answer: a b",
			told:   "Sunny\na b",
			rows:   2,
		},
	}

	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			f := stream(test.events...).closed()

			if got := describe(f.Answer()); got != test.want {
				t.Errorf("the answer is\n%q, not\n%q", got, test.want)
			}
			if got := f.told.String(); got != test.told {
				t.Errorf("a reader is told %q, not %q", got, test.told)
			}
			if f.Rows-1 != test.rows || len(f.Findings) > 0 {
				t.Errorf("there are %d rows, not %d, and the findings %v", f.Rows-1, test.rows, f.Findings)
			}
		})
	}
}

func TestAScriptGetsTheTextOrElseTheData(t *testing.T) {
	note := a.Status("COMPLETED", a.TextParts("Found one"))

	for want, events := range map[string][]string{
		"Cold":       {artifact("a", `{"data":{"temp": 4}}`), artifact("b", a.Text("Cold")), note},
		`{"temp":4}`: {artifact("a", `{"data":{"temp": 4}}`), note},
		"Found one":  {artifact("a", `{"raw":"AAAA"}`), note},
		"":           {a.Status("INPUT_REQUIRED", a.TextParts("Which city?"))},
	} {
		said := stream(events...).Answer()
		if got := said.Plain(); got != want {
			t.Errorf("it gets %q, not %q", got, want)
		}
	}
}

func TestEachModelCallIsCountedOnce(t *testing.T) {
	costing := func(event, total string) string {
		return a.WithMember(event, "metadata", `{"adk_author":"w","adk_usage_metadata":{"promptTokenCount":5.0,"totalTokenCount":`+total+`}}`)
	}

	f := stream(
		costing(working(weatherCall), "10"), working(weatherResult),
		costing(working(a.Text("It ")), "6"), costing(working(a.Text("is 4.")), "8"), completed,
	)
	f.read(protocol.GetTask, costing(a.Task("COMPLETED"), "8"))

	if got := f.Brief(); got.Usage != (framework.Usage{Input: 10, Total: 18}) || got.Author != "w" {
		t.Errorf("it is %+v", got)
	}
}

func TestAnApprovedCallIsTimedFromItsApproval(t *testing.T) {
	const arguments = `{"booking":"B-17"}`
	confirmation := a.Confirmation("c1", "delete", arguments)

	for decision, want := range map[string]string{
		"true":  "delete(booking: B-17) → deleted: true in 2s | answer: Done.",
		"false": "delete(booking: B-17) → rejected in 2s | answer: Done.",
	} {
		question := a.Status("INPUT_REQUIRED", a.Parts(confirmation))
		f := stream(
			submitted, working(a.ToolCall("c1", "delete", arguments)), working(confirmation),
			working(a.ToolResult("c1", "delete", `{"error":"It needs approval."}`)), question,
		).closed()

		const asking = "delete(booking: B-17) → awaits approval in 0s | question: Approve delete?"
		if got := describe(f.Answer()); got != asking {
			t.Errorf("at first it is %q", got)
		}

		f.send(a.Parts(a.ToolResult("ok-c1", "adk_request_confirmation", `{"confirmed":`+decision+`}`)))
		f.receive(protocol.Stream, a.AsTask(question), working(a.ToolResult("c1", "delete", `{"deleted":true}`)))
		f.receive(protocol.Stream, artifact("a", a.Text("Done.")), completed)

		if got := describe(f.Answer()); got != want {
			t.Errorf("it is %q, not %q", got, want)
		}
	}
}

func TestAStreamOfMessagesIsNotOverUntilItCloses(t *testing.T) {
	f := stream(messages("alpha ")...)
	if state := f.State(true); state.Task() != protocol.Working {
		t.Errorf("while it is open, it is %s", state)
	}
	if state := f.State(false); state != timeline.Interrupted {
		t.Errorf("if the program is killed, it is %s", state)
	}
	if state := f.closed().State(false); state.Task() != protocol.Completed {
		t.Errorf("once it has closed, it is %s", state)
	}
}

func TestPolledTokensWithNoHistoryAreCalledUnconfirmed(t *testing.T) {
	tokens := a.Tokens("It ", "is ", "very ", "cold.")

	f := stream()
	f.read(protocol.GetTask, a.AsTask(tokens[0]))
	f.read(protocol.GetTask, a.AsTask(tokens[2]))
	f.read(protocol.GetTask, a.Task("COMPLETED"))

	if findings := f.closed().Findings; len(findings) != 1 || findings[0].Rule != "text-unconfirmed" {
		t.Errorf("%q has the findings %v", describe(f.Answer()), findings)
	}
}

func TestEachTurnHasItsOwnWordsAndTimes(t *testing.T) {
	f := stream(slices.Concat(
		then(submitted, working(a.Thought("A city ")), working(a.Thought("is missing."))),
		a.Tokens("Let ", "me ", "see."),
		then(a.Status("INPUT_REQUIRED", a.TextParts("Which city?"))),
	)...).closed()

	f.send(`[{"text":"lost"}]`)
	f.closed().send(`[{"text":"Oslo"}]`)
	f.receive(protocol.Stream, working(weatherCall), working(weatherResult))
	f.receive(protocol.Stream, artifact("a", a.Thought("Be brief.")), a.Artifact("a", a.TextParts("It is 4."), true), completed)

	var got []string
	for _, turn := range f.closed().AllTurns(false) {
		got = append(got, fmt.Sprint(turn.State, " ", turn.FirstToken, " ", turn.Took, " ", describe(turn.Answer)))
	}

	want := []string{
		"input-required 4s 7s thought: A city is missing. | answer: Let me see. | question: Which city?",
		"completed 4s 5s thought: Be brief. | weather(city: Oslo) → temp: 4 in 1s | answer: It is 4.",
	}
	if !slices.Equal(got, want) || f.Turns != 2 || f.Answer().Thoughts[0].Took != 3*time.Second {
		t.Errorf("%d turns: %q, with %v", f.Turns, got, f.Answer().Thoughts)
	}
}

func TestAnApprovalThatRunsNoToolIsAFinding(t *testing.T) {
	for _, test := range []struct {
		decision string
		reply    []string
		findings int
	}{
		{"true", then(artifact("a", a.Text("Hello.")), completed), 1},
		{"true", then(working(weatherResult), completed), 0},
		{"false", then(completed), 0},
	} {
		f := new(fold)
		f.send(a.Parts(a.ToolResult("ok-c1", "adk_request_confirmation", `{"confirmed":`+test.decision+`}`)))
		f.receive(protocol.Stream, test.reply...)

		if findings := f.closed().Findings; len(findings) != test.findings {
			t.Errorf("%s, answered by %s, has the findings %v", test.decision, test.reply, findings)
		}
	}
}
