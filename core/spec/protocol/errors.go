package protocol

import (
	"cmp"
	"path"
	"strconv"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
)

// The protocol errors that callers act on.
const (
	TaskNotFound         fault.Code = "TaskNotFoundError"
	UnsupportedOperation fault.Code = "UnsupportedOperationError"
	MethodNotFound       fault.Code = "MethodNotFoundError"
	InvalidRequest       fault.Code = "InvalidRequestError"
	PushNotSupported     fault.Code = "PushNotificationNotSupportedError"

	ParseError                fault.Code = "JSONParseError"
	InvalidParams             fault.Code = "InvalidParamsError"
	InternalError             fault.Code = "InternalError"
	TaskNotCancelable         fault.Code = "TaskNotCancelableError"
	ContentTypeNotSupported   fault.Code = "ContentTypeNotSupportedError"
	InvalidAgentResponse      fault.Code = "InvalidAgentResponseError"
	ExtendedCardNotConfigured fault.Code = "ExtendedAgentCardNotConfiguredError"
	ExtensionRequired         fault.Code = "ExtensionSupportRequiredError"
	VersionNotSupported       fault.Code = "VersionNotSupportedError"
)

// UnauthenticatedCode is the Go SDK's JSON-RPC code for a 401, which it sends with HTTP status 200.
const UnauthenticatedCode = -31401

// permissionDeniedCode is its code for a 403.
const permissionDeniedCode = -31403

const otherVersionHint = "The agent may speak another protocol version than its card says. Try the other one."

type knownError struct {
	number int
	code   fault.Code
	// status is the gRPC status that means this error when nothing else names it.
	status string
	hint   string
}

var knownErrors = []knownError{
	{number: -32700, code: ParseError},
	{number: -32600, code: InvalidRequest},
	{number: -32601, code: MethodNotFound, status: "UNIMPLEMENTED", hint: otherVersionHint},
	{
		number: -32602,
		code:   InvalidParams,
		status: "INVALID_ARGUMENT",
		hint:   "Compare the message with the skill's schema and examples.",
	},
	{number: -32603, code: InternalError, status: "INTERNAL", hint: "Look in the agent's own log."},
	{
		number: -32001,
		code:   TaskNotFound,
		status: "NOT_FOUND",
		hint:   "The agent does not know this task, or no longer does.",
	},
	{number: -32002, code: TaskNotCancelable},
	{number: -32003, code: PushNotSupported},
	{number: -32004, code: UnsupportedOperation},
	{number: -32005, code: ContentTypeNotSupported, hint: "The card lists the input modes that the agent accepts."},
	{number: -32006, code: InvalidAgentResponse},
	{number: -32007, code: ExtendedCardNotConfigured},
	{
		number: -32008,
		code:   ExtensionRequired,
		hint:   "The card lists the extensions that the agent requires. Ask for them with the message.",
	},
	{number: -32009, code: VersionNotSupported, hint: otherVersionHint},
	{number: UnauthenticatedCode, code: fault.SignInNeeded, status: "UNAUTHENTICATED"},
	{number: permissionDeniedCode, code: fault.SignInNeeded, status: "PERMISSION_DENIED"},
}

// JSONRPCCode returns an error's JSON-RPC code, or zero if it has none.
func JSONRPCCode(code fault.Code) int {
	for _, known := range knownErrors {
		if known.code == code {
			return known.number
		}
	}
	return 0
}

var separators = strings.NewReplacer("_", "", "-", "")

// normalizeErrorName makes TASK_NOT_FOUND, task-not-found and TaskNotFoundError the same.
func normalizeErrorName(name string) string {
	return strings.TrimSuffix(normalizeName(name), "error")
}

// normalizeName drops a name's case, underscores and hyphens.
func normalizeName(name string) string {
	return strings.ToLower(separators.Replace(name))
}

// ErrorHasName reports whether name means the given error, in any binding's spelling.
func ErrorHasName(code fault.Code, name string) bool {
	return normalizeErrorName(string(code)) == normalizeErrorName(name)
}

// NewAgentError makes the fault for an agent's error. It identifies the error by its JSON-RPC code, or else its reason,
// or else its gRPC status, so that an error is the same on every binding.
func NewAgentError(message string, number int, reason, status string) *fault.Fault {
	switch reason { // The WebSocket binding gives all its own errors one code.
	case "WS_UNAUTHENTICATED":
		number = UnauthenticatedCode
	case "WS_PERMISSION_DENIED":
		number = permissionDeniedCode
	case "WS_CREDENTIALS_EXPIRED":
		return &fault.Fault{Code: fault.SignInNeeded, Message: message, WireCode: number, InFlight: true}
	}

	known, ok := lookUpError(number, reason, status)
	if !ok {
		return &fault.Fault{Code: "AgentError", Message: message, WireCode: number}
	}

	return &fault.Fault{
		Code:     known.code,
		Message:  message,
		Hint:     known.hint,
		WireCode: known.number,
	}
}

func lookUpError(number int, reason, status string) (knownError, bool) {
	for _, known := range knownErrors {
		if known.number == number {
			return known, true
		}
	}
	for _, known := range knownErrors {
		if ErrorHasName(known.code, reason) || wireErrors[known.number].reason == reason {
			return known, true
		}
	}
	for _, known := range knownErrors {
		if status != "" && known.status == status {
			return known, true
		}
	}
	return knownError{}, false
}

// findError returns the error in a reply, or nil. The error is under "error", or it is the whole reply,
// as in 0.3's REST binding and in RFC 9457.
func findError(reply *jsondoc.Value) *fault.Fault {
	if object := reply.Get("error"); isPresent(object) {
		return parseError(object)
	}

	isBareError := reply.Get("code").Kind() == jsondoc.Number && reply.Get("message").Kind() == jsondoc.String
	isProblemDetails := reply.Get("status").Kind() == jsondoc.Number && reply.Get("type").Kind() == jsondoc.String
	if isBareError || isProblemDetails {
		return parseError(reply)
	}
	return nil
}

// IsError reports whether a body is an A2A error, rather than a gateway's or a framework's.
func IsError(body string) bool {
	reply, _ := jsondoc.Parse(body)
	agentErr := findError(reply)
	if agentErr == nil {
		return false
	}
	return agentErr.WireCode < 0 || reply.Get("jsonrpc") != nil
}

// parseError reads an error object, or the bare string that some agents send instead.
func parseError(object *jsondoc.Value) *fault.Fault {
	number, _ := strconv.Atoi(object.Get("code").Text())
	details := ReadErrorDetails(cmp.Or(object.Get("data"), object.Get("details")))
	reason := cmp.Or(details.Reason, path.Base(object.Get("type").Str()))

	message := cmp.Or(
		object.Get("message").Text(),
		object.Get("detail").Text(),
		object.Get("title").Text(),
		object.Text(),
	)

	return NewAgentError(message, number, reason, object.Get("status").Str()).WithDetails(details.Lines...)
}
