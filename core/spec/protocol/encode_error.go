package protocol

import (
	"cmp"
	"net/http"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
)

// ErrorDomain is the domain of the ErrorInfo that names an A2A error.
const ErrorDomain = "a2a-protocol.org"

// WireError is an error with all that any binding says of it.
type WireError struct {
	Message string
	// Number is the JSON-RPC code.
	Number int
	// Reason is the name in its ErrorInfo. It is empty for an error that A2A does not define.
	Reason string
	// Status is the name of the gRPC status, and HTTPStatus is the REST binding's.
	Status     string
	HTTPStatus int
}

const internalErrorCode = -32603

// wireErrors follows A2A 1.0.1. Its keys are JSON-RPC codes.
var wireErrors = map[int]struct{ reason, status string }{
	-32700:               {"PARSE_ERROR", "INVALID_ARGUMENT"},
	-32600:               {"INVALID_REQUEST", "INVALID_ARGUMENT"},
	-32601:               {"METHOD_NOT_FOUND", "UNIMPLEMENTED"},
	-32602:               {"INVALID_PARAMS", "INVALID_ARGUMENT"},
	internalErrorCode:    {"INTERNAL_ERROR", "INTERNAL"},
	-32001:               {"TASK_NOT_FOUND", "NOT_FOUND"},
	-32002:               {"TASK_NOT_CANCELABLE", "FAILED_PRECONDITION"},
	-32003:               {"PUSH_NOTIFICATION_NOT_SUPPORTED", "FAILED_PRECONDITION"},
	-32004:               {"UNSUPPORTED_OPERATION", "FAILED_PRECONDITION"},
	-32005:               {"CONTENT_TYPE_NOT_SUPPORTED", "INVALID_ARGUMENT"},
	-32006:               {"INVALID_AGENT_RESPONSE", "INTERNAL"},
	-32007:               {"EXTENDED_AGENT_CARD_NOT_CONFIGURED", "FAILED_PRECONDITION"},
	-32008:               {"EXTENSION_SUPPORT_REQUIRED", "FAILED_PRECONDITION"},
	-32009:               {"VERSION_NOT_SUPPORTED", "FAILED_PRECONDITION"},
	UnauthenticatedCode:  {"UNAUTHENTICATED", "UNAUTHENTICATED"},
	permissionDeniedCode: {"UNAUTHORIZED", "PERMISSION_DENIED"},
}

// statusPairs pairs gRPC's statuses with HTTP's. In either direction, the first that matches wins.
var statusPairs = []struct {
	grpc string
	http int
}{
	{"INVALID_ARGUMENT", http.StatusBadRequest},
	{"FAILED_PRECONDITION", http.StatusBadRequest},
	{"UNAUTHENTICATED", http.StatusUnauthorized},
	{"PERMISSION_DENIED", http.StatusForbidden},
	{"NOT_FOUND", http.StatusNotFound},
	{"ABORTED", http.StatusConflict},
	{"RESOURCE_EXHAUSTED", http.StatusTooManyRequests},
	{"RESOURCE_EXHAUSTED", http.StatusRequestEntityTooLarge},
	{"INTERNAL", http.StatusInternalServerError},
	{"UNIMPLEMENTED", http.StatusNotImplemented},
	{"UNAVAILABLE", http.StatusServiceUnavailable},
	{"UNAVAILABLE", http.StatusBadGateway},
	{"DEADLINE_EXCEEDED", http.StatusGatewayTimeout},
	{"DEADLINE_EXCEEDED", http.StatusRequestTimeout},
}

// WireErrorOf returns the A2A error for a fault. One that has no JSON-RPC code is an internal error.
func WireErrorOf(failure *fault.Fault) WireError {
	number := cmp.Or(min(failure.WireCode, 0), JSONRPCCode(failure.Code), internalErrorCode)
	known := wireErrors[number]

	wire := WireError{
		Message: cmp.Or(failure.Message, string(failure.Code)),
		Number:  number,
		Reason:  known.reason,
		Status:  cmp.Or(known.status, "INTERNAL"),
	}
	for _, pair := range statusPairs {
		if pair.grpc == wire.Status {
			wire.HTTPStatus = pair.http
			break
		}
	}

	return wire
}

// WireErrorForStatus returns what comes nearest to an HTTP error on each binding.
func WireErrorForStatus(status int, message string) WireError {
	wire := WireError{Message: message, Number: internalErrorCode, Status: "UNKNOWN", HTTPStatus: status}
	for _, pair := range statusPairs {
		if pair.http == status {
			wire.Status = pair.grpc
			break
		}
	}

	switch status {
	case http.StatusUnauthorized:
		wire.Number = UnauthenticatedCode
	case http.StatusForbidden:
		wire.Number = permissionDeniedCode
	}

	return wire
}

// JSONRPC encodes the error as the response to a request, whose id is JSON or empty.
func (e WireError) JSONRPC(id string, version Version) string {
	object := e.object(e.Number)
	if version == V10 {
		object = object.With("data", e.details())
	}

	return `{"jsonrpc":"2.0","id":` + cmp.Or(id, "null") + `,"error":` + object.String() + "}"
}

// REST encodes the error as the body of a response. Site agents, whose version is empty, get the form of 1.0.
func (e WireError) REST(version Version) string {
	object := e.object(e.HTTPStatus).With("status", jsondoc.NewString(e.Status)).With("details", e.details())

	// In 0.3 the JavaScript SDK reads a bare error, and the Go SDK only the form of 1.0. This is both.
	if version == V03 {
		return e.object(e.Number).With("error", object).String()
	}
	return jsondoc.NewObject(jsondoc.Pair("error", object)).String()
}

func (e WireError) object(code int) *jsondoc.Value {
	return jsondoc.NewObject(
		jsondoc.Pair("code", jsondoc.NewInt(code)),
		jsondoc.Pair("message", jsondoc.NewString(e.Message)),
	)
}

func (e WireError) details() *jsondoc.Value {
	if e.Reason == "" {
		return nil
	}

	return jsondoc.NewArray(jsondoc.NewObject(
		jsondoc.Pair("@type", jsondoc.NewString("type.googleapis.com/google.rpc.ErrorInfo")),
		jsondoc.Pair("reason", jsondoc.NewString(e.Reason)),
		jsondoc.Pair("domain", jsondoc.NewString(ErrorDomain)),
	))
}
