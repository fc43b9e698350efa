package cli_test

import (
	"slices"
	"strings"
	"testing"

	a "a2adesk/core/testkit/agenttest"
)

func response(result string) string { return `{"jsonrpc":"2.0","id":1,"result":` + result + `}` }

func replied(result string) replay { return replay{card: a.WithSkill(""), reply: response(result)} }

func streamed(results ...[]string) replay {
	var stream strings.Builder
	for _, result := range slices.Concat(results...) {
		stream.WriteString("data: " + response(result) + "\n\n")
	}

	return replay{card: a.WithSkill(""), reply: stream.String()}
}

func events(results ...string) []string { return results }

func working(parts ...string) string { return a.Status("WORKING", a.Parts(parts...)) }

// These cannot be installed where the tests run, so their events are built from what is known of them.
func TestAgentsOfThePythonFrameworksAreUnderstood(t *testing.T) {
	start := events(a.Task("SUBMITTED"), a.Status("WORKING", ""))
	done := a.Status("COMPLETED", "")
	tokens := strings.SplitAfter(forecast, " ")

	call := []string{a.Thought("I need the tool."), a.ToolCall("c1", "get_weather", `{"city":"Oslo"}`)}
	result := a.ToolResult("c1", "get_weather", `{"temp":4.0}`)
	thought := a.Thought("I should be brief.")
	whole := a.Parts(thought, a.Text(forecast))

	const booking = `{"booking":"B-17"}`
	confirmation := a.Confirmation("c1", "delete_booking", booking)
	question := a.LongRunningCall("c1", "ask_user", `{"question":"Which city?"}`)
	const quota = "429 the model is out of quota"
	const file = `{"raw":"Y2l0eSx0ZW1wCk9zbG8sNAo=","mediaType":"text/csv"}`

	for name, test := range map[string]struct {
		replay replay
		want   meaning
	}{
		"ADK streams tokens in statuses, and then the text twice more": {
			replay: streamed(
				start, events(working(call...), working(result), working(thought)), a.Tokens(tokens...),
				events(a.Status("WORKING", whole), a.Artifact("a", whole, false), done),
			),
			want: givesForecastAfterWork,
		},
		"ADK replies with its work in the history": {
			replay: replied(a.WithHistory(
				a.WithMember(a.Task("COMPLETED"), "artifacts", `[{"artifactId":"a","parts":`+whole+`}]`),
				a.Parts(call...), a.Parts(result), whole,
			)),
			want: givesForecastAfterWork,
		},
		"ADK asks for an approval, after a stand-in for the result": {
			replay: streamed(start, events(
				working(a.ToolCall("c1", "delete_booking", booking)), working(confirmation),
				working(a.ToolResult("c1", "delete_booking", `{"error":"It must be confirmed."}`)),
				a.Status("INPUT_REQUIRED", a.Parts(confirmation)),
			)),
			want: asksToDelete,
		},
		"ADK asks through a long-running tool": {
			replay: replied(a.WithHistory(a.AsTask(a.Status("INPUT_REQUIRED", a.Parts(question))), a.Parts(question))),
			want:   asksForCity,
		},
		"ADK gives its error twice": {
			replay: streamed(start, events(
				a.WithMember(working(a.Text(quota)), "metadata", `{"adk_error_code":"RuntimeError"}`),
				a.Status("FAILED", a.TextParts(quota)),
			)),
			want: failsWith(quota),
		},
		"Strands streams tokens in statuses, and then an artifact": {
			replay: streamed(start[:1], a.Tokens(tokens...), events(a.Artifact("a", a.TextParts(forecast), false), done)),
			want:   givesForecast,
		},
		"Strands streams chunks": {
			replay: streamed(start[:1], a.Chunks(append(tokens, "")...), events(done)),
			want:   givesForecast,
		},
		"Strands asks in words": {
			replay: streamed(start[:1], events(a.Status("INPUT_REQUIRED", a.TextParts("Which city?")))),
			want:   asksForCity,
		},
		"the SDK reports progress, and sends data beside chunks": {
			replay: streamed(
				start, a.Tokens("Looking up the weather"), events(a.Artifact("reading", `[{"data":{"temp":4.0}}]`, false)),
				a.Chunks(tokens...), events(done),
			),
			want: givesForecast,
		},
		"the SDK sends a file": {
			replay: streamed(start, events(a.Artifact("report", a.Parts(a.Text(reportText), file), false), done)),
			want:   sendsFile,
		},
		"the SDK fails": {
			replay: streamed(start, events(a.Status("FAILED", a.TextParts(quota)))),
			want:   failsWith(quota),
		},
		"the SDK's stream just ends when its executor crashes": {
			replay: streamed(start),
			want:   meaning{state: "interrupted", exitCode: 1},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test.replay.check(t, test.want)
		})
	}
}
