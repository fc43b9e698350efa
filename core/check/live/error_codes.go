package live

import (
	"cmp"
	"encoding/base64"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"google.golang.org/genproto/googleapis/rpc/code"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// errorMapping is how an error is sent on REST and gRPC. In each list, the first status is that of A2A 1.0.1,
// and any second is that of 1.0.0.
type errorMapping struct {
	reason string
	http   []string
	grpc   []string
}

var (
	failedPrecondition          = []string{"FAILED_PRECONDITION"}
	preconditionOrUnimplemented = []string{"FAILED_PRECONDITION", "UNIMPLEMENTED"}
	invalidArgument             = []string{"INVALID_ARGUMENT"}
	badRequest                  = []string{"400"}
)

// errorMappings is the table of §5.4, plus the validation error of §3.3.2, which has no reason.
var errorMappings = map[fault.Code]errorMapping{
	protocol.TaskNotFound: {
		reason: "TASK_NOT_FOUND", http: []string{"404"}, grpc: []string{"NOT_FOUND"},
	},
	protocol.TaskNotCancelable: {
		reason: "TASK_NOT_CANCELABLE", http: []string{"400", "409"}, grpc: failedPrecondition,
	},
	protocol.PushNotSupported: {
		reason: "PUSH_NOTIFICATION_NOT_SUPPORTED", http: badRequest, grpc: preconditionOrUnimplemented,
	},
	protocol.UnsupportedOperation: {
		reason: "UNSUPPORTED_OPERATION", http: badRequest, grpc: preconditionOrUnimplemented,
	},
	protocol.ContentTypeNotSupported: {
		reason: "CONTENT_TYPE_NOT_SUPPORTED", http: []string{"400", "415"}, grpc: invalidArgument,
	},
	protocol.InvalidAgentResponse: {
		reason: "INVALID_AGENT_RESPONSE", http: []string{"500", "502"}, grpc: []string{"INTERNAL"},
	},
	protocol.ExtendedCardNotConfigured: {
		reason: "EXTENDED_AGENT_CARD_NOT_CONFIGURED", http: badRequest, grpc: failedPrecondition,
	},
	protocol.ExtensionRequired: {
		reason: "EXTENSION_SUPPORT_REQUIRED", http: badRequest, grpc: failedPrecondition,
	},
	protocol.VersionNotSupported: {
		reason: "VERSION_NOT_SUPPORTED", http: badRequest, grpc: preconditionOrUnimplemented,
	},
	protocol.InvalidParams: {
		http: badRequest, grpc: invalidArgument,
	},
}

// serverErrorCodes mean, on one binding or another, that the agent itself failed.
var serverErrorCodes = []string{"-32603", "500", "502", "INTERNAL", "UNKNOWN"}

// isA2AError reports whether an error is one of those that A2A itself defines.
func isA2AError(name fault.Code) bool {
	return errorMappings[name].reason != ""
}

// allowedCodes lists the codes that an error may have on a binding, the current one first.
func allowedCodes(binding card.Binding, name fault.Code) []string {
	switch binding {
	case card.REST:
		return errorMappings[name].http
	case card.GRPC:
		return errorMappings[name].grpc
	default:
		return []string{strconv.Itoa(protocol.JSONRPCCode(name))}
	}
}

// grpcStatus converts a failed gRPC call to a REST error body, so that the same code can judge both.
// It returns nil if the call did not fail.
func grpcStatus(exchange traffic.Exchange) *jsondoc.Value {
	headers := slices.Concat(exchange.Trailers, exchange.ReplyHeaders)
	number, _ := strconv.Atoi(traffic.HeaderValue(headers, "Grpc-Status"))
	if number == 0 {
		return nil
	}

	message := traffic.HeaderValue(headers, "Grpc-Message")
	unescaped, _ := url.PathUnescape(message)
	details := grpcDetails(traffic.HeaderValue(headers, "Grpc-Status-Details-Bin"))

	errorObject := jsondoc.NewObject(
		jsondoc.Pair("code", jsondoc.NewInt(number)),
		stringMember("status", code.Code(number).String()),
		stringMember("message", cmp.Or(unescaped, message)),
		jsondoc.Pair("details", jsondoc.NewArray(details...)),
	)

	return jsondoc.NewObject(jsondoc.Pair("error", errorObject))
}

// grpcDetails decodes the details of a gRPC status from its header.
func grpcDetails(header string) []*jsondoc.Value {
	data, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(header, "="))

	var decoded status.Status
	_ = proto.Unmarshal(data, &decoded) // Details that cannot be decoded count as missing.

	var details []*jsondoc.Value
	for _, detail := range decoded.GetDetails() {
		members := []jsondoc.Member{stringMember("@type", detail.GetTypeUrl())}

		var info errdetails.ErrorInfo
		if err := detail.UnmarshalTo(&info); err == nil {
			members = append(members,
				stringMember("reason", info.GetReason()),
				stringMember("domain", info.GetDomain()),
			)
		}

		details = append(details, jsondoc.NewObject(members...))
	}

	return details
}

func stringMember(key, value string) jsondoc.Member {
	return jsondoc.Pair(key, jsondoc.NewString(value))
}
