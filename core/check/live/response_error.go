package live

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/spec/card"
	"a2adesk/core/spec/protocol"
)

// refused reports whether the response has an error status, or ends in an error.
func (r *response) refused() bool {
	if r.exchange.Status >= http.StatusBadRequest {
		return true
	}
	return len(r.frames) > 0 && r.frames[len(r.frames)-1].event.Fault != nil
}

// hasAgentError reports whether the response is an error that can be judged as the agent's own.
func (r *response) hasAgentError() bool {
	return r.skipReason == "" && r.refused()
}

// errorNode is the error object. On 0.3's REST, which has none, it is the whole frame.
func (r *response) errorNode() node {
	if object := r.lastNode().child("error"); object.isSet() {
		return object
	}
	return r.lastNode()
}

func (r *response) errorDetails() node {
	if r.session.usesJSONRPC() {
		return r.errorNode().child("data")
	}
	return r.errorNode().child("details")
}

// errorInfo is the detail that names the error. It is unset if there is none.
func (r *response) errorInfo() node {
	for _, detail := range r.errorDetails().items() {
		if strings.HasSuffix(detail.Get("@type").Str(), "google.rpc.ErrorInfo") {
			return detail
		}
	}
	return node{}
}

// errorCode is the error's code in the binding's own terms.
func (r *response) errorCode() string {
	binding := r.session.target.Binding

	switch {
	case binding == card.GRPC:
		return r.errorNode().Get("status").Str()
	case binding == card.REST && r.exchange.Status != http.StatusOK:
		return strconv.Itoa(r.exchange.Status)
	default:
		return r.errorNode().Get("code").Text()
	}
}

// errorName returns the error that the response names explicitly. A status alone names none, since several
// errors share each status.
func (r *response) errorName() fault.Code {
	object := r.errorNode()
	number, _ := strconv.Atoi(object.Get("code").Text())

	reason := ""
	if !r.session.usesJSONRPC() {
		typeURI := object.Get("type").Str()
		lastSegment := typeURI[strings.LastIndexByte(typeURI, '/')+1:]
		reason = cmp.Or(r.errorInfo().Get("reason").Str(), lastSegment)
	}

	name := protocol.NewAgentError("", number, reason, "").Code
	if protocol.JSONRPCCode(name) == 0 {
		return ""
	}

	return name
}

// a2aError returns the A2A error that the response stands for, even if only its status shows that.
func (r *response) a2aError() fault.Code {
	if isA2AError(r.wantError) && r.isError(r.wantError) {
		return r.wantError
	}
	if r.refused() && isA2AError(r.errorName()) {
		return r.errorName()
	}
	return ""
}

// isError reports whether the response is the given error, by its name or else by its status.
func (r *response) isError(name fault.Code) bool {
	if !r.hasAgentError() {
		return false
	}
	if named := r.errorName(); named != "" {
		return named == name
	}

	// 0.3 has no table of statuses for REST and gRPC.
	if r.session.isLegacy() && !r.session.usesJSONRPC() && name != protocol.TaskNotFound {
		return r.isClientError()
	}

	return slices.Contains(allowedCodes(r.session.target.Binding, name), r.errorCode())
}

// isClientError reports whether the response refuses the request, rather than reporting a failure in the agent.
func (r *response) isClientError() bool {
	if !r.hasAgentError() {
		return false
	}

	isErrorPage := r.errorCode() == "" && r.exchange.Status >= http.StatusInternalServerError
	return !isErrorPage && !slices.Contains(serverErrorCodes, r.errorCode())
}

// isServerError reports whether the response reports a failure in the agent.
func (r *response) isServerError() bool {
	return r.hasAgentError() && !r.isClientError()
}

// isUnimplemented reports whether the agent does not serve the operation at all.
func (r *response) isUnimplemented() bool {
	if !r.hasAgentError() {
		return false
	}
	if name := r.errorName(); name != "" {
		return name == protocol.MethodNotFound
	}

	code := r.errorCode()
	return code == "UNIMPLEMENTED" || code == "404"
}

// outcome describes the response in a phrase that fits after "gave".
func (r *response) outcome() string {
	if r.skipReason != "" && len(r.frames) == 0 {
		return "no answer"
	}
	if !r.refused() {
		return "no error"
	}

	code := excerpt(r.errorCode())
	if name := r.errorName(); name != "" {
		return fmt.Sprintf("%s (%s)", name, code)
	}
	if code != "" {
		return "error " + code
	}

	return "HTTP " + strconv.Itoa(r.exchange.Status)
}
