// Package framework knows what the metadata of agent frameworks means: which parts are thoughts or tool calls,
// who wrote an event, and what it cost. A2A has no words for these, so each framework has its own.
//
// To support another framework, add a row to the table in this file.
package framework

// mark is a member of a metadata object, with its value as JSON.
type mark struct {
	key   string
	value string
}

// convention is one framework's words. What it does not send is left empty.
type convention struct {
	// These marks are in a part's metadata.
	thought    []mark
	toolCall   []mark
	toolResult []mark
	// longRunning marks a tool call whose result the client must send.
	longRunning mark

	// These keys are in the metadata of an event, a message, an artifact or a task.
	author       string
	errorCode    string
	errorMessage string
	// partial is true for a piece of a text that will be sent again, whole.
	partial string
	usage   usageKeys

	confirmation confirmationKeys
	suspension   suspensionKeys
}

// usageKeys name the object that holds a model call's token counts, and its members.
type usageKeys struct {
	object   string
	input    string
	output   string
	thoughts string
	total    string
}

// confirmationKeys describe the long-running tool by which a framework asks whether another tool may run.
type confirmationKeys struct {
	tool string
	// call is the argument that holds the other tool's call.
	call string
	// hint is the JSON pointer to the argument that explains it.
	hint string
	// decision is the boolean member of the response.
	decision string
}

// suspensionKeys describe the data part by which a framework says that a tool has paused.
type suspensionKeys struct {
	// payload describes the call. It holds a payload of its own if the tool asks, rather than awaits approval.
	payload string
	// schema is the JSON Schema of the answer, which may be inside a string.
	schema    string
	tool      string
	arguments string
	// decision is the boolean member of an approval's answer.
	decision string
	// stockPrompt is the text of a question whose tool gave none.
	stockPrompt string
}

var conventions = []convention{
	// Google's Agent Development Kit, in every language.
	{
		thought:      []mark{{"adk_thought", `true`}},
		toolCall:     []mark{{"adk_type", `"function_call"`}, {"adk_type", `"executable_code"`}},
		toolResult:   []mark{{"adk_type", `"function_response"`}, {"adk_type", `"code_execution_result"`}},
		longRunning:  mark{"adk_is_long_running", `true`},
		author:       "adk_author",
		errorCode:    "adk_error_code",
		errorMessage: "adk_error_message",
		partial:      "adk_partial",
		usage: usageKeys{
			object:   "adk_usage_metadata",
			input:    "promptTokenCount",
			output:   "candidatesTokenCount",
			thoughts: "thoughtsTokenCount",
			total:    "totalTokenCount",
		},
		confirmation: confirmationKeys{
			tool:     "adk_request_confirmation",
			call:     "originalFunctionCall",
			hint:     "/toolConfirmation/hint",
			decision: "confirmed",
		},
	},

	// Mastra.
	{
		suspension: suspensionKeys{
			payload:   "suspendPayload",
			schema:    "resumeSchema",
			tool:      "toolName",
			arguments: "args",
			decision:  "approved",

			stockPrompt: "Additional input is required to continue this task.",
		},
	},

	// Pydantic AI, served by fasta2a.
	{
		thought: []mark{{"type", `"thinking"`}},
	},
}
