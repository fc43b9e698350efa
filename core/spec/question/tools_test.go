package question

import (
	"fmt"
	"testing"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/spec/protocol"
)

func longRunning(id, tool, arguments string) protocol.Part {
	return protocol.Part{
		Kind:     protocol.DataPart,
		Content:  fmt.Sprintf(`{"id":%q,"name":%q,"args":%s}`, id, tool, arguments),
		Metadata: `{"adk_type":"function_call","adk_is_long_running":true}`,
	}
}

func confirmation(id, tool string) protocol.Part {
	arguments := `{"originalFunctionCall":{"id":"c0","name":"` + tool + `","args":{"n":1}},` +
		`"toolConfirmation":{"hint":"Respond with a FunctionResponse."}}`
	return longRunning(id, "adk_request_confirmation", arguments)
}

func suspension(payload, schema string) []protocol.Part {
	content := `{"suspendPayload":` + payload + `,"resumeSchema":` + jsondoc.NewString(schema).String() + `}`
	return []protocol.Part{{Content: "Additional input is required to continue this task."}, data(content, "")}
}

func ask(parts ...protocol.Part) Question { return FromMessage(&protocol.Message{Parts: parts}) }

func describe(parts []protocol.Part) (text string) {
	for _, part := range parts {
		text += part.Content + part.Metadata + ";"
	}
	return text
}

func response(id, tool, value string) string {
	return fmt.Sprintf(`{"id":%q,"name":%q,"response":%s}{"adk_type":"function_response"};`, id, tool, value)
}

func TestAnApprovalIsAnsweredInItsFrameworksForm(t *testing.T) {
	const tool = "adk_request_confirmation"
	mastra := suspension(`{"toolName":"refund","args":{"n":1}}`, `{"properties":{"approved":{"type":"boolean"}}}`)

	for _, test := range []struct {
		asked   Question
		summary string
		want    string
	}{
		{ask(confirmation("1", "refund")), "Approve refund?", response("1", tool, `{"confirmed":%[1]t}`)},
		{
			ask(confirmation("1", "refund"), confirmation("2", "mail")), "Approve refund, mail?",
			response("1", tool, `{"confirmed":%[1]t}`) + response("2", tool, `{"confirmed":%[1]t}`),
		},
		{ask(mastra...), "Approve refund?", `{"approved":%[1]t};`},
	} {
		q := test.asked
		if q.Summary() != test.summary || q.Text != "" || q.Pauses[0].Call.Arguments != `{"n":1}` {
			t.Errorf("it asks %q: %+v", q.Summary(), q)
		}

		for _, approved := range []bool{true, false} {
			if got := describe(q.Decide(approved)); got != fmt.Sprintf(test.want, approved) {
				t.Errorf("%t is sent as %s", approved, got)
			}
		}

		if got := describe(q.AsToolResults([]protocol.Part{{Content: "yes"}})); got != "yes;" {
			t.Errorf("a word is sent as %s", got)
		}
	}
}

func TestAnAnswerBecomesTheResultOfALongRunningCall(t *testing.T) {
	askUser := longRunning("1", "ask_user", `{"question":"Which city?"}`)
	ownResult := protocol.Part{Kind: protocol.DataPart, Content: "{}", Metadata: `{"adk_type":"function_response"}`}

	for _, test := range []struct {
		asked Question
		given protocol.Part
		want  string
	}{
		{ask(askUser), protocol.Part{Content: "Oslo"}, response("1", "ask_user", `{"result":"Oslo"}`)},
		{ask(askUser), data(`{"city":"Oslo"}`, ""), response("1", "ask_user", `{"city":"Oslo"}`)},
		{ask(askUser), data(`[1]`, ""), response("1", "ask_user", `{"result":[1]}`)},
		{ask(askUser), ownResult, describe([]protocol.Part{ownResult})},
		{
			ask(askUser, confirmation("2", "refund")), data(`{"ask_user":{"result":"Oslo"},"refund":false}`, ""),
			response("1", "ask_user", `{"result":"Oslo"}`) + response("2", "adk_request_confirmation", `{"confirmed":false}`),
		},
	} {
		if got := describe(test.asked.AsToolResults([]protocol.Part{test.given})); got != test.want {
			t.Errorf("%s is sent as %s", test.given.Content, got)
		}
		if _, err := test.asked.Contract.Schema(); err != nil || test.asked.Text != "Which city?" {
			t.Errorf("it asks %q, with a form that gives %v", test.asked.Text, err)
		}
	}
}

func TestASchemaInsideAStringIsTheForm(t *testing.T) {
	const schema = `{"required":["city"]}`
	q := ask(suspension(`{"toolName":"ask_user","suspendPayload":{}}`, schema)...)

	if q.IsApproval() || !q.Contract.IsEnforced() || q.Contract.Doc.String() != schema {
		t.Errorf("it is %+v", q)
	}
	if got := describe(q.AsToolResults([]protocol.Part{data(`{"city":"Oslo"}`, "")})); got != `{"city":"Oslo"};` {
		t.Errorf("the answer is sent as %s", got)
	}
}
