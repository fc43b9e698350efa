package live

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"net/http"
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

// mapping is how an error goes on REST and gRPC. The first status is that of 1.0.1, and a second that of 1.0.0.
type mapping struct {
	reason     string
	http, grpc []string
}

var (
	precondition  = []string{"FAILED_PRECONDITION"}
	unimplemented = []string{"FAILED_PRECONDITION", "UNIMPLEMENTED"}
	badRequest    = []string{"400"}
)

// mappings is the table of §5.4, with the one for validation errors of §3.3.2, which has no reason.
var mappings = map[fault.Code]mapping{
	protocol.TaskNotFound:              {"TASK_NOT_FOUND", []string{"404"}, []string{"NOT_FOUND"}},
	protocol.TaskNotCancelable:         {"TASK_NOT_CANCELABLE", []string{"400", "409"}, precondition},
	protocol.PushNotSupported:          {"PUSH_NOTIFICATION_NOT_SUPPORTED", badRequest, unimplemented},
	protocol.UnsupportedOperation:      {"UNSUPPORTED_OPERATION", badRequest, unimplemented},
	protocol.ContentTypeNotSupported:   {"CONTENT_TYPE_NOT_SUPPORTED", []string{"400", "415"}, []string{"INVALID_ARGUMENT"}},
	protocol.InvalidAgentResponse:      {"INVALID_AGENT_RESPONSE", []string{"500", "502"}, []string{"INTERNAL"}},
	protocol.ExtendedCardNotConfigured: {"EXTENDED_AGENT_CARD_NOT_CONFIGURED", badRequest, precondition},
	protocol.ExtensionRequired:         {"EXTENSION_SUPPORT_REQUIRED", badRequest, precondition},
	protocol.VersionNotSupported:       {"VERSION_NOT_SUPPORTED", badRequest, unimplemented},
	protocol.InvalidParams:             {"", badRequest, []string{"INVALID_ARGUMENT"}},
}

// codesFor lists the codes that an error may have on the session's binding, the current one first.
func (s *session) codesFor(name fault.Code) []string {
	switch s.target.Binding {
	case card.REST:
		return mappings[name].http
	case card.GRPC:
		return mappings[name].grpc
	}
	return []string{strconv.Itoa(protocol.ErrorNumber(name))}
}

func (s *session) nameOf(name fault.Code) string {
	return fmt.Sprintf("%s (%s)", name, s.codesFor(name)[0])
}

// grpcStatus words a call's failure as REST would, so that one judge serves both. It is nil if the call did not fail.
func grpcStatus(e traffic.Exchange) *jsondoc.Value {
	headers := slices.Concat(e.Trailers, e.ReplyHeaders)
	number, _ := strconv.Atoi(traffic.Value(headers, "Grpc-Status"))
	if number == 0 {
		return nil
	}

	text := func(key, value string) jsondoc.Member { return jsondoc.Pair(key, jsondoc.NewString(value)) }
	var packed status.Status
	data, _ := base64.RawStdEncoding.DecodeString(strings.TrimRight(traffic.Value(headers, "Grpc-Status-Details-Bin"), "="))
	_ = proto.Unmarshal(data, &packed) // Broken details are no details.
	var details []*jsondoc.Value

	for _, detail := range packed.GetDetails() {
		members := []jsondoc.Member{text("@type", detail.GetTypeUrl())}
		if info := new(errdetails.ErrorInfo); detail.UnmarshalTo(info) == nil {
			members = append(members, text("reason", info.GetReason()), text("domain", info.GetDomain()))
		}
		details = append(details, jsondoc.NewObject(members...))
	}

	message := traffic.Value(headers, "Grpc-Message")
	unescaped, _ := url.PathUnescape(message)
	return jsondoc.NewObject(jsondoc.Pair("error", jsondoc.NewObject(
		jsondoc.Pair("code", jsondoc.NewInt(number)), text("status", code.Code(number).String()),
		text("message", cmp.Or(unescaped, message)), jsondoc.Pair("details", jsondoc.NewArray(details...)))))
}

func (a *answer) refused() bool {
	return a.exchange.Status >= http.StatusBadRequest || len(a.frames) > 0 && a.frames[len(a.frames)-1].event.Fault != nil
}

// errorPlace is the error object or, as 0.3's REST has none, the whole frame.
func (a *answer) errorPlace() place {
	if object := a.last().child("error"); object.isSet() {
		return object
	}
	return a.last()
}

func (a *answer) details() place {
	if a.session.isEnveloped() {
		return a.errorPlace().child("data")
	}
	return a.errorPlace().child("details")
}

// errorInfo is the detail that names the error. It is unset if there is none.
func (a *answer) errorInfo() place {
	for _, detail := range a.details().items() {
		if strings.HasSuffix(detail.Get("@type").Str(), "google.rpc.ErrorInfo") {
			return detail
		}
	}
	return place{}
}

// code is an error's code in the binding's own terms.
func (a *answer) code() string {
	switch binding := a.session.target.Binding; {
	case binding == card.GRPC:
		return a.errorPlace().Get("status").Str()
	case binding == card.REST && a.exchange.Status != http.StatusOK:
		return strconv.Itoa(a.exchange.Status)
	}
	return a.errorPlace().Get("code").Text()
}

// named returns the error that the answer names outright. A status names none, since several share each.
func (a *answer) named() fault.Code {
	object := a.errorPlace()
	number, _ := strconv.Atoi(object.Get("code").Text())
	reason := ""
	if !a.session.isEnveloped() {
		kind := object.Get("type").Str()
		reason = cmp.Or(a.errorInfo().Get("reason").Str(), kind[strings.LastIndexByte(kind, '/')+1:])
	}

	if name := protocol.Refusal("", number, reason, "").Code; protocol.ErrorNumber(name) != 0 {
		return name
	}

	return ""
}

// is reports whether the answer is a certain error, by its name or else by its status.
func (a *answer) is(name fault.Code) bool {
	if a.obstacle != "" || !a.refused() {
		return false
	}

	switch named := a.named(); {
	case named != "":
		return named == name
	case a.session.isLegacy() && !a.session.isEnveloped() && name != protocol.TaskNotFound:
		return a.blamesRequest() // 0.3 has no table of statuses.
	}

	return slices.Contains(a.session.codesFor(name), a.code())
}

// blamesRequest reports whether the answer is a refusal, rather than a failure of the agent's own.
func (a *answer) blamesRequest() bool {
	return a.obstacle == "" && a.refused() && !slices.Contains([]string{"-32603", "500", "502", "INTERNAL", "UNKNOWN"}, a.code())
}

// outcome words what came, for the middle of a sentence.
func (a *answer) outcome() string {
	if a.obstacle != "" && len(a.frames) == 0 {
		return "no answer"
	}
	if !a.refused() {
		return "no error"
	}

	words := "HTTP " + strconv.Itoa(a.exchange.Status)
	if code := quote(a.code()); a.named() != "" {
		words = fmt.Sprintf("%s (%s)", a.named(), code)
	} else if code != "" {
		words = "error " + code
	}

	return words
}
