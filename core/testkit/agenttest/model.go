package agenttest

// This file builds the events of an agent that wraps a language model, with ADK's marks.

import (
	"fmt"
	"strings"

	"a2adesk/core/base/jsondoc"
)

// Parts returns a list of parts.
func Parts(parts ...string) string { return "[" + strings.Join(parts, ",") + "]" }

// Text returns a text part.
func Text(text string) string { return `{"text":` + jsondoc.NewString(text).String() + `}` }

// Thought returns a text part that is marked as a thought.
func Thought(text string) string {
	return `{"text":` + jsondoc.NewString(text).String() + `,"metadata":{"adk_thought":true}}`
}

// ToolCall returns a part that calls a tool.
func ToolCall(id, tool, arguments string) string {
	const format = `{"data":{"id":%q,"name":%q,"args":%s},"metadata":{"adk_type":"function_call"}}`
	return fmt.Sprintf(format, id, tool, arguments)
}

// LongRunningCall returns a part that calls a tool whose result the client must send.
func LongRunningCall(id, tool, arguments string) string {
	return strings.Replace(ToolCall(id, tool, arguments), `"adk_type"`, `"adk_is_long_running":true,"adk_type"`, 1)
}

// Confirmation returns a part that asks whether a call may run. Its own id is "ok-" and the call's.
func Confirmation(id, tool, arguments string) string {
	const format = `{"originalFunctionCall":{"id":%q,"name":%q,"args":%s},"toolConfirmation":{"confirmed":false}}`
	return LongRunningCall("ok-"+id, "adk_request_confirmation", fmt.Sprintf(format, id, tool, arguments))
}

// ToolResult returns a part with a tool's response.
func ToolResult(id, tool, response string) string {
	const format = `{"data":{"id":%q,"name":%q,"response":%s},"metadata":{"adk_type":"function_response"}}`
	return fmt.Sprintf(format, id, tool, response)
}

// Tokens returns a status update for each piece of a text.
func Tokens(pieces ...string) (updates []string) {
	for i, piece := range pieces {
		updates = append(updates, Remark(piece, fmt.Sprint("token-", i), ""))
	}
	return updates
}

// Message returns a 1.0 result holding a message from the agent.
func Message(id, parts string) string {
	return fmt.Sprintf(`{"message":{"messageId":%q,"contextId":"c1","role":"ROLE_AGENT","parts":%s}}`, id, parts)
}

// WithMember adds a member, such as its metadata, to the event in a 1.0 result.
func WithMember(result, key, value string) string {
	return strings.TrimSuffix(result, "}}") + fmt.Sprintf(`,%q:%s}}`, key, value)
}

// WithHistory gives a task a history: the user's message, and then one from the agent for each list of parts.
func WithHistory(task string, partLists ...string) string {
	messages := []string{`{"messageId":"u","role":"ROLE_USER","parts":[{"text":"go"}]}`}
	for i, parts := range partLists {
		messages = append(messages, fmt.Sprintf(`{"messageId":"token-%d","role":"ROLE_AGENT","parts":%s}`, i, parts))
	}

	return WithMember(task, "history", "["+strings.Join(messages, ",")+"]")
}
