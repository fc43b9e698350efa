package protocol

import (
	"strconv"

	"a2adesk/core/fault"
	"a2adesk/core/jsondoc"
)

// The protocol errors that callers act on.
const (
	TaskNotFound         fault.Code = "TaskNotFoundError"
	UnsupportedOperation fault.Code = "UnsupportedOperationError"
	MethodNotFound       fault.Code = "MethodNotFoundError"
)

const otherVersionHint = "The agent may speak another protocol version than its card says. Try the other one."

var knownErrors = map[int]struct {
	code fault.Code
	hint string
}{
	-32700: {"JSONParseError", ""},
	-32600: {"InvalidRequestError", ""},
	-32601: {MethodNotFound, otherVersionHint},
	-32602: {"InvalidParamsError", "Compare the message with the skill's schema and examples."},
	-32603: {"InternalError", "Look in the agent's own log."},
	-32001: {TaskNotFound, "The agent no longer knows this task. Start a new one."},
	-32002: {"TaskNotCancelableError", ""},
	-32003: {"PushNotificationNotSupportedError", ""},
	-32004: {UnsupportedOperation, ""},
	-32005: {"ContentTypeNotSupportedError", "The card lists the input modes that the agent accepts."},
	-32006: {"InvalidAgentResponseError", ""},
	-32007: {"ExtendedAgentCardNotConfiguredError", ""},
	-32008: {"ExtensionSupportRequiredError", ""},
	-32009: {"VersionNotSupportedError", otherVersionHint},
}

// readError reads a JSON-RPC error object, or the bare string that some agents send instead.
func readError(object *jsondoc.Value) *fault.Fault {
	f := &fault.Fault{Code: "AgentError", Message: object.Get("message").Text()}
	if f.Message == "" {
		f.Message = object.Text()
	}
	f.WireCode, _ = strconv.Atoi(object.Get("code").Text())
	if known, ok := knownErrors[f.WireCode]; ok {
		f.Code, f.Hint = known.code, known.hint
	}
	if data := object.Get("data"); data.Kind() > jsondoc.Null {
		f.Details = []string{data.Text()}
	}
	return f
}
