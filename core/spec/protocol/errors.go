package protocol

import (
	"cmp"
	"path"
	"slices"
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
	TaskNotCancelable         fault.Code = "TaskNotCancelableError"
	ContentTypeNotSupported   fault.Code = "ContentTypeNotSupportedError"
	InvalidAgentResponse      fault.Code = "InvalidAgentResponseError"
	ExtendedCardNotConfigured fault.Code = "ExtendedAgentCardNotConfiguredError"
	ExtensionRequired         fault.Code = "ExtensionSupportRequiredError"
	VersionNotSupported       fault.Code = "VersionNotSupportedError"
)

// Unauthenticated is the Go SDK's number for a 401, which it sends under status 200.
const Unauthenticated = -31401

const otherVersionHint = "The agent may speak another protocol version than its card says. Try the other one."

type knownError struct {
	number int
	code   fault.Code
	// status is the gRPC status that means this error when nothing else names it.
	status string
	hint   string
}

var knownErrors = []knownError{
	{-32700, ParseError, "", ""},
	{-32600, InvalidRequest, "", ""},
	{-32601, MethodNotFound, "UNIMPLEMENTED", otherVersionHint},
	{-32602, InvalidParams, "INVALID_ARGUMENT", "Compare the message with the skill's schema and examples."},
	{-32603, "InternalError", "INTERNAL", "Look in the agent's own log."},
	{-32001, TaskNotFound, "NOT_FOUND", "The agent does not know this task, or no longer does."},
	{-32002, TaskNotCancelable, "", ""},
	{-32003, PushNotSupported, "", ""},
	{-32004, UnsupportedOperation, "", ""},
	{-32005, ContentTypeNotSupported, "", "The card lists the input modes that the agent accepts."},
	{-32006, InvalidAgentResponse, "", ""},
	{-32007, ExtendedCardNotConfigured, "", ""},
	{-32008, ExtensionRequired, "", "The card lists the extensions that the agent requires. Ask for them with the message."},
	{-32009, VersionNotSupported, "", otherVersionHint},
	{Unauthenticated, fault.SignInNeeded, "UNAUTHENTICATED", ""},
	{-31403, fault.SignInNeeded, "PERMISSION_DENIED", ""},
}

// ErrorNumber returns an error's JSON-RPC code, or zero if it has none.
func ErrorNumber(code fault.Code) int {
	if i := slices.IndexFunc(knownErrors, func(k knownError) bool { return k.code == code }); i >= 0 {
		return knownErrors[i].number
	}
	return 0
}

var separators = strings.NewReplacer("_", "", "-", "")

// plainName makes TASK_NOT_FOUND, task-not-found and TaskNotFoundError the same.
func plainName(name string) string {
	return strings.TrimSuffix(strings.ToLower(separators.Replace(name)), "error")
}

// IsNamed reports whether a name is an error's, in any binding's spelling.
func IsNamed(code fault.Code, name string) bool { return plainName(string(code)) == plainName(name) }

// Refusal names an agent's error by the first that is known of its JSON-RPC number, its reason and
// its gRPC status, so that an error is the same on every binding.
func Refusal(message string, number int, reason, status string) *fault.Fault {
	f := &fault.Fault{Code: "AgentError", Message: message, WireCode: number}
	for _, names := range []func(knownError) bool{
		func(k knownError) bool { return k.number == number },
		func(k knownError) bool { return plainName(string(k.code)) == plainName(reason) },
		func(k knownError) bool { return k.status == status && status != "" },
	} {
		if i := slices.IndexFunc(knownErrors, names); i >= 0 {
			f.Code = knownErrors[i].code
			f.Hint = knownErrors[i].hint
			f.WireCode = knownErrors[i].number
			break
		}
	}

	return f
}

// errorIn finds the error in a reply: under "error", or as the whole of it, as in 0.3's REST and RFC 9457.
func errorIn(reply *jsondoc.Value) *fault.Fault {
	if object := reply.Get("error"); object.Kind() > jsondoc.Null {
		return readError(object)
	}

	if reply.Get("code").Kind() == jsondoc.Number && reply.Get("message").Kind() == jsondoc.String ||
		reply.Get("status").Kind() == jsondoc.Number && reply.Get("type").Kind() == jsondoc.String {
		return readError(reply)
	}
	return nil
}

// IsError reports whether a body is an A2A error, rather than a gateway's or a framework's.
func IsError(body string) bool {
	reply, _ := jsondoc.Parse(body)
	why := errorIn(reply)
	return why != nil && (why.WireCode < 0 || reply.Get("jsonrpc") != nil)
}

// readError reads an error object, or the bare string that some agents send instead.
func readError(object *jsondoc.Value) *fault.Fault {
	number, _ := strconv.Atoi(object.Get("code").Text())
	reason := path.Base(object.Get("type").Str())
	details := cmp.Or(object.Get("data"), object.Get("details"))
	for _, detail := range details.Items() {
		reason = cmp.Or(detail.Get("reason").Str(), reason)
	}

	message := cmp.Or(object.Get("message").Text(), object.Get("detail").Text(), object.Get("title").Text(), object.Text())
	f := Refusal(message, number, reason, object.Get("status").Str())
	if details.Kind() > jsondoc.Null {
		f.Details = []string{details.Text()}
	}

	return f
}
